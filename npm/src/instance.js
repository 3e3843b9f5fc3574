// Starts the WebAssembly module, and runs the command in it.
import { dracoImports } from './draco.js';
import { Heap } from './heap.js';
import { meshoptImports } from './meshopt.js';
import { plumbingImports } from './plumbing.js';
import { systemImports } from './wasi.js';

/** @typedef {{ sinew: WebAssembly.Module, draco: WebAssembly.Module }} Modules */

/** @param {Modules} modules @param {import('./wasi.js').System} system */
export async function instantiate(modules, system) {
  const heap = new Heap();
  const { wasi, host } = systemImports(heap, system);
  const decoders = await Promise.all([meshoptImports(heap), dracoImports(heap, modules.draco)]);
  const imports = { wasi_snapshot_preview1: wasi, host: Object.assign(host, plumbingImports(heap), ...decoders) };
  heap.exports = (await WebAssembly.instantiate(modules.sinew, imports)).exports;
  heap.exports._initialize();
  return heap;
}

/**
 * Each call has a new instance, as each native call has a new process.
 * @param {Modules} modules @param {import('./wasi.js').System} system @param {readonly string[]} words
 * @returns {Promise<number>} The exit code.
 */
export async function runCommand(modules, system, words) {
  const heap = await instantiate(modules, system);
  const addresses = [...['sinew', ...words].map((word) => heap.allocateText(word)), 0];
  const table = heap.allocate(4 * addresses.length);
  addresses.forEach((address, i) => heap.view(table).setUint32(4 * i, address, true));
  return heap.exports.command(words.length + 1, table);
}
