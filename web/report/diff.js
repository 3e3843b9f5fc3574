// The page of two revisions: one over the other in the player, above their distance over time.
import { readAddress, writeAddress, writeAddressSoon } from 'report/address.js';
import { levels, line, scale, worstPoint } from 'report/chart.js';
import { button, figure, html, markCurrent } from 'report/dom.js';
import { badge } from 'report/findings.js';
import { createStage } from 'report/stage.js';
import { createTimeChart } from 'report/time_chart.js';
import { readWords } from 'report/words.js';

/** @import { DiffData, Gap, Pair } from 'report/data.js' */
/** @import { Player } from 'player/player.js' */

const [TOP, BOTTOM] = [22, 120];

/** A property differs in its own units. @param {Gap} gap */
const distanceOf = ({ distance, property }) => `${figure(distance)}${property ? ` in ${property}` : ' m'}`;

/** @param {Pair} pair */
const whyUnmeasured = ({ animations: [first, second] }) =>
  first === null ? 'only in the second' : second === null ? 'only in the first' : 'cannot be played';

/** @param {Gap} gap @param {Float32Array} floats @param {(time: number) => void} seek */
function drawDistance(gap, floats, seek) {
  const [start, count] = gap.samples;
  const points = Array.from(floats.subarray(start, start + count), (value, i) => [
    (gap.end * i) / (count - 1),
    value,
  ]);
  points.push([gap.time, gap.distance]);
  points.sort((a, b) => a[0] - b[0]);
  const times = points.map(([time]) => time);
  const y = scale(0, Math.max(...points.map(([, value]) => value)) || 1, BOTTOM, TOP);
  const label = `largest: ${distanceOf(gap)} at ${figure(gap.time)} s`;
  const chart = createTimeChart({
    label: 'Time on the plot of the distance',
    end: gap.end || 1,
    top: TOP,
    bottom: BOTTOM,
    stops: times,
    seek,
    draw: (x) => [
      ...levels(x, y, 4),
      line('gap', times, (i) => points[i][1], x, y),
      ...(gap.distance ? worstPoint(x, gap.time, y, gap.distance, TOP, label) : []),
    ],
  });
  const caption = gap.distance
    ? `Evaluated from the files: the farthest apart that they put any point, at ${count} even times and at the largest.`
    : 'Evaluated from the files: no distance was found.';
  return { chart, parts: [chart.element, html('p', { class: 'faint' }, caption)] };
}

/** @param {DiffData} data @param {(index: number) => void} choose */
function drawPairs({ pairs, nodeNames }, choose) {
  const rows = pairs.map((pair, index) => {
    const { name, gap, different } = pair;
    const cells = [
      different ? badge('warning', 'different') : gap && badge('good', 'no difference found'),
      gap ? distanceOf(gap) : whyUnmeasured(pair),
      gap?.distance ? `${figure(gap.time)} s` : '',
      gap && gap.node !== null ? nodeNames[gap.node] || `Node ${gap.node}` : '',
    ];
    const link = button({}, () => choose(index), name || `Animation ${index}`);
    return html(
      'tr',
      {},
      html('th', { scope: 'row' }, link),
      cells.map((cell) => html('td', {}, cell)),
    );
  });
  const headings = ['Clip', 'Result', 'Largest distance', 'At', 'Node'].map((text) =>
    html('th', { scope: 'col' }, text),
  );
  const table = html('table', {}, html('thead', {}, html('tr', {}, headings)), html('tbody', {}, rows));
  const element = html(
    'section',
    { id: 'summary', hidden: !rows.length },
    html('h2', {}, 'Clips'),
    html('div', { class: 'card' }, table),
  );
  return { element, mark: (/** @type {number | null} */ index) => markCurrent(table, rows[index ?? -1]) };
}

