// Small GLBs, each of which asks one thing of a receiver.
const KINDS = { 5121: Uint8Array, 5122: Int16Array, 5126: Float32Array };
const TYPES = [, 'SCALAR', 'VEC2', 'VEC3', 'VEC4'];
const PIXEL =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP4z8DwHwAFAAH/VscvDQAAAABJRU5ErkJggg==';

const padded = (bytes, fill) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);

// Node 0 has a triangle with two morph targets and a material.
class Model {
  chunks = [];
  json = { asset: { version: '2.0' }, scene: 0, bufferViews: [], accessors: [], materials: [{}] };

  constructor() {
    const triangle = () => this.accessor([0, 0, 0, 1, 0, 0, 0, 1, 0], 3);
    const targets = [{ POSITION: triangle() }, { POSITION: triangle() }];
    this.primitive = { attributes: { POSITION: triangle() }, targets, material: 0 };
    this.json.meshes = [{ primitives: [this.primitive] }];
    this.json.nodes = [{ name: 'subject', mesh: 0, weights: [0, 0] }];
    this.json.scenes = [{ nodes: [0] }];
  }

  view(numbers, componentType) {
    const bytes = Buffer.from(KINDS[componentType].from(numbers).buffer);
    const byteOffset = Buffer.concat(this.chunks).length;
    this.chunks.push(padded(bytes, 0));
    return this.json.bufferViews.push({ buffer: 0, byteOffset, byteLength: bytes.length }) - 1;
  }

  accessor(numbers, width, { componentType = 5126, normalized, sparse } = {}) {
    const count = numbers.length / width;
    const accessor = { componentType, normalized, count, type: TYPES[width] };
    const bufferView = this.view(numbers, componentType);
    if (sparse) {
      const indices = { bufferView: this.view([...Array(count).keys()], 5121), componentType: 5121 };
      accessor.sparse = { count, indices, values: { bufferView } };
    } else {
      accessor.bufferView = bufferView;
    }
    for (const bound of componentType === 5126 ? ['min', 'max'] : []) {
      const component = (c) => numbers.filter((_, i) => i % width === c).map(Math.fround);
      accessor[bound] = [...Array(width).keys()].map((c) => Math[bound](...component(c)));
    }
    return this.json.accessors.push(accessor) - 1;
  }

  animate(target, input, output, interpolation) {
    this.json.animations = [{ samplers: [{ input, output, interpolation }], channels: [{ sampler: 0, target }] }];
  }

  glb() {
    const binary = Buffer.concat(this.chunks);
    const text = padded(Buffer.from(JSON.stringify({ ...this.json, buffers: [{ byteLength: binary.length }] })), 32);
    const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
    const header = words(0x46546c67, 2, 28 + text.length + binary.length, text.length, 0x4e4f534a);
    return Buffer.concat([header, text, words(binary.length, 0x004e4942), binary]);
  }
}

export function channelModel({ path, values, mode, times = [0, 2], timesAs, valuesAs }) {
  const model = new Model();
  const width = { rotation: 4, weights: 1 }[path] ?? 3;
  model.animate({ node: 0, path }, model.accessor(times, 1, timesAs), model.accessor(values, width, valuesAs), mode);
  return model.glb();
}

// Writes out every object that the pointer leads through.
export function pointerModel(pointer, width) {
  const model = new Model();
  const { json } = model;
  const tokens = pointer.split('/').slice(1);
  if (tokens[0] === 'cameras') {
    const perspective = { yfov: 1, znear: 0.1, zfar: 9, aspectRatio: 1 };
    const orthographic = { xmag: 1, ymag: 1, znear: 0.1, zfar: 9 };
    json.cameras = [{ type: tokens[2], [tokens[2]]: { perspective, orthographic }[tokens[2]] }];
    json.scenes[0].nodes.push(json.nodes.push({ camera: 0 }) - 1);
  } else if (tokens[0] === 'extensions') {
    json.extensions = { KHR_lights_punctual: { lights: [{ type: 'spot', spot: {}, range: 5 }] } };
    json.scenes[0].nodes.push(json.nodes.push({ extensions: { KHR_lights_punctual: { light: 0 } } }) - 1);
  } else if (pointer.includes('Texture/')) {
    Object.assign(json, { textures: [{ source: 0 }], images: [{ uri: PIXEL }] });
  }
  tokens.slice(0, -1).reduce((at, key) => (at[key] ??= key.endsWith('Texture') ? { index: 0 } : {}), json);
  json.extensionsUsed = ['KHR_animation_pointer', ...tokens.filter((key) => /^(KHR|EXT)_/.test(key))];
  const isFlag = pointer.endsWith('visible');
  const rotations = pointer === '/nodes/0/rotation' && [0, 0, 0, 1, 0, 0.6, 0, 0.8];
  const count = pointer.endsWith('weights') ? 2 : width;
  const values = rotations || [...Array(count).fill(isFlag ? 0 : 0.25), ...Array(count).fill(isFlag ? 1 : 0.5)];
  const target = { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } };
  const output = model.accessor(values, width, isFlag ? { componentType: 5121 } : {});
  model.animate(target, model.accessor([0, 2], 1), output, isFlag ? 'STEP' : 'LINEAR');
  return model.glb();
}

// Every vertex has equal weights on `count` joints. The last stands at x = count, so the first vertex is at x = 1.
export function influenceModel(count) {
  const model = new Model();
  const { json, primitive } = model;
  const joints = [...Array(count).keys()];
  for (let set = 0; 4 * set < count; set++) {
    const slots = [...Array(12).keys()].map((i) => 4 * set + (i % 4));
    const used = (value) => slots.map((slot) => (slot < count ? value(slot) : 0));
    primitive.attributes[`JOINTS_${set}`] = model.accessor(used(Number), 4, { componentType: 5121 });
    primitive.attributes[`WEIGHTS_${set}`] = model.accessor(used(() => 1 / count), 4);
  }
  json.nodes[0].skin = 0;
  json.skins = [{ joints: joints.map((joint) => joint + 1) }];
  json.nodes.push(...joints.map((joint) => ({ translation: [joint === count - 1 ? count : 0, 0, 0] })));
  json.scenes[0].nodes.push(json.nodes.push({ children: json.skins[0].joints }) - 1);
  return model.glb();
}
