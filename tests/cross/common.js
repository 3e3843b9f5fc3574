// Where things are, and the native command that the other builds are held to. SINEW_BUILD names the build folder.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = resolve(fileURLToPath(import.meta.url), '../../..');
export const build = resolve(root, process.env.SINEW_BUILD ?? 'build');
export const scratch = mkdtempSync(join(tmpdir(), 'sinew-cross-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

export const model = (name) => join(build, 'models', name);
export const data = (name) => join(root, 'tests/cli/data', name);

export function spawn(program, words, options) {
  const { status, stdout, stderr } = spawnSync(program, words, { encoding: 'utf8', maxBuffer: 1 << 30, ...options });
  return { status, stdout, stderr };
}
export const native = (words, options) => spawn(join(build, 'sinew'), words, options);

/** Writes files under a new folder, and returns that. */
export function folderWith(files) {
  const folder = mkdtempSync(join(scratch, 'files-'));
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

/** A glTF whose one node moves from x = 0 to `distance` between `start` and `start + 1`, and its buffer. */
export function slide({ uri = 'slide.bin', distance = 2, start = 0, name = 'Slide' } = {}) {
  const bin = Buffer.from(Float32Array.of(start, start + 1, 0, 0, 0, distance, 0, 0).buffer);
  const gltf = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ name }],
    buffers: [{ uri: uri ?? `data:application/octet-stream;base64,${bin.toString('base64')}`, byteLength: 32 }],
    bufferViews: [{ buffer: 0, byteLength: 8 }, { buffer: 0, byteOffset: 8, byteLength: 24 }],
    accessors: [
      { bufferView: 0, componentType: 5126, type: 'SCALAR', count: 2, min: [start], max: [start + 1] },
      { bufferView: 1, componentType: 5126, type: 'VEC3', count: 2 },
    ],
    animations: [{ name, samplers: [{ input: 0, output: 1 }], channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }] }],
  });
  return { gltf, bin };
}
