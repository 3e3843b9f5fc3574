// In the worker: the bytes of given files. Each is read only if the command opens it.
import { unzipSync } from 'fflate';
import { nameOf } from './paths.js';

/** @typedef {import('./types.js').GivenFile} GivenFile */

/** @param {Blob} blob @param {string} path */
function readBlob(blob, path) {
  try {
    // @ts-expect-error Only a worker has it.
    return new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
  } catch (cause) {
    if (cause instanceof RangeError) throw cause;
    throw new Error(`${path} cannot be read any more. If it was changed or moved, open it again.`, { cause });
  }
}

/**
 * @param {Blob} zip @param {string} path For messages.
 * @param {(entry: import('fflate').UnzipFileInfo) => boolean} filter Chooses what is unpacked.
 */
function unzip(zip, path, filter) {
  if (zip.size >= 2 ** 31) throw new Error(`${path} is too large for the browser's memory. Unpack it, and drop the folder.`);
  const bytes = readBlob(zip, path);
  try {
    return unzipSync(bytes, { filter });
  } catch (cause) {
    if (cause instanceof RangeError) throw cause;
    const reason = /** @type {Error} */ (cause).message;
    throw new Error(`${path} cannot be unpacked (${reason}). The zip may be damaged, or need a password.`, { cause });
  }
}

/** A zip that does not mark its names as UTF-8 gives them byte by byte, and those of macOS are UTF-8 all the same.
 * @param {string} name */
function pathInZip(name) {
  const path = name.replaceAll('\\', '/');
  try {
    return decodeURIComponent(escape(path));
  } catch {
    return path;
  }
}

/** @param {GivenFile} zip @returns {GivenFile[]} */
export function listZip({ path, blob }) {
  /** @type {GivenFile[]} */
  const files = [];
  unzip(blob, path, ({ name, originalSize }) => {
    files.push({ path: pathInZip(name), blob, inZip: { name, size: originalSize } });
    return false;
  });
  return files.filter((file) => nameOf(file.path));
}

/**
 * @param {GivenFile} file @param {(fraction: number) => void} onRead
 * @returns {import('../src/memory.js').Content}
 */
export function contentOf({ path, blob, inZip }, onRead) {
  const length = inZip?.size ?? blob.size;
  /** @type {Uint8Array | undefined} */
  let unpacked;
  return {
    length,
    subarray(start, end) {
      onRead(Math.min(end / length, 1));
      if (!inZip) return readBlob(blob.slice(start, end), path);
      unpacked ??= unzip(blob, path, ({ name }) => name === inZip.name)[inZip.name];
      return unpacked.subarray(start, end);
    },
  };
}
