// A slider for each morph target. It follows the clip until the reader moves it.
import { button, html, longList } from 'report/dom.js';

const FIRST_SHOWN = 100;

/**
 * @param {import('player/stage.js').Stage} stage
 * @param {(node: number) => string} nameOf
 * @param {(targets: { node: number, target: number }[], weight: number) => void} set NaN gives them back to the clip.
 */
export function createMorphs(stage, nameOf, set) {
  const targets = stage.nodes.flatMap((_, node) =>
    stage.morphNames(node).map((name, target) => ({ node, target, name })),
  );
  /** @type {{ node: number, target: number, slider: HTMLInputElement, reading: HTMLElement }[]} */
  const drawn = [];

  /** @param {typeof targets[number]} morph */
  function drawSlider({ node, target, name }) {
    const slider = html('input', {
      type: 'range',
      min: 0,
      max: 1,
      step: 0.01,
      'aria-label': `${name} of ${nameOf(node)}`,
    });
    const reading = html('span');
    slider.addEventListener('input', () => set([{ node, target }], slider.valueAsNumber));
    drawn.push({ node, target, slider, reading });
    const label = html('span', {}, name, html('span', { class: 'faint' }, ` ${nameOf(node)}`));
    return html('li', {}, html('label', {}, label, slider, reading));
  }

  function update() {
    for (const { node, target, slider, reading } of element.open ? drawn : []) {
      slider.value = reading.textContent = stage.weights(node).shown[target].toFixed(2);
    }
  }

  const release = button({}, () => set(targets, NaN), 'Follow the clip');
  const element = html(
    'details',
    { class: 'player-morphs player-tools', hidden: !targets.length },
    html('summary', {}, `Morph targets (${targets.length})`),
    longList(targets, FIRST_SHOWN, drawSlider).element,
    release,
  );
  element.addEventListener('toggle', update);
  element.addEventListener('click', update); // More sliders may have been drawn.
  return { element, update };
}
