// One curve, with points to drag.

import { watch } from "../../frame/link.js";
import { Surface, token } from "../../ui/canvas.js";
import { button, clamp, drag, h } from "../../ui/dom.js";
import { xAxis, yAxis } from "./scales.js";

const MARGIN = { left: 42, right: 16, top: 10, bottom: 24 };
const KEY_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const SLACK_PIXELS = 3;

/** For each shape, the share of the way that it has covered at even steps. They are the engine's own. */
const shapes = await new Promise((resolve) => watch("shapes", resolve));

export class CurveEditor {
  /** Whether a pointer or a key is moving a point. */
  isHeld = false;
  #surface = new Surface(
    (...box) => this.#paint(...box),
    () => this.#refresh(),
  );
  #handles = [];
  #index = 0;
  #points;
  #before;
  #x;
  #y;
  #fields;
  #typing = null;
  #save;

  /** `save(call, args)` stores an edit. Without arguments, it only asks for the curve as it is stored. */
  constructor(curve, save) {
    this.#save = save;
    const field = (key) =>
      h("input", {
        type: "number",
        step: "any",
        ariaLabel: key,
        oninput: ({ target }) => (this.#typing = target),
        onchange: (event) => this.#onField(key, event),
        onblur: () => (this.#typing = null),
      });
    const onchange = (event) => this.#change({ shape: event.target.value });
    const options = Object.keys(shapes).map((name) => h("option", name));
    const shape = h(
      "select",
      { ariaLabel: "shape", title: "The shape up to the next point", onchange },
      options,
    );
    const remove = button({
      icon: "delete",
      title: "Remove the point (Delete)",
      onclick: () => this.#remove(),
    });
    const { x, y } = (this.#fields = { x: field("x"), y: field("y"), shape, remove });
    const title = h("h3.clipped", curve.within && h("span.muted", `${curve.within} › `), curve.title);
    const values = [h("label", x, curve.x.unit), h("label", y, curve.y.unit), shape, remove];
    this.element = h("div.card.curve", h("header", title, h("span.spacer"), values), this.#surface.element);
    this.#surface.canvas.title = "Double-click to add a point";
    this.#surface.canvas.ondblclick = (event) => this.#add(this.#valuesAt(this.#surface.at(event)));
    this.#surface.canvas.onpointerdown = (event) => {
      const { x } = this.#valuesAt(this.#surface.at(event));
      this.#select(this.#points.findLastIndex((point) => point.x <= x));
    };
    this.show(curve);
  }

  show(curve) {
    [this.#points, this.#x, this.#y] = [curve.points, xAxis(curve), yAxis(curve)];
    this.#select(this.#index);
  }

  get #point() {
    return this.#points[this.#index];
  }

  #select(index) {
    // What is being typed belongs to the point that is being left.
    if (index !== this.#index) this.#typing?.blur();
    this.#index = clamp(index, 0, this.#points.length - 1);
    this.#refresh();
  }

  #change(changes) {
    this.#hold();
    Object.assign(this.#point, changes);
    this.#letGo();
  }

  #hold() {
    if (!this.isHeld) this.#before = { ...this.#point };
    this.isHeld = true;
  }

  #letGo() {
    if (!this.isHeld) return;
    this.isHeld = false;
    this.#refresh();
    if (JSON.stringify(this.#point) === JSON.stringify(this.#before)) this.#save();
    else this.#save("set_point", { index: this.#index, ...this.#point });
  }

  /** A point stops short of its neighbours. */
  #moveTo({ x = this.#point.x, y = this.#point.y }) {
    const [before, after] = [this.#points[this.#index - 1], this.#points[this.#index + 1]];
    if (before && x <= before.x) x = this.#x.valueAt(this.#x.shareOf(before.x) + 0.01);
    if (after && x >= after.x) x = this.#x.valueAt(this.#x.shareOf(after.x) - 0.01);
    const fits = x > (before?.x ?? -Infinity) && x < (after?.x ?? Infinity);
    Object.assign(this.#point, { y }, fits && { x });
    this.#refresh();
  }

  #add({ x, y }) {
    if (this.#points.some((point) => point.x === x)) return;
    const index = this.#points.filter((point) => point.x < x).length;
    const shape = (index < this.#points.length && this.#points[index - 1]?.shape) || "linear";
    this.#points.splice(index, 0, { x, y, shape });
    this.#select(index);
    this.#handles[index].focus();
    this.#save("add_point", { x, y });
  }

  #remove() {
    const index = this.#index;
    if (this.#points.length === 1) return;
    this.#points.splice(index, 1);
    this.#select(index);
    this.#handles[this.#index].focus();
    this.#save("remove_point", { index });
  }

  #onField(key, { target }) {
    this.#typing = null;
    if (Number.isFinite(target.valueAsNumber)) this.#change({ [key]: target.valueAsNumber });
    else this.#refresh();
  }

  #onGrab(event, index) {
    if (event.button) return;
    this.#select(index);
    this.#hold();
    const [grabbed, from] = [this.#surface.at(event), this.#pixelsOf(this.#point)];
    const follow = (move) => {
      const at = this.#surface.at(move);
      const [dx, dy] = [at.x - grabbed.x, at.y - grabbed.y];
      const { x, y } = this.#valuesAt({ x: from.x + dx, y: from.y + dy });
      // A number that the hand did not mean to move stays exactly as it is written.
      const moves = (own, other) => Math.abs(own) > (move.shiftKey ? Math.abs(other) : SLACK_PIXELS);
      this.#moveTo({ x: moves(dx, dy) ? x : this.#before.x, y: moves(dy, dx) ? y : this.#before.y });
    };
    drag(event, follow, () => this.#letGo());
  }

  #onKey(event) {
    const [point, next] = [this.#point, this.#points[this.#index + 1]];
    if (event.key in KEY_STEPS) {
      const [dx, dy] = KEY_STEPS[event.key].map((sign) => sign * (event.shiftKey ? 0.1 : 0.01));
      const [axis, key] = dx ? [this.#x, "x"] : [this.#y, "y"];
      this.#hold();
      this.#moveTo({ [key]: axis.valueAt(axis.shareOf(point[key]) + dx + dy) });
    } else if (["Delete", "Backspace"].includes(event.key)) {
      this.#remove();
    } else if (["Insert", "+"].includes(event.key) && next) {
      const line = this.#stretch(point, next);
      this.#add(this.#valuesAt(line[line.length >> 1]));
    } else return;
    event.preventDefault();
  }

  #refresh() {
    while (this.#handles.length > this.#points.length) this.#handles.pop().remove();
    while (this.#handles.length < this.#points.length) this.#addHandle(this.#handles.length);
    this.#points.forEach((point, index) => {
      const { x, y } = this.#pixelsOf(point);
      Object.assign(this.#handles[index].style, { left: `${x}px`, top: `${y}px` });
      this.#handles[index].ariaCurrent = index === this.#index;
    });
    for (const key of ["x", "y", "shape"]) {
      if (this.#fields[key] !== this.#typing) this.#fields[key].value = this.#point[key];
    }
    this.#fields.shape.disabled = this.#index === this.#points.length - 1;
    this.#fields.remove.disabled = this.#points.length === 1;
    this.#surface.redraw();
  }

  #addHandle(index) {
    const handle = h("button.handle", {
      ariaLabel: `Point ${index + 1}`,
      onfocus: () => this.#select(index),
      onpointerdown: (event) => this.#onGrab(event, index),
      onkeydown: (event) => this.#onKey(event),
      onkeyup: (event) => event.key in KEY_STEPS && this.#letGo(),
      onblur: () => index === this.#index && this.#letGo(),
    });
    this.#handles.push(handle);
    this.#surface.element.append(handle);
  }

  get #box() {
    const { left, right, top, bottom } = MARGIN;
    const { width, height } = this.#surface;
    return { left, top, bottom: height - bottom, width: width - left - right, height: height - top - bottom };
  }

  #pixelsOf({ x, y }) {
    const { left, bottom, width, height } = this.#box;
    return { x: left + this.#x.shareOf(x) * width, y: bottom - this.#y.shareOf(y) * height };
  }

  #valuesAt({ x, y }) {
    const { left, bottom, width, height } = this.#box;
    return { x: this.#x.valueAt((x - left) / width), y: this.#y.valueAt((bottom - y) / height) };
  }

  #stretch(point, next) {
    const [from, to, shares] = [this.#pixelsOf(point), this.#pixelsOf(next), shapes[point.shape]];
    const at = (share, step) => ({
      x: from.x + ((to.x - from.x) * step) / (shares.length - 1),
      y: from.y + (to.y - from.y) * share,
    });
    return [...shares.map(at), to];
  }

  #paint(context) {
    const { left, top, bottom, width, height } = this.#box;
    const mark = (rectangle, label, align, ...at) => {
      context.fillStyle = token("grid");
      context.fillRect(...rectangle.map(Math.round));
      Object.assign(context, { fillStyle: token("text-faint"), textAlign: align });
      context.fillText(label, ...at);
    };
    for (const value of this.#x.ticks(width / 50)) {
      const x = left + this.#x.shareOf(value) * width;
      mark([x, top, 1, height], this.#x.label(value), "center", x, bottom + 13);
    }
    for (const value of this.#y.ticks(height / 20)) {
      const y = bottom - this.#y.shareOf(value) * height;
      mark([left, y, width, 1], this.#y.label(value), "right", left - 10, y);
    }

    const points = this.#points;
    const [first, last] = [this.#pixelsOf(points[0]), this.#pixelsOf(points.at(-1))];
    const stretches = points.slice(1).flatMap((next, index) => this.#stretch(points[index], next));
    context.beginPath();
    for (const { x, y } of [{ ...first, x: left }, ...stretches, { ...last, x: left + width }])
      context.lineTo(x, y);
    Object.assign(context, { strokeStyle: token("accent"), fillStyle: token("accent"), lineWidth: 1.5 });
    context.stroke();
    context.lineTo(left + width, bottom);
    context.lineTo(left, bottom);
    context.globalAlpha = 0.07;
    context.fill();
  }
}
