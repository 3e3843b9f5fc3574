// The report's player: the model in WebGL 2, posed by the runtime from a pack. It moves only when asked to.
import { GESTURE_HELP } from 'player/gestures.js';
import { Stage } from 'player/stage.js';
import { Timeline } from 'player/timeline.js';
import { View } from 'player/view.js';
import { button, html } from 'report/dom.js';

/** @typedef {{ index: number, name: string, playable: boolean, keys: number[] }} Clip */
/** @typedef {{ clip: number | null, time: number, node: number | null }} Moment Null: the rest pose; no node. */
/**
 * What is left out stays as it is, but a new clip starts at 0, and a new clip or node has the clip's keys.
 * @typedef {{ clip?: number | null, node?: number | null, time?: number | null, keys?: number[] | null }} Choice
 */
/**
 * @typedef {object} Player
 * @property {(choice: Choice) => void} show Pauses if given a time. It does not call `onChange`.
 * @property {() => Float32Array} worldMatrices 16 for each node, column-major.
 * @property {() => Float32Array} localPose 10 for each node: translation, rotation and scale.
 */
/**
 * @typedef {object} PlayerOptions
 * @property {Uint8Array} wasm
 * @property {Uint8Array} pack
 * @property {string} shader The text of sinew.glsl.
 * @property {Clip[]} clips
 * @property {string[]} nodeNames
 * @property {(moment: Moment) => void} [onChange] Told of what the reader changes, and of each frame played.
 */

/**
 * @param {string} none The label of the first option, which stands for null.
 * @param {[number, string][]} options
 * @param {(index: number | null) => void} onChoose
 */
function chooser(none, options, onChoose) {
  const select = html('select', {}, new Option(none, ''));
  for (const [index, label] of options) select.append(new Option(label, `${index}`));
  select.addEventListener('change', () => onChoose(select.value ? Number(select.value) : null));
  return select;
}

/**
 * Builds the player in `element`, or throws an Error that says why there can be none.
 * @param {HTMLElement} element
 * @param {PlayerOptions} options
 * @returns {Promise<Player>}
 */
export async function mountPlayer(element, { wasm, pack, shader, clips, nodeNames, onChange }) {
  const stage = await Stage.open(wasm, pack);
  /** @type {Clip | undefined} */
  let clip;
  /** @type {number | null} */
  let node = null;

  const isPlayable = (/** @type {Clip} */ of) => of.playable && stage.duration(of.index) !== null;
  const played = () => (clip && isPlayable(clip) ? clip.index : null);
  const nameOf = (/** @type {number} */ index) => nodeNames[index] || `Node ${index}`;
  const report = () => onChange?.({ clip: clip?.index ?? null, time: timeline.time, node });
  const choose = (/** @type {Choice} */ choice) => {
    apply(choice);
    report();
  };

  const view = new View(stage, shader, (picked) => choose({ node: picked }));
  const timeline = new Timeline(() => {
    pose();
    view.draw();
    report();
  });
  const clipList = chooser(
    'Rest pose',
    clips.map((of) => [of.index, (of.name || `Animation ${of.index}`) + (isPlayable(of) ? '' : ' (cannot be played)')]),
    (index) => choose({ clip: index }),
  );
  const nodeList = chooser('None', stage.nodes.map((_, i) => [i, nameOf(i)]), (index) => choose({ node: index }));
  const note = html('p', { class: 'player-note', role: 'status' });

  function pose() {
    const text = [
      stage.pose(played(), timeline.time) ? '' : 'The clip has values here that are too large to show.',
      clip && !isPlayable(clip) ? 'This clip cannot be played, so the model is at rest.' : '',
      stage.tables.faultyMeshCount ? 'A mesh that could not be read is left out.' : '',
    ].join(' ').trim();
    if (note.textContent !== text) note.textContent = text;
    view.redraw();
  }

  /** @param {Choice} choice */
  function apply(choice) {
    const before = { clip, node };
    if (choice.clip !== undefined) clip = clips.find((of) => of.index === choice.clip);
    if (choice.node !== undefined) node = choice.node !== null && stage.nodes[choice.node] ? choice.node : null;
    if (clip !== before.clip) {
      view.frame(played());
      timeline.setTime(0);
    }
    if (choice.keys !== undefined || clip !== before.clip || node !== before.node) {
      timeline.setClip(stage.duration(played()) ?? 0, choice.keys ?? clip?.keys ?? []);
      view.choose(node, node === null ? '' : nameOf(node), played(), timeline.keys);
    }
    if (Number.isFinite(choice.time)) timeline.setTime(Number(choice.time));
    clipList.value = `${clip?.index ?? ''}`;
    nodeList.value = `${node ?? ''}`;
    pose();
  }

  const skeleton = html('input', { type: 'checkbox', checked: true, disabled: !stage.tables.drawCount });
  skeleton.addEventListener('change', () => {
    view.shown.hasSkeleton = skeleton.checked;
    view.redraw();
  });
  const reset = button({ class: 'player-tools' }, () => {
    view.camera.reset();
    view.redraw();
  }, 'Reset view');
  for (const target of /** @type {HTMLElement[]} */ ([view.element, timeline.slider])) {
    target.addEventListener('keydown', (event) => {
      if (event.key === ' ') timeline.toggle();
      else if (event.key === ',') timeline.step(-1);
      else if (event.key === '.') timeline.step(1);
      else return;
      event.preventDefault();
    });
  }
  const help = html('p', { class: 'player-help player-tools', id: 'player-help' }, GESTURE_HELP,
    ' Textures and transparency are not shown.');
  view.element.setAttribute('aria-describedby', help.id);

  const choices = html('div', { class: 'player-row' },
    html('label', {}, 'Clip', clipList), html('label', {}, 'Node', nodeList),
    html('label', { class: 'player-tools' }, skeleton, 'Skeleton'), reset);
  element.replaceChildren(html('div', { class: 'player-root' }, choices, view.element, timeline.element, note, help));
  view.frame(null);
  apply({ clip: clips.find(isPlayable)?.index, keys: null });

  return {
    show(choice) {
      if (Number.isFinite(choice.time)) timeline.pause();
      apply(choice);
    },
    worldMatrices: () => stage.worldMatrices(),
    localPose: () => stage.localPose(),
  };
}
