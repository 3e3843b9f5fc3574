// SHA-256 and base64, for the headers in wasm/include/nettle.
import { base64, sha256 } from '#platform';
import { encoder } from './heap.js';

/** @param {import('./heap.js').Heap} heap @returns {Record<string, (...parameters: number[]) => unknown>} */
export function plumbingImports(heap) {
  const hashes = new Map();
  return {
    sha256Init: (hash) => hashes.set(hash, sha256()),
    sha256Update: (hash, size, bytes) => hashes.get(hash).update(heap.bytes(bytes, size)),
    sha256Digest: (hash, size, out) => heap.bytes(out, size).set(hashes.get(hash).digest().subarray(0, size)),
    base64(out, size, bytes) {
      const text = base64(heap.bytes(bytes, size));
      encoder.encodeInto(text, heap.bytes(out, text.length));
    },
  };
}
