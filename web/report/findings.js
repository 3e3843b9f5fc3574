// The findings, grouped by code, with filters for the severity and the pass.
import { button, counted, html, longList, markCurrent, toggle } from 'report/dom.js';

/** @import { Finding } from 'report/data.js' */

const PASSES = ['file', 'times', 'values', 'interpolation', 'target', 'skin', 'motion', 'receiver'];
const SEVERITIES = ['error', 'warning', 'info'];
const [FIRST_ON_SCREEN, FIRST_ON_PAPER] = [6, 50];

/**
 * A long code breaks after an underscore.
 * @param {string} severity
 * @param {string} text
 */
export function badge(severity, text = severity) {
  const parts = text.split(/(?<=_)/).flatMap((part) => [part, html('wbr')]);
  return html('span', { class: `badge ${severity}` }, parts);
}

/**
 * The findings of each code, the worst first where they can be compared.
 * @param {Finding[]} findings
 */
export function groupFindings(findings) {
  /** @type {Map<string, Finding[]>} */
  const groups = new Map();
  for (const finding of findings) {
    const key = `${finding.severity} ${finding.code} ${finding.consequence}`;
    if (!groups.get(key)?.push(finding)) groups.set(key, [finding]);
  }
  const share = (/** @type {Finding} */ finding) => finding.measured.share_of_span ?? 0;
  return [...groups.values()].map((group) => group.sort((a, b) => share(b) - share(a)));
}

/**
 * As in the report's totals, the notes of one code count once.
 * @param {Finding[]} findings
 */
const countOf = (findings) => new Set(findings.map((one) => (one.severity === 'info' ? one.code : one))).size;

/** @param {Finding[]} findings @param {(finding: Finding) => void} go */
export function createFindings(findings, go) {
  const groups = groupFindings(findings);
  /** @type {Set<string>} The severities and passes that are switched off. */
  const hidden = new Set();
  const list = html('div');
  /** @type {Map<Finding | undefined, HTMLElement>} */
  const links = new Map();
  /** @type {Finding | undefined} */
  let current;
  let isPrinting = false;
  const status = html('p', { class: 'faint', role: 'status' });

  /** @param {Finding} finding */
  function drawFinding(finding) {
    const words = [html('span', {}, finding.message), finding.pointer && html('code', {}, finding.pointer)];
    if (finding.clip === null && finding.node === null)
      return html('li', {}, html('div', { class: 'finding' }, words));
    const link = button(
      { class: 'finding', 'aria-current': finding === current && 'true' },
      () => go(finding),
      ...words,
    );
    if (!isPrinting) links.set(finding, link);
    return html('li', {}, link);
  }

  /** @param {Finding[]} group @param {boolean} open @param {number} first */
  function drawGroup(group, open, first) {
    const { severity, code, pass, explanation, fix, command, consequence } = group[0];
    const items = longList(group, severity === 'info' ? 3 : first, drawFinding);
    const times = group.length > 1 ? `, ${group.length} times` : '';
    const element = html(
      'details',
      { class: `card group ${severity}`, open },
      html(
        'summary',
        {},
        badge(severity),
        html('b', {}, code),
        html('span', { class: 'faint' }, `${pass} pass${times}${consequence && `: ${consequence}`}`),
      ),
      html('p', { class: 'faint' }, explanation),
      items.element,
      fix && html('p', {}, html('b', {}, 'Fix: '), fix),
      command && html('p', {}, html('b', {}, fix ? 'Or run: ' : 'Fix: '), html('code', {}, command)),
    );
    return { group, element, reveal: items.reveal };
  }

  const cards = groups.map((group, i) =>
    drawGroup(group, group[0].severity !== 'info' || i === 0, FIRST_ON_SCREEN),
  );
  const isShown = (/** @type {Finding[]} */ [{ severity, pass }]) =>
    !hidden.has(severity) && !hidden.has(pass);

  function applyFilters() {
    for (const { group, element } of cards) element.hidden = !isShown(group);
    const left = countOf(groups.filter((group) => !isShown(group)).flat());
    status.textContent = left ? `The filters hide ${counted(left, 'finding')}.` : '';
  }

  /** @param {'severity' | 'pass'} field @param {string} legend @param {string[]} words */
  function filter(field, legend, words) {
    const boxes = words.map((word) => {
      const count = countOf(findings.filter((finding) => finding[field] === word));
      const flip = (/** @type {boolean} */ on) => {
        if (on) hidden.delete(word);
        else hidden.add(word);
        applyFilters();
      };
      return (
        count > 0 &&
        toggle({ class: 'chip' }, true, flip, word, html('span', { class: 'faint' }, String(count)))
      );
    });
    return html(
      'div',
      { role: 'group', 'aria-label': legend },
      html('span', { class: 'faint' }, legend),
      boxes,
    );
  }

  const showCards = () => list.replaceChildren(...cards.map(({ element }) => element));
  showCards();
  addEventListener('beforeprint', () => {
    isPrinting = true;
    list.replaceChildren(
      ...groups.filter(isShown).map((group) => drawGroup(group, true, FIRST_ON_PAPER).element),
    );
    isPrinting = false;
  });
  addEventListener('afterprint', showCards);
  const body = findings.length
    ? [
        html(
          'div',
          { class: 'controls' },
          filter('severity', 'Severity', SEVERITIES),
          filter('pass', 'Pass', PASSES),
        ),
        status,
        list,
      ]
    : [html('p', { class: 'card' }, 'No findings in what was checked.')];
  return {
    element: html('section', { id: 'findings' }, html('h2', {}, 'Findings'), body),
    /** @param {Finding | undefined} finding */
    mark(finding) {
      current = finding;
      const card = finding && cards.find(({ group }) => group.includes(finding));
      if (finding && card) {
        card.element.open = true;
        card.reveal(finding);
      }
      markCurrent(list, links.get(finding));
    },
  };
}
