// Tests that another build of the command does what the host's does. SINEW_CORPUS may name more models to review.
import assert from 'node:assert/strict';
import { linkSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { build, folderWith, model, native, root, slide } from './common.js';

const filesIn = (folder) =>
  Object.fromEntries(readdirSync(folder, { recursive: true }).sort().map((name) => {
    const facts = statSync(join(folder, name));
    return [name, { mode: facts.mode, bytes: facts.isFile() && readFileSync(join(folder, name), 'latin1') }];
  }));

/** `sinew(words, options)` runs it. A quick build has no player in its pages, and no Draco. */
export function testAgainstNative(sinew, { isQuick = false } = {}) {
  test('the findings are those of the native command', () => {
    const paths = [join(root, 'tests/cli/data'), join(root, 'tests/fuzz/seeds/gltf'), join(build, 'models')];
    if (process.env.SINEW_CORPUS) paths.push(process.env.SINEW_CORPUS);
    const words = ['review', ...paths.map((path) => relative(root, path)), '--profile', 'threejs', '--format', 'json'];
    const [ours, theirs] = [sinew, native].map((run) => JSON.parse(run(words, { cwd: root }).stdout).files);
    const gist = ({ path, sha256, failed, findings }) =>
      ({ path, sha256, failed, findings: findings.map(({ code, severity, pointers }) => ({ code, severity, pointers })) });
    const has = ({ findings }, code) => findings.some((finding) => finding.code === code);
    assert.equal(ours.length, theirs.length);
    assert.ok(ours.length > 10);
    for (const [i, file] of theirs.entries()) {
      // The system's meshoptimizer may be older than the package's, and then reads less.
      if (has(file, 'MESHOPT_UNSUPPORTED') && !has(ours[i], 'MESHOPT_UNSUPPORTED')) continue;
      if (isQuick && has(ours[i], 'DRACO_UNSUPPORTED')) continue;
      assert.deepEqual(gist(ours[i]), gist(file));
    }
  });

  test('output, errors and written files are those of the native command, with paths that are not ASCII', () => {
    const { gltf, bin } = slide({ uri: 'données.bin', start: 2, name: 'Épaule 肩 🦾' });
    const files = {
      'modèle/滑动.gltf': gltf,
      'modèle/données.bin': bin,
      'modèle/🦾/out.gltf': slide({ uri: '../données.bin', start: 2 }).gltf,
      'b/arm.glb': readFileSync(model('arm-faulty.glb')),
      'cell.json': readFileSync(model('cell.json')),
      'профиль.json': '{"extends": "cell.json"}',
    };
    const folders = [folderWith(files), folderWith(files)];
    for (const folder of folders) linkSync(join(folder, 'modèle/données.bin'), join(folder, 'другое имя'));
    const calls = [
      [1, 'review b/arm.glb --profile профиль.json'],
      [1, 'review b/../modèle --format sarif'],
      [0, 'review modèle --root modèle -o ß.json'],
      ...(isQuick ? [] : [[1, 'review modèle -o ß.html']]),
      [0, 'inspect modèle/滑动.gltf'],
      [0, 'sample modèle/滑动.gltf --fps 4 -o 表.csv --node', 'Épaule 肩 🦾'],
      [0, 'fix modèle/滑动.gltf --code CLIP_STARTS_LATE -o réparé.glb'],
      [0, 'edit réparé.glb --speed 2 -o réparé.glb'],
      [0, 'pack réparé.glb -o a.sinew'],
      [0, 'pack réparé.glb -o -'],
      [1, 'diff modèle/滑动.gltf a.sinew'],
      [2, 'sample modèle/滑动.gltf --fps 4 -o', 'другое имя'],
      [2, 'inspect none.glb'],
      [2, 'inspect b'],
      [2, 'inspect b/arm.glb -o none/out.txt'],
      [2, 'reveiw'],
    ];
    for (const [status, call, ...last] of calls) {
      const words = [...call.split(' '), ...last];
      const [ours, theirs] = [sinew, native].map((run, i) => run(words, { cwd: folders[i], encoding: 'latin1' }));
      assert.deepEqual(ours, theirs, call);
      assert.equal(ours.status, status, `${call}: ${ours.stderr}`);
    }
    assert.deepEqual(filesIn(folders[0]), filesIn(folders[1]));
  });

  test('retargeting to a figure of twice the size doubles every position', () => {
    const figure = readFileSync(model('figure.glb'));
    const { nodes, scenes } = JSON.parse(figure.subarray(20, 20 + figure.readUInt32LE(12)));
    const doubled = nodes.map(({ name, children, rotation, translation }) =>
      ({ name, children, rotation, translation: translation?.map((value) => 2 * value) }));
    const cwd = folderWith({ 'a.glb': figure, 'giant.gltf': JSON.stringify({ asset: { version: '2.0' }, scenes, nodes: doubled }) });
    const { status, stderr } = sinew(['retarget', 'a.glb', 'giant.gltf', '-a', 'WalkTravel', '-o', 'b.glb'], { cwd });
    assert.equal(status, 0, stderr);
    const positions = (path) =>
      JSON.parse(native(['sample', path, '-a', 'WalkTravel', '--times=0.225,0.675', '--format=json'], { cwd }).stdout).frames
        .flatMap((frame) => frame.nodes.filter(({ name }) => /Head|Forearm|Foot/.test(name)).flatMap(({ matrix }) => matrix.slice(12, 15)));
    const [source, result] = ['a.glb', 'b.glb'].map(positions);
    assert.equal(result.length, 2 * 5 * 3);
    assert.ok(source.every((value, i) => Math.abs(result[i] - 2 * value) < 1e-4), `${result} is not twice ${source}`);
  });
}
