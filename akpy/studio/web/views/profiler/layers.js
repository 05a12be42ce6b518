// Draws the layers of a lane, and finds what lies under the pointer.
//
// A layer covers the time from `from` to `to`. Where that holds few things it lists them, as `steps`, `bars`
// or `marks`. Otherwise it has equal columns: a `range` of values, or a `density` of things.
// A `box` is a lane's place on the canvas: `{ top, height, width, low, high, rows, xOf }`.

import { token } from "../../ui/canvas.js";
import { clamp } from "../../ui/dom.js";

const PADDING = 3;
const TALLEST_ROW = 18;
const LEAST_TEXT_ROW = 11;
const REACH = 4;
/** The share of its row that a column with one thing takes at least. */
const LEAST_DENSITY = 0.15;

function yOf(box, value) {
  const share = clamp((value - box.low) / (box.high - box.low || 1), 0, 1);
  return box.top + PADDING + (1 - share) * (box.height - 2 * PADDING);
}

/** The top and the height of a row. A layer without `rows` takes the whole lane. */
function rowOf(box, { rows }, row = 0) {
  const whole = box.height - 2 * PADDING;
  const height = rows ? Math.min(whole / rows, TALLEST_ROW) : whole;
  return [box.top + PADDING + row * height, height];
}

const timeOf = ({ from, to }, column, count) => from + ((to - from) * column) / count;

function text(context, words, x, y, room) {
  if (room < 20) return;
  context.save();
  context.beginPath();
  context.rect(x, y - 8, room, 16);
  context.clip();
  context.fillText(words, x, y + 0.5);
  context.restore();
}

/** `stretches` are `[left, right, low, high]`, and those that touch are joined. */
function plot(context, box, stretches, { isFilled }) {
  const area = new Path2D();
  const floor = box.top + box.height - PADDING;
  let last;
  for (const [left, right, low, high] of stretches) {
    const [top, bottom] = [yOf(box, high), yOf(box, low)];
    const isJoined = last && left - last.right < 0.01;
    const from = isJoined ? Math.min(top, last.bottom) : top;
    const to = isJoined ? Math.max(bottom, last.top) : bottom;
    context.fillRect(left, from - 0.6, 1.2, to - from + 1.2);
    if (right - left > 1.2) context.fillRect(left, top - 0.6, right - left, bottom - top + 1.2);
    if (!isJoined && last) area.lineTo(last.right, floor);
    if (!isJoined) area.moveTo(left, floor);
    area.lineTo(left, top);
    area.lineTo(right, top);
    last = { right, top, bottom };
  }
  if (!isFilled || !last) return;
  area.lineTo(last.right, floor);
  context.globalAlpha = 0.14;
  context.fill(area);
}

