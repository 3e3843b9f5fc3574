// The lists of clips and nodes, and one search over both.
import { html } from 'report/dom.js';

/** @typedef {{ index: number, label: string }} Option */

/**
 * Namesakes are told apart by their numbers.
 * @param {string} kind
 * @param {{ index: number, name: string }[]} items
 * @returns {Option[]}
 */
export function labelled(kind, items) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { name } of items) counts.set(name, (counts.get(name) ?? 0) + 1);
  return items.map(({ index, name }) => ({
    index,
    label: !name
      ? `${kind} ${index}`
      : counts.get(name) === 1
        ? name
        : `${name} (${kind.toLowerCase()} ${index})`,
  }));
}

/**
 * @param {string} none The label of the first option, which stands for null.
 * @param {Option[]} options
 * @param {(index: number | null) => void} onChoose
 */
function list(none, options, onChoose) {
  const select = html('select', {}, new Option(none, ''));
  for (const { index, label } of options) select.append(new Option(label, `${index}`));
  select.addEventListener('change', () => onChoose(select.value ? Number(select.value) : null));
  return select;
}

/**
 * @param {Option[]} clips
 * @param {Option[]} nodes
 * @param {(choice: import('player/player.js').Choice) => void} choose
 */
export function createChoosers(clips, nodes, choose) {
  const clipList = list('Rest pose', clips, (clip) => choose({ clip }));
  const nodeList = list('None', nodes, (node) => choose({ node }));
  const entries = [
    ...clips.map(({ index, label }) => ({ label, text: `${label} – clip`, choice: { clip: index } })),
    ...nodes.map(({ index, label }) => ({ label, text: `${label} – node`, choice: { node: index } })),
  ];
  const suggestions = html(
    'datalist',
    { id: 'player-names' },
    entries.map(({ text }) => new Option('', text)),
  );
  const search = html('input', {
    type: 'search',
    list: suggestions.id,
    placeholder: 'Find',
    'aria-label': 'Find a clip or a node',
  });

  /** @param {typeof entries[number] | undefined} entry */
  function take(entry) {
    if (!entry) return;
    search.value = '';
    choose(entry.choice);
  }
  search.addEventListener('input', () => {
    search.setCustomValidity('');
    take(entries.find(({ text }) => text === search.value));
  });
  search.addEventListener('keydown', ({ key }) => {
    const wanted = search.value.trim().toLowerCase();
    if (key !== 'Enter' || !wanted) return;
    const matches = entries.filter(({ label }) => label.toLowerCase().includes(wanted));
    take(matches.find(({ label }) => label.length === wanted.length) ?? matches.at(0));
    search.setCustomValidity(matches.length ? '' : 'No clip or node has that in its name.');
    search.reportValidity();
  });

  return {
    element: html(
      'div',
      { class: 'player-row player-choosers' },
      html('label', {}, 'Clip', clipList),
      html('label', {}, 'Node', nodeList),
      search,
      suggestions,
    ),
    /** @param {number | null} clip @param {number | null} node */
    show(clip, node) {
      clipList.value = `${clip ?? ''}`;
      nodeList.value = `${node ?? ''}`;
    },
  };
}
