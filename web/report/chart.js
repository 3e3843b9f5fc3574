// The geometry of a plot: where a curve is sampled, how values map to the picture, and the SVG of lines and axes.
import { valueAt } from 'report/curve.js';
import { svg } from 'report/dom.js';

/** @import { Curve } from 'report/curve.js' */
/** @typedef {{ low: number, high: number, to: (value: number) => number }} Scale */

/** @param {number} low @param {number} high @param {number} start @param {number} end @returns {Scale} */
export function scale(low, high, start, end) {
  return { low, high, to: (value) => start + ((value - low) / (high - low)) * (end - start) };
}

/**
 * The least and the most of one component.
 * @param {number[][]} values
 * @param {number} component
 */
export function rangeOf(values, component) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    low = Math.min(low, value[component]);
    high = Math.max(high, value[component]);
  }
  return { low, high };
}

/**
 * A scale that holds the components, and does not magnify the rounding of a held value.
 * @param {number[][]} values @param {number[]} components @param {number} bottom @param {number} top
 */
export function scaleFor(values, components, bottom, top) {
  const ranges = components.map((component) => rangeOf(values, component));
  const low = ranges.length ? Math.min(...ranges.map((range) => range.low)) : 0;
  const high = ranges.length ? Math.max(...ranges.map((range) => range.high)) : 0;
  const size = Math.max(Math.abs(low), Math.abs(high));
  const margin = high - low > 1e-5 * size ? 0.06 * (high - low) : 0.1 * size || 1;
  return scale(low - margin, high + margin, bottom, top);
}

/**
 * The components that change most, at most `most`, in order.
 * @param {number[][]} values
 * @param {number} most
 */
export function liveliest(values, most) {
  return values[0]
    .map((_, component) => ({ component, ...rangeOf(values, component) }))
    .sort((a, b) => b.high - b.low - (a.high - a.low))
    .slice(0, most)
    .map(({ component }) => component)
    .sort((a, b) => a - b);
}

/**
 * The curve at `steps` even times from 0 to `end`, and at `corners`.
 * @param {Curve} curve @param {number} end @param {number} steps @param {number[]} corners
 */
export function trace(curve, end, steps, corners) {
  const even = Array.from({ length: steps + 1 }, (_, step) => (end * step) / steps);
  // A rotation jumps at a key that has the opposite sign to the one before.
  const jumps = curve.mode === 'STEP' || curve.isRotation ? corners.map((time) => time * (1 - 1e-9)) : [];
  const times = [...new Set([...even, ...corners, ...jumps])].sort((a, b) => a - b);
  return { times, values: times.map((time) => valueAt(curve, time)) };
}

/**
 * A line through the points. Of those that share a column of the picture, only the ends and extremes count.
 * @param {string} classes @param {number[]} times @param {(index: number) => number} value @param {Scale} x @param {Scale} y
 */
export function line(classes, times, value, x, y) {
  const points = [];
  for (let first = 0, last = 0; first < times.length; first = ++last) {
    let [low, high] = [first, first];
    while (Math.floor(x.to(times[last + 1])) === Math.floor(x.to(times[first]))) {
      last++;
      if (value(last) < value(low)) low = last;
      if (value(last) > value(high)) high = last;
    }
    for (const i of new Set([first, Math.min(low, high), Math.max(low, high), last])) {
      points.push(`${x.to(times[i]).toFixed(1)},${y.to(value(i)).toFixed(1)}`);
    }
  }
  return svg('polyline', { class: classes, points: points.join(' ') });
}

/**
 * About `count` round values.
 * @param {Scale} scale
 * @param {number} count
 */
export function ticks({ low, high }, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) =>
    Number(((first + i) * step).toPrecision(8)),
  );
}

/**
 * Level lines across `x`, with their values.
 * @param {Scale} x
 * @param {Scale} y
 * @param {number} count
 */
export function levels(x, y, count) {
  return ticks(y, count).flatMap((value) => [
    svg('line', { class: 'grid', x1: x.to(x.low), x2: x.to(x.high), y1: y.to(value), y2: y.to(value) }),
    svg('text', { x: x.to(x.low) - 6, y: y.to(value) + 4, 'text-anchor': 'end' }, String(value)),
  ]);
}

/**
 * Marks the highest point of a gap, with a rule from `top` down to the foot of `y`.
 * @param {Scale} x @param {number} time @param {Scale} y @param {number} value @param {number} top @param {string} label
 */
export function worstPoint(x, time, y, value, top, label) {
  const at = x.to(time);
  const side = time > x.high / 2 ? { x: at - 7, 'text-anchor': 'end' } : { x: at + 7, 'text-anchor': 'start' };
  return [
    svg('line', { class: 'worst', x1: at, x2: at, y1: top, y2: y.to(y.low) }),
    svg('circle', { class: 'worst', cx: at, cy: y.to(value), r: 3.5, 'data-gap': value }),
    svg('text', { class: 'worst', y: y.to(y.high) - 7, ...side }, label),
  ];
}

/** @param {number} component */
export const colourOf = (component) => `series-${component % 8}`;

/**
 * A thumbnail of a curve.
 * @param {Curve} curve
 * @param {number} end
 */
export function sparkline(curve, end) {
  const { times, values } = trace(curve, end || 1, 60, curve.times.length <= 120 ? [...curve.times] : []);
  const shown = liveliest(values, 4);
  const [x, y] = [scale(0, end || 1, 1, 119), scaleFor(values, shown, 29, 1)];
  const lines = shown.map((c) => line(`curve ${colourOf(c)}`, times, (i) => values[i][c], x, y));
  return svg('svg', { class: 'spark', viewBox: '0 0 120 30', 'aria-hidden': 'true' }, lines);
}
