import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build, review, root, run, scratch, sinew, visit } from './browser.js';
import { LONG_NAME, writePuppet } from './puppet.js';

const faulty = join(build, 'models/arm-faulty.glb');
const underCell = [faulty, '--profile', join(build, 'models/cell.json')];
const withoutWebGl = { flag: '--disable-3d-apis' };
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

    const slider = page.locator('.player-track input');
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
      withoutWebGl,
    );
  }
});

test('the plots agree with sinew sample in every mode', async () => {
  for (const file of [faulty, data('modes.gltf')]) {
    await visit(
      review(file),
      async (page) => {
        const values = await page.evaluate(async () => {
          const [{ readClips }, { valueAt }, { readWords }] = [
            await import('report/data.js'),
            await import('report/curve.js'),
            await import('report/words.js'),
          ];
          const [clip] = readClips(
            JSON.parse(document.getElementById('data').textContent),
            [],
            readWords().floats,
          );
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
      withoutWebGl,
    );
  }
});

test('without WebGL the page says so, and its filters work by keyboard', async () => {
  await visit(
    review(...underCell),
    async (page) => {
      assert.match(await page.textContent('.player-note'), /WebGL/);
      assert.match(await page.getAttribute('.player-bones', 'd'), /^M.*L/);
      assert.deepEqual(await page.locator('.channel').first().locator('dt').allTextContents(), [
        'Times',
        'Values',
        'Interpolation',
        'Target',
      ]);
      await page.getByRole('checkbox', { name: 'info' }).press('Space');
      await page.getByRole('checkbox', { name: 'receiver' }).press('Space');
      assert.deepEqual(await page.locator('.group:visible summary b').allTextContents(), [
        'TARGET_NOT_IN_SCENE',
      ]);
      await page.locator('button.finding:visible').press('Enter');
      assert.match(await page.textContent('#plot h3'), /WristProxy/);
      assert.equal(await page.locator('.chart .key').count(), 4 * 4);
      const { checked, not_checked } = jsonReview(...underCell);
      assert.deepEqual(await page.locator('#scope li').allTextContents(), [...checked, ...not_checked]);
      assert.doesNotMatch(
        await page.innerText('body'),
        /smooth|cycle t|certif|guarantee|approved| is (valid|safe|correct)/i,
      );
    },
    withoutWebGl,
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
  await visit(
    review(file),
    async (page) => {
      assert.match(await page.textContent('#channels h3'), /sinew cannot play it/);
      await page.click('[data-channel="0/1"] button');
      assert.match(await page.textContent('#plot'), /no curve to plot/);
      await page.click('[data-channel="0/0"] button');
      assert.equal(await page.locator('.chart .key').count(), 4 * 4);
    },
    withoutWebGl,
  );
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
  await visit(
    review(file),
    async (page) => {
      assert.match(await page.title(), /<img src=x>&amp;\.gltf: review/);
      assert.equal(await page.locator('img').count(), 0);
      assert.ok((await page.textContent('#plot h3')).startsWith(`${markup}: `));
      assert.ok((await page.textContent('#findings')).includes(`${markup}\\u202e`));
      assert.ok((await page.textContent('#player')).includes(markup));
    },
    withoutWebGl,
  );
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
      await page.setViewportSize({ width: 400, height: 800 });
      const lines = await page.$$eval('td .badge', (all) =>
        all.map((badge) => Math.round(badge.offsetHeight / 17)),
      );
      assert.ok(lines.length > 2 && lines.every((count) => count <= 2), `${lines}`);
      assert.ok((await page.locator('td').last().boundingBox()).width > 350);
      await page.locator('td a').last().click();
      await page.waitForSelector('body[data-ready] #findings');
      assert.equal(await page.textContent('h1'), name);
      assert.match(await page.textContent('#verdict'), /passed/);
      await page.getByRole('link', { name: 'All files' }).click();
      await page.waitForSelector('#files');
    },
    { ...withoutWebGl, pages: 3 },
  );

  sinew('review', folder, '--format', 'html', '-o', join(scratch, 'site'));
  const safe = '_img_src_x_41_.gltf.html';
  assert.deepEqual(readdirSync(join(scratch, 'site')), [`1-${safe}`, `2-${safe}`, 'index.html']);
  assert.match(readFileSync(join(scratch, 'site', `1-${safe}`), 'utf8'), /"index":"index.html"/);
  const { status, stderr } = run('review', folder, '--format', 'html');
  assert.equal(status, 2);
  assert.match(stderr, /add -o FOLDER/);
});

test('the summary comes first, and plays the clip that is chosen in it', async () => {
  const path = review(join(build, 'models/figure.glb'), '--animation=Idle', '--animation=WalkTravel');
  await visit(
    path,
    async (page) => {
      assert.equal(await page.getAttribute('main > header + *', 'id'), 'summary');
      assert.deepEqual(await page.locator('#summary button').allTextContents(), ['0 Idle', '4 WalkTravel']);
      assert.match(await page.textContent('#summary tbody tr:last-child'), /0, 0, 1\.08/);
      await page.click('#summary tbody tr:last-child button');
      assert.match(await page.textContent('#channels h3'), /WalkTravel/);
      assert.equal(await page.inputValue('#channels select'), '4: WalkTravel');
    },
    withoutWebGl,
  );
});

const puppet = writePuppet('puppet');
const chooser = (page, name) =>
  page.locator('.player-choosers label', { hasText: new RegExp(`^${name}`) }).locator('select');
const clock = (page) => page.getByRole('spinbutton', { name: 'Time in seconds' });
const reopen = (page) => page.reload().then(() => page.waitForSelector('body[data-ready]'));

/** A new size is observed in one frame, and drawn in the next. */
const nextFrames = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

async function typeTime(page, time) {
  await clock(page).fill(`${time}`);
  await clock(page).press('Enter');
}

/** How many of the picture's pixels are mostly red, mostly green, and of the second revision's pink. */
const countColours = (page) =>
  page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    const { width, height } = document.querySelector('canvas');
    const context = new OffscreenCanvas(width, height).getContext('2d');
    context.drawImage(document.querySelector('canvas'), 0, 0);
    const { data: pixels } = context.getImageData(0, 0, width, height);
    const counts = { red: 0, green: 0, pink: 0, lean: 0 };
    for (let i = 0; i < pixels.length; i += 4) {
      const [r, g, b, a] = pixels.subarray(i, i + 4);
      const colour =
        a < 100
          ? ''
          : r > 2 * g && r > 2 * b
            ? 'red'
            : g > 2 * r
              ? 'green'
              : r > 1.5 * g && b > 1.3 * g
                ? 'pink'
                : '';
      if (colour) counts[colour]++;
      counts.lean += ({ red: -1, green: 1 }[colour] ?? 0) * (((i / 4) % width) - width / 2);
    }
    return counts;
  });

