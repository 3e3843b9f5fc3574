// Files in memory, as a System. Its root is the working folder, and no path leads out of it.
import { fail } from './wasi.js';

/**
 * What a file holds. A Uint8Array is one, and so is anything that reads a part on request.
 * @typedef {{ length: number, subarray(start: number, end: number): Uint8Array }} Content
 * @typedef {{ inode: bigint, content?: Content, written?: Uint8Array[], children?: Map<string, Entry> }} Entry
 */

const LARGEST_READ = 1 << 24;

/** @param {string} path */
function partsOf(path) {
  const parts = [];
  for (const part of path.split('/')) {
    if (part === '..') parts.pop();
    else if (part && part !== '.') parts.push(part);
  }
  return parts;
}

/** @param {Uint8Array[]} pieces */
function join(pieces) {
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  pieces.reduce((start, piece) => (whole.set(piece, start), start + piece.length), 0);
  return whole;
}

/** @param {Entry} entry @returns {import('./wasi.js').Facts} */
function factsOf({ inode, content, children }) {
  const modified = BigInt(Date.now()) * 1_000_000n;
  return { kind: children ? 'folder' : 'file', size: BigInt(content?.length ?? 0), device: 1n, inode, modified };
}

/** @param {Entry} entry @returns {import('./wasi.js').OpenFile} */
function reader(entry) {
  let position = 0;
  return {
    facts: () => factsOf(entry),
    read(into) {
      const content = entry.content ?? fail('EISDIR');
      const part = content.subarray(position, position + Math.min(into.length, LARGEST_READ));
      into.set(part);
      position += part.length;
      return part.length;
    },
  };
}

/** @param {Entry} entry @returns {import('./wasi.js').OpenFile} */
function writer(entry) {
  /** @type {Uint8Array[]} */
  const pieces = (entry.written = []);
  return {
    facts: () => factsOf(entry),
    write: (bytes) => void pieces.push(bytes.slice()),
    close: () => void (entry.content = join(pieces.splice(0))),
  };
}

/** @typedef {import('./wasi.js').System} System @implements {System} */
export class MemorySystem {
  #inodes = 0n;
  #root = this.#entry({ children: new Map() });
  #streams = [this.#entry({}), this.#entry({})];
  /** @type {Record<string, string>} */
  environment = {};
  stdout = writer(this.#streams[0]);
  stderr = writer(this.#streams[1]);

  /** @param {Iterable<[string, Content]>} files By path. */
  constructor(files) {
    for (const [path, content] of files) {
      const parts = partsOf(path);
      const name = parts.pop() ?? '';
      let folder = this.#root;
      for (const part of parts) {
        if (!folder.children?.get(part)?.children) folder.children?.set(part, this.#entry({ children: new Map() }));
        folder = folder.children?.get(part) ?? folder;
      }
      folder.children?.set(name, this.#entry({ content }));
    }
  }

  /** @param {Omit<Entry, 'inode'>} fields @returns {Entry} */
  #entry(fields) {
    return { inode: ++this.#inodes, ...fields };
  }

  /** @param {string[]} parts */
  #find(parts) {
    return parts.reduce((entry, part) => (entry.children ?? fail('ENOTDIR')).get(part) ?? fail('ENOENT'), this.#root);
  }

  /** The entries of the folder that holds `path`, and its name among them. @param {string} path */
  #place(path) {
    const parts = partsOf(path);
    const name = parts.pop() ?? fail('EISDIR');
    return { siblings: this.#find(parts).children ?? fail('ENOTDIR'), name };
  }

  /** @param {string} path @param {import('./wasi.js').Mode} mode */
  open(path, mode) {
    if (mode === 'r') return reader(this.#find(partsOf(path)));
    const { siblings, name } = this.#place(path);
    if (siblings.get(name)?.children) fail('EISDIR');
    if (siblings.has(name) && mode !== 'w') fail('EEXIST');
    const entry = this.#entry({ content: new Uint8Array() });
    siblings.set(name, entry);
    return writer(entry);
  }

  /** @param {string} path */
  facts(path) {
    return factsOf(this.#find(partsOf(path)));
  }

  /** @param {string} path */
  list(path) {
    return [...(this.#find(partsOf(path)).children ?? fail('ENOTDIR')).keys()];
  }

  /** @param {string} path */
  realPath(path) {
    this.access(path);
    return `/${partsOf(path).join('/')}`;
  }

  /** @param {string} path */
  access(path) {
    this.#find(partsOf(path));
  }

  /** @param {string} path */
  makeFolder(path) {
    const { siblings, name } = this.#place(path);
    if (siblings.has(name)) fail('EEXIST');
    siblings.set(name, this.#entry({ children: new Map() }));
  }

  /** @param {string} path */
  remove(path) {
    const { siblings, name } = this.#place(path);
    if (!siblings.delete(name)) fail('ENOENT');
  }

  /** @param {string} from @param {string} to */
  rename(from, to) {
    const entry = this.#find(partsOf(from));
    const { siblings, name } = this.#place(to);
    this.remove(from);
    siblings.set(name, entry);
  }

  /** All that was written: the text of the two streams, and the files by path. */
  results() {
    const [stdout, stderr] = this.#streams.map((entry) => new TextDecoder().decode(join(entry.written ?? [])));
    /** @type {Record<string, Uint8Array<ArrayBuffer>>} */
    const files = Object.create(null);
    /** @type {[string, Entry][]} */
    const pending = [...(this.#root.children ?? [])];
    for (const [path, entry] of pending) {
      if (entry.written) files[path] = /** @type {Uint8Array<ArrayBuffer>} */ (entry.content);
      for (const [name, child] of entry.children ?? []) pending.push([`${path}/${name}`, child]);
    }
    return { stdout, stderr, files };
  }
}
