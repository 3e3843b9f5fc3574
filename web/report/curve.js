// A channel's value at any time, by the specification and as a receiver plays it. The plots use this and not
// the runtime, so that they need no WebAssembly and can show the valid channels of a clip that cannot play.

/** @typedef {{ times: Float32Array, values: Float32Array, width: number, mode: string, isRotation: boolean }} Curve */

/**
 * The last of the rising `times` that is not after `time`, or the first.
 * @param {ArrayLike<number>} times
 * @param {number} time
 */
function indexAt(times, time) {
  let low = 0;
  for (let high = times.length; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle;
  }
  return low;
}

/** @param {number[]} a @param {number[]} b */
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

/** @param {number[]} q */
function normalised(q) {
  const length = Math.hypot(...q) || 1;
  return q.map((value) => value / length);
}

/**
 * Of q and -q, which are one rotation, the nearer to `other`.
 * @param {number[]} q
 * @param {number[]} other
 */
export const nearerSign = (q, other) => (dot(q, other) < 0 ? q.map((value) => -value) : q);

/**
 * Degrees between two unit rotations, or else the distance.
 * @param {Curve} curve
 * @param {number[]} a
 * @param {number[]} b
 */
export function gapBetween(curve, a, b) {
  const near = curve.isRotation ? nearerSign(b, a) : b;
  const chord = Math.sqrt(a.reduce((sum, value, i) => sum + (value - near[i]) ** 2, 0));
  return curve.isRotation ? (4 * Math.asin(chord / 2) * 180) / Math.PI : chord;
}

/**
 * LINEAR, which for a rotation is slerp.
 * @param {Curve} curve
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} u
 */
function between(curve, from, to, u) {
  const end = curve.isRotation ? nearerSign(to, from) : to;
  const angle = curve.isRotation ? Math.acos(Math.min(1, dot(from, end))) : 0;
  const [a, b] = [1 - u, u].map((share) =>
    angle > 1e-6 ? Math.sin(share * angle) / Math.sin(angle) : share,
  );
  return from.map((value, i) => a * value + b * end[i]);
}

/** @param {Curve} curve @param {number} element */
const elementOf = ({ values, width }, element) =>
  Array.from(values.subarray(element * width, (element + 1) * width));

/** @param {Curve} curve @param {number} key */
function keyValue(curve, key) {
  const value = elementOf(curve, curve.mode === 'CUBICSPLINE' ? 3 * key + 1 : key);
  return curve.isRotation ? normalised(value) : value;
}

/** @param {Curve} curve @param {number} time @returns {number[]} */
export function valueAt(curve, time) {
  const { times, mode } = curve;
  const key = indexAt(times, time);
  if (mode === 'STEP' || time <= times[key] || key + 1 === times.length) return keyValue(curve, key);
  const seconds = times[key + 1] - times[key];
  const u = (time - times[key]) / seconds;
  if (mode === 'LINEAR') return between(curve, keyValue(curve, key), keyValue(curve, key + 1), u);
  const [from, leaving, arriving, to] = [1, 2, 3, 4].map((offset) => elementOf(curve, 3 * key + offset));
  const share = u * u * (3 - 2 * u);
  const value = from.map(
    (start, i) =>
      start + share * (to[i] - start) + seconds * u * (1 - u) * ((1 - u) * leaving[i] - u * arriving[i]),
  );
  if (!curve.isRotation) return value;
  return Math.hypot(...value) < 1e-6 ? keyValue(curve, key) : normalised(value);
}

/**
 * The curve as a receiver plays it that draws lines between samples.
 * @param {Curve} curve
 * @param {number} rate Samples a second until `end`; or 0, for samples at `times`.
 * @param {number} end
 * @param {number[]} times
 * @returns {(time: number) => number[]}
 */
export function playedAsLines(curve, rate, end, times) {
  return (time) => {
    const sample = rate ? Math.floor(time * rate) : indexAt(times, time);
    const from = rate ? sample / rate : times[sample];
    const to = rate ? Math.min((sample + 1) / rate, end) : (times[sample + 1] ?? from);
    if (time <= from || to <= from) return valueAt(curve, from);
    return between(curve, valueAt(curve, from), valueAt(curve, to), Math.min(1, (time - from) / (to - from)));
  };
}
