import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build, review, root, run, scratch, sinew, visit } from './browser.js';

const faulty = join(build, 'models/arm-faulty.glb');
const underCell = [faulty, '--profile', join(build, 'models/cell.json')];
const data = (name) => join(root, 'tests/cli/data', name);
const jsonReview = (...words) => JSON.parse(sinew('review', ...words, '--format', 'json')).files[0];
const sample = (file, clip, time) =>
  JSON.parse(sinew('sample', file, '--animation', `${clip}`, '--times', `${time}`, '--format', 'json'))
    .frames[0].nodes;
const clickFinding = (page, { pointer }) =>
  page.locator('button.finding', { hasText: pointer }).first().click();

function assertNear(actual, expected, what, tolerance = 1e-5) {
  const allowed = tolerance * Math.max(1, ...expected.map(Math.abs));
  assert.ok(
    expected.every((value, i) => Math.abs(actual[i] - value) <= allowed),
    `${what}: ${actual} is not ${expected}`,
  );
}

const signedLike = (q, other) => (q.reduce((sum, v, i) => sum + v * other[i], 0) < 0 ? q.map((v) => -v) : q);

async function assertPose(page, clip, time) {
  const [world, local] = await page.evaluate(() => [
    [...window.sinewPlayer.worldMatrices()],
    [...window.sinewPlayer.localPose()],
  ]);
  const nodes = sample(faulty, clip, time);
  assert.equal(world.length, 16 * nodes.length);
  for (const { node, name, matrix, translation, rotation, scale } of nodes) {
    assertNear(world.slice(16 * node), matrix, `${name}'s matrix`);
    assertNear(local.slice(10 * node), translation, `${name}'s translation`);
    assertNear(
      signedLike(local.slice(10 * node + 3, 10 * node + 7), rotation),
      rotation,
      `${name}'s rotation`,
    );
    assertNear(local.slice(10 * node + 7), scale, `${name}'s scale`);
  }
}

test('a finding leads to its clip, node and time, and scrubbing gives the pose of sinew sample', async () => {
  const lost = jsonReview(...underCell).findings.find(({ code }) => code === 'RECEIVER_LOSES_CURVE');
  await visit(review(...underCell), async (page) => {
    assert.match(await page.textContent('#verdict'), /Review failed 1 error, 7 warnings/);
    await clickFinding(page, lost);
    assert.equal(await page.locator('#player select').nth(1).inputValue(), `${lost.node}`);
    assert.equal(await page.textContent('#plot h3'), 'Pick: rotation of node 2 "Turret"');
    await assertPose(page, lost.animation, lost.measured.time);

    const slider = page.locator('#player input[type=range]');
    await slider.fill('1.37');
    await assertPose(page, lost.animation, 1.37);
    assert.equal(await page.getAttribute('.chart', 'aria-valuenow'), '1.37');

    await page.locator('.chart').press('Home');
    await assertPose(page, lost.animation, 0);
  });
});

test("the plot's own curves give the gap that the review measured", async () => {
  const atRate = join(scratch, 'rate.json');
  writeFileSync(atRate, '{"cubic": {"translation": 3, "rotation": 3}}');
  for (const words of [underCell, [faulty, '--profile', atRate]]) {
    const lost = jsonReview(...words).findings.filter(({ code }) => code === 'RECEIVER_LOSES_CURVE');
    assert.ok(lost.length >= 6);
    await visit(
      review(...words),
      async (page) => {
        await page.selectOption('#channels select', { index: 0 });
        for (const { animation, channel, measured, message } of lost) {
          await page.locator(`[data-channel="${animation}/${channel}"] button`).dispatchEvent('click');
          assertNear(
            [Number(await page.getAttribute('circle.worst', 'data-gap'))],
            [measured.error],
            message,
          );
        }
      },
      { flag: '--disable-3d-apis' },
    );
  }
});

test('the plots agree with sinew sample in every mode', async () => {
  for (const file of [faulty, data('modes.gltf')]) {
    await visit(
      review(file),
      async (page) => {
        const values = await page.evaluate(async () => {
          const [{ readClips }, { valueAt }] = [
            await import('report/data.js'),
            await import('report/curve.js'),
          ];
          const [clip] = readClips(JSON.parse(document.getElementById('data').textContent), []);
          return clip.channels.map(({ node, path, curve }) => ({ node, path, value: valueAt(curve, 0.7) }));
        });
        const nodes = sample(file, 0, 0.7);
        const ofNodes = values.filter(({ path }) => path !== 'pointer');
        assert.ok(ofNodes.length > 0);
        for (const { node, path, value } of ofNodes) {
          assertNear(
            path === 'rotation' ? signedLike(value, nodes[node][path]) : value,
            nodes[node][path],
            path,
          );
        }
      },
      { flag: '--disable-3d-apis' },
    );
  }
});

