// The skeleton, the chosen node and its trail, in SVG over the picture. They show through the mesh, and take
// their colours from the page.
import { vector } from 'player/camera.js';
import { svg } from 'report/dom.js';

/** @typedef {import('player/stage.js').Vector} Vector */
/** @typedef {[number, number] | null} Pixel */
/** @typedef {{ path: Vector[], keys: Vector[] }} Trail */
/** @typedef {{ node: number | null, name: string, trail: Trail }} Chosen */

const PICK_PIXELS = 12;
const AXIS_PIXELS = 36;

/**
 * Path data through the pixels, broken where one is missing.
 * @param {Pixel[]} pixels
 */
const line = (pixels) =>
  pixels.map((at, i) => (at ? `${pixels[i - 1] ? 'L' : 'M'}${at[0].toFixed(1)} ${at[1].toFixed(1)}` : '')).join('');

/**
 * Lines of no length, whose round caps are the dots.
 * @param {Pixel[]} pixels
 */
const dots = (pixels) => pixels.map((at) => line([at, at])).join('');

export class Overlay {
  /**
   * @param {import('player/stage.js').Stage} stage
   * @param {string} look A class.
   */
  constructor(stage, look) {
    this.stage = stage;
    this.root = svg('svg', { class: `player-overlay ${look}`, 'aria-hidden': 'true' });
    const layers = ['bone-edges', 'bones', 'joint-edges', 'joints', 'trail-edge', 'trail', 'trail-keys'];
    layers.push('x', 'y', 'z', 'chosen-edge', 'chosen');
    this.paths = Object.fromEntries(layers.map((name) => [name, svg('path', { class: `player-${name}` })]));
    this.label = svg('text', { class: 'player-label' });
    this.root.append(...Object.values(this.paths), this.label);
    // Beside a skin, the other nodes are mostly holders at the origin.
    const isSkinned = stage.tables.drawCount > 0 && stage.nodes.some((node) => node.isJoint);
    this.isInSkeleton = stage.nodes.map((node) => node.isJoint || !isSkinned);
    /** @type {Pixel[]} */
    this.joints = [];
  }

  /**
   * @param {import('player/camera.js').Camera} camera
   * @param {boolean} hasSkeleton
   * @param {Chosen} chosen
   */
  draw(camera, hasSkeleton, { node, name, trail }) {
    const { stage } = this;
    const project = camera.projector();
    const set = (/** @type {string} */ data, /** @type {string[]} */ ...layers) =>
      layers.forEach((layer) => this.paths[layer].setAttribute('d', data));
    this.root.setAttribute('viewBox', `0 0 ${camera.width} ${camera.height}`);

    this.joints = this.isInSkeleton.map((isIn, i) => (isIn && hasSkeleton ? project(stage.column(i)) : null));
    const bones = this.joints.map((at, i) => line([at, this.joints[stage.nodes[i].parent] ?? null]));
    set(bones.join(''), 'bone-edges', 'bones');
    set(dots(this.joints), 'joint-edges', 'joints');
    set(line(trail.path.map(project)), 'trail-edge', 'trail');
    set(dots(trail.keys.map(project)), 'trail-keys');

    const chosen = node === null ? null : project(stage.column(node));
    set(dots([chosen]), 'chosen-edge', 'chosen');
    const reach = (AXIS_PIXELS * camera.distance * camera.box.radius) / camera.scale();
    ['x', 'y', 'z'].forEach((layer, column) => {
      if (node === null) return set('', layer);
      const [origin, axis] = [stage.column(node), stage.column(node, column)];
      return set(line([chosen, project(vector((i) => origin[i] + (axis[i] * reach) / Math.hypot(...axis)))]), layer);
    });
    this.label.textContent = chosen ? name : '';
    this.label.setAttribute('x', `${chosen ? chosen[0] + 14 : 0}`);
    this.label.setAttribute('y', `${chosen ? chosen[1] - 14 : 0}`);
  }

  /**
   * The joint that was drawn nearest to a pixel, if one is near.
   * @param {number} x
   * @param {number} y
   */
  pick(x, y) {
    const gaps = this.joints.map((at) => (at ? Math.hypot(at[0] - x, at[1] - y) : Infinity));
    const least = gaps.reduce((a, b) => Math.min(a, b), Infinity);
    return least <= PICK_PIXELS ? gaps.indexOf(least) : null;
  }
}
