// Reads and writes the memory of a WebAssembly instance.

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
export const encoder = new TextEncoder();

/** An address past 2 GiB comes from WebAssembly as a negative number, so each is made unsigned here. */
export class Heap {
  /** Set once the instance exists. @type {Record<string, any>} */
  exports = {};

  /** Like `bytes`, it lasts until the memory next grows. @param {number} address */
  view(address) {
    return new DataView(this.exports.memory.buffer, address >>> 0);
  }

  /** @param {number} address @param {number} size */
  bytes(address, size) {
    return new Uint8Array(this.exports.memory.buffer, address >>> 0, size >>> 0);
  }

  /** @param {number} address @param {number} [size] Without it, the text ends at a NUL. */
  text(address, size) {
    size ??= new Uint8Array(this.exports.memory.buffer, address >>> 0).indexOf(0);
    return decoder.decode(this.bytes(address, size));
  }

  /**
   * Writes as much of `text` as fits before a NUL, and tells whether that is all of it.
   * @param {string} text @param {number} address @param {number} capacity
   */
  putText(text, address, capacity) {
    const { read, written } = encoder.encodeInto(text, this.bytes(address, capacity - 1));
    this.view(address).setUint8(written, 0);
    return read === text.length;
  }

  /** @param {number} size @returns {number} */
  allocate(size) {
    const address = this.exports.malloc(size) >>> 0;
    if (!address) throw new RangeError('out of memory');
    return address;
  }

  /** @param {string} text */
  allocateText(text) {
    const capacity = 3 * text.length + 1;
    const address = this.allocate(capacity);
    this.putText(text, address, capacity);
    return address;
  }
}
