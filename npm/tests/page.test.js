// sinew.html, opened from the disk. SINEW_BROWSER is `chromium`, the default, or `firefox-esr`.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { zipSync } from 'fflate';
import puppeteer from 'puppeteer-core';
import { build, folderWith, model, native, slide } from '../../tests/cross/common.js';

const program = process.env.SINEW_BROWSER ?? 'chromium';
const isFirefox = program.includes('firefox');
const downloads = folderWith({});
// Both run without WebGL, which is quicker. The player's own tests have it.
const chromium = {
  args: ['--disable-3d-apis', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])],
  downloadBehavior: { policy: 'allow', downloadPath: downloads },
};
const firefox = {
  browser: 'firefox',
  extraPrefsFirefox: {
    'webgl.disabled': true,
    'browser.download.folderList': 2,
    'browser.download.dir': downloads,
    'browser.download.alwaysOpenPanel': false, // It would take the keyboard.
  },
};
const executablePath = execFileSync('sh', ['-c', 'command -v "$0"', program], { encoding: 'utf8' }).trim();
const browser = await puppeteer.launch({ executablePath, timeout: 120_000, ...(isFirefox ? firefox : chromium) });
after(() => browser.close());

/** Runs `use` on a new page, and fails on any uncaught error or dialog. */
async function visit(use, width = 1280) {
  const page = await browser.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  await page.setViewport({ width, height: 800 });
  await page.goto(pathToFileURL(join(build, 'sinew.html')).href);
  await use(page);
  await page.close();
  assert.deepEqual(faults, []);
}

/** Drops files, given by name. */
function drop(page, files) {
  const encoded = Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString('base64')]);
  return page.evaluate((encoded) => {
    const dataTransfer = new DataTransfer();
    for (const [name, base64] of encoded) {
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
    }
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
  }, encoded);
}

const choose = async (page, ...paths) => (await page.$('#files')).uploadFile(...paths);

/** Waits until the text that `read` gives includes `expected`. */
async function waitForText(read, expected) {
  const deadline = Date.now() + 60_000;
  for (let text; !(text = await read())?.includes(expected); await setTimeout(50)) {
    assert.ok(Date.now() < deadline, `"${expected}" is not in: ${text?.slice(0, 500)}`);
  }
}

const readProblem = (page) => page.$eval('#problem', (problem) => problem.textContent);
const reportOf = async (page) => (await page.$('iframe'))?.contentFrame();
const readReport = async (page) =>
  (await reportOf(page))?.evaluate(() => document.body?.dataset.ready && `${document.title} ${document.body.innerText}`);
// A frame may be replaced while it is read.
const reportSays = (page, text) => waitForText(() => readReport(page).catch(String), text);
const problemSays = (page, text) => waitForText(() => readProblem(page), text);

async function press(page, selector, key = 'Enter') {
  await (await page.waitForSelector(selector, { visible: true })).focus();
  await page.keyboard.press(key);
}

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
  }, 400));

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
    if (isFirefox) return; // Its driver cannot drop a folder.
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
