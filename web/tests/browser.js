// Makes reports with the built command, and opens them in Chromium. SINEW_BUILD and CHROMIUM say where those are.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

export const root = resolve(fileURLToPath(import.meta.url), '../../..');
export const build = resolve(root, process.env.SINEW_BUILD ?? 'build');
export const scratch = mkdtempSync(join(tmpdir(), 'sinew-page-'));

const executablePath =
  process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium']).toString().trim();
const browsers = new Map();
after(async () => {
  for (const browser of browsers.values()) await browser.close();
  rmSync(scratch, { recursive: true });
});

export const run = (...words) =>
  spawnSync(join(build, 'sinew'), words, { encoding: 'utf8', maxBuffer: 1 << 28 });

export function sinew(...words) {
  const { status, stdout, stderr } = run(...words);
  assert.ok(status === 0 || status === 1, stderr);
  return stdout;
}

let reports = 0;
export function review(...words) {
  const path = join(scratch, `${++reports}.html`);
  sinew('review', ...words, '-o', path);
  return path;
}

/** Runs `use` on the open page, and fails on any console error, dialog, or request for more than a page. */
export async function visit(path, use, { flag = '--enable-unsafe-swiftshader', pages = 1, before } = {}) {
  if (!browsers.has(flag)) browsers.set(flag, await chromium.launch({ executablePath, args: [flag] }));
  const page = await browsers.get(flag).newPage({ viewport: { width: 1280, height: 900 } });
  const [faults, requests] = [[], []];
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on('request', (request) => request.url().startsWith('data:') || requests.push(request.url()));
  if (before) await page.addInitScript(before);
  await page.goto(pathToFileURL(path).href);
  await page.waitForSelector('body[data-ready]').catch((error) => faults.push(error.message));
  assert.deepEqual(faults, []);
  await use(page);
  await page.close();
  assert.deepEqual(faults, []);
  assert.equal(requests.length, pages, requests.join());
}
