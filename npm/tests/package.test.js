// The tarball, installed in an empty folder. SINEW_CORPUS may name more models to review.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { build, data, folderWith, model, native, slide, spawn } from '../../tests/cross/common.js';
import { testAgainstNative } from '../../tests/cross/parity.js';

const version = native(['--version']).stdout.split(' ')[1];
const home = folderWith({ 'package.json': '{"type": "module"}', 'api.js': "export * from 'sinew';" });
execFileSync('npm', ['install', '--offline', '--no-audit', join(build, `sinew-${version}.tgz`)], { cwd: home });
const command = join(home, 'node_modules/.bin/sinew');
const wasm = (words, options) => spawn(command, words, options);
const api = await import(join(home, 'api.js'));

const arm = readFileSync(model('arm.glb'));
const faulty = readFileSync(model('arm-faulty.glb'));
const cell = readFileSync(model('cell.json'), 'utf8');

function assertNear(actual, expected, tolerance = 1e-6) {
  assert.equal(actual.length, expected.length);
  assert.ok(expected.every((value, i) => Math.abs(actual[i] - value) <= tolerance), `${actual} is not ${expected}`);
}

/** The bytes of a model, and of the files that its URIs name. */
function sizeWithParts(path) {
  const uris = new Set(readFileSync(path, 'utf8').match(/(?<="uri"\s*:\s*")(?!data:)[^"]*/g));
  const sizeOf = (uri) => statSync(join(dirname(path), unescape(uri)), { throwIfNoEntry: false })?.size ?? 0;
  return [...uris].reduce((sum, uri) => sum + sizeOf(uri), statSync(path).size);
}

test('npx finds the command, which has the verbs of the native one', () => {
  assert.deepEqual(spawn('npx', ['--offline', 'sinew', '--help'], { cwd: home }), native(['--help']));
});

testAgainstNative(wasm);

test('a report is at most 1.5 times its model, plus sinew.html', () => {
  const folder = folderWith({});
  const paths = [join(build, 'models'), ...(process.env.SINEW_CORPUS ? [process.env.SINEW_CORPUS] : [])];
  const { files } = JSON.parse(native(['review', ...paths, '--format=json', '--also', join(folder, 'a.html')]).stdout);
  const pages = readdirSync(join(folder, 'a-pages'));
  assert.equal(pages.length, files.length);
  for (const page of pages) {
    const { path } = files[parseInt(page) - 1];
    const bound = 1.5 * sizeWithParts(path) + statSync(join(build, 'sinew.html')).size;
    assert.ok(statSync(join(folder, 'a-pages', page)).size <= bound, path);
  }
});

test('a replaced file keeps its mode, and no link leads a URI out or an output onto an input', () => {
  const { gltf, bin } = slide();
  const cwd = folderWith({ 'in/a.gltf': gltf, 'outside.bin': bin, 'arm.glb': arm, 'out.txt': 'old' });
  chmodSync(join(cwd, 'out.txt'), 0o640);
  assert.equal(wasm(['inspect', 'arm.glb', '-o', 'out.txt'], { cwd }).status, 0);
  assert.equal(statSync(join(cwd, 'out.txt')).mode & 0o777, 0o640);

  symlinkSync('arm.glb', join(cwd, 'link.txt'));
  assert.match(wasm(['inspect', 'arm.glb', '-o', 'link.txt'], { cwd }).stderr, /would overwrite the input/);
  symlinkSync('../outside.bin', join(cwd, 'in/slide.bin'));
  assert.equal(wasm(['inspect', 'in/a.gltf'], { cwd }).status, 2);
  assert.equal(wasm(['inspect', 'in/a.gltf', '--root', '.'], { cwd }).status, 0);
});

test('a closed pipe and a full disk end the call with code 2', () => {
  const shell = (tail) => spawn('bash', ['-o', 'pipefail', '-c', `"$0" sample "$1" -q --fps 1000 ${tail}`, command, model('arm.glb')]);
  assert.deepEqual(shell('| head -c 4'), { status: 2, stdout: 'time', stderr: '' });
  assert.match(shell('> /dev/full').stderr, /cannot write standard output: No space left/);
});

