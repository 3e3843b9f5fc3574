// Makes sinew.html and the npm package from the command's WebAssembly. `make web` runs it.
// usage: node build.js BUILD_FOLDER VERSION
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';

const here = fileURLToPath(new URL('.', import.meta.url));
const [build, version] = [resolve(process.argv[2]), process.argv[3]];
const binaries = {
  sinew: join(build, 'wasm/sinew.wasm'),
  draco: join(here, 'node_modules/draco3dgltf/draco_decoder_gltf.wasm'),
};
const WITHOUT_PROCESS = { 'globalThis.process': 'undefined' };

/** @param {string} path */
const read = (path) => readFileSync(join(here, path), 'utf8');

/** Draco's loader would find its own WebAssembly through Node's modules, but is given it.
 * @type {esbuild.Plugin} */
const dracoWithoutNode = {
  name: 'draco-without-node',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:/ }, ({ path, importer }) =>
      importer.includes('draco3dgltf') ? { path, namespace: 'empty' } : undefined);
    onLoad({ filter: /^/, namespace: 'empty' }, () => ({ contents: '' }));
  },
};

/** @param {string} entry @param {esbuild.BuildOptions} options */
async function bundle(entry, options) {
  const { outputFiles } = await esbuild.build({
    absWorkingDir: here,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: 'esm',
    legalComments: 'none', // NOTICES.txt has them all.
    define: WITHOUT_PROCESS,
    plugins: [dracoWithoutNode],
    ...options,
    write: false,
  });
  return outputFiles[0].text;
}

async function makePackage() {
  const folder = join(build, 'package-npm');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const made = {
    'package.json': JSON.stringify({ ...JSON.parse(read('manifest.json')), version }, null, 2),
    // Node starts CommonJS sooner than a module.
    'command.cjs': await bundle('src/command.js', {
      platform: 'node',
      format: 'cjs',
      define: { ...WITHOUT_PROCESS, 'import.meta.url': 'scriptUrl' },
      banner: { js: "'use strict'; const scriptUrl = require('node:url').pathToFileURL(__filename);" },
    }),
    'node.js': await bundle('src/index.js', { platform: 'node' }),
    'browser.js': await bundle('src/index.js', { platform: 'browser' }),
  };
  for (const [name, text] of Object.entries(made)) writeFileSync(join(folder, name), text);
  for (const [name, path] of Object.entries(binaries)) copyFileSync(path, join(folder, `${name}.wasm`));
  for (const path of ['README.md', 'NOTICES.txt', 'src/types.d.ts', '../LICENSE', '../schemas/review.schema.json']) {
    copyFileSync(join(here, path), join(folder, basename(path)));
  }
  const name = execFileSync('npm', ['pack', '--silent', '--pack-destination', build], { cwd: folder, encoding: 'utf8' });
  return join(build, name.trim());
}

async function makePage() {
  /** @param {string | Buffer} bytes */
  const packed = (bytes) => gzipSync(bytes, { level: 9 }).toString('base64');
  const script = await bundle('page/main.js', { platform: 'browser' });
  /** @type {Record<string, string>} */
  const parts = {
    version,
    notices: `${read('../LICENSE')}\n${read('NOTICES.txt')}`,
    style: read('page/page.css'),
    script,
    worker: Buffer.from(await bundle('page/worker.js', { platform: 'browser', format: 'iife' })).toString('base64'),
    sinew: packed(readFileSync(binaries.sinew)),
    draco: packed(readFileSync(binaries.draco)),
  };
  const path = join(build, 'sinew.html');
  writeFileSync(path, read('page/page.html').replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]));
  return path;
}

console.log(`Wrote ${await makePage()} and ${await makePackage()}`);
