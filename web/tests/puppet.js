// A small model with all that the page's tests ask for: a textured square, morph targets, namesakes, many clips.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from './browser.js';

const RED_THEN_GREEN =
  'iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAIAAAB7QOjdAAAAD0lEQVR4nGP4z8DA8J8BAAf/Af8Bf4mnAAAAAElFTkSuQmCC';
export const LONG_NAME = 'Two_Handed_Melee_Attack_Spinning_Twice';

/** `reach` is how far the clip Slide moves node 2 along X by 1 s. `noise` is a number of random keys to add. */
export function writePuppet(name, { reach = 1, noise = 0, image, headHasMesh } = {}) {
  const [floats, accessors] = [[], []];
  function accessor(width, values) {
    const ends = (pick) =>
      Array.from({ length: width }, (_, c) =>
        Math.fround(values.filter((_, i) => i % width === c).reduce((a, b) => pick(a, b))),
      );
    const type = width === 1 ? 'SCALAR' : `VEC${width}`;
    const layout = { bufferView: 0, byteOffset: 4 * floats.length, componentType: 5126 };
    for (const value of values) floats.push(value);
    return (
      accessors.push({
        ...layout,
        type,
        count: values.length / width,
        min: ends(Math.min),
        max: ends(Math.max),
      }) - 1
    );
  }
  const clip = (clipName, ...tracks) => ({
    name: clipName,
    samplers: tracks.map(([, times, width, values]) => ({
      input: accessor(1, times),
      output: accessor(width, values),
    })),
    channels: tracks.map(([target], sampler) => ({ sampler, target })),
  });
  const slide = (node, to) => [{ node, path: 'translation' }, [0, 1, 2], 3, [0, 0, 0, to, 0, 0, 0, 0, 0]];
  const spin = [
    { node: 2, path: 'rotation' },
    [0, 1, 2],
    4,
    [0, 0, 0, 1, 0, -0.6, 0, -0.8, 0, -0.8, 0, -0.6],
  ];
  const pointer = '/materials/0/pbrMetallicRoughness/baseColorFactor';
  const fade = [
    { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } },
    [0, 1],
    4,
    [1, 1, 1, 1, 0, 0, 1, 1],
  ];
  const times = Array.from({ length: noise }, (_, key) => key / 30);
  const shake = [
    { node: 3, path: 'translation' },
    times,
    3,
    times.flatMap((t) => [Math.sin(t), Math.cos(t), Math.sin(t / 3)]),
  ];
  const animations = [
    clip('Spin', slide(2, 1), spin),
    clip(LONG_NAME, slide(3, 2), slide(2, 2), spin),
    clip('Slide', slide(2, reach)),
    clip('Fade', fade),
    clip('Grin', [{ node: 0, path: 'weights' }, [0, 1], 1, [0, 0, 1, 0]]),
    ...(noise ? [clip('Shake', shake)] : []),
  ];
  const corners = [-1, 0, 0, 1, 0, 0, -1, 2, 0, 1, 2, 0];
  const square = {
    mode: 5,
    material: 0,
    attributes: { POSITION: accessor(3, corners), TEXCOORD_0: accessor(2, [0, 1, 1, 1, 0, 0, 1, 0]) },
    targets: [0.1, -1].map((share) => ({
      POSITION: accessor(
        3,
        corners.map((value) => value * share),
      ),
    })),
  };
  const bytes = Buffer.from(Float32Array.from(floats).buffer);
  const gltf = {
    asset: { version: '2.0' },
    extensionsUsed: ['KHR_animation_pointer'],
    scenes: [{ nodes: [0, 1] }],
    nodes: [
      { name: 'Face', mesh: 0 },
      { name: 'Still', children: [2, 3] },
      { name: 'Head', mesh: headHasMesh ? 0 : undefined },
      { name: 'Head' },
    ],
    meshes: [{ primitives: [square], extras: { targetNames: ['Smile', 'Vanish'] } }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0, sampler: 0 }],
    samplers: [{ magFilter: 9728 }],
    images: [{ uri: image ?? `data:image/png;base64,${RED_THEN_GREEN}` }],
    buffers: [{ uri: `${name}.bin`, byteLength: bytes.length }],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    accessors,
    animations,
  };
  writeFileSync(join(scratch, `${name}.bin`), bytes);
  writeFileSync(join(scratch, `${name}.gltf`), JSON.stringify(gltf));
  return join(scratch, `${name}.gltf`);
}
