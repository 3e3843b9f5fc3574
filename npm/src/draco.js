// Draco's decoder, for wasm/draco.c. It is a WebAssembly instance of its own, with its own memory.
// @ts-expect-error The package has no types.
import createDecoder from 'draco3dgltf/draco_decoder_gltf_nodejs.js';

const [DECODED, DAMAGED, OVER_LIMIT, OUT_OF_MEMORY] = [0, 1, 2, 3];
const PAGE_BYTES = 65536;
const ENCODER_TYPE_BYTE = 7; // 1 for a mesh, 0 for points.
const DECODED_ELEMENT_BYTES = 128; // What the native decoder reckons for a face or a point.

/** By draco::DataType: its array, and the value that stands for 1 where it is normalized.
 * @type {Record<number, [{ new (buffer: ArrayBuffer, start: number, count: number): ArrayLike<number>,
 *   BYTES_PER_ELEMENT: number }, number]>} */
const TYPES = {
  1: [Int8Array, 127], 2: [Uint8Array, 255], 3: [Int16Array, 32767], 4: [Uint16Array, 65535],
  5: [Int32Array, 2 ** 31 - 1], 6: [Uint32Array, 2 ** 32 - 1], 9: [Float32Array, 1],
};

/**
 * @param {import('./heap.js').Heap} heap
 * @param {WebAssembly.Module} module
 * @returns {Promise<Record<string, (...parameters: number[]) => unknown>>}
 */
export async function dracoImports(heap, module) {
  /** @type {WebAssembly.Memory} */
  let memory;
  let mostBytes = Infinity;
  let failure = DAMAGED; // What it means if the decoder throws.

  /** The decoder asks for memory through this, so damaged counts cannot take more than the limit.
   * @param {number} pages */
  function growWithinLimit(pages) {
    failure = OVER_LIMIT;
    if (memory.buffer.byteLength + pages * PAGE_BYTES > mostBytes) throw new RangeError('over the limit');
    failure = OUT_OF_MEMORY;
    const before = WebAssembly.Memory.prototype.grow.call(memory, pages);
    failure = DAMAGED;
    return before;
  }

  const draco = await createDecoder({
    printErr() {},
    /** @param {WebAssembly.Imports} imports @param {(instance: WebAssembly.Instance) => void} receive */
    instantiateWasm(imports, receive) {
      const instance = new WebAssembly.Instance(module, imports);
      [memory] = Object.values(instance.exports).filter((value) => value instanceof WebAssembly.Memory);
      memory.grow = growWithinLimit;
      receive(instance);
    },
  });
  const decoder = new draco.Decoder();
  /** By handle. @type {Map<number, any>} */
  const geometries = new Map();

  /** Lends `use` that many bytes of the decoder's memory.
   * @template T @param {number} size @param {(address: number) => T} use */
  function withBytes(size, use) {
    const address = draco._malloc(size || 1);
    if (!address) throw new RangeError('out of memory');
    try {
      return use(address);
    } finally {
      draco._free(address);
    }
  }

  /** @param {Uint8Array} data @param {number} budget @returns {{ outcome: number, geometry?: any, damage?: string }} */
  function decode(data, budget) {
    const isMesh = data[ENCODER_TYPE_BYTE] === 1;
    const geometry = isMesh ? new draco.Mesh() : new draco.PointCloud();
    [mostBytes, failure] = [memory.buffer.byteLength + budget, DAMAGED];
    try {
      const status = withBytes(data.length, (address) => {
        new Uint8Array(memory.buffer).set(data, address);
        return decoder[isMesh ? 'DecodeArrayToMesh' : 'DecodeArrayToPointCloud'](address, data.length, geometry);
      });
      const elements = geometry.num_points() + (geometry.num_faces?.() ?? 0);
      if (status.ok() && elements * DECODED_ELEMENT_BYTES <= budget) return { outcome: DECODED, geometry };
      draco.destroy(geometry);
      return { outcome: status.ok() ? OVER_LIMIT : DAMAGED, damage: status.error_msg() };
    } catch {
      return { outcome: failure, damage: 'the decoder gave up' };
    } finally {
      mostBytes = Infinity;
    }
  }

  return {
    dracoDecode(data, size, budget, out, message, capacity) {
      const { outcome, geometry, damage } = decode(heap.bytes(data, size), budget);
      if (geometry) geometries.set(geometry.ptr, geometry);
      heap.view(out).setUint32(0, geometry?.ptr ?? 0, true);
      heap.putText(damage ?? '', message, capacity);
      return outcome;
    },
    dracoFree(handle) {
      draco.destroy(geometries.get(handle));
      geometries.delete(handle);
    },
    dracoPoints: (handle) => geometries.get(handle).num_points(),
    dracoFaces: (handle) => geometries.get(handle).num_faces?.() ?? 0,
    dracoIndices(handle, out) {
      const geometry = geometries.get(handle);
      const size = 12 * (geometry.num_faces?.() ?? 0);
      if (!size) return;
      withBytes(size, (address) => {
        decoder.GetTrianglesUInt32Array(geometry, size, address);
        heap.bytes(out, size).set(new Uint8Array(memory.buffer, address, size));
      });
    },
    dracoAttribute(handle, id, width, normalized, out) {
      const geometry = geometries.get(handle);
      const attribute = decoder.GetAttributeByUniqueId(geometry, id);
      if (!attribute.ptr || attribute.num_components() !== width || !TYPES[attribute.data_type()]) return false;
      const [Values, one] = TYPES[attribute.data_type()];
      const count = geometry.num_points() * width;
      const size = count * Values.BYTES_PER_ELEMENT;
      return withBytes(size, (address) => {
        if (!decoder.GetAttributeDataArrayForAllPoints(geometry, attribute, attribute.data_type(), size, address)) {
          return false;
        }
        const values = new Values(memory.buffer, address, count);
        const floats = new Float32Array(heap.exports.memory.buffer, out >>> 0, count);
        // In glTF the accessor says whether they are normalized, whatever the Draco data says.
        for (let i = 0; i < count; i++) floats[i] = normalized ? values[i] / one : values[i];
        return true;
      });
    },
  };
}
