// The worker. Its first message is the WebAssembly, and each later one is a job.
import { createJobs } from './jobs.js';

/** @param {string} base64 Of gzip. */
async function compile(base64) {
  const packed = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
  const unpacked = packed.stream().pipeThrough(new DecompressionStream('gzip'));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

/** @param {{ sinew: string, draco: string }} binaries */
async function start({ sinew, draco }) {
  try {
    return createJobs({ sinew: await compile(sinew), draco: await compile(draco) }, (progress) => postMessage({ progress }));
  } catch (cause) {
    throw new Error('This browser cannot run the page, which needs WebAssembly with SIMD. Use a newer one.', { cause });
  }
}

/** @param {unknown} error */
function explain(error) {
  const message = error instanceof Error ? error.message : String(error);
  if (!(error instanceof RangeError) && !/out of memory|\(file_bytes\)/.test(message)) return message;
  return `The file is too large for the browser's memory (${message}). The native sinew command can use more.`;
}

/** @type {Promise<any> | undefined} */
let jobs;
onmessage = async ({ data }) => {
  if (!jobs) {
    jobs = start(data);
    return;
  }
  try {
    postMessage({ result: await (await jobs)[data.job](...data.parameters) });
  } catch (error) {
    postMessage({ problem: explain(error) });
  }
};
