// The plot of one channel: its curve and keys, what the receiver plays over them, and the gap between the two.
import { colourOf, levels, line, liveliest, scale, scaleFor, trace, worstPoint } from 'report/chart.js';
import { gapBetween, nearerSign, playedAsLines, valueAt } from 'report/curve.js';
import { keyTimes } from 'report/data.js';
import { button, counted, figure, html, svg, toggle } from 'report/dom.js';
import { createTimeChart } from 'report/time_chart.js';

/** @import { Scale } from 'report/chart.js' */
/** @import { Curve } from 'report/curve.js' */
/** @import { Channel, Clip, Resampling } from 'report/data.js' */

const MOST_DOTS = 400;
const MOST_SERIES = 8;
const [TOP, BOTTOM, GAP_TOP, GAP_BOTTOM] = [8, 108, 132, 164];

/** @param {Channel} channel @param {Curve} curve @param {string[]} morphNames */
function seriesNames({ path, title }, { width, isRotation }, morphNames) {
  const pointer = path === 'pointer' ? title.split(' ')[1] : `/${path}`;
  const numbered = (/** @type {(index: number) => string} */ name) =>
    Array.from({ length: width }, (_, i) => name(i));
  const weight = /\/weights(?:\/(\d+))?$/.exec(pointer);
  if (weight) return numbered((i) => morphNames[Number(weight[1] ?? i)] ?? `Target ${weight[1] ?? i}`);
  if (width === 1) return ['value'];
  if (width === 2 && pointer.includes('KHR_texture_transform')) return ['u', 'v'];
  if (width <= 4 && /(color(factor)?|emissiveFactor)$/i.test(pointer)) return numbered((i) => 'rgba'[i]);
  if (width <= 4 && (isRotation || /\/(translation|scale)$/.test(pointer))) return numbered((i) => 'xyzw'[i]);
  return numbered((i) => `[${i}]`);
}

/** @param {Channel} channel @param {Curve} curve */
function caption({ resampling, findings }, curve) {
  const rate = resampling?.rate ? `samples at ${figure(resampling.rate)} Hz` : "its node's keys";
  const unplayed = findings.filter(({ code }) => code.startsWith('RECEIVER_') && !resampling);
  return [
    `Evaluated from the file: ${counted(curve.times.length, 'key')}, ${curve.mode}.`,
    curve.times.length > MOST_DOTS ? 'The keys are too many to mark.' : 'Dots are keys.',
    curve.isRotation && "A unit quaternion, with the file's signs: q and −q are one rotation.",
    resampling && `Dashed: what the receiver plays by its profile, lines between ${rate}.`,
    ...unplayed.map(({ message }) => `${message}.`),
  ]
    .filter(Boolean)
    .join(' ');
}

/**
 * Samples a channel once, however often it is drawn.
 * @param {Clip} clip
 * @param {Channel} channel
 * @param {Curve} curve
 */
function sample(clip, channel, curve) {
  const { resampling } = channel;
  const end = clip.last || 1;
  const nodeKeys = keyTimes([
    channel,
    ...(resampling?.otherChannels ?? []).map((index) => clip.channels[index]),
  ]);
  const marked = resampling ? [...nodeKeys, resampling.time] : nodeKeys;
  const { times, values } = trace(curve, end, resampling ? 2000 : 600, marked);
  const play = resampling && playedAsLines(curve, resampling.rate, clip.last, nodeKeys);
  const played = play
    ? times.map((time, i) => (curve.isRotation ? nearerSign(play(time), values[i]) : play(time)))
    : [];
  return { end, times, values, played };
}

/** @typedef {ReturnType<typeof sample>} Samples */

/**
 * The gap over time, and the worst of it.
 * @param {Curve} curve
 * @param {Resampling} resampling
 * @param {Samples} samples
 * @param {Scale} x
 */
function drawGap(curve, resampling, { times, values, played }, x) {
  const gaps = values.map((value, i) => gapBetween(curve, value, played[i]));
  const y = scale(
    0,
    gaps.reduce((most, gap) => Math.max(most, gap), resampling.error) || 1,
    GAP_BOTTOM,
    GAP_TOP,
  );
  const unit = curve.isRotation ? ' degrees' : '';
  const label = `worst gap ${figure(resampling.error)}${unit} at ${figure(resampling.time)} s`;
  const drawn = gaps[times.indexOf(resampling.time)];
  return [
    ...levels(x, y, 1.5),
    line('gap', times, (i) => gaps[i], x, y),
    ...worstPoint(x, resampling.time, y, drawn, TOP, label),
  ];
}

