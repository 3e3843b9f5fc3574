// The two WebAssembly files that lie beside the package's code, compiled once.
import { compile } from '#platform';

/** @type {import('./instance.js').Modules | undefined} */
let compiled;

export async function modules() {
  return (compiled ??= {
    sinew: await compile(new URL('sinew.wasm', import.meta.url)),
    draco: await compile(new URL('draco.wasm', import.meta.url)),
  });
}
