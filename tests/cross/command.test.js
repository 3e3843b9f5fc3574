// The command of `make windows` under Wine, or that of `make arm64` under qemu. SINEW_CROSS names its build folder.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { after, test } from 'node:test';
import { folderWith, model, native, root, scratch, slide, spawn } from './common.js';
import { testAgainstNative } from './parity.js';

const folder = resolve(root, process.env.SINEW_CROSS);
const isWindows = existsSync(join(folder, 'sinew.exe'));
const isQuick = readFileSync(join(folder, 'CMakeCache.txt'), 'utf8').includes('SINEW_DRACO:BOOL=OFF');

// Wine needs no .NET, no browser and no menu entries here, and reads the names of files as the locale says.
const env = {
  ...process.env,
  LC_ALL: 'C.UTF-8',
  WINEPREFIX: join(scratch, 'wine'),
  WINEDEBUG: '-all',
  WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
};
const [runner, ...start] = isWindows
  ? ['wine', join(folder, 'sinew.exe')]
  : ['qemu-aarch64', '-L', '/usr/aarch64-linux-gnu', join(folder, 'sinew')];
const sinew = (words, options) => spawn(runner, [...start, ...words], { env, ...options });

testAgainstNative(sinew, { isQuick });

test('the temporary of a killed write is removed after a day', () => {
  const cwd = folderWith({ 'é/.sinew-1-0.tmp': '', 'é/.sinew-2-0.tmp': '' });
  utimesSync(join(cwd, 'é/.sinew-1-0.tmp'), 0, Date.now() / 1000 - 25 * 3600);
  assert.equal(sinew(['explain', '-o', 'é/codes.txt'], { cwd }).status, 0);
  assert.deepEqual(readdirSync(join(cwd, 'é')).sort(), ['.sinew-2-0.tmp', 'codes.txt']);
});

if (isWindows) {
  // Wine's own programs outlive the call that starts them, and would hold its pipes open.
  mkdirSync(env.WINEPREFIX);
  spawn('wineserver', ['--persistent'], { env, stdio: 'ignore' });
  spawn('wineboot', ['--init'], { env, stdio: 'ignore' });
  after(() => ['--kill', '--wait'].forEach((flag) => spawn('wineserver', [flag], { env })));

  test('Windows: drives, backslashes and another case name the same files', () => {
    const { gltf, bin } = slide({ name: 'a\\b' });
    const profiles = { 'base.json': '{}', 'p.json': '{"extends": "R:/base.json"}' };
    const drive = folderWith({ 'Dépôt/a.gltf': gltf, 'Dépôt/slide.bin': bin, 'b.gltf': gltf, 'slide.bin': bin, ...profiles });
    symlinkSync(drive, join(env.WINEPREFIX, 'dosdevices/r:'));
    const onAnotherDrive = (...words) => sinew(words, { cwd: root });

    const { stdout } = onAnotherDrive('review', 'R:\\Dépôt\\', '--profile=R:\\p.json', '--root', 'R:\\', '--format=sarif');
    assert.equal(JSON.parse(stdout).runs[0].artifacts[0].location.uri, 'file:///R:/D%C3%A9p%C3%B4t/a.gltf');
    const sample = ['sample', 'R:\\Dépôt\\a.gltf', '--animation', 'a\\b', '--fps=2', '-o'];
    assert.equal(onAnotherDrive(...sample, 'R:\\Dépôt\\a.csv').status, 0);
    assert.equal(readFileSync(join(drive, 'Dépôt/a.csv'), 'utf8'), native(['sample', join(drive, 'Dépôt/a.gltf'), '--fps=2']).stdout);
    assert.equal(onAnotherDrive(...sample, 'NUL').status, 0);
    assert.match(onAnotherDrive(...sample, 'r:\\DÉPÔT\\SLIDE.BIN').stderr, /would overwrite the input/);
    assert.equal(onAnotherDrive('inspect', 'R:b.gltf', '-o', 'R:b.txt').status, 0);
  });

  test('Windows: a console shows names that are not ASCII, in results and in errors', () => {
    const cwd = folderWith({ '肩é.gltf': slide({ uri: null }).gltf });
    const onConsole = (words) => spawn('script', ['-qc', `wine "$PROGRAM" ${words}`, '/dev/null'], { cwd, env: { ...env, PROGRAM: start[0] } }).stdout;
    assert.match(onConsole('review 肩é.gltf'), /肩é.gltf:/);
    assert.match(onConsole('inspect 无é.glb'), /无é.glb:/);
  });

  test('Windows: a reader that closes the pipe ends the call with no message', () => {
    const words = [runner, ...start, 'sample', model('arm.glb'), '-q', '--fps=1000'];
    assert.deepEqual(spawn('bash', ['-o', 'pipefail', '-c', '"$@" | head -c 4', '-', ...words], { env }), { status: 2, stdout: 'time', stderr: '' });
  });
}
