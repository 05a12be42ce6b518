// The output's loudness: its three figures, and the last half minute.

import { call } from "../../frame/link.js";
import { Surface, token } from "../../ui/canvas.js";
import { button, clamp, h, panel } from "../../ui/dom.js";

const SECONDS = 30;
const STEP_SECONDS = 0.1;
const [LOW, HIGH] = [-60, -3];
const FIGURES = ["Momentary", "Short-term", "Integrated"];

export class Loudness {
  #values = FIGURES.map((name) => h("output", { ariaLabel: name, ariaLive: "off" }, "−∞"));
  #surface = new Surface((...args) => this.#paint(...args));
  #history = [];

  constructor() {
    const onclick = async () => {
      await call("player.reset_loudness");
      this.#history = [];
    };
    const reset = button({ icon: "restart_alt", title: "Measure the loudness anew", onclick });
    const figures = FIGURES.map((name, index) => h("div", this.#values[index], h("span.muted", name)));
    const header = [h("h2", "Loudness"), h("span.faint", "LUFS"), h("span.spacer"), reset];
    this.element = panel(header, h("div.figures", figures), this.#surface.element);
    this.element.classList.add("loudness");
  }

  show({ seconds, loudness }) {
    const passed = seconds - (this.#history.at(-1)?.seconds ?? -Infinity);
    if (passed < 0) this.#history = [];
    else if (passed < STEP_SECONDS) return;
    this.#history = [
      ...this.#history.filter((each) => each.seconds > seconds - SECONDS - 1),
      { seconds, loudness },
    ];
    loudness.forEach((value, index) => {
      this.#values[index].textContent = (value ?? -Infinity) > -100 ? value.toFixed(1) : "−∞";
    });
    this.#surface.redraw();
  }

  #paint(context, width, height) {
    const [left, now] = [32, this.#history.at(-1)];
    const yOf = (value) => height * clamp((HIGH - (value ?? LOW)) / (HIGH - LOW), 0, 1.02);
    context.textAlign = "right";
    for (let value = -10; value > LOW; value -= 10) {
      context.fillStyle = token("grid");
      context.fillRect(left, Math.round(yOf(value)), width, 1);
      context.fillStyle = token("text-faint");
      context.fillText(value, left - 6, yOf(value));
    }
    if (!now) return;
    context.beginPath();
    context.rect(left, 0, width, height - 1);
    context.clip();
    const xOf = (seconds) => width - ((now.seconds - seconds) / SECONDS) * (width - left);
    const trace = (index) => {
      context.beginPath();
      for (const { seconds, loudness } of this.#history) context.lineTo(xOf(seconds), yOf(loudness[index]));
    };
    trace(0);
    context.lineTo(width, height);
    context.lineTo(xOf(this.#history[0].seconds), height);
    context.fillStyle = `${token("blue")}40`;
    context.fill();
    trace(1);
    Object.assign(context, { strokeStyle: token("accent"), lineWidth: 1.5, lineJoin: "round" });
    context.stroke();
    context.fillStyle = token("yellow");
    for (let x = left; x < width; x += 8) context.fillRect(x, Math.round(yOf(now.loudness[2])), 4, 1);
  }
}
