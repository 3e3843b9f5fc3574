// The dialog that chooses repairs, and downloads the result.
import { html } from '../../web/report/dom.js';
import { inBackground, Stopped } from './background.js';
import { byId, download, input } from './elements.js';

/** @typedef {import('./types.js').Repair} Repair @typedef {import('./types.js').Model} Model */

const EFFECTS = {
  safe: 'Always repaired, as playback stays the same.',
  mistake: 'The repair changes playback.',
  bake: 'The repair rewrites cubic curves as LINEAR keys.',
};

const dialog = /** @type {HTMLDialogElement} */ (document.getElementById('fix'));
byId('close-fix').addEventListener('click', () => dialog.close());

/** @param {string} text */
function say(text) {
  Object.assign(byId('fix-result'), { textContent: text, hidden: !text });
}

/** @param {Model} model @param {Repair[]} repairs @param {(fixed: Model) => void} onFixed */
export function offerFix(model, repairs, onFixed) {
  const boxes = repairs.map(({ kind, code }) =>
    html('input', { type: 'checkbox', value: code, checked: kind === 'safe', disabled: kind === 'safe' }));
  const rows = repairs.map(({ kind, code, message, count }, i) =>
    html('label', {}, boxes[i], html('strong', {}, count > 1 ? `${code}, ${count} times` : code),
      html('small', {}, `${count > 1 ? 'The first: ' : ''}${message}.`), html('small', {}, EFFECTS[kind])));
  const chosen = () => repairs.filter((_, i) => boxes[i].checked);
  const update = () => {
    byId('fps-field').hidden = input('fps').disabled = !chosen().some(({ needsFps }) => needsFps);
    input('apply-fix').disabled = !chosen().length;
  };

  byId('fix-title').textContent = `Fix ${model.path}`;
  byId('repairs').replaceChildren(...rows);
  byId('repairs').onchange = update;
  byId('fix-form').onsubmit = async (event) => {
    event.preventDefault();
    say('Working on it.');
    try {
      const { file, account } = await inBackground('fix', model, chosen(), input('fps').value);
      download(file.path, file.blob);
      say(account);
      onFixed({ path: file.path, files: [file] });
    } catch (error) {
      if (!(error instanceof Stopped)) say(`Nothing was written. ${/** @type {Error} */ (error).message}`);
    }
  };
  update();
  say('');
  dialog.showModal();
}
