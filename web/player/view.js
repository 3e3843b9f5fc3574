// The picture: a canvas with its overlays and camera. It is drawn only when asked, at most once a frame.
// Without WebGL it has the overlays alone.
import { boxAround, Camera } from 'player/camera.js';
import { followGestures, GESTURE_HELP } from 'player/gestures.js';
import { decodeImages } from 'player/images.js';
import { Overlay } from 'player/overlay.js';
import { Renderer } from 'player/renderer.js';
import { html } from 'report/dom.js';

/** @typedef {import('player/stage.js').Stage} Stage */
/**
 * @typedef {object} Model
 * @property {Stage} stage
 * @property {Overlay} overlay
 * @property {Renderer | null} renderer
 * @property {number | null} animation
 * @property {boolean} isShown
 * @property {import('player/overlay.js').Chosen} chosen
 */

const FRAMING_STEPS = 16;
const TRAIL_STEPS = 240;
const MOST_TRAIL_KEYS = 1000;
const NOTHING_CHOSEN = { node: null, name: '', trail: { path: [], keys: [] } };

/** @type {(duration: number, steps: number) => number[]} */
const spread = (duration, steps) => Array.from({ length: steps + 1 }, (_, i) => (duration * i) / steps);

/**
 * Reads a model at each of the times, and leaves it at the last.
 * @template Result
 * @param {Model} model
 * @param {number[]} times
 * @param {() => Result} read
 */
const sample = ({ stage, animation }, times, read) =>
  times.map((time) => {
    stage.pose(animation, time);
    return read();
  });

export class View {
  camera = new Camera();
  ground = { level: 0, cell: 1 };
  hasSkeleton = true;
  duration = 0;
  /** What the picture cannot show, and why. */
  shortfall = '';
  isDue = false;

  /**
   * @param {Stage[]} stages At rest.
   * @param {string} shader
   * @param {string} size
   * @param {(node: number) => void} onPick
   */
  static async create(stages, shader, size, onPick) {
    const view = new View(stages, size, onPick);
    // The buffer is preserved for the printed page.
    const gl = view.canvas.getContext('webgl2', { preserveDrawingBuffer: true });
    if (!gl) {
      view.shortfall = 'This browser has no WebGL 2, or it is turned off, so only the skeleton is shown.';
      return view;
    }
    const { images, shortfall } = await decodeImages(stages[0]);
    const makeRenderers = () => {
      view.models.forEach(
        (model, i) => (model.renderer = new Renderer(gl, model.stage, shader, i ? [] : images)),
      );
      view.redraw();
    };
    view.shortfall = shortfall;
    view.canvas.addEventListener('webglcontextlost', (event) => {
      event.preventDefault(); // Asks for it back.
      for (const model of view.models) model.renderer = null;
      view.redraw();
    });
    view.canvas.addEventListener('webglcontextrestored', makeRenderers);
    makeRenderers();
    return view;
  }

  /**
   * @param {Stage[]} stages
   * @param {string} size
   * @param {(node: number) => void} onPick
   */
  constructor(stages, size, onPick) {
    this.size = size;
    this.canvas = html('canvas');
    this.caption = html('span', { class: 'player-caption' });
    const help = html('span', { class: 'player-help', id: 'player-help' }, GESTURE_HELP);
    const role = { role: 'application', 'aria-label': 'The model', 'aria-describedby': help.id };
    this.element = html('div', { class: 'player-view', tabindex: 0, ...role }, this.canvas);
    /** @type {Model[]} */
    this.models = stages.map((stage, i) => ({
      stage,
      overlay: new Overlay(stage, `player-model-${i}`),
      renderer: null,
      animation: null,
      isShown: true,
      chosen: NOTHING_CHOSEN,
    }));
    this.element.append(...this.models.map(({ overlay }) => overlay.root).reverse(), this.caption, help);

    // Most models stand on y = 0, and a skinned mesh's box is too loose to find their feet.
    const rest = boxAround(stages[0].extremes());
    this.ground.level = Math.abs(rest.min[1]) < rest.radius / 2 ? 0 : rest.min[1];

    followGestures(this.element, this.camera, {
      moved: () => this.redraw(),
      clicked: (x, y) => {
        const node = this.models[0].overlay.pick(x, y);
        if (node !== null) onPick(node);
      },
    });
    new ResizeObserver(() => this.redraw()).observe(this.element);
    addEventListener('beforeprint', () => this.draw());
  }

  /**
   * False where a clip's values overflow.
   * @param {number} time
   */
  pose(time) {
    return this.models.map(({ stage, animation }) => stage.pose(animation, time)).every(Boolean);
  }

  /**
   * Gives each model an animation, and fits the camera and the grid to all of it. Pose them again afterwards.
   * @param {(number | null)[]} animations
   */
  play(animations) {
    this.models.forEach((model, i) => (model.animation = animations[i] ?? null));
    this.duration = Math.max(...this.models.map(({ stage, animation }) => stage.duration(animation) ?? 0));
    const times = spread(this.duration, FRAMING_STEPS);
    this.camera.frame(
      this.models.flatMap((model) => sample(model, times, () => model.stage.extremes()).flat()),
    );
    const { box } = this.camera;
    const power = 10 ** Math.floor(Math.log10(box.radius / 3));
    this.ground.cell = power * ([5, 2].find((step) => step * power <= box.radius / 3) ?? 1);
  }

  /**
   * Marks a node of each model, with its trail. Pose them again afterwards.
   * @param {(number | null)[]} nodes
   * @param {string} name
   * @param {number[]} keys
   */
  choose(nodes, name, keys) {
    const marked = this.duration && keys.length <= MOST_TRAIL_KEYS ? keys : [];
    const times = this.duration
      ? [...spread(this.duration, TRAIL_STEPS), ...marked].sort((a, b) => a - b)
      : [];
    this.models.forEach((model, i) => {
      const node = nodes[i];
      const at = (/** @type {number[]} */ some) =>
        node === null ? [] : sample(model, some, () => model.stage.column(node));
      model.chosen = { node, name: i ? '' : name, trail: { path: at(times), keys: at(marked) } };
    });
  }

  redraw() {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      if (this.isDue) this.draw();
    });
  }

  draw() {
    const { camera, canvas, element, models } = this;
    this.isDue = false;
    if (!element.clientWidth || !element.clientHeight) return;
    camera.width = element.clientWidth;
    camera.height = element.clientHeight;
    const [width, height] = [camera.width, camera.height].map((side) => Math.ceil(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const [first, second] = models;
    first.renderer?.clear();
    if (first.isShown) first.renderer?.drawModel(camera, false);
    if (second?.isShown) second.renderer?.drawModel(camera, true);
    first.renderer?.drawGround(camera, this.ground);
    for (const { overlay, isShown, chosen } of models) {
      const isOnlyPicture = !first.renderer || !overlay.stage.tables.drawCount;
      overlay.draw(camera, isShown && (this.hasSkeleton || isOnlyPicture), isShown ? chosen : NOTHING_CHOSEN);
    }
    canvas.hidden = !first.renderer;
    const grid = first.renderer ? `Grid: ${Number(this.ground.cell.toPrecision(1))} m.` : 'No WebGL.';
    this.caption.textContent = `${grid} ${this.size}`;
  }
}
