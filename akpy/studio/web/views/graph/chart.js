// The recording as a strip chart: a lane for each selected wire, and for each probe.

import { Surface, ticks, token } from "../../ui/canvas.js";
import { clamp, drag, fill, h } from "../../ui/dom.js";
import { TYPE_COLOURS, colourOf, titleOf } from "./parts.js";
import { STEP_FRAMES, valueText } from "./recording.js";

const RULER = 18;
const MOST_SELECTED = 8;
const FEWEST_STEPS = 16;

export class Chart {
  lanes = [];
  #names = h("div.lanes");
  #surface = new Surface((...all) => this.#paint(...all));
  element = h("div.chart", this.#names, this.#surface.element);
  #recording;
  /** The part that is shown, in indices of the recording. */
  #start = 0;
  #length = 750;

  constructor(session, board, recording) {
    this.#recording = recording;
    session.on("selection", () => this.#choose(session, board));
    recording.addEventListener("change", () => this.#update());
    const { canvas } = this.#surface;
    const indexAt = (event) => this.#start + (this.#surface.at(event).x / this.#surface.width) * this.#length;
    const scrub = (event) => recording.seek(Math.floor(indexAt(event)));
    canvas.onpointerdown = (event) => scrub(event) ?? drag(event, scrub);
    const onWheel = (event) => {
      event.preventDefault();
      const [held, before] = [indexAt(event), this.#length];
      if (event.ctrlKey || event.metaKey) {
        const longest = Math.max(recording.steps.length, before);
        this.#length = clamp(before * Math.exp(event.deltaY / 200), FEWEST_STEPS, longest);
        this.#start = held - ((held - this.#start) * this.#length) / before;
      } else this.#start += ((event.deltaX || event.deltaY) * before) / this.#surface.width;
      this.#start = clamp(this.#start, 0, Math.max(recording.steps.length - this.#length, 0));
      const inSight = clamp(
        recording.index,
        Math.ceil(this.#start),
        Math.floor(this.#start + this.#length) - 1,
      );
      recording.seek(recording.cursor === null && (event.ctrlKey || event.metaKey) ? null : inSight);
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
  }

  #choose(session, board) {
    const lane = (node, pin) => ({
      ...pin,
      label: titleOf(node) + (node.outputs.length > 1 ? `.${pin.name}` : ""),
    });
    const ofWire = ({ source, output }) => {
      const node = session.nodes.get(source);
      return node.outputs.filter((pin) => pin.name === output).map((pin) => lane(node, pin));
    };
    const around = (node) => {
      const out = board.wires.filter((wire) => wire.source === node.id).flatMap(ofWire);
      const into = session.selected.size === 1 ? board.wires.filter((wire) => wire.target === node.id) : [];
      const byPin = (wire) => ofWire(wire).map((each) => ({ ...each, label: `${wire.pin} ← ${each.label}` }));
      return [...into.flatMap(byPin), ...(out.length ? out : node.outputs.map((pin) => lane(node, pin)))];
    };
    const chosen = board.wire ? ofWire(board.wire) : session.selection.flatMap(around);
    const unique = [
      ...new Map(chosen.filter((each) => each.trace).map((each) => [each.trace, each])).values(),
    ];
    this.lanes = [
      ...unique.slice(0, MOST_SELECTED),
      ...(session.picture?.probes ?? []).map((each) => ({ ...each, type: "number" })),
    ];
    const name = ({ label, type }) =>
      h(
        "div.lane",
        h("i.dot", { "data-type": type, style: { color: colourOf(type) } }),
        h("span.clipped", label),
        h("output.number"),
      );
    fill(this.#names, this.lanes.map(name));
    this.#update();
  }

  #update() {
    const { index, cursor } = this.#recording;
    this.#start = Math.max(
      cursor === null ? index + 1 - this.#length : clamp(this.#start, index + 1 - this.#length, index),
      0,
    );
    this.lanes.forEach((lane, number) => {
      this.#names.children[number].lastChild.textContent = valueText(this.#recording.valueOf(lane), lane);
    });
    this.#surface.redraw();
  }

  #paint(context, width, height) {
    const { steps, stepSeconds, cursor, columns } = this.#recording;
    context.fillStyle = token("text-faint");
    if (!steps.length || !this.lanes.length) {
      context.textAlign = "center";
      return context.fillText(
        steps.length ? "Select a node or a wire, or add a probe." : "Play the graph to record it.",
        width / 2,
        height / 2,
      );
    }
    const scale = width / this.#length;
    const xOf = (index) => (index - this.#start) * scale;
    const first = Math.floor(this.#start);
    const end = Math.min(Math.ceil(this.#start + this.#length), steps.length);
    const origin = steps[first] - first;
    for (const seconds of ticks(
      (origin + this.#start) * stepSeconds,
      (origin + this.#start + this.#length) * stepSeconds,
      width / 90,
    )) {
      const x = Math.round(xOf(seconds / stepSeconds - origin));
      context.fillStyle = token("text-faint");
      context.fillText(`${seconds} s`, x + 4, RULER / 2);
      context.fillStyle = token("grid");
      context.fillRect(x, 0, 1, height);
    }
    const laneHeight = (height - RULER) / this.lanes.length;
    this.lanes.forEach(({ trace, type }, number) => {
      const top = RULER + number * laneHeight;
      context.fillStyle = token("line");
      context.fillRect(0, Math.round(top), width, 1);
      context.fillStyle = token(TYPE_COLOURS[type] ?? "text");
      const values = columns.get(trace)?.slice(first, end) ?? [];
      paintLane(context, values, type, xOf(first), scale, top + 5, laneHeight - 9);
    });
    if (cursor === null) return;
    context.fillStyle = token("text");
    context.globalAlpha = scale > 3 ? 0.25 : 1;
    context.fillRect(Math.floor(xOf(cursor)), 0, Math.max(scale, 1), height);
  }
}

/** Every step gets at least a pixel's width, so that no trigger or spike falls between two. */
function paintLane(context, values, type, left, scale, top, height) {
  const known = values.filter((each) => each !== null).map(Number);
  const fromZero = ["boolean", "signal"].includes(type);
  const [low, high] = [fromZero ? 0 : Math.min(...known), type === "boolean" ? 1 : Math.max(...known)];
  const yOf = (value) => top + height * (high > low ? (high - value) / (high - low) : fromZero ? 1 : 0.5);
  const [line, area] = [new Path2D(), new Path2D()];
  values.forEach((value, index) => {
    const [x, y, width] = [left + index * scale, yOf(value), Math.max(scale, 1)];
    if (value === null) return;
    if (type === "trigger")
      return value && line.rect(Math.floor(x + (scale * (value - 1)) / STEP_FRAMES), top, 1.5, height);
    const before = yOf(values[index - 1] ?? value);
    line.rect(x, y - 0.6, width, 1.2);
    line.rect(x, Math.min(y, before), 1, Math.abs(y - before));
    if (fromZero) area.rect(x, y, width, top + height - y);
  });
  context.fill(line);
  context.globalAlpha = 0.2;
  context.fill(area);
  context.globalAlpha = 1;
  if (fromZero || type === "trigger" || !(high > low) || height < 24) return;
  const label = (value, y) => {
    const text = valueText(value, { type });
    const x = context.canvas.clientWidth - context.measureText(text).width - 4;
    context.fillStyle = token("sunken");
    context.fillRect(x - 3, y - 7, context.canvas.clientWidth, 13);
    context.fillStyle = token("text-muted");
    context.fillText(text, x, y);
  };
  label(high, top + 4);
  label(low, top + height - 3);
}
