// The picture: a canvas with its overlay and camera. It is drawn only when asked, at most once a frame.
import { boxAround, Camera } from 'player/camera.js';
import { followGestures } from 'player/gestures.js';
import { Overlay } from 'player/overlay.js';
import { Renderer } from 'player/renderer.js';
import { html } from 'report/dom.js';

const FRAMING_STEPS = 16;
const TRAIL_STEPS = 240;
const MOST_TRAIL_KEYS = 1000;

/** @type {(duration: number, steps: number) => number[]} */
const spread = (duration, steps) => Array.from({ length: steps + 1 }, (_, i) => (duration * i) / steps);

export class View {
  camera = new Camera();
  ground = { level: 0, cell: 1 };
  /** @type {Parameters<Overlay['draw']>[1]} */
  shown = { hasSkeleton: true, node: null, name: '', trail: { path: [], keys: [] } };
  isDue = false;

  /**
   * @param {import('player/stage.js').Stage} stage At rest.
   * @param {string} shader
   * @param {(node: number) => void} onPick
   */
  constructor(stage, shader, onPick) {
    this.stage = stage;
    this.canvas = html('canvas');
    // The buffer is preserved for the printed page.
    const gl = this.canvas.getContext('webgl2', { preserveDrawingBuffer: true });
    if (!gl) throw new Error('This browser has no WebGL 2, or it is turned off.');
    /** @type {Renderer | null} */
    this.renderer = new Renderer(gl, stage, shader);
    this.element = html('div', { class: 'player-view', tabindex: 0, role: 'application', 'aria-label': 'The model' });
    this.element.append(this.canvas);
    this.overlay = new Overlay(this.element, stage);
    this.caption = this.element.appendChild(html('span', { class: 'player-caption' }));

    // Most models stand on y = 0, and a skinned mesh's box is too loose to find their feet.
    const rest = boxAround(stage.extremes());
    this.ground.level = Math.abs(rest.min[1]) < rest.radius / 2 ? 0 : rest.min[1];

    this.canvas.addEventListener('webglcontextlost', (event) => {
      event.preventDefault(); // Asks for it back.
      this.renderer = null;
      this.redraw();
    });
    this.canvas.addEventListener('webglcontextrestored', () => {
      this.renderer = new Renderer(gl, stage, shader);
      this.redraw();
    });
    followGestures(this.element, this.camera, {
      moved: () => this.redraw(),
      clicked: (x, y) => {
        const node = this.overlay.pick(x, y);
        if (node !== null) onPick(node);
      },
    });
    new ResizeObserver(() => this.redraw()).observe(this.element);
    addEventListener('beforeprint', () => this.draw());
  }

  /**
   * Reads the stage at each of the times, and leaves it at the last.
   * @template Result
   * @param {number | null} clip
   * @param {number[]} times
   * @param {() => Result} read
   */
  sample(clip, times, read) {
    return times.map((time) => {
      this.stage.pose(clip, time);
      return read();
    });
  }

  /**
   * Fits the camera and the grid to all of a clip. The stage must be posed again afterwards.
   * @param {number | null} clip
   */
  frame(clip) {
    const times = spread(this.stage.duration(clip) ?? 0, FRAMING_STEPS);
    this.camera.frame(this.sample(clip, times, () => this.stage.extremes()).flat());
    const { box } = this.camera;
    const power = 10 ** Math.floor(Math.log10(box.radius / 3));
    this.ground.cell = power * ([5, 2].find((step) => step * power <= box.radius / 3) ?? 1);
  }

  /**
   * Marks a node, with its trail over a clip. The stage must be posed again afterwards.
   * @param {number | null} node
   * @param {string} name
   * @param {number | null} clip
   * @param {number[]} keys
   */
  choose(node, name, clip, keys) {
    const duration = this.stage.duration(clip);
    Object.assign(this.shown, { node, name, trail: { path: [], keys: [] } });
    if (node === null || !duration) return;
    const marked = keys.length <= MOST_TRAIL_KEYS ? keys : [];
    const times = [...spread(duration, TRAIL_STEPS), ...marked].sort((a, b) => a - b);
    const position = () => this.stage.column(node);
    this.shown.trail = { path: this.sample(clip, times, position), keys: this.sample(clip, marked, position) };
  }

  redraw() {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      if (this.isDue) this.draw();
    });
  }

  draw() {
    const { camera, canvas, element } = this;
    this.isDue = false;
    if (!element.clientWidth || !element.clientHeight) return;
    camera.width = element.clientWidth;
    camera.height = element.clientHeight;
    const [width, height] = [camera.width, camera.height].map((side) => Math.ceil(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.renderer?.draw(camera, this.ground);
    this.overlay.draw(camera, this.shown);
    canvas.hidden = !this.renderer;
    this.caption.textContent = this.renderer
      ? `Grid: ${Number(this.ground.cell.toPrecision(1))} m`
      : 'The mesh is not shown until the browser restores WebGL.';
  }
}
