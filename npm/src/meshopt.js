// meshoptimizer's decoder, for wasm/meshopt.c.
import { MeshoptDecoder } from 'meshoptimizer/decoder';

// In the order of snw_meshopt_mode and snw_meshopt_filter.
const MODES = ['ATTRIBUTES', 'TRIANGLES', 'INDICES'];
const FILTERS = ['NONE', 'OCTAHEDRAL', 'QUATERNION', 'EXPONENTIAL', 'COLOR'];

/** @param {import('./heap.js').Heap} heap @returns {Promise<Record<string, (...parameters: number[]) => unknown>>} */
export async function meshoptImports(heap) {
  await MeshoptDecoder.ready;
  return {
    meshoptDecode(out, count, stride, packed, size, mode, filter) {
      const [target, source] = [heap.bytes(out, count * stride), heap.bytes(packed, size)];
      try {
        MeshoptDecoder.decodeGltfBuffer(target, count, stride, source, MODES[mode], FILTERS[filter]);
        return true;
      } catch (error) {
        if (error instanceof RangeError) throw error; // Memory ran out, and the data may be sound.
        return false;
      }
    },
  };
}
