// A strip for each bus, with its meter: RMS in full colour, the peak above it, and a line that holds the peak.

import { Surface, token } from "../../ui/canvas.js";
import { clamp, fill, h, panel } from "../../ui/dom.js";
import { kindIcon } from "../../ui/kinds.js";
import { muteAndSolo } from "./buttons.js";

const [FLOOR, CEILING] = [-66, 3];
const MARKS = [0, -6, -12, -18, -24, -36, -48, -60];
const FALL_PER_SECOND = 26;
const RMS_SECONDS = 0.15;
const HOLD_SECONDS = 1.5;

const decibels = (amplitude) => 20 * Math.log10(amplitude);

/** The top of the scale, where mixing is done, gets more room. */
const heightOf = (level) => clamp((level - FLOOR) / (CEILING - FLOOR), 0, 1) ** 1.5;

class Strip {
  #channels = [];
  #highest = -Infinity;
  #surface = new Surface((...args) => this.#paint(...args));
  #readout = h("button.peak", { title: "The highest peak, in dBFS. A click resets it." });

  constructor({ name, parent, isAuxiliary }) {
    this.#readout.onclick = () => this.#setHighest(-Infinity);
    this.#setHighest(-Infinity);
    this.element = h(
      "div.strip",
      { role: "group", ariaLabel: `Bus ${name}` },
      this.#readout,
      this.#surface.element,
      muteAndSolo({ space: "bus", name }),
      h("span.row.name", { title: name }, kindIcon(isAuxiliary ? "aux_bus" : "bus"), h("span.clipped", name)),
      h("span.faint.clipped", parent ? `to ${parent}` : "output"),
    );
  }

  show(meter, count, seconds) {
    if (this.#channels.length !== count) {
      this.#channels = Array.from({ length: count }, () => ({ peak: FLOOR, power: 0, held: FLOOR, age: 0 }));
      this.#surface.redraw();
    }
    this.#channels.forEach((channel, index) => {
      const peak = decibels(meter?.peak[index] ?? 0);
      if (peak > FLOOR || channel.held > FLOOR) this.#surface.redraw();
      channel.peak = Math.max(peak, channel.peak - FALL_PER_SECOND * seconds, FLOOR);
      channel.power +=
        ((meter?.rms[index] ?? 0) ** 2 - channel.power) * (1 - Math.exp(-seconds / RMS_SECONDS));
      channel.age = peak >= channel.held ? 0 : channel.age + seconds;
      channel.held = channel.age > HOLD_SECONDS ? channel.peak : Math.max(channel.held, peak);
      if (peak > this.#highest) this.#setHighest(peak);
    });
  }

  #setHighest(level) {
    this.#highest = level;
    this.#readout.textContent = level > -96 ? `${level > 0 ? "+" : ""}${level.toFixed(1)}` : "−∞";
    this.#readout.classList.toggle("is-over", level > 0);
  }

  #paint(context, width, height) {
    const count = this.#channels.length;
    const each = Math.min(10, Math.floor(40 / count));
    const left = Math.round((width - count * each) / 2) + 7;
    const yOf = (level) => Math.round(height * (1 - heightOf(level)));
    const colours = context.createLinearGradient(0, height, 0, 0);
    for (const [level, name] of [
      [-20, "teal"],
      [-12, "green"],
      [-6, "yellow"],
      [-0.01, "orange"],
      [0, "error"],
    ])
      colours.addColorStop(heightOf(level), token(name));

    this.#channels.forEach(({ peak, power, held }, index) => {
      const bar = (top, bottom) => context.fillRect(left + index * each, top, each - 2, bottom - top);
      context.fillStyle = token("ground");
      bar(0, height);
      context.fillStyle = colours;
      context.globalAlpha = 0.35;
      bar(yOf(peak), height);
      context.globalAlpha = 1;
      bar(yOf(Math.min(decibels(Math.sqrt(power)), peak)), height);
      if (held > FLOOR) bar(yOf(held), yOf(held) + 2);
    });
    context.textAlign = "right";
    context.font = `9px ${token("sans")}`;
    let last = -Infinity;
    for (const mark of MARKS) {
      context.fillStyle = token("grid");
      context.fillRect(left, yOf(mark), count * each - 2, 1);
      context.fillStyle = token("text-faint");
      if (yOf(mark) - last >= 11) context.fillText(-mark, left - 5, (last = clamp(yOf(mark), 5, height - 5)));
    }
  }
}

export class Meters {
  #body = h("div.scrolling.strips");
  #load = h("span.muted.number", {
    title: "The audio thread's share of real time, and that of its slowest block",
  });
  #strips = new Map();
  #loads = [];
  #seconds = 0;
  #shown;

  element = panel([h("h2", "Buses"), h("span.spacer"), this.#load], this.#body);

  setInventory({ buses }, source) {
    if (this.#shown === (this.#shown = JSON.stringify([buses, source]))) return;
    const inside = Map.groupBy(buses, ({ parent }) => parent);
    const under = (parent) => (inside.get(parent) ?? []).flatMap((bus) => [bus, ...under(bus.name)]);
    this.#strips = new Map(under(null).map((bus) => [bus.name, new Strip(bus)]));
    fill(
      this.#body,
      [...this.#strips.values()].map(({ element }) => element),
    );
  }

  show({ meters, channels, seconds, load }) {
    if (!meters) return;
    const passed = clamp(seconds - this.#seconds, 0, 1);
    this.#seconds = seconds;
    const byName = new Map(Object.entries(meters));
    for (const [name, strip] of this.#strips) strip.show(byName.get(name), channels, passed);

    if (load && this.#loads.push(load) < 15) return;
    const loads = this.#loads.splice(0);
    const mean = loads.reduce((sum, [each]) => sum + each, 0) / loads.length;
    const worst = Math.max(...loads.map(([, each]) => each));
    if (loads.length)
      this.#load.textContent = `load ${(100 * mean).toFixed(1)} % · worst ${Math.round(100 * worst)} %`;
  }
}
