// What every report begins and ends with: the verdict, and what was and was not checked.
import { html, relativeUrl } from 'report/dom.js';

/** @import { Settings } from 'report/data.js' */

/** @type {Record<string, string>} */
const FAILS_ON = { error: 'an error', warning: 'an error or a warning', info: 'any finding' };

/**
 * @param {Settings} settings
 * @param {{ title: string, failed: boolean, totals: string, index?: string | null }} verdict
 * @param {[label: string, value: string][]} details Those without a value are left out.
 */
export function drawHeader({ sinew, failOn, profile, profileSource }, { title, failed, totals, index }, details) {
  const receiver = profileSource ? `${profile} (${profileSource})` : profile;
  const all = [
    ['Receiver', receiver || 'no profile was given'],
    ...details,
    ['Review', `sinew ${sinew}; fails on ${FAILS_ON[failOn]}`],
  ];
  // Following the link would replace the choice in the address, and in a frame would load the outer page.
  const scopeLink = html('a', { href: '#scope' }, 'What was and was not checked');
  scopeLink.addEventListener('click', (event) => {
    event.preventDefault();
    document.getElementById('scope')?.focus();
  });
  return html(
    'header',
    { class: failed ? 'error' : 'good' },
    html(
      'div',
      {},
      index && html('a', { href: relativeUrl(index), rel: 'index' }, '‹ All files'),
      html('h1', {}, title),
      html(
        'p',
        { id: 'verdict' },
        html('strong', {}, failed ? 'Review failed' : 'Review passed'),
        ' ',
        totals,
      ),
      html(
        'p',
        { class: 'faint' },
        'This is about what is in the file, and not about a real machine. ',
        scopeLink,
      ),
    ),
    html(
      'dl',
      {},
      all.flatMap(([label, value]) => (value ? [html('dt', {}, label), html('dd', {}, value)] : [])),
    ),
  );
}

/** @param {string[]} checked @param {string[]} notChecked */
export function drawScope(checked, notChecked) {
  /** @param {string} title @param {string[]} sentences */
  const column = (title, sentences) =>
    html(
      'section',
      {},
      html('h2', {}, title),
      html(
        'ul',
        {},
        sentences.map((sentence) => html('li', {}, sentence)),
      ),
    );
  return html('footer', { id: 'scope', tabindex: -1 }, column('Checked', checked), column('Not checked', notChecked));
}
