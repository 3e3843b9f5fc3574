// The index of a report on many files. Those that fail come first.
import { counted, html, relativeUrl } from 'report/dom.js';
import { badge } from 'report/findings.js';
import { drawHeader, drawScope } from 'report/frame.js';

/** @import { IndexData } from 'report/data.js' */

/**
 * Each sentence once, with how many files it is true of unless that is all.
 * @param {string[][]} lists
 */
function merged(lists) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const sentence of lists.flat()) counts.set(sentence, (counts.get(sentence) ?? 0) + 1);
  return [...counts].map(([sentence, count]) =>
    count < lists.length ? `${sentence} (in ${count} of ${lists.length} files)` : sentence,
  );
}

/** @param {IndexData['files'][number]} file */
function drawFile({ path, page, failed, totals, content, codes }) {
  return html(
    'tr',
    {},
    html('td', {}, failed ? badge('error', 'failed') : badge('good', 'passed')),
    html('td', {}, html('a', { href: relativeUrl(page) }, path), html('div', { class: 'faint' }, content)),
    html(
      'td',
      {},
      html('div', {}, totals),
      codes.map(([code, severity]) => badge(severity, `${severity} ${code}`)),
    ),
  );
}

/** @param {IndexData} data */
export function drawIndex(data) {
  const { files } = data;
  const failing = files.filter(({ failed }) => failed);
  const totals = `for ${failing.length ? `${failing.length} of ` : ''}${counted(files.length, 'file')}`;
  const headings = ['Review', 'File', 'Findings'].map((text) => html('th', { scope: 'col' }, text));
  const rows = [...failing, ...files.filter(({ failed }) => !failed)].map(drawFile);
  document.body.append(
    drawHeader(
      data,
      { title: `Review of ${counted(files.length, 'file')}`, failed: failing.length > 0, totals },
      [],
    ),
    html('main', {}, html('table', { id: 'files' }, html('thead', {}, html('tr', {}, headings)), html('tbody', {}, rows))),
    drawScope(merged(files.map((file) => file.checked)), merged(files.map((file) => file.notChecked))),
  );
}
