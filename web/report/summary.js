// The model's size and a row for each clip, as evaluated from the file.
import { button, html } from 'report/dom.js';

/** @import { Clip, PageData } from 'report/data.js' */

/** @param {PageData} data @param {Clip[]} clips @param {(clip: Clip) => void} choose */
export function drawSummary({ summaryColumns, modelSize }, clips, choose) {
  /** @param {Clip} clip */
  function drawRow(clip) {
    const [name, ...figures] = clip.cells;
    return html(
      'tr',
      {},
      html(
        'th',
        { scope: 'row' },
        button({}, () => choose(clip), name),
      ),
      figures.map((figure) => html('td', {}, figure)),
    );
  }
  const heading = html(
    'tr',
    {},
    summaryColumns.map((column) => html('th', { scope: 'col' }, column)),
  );
  const table = html('table', {}, html('thead', {}, heading), html('tbody', {}, clips.map(drawRow)));
  return html(
    'section',
    { id: 'summary', hidden: !clips.length && !modelSize },
    html('h2', {}, 'Summary, evaluated from the file'),
    clips.length > 0 && html('div', { class: 'card' }, table),
    html('p', { class: 'faint' }, modelSize),
  );
}
