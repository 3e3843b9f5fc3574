// The disk and the standard streams of a Node process, as a System.
import { createRequire } from 'node:module';

// `import` would load all that the module offers, which takes longer than a small review.
const require = createRequire(import.meta.url);
/** @type {typeof import('node:fs')} */
const fs = require('node:fs');

const LARGEST_READ = 1 << 30;

/** @param {import('node:fs').BigIntStats} stats @returns {import('./wasi.js').Facts} */
function factsOf(stats) {
  const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : stats.isSymbolicLink() ? 'link' : 'other';
  return { kind, size: stats.size, device: stats.dev, inode: stats.ino, modified: stats.mtimeNs };
}

/** @param {number} fd @param {Uint8Array} bytes */
function writeAll(fd, bytes) {
  for (let done = 0; done < bytes.length; ) {
    try {
      done += fs.writeSync(fd, bytes, done);
    } catch (error) {
      // A parent may have left a pipe non-blocking, and then its reader needs time.
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** @param {number} fd @returns {import('./wasi.js').OpenFile} */
function openFile(fd) {
  return {
    facts: () => factsOf(fs.fstatSync(fd, { bigint: true })),
    read: (into) => fs.readSync(fd, into, 0, Math.min(into.length, LARGEST_READ), null),
    write: (bytes) => writeAll(fd, bytes),
    close: () => fs.closeSync(fd),
  };
}

/** @param {number} fd @param {'stdout' | 'stderr'} name @returns {import('./wasi.js').OpenFile} */
function standardStream(fd, name) {
  if (!require('node:tty').isatty(fd)) return openFile(fd);
  // Only this way does the console of Windows show UTF-8.
  return { ...openFile(fd), isTerminal: () => true, write: (bytes) => void process[name].write(bytes.slice()) };
}

/** @returns {import('./wasi.js').System} */
export function disk() {
  return {
    environment: process.env,
    stdout: standardStream(1, 'stdout'),
    stderr: standardStream(2, 'stderr'),
    open(path, mode, mayWait) {
      // An exclusive file is a temporary, which stays private until it is renamed.
      const flags = mode === 'r' && !mayWait ? fs.constants.O_RDONLY | fs.constants.O_NONBLOCK : mode;
      return openFile(fs.openSync(path, flags, mode === 'wx' ? 0o600 : 0o666));
    },
    facts: (path, followLink) => factsOf((followLink ? fs.statSync : fs.lstatSync)(path, { bigint: true })),
    list: (path) => fs.readdirSync(path),
    realPath(path) {
      const real = fs.realpathSync.native(path);
      return process.platform === 'win32' ? real.replaceAll('\\', '/') : real;
    },
    access: (path, forWriting) => fs.accessSync(path, forWriting ? fs.constants.W_OK : fs.constants.F_OK),
    makeFolder: (path) => fs.mkdirSync(path),
    remove: (path) => fs.unlinkSync(path),
    rename(from, to) {
      const mode = fs.statSync(to, { throwIfNoEntry: false })?.mode ?? 0o666 & ~process.umask();
      try {
        fs.chmodSync(from, mode & 0o777);
      } catch {
        // Some file systems have no modes, and the content matters more.
      }
      fs.renameSync(from, to);
    },
  };
}

/**
 * The command finds a file's folder by `/`, which Windows takes too. A word is a path if its folder exists, so the
 * name of an animation keeps its backslashes.
 * @param {string} word
 */
export function withForwardSlashes(word) {
  const folder = /^(?:--[\w-]+=)?(.*\\)/s.exec(word)?.[1];
  return folder && fs.existsSync(folder) ? word.replaceAll('\\', '/') : word;
}
