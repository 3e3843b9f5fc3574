// What Node does in its own way. platform-web.js has the same for a browser.
import { createRequire } from 'node:module';

// Each module is loaded when it is first needed, as that takes longer than a small review.
const require = createRequire(import.meta.url);

/** @returns {{ update(bytes: Uint8Array): unknown, digest(): Uint8Array }} */
export const sha256 = () => require('node:crypto').createHash('sha256');

/** @param {Uint8Array} bytes */
export const base64 = (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('base64');

/** @param {URL} url */
export const compile = async (url) => new WebAssembly.Module(require('node:fs').readFileSync(url));
