// A camera that orbits a model. It works in "fitted" space, where the model's box is centred and has a radius
// of 1, so that a model of any scale looks and handles the same.

/** @typedef {import('player/stage.js').Vector} Vector */
/** @typedef {{ min: Vector, max: Vector, centre: Vector, radius: number }} Box */

const FOCAL_LENGTH = 3.2; // In halves of the view's shorter side.
const STEEPEST = Math.PI / 2;

/**
 * @param {(axis: number) => number} component
 * @returns {Vector}
 */
export const vector = (component) => [component(0), component(1), component(2)];

/** @type {(a: Vector, b: Vector) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * Leaves out points that are not finite. A box with no size has a radius of 1.
 * @param {Vector[]} points
 * @returns {Box}
 */
export function boxAround(points) {
  const kept = points.filter((point) => point.every(Number.isFinite));
  const first = kept[0] ?? [0, 0, 0];
  const min = vector((i) => kept.reduce((least, point) => Math.min(least, point[i]), first[i]));
  const max = vector((i) => kept.reduce((most, point) => Math.max(most, point[i]), first[i]));
  const radius = Math.hypot(...vector((i) => max[i] - min[i])) / 2;
  return { min, max, centre: vector((i) => (min[i] + max[i]) / 2), radius: radius > 1e-30 ? radius : 1 };
}

export class Camera {
  box = boxAround([]);
  width = 1;
  height = 1;
  yaw = 0;
  pitch = 0;
  distance = 1;
  target = vector(() => 0);
  /** Whether the reader has zoomed or panned. */
  isPlaced = false;
  /** The distance that frames the model. */
  home = FOCAL_LENGTH;

  constructor() {
    this.reset();
  }

  reset() {
    this.yaw = 0.6;
    this.pitch = 0.3;
    this.distance = this.home;
    this.target = [0, 0, 0];
    this.isPlaced = false;
  }

  /**
   * Frames the points, unless the reader has chosen a view, which then stays as it is in the world.
   * @param {Vector[]} points
   */
  frame(points) {
    const [old, box] = [this.box, boxAround(points)];
    const [right, up, back] = this.axes();
    const needed = points.reduce((most, point) => {
      const from = vector((i) => (point[i] - box.centre[i]) / box.radius);
      const aside = Math.max(Math.abs(dot(right, from)), Math.abs(dot(up, from)));
      return Math.max(most, dot(back, from) + aside * FOCAL_LENGTH || 0);
    }, FOCAL_LENGTH / 2);
    this.home = Math.min(needed * 1.06, FOCAL_LENGTH * 1.1);
    if (this.isPlaced) {
      this.target = vector((i) => (this.target[i] * old.radius + old.centre[i] - box.centre[i]) / box.radius);
      this.distance *= old.radius / box.radius;
    } else {
      this.distance = this.home;
    }
    this.box = box;
  }

  /** Right, up, and towards the reader. */
  axes() {
    const [sy, cy] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const [sp, cp] = [Math.sin(this.pitch), Math.cos(this.pitch)];
    return /** @type {Vector[]} */ ([[cy, 0, -sy], [-sy * sp, cp, -cy * sp], [sy * cp, sp, cy * cp]]);
  }

  /** The pixels that one unit covers at a distance of 1. */
  scale() {
    return (FOCAL_LENGTH * Math.min(this.width, this.height)) / 2;
  }

  /**
   * As by a drag of so many pixels; likewise `pan`.
   * @param {number} x
   * @param {number} y
   */
  orbit(x, y) {
    this.yaw -= x * 0.008;
    this.pitch = clamp(this.pitch + y * 0.008, -STEEPEST, STEEPEST);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  pan(x, y) {
    const [right, up] = this.axes();
    this.target = vector((i) => this.target[i] + ((y * up[i] - x * right[i]) * this.distance) / this.scale());
    this.isPlaced = true;
  }

  /** @param {number} factor Above 1 goes closer. */
  zoom(factor) {
    this.distance = clamp(this.distance / factor, 0.005, 100);
    this.isPlaced = true;
  }

  /** From fitted space to the eye's, column-major. */
  view() {
    const axes = this.axes();
    const shift = vector((i) => -dot(axes[i], this.target) - (i === 2 ? this.distance : 0));
    return [...[0, 1, 2].flatMap((column) => [...vector((i) => axes[i][column]), 0]), ...shift, 1];
  }

  /** From the eye's space to clip space, with no far plane. */
  projection() {
    const [x, y] = [(2 * this.scale()) / this.width, (2 * this.scale()) / this.height];
    return [x, 0, 0, 0, 0, y, 0, 0, 0, 0, -1, -1, 0, 0, -2 * this.near(), 0];
  }

  near() {
    return this.distance / 50;
  }

  /**
   * Gives the pixel of a point of the world, or null for one behind the eye or not finite.
   * @returns {(point: Vector) => [number, number] | null}
   */
  projector() {
    const [right, up, back] = this.axes();
    return (point) => {
      const from = vector((i) => (point[i] - this.box.centre[i]) / this.box.radius - this.target[i]);
      const depth = this.distance - dot(back, from);
      const scale = this.scale() / depth;
      return depth > this.near() && Number.isFinite(depth)
        ? [this.width / 2 + dot(right, from) * scale, this.height / 2 - dot(up, from) * scale]
        : null;
    };
  }
}
