// sinew.html, opened from the disk, and the package's browser.js.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { zipSync } from 'fflate';
import { build, data, folderWith, model, native, slide } from '../../tests/cross/common.js';
import { choose, downloads, drop, isFirefox, launch, press, problemSays, reportOf, reportSays, visit, waitForText } from './browser.js';

await launch();

async function downloaded(name) {
  const path = join(downloads, name);
  for (let tries = 0; !(existsSync(path) && statSync(path).size); tries++) {
    assert.ok(tries < 1000, `${name} was not downloaded`);
    await setTimeout(50);
  }
  return path;
}

const codesOf = (...words) => JSON.parse(native(['review', ...words, '--format=json']).stdout).files[0].findings.map(({ code }) => code);

test('the page is under 3 MB', () => {
  assert.ok(statSync(join(build, 'sinew.html')).size < 3e6);
});

test('a model and a profile give a report whose findings can be followed, saved and baked away', () =>
  visit(async (page) => {
    await drop(page, { 'arm-faulty.glb': readFileSync(model('arm-faulty.glb')) });
    await reportSays(page, 'arm-faulty.glb: review passed');
    await page.select('#profile', 'godot');
    await reportSays(page, 'godot');
    await drop(page, { 'cell.json': readFileSync(model('cell.json')) });
    await reportSays(page, 'LOOP_SEAM');

    const followed = await (await reportOf(page)).evaluate(() => {
      [...document.querySelectorAll('button.finding')].find((button) => button.textContent.includes('"Turret"')).click();
      return document.querySelector('button.finding[aria-current]').textContent;
    });
    assert.match(followed, /Turret/);

    await press(page, '#save');
    assert.match(readFileSync(await downloaded('arm-faulty.glb.review.html'), 'utf8'), /<title>arm-faulty.glb: review FAILED/);

    await press(page, '#open-fix');
    await press(page, '[value=RECEIVER_LOSES_CURVE]', ' ');
    await press(page, '#apply-fix');
    const left = codesOf(await downloaded('arm-faulty.fixed.glb'), '--profile', model('cell.json'));
    assert.ok(left.includes('TARGET_NOT_IN_SCENE') && !left.includes('RECEIVER_LOSES_CURVE'), left.join());
  }));

test('at 400 pixels, a missing buffer is named and can be added, and a mistake is fixed', () =>
  visit(async (page) => {
    const { gltf, bin } = slide({ start: 2 });
    await drop(page, { 'late.gltf': gltf });
    await problemSays(page, 'cannot read "slide.bin"');
    await drop(page, { 'slide.bin': bin });
    await reportSays(page, 'CLIP_STARTS_LATE');
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 400);
    await press(page, '#open-fix');
    await press(page, '[value=CLIP_STARTS_LATE]', ' ');
    await press(page, '#apply-fix');
    const { accessors, animations } = JSON.parse(readFileSync(await downloaded('late.fixed.gltf'), 'utf8'));
    assert.deepEqual(accessors[animations[0].samplers[0].input].min, [0]);
  }, { width: 400 }));

test('two revisions are compared, the older first', () =>
  visit(async (page) => {
    const folder = folderWith({ 'new.gltf': slide({ uri: null, distance: 2.25 }).gltf, 'old.gltf': slide({ uri: null }).gltf });
    utimesSync(join(folder, 'old.gltf'), 1000, 1000);
    await choose(page, join(folder, 'new.gltf'), join(folder, 'old.gltf'));
    await reportSays(page, 'before/old.gltf');
    await reportSays(page, '0.25');
    await page.select('#earlier', '');
    await reportSays(page, 'new.gltf: review passed');
  }));

test('a zip and a folder give each of their models', () =>
  visit(async (page) => {
    const { gltf, bin } = slide({ uri: '../données/a.bin' });
    const files = { 'd/modèles/a.gltf': Buffer.from(gltf), 'd/données/a.bin': bin, 'd/z.glb': readFileSync(model('arm.glb')) };
    await drop(page, { 'd.zip': zipSync({ ...files, '__MACOSX/d/._z.glb': Buffer.from('not a model') }) });
    await reportSays(page, 'd/modèles/a.gltf: review passed');
    await page.select('#model', 'd/z.glb');
    await reportSays(page, 'd/z.glb: review passed');
    assert.equal(await page.$$eval('#model option', (options) => options.length), 2);
    if (isFirefox) return; // Its driver cannot drag, so drag.test.js uses the mouse.
    const dragged = { items: [], files: [join(folderWith({ 'e/a.gltf': slide().gltf, 'e/slide.bin': bin }), 'e')], dragOperationsMask: 1 };
    const session = await page.createCDPSession();
    const drag = (type) => session.send('Input.dispatchDragEvent', { type, x: 600, y: 400, data: dragged });
    // The first drag lands on the report, which the page must then cover.
    await waitForText(async () => {
      for (const type of ['dragEnter', 'dragOver', 'dragEnter', 'dragOver', 'drop']) await drag(type).then(() => setTimeout(50));
      return page.$eval('#model', (list) => list.textContent);
    }, 'e/a.gltf');
    await reportSays(page, 'e/a.gltf: review passed');
  }));

