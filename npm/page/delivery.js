// Sorts the files of one drop into models, profiles, and files that an open model lacks.
import { inBackground } from './background.js';
import { isBufferOrImage, isModel, isProfile, isZip } from './paths.js';

/** @typedef {import('./types.js').GivenFile} GivenFile @typedef {import('./types.js').Model} Model */

/** @param {GivenFile} file */
const isLoose = ({ path }) => !path.includes('/');

/** @param {GivenFile[]} files @returns {Model[]} */
function modelsAmong(files) {
  const paths = files.map(({ path }) => path).filter(isModel);
  return paths.sort(new Intl.Collator(undefined, { numeric: true }).compare).map((path) => ({ path, files }));
}

/** @param {Model} model */
function modifiedTime({ path, files }) {
  const blob = files.find((file) => file.path === path)?.blob;
  return blob instanceof File ? blob.lastModified : 0;
}

/**
 * @param {GivenFile[]} given
 * @returns {Promise<{ models: Model[], areRevisions: boolean, profiles: GivenFile[], parts: GivenFile[] }>}
 *   Two revisions come with the older first.
 */
export async function sortDelivery(given) {
  // Two revisions of one name, from two folders, each get the drop's files without the other.
  const models = modelsAmong(given).map(({ path, files }, i, all) => {
    const copies = files.filter((file) => file.path === path);
    const own = copies[i - all.findIndex((model) => model.path === path)];
    return { path, files: copies.length > 1 ? [...files.filter((file) => file.path !== path), own] : files };
  });
  const zips = given.filter((file) => isZip(file.path) && (!models.length || isLoose(file)));
  for (const zip of zips) models.push(...modelsAmong(await inBackground('listZip', zip)));
  const loose = given.filter(isLoose);
  const profiles = loose.filter(({ path }) => isProfile(path));
  const parts = models.length ? [] : given.filter(({ path }) => isBufferOrImage(path));
  if (!models.length && !profiles.length && !parts.length) {
    const isOneFile = given.length === 1 && loose.length === 1 && !zips.length;
    const subject = isOneFile ? `${given[0].path} is not a glTF file` : `There is no glTF file in ${zips[0]?.path ?? 'what you gave'}`;
    throw new Error(`${subject}. sinew reads .glb, .gltf, .vrm and .vrma files, alone or in a folder or a zip.`);
  }
  const areRevisions = models.length === 2 && loose.filter(({ path }) => isModel(path) || isZip(path)).length === 2;
  if (areRevisions) models.sort((a, b) => modifiedTime(a) - modifiedTime(b));
  return { models, areRevisions, profiles, parts };
}
