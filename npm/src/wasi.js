// The system calls of the module, which are those of WASI preview 1, over a disk or over files in memory.
import { encoder } from './heap.js';

/**
 * @typedef {object} Facts
 * @property {'file' | 'folder' | 'link' | 'other'} kind
 * @property {bigint} size
 * @property {bigint} device
 * @property {bigint} inode
 * @property {bigint} modified Nanoseconds since 1970.
 *
 * @typedef {object} OpenFile
 * @property {() => Facts} facts
 * @property {(into: Uint8Array) => number} [read]
 * @property {(bytes: Uint8Array) => void} [write] Writes all of them, and keeps no reference.
 * @property {() => void} [close]
 * @property {() => boolean} [isTerminal]
 *
 * @typedef {'r' | 'w' | 'wx' | 'a'} Mode As for fopen.
 *
 * A failure throws an error whose `code` is the name of an errno, as in Node.
 * @typedef {object} System
 * @property {Record<string, string | undefined>} environment
 * @property {OpenFile} stdout
 * @property {OpenFile} stderr
 * @property {(path: string, mode: Mode, mayWait: boolean) => OpenFile} open `mayWait` is for a pipe's writer.
 * @property {(path: string, followLink: boolean) => Facts} facts
 * @property {(path: string) => string[]} list
 * @property {(path: string) => string} realPath With `/` between its parts.
 * @property {(path: string, forWriting: boolean) => void} access
 * @property {(path: string) => void} makeFolder
 * @property {(path: string) => void} remove
 * @property {(from: string, to: string) => void} rename
 *
 * @typedef {OpenFile & { path?: string, names?: string[] }} Descriptor
 */

/** @type {Record<string, number>} */
const ERRNO = {
  EACCES: 2, EBADF: 8, EBUSY: 10, EDQUOT: 19, EEXIST: 20, EFBIG: 22, EINVAL: 28, EIO: 29, EISDIR: 31, ELOOP: 32,
  EMFILE: 33, ENAMETOOLONG: 37, ENOENT: 44, ENOMEM: 48, ENOSPC: 51, ENOTDIR: 54, ENOTSUP: 58, EPERM: 63, EPIPE: 64,
  EROFS: 69, ESPIPE: 70,
};
const FILE_TYPES = { other: 0, terminal: 2, folder: 3, file: 4, link: 7 };
const [OPEN_CREATE, OPEN_FOLDER, OPEN_EXCLUSIVE, APPEND, NONBLOCK] = [1, 2, 4, 1, 4];
const [ALL_RIGHTS, SEEK_RIGHTS] = [(1n << 30n) - 1n, 0b100100n];
const WORKING_FOLDER = 3; // As in wasm/system.c.
const ENTRY_HEAD_BYTES = 24;

/** @param {string} code @returns {never} */
export function fail(code) {
  throw Object.assign(new Error(code), { code });
}

/**
 * Makes each call return 0, or the errno of what it throws.
 * @param {Record<string, (...parameters: any[]) => void>} calls
 */
function returningErrno(calls) {
  /** @param {(...parameters: any[]) => void} call */
  const wrap = (call) => (/** @type {unknown[]} */ ...parameters) => {
    try {
      call(...parameters);
      return 0;
    } catch (error) {
      const { code } = /** @type {{ code?: unknown }} */ (error);
      if (typeof code === 'string') return ERRNO[code] ?? ERRNO.EIO;
      throw error;
    }
  };
  return Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, wrap(call)]));
}

/** @param {DataView} out @param {Facts} facts */
function putFacts(out, facts) {
  const words = [facts.device, facts.inode, BigInt(FILE_TYPES[facts.kind]), 1n, facts.size];
  [...words, facts.modified, facts.modified, facts.modified].forEach((word, i) => out.setBigUint64(8 * i, word, true));
}

/** Fills `out` with the entries from `first`, of which the last may be cut short. Returns the bytes written.
 * @param {Uint8Array} out @param {string[]} names @param {number} first */
function putEntries(out, names, first) {
  let size = 0;
  for (let index = first; index < names.length && size < out.length; index++) {
    const name = encoder.encode(names[index]);
    const entry = new Uint8Array(ENTRY_HEAD_BYTES + name.length);
    const head = new DataView(entry.buffer);
    head.setBigUint64(0, BigInt(index + 1), true);
    head.setBigUint64(8, 1n, true); // An inode of 0 would have libc look it up.
    head.setUint32(16, name.length, true);
    entry.set(name, ENTRY_HEAD_BYTES);
    const part = entry.subarray(0, out.length - size);
    out.set(part, size);
    size += part.length;
  }
  return size;
}

