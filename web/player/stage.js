// The runtime in WebAssembly, through stage.c. Memory may grow in any call, so no view of it is kept.

/** @typedef {[number, number, number]} Vector */
/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {(size: number) => number} malloc
 * @property {(address: number) => void} free
 * @property {() => number} create
 * @property {(stage: number) => number} message
 * @property {(stage: number, pack: number, size: number) => number} open
 * @property {(stage: number) => number} tables
 * @property {(stage: number, clip: number) => number} duration
 * @property {(stage: number, draw: number) => number} geometry
 * @property {(stage: number, image: number) => number} image
 * @property {(stage: number, node: number, target: number) => number} target_name
 * @property {(stage: number, clip: number, seconds: number) => number} pose
 * @property {(stage: number, draw: number) => number} bounds
 */

export const TEXTURE_WIDTH = 2048;

// The structs of stage.c, in words.
const NODE_WORDS = 6;
const DRAW_WORDS = 29;
const TABLES = /** @type {const} */ ([
  'nodeCount', 'drawCount', 'faultyMeshCount', 'nodes', 'draws', 'locals', 'visible', 'texels', 'rows',
]);
const GEOMETRY = /** @type {const} */ ([
  'vertexCount', 'indexCount', 'topology', 'positions', 'normals', 'colors', 'texcoords', 'indices', 'texels', 'rows',
]);
const IMAGE = /** @type {const} */ (['bytes', 'size', 'fault']);

export class Stage {
  /**
   * @param {Uint8Array} wasm
   * @param {Uint8Array} pack
   */
  static async open(wasm, pack) {
    if (typeof WebAssembly === 'undefined') throw new Error('This browser has no WebAssembly.');
    // The C library's formatting links these in, and nothing calls them.
    const unused = () => 0;
    const imports = { wasi_snapshot_preview1: { fd_close: unused, fd_seek: unused, fd_write: unused } };
    const made = await WebAssembly.instantiate(/** @type {BufferSource} */ (wasm), imports).catch((cause) => {
      throw new Error(`This browser cannot run the player, which needs WebAssembly with SIMD (${cause}).`);
    });
    return new Stage(/** @type {Exports} */ (/** @type {unknown} */ (made.instance.exports)), pack);
  }

  /**
   * @param {Exports} runtime
   * @param {Uint8Array} pack
   */
  constructor(runtime, pack) {
    this.runtime = runtime;
    runtime._initialize();
    this.handle = runtime.create();
    const copy = runtime.malloc(pack.length + 1) >>> 0;
    if (!this.handle || !copy) throw new Error('There is not enough memory for the model.');
    new Uint8Array(runtime.memory.buffer).set(pack, copy);
    if (runtime.open(this.handle, copy, pack.length)) throw this.failure("The model's pack does not open");
    runtime.free(copy);
    this.tables = this.struct(runtime.tables(this.handle), TABLES);
    const words = new Int32Array(runtime.memory.buffer, this.tables.nodes, NODE_WORDS * this.tables.nodeCount);
    /** A root's parent is -1. */
    this.nodes = Array.from({ length: this.tables.nodeCount }, (_, node) => ({
      parent: words[NODE_WORDS * node],
      isJoint: words[NODE_WORDS * node + 1] !== 0,
      weightCount: words[NODE_WORDS * node + 3],
      shownWeights: words[NODE_WORDS * node + 4],
      sliderWeights: words[NODE_WORDS * node + 5],
    }));
    this.pose(null, 0);
  }

