// Takes files from a drop or a file chooser.

/** @typedef {import('./types.js').GivenFile} GivenFile */

/** @param {FileSystemEntry} entry @returns {Promise<GivenFile[]>} */
async function filesOfEntry(entry) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [{ path: entry.fullPath.slice(1), blob: await new Promise((resolve, reject) => file.file(resolve, reject)) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {GivenFile[][]} */
  const found = [];
  // Each call gives some of the entries, and the last gives none.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return found.flat();
    found.push(...(await Promise.all(entries.map(filesOfEntry))));
  }
}

/** @param {any} handle A FileSystemHandle. @param {string} path @returns {Promise<GivenFile[]>} */
async function filesOfHandle(handle, path) {
  if (handle.kind === 'file') return [{ path, blob: await handle.getFile() }];
  const found = [];
  for await (const [name, child] of handle) found.push(await filesOfHandle(child, `${path}/${name}`));
  return found.flat();
}

/** @param {DataTransferItem & { getAsFileSystemHandle?(): Promise<unknown> }} item @returns {Promise<GivenFile[]>} */
async function filesOfItem(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (!entry?.isDirectory) return file ? [{ path: file.name, blob: file }] : [];
  // In a page from the disk, Chromium reads a folder only by its handle. Other browsers have no handles.
  const files = item.getAsFileSystemHandle?.().then((handle) => filesOfHandle(handle, entry.name)) ?? filesOfEntry(entry);
  return files.catch((cause) => {
    throw new Error(`The browser cannot read the folder ${entry.name} from a drop. Use "Open a folder".`, { cause });
  });
}

// A browser repeats `dragover` at least every 550 ms, and does not always say when a drag has gone.
const DRAG_MILLISECONDS = 600;

/** Runs in the report's frame, which takes every drag over it and is of another origin. */
function announceDrags() {
  for (const type of ['dragenter', 'dragover']) {
    addEventListener(type, (event) => {
      const transfer = /** @type {DragEvent} */ (event).dataTransfer;
      if (!transfer?.types.includes('Files')) return;
      event.preventDefault();
      transfer.dropEffect = 'none'; // Or the browser would open the file in the frame.
      parent.postMessage('dragging', '*');
    });
  }
}

/** Added to a report, this has the page cover it while files are dragged over it. */
export const DRAG_ANNOUNCER = `<script src="data:text/javascript;base64,${btoa(`(${announceDrags})()`)}"></script>`;

/** @param {(files: Promise<GivenFile[]>) => void} receive */
export function acceptDrops(receive) {
  let timer = 0;
  const uncover = () => document.body.classList.remove('dragging');
  const cover = () => {
    document.body.classList.add('dragging');
    clearTimeout(timer);
    timer = window.setTimeout(uncover, DRAG_MILLISECONDS);
  };
  addEventListener('message', ({ data }) => data === 'dragging' && cover());
  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    cover();
  });
  addEventListener('drop', (event) => {
    uncover();
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    receive(Promise.all([...event.dataTransfer.items].map(filesOfItem)).then((lists) => lists.flat()));
  });
}

/** @param {HTMLElement} button @param {HTMLInputElement} chooser @param {(files: GivenFile[]) => void} receive */
export function acceptChoices(button, chooser, receive) {
  button.addEventListener('click', () => chooser.click());
  chooser.addEventListener('change', () => {
    const files = [...(chooser.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, blob: file }));
    chooser.value = ''; // Or choosing the same file again, once it is exported anew, would do nothing.
    if (files.length) receive(files);
  });
}
