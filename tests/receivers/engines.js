// Each engine loads a GLB without a screen. `sample` gives the subject's path at a time of the first clip.
import { createRequire } from 'node:module';
import { AnimationMixer, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const require = createRequire(import.meta.url);
const BABYLON = require('babylonjs');
require('babylonjs-loaders');
BABYLON.Logger.LogLevels = BABYLON.Logger.NoneLogLevel;

export async function three(glb) {
  const loader = new GLTFLoader().register(() => ({ name: 'no images', loadTexture: async () => null }));
  const { scene, animations } = await loader.parseAsync(Uint8Array.from(glb).buffer, '');
  const node = scene.getObjectByName('subject');
  return {
    hasChannel: animations[0]?.tracks.length > 0,
    sample(path, seconds) {
      const mixer = new AnimationMixer(scene);
      mixer.clipAction(animations[0]).play();
      mixer.setTime(seconds);
      const { position, quaternion, scale, morphTargetInfluences } = node;
      return [...{ translation: position, rotation: quaternion, scale, weights: morphTargetInfluences }[path]];
    },
    firstVertexX() {
      scene.updateMatrixWorld(true);
      return node.getVertexPosition(0, new Vector3()).x;
    },
  };
}

export async function babylon(glb) {
  const scene = new BABYLON.Scene(new BABYLON.NullEngine());
  scene.useRightHandedSystem = true;
  const gltf = { animationStartMode: 0 };
  await BABYLON.AppendSceneAsync(Uint8Array.from(glb), scene, { pluginExtension: '.glb', pluginOptions: { gltf } });
  const node = scene.getMeshByName('subject');
  const [group] = scene.animationGroups;
  return {
    hasChannel: group?.targetedAnimations.length > 0,
    sample(path, seconds) {
      group.start();
      group.goToFrame(60 * seconds);
      const { position, rotationQuaternion, scaling, morphTargetManager } = node;
      if (path === 'weights') return [0, 1].map((i) => morphTargetManager.getTarget(i).influence);
      return { translation: position, rotation: rotationQuaternion, scale: scaling }[path].asArray();
    },
    firstVertexX() {
      node.skeleton.prepare(true);
      return node.getPositionData(true)[0];
    },
  };
}
