// The elements of page.html.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement & { textContent: string }} */ (document.getElementById(id));

/** @param {string} id */
export const input = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export const select = (id) => /** @type {HTMLSelectElement} */ (document.getElementById(id));

const DOWNLOAD_MILLISECONDS = 60_000;

/** @param {string} name @param {Blob} blob */
export function download(name, blob) {
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MILLISECONDS);
}