  /**
   * A C string. Controls, and marks that reorder text, are spelled out as in the rest of the report.
   * @param {number} address
   */
  text(address) {
    const bytes = new Uint8Array(this.runtime.memory.buffer, address >>> 0);
    return new TextDecoder()
      .decode(bytes.subarray(0, address ? bytes.indexOf(0) : 0))
      .replace(/[\p{Cc}\p{Bidi_Control}]/gu, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
  }

  /** @param {string} what */
  failure(what) {
    return new Error(`${what}: ${this.text(this.runtime.message(this.handle))}.`);
  }

  /**
   * @template {string} Field
   * @param {number} address
   * @param {readonly Field[]} fields
   */
  struct(address, fields) {
    const words = new Uint32Array(this.runtime.memory.buffer, address >>> 0, fields.length);
    return /** @type {Record<Field, number>} */ (Object.fromEntries(fields.map((name, i) => [name, words[i]])));
  }

  /**
   * @param {number} address
   * @param {number} count
   */
  floats(address, count) {
    return new Float32Array(this.runtime.memory.buffer, address >>> 0, address ? count : 0);
  }

  /**
   * Null for a clip that cannot be played.
   * @param {number | null} clip
   */
  duration(clip) {
    const seconds = this.runtime.duration(this.handle, clip ?? -1);
    return seconds < 0 ? null : seconds;
  }

  /**
   * Everything below reads this pose. It fails only where the clip's values overflow.
   * @param {number | null} clip Null for the rest pose.
   * @param {number} seconds
   */
  pose(clip, seconds) {
    return this.runtime.pose(this.handle, clip ?? -1, seconds) === 0;
  }

  /** The shader's `sinew_poses`. */
  texels() {
    return this.floats(this.tables.texels, 4 * TEXTURE_WIDTH * this.tables.rows);
  }

  /**
   * A column of a node's world matrix: 0 to 2 are its axes, and 3 is its position.
   * @param {number} node
   * @returns {Vector}
   */
  column(node, column = 3) {
    const rows = this.floats(this.tables.texels + 48 * node, 12);
    return [rows[column], rows[4 + column], rows[8 + column]];
  }

  worldMatrices() {
    return Float32Array.from(
      this.nodes.flatMap((_, node) => [0, 1, 2, 3].flatMap((c) => [...this.column(node, c), c === 3 ? 1 : 0])),
    );
  }

  localPose() {
    return this.floats(this.tables.locals, 10 * this.nodes.length).slice();
  }

  /**
   * A node's morph weights as posed, and those that replace the clip's unless they are NaN.
   * @param {number} node
   */
  weights(node) {
    const { weightCount, shownWeights, sliderWeights } = this.nodes[node];
    return { shown: this.floats(shownWeights, weightCount), sliders: this.floats(sliderWeights, weightCount) };
  }

  /** @param {number} node */
  morphNames(node) {
    return Array.from(
      { length: this.nodes[node]?.weightCount ?? 0 },
      (_, target) => this.text(this.runtime.target_name(this.handle, node, target)) || `Target ${target}`,
    );
  }

  /** Each image's file, copied. */
  *images() {
    for (let index = 0, address; (address = this.runtime.image(this.handle, index)); index++) {
      const { bytes, size, fault } = this.struct(address, IMAGE);
      yield { bytes: new Uint8Array(this.runtime.memory.buffer, bytes, size).slice(), fault: this.text(fault) };
    }
  }

  /**
   * One primitive at one node.
   * @param {number} index
   */
  draw(index) {
    const address = this.tables.draws + 4 * DRAW_WORDS * index;
    const words = new Int32Array(this.runtime.memory.buffer, address, DRAW_WORDS);
    const floats = this.floats(address, DRAW_WORDS);
    return {
      isVisible: new Uint8Array(this.runtime.memory.buffer)[this.tables.visible + words[0]] !== 0,
      mesh: words[1],
      primitive: words[2],
      record: words.subarray(3, 7),
      color: floats.subarray(7, 11),
      glow: floats.subarray(11, 14),
      /** -1 for none. */
      image: words[16],
      /** As sinew_alpha_mode, and `wrap` as sinew_wrap. */
      alphaMode: words[17],
      wrap: words.subarray(18, 20),
      isNearest: words[20] !== 0,
      texcoordSet: words[21],
      alphaCutoff: floats[22],
      uvTransform: floats.subarray(23, 29),
    };
  }

  /**
   * An attribute that the primitive lacks is empty.
   * @param {number} draw
   */
  geometry(draw) {
    const address = this.runtime.geometry(this.handle, draw);
    if (!address) throw this.failure('A mesh cannot be drawn');
    const found = this.struct(address, GEOMETRY);
    return {
      topology: found.topology,
      positions: this.floats(found.positions, 3 * found.vertexCount),
      normals: this.floats(found.normals, 3 * found.vertexCount),
      colors: this.floats(found.colors, 4 * found.vertexCount),
      texcoords: this.floats(found.texcoords, 2 * found.vertexCount),
      indices: found.indices ? new Uint32Array(this.runtime.memory.buffer, found.indices, found.indexCount) : null,
      texels: this.floats(found.texels, 4 * TEXTURE_WIDTH * found.rows),
    };
  }

  /**
   * Points whose box holds the model: the corners of its meshes, or without any its nodes.
   * @returns {Vector[]}
   */
  extremes() {
    /** @type {Vector[]} */
    const points = [];
    for (let index = 0; index < this.tables.drawCount; index++) {
      const box = this.floats(this.draw(index).primitive === 0 ? this.runtime.bounds(this.handle, index) : 0, 6);
      for (let corner = 0; corner < 8 && box[0] <= box[3]; corner++) {
        points.push([box[corner & 1 ? 3 : 0], box[corner & 2 ? 4 : 1], box[corner & 4 ? 5 : 2]]);
      }
    }
    return points.length ? points : this.nodes.map((_, node) => this.column(node));
  }
}
