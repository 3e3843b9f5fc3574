// Builds elements. A string is always a text node, so no name from a file becomes markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children.flat());
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children.flat());
}

/**
 * @param {Attributes} attributes
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
  const element = html('button', { type: 'button', ...attributes }, children);
  element.addEventListener('click', action);
  return element;
}

/**
 * A labelled checkbox.
 * @param {Attributes} attributes Of the label.
 * @param {boolean} checked
 * @param {(checked: boolean) => void} action
 * @param {Child[]} children
 */
export function toggle(attributes, checked, action, ...children) {
  const box = html('input', { type: 'checkbox', checked });
  box.addEventListener('change', () => action(box.checked));
  return html('label', attributes, box, children);
}

/**
 * Makes `element` the only current one of its kind within `root`.
 * @param {Element} root
 * @param {Element | null | undefined} element
 */
export function markCurrent(root, element) {
  root.querySelector('[aria-current]')?.removeAttribute('aria-current');
  element?.setAttribute('aria-current', 'true');
}

/**
 * A list that draws its first items, and more on request.
 * @template T
 * @param {T[]} items
 * @param {number} first
 * @param {(item: T) => HTMLElement} draw Gives a list item.
 */
export function longList(items, first, draw) {
  const STEP = 200;
  const list = html('ul');
  const rest = html('span');
  const more = button({}, () => {
    const next = list.children.length;
    extend(next + STEP);
    /** @type {HTMLElement | null} */ (list.children[next].querySelector('button, input'))?.focus();
  });
  const foot = html('p', { class: 'more' }, rest, more);
  /** @param {number} count */
  function extend(count) {
    for (const item of items.slice(list.children.length, count)) list.append(draw(item));
    const left = items.length - list.children.length;
    foot.hidden = left === 0;
    rest.textContent = `${left} more not shown.`;
    more.textContent = left > STEP ? `Show ${STEP} more` : 'Show all';
  }
  extend(first);
  return {
    element: html('div', { class: 'list' }, list, foot),
    reveal: (/** @type {T} */ item) => extend(items.indexOf(item) + 1),
  };
}

/** @param {number} value Rounded as the text report rounds a figure. */
export const figure = (value) => String(Number(value.toPrecision(4)));

/** @param {string} path With slashes. */
export const relativeUrl = (path) => `./${path.split('/').map(encodeURIComponent).join('/')}`;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;