/** @param {import('./heap.js').Heap} heap @param {System} system */
export function systemImports(heap, system) {
  /** @param {string} path @returns {Descriptor} */
  const folder = (path) => ({ path, facts: () => system.facts(path, true) });
  /** @type {(Descriptor | undefined)[]} */
  const descriptors = [undefined, system.stdout, system.stderr, folder('.')];
  const variables = Object.entries(system.environment).map(([name, value]) => encoder.encode(`${name}=${value}\0`));

  /** @param {number} fd */
  const at = (fd) => descriptors[fd] ?? fail('EBADF');
  /** @param {number} address @param {number} value */
  const put = (address, value) => heap.view(address).setUint32(0, value, true);
  /** @param {number} fd @param {number} address @param {number} size */
  const pathAt = (fd, address, size) => (fd === WORKING_FOLDER ? '' : `${at(fd).path}/`) + heap.text(address, size);
  /** @param {number} address @param {number} count */
  const pieces = (address, count) =>
    Array.from({ length: count }, (_, i) => {
      const piece = heap.view(address + 8 * i);
      return heap.bytes(piece.getUint32(0, true), piece.getUint32(4, true));
    }).filter((piece) => piece.length);

  const wasi = returningErrno({
    environ_sizes_get(count, size) {
      put(count, variables.length);
      put(size, variables.reduce((sum, variable) => sum + variable.length, 0));
    },
    environ_get(table, text) {
      for (const [i, variable] of variables.entries()) {
        put(table + 4 * i, text);
        heap.bytes(text, variable.length).set(variable);
        text += variable.length;
      }
    },
    clock_time_get(clock, _precision, out) {
      const milliseconds = clock === 0 ? Date.now() : performance.now();
      heap.view(out).setBigUint64(0, BigInt(Math.round(milliseconds * 1e6)), true);
    },
    sched_yield() {},
    proc_exit(status) {
      throw new Error(`the module ended with status ${status}`);
    },
    path_open(fd, _lookup, address, size, how, _rights, _inherited, flags, out) {
      const path = pathAt(fd, address, size);
      const mode = !(how & OPEN_CREATE) ? 'r' : how & OPEN_EXCLUSIVE ? 'wx' : flags & APPEND ? 'a' : 'w';
      const isFolder = mode === 'r' && system.facts(path, true).kind === 'folder';
      if (how & OPEN_FOLDER && !isFolder) fail('ENOTDIR');
      put(out, descriptors.push(isFolder ? folder(path) : system.open(path, mode, !(flags & NONBLOCK))) - 1);
    },
    path_filestat_get: (fd, lookup, address, size, out) =>
      putFacts(heap.view(out), system.facts(pathAt(fd, address, size), Boolean(lookup))),
    path_create_directory: (fd, address, size) => system.makeFolder(pathAt(fd, address, size)),
    path_unlink_file: (fd, address, size) => system.remove(pathAt(fd, address, size)),
    path_remove_directory: () => fail('ENOTDIR'), // remove() tries this too, and is only given files.
    path_link: () => fail('ENOTSUP'), // Only for Linux's unnamed files.
    path_rename: (fd, address, size, toFd, toAddress, toSize) =>
      system.rename(pathAt(fd, address, size), pathAt(toFd, toAddress, toSize)),
    fd_close(fd) {
      const file = at(fd);
      descriptors[fd] = undefined;
      file.close?.();
    },
    fd_fdstat_get(fd, out) {
      // To libc, a terminal is a character device that cannot seek.
      const isTerminal = at(fd).isTerminal?.();
      const words = [BigInt(isTerminal ? FILE_TYPES.terminal : 0), ALL_RIGHTS & ~SEEK_RIGHTS, ALL_RIGHTS];
      words.forEach((word, i) => heap.view(out).setBigUint64(8 * i, word, true));
    },
    fd_fdstat_set_flags() {},
    fd_filestat_get: (fd, out) => putFacts(heap.view(out), at(fd).facts()),
    fd_seek: () => fail('ESPIPE'), // The command reads and writes each file from its start to its end.
    fd_read(fd, address, count, out) {
      const read = at(fd).read ?? fail('EISDIR');
      const [first] = pieces(address, count);
      put(out, first ? read(first) : 0);
    },
    fd_write(fd, address, count, out) {
      const write = at(fd).write ?? fail('EBADF');
      let size = 0;
      for (const piece of pieces(address, count)) {
        write(piece);
        size += piece.length;
      }
      put(out, size);
    },
    fd_readdir(fd, address, size, first, out) {
      const open = at(fd);
      open.names ??= system.list(open.path ?? fail('ENOTDIR'));
      put(out, putEntries(heap.bytes(address, size), open.names, Number(first)));
    },
  });
  const host = returningErrno({
    realPath: (path, out, capacity) =>
      heap.putText(system.realPath(heap.text(path)), out, capacity) || fail('ENAMETOOLONG'),
    access: (path, forWriting) => system.access(heap.text(path), Boolean(forWriting)),
  });
  return { wasi, host };
}
