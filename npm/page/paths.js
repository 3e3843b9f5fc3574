// What the path of a given file says.

/** @param {string} path */
export const nameOf = (path) => path.slice(path.lastIndexOf('/') + 1);

/** With its final slash, or ''. @param {string} path */
export const folderOf = (path) => path.slice(0, path.lastIndexOf('/') + 1);

/** macOS leaves a `._` file beside each file in a zip. @param {string} path */
export const isModel = (path) => /\.(gltf|glb|vrma?)$/i.test(path) && !nameOf(path).startsWith('._');

/** @param {string} path */
export const isBufferOrImage = (path) => /\.(bin|png|jpe?g|webp|ktx2)$/i.test(path);

/** @param {string} path */
export const isZip = (path) => /\.zip$/i.test(path);

/** @param {string} path */
export const isProfile = (path) => /\.json$/i.test(path);
