// Moves the camera by mouse, touch and keyboard.

const KEY_PIXELS = 20;
const KEY_ZOOM = 1.2;
const CLICK_PIXELS = 4;
/** Within this, a browser may still take a finger for scrolling the page. */
const SCROLL_PIXELS = 30;

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const GESTURE_HELP =
  'Drag or arrow keys: orbit, with Shift: pan. Wheel, + and −: zoom. Space: play. Comma and full stop: step.';

/**
 * @param {HTMLElement} view
 * @param {import('player/camera.js').Camera} camera
 * @param {{ moved: () => void, clicked: (x: number, y: number) => void }} listener
 */
export function followGestures(view, camera, { moved, clicked }) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  let travelled = 0;

  view.addEventListener('pointerdown', (event) => {
    view.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    travelled = 0;
  });
  view.addEventListener('pointermove', (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
    travelled += Math.hypot(x, y);
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      const gap = (/** @type {PointerEvent} */ to) =>
        Math.hypot(to.clientX - other.clientX, to.clientY - other.clientY) + 1;
      camera.zoom(gap(event) / gap(last));
      camera.pan(x / 2, y / 2);
    } else if (event.shiftKey || event.buttons > 1) {
      camera.pan(x, y);
    } else {
      camera.orbit(x, event.pointerType === 'touch' && travelled < SCROLL_PIXELS ? 0 : y);
    }
    moved();
  });
  view.addEventListener('lostpointercapture', (event) => pointers.delete(event.pointerId));
  view.addEventListener('contextmenu', (event) => event.preventDefault());
  view.addEventListener('click', (event) => {
    const { left, top } = view.getBoundingClientRect();
    if (travelled < CLICK_PIXELS) clicked(event.clientX - left, event.clientY - top);
  });

  view.addEventListener('wheel', (event) => {
    // Without focus the wheel scrolls the report. A pinch on a trackpad comes with Ctrl.
    if (document.activeElement !== view && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    camera.zoom(Math.exp(-pixels / 600));
    moved();
  }, { passive: false });

  view.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    if (arrow) camera[event.shiftKey ? 'pan' : 'orbit'](KEY_PIXELS * arrow[0], KEY_PIXELS * arrow[1]);
    else if (event.key === '+' || event.key === '=') camera.zoom(KEY_ZOOM);
    else if (event.key === '-') camera.zoom(1 / KEY_ZOOM);
    else return;
    event.preventDefault();
    moved();
  });
}
