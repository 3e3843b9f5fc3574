// The timeline: a slider with the keys marked under it, and the buttons that play and step.
import { clamp } from 'player/camera.js';
import { button, html, svg } from 'report/dom.js';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2];
const MARK_COLUMNS = 1000;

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
    this.previous = button({}, () => this.step(-1), 'Previous key');
    this.next = button({}, () => this.step(1), 'Next key');
    this.slider = html('input', { type: 'range', min: '0', step: 'any', 'aria-label': 'Time' });
    this.slider.addEventListener('input', () => this.seek(this.slider.valueAsNumber));
    this.clock = html('span', { class: 'player-clock' });
    this.speed = html('select', {}, ...SPEEDS.map((speed) => new Option(`${speed}×`, `${speed}`)));
    this.speed.value = '1';
    this.loop = html('input', { type: 'checkbox', checked: !matchMedia('(prefers-reduced-motion: reduce)').matches });

    this.marks = svg('path');
    const stretched = { viewBox: `0 0 ${MARK_COLUMNS} 1`, preserveAspectRatio: 'none' };
    const strip = svg('svg', { class: 'player-keys', 'aria-hidden': 'true', ...stretched }, this.marks);
    const track = html('div', { class: 'player-track' }, this.slider, strip);
    this.element = html(
      'div',
      { class: 'player-timeline' },
      html('div', { class: 'player-row' }, track, this.clock),
      html('div', { class: 'player-row player-tools' }, this.play, this.previous, this.next,
        html('label', {}, 'Speed', this.speed), html('label', {}, this.loop, 'Loop')),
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
    this.slider.disabled = this.play.disabled = !duration;
    this.previous.disabled = this.next.disabled = !duration || !this.keys.length;
    const columns = new Set(this.keys.map((key) => (duration ? Math.round((MARK_COLUMNS * key) / duration) : 0)));
    this.marks.setAttribute('d', [...columns].map((column) => `M${column} 0v1`).join(''));
    if (!duration) this.pause();
    this.setTime(this.time);
  }

  /** @param {number} time */
  setTime(time) {
    this.time = clamp(time, 0, this.duration);
    this.slider.value = `${this.time}`;
    this.clock.textContent = `${this.time.toFixed(3)} of ${this.duration.toFixed(3)} s`;
    this.slider.setAttribute('aria-valuetext', this.clock.textContent);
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