test('bad input names its cause, text stays text, nothing is requested, and the page goes on', async () => {
  const requests = [];
  const server = createServer((request, response) => (requests.push(request.url), response.end())).unref();
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const address = `http://127.0.0.1:${server.address().port}`;
  await visit(async (page) => {
    await drop(page, { 'robot.fbx': 'Kaydara FBX Binary' });
    await problemSays(page, 'robot.fbx is not a glTF file');
    await drop(page, { 'notes.glb': 'some notes' });
    await problemSays(page, 'notes.glb cannot be read as glTF');
    await drop(page, { 'cut.zip': zipSync({ 'a.glb': Buffer.from('a') }).subarray(0, 40) });
    await problemSays(page, 'cut.zip cannot be unpacked');

    const huge = join(folderWith({ 'huge.glb': readFileSync(model('arm.glb')) }), 'huge.glb');
    truncateSync(huge, 3 * 2 ** 30);
    await choose(page, huge);
    await problemSays(page, "too large for the browser's memory");

    await drop(page, { 'remote.gltf': slide({ uri: `${address}/a.bin` }).gltf });
    await reportSays(page, 'remote.gltf: review FAILED');
    const markup = '<img src=x onerror=alert(1)>';
    const gltf = JSON.parse(slide({ uri: null, start: 2, name: markup }).gltf);
    await drop(page, { [`${markup}.gltf`]: JSON.stringify({ ...gltf, images: [{ uri: `${address}/a.png` }] }) });
    await reportSays(page, `${markup}.gltf: review`);
    await press(page, '#open-fix');
    assert.deepEqual(await page.evaluate(() => [document.images.length, document.querySelector('#fix-title').textContent]), [0, `Fix ${markup}.gltf`]);

    await drop(page, { 'wrong.json': '{"pathz": []}' });
    await problemSays(page, 'pathz');
    await page.select('#profile', '');
    await reportSays(page, `${markup}.gltf: review`);
  });
  server.close();
  assert.deepEqual(requests, []);
});

test('Stop ends the work and says so, and the page goes on', () =>
  visit(async (page) => {
    // The worker is held inside the command, in its first read of this file.
    await page.evaluateOnNewDocument(() => {
      const hold = `const read = FileReaderSync.prototype.readAsArrayBuffer;
        FileReaderSync.prototype.readAsArrayBuffer = function (blob) {
          if (blob.size === 5) for (postMessage({ progress: { step: 'Held' } }); ; );
          return read.call(this, blob);
        };`;
      const addressOf = URL.createObjectURL;
      URL.createObjectURL = (blob) => addressOf(blob.type === 'text/javascript' ? new Blob([`{${hold}}`, blob], { type: blob.type }) : blob);
    });
    await page.reload();
    await drop(page, { 'slow.glb': 'glTF.' });
    await waitForText(() => page.$eval('#step', (step) => step.textContent), 'Held');
    await press(page, '#stop');
    await problemSays(page, 'Stopped');
    assert.deepEqual(await page.evaluate(() => ['work', 'welcome'].map((id) => document.getElementById(id).hidden)), [true, false]);
    await drop(page, { 'arm.glb': readFileSync(model('arm.glb')) });
    await reportSays(page, 'arm.glb: review passed');
  }));

test("the package's browser.js reviews, decodes and plays, and requests only its own files", async () => {
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    response.setHeader('content-type', url.endsWith('.js') ? 'text/javascript' : 'text/html');
    response.end(url === '/' ? '<!doctype html><link rel="icon" href="data:,">' : readFileSync(join(build, 'package-npm', url)));
  }).unref();
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const paths = [model('arm-faulty.glb'), data('ease-meshopt.gltf')];
  await visit(async (page) => {
    const { reviews, translation } = await page.evaluate(async (models, gltf) => {
      const { review, load } = await import('/browser.js');
      const player = (await load(gltf)).createPlayer();
      player.play('Slide');
      player.advance(0.25);
      const reviews = await Promise.all(models.map((bytes) => review(Uint8Array.from(bytes))));
      return { reviews, translation: [...player.pose[0].translation] };
    }, paths.map((path) => [...readFileSync(path)]), slide({ uri: null }).gltf);
    const gist = ({ sha256, findings }) => [sha256, findings.map(({ code }) => code)];
    assert.deepEqual(reviews.map(gist), JSON.parse(native(['review', ...paths, '--format=json']).stdout).files.map(gist));
    assert.deepEqual(translation, [0.5, 0, 0]);
  }, { url: `http://127.0.0.1:${server.address().port}/` });
  server.close();
  assert.deepEqual(requests.sort(), ['/', '/browser.js', '/draco.wasm', '/sinew.wasm']);
});
