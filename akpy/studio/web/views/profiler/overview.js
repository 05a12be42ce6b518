// The whole of a capture in one strip, with the part that the timeline shows.

import { Surface, token } from "../../ui/canvas.js";
import { drag } from "../../ui/dom.js";
import { SIDE_COLOURS } from "./lanes.js";
import { paintLayer } from "./layers.js";

const LEAST_WINDOW = 3;

export class Overview {
  surface = new Surface((...all) => this.#paint(...all));
  captures = [];
  #view;

  constructor(view, onMove) {
    this.#view = view;
    this.surface.element.classList.add("overview");
    this.surface.canvas.onpointerdown = (event) => {
      const timeAt = (at) => view.low + (this.surface.at(at).x / this.surface.width) * (view.high - view.low);
      const length = view.end - view.start;
      const isInside = timeAt(event) >= view.start && timeAt(event) <= view.end;
      const held = isInside ? timeAt(event) - view.start : length / 2;
      const move = (at) => {
        onMove();
        view.show(timeAt(at) - held, timeAt(at) - held + length);
      };
      move(event);
      drag(event, move);
    };
  }

  #paint(context, width, height) {
    const xOf = (time) => ((time - this.#view.low) / (this.#view.high - this.#view.low)) * width;
    const high = Math.max(1, ...this.captures.map(({ overview }) => overview.high));
    const box = { top: 0, height, width, low: 0, high, xOf };
    this.captures.forEach(({ overview: { voices, faults } }, side) => {
      paintLayer(context, box, voices, { colour: SIDE_COLOURS[side] });
      paintLayer(context, box, faults);
    });
    const left = Math.min(xOf(this.#view.start), width - LEAST_WINDOW);
    const right = Math.max(xOf(this.#view.end), left + LEAST_WINDOW);
    context.fillStyle = token("ground");
    context.globalAlpha = 0.6;
    context.fillRect(0, 0, left, height);
    context.fillRect(right, 0, width - right, height);
    context.globalAlpha = 1;
    context.strokeStyle = token("text-faint");
    context.strokeRect(left + 0.5, 0.5, right - left - 1, height - 1);
  }
}
