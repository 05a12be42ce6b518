// The steps that the engine has recorded, and the one that is looked at.

import { clamp } from "../../ui/dom.js";

/** About a minute at 48 kHz. The oldest quarter goes when it is full. */
const MOST_STEPS = 12000;
export const STEP_FRAMES = 256;

/** Tells of "change". An index counts from the oldest step that is kept. */
export class Recording extends EventTarget {
  steps = [];
  columns = new Map();
  stepSeconds = 0;
  /** The index that is scrubbed to, or null while the newest is followed. */
  cursor = null;
  /** The last step that has been fetched. */
  newest = -1;
  #arrived = 0;

  get index() {
    return this.cursor ?? this.steps.length - 1;
  }

  clear() {
    Object.assign(this, { steps: [], columns: new Map(), cursor: null, newest: -1 });
    this.#tell();
  }

  /** While it is scrubbed and full, it takes no more, so that what is looked at stays. */
  append({ steps, values, sampleRate }) {
    if (!steps.length && !this.#arrived) return;
    if (steps[0] <= this.newest) this.clear();
    this.newest = steps.at(-1) ?? this.newest;
    this.stepSeconds = STEP_FRAMES / sampleRate;
    const isFull = this.steps.length >= MOST_STEPS;
    this.#arrived = steps.length;
    if (isFull && this.cursor !== null) return;
    if (isFull) for (const each of [this.steps, ...this.columns.values()]) each.splice(0, MOST_STEPS / 4);
    // An edit brings new wires and takes others away.
    for (const name in values) {
      if (!this.columns.has(name)) this.columns.set(name, Array(this.steps.length).fill(null));
    }
    for (const [name, column] of this.columns) column.push(...(values[name] ?? steps.map(() => null)));
    this.steps.push(...steps);
    this.#tell();
  }

  seek(index) {
    this.cursor = index === null || !this.steps.length ? null : clamp(index, 0, this.steps.length - 1);
    this.#tell();
  }

  /** Goes to the nearest step in that direction in which one of the wires fires, or a value that holds changes. */
  seekEvent(wires, direction) {
    const happens = ({ trace, type }, index) => {
      const column = this.columns.get(trace) ?? [];
      if (type === "trigger") return column[index];
      const holds = type !== "number" || column[index] === column[index + 1];
      return type !== "signal" && holds && index > 0 && column[index] !== column[index - 1];
    };
    for (let index = this.index + direction; index in this.steps; index += direction) {
      if (wires.some((wire) => happens(wire, index))) return this.seek(index);
    }
  }

  /** While the newest step is followed, a trigger counts if it fired in any that came with it. */
  valueOf({ trace, type }) {
    const column = this.columns.get(trace) ?? [];
    const isHeld = type === "trigger" && this.cursor === null && this.#arrived;
    return (isHeld && column.slice(-this.#arrived).find(Boolean)) || (column[this.index] ?? null);
  }

  #tell() {
    this.dispatchEvent(new Event("change"));
  }
}

/** A trigger is one more than its frame, and a signal is its peak. */
export function valueText(value, { type, unit }) {
  if (value === null) return "";
  if (type === "trigger") return value ? `frame ${value - 1}` : "";
  if (type === "boolean") return value ? "true" : "false";
  if (type === "signal") return value > 1e-5 ? `${(20 * Math.log10(value)).toFixed(0)} dB` : "silent";
  const digits = Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(3));
  return unit && unit !== "%" ? `${digits} ${unit}` : String(digits);
}

/** Writes the values of the step on the output pins, and lights the wires that are true or fire. */
export function showValues(session, board, recording) {
  const show = () => {
    const lit = new Set();
    for (const node of session.nodes.values()) {
      for (const output of node.outputs) {
        const value = recording.valueOf(output);
        board.pinOf(node.id, "out", output.name).firstChild.textContent = valueText(value, output);
        if (value && ["trigger", "boolean"].includes(output.type)) lit.add(`${output.name} ${node.id}`);
      }
    }
    for (const { element, source, output } of board.wires)
      element.classList.toggle("on", lit.has(`${output} ${source}`));
  };
  recording.addEventListener("change", show);
  session.on("picture", show);
}
