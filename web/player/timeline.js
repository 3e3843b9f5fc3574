// The timeline: a slider with findings above it and keys below, the time, and the buttons that play and step.
import { clamp } from 'player/camera.js';
import { button, html, svg } from 'report/dom.js';

/** @typedef {{ time: number, severity: string, label: string, choose: () => void }} Mark */

const SPEEDS = [0.1, 0.25, 0.5, 1, 2];
const KEY_COLUMNS = 1000;
const MARK_COLUMNS = 80;

/** Keys are 32-bit floats, so a time is at a key when it rounds to it. */
const rounded = Math.fround;

export class Timeline {
  time = 0;
  duration = 0;
  /** @type {number[]} */
  keys = [];
  /** The pending animation frame while it plays, or 0. */
  frame = 0;

  /** @param {() => void} onSeek Told when the reader, or playing, has changed `time`. */
  constructor(onSeek) {
    this.onSeek = onSeek;
    this.play = button({ class: 'player-play' }, () => this.toggle(), 'Play');
    this.previous = button({ title: 'Previous key', 'aria-label': 'Previous key' }, () => this.step(-1), '‹');
    this.next = button({ title: 'Next key', 'aria-label': 'Next key' }, () => this.step(1), '›');
    this.slider = html('input', { type: 'range', min: '0', step: 'any', 'aria-label': 'Time' });
    this.slider.addEventListener('input', () => this.seek(this.slider.valueAsNumber));
    this.clock = html('input', { type: 'number', min: '0', step: 'any', 'aria-label': 'Time in seconds' });
    this.clock.addEventListener('focus', () => this.pause());
    this.clock.addEventListener('change', () => this.seek(this.clock.value ? this.clock.valueAsNumber : this.time));
    this.length = html('span');
    this.speed = html('select', {}, ...SPEEDS.map((speed) => new Option(`${speed}×`, `${speed}`)));
    this.speed.value = '1';
    this.loop = html('input', { type: 'checkbox', checked: !matchMedia('(prefers-reduced-motion: reduce)').matches });

    this.marks = html('div', { class: 'player-marks', role: 'group', 'aria-label': 'Findings in this clip' });
    this.keyMarks = svg('path');
    const stretched = { viewBox: `0 0 ${KEY_COLUMNS} 1`, preserveAspectRatio: 'none' };
    const strip = svg('svg', { class: 'player-keys', 'aria-hidden': 'true', ...stretched }, this.keyMarks);
    this.element = html(
      'div',
      { class: 'player-row player-timeline' },
      html('div', { class: 'player-buttons player-tools' }, this.play, this.previous, this.next),
      html('div', { class: 'player-track' }, this.marks, this.slider, strip),
      html('label', { class: 'player-clock' }, this.clock, this.length),
    );
  }

  /**
   * @param {number} duration
   * @param {number[]} keys
   */
  setClip(duration, keys) {
    this.duration = duration;
    this.keys = keys.filter((key) => key >= 0 && rounded(key) <= rounded(duration)).sort((a, b) => a - b);
    this.slider.max = `${duration}`;
    this.length.textContent = `of ${duration.toFixed(3)} s`;
    this.slider.disabled = this.clock.disabled = this.play.disabled = !duration;
    this.previous.disabled = this.next.disabled = !duration || !this.keys.length;
    const columns = new Set(this.keys.map((key) => (duration ? Math.round((KEY_COLUMNS * key) / duration) : 0)));
    this.keyMarks.setAttribute('d', [...columns].map((column) => `M${column} 0v1`).join(''));
    if (!duration) this.pause();
    this.setTime(this.time);
  }

  /** @param {Mark[]} marks The gravest first: of those that would overlap, only the first is drawn. */
  setMarks(marks) {
    /** @type {Map<number, HTMLElement>} */
    const columns = new Map();
    for (const { time, severity, label, choose } of marks) {
      const share = clamp(time / this.duration || 0, 0, 1);
      const column = Math.round(share * MARK_COLUMNS);
      if (columns.has(column)) continue;
      const mark = button({ class: severity, title: label, 'aria-label': label }, choose);
      mark.style.left = `${100 * share}%`;
      columns.set(column, mark);
    }
    this.marks.replaceChildren(...[...columns].sort((a, b) => a[0] - b[0]).map(([, mark]) => mark));
  }

  /** @param {number} time */
  setTime(time) {
    this.time = clamp(time, 0, this.duration);
    this.slider.value = `${this.time}`;
    this.clock.value = this.time.toFixed(3);
    this.slider.setAttribute('aria-valuetext', `${this.clock.value} ${this.length.textContent}`);
  }

  /** @param {number} time */
  seek(time) {
    this.pause();
    this.setTime(time);
    this.onSeek();
  }

  /** @param {1 | -1} direction */
  step(direction) {
    const beyond = this.keys.filter((key) => direction * (rounded(key) - rounded(this.time)) > 0);
    if (beyond.length) this.seek(rounded(beyond[direction > 0 ? 0 : beyond.length - 1]));
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.play.textContent = 'Play';
  }

  toggle() {
    if (this.frame || !this.duration) {
      this.pause();
      return;
    }
    if (this.time >= this.duration) this.setTime(0);
    this.play.textContent = 'Pause';
    let last = performance.now();
    const advance = (/** @type {number} */ now) => {
      const time = this.time + (Math.max(now - last, 0) / 1000) * Number(this.speed.value);
      last = now;
      if (time >= this.duration && !this.loop.checked) {
        this.seek(this.duration);
        return;
      }
      this.frame = requestAnimationFrame(advance);
      this.setTime(time % this.duration);
      this.onSeek();
    };
    this.frame = requestAnimationFrame(advance);
  }
}
