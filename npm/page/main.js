// The page: what is open, what is chosen, and the report on it.
import { html } from '../../web/report/dom.js';
import { inBackground, stop, Stopped } from './background.js';
import { sortDelivery } from './delivery.js';
import { acceptChoices, acceptDrops, DRAG_ANNOUNCER } from './drop.js';
import { byId, download, input, select } from './elements.js';
import { offerFix } from './fix.js';
import { folderOf, nameOf } from './paths.js';

/** @typedef {import('./types.js').GivenFile} GivenFile @typedef {import('./types.js').Model} Model */

// Each has the order of its list on the page. That of the earlier revision starts with "Nothing".
/** @type {Model[]} */
const models = [];
/** @type {(string | GivenFile)[]} */
const profiles = [''];
const lists = { model: select('model'), earlier: select('earlier'), profile: select('profile') };
lists.earlier.add(new Option('Nothing', ''));

/** Runs a task, and shows why it failed. @param {() => Promise<void>} task */
async function attempt(task) {
  try {
    await task();
  } catch (error) {
    if (!(error instanceof Stopped)) byId('problem').textContent = /** @type {Error} */ (error).message;
  }
}

/** Shows a page that the command wrote, or without one the welcome. @param {Blob} [page] */
function showPage(page) {
  const old = document.querySelector('iframe');
  if (old) URL.revokeObjectURL(old.src);
  old?.remove();
  byId('welcome').hidden = Boolean(page);
  if (!page) return;
  const src = URL.createObjectURL(new Blob([page, DRAG_ANNOUNCER], { type: page.type }));
  byId('welcome').after(html('iframe', { title: 'The report', src }));
}

async function showReport() {
  const model = models[lists.model.selectedIndex];
  if (lists.earlier.selectedIndex === lists.model.selectedIndex + 1) lists.earlier.selectedIndex = 0;
  const earlier = models[lists.earlier.selectedIndex - 1];
  for (const option of lists.earlier.options) option.disabled = option.index === lists.model.selectedIndex + 1 && Boolean(model);
  lists.profile.disabled = Boolean(earlier);
  byId('problem').textContent = '';
  if (!model) return;

  // The old report goes first, so that it is never taken for that of the new choice.
  byId('save').hidden = byId('open-fix').hidden = true;
  showPage();
  byId('welcome').hidden = true;
  const job = earlier
    ? inBackground('compare', earlier, model)
    : inBackground('review', model, profiles[lists.profile.selectedIndex]);
  const { page, repairs, problem } = await job.catch((error) => {
    if (byId('work').hidden) showPage();
    throw error;
  });
  showPage(page);
  byId('problem').textContent = problem;
  byId('save').hidden = false;
  byId('save').onclick = () => download(`${nameOf(model.path)}.${earlier ? 'diff' : 'review'}.html`, page);
  byId('open-fix').hidden = !repairs.length;
  byId('open-fix').onclick = () => offerFix(model, repairs, addModel);
}

/** @param {Model} model */
function addModel(model) {
  const copy = models.filter(({ path }) => path === model.path).length + 1;
  const label = copy > 1 ? `${model.path} (${copy})` : model.path;
  models.push(model);
  lists.model.add(new Option(label));
  lists.earlier.add(new Option(label));
  byId('model-field').hidden = false;
  byId('earlier-field').hidden = models.length < 2;
}

/** One of the same name is replaced, as that is its next edit. @param {string | GivenFile} profile */
function addProfile(profile) {
  const name = typeof profile === 'string' ? profile : profile.path;
  const option = [...lists.profile.options].find(({ value }) => value === name) ?? lists.profile.appendChild(new Option(name));
  profiles[option.index] = profile;
  return option;
}

/** Puts buffers and images beside the chosen model. @param {GivenFile[]} parts */
function addParts(parts) {
  const model = models[lists.model.selectedIndex];
  if (!model) throw new Error(`${parts[0].path} is a part of a model. Drop it together with its .gltf file.`);
  model.files = [...model.files, ...parts.map((part) => ({ ...part, path: folderOf(model.path) + part.path }))];
}

/** @param {GivenFile[] | Promise<GivenFile[]>} files */
function open(files) {
  attempt(async () => {
    await started;
    document.querySelector('dialog')?.close();
    const delivery = await sortDelivery(await files);
    const first = models.length;
    delivery.models.forEach(addModel);
    if (delivery.models.length) {
      lists.model.selectedIndex = delivery.areRevisions ? first + 1 : first;
      lists.earlier.selectedIndex = delivery.areRevisions ? first + 1 : 0;
    }
    if (delivery.profiles.length && !delivery.models.length) lists.earlier.selectedIndex = 0; // A comparison has no profile.
    if (delivery.parts.length) addParts(delivery.parts);
    for (const profile of delivery.profiles) addProfile(profile).selected = true;
    await showReport();
  });
}

const started = attempt(async () => (await inBackground('profiles')).forEach(addProfile));
acceptDrops(open);
acceptChoices(byId('open-files'), input('files'), open);
acceptChoices(byId('open-folder'), input('folder'), open);
for (const list of Object.values(lists)) list.addEventListener('change', () => attempt(showReport));
byId('stop').addEventListener('click', () => {
  stop();
  byId('problem').textContent = 'Stopped. To start again, drop the file or choose another model or profile.';
});
started.then(() => (byId('stop').hidden = false)); // Stopping before then would lose the built-in profiles.
