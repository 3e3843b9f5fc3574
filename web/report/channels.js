// What the file declares: the four passes side by side for each channel, one animation at a time.
import { sparkline } from 'report/chart.js';
import { button, html, longList, markCurrent, toggle } from 'report/dom.js';
import { badge } from 'report/findings.js';

/** @import { Channel, Clip } from 'report/data.js' */

const PASSES = ['Times', 'Values', 'Interpolation', 'Target'];
const [FIRST_ON_SCREEN, MOST_ON_PAPER] = [24, 200];

/** @param {Channel} channel */
const hasFinding = ({ findings, passes }) => findings.length > 0 || passes.some(({ worst }) => worst);

/** @param {Clip} clip @param {Channel} channel @param {(channel: Channel) => void} choose */
function drawChannel(clip, channel, choose) {
  const passes = channel.passes.map(({ says, storage, worst }, pass) =>
    html(
      'div',
      { class: worst?.severity ?? false },
      html('dt', {}, PASSES[pass]),
      html(
        'dd',
        {},
        says,
        html('span', { class: 'faint' }, storage),
        worst && badge(worst.severity, `${worst.severity} ${worst.code}`),
      ),
    ),
  );
  const others = channel.findings.filter(({ pass }) => pass === 'motion' || pass === 'receiver');
  const words = html(
    'span',
    {},
    html('b', {}, `Channel ${channel.index}: ${channel.title}`),
    html('span', { class: 'faint' }, channel.motion),
    others.map(({ severity, code }) => badge(severity, `${severity} ${code}`)),
  );
  return html(
    'li',
    { class: 'card channel', 'data-channel': `${clip.index}/${channel.index}` },
    button({}, () => choose(channel), words, channel.curve && sparkline(channel.curve, clip.last)),
    html('dl', {}, passes),
  );
}

/**
 * @param {Clip[]} clips
 * @param {(clip: Clip) => void} chooseClip
 * @param {(channel: Channel) => void} chooseChannel
 */
export function createChannels(clips, chooseClip, chooseChannel) {
  const options = clips.map(({ index, name }) => html('option', {}, `${index}: ${name || '(no name)'}`));
  const picker = html('select', { 'aria-label': 'Animation' }, options);
  const search = html('input', {
    type: 'search',
    placeholder: 'Node or path',
    'aria-label': 'Find channels',
  });
  const list = html('div');
  const only = { moving: false, found: false };
  /** @type {Clip | undefined} */
  let shown;
  /** @type {Channel | undefined} */
  let current;

  /** @param {Channel} channel */
  const matches = (channel) =>
    channel.title.toLowerCase().includes(search.value.toLowerCase()) &&
    (channel.moves || !only.moving) &&
    (hasFinding(channel) || !only.found);

  /** @param {Clip} clip @param {number} first */
  function drawClip(clip, first) {
    const channels = clip.channels.filter(matches);
    const left = clip.channels.length - channels.length;
    const drawOne = (/** @type {Channel} */ channel) => {
      const item = drawChannel(clip, channel, chooseChannel);
      if (channel === current) item.setAttribute('aria-current', 'true');
      return item;
    };
    return html(
      'div',
      {},
      html('h3', {}, clip.summary),
      left > 0 && html('p', { class: 'faint' }, `The filters hide ${left} of them.`),
      longList(channels, first, drawOne).element,
    );
  }

  const draw = () => shown && list.replaceChildren(drawClip(shown, FIRST_ON_SCREEN));

  /** Paper has every channel of a small file; of a large one, the chosen animation's. */
  function drawForPaper() {
    const fits = clips.reduce((sum, clip) => sum + clip.channels.length, 0) <= MOST_ON_PAPER;
    const drawOne = (/** @type {Clip} */ clip) =>
      fits || clip === shown
        ? drawClip(clip, MOST_ON_PAPER)
        : html('p', {}, `${clip.summary}. Its channels are not printed.`);
    list.replaceChildren(html('div', {}, clips.map(drawOne)));
  }

  /** @param {keyof typeof only} field @param {string} label */
  function filter(field, label) {
    const flip = (/** @type {boolean} */ on) => {
      only[field] = on;
      draw();
    };
    return toggle({ class: 'chip' }, false, flip, label);
  }

  picker.addEventListener('change', () => chooseClip(clips[picker.selectedIndex]));
  search.addEventListener('input', draw);
  addEventListener('beforeprint', drawForPaper);
  addEventListener('afterprint', draw);
  const controls = html(
    'div',
    { class: 'controls' },
    html('div', {}, picker, search, filter('moving', 'Changing'), filter('found', 'With findings')),
  );
  return {
    element: html(
      'section',
      { id: 'channels', hidden: !clips.length },
      html('h2', {}, 'What the file declares'),
      controls,
      list,
    ),
    /** @param {Clip} clip @param {Channel | undefined} channel */
    show(clip, channel) {
      current = channel;
      if (clip !== shown) {
        shown = clip;
        picker.selectedIndex = clips.indexOf(clip);
        draw();
      }
      markCurrent(list, list.querySelector(`[data-channel="${clip.index}/${channel?.index}"]`));
    },
  };
}