/** @param {DiffData} data */
function drawHeader({ paths, different, summary, sinew }) {
  const details = [
    ['First', paths[0]],
    ['Second', paths[1]],
    ['Diff', `sinew ${sinew}`],
  ];
  return html(
    'header',
    { class: different ? 'warning' : 'info' },
    html('div', {}, html('h1', {}, 'Two revisions'), html('p', { id: 'verdict' }, summary[0])),
    html(
      'dl',
      {},
      details.flatMap(([label, value]) => [html('dt', {}, label), html('dd', {}, value)]),
    ),
  );
}

/** @param {DiffData} data */
export async function drawDiff(data) {
  const { floats, packs } = readWords();
  const { pairs } = data;
  const plot = html('section', { id: 'plot', class: 'card', 'aria-label': 'Distance over time' });
  const stage = createStage(plot);
  /** @type {Player | null} */
  let player = null;
  /** @type {ReturnType<typeof drawDistance> | undefined} */
  let drawn;
  /** @type {import('player/player.js').Moment} */
  let chosen;

  /** @param {number} time */
  function setTime(time) {
    chosen.time = time;
    drawn?.chart.setTime(time);
    writeAddressSoon(chosen);
  }

  /** @param {number} time */
  function seek(time) {
    setTime(time);
    player?.show({ time });
  }

  /** @param {typeof chosen} moment */
  function show(moment) {
    chosen = moment;
    const pair = pairs[moment.clip ?? -1];
    drawn = pair?.gap && drawDistance(pair.gap, floats, seek);
    const why = pair
      ? `this clip is ${pair.animations.includes(null) ? whyUnmeasured(pair) : 'not playable'}`
      : 'the models are at rest';
    plot.replaceChildren(
      html('h3', {}, pair ? `${pair.name || `Animation ${moment.clip}`}: distance over time` : 'Rest pose'),
      ...(drawn?.parts ?? [html('p', { class: 'faint' }, `There is nothing to plot: ${why}.`)]),
    );
    drawn?.chart.redraw();
    drawn?.chart.setTime(moment.time);
    table.mark(moment.clip);
  }

  /** Where a pair is farthest apart. @param {number} clip */
  const worstOf = (clip) => ({
    clip: pairs[clip] ? clip : null,
    node: pairs[clip]?.gap?.node ?? null,
    time: pairs[clip]?.gap?.time ?? 0,
  });

  const table = drawPairs(data, (index) => {
    show(worstOf(index));
    player?.show(chosen);
    writeAddress(chosen);
    stage.reveal();
  });
  const account = html(
    'section',
    { id: 'changes' },
    html('h2', {}, 'What changed'),
    html(
      'div',
      { class: 'card' },
      data.summary.slice(1).map((text) => html('p', {}, text)),
    ),
  );
  document.body.append(
    html('main', { class: 'split' }, drawHeader(data), table.element, stage.element, account),
  );

  function followAddress() {
    const given = readAddress();
    const distances = pairs.map(({ gap }) => gap?.distance ?? -1);
    const farthest = distances.reduce((best, distance, i) => (distance > distances[best] ? i : best), 0);
    show(given ? { clip: given.clip, node: given.node, time: given.time ?? 0 } : worstOf(farthest));
    player?.show(chosen);
  }
  followAddress();
  addEventListener('hashchange', followAddress);

  player = await stage.start(data.noPlayer, {
    packs,
    clips: pairs.map(({ name, animations, gap }, index) => ({
      index,
      name,
      animations,
      keys: () => [],
      marks: () => {
        if (!gap?.distance) return [];
        const choose = () => seek(gap.time);
        return [
          { time: gap.time, severity: 'warning', label: `Largest distance: ${distanceOf(gap)}`, choose },
        ];
      },
    })),
    nodeNames: data.nodeNames,
    partners: data.partners,
    size: '',
    onChange(moment) {
      if (moment.clip !== chosen.clip) show(moment);
      chosen.node = moment.node;
      setTime(moment.time);
    },
  });
  followAddress();
}
