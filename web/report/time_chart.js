// A chart over time, with a cursor that the pointer and the keyboard move.
import { scale, ticks } from 'report/chart.js';
import { figure, svg } from 'report/dom.js';

/** @import { Scale } from 'report/chart.js' */
/**
 * @typedef {object} TimeChartOptions
 * @property {string} label
 * @property {number} end In seconds.
 * @property {number} top In pixels, as is `bottom`.
 * @property {number} bottom
 * @property {number[]} stops The rising times that the arrow keys step between.
 * @property {(time: number) => void} seek
 * @property {(x: Scale) => SVGElement[]} draw
 */

const AXIS_HEIGHT = 20;

/** @param {TimeChartOptions} options */
export function createTimeChart({ label, end, top, bottom, stops, seek, draw }) {
  const cursor = svg('line', { class: 'cursor', y1: top, y2: bottom });
  const element = svg('svg', {
    class: 'chart',
    role: 'slider',
    tabindex: 0,
    'aria-label': label,
    'aria-valuemin': 0,
    'aria-valuemax': end,
  });
  let x = scale(0, end, 0, 1);
  let [now, width] = [0, 0];

  /** @param {number} time */
  function setTime(time) {
    now = Math.min(Math.max(time, 0), end);
    cursor.setAttribute('transform', `translate(${x.to(now)})`);
    element.setAttribute('aria-valuenow', figure(now));
  }

  const fittingWidth = () => Math.max(element.clientWidth, 280);

  function redraw() {
    width = fittingWidth();
    x = scale(0, end, 56, width - 14);
    element.setAttribute('viewBox', `0 0 ${width} ${bottom + AXIS_HEIGHT}`);
    const axis = ticks(x, width / 70).map((time) =>
      svg('text', { x: x.to(time), y: bottom + 15, 'text-anchor': 'middle' }, `${time} s`),
    );
    element.replaceChildren(...axis, ...draw(x), cursor);
    setTime(now);
  }

  /** @param {PointerEvent} event */
  function point(event) {
    if (event.buttons !== 1) return;
    const box = element.getBoundingClientRect();
    const share = (((event.clientX - box.left) * width) / box.width - x.to(0)) / (x.to(end) - x.to(0));
    seek(Math.min(Math.max(share, 0), 1) * end);
  }
  element.addEventListener('pointerdown', point);
  element.addEventListener('pointermove', point);
  element.addEventListener('keydown', (event) => {
    /** @type {Record<string, number | undefined>} */
    const targets = {
      ArrowLeft: stops.findLast((time) => time < now) ?? 0,
      ArrowRight: stops.find((time) => time > now) ?? end,
      Home: 0,
      End: end,
    };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    seek(target);
  });
  // A frame later, as drawing changes the height that is being observed.
  new ResizeObserver(() => {
    if (element.isConnected && fittingWidth() !== width) requestAnimationFrame(redraw);
  }).observe(element);
  return { element, redraw, setTime };
}
