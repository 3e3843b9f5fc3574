// In the worker: each job of the page, as calls of the command.
import { runCommand } from '../src/instance.js';
import { MemorySystem } from '../src/memory.js';
import { contentOf, listZip } from './contents.js';
import { nameOf } from './paths.js';

/** @typedef {import('./types.js').GivenFile} GivenFile @typedef {import('./types.js').Repair} Repair */
/** @typedef {import('../src/types.js').Finding} Finding */

const [PAGE, FINDINGS] = ['.sinew-report.html', '.sinew-report.json'];
// The user gave all of the files, so a URI may reach any of them.
const WHOLE_DELIVERY = '--root=.';

/** @param {Uint8Array<ArrayBuffer>} bytes */
const asPage = (bytes) => new Blob([bytes], { type: 'text/html' });

/** One for each code, read from the call that each finding suggests. @param {Finding[]} findings */
function repairsOf(findings) {
  /** @type {Map<string, Repair>} */
  const repairs = new Map();
  for (const { code, message, command } of findings) {
    if (typeof command !== 'string') continue;
    const needsFps = command.endsWith(' --fps N');
    const isNamed = needsFps || command.endsWith(` --code ${code}`);
    const kind = command.startsWith('sinew bake ') ? 'bake' : isNamed ? 'mistake' : 'safe';
    const repair = repairs.get(code) ?? { kind, code, message, count: 0, needsFps };
    repairs.set(code, { ...repair, count: repair.count + 1, needsFps: needsFps || repair.needsFps });
  }
  return [...repairs.values()];
}

/** @param {string} path @param {Finding[]} findings */
function problemOf(path, findings) {
  const missing = findings.filter(({ code, severity }) => code === 'IO_ERROR' && severity === 'error');
  if (missing.length) {
    return `${path}: ${missing[0].message}. Drop that file here, or the whole folder.`;
  }
  const [worst] = findings;
  const isUnread = worst?.severity === 'error' && worst.pass === 'file' && worst.pointer === '';
  return isUnread ? `${path} cannot be read as glTF: ${worst.message}.` : '';
}

/**
 * @param {import('../src/instance.js').Modules} modules
 * @param {(progress: import('./types.js').Progress) => void} report
 * @returns {import('./types.js').Jobs}
 */
export function createJobs(modules, report) {
  /** @param {string} step @param {string[]} words @param {GivenFile[]} files */
  async function call(step, words, files) {
    /** @param {string} path @returns {(fraction: number) => void} */
    const onRead = (path) => (fraction) => report(fraction < 1 ? { step: `Reading ${path}`, fraction } : { step });
    report({ step });
    const system = new MemorySystem(files.map((file) => [file.path, contentOf(file, onRead(file.path))]));
    const status = await runCommand(modules, system, words);
    const results = system.results();
    // `diff` gives 2 with a page too, when it cannot rule out a difference.
    if (status > 1 && !results.files[PAGE]) throw new Error(results.stderr.replace(/^sinew: (error: )?/gm, '').trim());
    return results;
  }

  return {
    async profiles() {
      const { stdout } = await call('Starting', ['explain'], []);
      return /^Built-in profiles: (.*)/ms.exec(stdout)?.[1].match(/[^\s,]+/g) ?? [];
    },

    async listZip(zip) {
      report({ step: `Opening ${zip.path}` });
      return listZip(zip);
    },

    async review({ path, files }, profile) {
      const isFile = typeof profile !== 'string';
      const choice = profile ? [`--profile=${isFile ? profile.path : profile}`] : [];
      const words = ['review', '-q', WHOLE_DELIVERY, ...choice, '-o', PAGE, '--also', FINDINGS, '--', path];
      const written = (await call(`Reviewing ${path}`, words, isFile ? [...files, profile] : files)).files;
      const [{ findings }] = JSON.parse(new TextDecoder().decode(written[FINDINGS])).files;
      return { page: asPage(written[PAGE]), repairs: repairsOf(findings), problem: problemOf(path, findings) };
    },

    async compare(earlier, later) {
      /** @param {string} folder @param {GivenFile[]} files */
      const within = (folder, files) => files.map((file) => ({ ...file, path: `${folder}/${file.path}` }));
      const words = ['diff', '-q', WHOLE_DELIVERY, '-o', PAGE, `before/${earlier.path}`, `after/${later.path}`];
      const files = [...within('before', earlier.files), ...within('after', later.files)];
      const written = (await call(`Comparing ${earlier.path} with ${later.path}`, words, files)).files;
      return { page: asPage(written[PAGE]), repairs: [], problem: '' };
    },

    async fix(model, repairs, fps) {
      const out = nameOf(model.path).replace(/\.\w+$/, '.fixed$&');
      /** @param {string} step @param {string[]} words @param {import('./types.js').Model} from */
      async function write(step, words, from) {
        const { stdout, files } = await call(step, [...words, '-q', WHOLE_DELIVERY, `--output=${out}`, '--', from.path], from.files);
        return { file: { path: out, blob: new Blob([files[out]]) }, account: stdout };
      }
      const codes = repairs.filter(({ kind }) => kind === 'mistake').map(({ code }) => `--code=${code}`);
      const words = ['fix', ...codes, ...(repairs.some(({ needsFps }) => needsFps) ? [`--fps=${fps}`] : [])];
      const fixed = await write(`Fixing ${model.path}`, words, model);
      if (!repairs.some(({ kind }) => kind === 'bake')) return fixed;
      const source = { ...fixed.file, path: nameOf(model.path) }; // `bake` does not replace its input.
      const baked = await write(`Baking ${model.path}`, ['bake'], { path: source.path, files: [source] });
      return { file: baked.file, account: `${fixed.account}\n${baked.account}` };
    },
  };
}