const painters = {
  range(context, box, layer) {
    const edge = (column) => box.xOf(timeOf(layer, column, layer.low.length));
    const stretches = layer.low.map((low, at) => [edge(at), edge(at + 1), low, layer.high[at]]);
    const known = stretches.filter((each) => each[2] !== null);
    plot(context, box, known, layer);
  },

  steps(context, box, layer) {
    const edge = (at) => clamp(box.xOf(layer.times[at] ?? layer.to), -5, box.width + 5);
    const stretches = layer.values.map((value, at) => [edge(at), edge(at + 1), value, value]);
    const known = stretches.filter((each) => each[2] !== null);
    plot(context, box, known, layer);
  },

  density(context, box, layer) {
    const [top, height] = rowOf(box, layer.isWhole ? {} : layer, layer.row);
    const most = Math.max(...layer.counts);
    context.globalAlpha = 0.6;
    const edge = (column) => box.xOf(timeOf(layer, column, layer.counts.length));
    layer.counts.forEach((count, at) => {
      if (!count) return;
      const [left, size] = [Math.round(edge(at)), (height - 2) * Math.max(count / most, LEAST_DENSITY)];
      context.fillRect(left, top + height - 1 - size, Math.max(Math.round(edge(at + 1)) - left, 1), size);
    });
  },

  bars(context, box, layer, post) {
    for (const bar of layer.bars) {
      const left = Math.max(box.xOf(bar.start), -5);
      const width = Math.max(Math.min(box.xOf(bar.end), box.width + 5) - left - 0.5, 1);
      const [top, height] = rowOf(box, layer, bar.row);
      const inner = height > 4 ? height - 1.5 : height;
      const isChosen = post != null && bar.post === post;
      context.fillStyle = token(bar.colour ?? layer.colour);
      context.globalAlpha = bar.isHollow ? 0.16 : width < 4 || inner < 5 ? 0.8 : 0.42;
      context.fillRect(left, top, width, inner);
      context.globalAlpha = 1;
      if (width >= 4) context.fillRect(left, top, 1.5, inner);
      if (bar.cap) {
        context.fillStyle = token(bar.cap);
        context.fillRect(left + width - 2, top, 3, inner);
      }
      context.fillStyle = context.strokeStyle = token(bar.isHollow ? "text-muted" : "text");
      if (isChosen) context.strokeRect(left - 0.5, top - 0.5, width + 1, inner + 1);
      const x = Math.max(left, 0) + 5;
      if (height >= LEAST_TEXT_ROW) text(context, bar.label, x, top + inner / 2, left + width - x - 3);
    }
  },

  marks(context, box, layer, post) {
    const [top, height] = rowOf(box, layer, layer.row);
    layer.marks.forEach((mark, at) => {
      const x = Math.round(box.xOf(mark.time));
      const isChosen = post != null && mark.post === post;
      context.fillStyle = token(isChosen ? "text" : (mark.colour ?? layer.colour));
      context.fillRect(x - 0.5, top + 1, isChosen ? 3 : 1.5, height - 2);
      if (mark.isGuide) {
        context.globalAlpha = 0.25;
        context.fillRect(x, box.top, 1, box.height);
        context.globalAlpha = 1;
      }
      const room = Math.min(box.xOf(layer.marks[at + 1]?.time ?? layer.to), box.width) - x - 7;
      if (!isChosen) context.fillStyle = token("text-muted");
      const words = mark.short ?? mark.label;
      const fits = room > 60 || (room > 5 && context.measureText(words).width < room);
      if (fits) text(context, words, x + 4, top + height / 2, Math.max(room, 20));
    });
  },
};

/** `post` is the playing ID to pick out. `colour` overrides the layer's own. */
export function paintLayer(context, box, layer, { post, colour } = {}) {
  context.save();
  context.beginPath();
  context.rect(0, box.top, box.width, box.height);
  context.clip();
  context.fillStyle = token(colour ?? layer.colour);
  painters[layer.type](context, box, layer, post);
  context.restore();
}

/** The least and the greatest value at `time`, or nothing. */
export function valuesAt(layer, time) {
  if (time < layer.from || time > layer.to) return undefined;
  if (layer.type === "steps") {
    const value = layer.values[layer.times.findLastIndex((each) => each <= time)];
    return value == null ? undefined : [value, value];
  }
  if (layer.type !== "range") return undefined;
  const count = layer.low.length;
  const at = Math.min(Math.floor(((time - layer.from) / (layer.to - layer.from)) * count), count - 1);
  return layer.low[at] === null ? undefined : [layer.low[at], layer.high[at]];
}

/** The bar or mark at a point of the canvas, or nothing. */
export function thingAt(box, layer, { x, y }) {
  const isInRow = (row) => {
    const [top, height] = rowOf(box, layer, row);
    return y >= top && y < top + height;
  };
  const distance = ({ time, start = time, end = time }) => Math.max(box.xOf(start) - x, x - box.xOf(end), 0);
  return (layer.bars ?? layer.marks ?? [])
    .filter((each) => distance(each) <= REACH && isInRow(each.row ?? layer.row))
    .sort((a, b) => distance(a) - distance(b))[0];
}