/** @param {Curve} curve @param {Samples} samples @param {number[]} shown @param {Scale} x */
function drawSeries(curve, { times, values, played }, shown, x) {
  const y = scaleFor([...values, ...played], shown, BOTTOM, TOP);
  const keys = curve.times.length > MOST_DOTS ? [] : [...curve.times].map((time) => times.indexOf(time));
  const radius = keys.length > 40 ? 1.6 : 2.8;
  const series = shown.map((c) =>
    svg(
      'g',
      { class: colourOf(c) },
      line('curve', times, (i) => values[i][c], x, y),
      played.length > 0 && line('played', times, (i) => played[i][c], x, y),
      keys.map((i) => svg('circle', { class: 'key', cx: x.to(times[i]), cy: y.to(values[i][c]), r: radius })),
    ),
  );
  return [...levels(x, y, 4), ...series];
}

/**
 * @param {Clip} clip @param {Channel} channel @param {Curve} curve @param {string[]} morphNames
 * @param {(time: number) => void} seek
 */
function drawPlot(clip, channel, curve, morphNames, seek) {
  const samples = sample(clip, channel, curve);
  const shown = new Set(liveliest(samples.values, MOST_SERIES));
  const chart = createTimeChart({
    label: `Time on the plot of ${channel.title}`,
    end: samples.end,
    top: TOP,
    bottom: channel.resampling ? GAP_BOTTOM : BOTTOM,
    stops: [...curve.times],
    seek,
    draw: (x) => [
      ...drawSeries(curve, samples, [...shown], x),
      ...(channel.resampling ? drawGap(curve, channel.resampling, samples, x) : []),
    ],
  });
  const clock = html('output');
  const names = seriesNames(channel, curve, morphNames);
  const readings = names.map(() => html('output'));

  /** @param {number} time */
  function setTime(time) {
    chart.setTime(time);
    clock.textContent = `${Math.min(time, samples.end).toFixed(3)} s`;
    valueAt(curve, time).forEach((part, c) => (readings[c].textContent = figure(Number(part.toFixed(7)))));
  }

  const legend = names.map((name, c) => {
    const flip = (/** @type {boolean} */ on) => {
      if (on) shown.add(c);
      else shown.delete(c);
      chart.redraw();
    };
    return toggle({ class: colourOf(c) }, shown.has(c), flip, html('b', {}, name), readings[c]);
  });
  const parts = [
    chart.element,
    html('div', { class: 'legend' }, clock, legend),
    html('p', { class: 'faint' }, caption(channel, curve)),
  ];
  return { parts, redraw: chart.redraw, setTime };
}

/**
 * @typedef {object} Subject
 * @property {Clip | undefined} clip
 * @property {Channel | undefined} channel
 * @property {string} wanted What was to be plotted, if the clip has no such channel; or "".
 * @property {Channel[]} others The chosen node's channels in the clip.
 * @property {string[]} morphNames The chosen node's.
 */

/** @param {Subject} subject */
function whyNoPlot({ clip, channel, wanted }) {
  if (channel) {
    return 'There is no curve to plot: the channel has no target, or its keys are faulty, absent or too many for a page.';
  }
  if (!clip) return 'There is nothing to plot: the model is at rest.';
  return `There is nothing to plot: ${wanted ? `this clip has no channel for ${wanted}` : 'no node is chosen'}.`;
}

/**
 * The panel that plots whichever channel is chosen.
 * @param {(time: number) => void} seek
 * @param {(channel: Channel) => void} choose
 */
export function createPlot(seek, choose) {
  const element = html('section', { id: 'plot', class: 'card', 'aria-label': 'Plot' });
  /** @type {ReturnType<typeof drawPlot> | null} */
  let plot = null;
  return {
    element,
    /** @param {Subject} subject */
    show(subject) {
      const { clip, channel, others, morphNames } = subject;
      const hadFocus = element.contains(document.activeElement);
      const clipName = clip ? clip.name || `Animation ${clip.index}` : 'Rest pose';
      const title = html('h3', {}, channel ? `${clipName}: ${channel.title}` : clipName);
      const paths = (others.length > 1 || !channel ? others : []).map((other) =>
        button(
          { 'aria-pressed': `${other === channel}`, title: other.title },
          () => choose(other),
          other.path,
        ),
      );
      plot = clip && channel?.curve ? drawPlot(clip, channel, channel.curve, morphNames, seek) : null;
      element.replaceChildren(
        html('div', { class: 'plot-head' }, title, html('div', {}, paths)),
        ...(plot?.parts ?? [html('p', { class: 'faint', role: 'status' }, whyNoPlot(subject))]),
      );
      plot?.redraw();
      if (hadFocus && channel) paths[others.indexOf(channel)]?.focus();
    },
    /** @param {number} time */
    setTime: (time) => plot?.setTime(time),
  };
}
