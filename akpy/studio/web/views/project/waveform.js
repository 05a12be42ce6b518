// A sound's channels with its trim, loop and markers, or a segment's tracks with its bars and cues.

import { call, latestOnly } from "../../frame/link.js";
import { Surface, Viewport, ticks, token } from "../../ui/canvas.js";
import { button, h } from "../../ui/dom.js";
import { plain } from "../../ui/format.js";

const RULER = 20;
const FLAGS = 18;
const COLOURS = { marker: "yellow", entry: "good", exit: "error" };

export class Waveform {
  #summary = h("span.clipped.muted");
  #gainNote = h("span.badge");
  #surface = new Surface(
    (...box) => this.#paint(...box),
    () => this.#fetch(),
  );
  #view = new Viewport(this.#surface, 0, 1, { onChange: () => this.#fetch() });
  #key;
  #timeline;
  #peaks = { lanes: [] };
  #gain = 1;

  constructor(key) {
    this.#key = key;
    const view = this.#view;
    const tools = [
      button({ icon: "zoom_out", title: "Zoom out", onclick: () => view.zoom(0.5) }),
      button({ icon: "zoom_in", title: "Zoom in (Ctrl and the wheel)", onclick: () => view.zoom(2) }),
      button({
        icon: "fit_screen",
        title: "Show all (double click)",
        onclick: () => view.show(view.low, view.high),
      }),
    ];
    const header = h("header", this.#summary, h("span.spacer"), this.#gainNote, h("span.tools", tools));
    this.element = h("div.card.waveform", header, this.#surface.element);
  }

  show(timeline, summary) {
    const { start, end, lanes } = (this.#timeline = timeline);
    const view = this.#view;
    const showsAll = view.start === view.low && view.end === view.high;
    this.#summary.textContent = summary.filter(Boolean).join("  ·  ");
    this.#surface.element.style.height = `${RULER + FLAGS + Math.max(112, lanes.length * 48)}px`;
    Object.assign(view, { low: start, high: end });
    view.show(...(showsAll ? [start, end] : [view.start, view.end]));
  }

  #fetch = latestOnly(async () => {
    const { start, end, low, high } = this.#view;
    const columns = Math.round(this.#surface.width * devicePixelRatio);
    if (!columns) return;
    const lanes = await call("project.peaks", { key: this.#key, start, end, columns });
    this.#peaks = { start, end, lanes };
    if (start === low && end === high) this.#fitGain(lanes);
    this.#surface.redraw();
  });

  /** Quiet audio is drawn larger, in steps of 6 dB. */
  #fitGain(lanes) {
    const peak = Math.max(0, ...lanes.map(({ low, high }) => Math.max(...high, -Math.min(...low))));
    const steps = peak ? Math.max(0, Math.floor(-Math.log2(peak))) : 0;
    this.#gain = 2 ** steps;
    this.#gainNote.textContent = steps ? `drawn +${6 * steps} dB` : "";
  }

  #paint(context, width, height) {
    const { lanes, kept, loop, markers, bars } = this.#timeline;
    const x = (time) => this.#view.xOf(time);
    const box = (colour, alpha, left, top, right, bottom) => {
      Object.assign(context, { fillStyle: token(colour), globalAlpha: alpha });
      context.fillRect(left, top, right - left, bottom - top);
      context.globalAlpha = 1;
    };
    const text = (colour, words, left, middle) => {
      context.fillStyle = token(colour);
      context.fillText(words, left, middle);
    };
    const line = (colour, time, top = RULER) => {
      const left = Math.min(Math.round(x(time)), x(time) <= width ? width - 1 : Infinity);
      box(colour, 1, left, top, left + 1, height);
    };

    box("line", 1, 0, RULER - 1, width, RULER);
    for (const { time, label } of bars ? this.#beats(bars) : this.#seconds()) {
      line(label && bars ? "line-strong" : "grid", time, label ? 4 : RULER);
      if (label) text("text-faint", label, x(time) + 5, RULER / 2);
    }
    if (loop) {
      box("accent", 0.07, x(loop[0]), RULER, x(loop[1]), height);
      box("accent", 0.2, x(loop[0]), RULER, x(loop[1]), RULER + FLAGS);
    }

    const laneHeight = (height - RULER - FLAGS) / lanes.length;
    const topOf = (index) => RULER + FLAGS + index * laneHeight;
    lanes.forEach(({ clips }, index) => {
      const top = topOf(index);
      for (const { start, end } of clips)
        box("violet", 0.12, x(start), top + 1, x(end) - 1, top + laneHeight - 1);
      context.fillStyle = token(bars ? "violet" : "blue");
      this.#paintPeaks(context, this.#peaks.lanes[index], top + laneHeight / 2, laneHeight / 2 - 4);
    });

    if (kept) {
      box("sunken", 0.68, 0, RULER, Math.max(x(kept[0]), 0), height);
      box("sunken", 0.68, Math.min(x(kept[1]), width), RULER, width, height);
      if (!bars) for (const time of kept) if (time > 0 && time < this.#view.high) line("text-muted", time);
    }
    loop?.forEach((time) => line("accent", time));

    let taken = -Infinity;
    const flags = loop ? [{ at: loop[0], name: "loop" }, ...markers].sort((a, b) => a.at - b.at) : markers;
    for (const { at, name, kind } of flags) {
      const [colour, length] = [COLOURS[kind] ?? "accent", context.measureText(name).width];
      line(colour, at);
      const left = x(at) <= width && x(at) + length + 8 > width ? x(at) - length - 5 : x(at) + 5;
      if (left < taken) continue;
      text(colour, name, left, RULER + FLAGS / 2);
      taken = left + length + 4;
    }
    lanes.forEach(({ label }, index) => {
      if (!label) return;
      box("sunken", 0.75, 2, topOf(index) + 2, context.measureText(label).width + 10, topOf(index) + 16);
      text("text-muted", label, 6, topOf(index) + 9.5);
    });
  }

  /** The peaks may be those of an earlier zoom, until the next ones arrive. */
  #paintPeaks(context, lane, middle, reach) {
    if (!lane) return;
    const left = this.#view.xOf(this.#peaks.start);
    const step = (this.#view.xOf(this.#peaks.end) - left) / lane.low.length;
    const y = (sample) => middle - Math.max(-1, Math.min(1, sample * this.#gain)) * reach;
    lane.low.forEach((low, column) => {
      if (low === null) return;
      // Reaching to the column before keeps a steep wave in one piece.
      const top = y(Math.max(lane.high[column], lane.low[column - 1] ?? -1));
      const bottom = y(Math.min(low, lane.high[column - 1] ?? 1));
      context.fillRect(left + column * step, top - 0.5, step, bottom - top + 1);
    });
  }

  #seconds() {
    const { start, end } = this.#view;
    return ticks(start, end, this.#surface.width / 70).map((time) => ({
      time,
      label: `${plain(time, 9)} s`,
    }));
  }

  #beats({ origin, beat, meter: [inBar] }) {
    const { start, end } = this.#view;
    const pixels = this.#view.xOf(beat) - this.#view.xOf(0);
    const bar = inBar * 2 ** Math.max(0, Math.ceil(Math.log2(40 / (pixels * inBar))));
    const step = pixels >= 8 ? 1 : bar;
    const lines = [];
    for (
      let count = Math.floor((start - origin) / beat / bar) * bar;
      origin + count * beat <= end;
      count += step
    ) {
      lines.push({
        time: origin + count * beat,
        label: count >= 0 && count % bar === 0 && `${count / inBar + 1}`,
      });
    }
    return lines;
  }
}
