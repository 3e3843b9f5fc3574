// Runs one job at a time in the worker, and shows its progress.
import { byId } from './elements.js';

/** @typedef {import('./types.js').Jobs} Jobs */

/** A job was stopped, or a newer one took its place. */
export class Stopped extends Error {}

const source = new Blob([Uint8Array.from(atob(byId('worker').textContent), (letter) => letter.charCodeAt(0))], {
  type: 'text/javascript',
});
const address = URL.createObjectURL(source);

/** @type {Worker | undefined} */
let worker;
/** Ends the job that is running. @type {((error: Error) => void) | undefined} */
let abandon;

/** @param {import('./types.js').Progress} progress */
function show({ step, fraction }) {
  byId('step').textContent = step;
  if (fraction === undefined) byId('progress').removeAttribute('value');
  else byId('progress').setAttribute('value', String(fraction));
}

function startWorker() {
  const started = new Worker(address);
  started.postMessage({ sinew: byId('sinew').textContent, draco: byId('draco').textContent });
  return started;
}

/** The command cannot be interrupted, so its worker ends, and the next job starts another. */
export function stop() {
  abandon?.(new Stopped());
}

/**
 * @template {keyof Jobs} Job
 * @param {Job} job @param {Parameters<Jobs[Job]>} parameters
 * @returns {Promise<Awaited<ReturnType<Jobs[Job]>>>}
 */
export function inBackground(job, ...parameters) {
  stop();
  const running = (worker ??= startWorker());
  show({ step: 'Starting' });
  byId('work').hidden = false;
  return new Promise((resolve, reject) => {
    const finish = () => {
      abandon = undefined;
      byId('work').hidden = true;
    };
    abandon = (error) => {
      running.onmessage = running.onerror = null;
      running.terminate();
      worker = undefined;
      finish();
      reject(error);
    };
    running.onerror = (event) => abandon?.(new Error(`The work stopped: ${event.message ?? 'the browser gave no reason'}`));
    running.onmessage = ({ data }) => {
      if (data.progress) show(data.progress);
      else if ('problem' in data) abandon?.(new Error(data.problem)); // That also gives its memory back.
      else {
        finish();
        resolve(data.result);
      }
    };
    running.postMessage({ job, parameters });
  });
}
