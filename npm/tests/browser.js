// Drives sinew.html. SINEW_BROWSER is `chromium`, the default, or `firefox-esr`.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { after } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import puppeteer from 'puppeteer-core';
import { build, folderWith } from '../../tests/cross/common.js';

const program = process.env.SINEW_BROWSER ?? 'chromium';
export const isFirefox = program.includes('firefox');
export const downloads = folderWith({});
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
let browser;

export async function launch(options) {
  browser = await puppeteer.launch({ executablePath, timeout: 120_000, ...(isFirefox ? firefox : chromium), ...options });
  after(() => browser.close());
}

/** Runs `use` on a new page, and fails on any uncaught error or dialog. */
export async function visit(use, { width = 1280, url = pathToFileURL(join(build, 'sinew.html')).href } = {}) {
  const page = await browser.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  await page.setViewport({ width, height: 800 });
  await page.goto(url);
  await use(page);
  await page.close();
  assert.deepEqual(faults, []);
}

/** Drops files, given by name. */
export function drop(page, files) {
  const encoded = Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString('base64')]);
  return page.evaluate((encoded) => {
    const dataTransfer = new DataTransfer();
    for (const [name, base64] of encoded) {
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
    }
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
  }, encoded);
}

export const choose = async (page, ...paths) => (await page.$('#files')).uploadFile(...paths);

/** Waits until the text that `read` gives includes `expected`. */
export async function waitForText(read, expected) {
  const deadline = Date.now() + 60_000;
  for (let text; !(text = await read())?.includes(expected); await setTimeout(50)) {
    assert.ok(Date.now() < deadline, `"${expected}" is not in: ${text?.slice(0, 500)}`);
  }
}

const readProblem = (page) => page.$eval('#problem', (problem) => problem.textContent);
export const reportOf = async (page) => (await page.$('iframe'))?.contentFrame();
const readReport = async (page) =>
  (await reportOf(page))?.evaluate(() => document.body?.dataset.ready && `${document.title} ${document.body.innerText}`);
// A frame may be replaced while it is read.
export const reportSays = (page, text) => waitForText(() => readReport(page).catch(String), text);
export const problemSays = (page, text) => waitForText(() => readProblem(page), text);

export async function press(page, selector, key = 'Enter') {
  await (await page.waitForSelector(selector, { visible: true })).focus();
  await page.keyboard.press(key);
}
