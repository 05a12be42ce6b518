// Small things that several parts of the graph editor draw.

import { h } from "../../ui/dom.js";

export const TYPE_COLOURS = {
  number: "blue",
  integer: "violet",
  boolean: "pink",
  trigger: "yellow",
  signal: "green",
};

const GROUPS = {
  sound: ["graphic_eq", "teal"],
  time: ["timer", "yellow"],
  shape: ["show_chart", "blue"],
  signal: ["waves", "green"],
  logic: ["alt_route", "text-muted"],
  arithmetic: ["functions", "text-muted"],
  reading: ["sensors", "orange"],
  "game sync": ["speed", "orange"],
  graph: ["schema", "pink"],
  custom: ["code", "violet"],
  edge: ["input", "text-muted"],
};

/** The icon and the colour of a group of nodes. */
export const lookOf = (group) => GROUPS[group] ?? ["help_outline", "error"];

export const colourOf = (type) => `var(--${TYPE_COLOURS[type] ?? "text-faint"})`;

export const titleOf = (node) => node.name ?? node.subject?.split("/").at(-1) ?? node.kind;

/** An unnamed graph has its parent's name and a backtick in its key. */
export const nameOf = (key) => key.replaceAll("`", " › ");

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const pair of Object.entries(attributes)) element.setAttribute(...pair);
  element.append(...children);
  return element;
}

// A field that is removed loses the focus, which must not save what is only half typed.
let isRedrawing = false;

/** A field that saves on Enter or on leaving it. `field` names it, so that it keeps the focus through a redraw. */
export function textField(field, value, save, properties = {}) {
  const onkeydown = (event) => {
    if (event.key === "Escape") input.value = input.dataset.saved;
    if (["Escape", "Enter"].includes(event.key)) return input.blur();
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const next = direction && nudged(input.value || input.placeholder, direction * (event.shiftKey ? 10 : 1));
    if (!next) return;
    event.preventDefault();
    input.value = next;
    commit();
  };
  const commit = () => {
    if (!isRedrawing && input.value !== input.dataset.saved) save((input.dataset.saved = input.value));
  };
  const input = h("input", {
    value: value ?? "",
    spellcheck: false,
    "data-field": field,
    onkeydown,
    "data-saved": value ?? "",
    onchange: commit,
    onblur: commit,
    ...properties,
  });
  return input;
}

/** Steps the last digit of a constant. */
function nudged(text, steps) {
  const [, digits, fraction = "", unit] = text.match(/^(-?\d+(?:\.(\d+))?)(\s*[a-z%]*)$/i) ?? [];
  return digits && (Number(digits) + steps / 10 ** fraction.length).toFixed(fraction.length) + unit;
}

/** Redraws, and gives the focus back to the field that had it, with what was being typed there. */
export function keepingFocus(root, redraw) {
  const old = document.activeElement;
  const field = root.contains(old) && old.dataset.field;
  isRedrawing = true;
  try {
    redraw();
  } finally {
    isRedrawing = false;
  }
  const again = field && [...root.querySelectorAll("input")].find((each) => each.dataset.field === field);
  again?.focus?.({ preventScroll: true });
  const saved = old?.dataset.saved;
  if (!again || saved === undefined || again.dataset.saved !== saved || old.value === saved) return again?.select?.();
  again.value = old.value;
  again.setSelectionRange(old.selectionStart, old.selectionEnd);
}

const FACTORS = { ms: 0.001, khz: 1000, bpm: 1 / 60, cents: 0.01, "%": 0.01 };

/** How many of its base unit one of a constant's unit is. */
export const factorOf = (text) => FACTORS[unitOf(text).toLowerCase()] ?? 1;
export const unitOf = (text) => text.match(/[a-z%]*$/i)[0];
export const valueOf = (text) => parseFloat(text.replace("−", "-")) * factorOf(text);

/** A curve in a box, and the functions between its values and that box. */
export function plotCurve(points, shapes, width, height, margin) {
  const values = points.map(([x, y]) => [valueOf(x), valueOf(y)]);
  const axis = (index, from, to) => {
    const [low, high] = [Math.min, Math.max].map((end) => end(...values.map((each) => each[index])));
    const scale = (to - from) / (high - low || 1);
    return {
      span: high - low || 1,
      at: (value) => from + (value - low) * scale,
      valueAt: (place) => low + (place - from) / scale,
    };
  };
  const [x, y] = [axis(0, margin, width - margin), axis(1, height - margin, margin)];
  const line = values.flatMap(([x0, y0], index) => {
    const [x1, y1] = values[index + 1] ?? [x0, y0];
    const shares = shapes[points[index][2].toLowerCase()] ?? [0, 1];
    return shares.map(
      (share, i) => `${x.at(x0 + ((x1 - x0) * i) / (shares.length - 1))},${y.at(y0 + (y1 - y0) * share)}`,
    );
  });
  const element = svg("svg", { class: "curve", width, height }, svg("polyline", { points: line.join(" ") }));
  return { element, values, x, y };
}
