// The plot of one channel: its curve and keys, what the receiver plays over them, and the gap between the two.
import { colourOf, levels, line, liveliest, scale, scaleFor, ticks, trace } from 'report/chart.js';
import { gapBetween, nearerSign, playedAsLines, valueAt } from 'report/curve.js';
import { keyTimes } from 'report/data.js';
import { counted, figure, html, svg, toggle } from 'report/dom.js';

/** @import { Scale } from 'report/chart.js' */
/** @import { Curve } from 'report/curve.js' */
/** @import { Channel, Clip, Resampling } from 'report/data.js' */

const MOST_DOTS = 400;
const MOST_SERIES = 8;
const [TOP, BOTTOM, GAP_TOP, GAP_BOTTOM, AXIS] = [8, 150, 176, 216, 20];

/** @param {Channel} channel @param {Curve} curve @param {number} component */
function seriesName({ path }, curve, component) {
  const isVector = curve.isRotation || path === 'translation' || path === 'scale';
  return isVector ? 'xyzw'[component] : curve.width === 1 ? 'value' : `[${component}]`;
}

/** @param {Channel} channel @param {Curve} curve */
function caption({ resampling, findings }, curve) {
  const rate = resampling?.rate ? `samples at ${figure(resampling.rate)} Hz` : "its node's keys";
  const unplayed = findings.filter(({ code }) => code.startsWith('RECEIVER_') && !resampling);
  return [
    `Evaluated from the file: ${counted(curve.times.length, 'key')}, ${curve.mode}.`,
    curve.times.length > MOST_DOTS ? 'The keys are too many to mark.' : 'Dots are keys.',
    curve.isRotation && 'The lines are a unit quaternion, with the sign that keeps them whole.',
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
  const nodeKeys = keyTimes([channel, ...(resampling?.otherChannels ?? []).map((index) => clip.channels[index])]);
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
  const y = scale(0, gaps.reduce((most, gap) => Math.max(most, gap), resampling.error) || 1, GAP_BOTTOM, GAP_TOP);
  const at = x.to(resampling.time);
  const onLeft = resampling.time > x.high / 2;
  const unit = curve.isRotation ? ' degrees' : '';
  const label = `worst gap ${figure(resampling.error)}${unit} at ${figure(resampling.time)} s`;
  const drawn = gaps[times.indexOf(resampling.time)];
  return [
    ...levels(x, y, 1.5),
    line('gap', times, (i) => gaps[i], x, y),
    svg('line', { class: 'worst', x1: at, x2: at, y1: TOP, y2: GAP_BOTTOM }),
    svg('circle', { class: 'worst', cx: at, cy: y.to(drawn), r: 3.5, 'data-gap': drawn }),
    svg(
      'text',
      { class: 'worst', x: at + (onLeft ? -7 : 7), y: GAP_TOP - 7, 'text-anchor': onLeft ? 'end' : 'start' },
      label,
    ),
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
  return [...levels(x, y, 5), ...series];
}

/**
 * @param {Clip} clip @param {Channel} channel @param {Curve} curve
 * @param {(time: number) => void} seek
 */
function drawPlot(clip, channel, curve, seek) {
  const samples = sample(clip, channel, curve);
  const shown = new Set(liveliest(samples.values, MOST_SERIES));
  const bottom = channel.resampling ? GAP_BOTTOM : BOTTOM;
  const cursor = svg('line', { class: 'cursor', y1: TOP, y2: bottom });
  const picture = svg('svg', {
    class: 'chart',
    role: 'slider',
    tabindex: 0,
    'aria-label': `Time on the plot of ${channel.title}`,
    'aria-valuemin': 0,
    'aria-valuemax': samples.end,
  });
  const clock = html('output');
  const readings = samples.values[0].map(() => html('output'));
  let x = scale(0, samples.end, 0, 1);
  let [now, width] = [0, 0];

  function setTime(/** @type {number} */ time) {
    now = Math.min(Math.max(time, 0), samples.end);
    cursor.setAttribute('transform', `translate(${x.to(now)})`);
    picture.setAttribute('aria-valuenow', figure(now));
    clock.textContent = `${now.toFixed(3)} s`;
    const value = valueAt(curve, now);
    const drawn =
      samples.values[
        Math.max(
          0,
          samples.times.findIndex((other) => other >= now),
        )
      ];
    (curve.isRotation ? nearerSign(value, drawn) : value).forEach((part, c) => {
      readings[c].textContent = figure(Number(part.toFixed(7)));
    });
  }

  function draw(newWidth = width) {
    width = Math.max(newWidth, 280);
    x = scale(0, samples.end, 50, width - 14);
    picture.setAttribute('viewBox', `0 0 ${width} ${bottom + AXIS}`);
    picture.replaceChildren(
      ...ticks(x, width / 70).map((time) =>
        svg('text', { x: x.to(time), y: bottom + 15, 'text-anchor': 'middle' }, `${time} s`),
      ),
      ...drawSeries(curve, samples, [...shown], x),
      ...(channel.resampling ? drawGap(curve, channel.resampling, samples, x) : []),
      cursor,
    );
    setTime(now);
  }

  function point(/** @type {PointerEvent} */ event) {
    if (event.buttons !== 1) return;
    const box = picture.getBoundingClientRect();
    const share = (((event.clientX - box.left) * width) / box.width - x.to(0)) / (x.to(x.high) - x.to(0));
    seek(Math.min(Math.max(share, 0), 1) * samples.end);
  }
  picture.addEventListener('pointerdown', point);
  picture.addEventListener('pointermove', point);
  picture.addEventListener('keydown', (event) => {
    /** @type {Record<string, number | undefined>} */
    const targets = {
      ArrowLeft: curve.times.findLast((time) => time < now) ?? 0,
      ArrowRight: curve.times.find((time) => time > now) ?? samples.end,
      Home: 0,
      End: samples.end,
    };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    seek(target);
  });

  const legend = readings.map((reading, c) => {
    const flip = (/** @type {boolean} */ on) => {
      if (on) shown.add(c);
      else shown.delete(c);
      draw();
    };
    return toggle(
      { class: colourOf(c) },
      shown.has(c),
      flip,
      html('b', {}, seriesName(channel, curve, c)),
      reading,
    );
  });
  const parts = [
    picture,
    html('div', { class: 'legend' }, clock, legend),
    html('p', { class: 'faint' }, caption(channel, curve)),
  ];
  return { parts, draw, setTime };
}

/**
 * The panel that plots whichever channel is chosen.
 * @param {(time: number) => void} seek
 */
export function createPlot(seek) {
  const element = html('section', { id: 'plot', class: 'card', 'aria-label': 'Plot', hidden: true });
  /** @type {ReturnType<typeof drawPlot> | null} */
  let plot = null;
  const fit = () => plot?.draw(element.firstElementChild?.clientWidth);
  addEventListener('resize', fit);
  return {
    element,
    /** @param {Clip} clip @param {Channel | undefined} channel */
    show(clip, channel) {
      element.hidden = !channel;
      plot = channel?.curve ? drawPlot(clip, channel, channel.curve, seek) : null;
      const absent =
        'There is no curve to plot: the channel has no target, or its keys are faulty, absent or too many for a page.';
      element.replaceChildren(
        html('h3', {}, `${clip.name || `Animation ${clip.index}`}: ${channel?.title}`),
        ...(plot?.parts ?? [html('p', { class: 'faint' }, absent)]),
      );
      fit();
    },
    /** @param {number} time */
    setTime: (time) => plot?.setTime(time),
  };
}