test('without WebGL the page says so, and its filters work by keyboard', async () => {
  await visit(
    review(...underCell),
    async (page) => {
      assert.match(await page.textContent('#no-player'), /WebGL/);
      assert.deepEqual(await page.locator('.channel').first().locator('dt').allTextContents(), [
        'Times',
        'Values',
        'Interpolation',
        'Target',
      ]);
      await page.getByRole('checkbox', { name: 'info' }).press('Space');
      await page.getByRole('checkbox', { name: 'receiver' }).press('Space');
      assert.deepEqual(await page.locator('.group summary b').allTextContents(), ['TARGET_NOT_IN_SCENE']);
      await page.locator('button.finding').press('Enter');
      assert.match(await page.textContent('#plot h3'), /WristProxy/);
      assert.equal(await page.locator('.chart .key').count(), 4 * 4);
      const { checked, not_checked } = jsonReview(...underCell);
      assert.deepEqual(await page.locator('#scope li').allTextContents(), [...checked, ...not_checked]);
      assert.doesNotMatch(
        await page.innerText('body'),
        /smooth|cycle t|certif|guarantee|approved| is (valid|safe|correct)/i,
      );
    },
    { flag: '--disable-3d-apis' },
  );
});

test('without WebAssembly there is still a plot', async () => {
  await visit(
    review(data('four-keys.gltf')),
    async (page) => {
      assert.match(await page.textContent('#no-player'), /WebAssembly/);
      assert.equal(await page.locator('.chart .curve').count(), 4);
    },
    { before: () => delete window.WebAssembly },
  );
});

function writeChanged(name, change) {
  const gltf = JSON.parse(readFileSync(data('four-keys.gltf'), 'utf8'));
  change(gltf);
  writeFileSync(join(scratch, name), JSON.stringify(gltf));
  return join(scratch, name);
}

test('the sound channel of a clip that cannot be played has its plot', async () => {
  const file = writeChanged('unplayable.gltf', ({ animations: [{ channels }] }) => {
    channels.push({ ...channels[0], target: { ...channels[0].target, path: 'translation' } });
  });
  await visit(review(file), async (page) => {
    assert.match(await page.textContent('#channels h3'), /sinew cannot play it/);
    await page.click('[data-channel="0/1"] button');
    assert.match(await page.textContent('#plot'), /no curve to plot/);
    await page.click('[data-channel="0/0"] button');
    assert.equal(await page.locator('.chart .key').count(), 4 * 4);
  });
});

test('a file that cannot be read has its findings, and the reason', async () => {
  const file = join(scratch, 'cut.glb');
  writeFileSync(file, readFileSync(faulty).subarray(0, 100));
  await visit(review(file), async (page) => {
    assert.match(await page.textContent('#no-player'), /cannot (be read|play)/);
    assert.ok((await page.locator('.group.error').count()) > 0);
  });
});

const markup = '</script></title></noscript><!--<script><img src=x onerror=alert(1)>&amp;"\'';

test('names stay text', async () => {
  const file = writeChanged('<img src=x>&amp;.gltf', (gltf) => {
    gltf.asset.generator = gltf.animations[0].name = markup;
    for (const node of gltf.nodes) node.name = `${markup}\u202e`;
    gltf.scenes = [{ name: markup }];
  });
  await visit(review(file), async (page) => {
    assert.match(await page.title(), /<img src=x>&amp;\.gltf: review/);
    assert.equal(await page.locator('img').count(), 0);
    assert.ok((await page.textContent('#plot h3')).startsWith(`${markup}: `));
    assert.ok((await page.textContent('#findings')).includes(`${markup}\\u202e`));
    assert.ok((await page.textContent('#player')).includes(markup));
  });
});

test('a folder gives an index with a page for each file', async () => {
  const folder = join(scratch, 'delivery');
  const name = '<img src=x> #?%41".gltf';
  mkdirSync(join(folder, 'more'), { recursive: true });
  copyFileSync(data('four-keys.gltf'), join(folder, name));
  copyFileSync(data('review/vec3-rotation.gltf'), join(folder, 'more', name));
  const index = join(scratch, 'a #b?.html');
  assert.equal(run('review', folder, '-o', index).status, 1);
  await visit(
    index,
    async (page) => {
      assert.match(await page.textContent('#verdict'), /failed for 1 of 2 files/);
      assert.deepEqual(await page.locator('td a').allTextContents(), [
        join(folder, 'more', name),
        join(folder, name),
      ]);
      await page.locator('td a').last().click();
      await page.waitForSelector('body[data-ready] #findings');
      assert.equal(await page.textContent('h1'), name);
      assert.match(await page.textContent('#verdict'), /passed/);
    },
    { pages: 2 },
  );

  sinew('review', folder, '--format', 'html', '-o', join(scratch, 'site'));
  const safe = '_img_src_x_41_.gltf.html';
  assert.deepEqual(readdirSync(join(scratch, 'site')), [`1-${safe}`, `2-${safe}`, 'index.html']);
  const { status, stderr } = run('review', folder, '--format', 'html');
  assert.equal(status, 2);
  assert.match(stderr, /add -o FOLDER/);
});

test('the summary comes first, and plays the clip that is chosen in it', async () => {
  const path = review(join(build, 'models/figure.glb'), '--animation=Idle', '--animation=WalkTravel');
  await visit(path, async (page) => {
    assert.equal(await page.getAttribute('main > :first-child', 'id'), 'summary');
    assert.deepEqual(await page.locator('#summary button').allTextContents(), ['0 Idle', '4 WalkTravel']);
    assert.match(await page.textContent('#summary tbody tr:last-child'), /0, 0, 1\.08/);
    await page.click('#summary tbody tr:last-child button');
    assert.match(await page.textContent('#channels h3'), /WalkTravel/);
    assert.equal(await page.inputValue('#channels select'), '4: WalkTravel');
  });
});
