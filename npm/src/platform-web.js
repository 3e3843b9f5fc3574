// What a browser does in its own way. platform-node.js has the same for Node.
import { sha256 as algorithm } from '@noble/hashes/sha2';

/** The browser's own SHA-256 is asynchronous, and C cannot wait for it. */
export const sha256 = () => algorithm.create();

/** @param {Uint8Array} bytes A few thousand at most. */
export const base64 = (bytes) => btoa(Reflect.apply(String.fromCharCode, null, bytes));

/** @param {URL} url */
export async function compile(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}