test('the address holds the finding, clip, node and time, and the timeline marks findings', async () => {
  const lost = jsonReview(...underCell).findings.find(({ code }) => code === 'RECEIVER_LOSES_CURVE');
  const use = async (page) => {
    await clickFinding(page, lost);
    await page.getByRole('link', { name: 'What was and was not checked' }).click();
    await reopen(page);
    assert.ok((await page.textContent('.finding[aria-current]')).includes(lost.pointer));
    assert.equal(await chooser(page, 'Node').inputValue(), `${lost.node}`);
    await assertPose(page, lost.animation, lost.measured.time);

    await chooser(page, 'Node').selectOption({ label: 'Elbow' });
    await typeTime(page, 2.5);
    await page.waitForURL(/time=2.5$/);
    await reopen(page);
    assert.match(await page.textContent('#plot h3'), /^Pick: rotation of node \d+ "Elbow"/);
    await assertPose(page, lost.animation, 2.5);

    await page.locator('.player-marks [title*=Turret]').press('Enter');
    await assertPose(page, lost.animation, lost.measured.time);
  };
  await visit(review(...underCell), use, { ...withoutWebGl, pages: 3 });
});

test('the plot stays with the player, or says that there is nothing to plot', async () => {
  const use = async (page) => {
    const title = () => page.textContent('#plot h3');
    await page.locator('#plot').getByRole('button', { name: 'rotation' }).click();
    for (const time of [0.5, 1, 1.5]) {
      await typeTime(page, time);
      const readings = await page.locator('.legend label output').allTextContents();
      assertNear(readings.map(Number), sample(puppet, 0, time)[2].rotation, `the readout at ${time} s`, 1e-3);
    }

    await page.getByRole('combobox', { name: 'Find a clip' }).fill('melee');
    await page.keyboard.press('Enter');
    assert.equal(await title(), `${LONG_NAME}: rotation of node 2 "Head"`);
    await chooser(page, 'Clip').selectOption({ label: 'Slide' });
    assert.match(
      await page.textContent('#plot'),
      /nothing to plot: this clip has no channel for rotation of node 2/,
    );
    await chooser(page, 'Clip').selectOption({ label: 'Rest pose' });
    assert.match(await page.textContent('#plot'), /nothing to plot: the model is at rest/);
    await chooser(page, 'Clip').selectOption({ label: LONG_NAME });
    assert.equal(await title(), `${LONG_NAME}: rotation of node 2 "Head"`);
    await chooser(page, 'Node').selectOption({ label: 'Head (node 3)' });
    assert.equal(await title(), `${LONG_NAME}: translation of node 3 "Head"`);
    await chooser(page, 'Node').selectOption({ label: 'Still' });
    assert.match(await page.textContent('#plot'), /no channel for node 1 "Still"/);

    const link = page.locator('#summary button', { hasText: LONG_NAME });
    assert.ok(await link.evaluate(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth));
    assert.ok((await chooser(page, 'Clip').boundingBox()).width > 0.9 * (await link.boundingBox()).width);
    for (const [name, series] of Object.entries({ Fade: ['r', 'g', 'b', 'a'], Grin: ['Smile', 'Vanish'] })) {
      await page.locator('#summary button', { hasText: name }).click();
      assert.deepEqual(await page.locator('.legend b').allTextContents(), series);
    }
  };
  await visit(review(puppet), use, withoutWebGl);
});