test('meshopt and Draco are decoded, and damaged Draco data is held to the limit', async () => {
  const eased = ['sample', data('ease-meshopt.gltf'), '--times', '0.3', '--format', 'json'];
  const matrices = ({ stdout }) => JSON.parse(stdout).frames[0].nodes.flatMap(({ matrix }) => matrix);
  assertNear(matrices(wasm(eased)), matrices(native(eased)));

  // From the bitstream's specification, as in tests/gltf/test_draco.c: one triangle of normalized bytes.
  const start = [...Buffer.from('DRACO'), 2, 2, 1, 0, 0, 0];
  const triangle = [...start, 1, 3, 1, 2, 0, 1, 1, 1, 0, 2, 3, 0, 7, 0, 0, 0, 0, 255, 0, 0, 0, 51, 0];
  const withDraco = (bytes, ...words) =>
    api.run([...words, 'a.gltf', '--format=json'], {
      'a.bin': Uint8Array.from(bytes),
      'a.gltf': JSON.stringify({
        asset: { version: '2.0' },
        buffers: [{ uri: 'a.bin', byteLength: bytes.length }],
        bufferViews: [{ buffer: 0, byteLength: bytes.length }],
        accessors: [{ componentType: 5121, normalized: true, type: 'VEC3', count: 3 }],
        nodes: [{ mesh: 0 }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0 }, extensions: { KHR_draco_mesh_compression: { bufferView: 0, attributes: { POSITION: 7 } } } }] }],
      }),
    });
  assertNear(JSON.parse((await withDraco(triangle, 'deform')).stdout).primitives[0].positions.flat(), [0, 0, 0, 1, 0, 0, 0, 0.2, 0]);
  assert.match((await withDraco(triangle.slice(0, -1), 'review')).stdout, /DRACO_INVALID/);
  // It claims 2^24 points.
  const huge = [...start, 1, 0x80, 0x80, 0x80, 8, 1, ...Array(12).fill(0), 1, 1, 0, 9, 3, 0, 7, 0];
  assert.match((await withDraco(huge, 'inspect', '--limit=decoded_bytes=1e7')).stderr, /Draco data needs more than the limit/);
});

test('review gives the report, and reads only the files that it is given', async () => {
  const expected = JSON.parse(native(['review', model('arm-faulty.glb'), '--profile', model('cell.json'), '--format', 'json']).stdout);
  const codes = ({ findings }) => findings.map(({ code }) => code);
  assert.deepEqual(codes(await api.review(faulty, { profile: JSON.parse(cell) })), codes(expected.files[0]));

  const { gltf, bin } = slide();
  assert.equal((await api.review(gltf, { files: { 'slide.bin': bin } })).failed, false);
  assert.equal((await api.review(gltf)).findings[0].code, 'IO_ERROR');
  assert.equal((await api.review(slide({ uri: join(folderWith({ 'a.bin': bin }), 'a.bin') }).gltf)).failed, true);
  await assert.rejects(api.review(arm, { profile: 'threjs' }), /threejs/);
  await assert.rejects(api.review(undefined), TypeError);
});

test('a player loops, holds, reverses and fades', async () => {
  const { gltf, bin } = slide();
  const { files } = await api.run(['edit', 'a.gltf', '--split=Out=0:0.5', '--split=On=0.5:1', '-o', 'b.glb'], { 'a.gltf': gltf, 'slide.bin': bin });
  const packed = (await api.run(['pack', 'b.glb', '-o', 'b.sinew'], files)).files['b.sinew'];
  for (const bytes of [files['b.glb'], packed]) {
    const loaded = await api.load(bytes);
    assert.deepEqual(loaded.nodes, [{ name: 'Slide', parent: null }]);
    assert.deepEqual(loaded.animations.at(-1), { name: 'On', duration: 0.5 });
    const player = loaded.createPlayer();
    const xAfter = (seconds, x) => (player.advance(seconds), assertNear(player.pose[0].translation, [x, 0, 0]));
    xAfter(0.25, 0);
    player.play('Out');
    xAfter(0.75, 0.5);
    player.play('On', { fade: 0.25, loop: false });
    xAfter(0.125, (0.75 + 1.25) / 2);
    xAfter(5, 2);
    player.play('On', { loop: false });
    xAfter(0.25, 1.5);
    player.play('Out', { speed: -1 });
    xAfter(0.125, 0.75);
    assert.throws(() => player.play('Run'), /no animation "Run"/);
    assert.throws(() => player.advance(NaN));
    player.destroy();
    assert.throws(() => player.advance(1), /destroyed/);
  }
  await assert.rejects(api.load('no model'), /JSON/);
});

test("the README's example poses three.js as sinew sample says", async () => {
  const readme = readFileSync(join(home, 'node_modules/sinew/README.md'), 'utf8');
  writeFileSync(join(home, 'example.js'), /```js\n(import \{ GLTFLoader.*?)```/s.exec(readme)[1]);
  symlinkSync(fileURLToPath(new URL('node_modules/three', import.meta.url)), join(home, 'node_modules/three'));
  const { scene, player, update } = await (await import(join(home, 'example.js'))).character(Uint8Array.from(arm).buffer);
  player.play('Pick');
  update(3.3);
  scene.updateMatrixWorld();
  const { nodes } = JSON.parse(native(['sample', model('arm.glb'), '--animation=Pick', '--times=3.3', '--format=json']).stdout).frames[0];
  for (const { name, matrix } of nodes.filter(({ name }) => ['Elbow', 'Wrist', 'Part'].includes(name))) {
    assertNear(scene.getObjectByName(name).matrixWorld.elements, matrix, 1e-5);
  }
  const morphed = nodes.find(({ weights }) => weights);
  const shown = [];
  scene.getObjectByName(morphed.name).traverse((object) => object.morphTargetInfluences && shown.push(object));
  assertNear(shown[0].morphTargetInfluences, morphed.weights);
});
