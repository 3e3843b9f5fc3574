// Runs three.js and Babylon.js on small files. Their built-in profiles must pass just those that they play.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import * as engines from './engines.js';
import { channelModel, influenceModel, pointerModel } from './models.js';

const command = process.env.SINEW ?? fileURLToPath(new URL('../../build/sinew', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'sinew-receivers-'));
after(() => rmSync(folder, { recursive: true }));

// True or false, or the sentence that says what was not checked.
function reviewSaysItPlays(glb, profile) {
  const path = join(folder, 'model.glb');
  writeFileSync(path, glb);
  const { stdout } = spawnSync(command, ['review', path, '--profile', profile, '--format', 'json']);
  const [{ findings, not_checked }] = JSON.parse(stdout).files;
  assert.deepEqual(findings.filter(({ severity, pass }) => severity === 'error' && pass !== 'receiver'), []);
  const unknown = not_checked.find((text) => /^(Whether|How) the receiver plays .*does not say/.test(text));
  return unknown ?? !findings.some(({ pass }) => pass === 'receiver');
}

// `expected` is the value at 0.5 s, a quarter of the way between the keys, by the specification's formulas.
const hermite = (from, out, into, to) => (27 * from + 5 * to) / 32 + (2 * (9 * out - 3 * into)) / 64;
const unit = (q) => q.map((c) => c / Math.hypot(...q));
const aboutY = (degrees) => [0, Math.sin((degrees * Math.PI) / 360), 0, Math.cos((degrees * Math.PI) / 360)];
const keys = {
  translation: [[1, 2, 3], [5, 2, -1], [2, 2, 2]],
  scale: [[1, 2, 3], [5, 2, 7], [2, 2, 4]],
  rotation: [aboutY(0), aboutY(120), aboutY(30)],
  weights: [[0, 1], [1, 0.2], [0.25, 0.8]],
};
const channels = {};
for (const [path, [from, to, expected]] of Object.entries(keys)) {
  const [out, into] = [from.map((_, c) => 0.1 * (c + 1)), from.map((_, c) => 0.3 - 0.2 * c)];
  const cubic = from.map((_, c) => hermite(from[c], out[c], into[c], to[c]));
  channels[`LINEAR ${path}`] = { path, values: [...from, ...to], expected };
  channels[`STEP ${path}`] = { path, mode: 'STEP', values: [...from, ...to], expected: from };
  channels[`CUBICSPLINE ${path}`] = {
    path,
    mode: 'CUBICSPLINE',
    values: [into, from, out, into, to, out].flat(),
    expected: path === 'rotation' ? unit(cubic) : cubic,
  };
}
channels['sparse times'] = { ...channels['LINEAR translation'], timesAs: { sparse: true } };
channels['sparse values'] = { ...channels['LINEAR translation'], valuesAs: { sparse: true } };
channels['one key'] = { path: 'translation', times: [1], values: [1, 2, 3], expected: [1, 2, 3] };
channels['quantised rotations'] = {
  ...channels['LINEAR rotation'],
  values: channels['LINEAR rotation'].values.map((c) => Math.round(32767 * c)),
  valuesAs: { componentType: 5122, normalized: true },
};

// A number after a name is its width.
const under = (base, names) => names.split(/\s+/).map((name) => `${base}/${name}`);
const textures = `normalTexture occlusionTexture emissiveTexture pbrMetallicRoughness/baseColorTexture
  pbrMetallicRoughness/metallicRoughnessTexture`;
const extensions = {
  anisotropy: 'anisotropyStrength anisotropyRotation',
  clearcoat: 'clearcoatFactor clearcoatRoughnessFactor',
  diffuse_transmission: 'diffuseTransmissionFactor diffuseTransmissionColorFactor:3',
  dispersion: 'dispersion',
  emissive_strength: 'emissiveStrength',
  ior: 'ior',
  iridescence: 'iridescenceFactor iridescenceIor iridescenceThicknessMinimum iridescenceThicknessMaximum',
  sheen: 'sheenColorFactor:3 sheenRoughnessFactor',
  specular: 'specularFactor specularColorFactor:3',
  transmission: 'transmissionFactor',
  volume: 'thicknessFactor attenuationDistance attenuationColor:3',
};
const pointers = [
  under('/nodes/0', 'translation:3 rotation:4 scale:3 weights weights/1 extensions/KHR_node_visibility/visible'),
  under('/cameras/0/perspective', 'aspectRatio yfov znear zfar'),
  under('/cameras/0/orthographic', 'xmag ymag znear zfar'),
  under('/materials/0', 'alphaCutoff emissiveFactor:3 normalTexture/scale occlusionTexture/strength'),
  under('/materials/0/pbrMetallicRoughness', 'baseColorFactor:4 metallicFactor roughnessFactor'),
  under('/materials/0', textures).map((at) => under(`${at}/extensions/KHR_texture_transform`, 'offset:2 rotation scale:2')),
  Object.entries(extensions).map(([name, names]) => under(`/materials/0/extensions/KHR_materials_${name}`, names)),
  under('/extensions/KHR_lights_punctual/lights/0', 'color:3 intensity range spot/innerConeAngle spot/outerConeAngle'),
].flat(2);

for (const [profile, load] of Object.entries(engines)) {
  const agree = (name, glb, plays) =>
    test(`${profile}: ${name}`, async () => assert.equal(reviewSaysItPlays(glb, profile), plays(await load(glb))));
  for (const [name, channel] of Object.entries(channels)) {
    const isExpected = (value, c) => Math.abs(value - channel.expected[c]) < 1e-4;
    agree(name, channelModel(channel), (engine) => engine.sample(channel.path, 0.5).every(isExpected));
  }
  for (const [pointer, width = 1] of pointers.map((entry) => entry.split(':'))) {
    agree(pointer, pointerModel(pointer, Number(width)), (engine) => engine.hasChannel);
  }
  for (const count of [4, 5, 8, 9]) {
    agree(`${count} influences`, influenceModel(count), (engine) => Math.abs(engine.firstVertexX() - 1) < 1e-4);
  }
}
