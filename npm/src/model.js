// A loaded model and its players, over wasm/play.c.

/** @typedef {import('./heap.js').Heap} Heap */

const TRANSFORM_FLOATS = 10;

/** @param {Heap} heap @returns {never} */
function throwLastError(heap) {
  throw new Error(heap.text(heap.exports.message()));
}

/**
 * @param {Heap} heap @param {number[]} weightCounts By node.
 * @param {import('./types.js').Model['animations']} animations
 * @returns {import('./types.js').Player}
 */
function createPlayer(heap, weightCounts, animations) {
  const { exports } = heap;
  let player = exports.playerCreate() || throwLastError(heap);
  const living = () => {
    if (!player) throw new Error('the player was destroyed');
    return player;
  };

  // A copy, since an array over the instance's memory would be emptied when that grows.
  let weightsEnd = TRANSFORM_FLOATS * weightCounts.length;
  const values = new Float32Array(weightCounts.reduce((sum, count) => sum + count, weightsEnd));
  const address = heap.allocate(values.byteLength);
  const pose = weightCounts.map((count, node) => {
    const transform = values.subarray(TRANSFORM_FLOATS * node);
    return {
      translation: transform.subarray(0, 3),
      rotation: transform.subarray(3, 7),
      scale: transform.subarray(7, 10),
      weights: values.subarray(weightsEnd, (weightsEnd += count)),
    };
  });

  /** @param {number} seconds */
  function advance(seconds) {
    if (exports.playerAdvance(living(), seconds, address)) throwLastError(heap);
    values.set(new Float32Array(exports.memory.buffer, address, values.length));
  }

  advance(0);
  return {
    pose,
    advance,
    play(animation, { fade = 0, loop = true, speed = 1 } = {}) {
      const index = typeof animation === 'string' ? animations.findIndex(({ name }) => name === animation) : animation;
      if (!animations[index]) throw new RangeError(`there is no animation ${JSON.stringify(animation)}`);
      if (exports.playerPlay(living(), index, fade, speed, loop)) throwLastError(heap);
    },
    destroy() {
      if (!player) return;
      exports.playerDestroy(player);
      exports.free(address);
      player = 0;
    },
  };
}

/** @param {Heap} heap Of a new instance. @param {string} path @returns {import('./types.js').Model} */
export function openModel(heap, path) {
  const { exports } = heap;
  if (exports.load(heap.allocateText(path))) throwLastError(heap);
  /** @param {number} address */
  const name = (address) => (address ? heap.text(address) : '');
  /** @param {number} value */
  const orNull = (value) => (value < 0 ? null : value);
  const nodes = Array.from({ length: exports.nodeCount() }, (_, node) => ({
    name: name(exports.nodeName(node)),
    parent: orNull(exports.nodeParent(node)),
  }));
  const animations = Array.from({ length: exports.animationCount() }, (_, animation) => ({
    name: name(exports.animationName(animation)),
    duration: orNull(exports.animationDuration(animation)),
  }));
  const weightCounts = nodes.map((_, node) => exports.nodeWeightCount(node));
  return { nodes, animations, createPlayer: () => createPlayer(heap, weightCounts, animations) };
}