test('the model has its texture, and a slider shows a morph target that no clip moves', async () => {
  await visit(review(puppet), async (page) => {
    await page.getByText('Morph targets (2)').press('Enter');
    await nextFrames(page);
    const { red, green, lean } = await countColours(page);
    assert.ok(red > 3000 && green > 3000 && lean > 0, `${red} red, ${green} green`);
    await page.getByRole('slider', { name: 'Vanish of Face' }).press('End');
    assert.equal((await countColours(page)).red, 0);
    await page.getByRole('button', { name: 'Follow the clip' }).click();
    assert.equal((await countColours(page)).red, red);
  });
  await visit(review(writePuppet('bare', { image: 'absent.png' })), async (page) => {
    assert.match(await page.textContent('.player-note'), /leaves out 1 texture: .*absent\.png/);
  });
});

test('the filters count as the verdict does and leave groups open, and the stage fits the window', async () => {
  const use = async (page) => {
    const notes = /(\d+) note/.exec(await page.textContent('#verdict'))[1];
    assert.ok(jsonReview(...underCell).findings.filter(({ severity }) => severity === 'info').length > notes);
    assert.equal(await page.locator('.chip', { hasText: 'info' }).textContent(), `info${notes}`);
    await page.locator('.group.info summary').last().click();
    await page.getByRole('checkbox', { name: 'error' }).press('Space');
    assert.ok(
      await page
        .locator('.group.info')
        .last()
        .evaluate(({ open }) => open),
    );

    await page.locator('button.finding', { hasText: 'Turret' }).first().click();
    const box = async (width, height, selector) => {
      await page.setViewportSize({ width, height });
      await nextFrames(page);
      await page.evaluate(() => scrollTo(0, 0));
      return page.locator(selector).boundingBox();
    };
    assert.ok((await box(1280, 800, '.player-view')).height >= 350);
    const chart = await box(1366, 650, '.chart');
    assert.ok(chart.y > 0 && chart.y + chart.height <= 650);
    assert.ok((await box(400, 800, '.player-view')).width > 340);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 400);
    assert.equal(await page.$eval('.player-view', (view) => getComputedStyle(view).touchAction), 'pan-y');
  };
  await visit(review(...underCell), use);
});

test('the page works in a frame that has no address', async () => {
  const outer = join(scratch, 'outer.html');
  const inner = readFileSync(review(...underCell), 'utf8')
    .replaceAll('&', '&amp;')
    .replaceAll('"', '&quot;');
  writeFileSync(
    outer,
    `<body data-ready><iframe sandbox="allow-scripts" width="1200" height="800" srcdoc="${inner}"></iframe>`,
  );
  const use = async (page) => {
    const frame = page.frameLocator('iframe');
    await frame.locator('body[data-ready]').waitFor();
    await frame.getByRole('link', { name: 'What was and was not checked' }).click();
    await frame.locator('button.finding', { hasText: 'Turret' }).first().click();
    assert.match(await frame.locator('#plot h3').textContent(), /Turret/);
  };
  await visit(outer, use, withoutWebGl);
});

test("a clip's keys are in the page once", () => {
  const added = statSync(review(writePuppet('long', { noise: 20000 }))).size - statSync(review(puppet)).size;
  const keyBytes = 20000 * 16;
  assert.ok(added > keyBytes && added < 1.3 * keyBytes, `${added} bytes for ${keyBytes}`);
});

test('diff overlays two revisions, above their distance over time', async () => {
  const report = join(scratch, 'diff.html');
  const [first, second] = [1, 1.5].map((reach) =>
    writePuppet(`reach-${reach}`, { reach, headHasMesh: true }),
  );
  assert.equal(run('diff', first, second, '-o', report).status, 1);
  await visit(report, async (page) => {
    assert.match(await page.textContent('#verdict'), /^Different/);
    assert.equal(await page.textContent('#plot h3'), 'Slide: distance over time');
    assert.equal(await page.textContent('text.worst'), 'largest: 0.5 m at 1 s');
    const xOfHead = () =>
      page.evaluate(() => [0, 1].map((model) => window.sinewPlayer.worldMatrices(model)[2 * 16 + 12]));
    assertNear(await xOfHead(), [1, 1.5], 'the two poses');
    assert.ok((await countColours(page)).pink > 500);

    const distances = await page.evaluate(async () => {
      const [start, count] = JSON.parse(document.getElementById('data').textContent).pairs[2].gap.samples;
      return [...(await import('report/words.js')).readWords().floats.subarray(start, start + count)];
    });
    const tent = distances.map((_, i) => 0.5 * (1 - Math.abs((2 * i) / (distances.length - 1) - 1)));
    assert.ok(distances.length > 100);
    assertNear(distances, tent, 'the distances');

    await page.locator('.chart').press('Home');
    assertNear(await xOfHead(), [0, 0], 'the two poses');
    assert.ok((await countColours(page)).pink < 100);
  });
});
