// The report's player: a model, or two revisions of one, posed by the runtime from packs. It moves only when
// asked to.
import { createChoosers, labelled } from 'player/choosers.js';
import { createMorphs } from 'player/morphs.js';
import { Stage } from 'player/stage.js';
import { Timeline } from 'player/timeline.js';
import { View } from 'player/view.js';
import { button, html, toggle } from 'report/dom.js';

/**
 * @typedef {object} Clip
 * @property {number} index
 * @property {string} name
 * @property {(number | null)[]} animations In each pack. Null: that model stays at rest.
 * @property {() => number[]} keys
 * @property {() => import('player/timeline.js').Mark[]} marks
 */
/** @typedef {{ clip: number | null, time: number, node: number | null }} Moment Null: the rest pose; no node. */
/**
 * What is left out stays as it is, but a new clip starts at 0, and a new clip or node has the clip's keys.
 * @typedef {{ clip?: number | null, node?: number | null, time?: number | null, keys?: number[] | null }} Choice
 */
/**
 * @typedef {object} Player
 * @property {(choice: Choice) => void} show Pauses if given a time. It does not call `onChange`.
 * @property {(node: number) => string[]} morphNames
 * @property {(model?: number) => Float32Array} worldMatrices 16 for each node, column-major.
 * @property {() => Float32Array} localPose 10 for each node: translation, rotation and scale.
 */
/**
 * @typedef {object} PlayerOptions
 * @property {Uint8Array} wasm
 * @property {Uint8Array[]} packs A second is drawn over the first.
 * @property {string} shader The text of sinew.glsl.
 * @property {Clip[]} clips
 * @property {string[]} nodeNames Of the first model.
 * @property {(number | null)[]} [partners] For each node of the first model, the second's.
 * @property {string} size A sentence on the model's size.
 * @property {(moment: Moment) => void} onChange Told of what the reader changes, and of each frame played.
 */

/** @param {View} view @param {Timeline} timeline */
function drawTools(view, timeline) {
  const showModel = (/** @type {string} */ label, /** @type {number} */ model) =>
    toggle({ class: `player-model-${model}` }, true, (on) => (view.models[model].isShown = on), label);
  const bar = html(
    'div',
    { class: 'player-row player-tools player-bar' },
    view.models.length > 1 ? ['First', 'Second'].map(showModel) : [],
    toggle({}, true, (on) => (view.hasSkeleton = on), 'Skeleton'),
    html('label', {}, timeline.loop, 'Loop'),
    html('label', {}, 'Speed', timeline.speed),
    button({}, () => view.camera.reset(), 'Reset view'),
  );
  bar.addEventListener('click', () => view.redraw());
  return bar;
}

/**
 * Builds the player in `element`, or throws an Error that says why there can be none.
 * @param {HTMLElement} element
 * @param {PlayerOptions} options
 * @returns {Promise<Player>}
 */
export async function mountPlayer(
  element,
  { wasm, packs, shader, clips, nodeNames, partners, size, onChange },
) {
  const stages = await Promise.all(packs.map((pack) => Stage.open(wasm, pack)));
  const [stage] = stages;
  /** @type {Clip | undefined} */
  let clip;
  /** @type {number | null} */
  let node = null;

  const isPlayable = (/** @type {Clip} */ of) =>
    stages.some((one, i) => one.duration(of.animations[i]) !== null);
  const nodes = labelled(
    'Node',
    stage.nodes.map((_, index) => ({ index, name: nodeNames[index] })),
  );
  const report = () => onChange({ clip: clip?.index ?? null, time: timeline.time, node });
  const choose = (/** @type {Choice} */ choice) => {
    apply(choice);
    report();
  };

  const view = await View.create(stages, shader, size, (picked) => choose({ node: picked }));
  const timeline = new Timeline(() => {
    pose();
    view.draw();
    report();
  });
  const clipOptions = labelled('Animation', clips).map(({ index, label }, i) => ({
    index,
    label: isPlayable(clips[i]) ? label : `${label} (cannot be played)`,
  }));
  const choosers = createChoosers(clipOptions, nodes, choose);
  const morphs = createMorphs(
    stage,
    (index) => nodes[index].label,
    (moved, weight) => {
      for (const { node: index, target } of moved) {
        const partner = partners?.[index] ?? null;
        stage.weights(index).sliders[target] = weight;
        if (partner !== null) stages[1].weights(partner).sliders[target] = weight;
      }
      pose();
    },
  );
  const note = html('p', { class: 'player-note', role: 'status' });

  function pose() {
    const text = [
      !view.pose(timeline.time) && 'The clip has values here that are too large to show.',
      clip && !isPlayable(clip) && 'This clip cannot be played, so the model is at rest.',
      stages.some(({ tables }) => tables.faultyMeshCount) && 'A mesh that could not be read is left out.',
      view.shortfall,
    ]
      .filter(Boolean)
      .join(' ');
    if (note.textContent !== text) note.textContent = text;
    morphs.update();
    view.redraw();
  }

  /** @param {Choice} choice */
  function apply(choice) {
    const before = { clip, node };
    if (choice.clip !== undefined) clip = clips.find((of) => of.index === choice.clip);
    if (choice.node !== undefined)
      node = choice.node !== null && stage.nodes[choice.node] ? choice.node : null;
    if (clip !== before.clip) {
      view.play(clip?.animations ?? []);
      timeline.setTime(0);
    }
    if (choice.keys !== undefined || clip !== before.clip || node !== before.node) {
      timeline.setClip(view.duration, choice.keys ?? clip?.keys() ?? []);
      view.choose([node, partners?.[node ?? -1] ?? null], nodes[node ?? -1]?.label ?? '', timeline.keys);
    }
    if (clip !== before.clip) timeline.setMarks(clip?.marks() ?? []);
    if (Number.isFinite(choice.time)) timeline.setTime(Number(choice.time));
    choosers.show(clip?.index ?? null, node);
    pose();
  }

  for (const target of /** @type {HTMLElement[]} */ ([view.element, timeline.slider])) {
    target.addEventListener('keydown', (event) => {
      if (event.key === ' ') timeline.toggle();
      else if (event.key === ',') timeline.step(-1);
      else if (event.key === '.') timeline.step(1);
      else return;
      event.preventDefault();
    });
  }

  const picture = html('div', { class: 'player-picture' }, view.element, drawTools(view, timeline));
  const parts = [choosers.element, picture, timeline.element, morphs.element, note];
  element.replaceChildren(html('div', { class: 'player-root' }, parts));
  view.play([]);
  apply({ keys: null });

  return {
    show(choice) {
      if (Number.isFinite(choice.time)) timeline.pause();
      apply(choice);
    },
    morphNames: (index) => stage.morphNames(index),
    worldMatrices: (model = 0) => stages[model].worldMatrices(),
    localPose: () => stage.localPose(),
  };
}
