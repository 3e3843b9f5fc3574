// The package's functions, which types.d.ts describes.
import { encoder } from './heap.js';
import { instantiate, runCommand } from './instance.js';
import { MemorySystem } from './memory.js';
import { openModel } from './model.js';
import { modules } from './modules.js';

/** @typedef {import('./types.js').Bytes} Bytes */

/** @param {string} name @param {Bytes} bytes @returns {Uint8Array} */
function contentOf(name, bytes) {
  if (typeof bytes === 'string') return encoder.encode(bytes);
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (bytes instanceof ArrayBuffer) return new Uint8Array(bytes);
  throw new TypeError(`${name} must be a Uint8Array, an ArrayBuffer or a string`);
}

/** @param {Record<string, Bytes>} files */
const systemOf = (files) => new MemorySystem(Object.entries(files).map(([name, bytes]) => [name, contentOf(name, bytes)]));

/** @type {typeof import('./types.js').run} */
export async function run(words, files = {}) {
  const system = systemOf(files);
  return { status: await runCommand(await modules(), system, words), ...system.results() };
}

/** @type {typeof import('./types.js').review} */
export async function review(model, { files, profile } = {}) {
  const given = typeof profile === 'object' && { 'profile.json': JSON.stringify(profile) };
  const choice = profile ? [`--profile=${given ? 'profile.json' : profile}`] : [];
  const { status, stdout, stderr } = await run(['review', 'model', '--format=json', ...choice], { ...files, ...given, model });
  if (status > 1) throw new Error(stderr.trim());
  return JSON.parse(stdout).files[0];
}

/** @type {typeof import('./types.js').load} */
export async function load(model, { files } = {}) {
  return openModel(await instantiate(await modules(), systemOf({ ...files, model })), 'model');
}
