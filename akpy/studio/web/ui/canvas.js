// A canvas that fills its box at the screen's resolution, and a stretch of time that zooms and pans on it.

import { clamp, drag, h } from "./dom.js";

const tokens = new Map();

/** The value of a design token, such as `token("accent")`. */
export function token(name) {
  if (!tokens.has(name)) tokens.set(name, getComputedStyle(document.body).getPropertyValue(`--${name}`));
  return tokens.get(name);
}

/** `paint(context, width, height)` works in CSS pixels. It runs at most once a frame, after `redraw()`. */
export class Surface {
  canvas = h("canvas");
  element = h("div.surface", this.canvas);
  width = 0;
  height = 0;
  #paint;
  #isDue = false;

  constructor(paint, onResize) {
    this.#paint = paint;
    new ResizeObserver(([{ contentRect }]) => {
      ({ width: this.width, height: this.height } = contentRect);
      if (this.width) onResize?.();
      this.#draw();
    }).observe(this.element);
  }

  redraw() {
    if (!this.#isDue) requestAnimationFrame(() => this.#draw());
    this.#isDue = true;
  }

  /** Where a pointer event is on the canvas. */
  at({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  #draw() {
    this.#isDue = false;
    if (!this.width || !this.height) return;
    this.canvas.width = Math.round(this.width * devicePixelRatio);
    this.canvas.height = Math.round(this.height * devicePixelRatio);
    const context = this.canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `${token("font-s")} ${token("sans")}`;
    context.textBaseline = "middle";
    this.#paint(context, this.width, this.height);
  }
}

/** The part from `start` to `end` of `low` to `high`. Ctrl and the wheel zoom, a drag pans, a double click fits. */
export class Viewport {
  constructor(surface, low, high, { shortest = 0.001, onChange } = {}) {
    Object.assign(this, { surface, low, high, start: low, end: high, shortest, onChange });
    const { canvas } = surface;
    canvas.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    canvas.addEventListener("dblclick", () => this.show(this.low, this.high));
    canvas.addEventListener("pointerdown", (event) => {
      const held = this.timeAt(surface.at(event).x);
      drag(event, (move) => this.#pan(held - this.timeAt(surface.at(move).x)));
    });
  }

  xOf(time) {
    return ((time - this.start) / (this.end - this.start)) * this.surface.width;
  }

  timeAt(x) {
    return this.start + (x / this.surface.width) * (this.end - this.start);
  }

  show(start, end) {
    const length = Math.min(Math.max(end - start, this.shortest), this.high - this.low);
    this.start = clamp(start, this.low, this.high - length);
    this.end = this.start + length;
    this.surface.redraw();
    this.onChange?.();
  }

  zoom(factor, around = (this.start + this.end) / 2) {
    const scale = Math.max(1 / factor, this.shortest / (this.end - this.start));
    this.show(around - (around - this.start) * scale, around + (this.end - around) * scale);
  }

  #pan(seconds) {
    this.show(this.start + seconds, this.end + seconds);
  }

  #onWheel(event) {
    const { deltaX, deltaY, ctrlKey, metaKey, shiftKey } = event;
    if (ctrlKey || metaKey) this.zoom(Math.exp(-deltaY / 200), this.timeAt(this.surface.at(event).x));
    else if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY))
      this.#pan(this.timeAt(deltaX || deltaY) - this.start);
    else return;
    event.preventDefault();
  }
}

/** The least of 1, 2, 5, 10, 20 and so on that is no less than `least`. */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((each) => each * power >= least * 0.999);
}

/** At most about `count` round values from `low` to `high`. */
export function ticks(low, high, count) {
  const step = roundStep((high - low) / Math.max(count, 1));
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(12)));
}
