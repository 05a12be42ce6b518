// The surface on which nodes and wires are drawn, with pan, zoom, selection and dragging.

import { clamp, drag, fill, h } from "../../ui/dom.js";
import { arrange } from "./layout.js";
import { drawNode } from "./node.js";
import { colourOf, keepingFocus, svg } from "./parts.js";

const SMALLEST = 0.15;
const LARGEST = 2;
const SLACK = 4; // pixels that a click may move

export class Board {
  wireLayer = svg("svg", { class: "wires" });
  #nodeLayer = h("div.nodes");
  #world = h("div.world", this.wireLayer, this.#nodeLayer);
  element = h("div.board", { tabIndex: 0, ariaLabel: "The graph" }, this.#world);
  elements = new Map();
  wires = [];
  /** The wire that is selected in place of nodes. */
  wire = null;
  #places = new Map();
  /** The places of nodes that have been dragged. They are kept in this browser, and never in the text. */
  #dragged = new Map();
  #view = { x: 0, y: 0, scale: 1 };
  #session;

  constructor(session) {
    this.#session = session;
    session.on("picture", (news) => keepingFocus(this.element, () => this.#draw(news)));
    session.on("selection", () => this.#mark());
    this.element.addEventListener("pointerdown", (event) => this.#onPress(event));
    this.element.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    // Focusing a field that is out of sight scrolls even a box that hides its overflow.
    this.element.addEventListener("scroll", () => this.element.scrollTo(0, 0));
  }

  /** Where a point of the window is among the nodes. */
  at({ clientX, clientY }) {
    const [{ left, top }, { x, y, scale }] = [this.element.getBoundingClientRect(), this.#view];
    return { x: (clientX - left - x) / scale, y: (clientY - top - y) / scale };
  }

  centreOf(element) {
    const { left, top, width, height } = element.getBoundingClientRect();
    return this.at({ clientX: left + width / 2, clientY: top + height / 2 });
  }

  pinOf(id, side, name) {
    const pins = [...this.elements.get(id).querySelectorAll(`.pin.${side}`)];
    return pins.find((each) => each.dataset.pin === name) ?? pins[0];
  }

  /** Shows the whole graph, or only some of its nodes. */
  fit(ids = [...this.#places.keys()]) {
    if (!ids.length) return;
    const boxes = ids.map((id) => this.#boxOf(id));
    const [left, top] = ["x", "y"].map((axis) => Math.min(...boxes.map((box) => box[axis])));
    const width = Math.max(...boxes.map((box) => box.x + box.width)) - left;
    const height = Math.max(...boxes.map((box) => box.y + box.height)) - top;
    const { clientWidth, clientHeight } = this.element;
    const scale = clamp(Math.min((clientWidth - 70) / width, (clientHeight - 36) / height), SMALLEST, 1.1);
    this.#look(
      (clientWidth - width * scale) / 2 - left * scale,
      (clientHeight - height * scale) / 2 - top * scale,
      scale,
    );
  }

  zoom(factor, around) {
    const { x, y, scale } = this.#view;
    const { clientWidth, clientHeight } = this.element;
    const held = around
      ? this.at(around)
      : { x: (clientWidth / 2 - x) / scale, y: (clientHeight / 2 - y) / scale };
    const next = clamp(scale * factor, SMALLEST, LARGEST);
    this.#look(x + held.x * (scale - next), y + held.y * (scale - next), next);
  }

  /** Forgets where nodes were dragged to. */
  tidy() {
    this.#dragged.clear();
    this.#remember();
    this.#draw({ isNew: true });
    this.#mark();
  }

  get #storageKey() {
    return `graph places ${this.#session.picture?.path} ${this.#session.picture?.key}`;
  }

  #remember() {
    localStorage.setItem(this.#storageKey, JSON.stringify([...this.#dragged]));
  }

  #boxOf(id) {
    const { offsetWidth: width, offsetHeight: height } = this.elements.get(id);
    return { ...this.#places.get(id), width, height };
  }

  #look(x, y, scale = this.#view.scale) {
    this.#view = { x, y, scale };
    this.#world.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    this.element.style.backgroundPosition = `${x}px ${y}px`;
    this.element.style.backgroundSize = `${24 * scale * (scale < 0.5 ? 4 : 1)}px `.repeat(2);
  }

  #draw({ isNew, ids, made, place, change }) {
    const nodes = [...this.#session.nodes.values()];
    this.wire = null;
    this.wires = nodes.flatMap((node) =>
      node.inputs
        .filter((input) => input.from && this.#session.nodes.get(input.from.node).outputs.length)
        .map(({ name, from }) => ({
          source: from.node,
          output: from.pin,
          target: node.id,
          pin: name,
          bundle: JSON.stringify(from),
        })),
    );
    const used = new Set(this.wires.map((wire) => wire.bundle));
    const drawn = (node) =>
      drawNode(this.#session, node, (pin) => used.has(JSON.stringify({ node: node.id, pin })));
    this.elements = new Map(nodes.map((node) => [node.id, drawn(node)]));
    fill(this.#nodeLayer, [...this.elements.values()]);

    if (isNew) this.#dragged = new Map(JSON.parse(localStorage.getItem(this.#storageKey)));
    if (ids) {
      const kept = [...this.#dragged].map(([id, at]) => [ids[id], at]);
      // A new node waits where it was put until it has a wire.
      const isWired = (id) => this.wires.some((wire) => wire.source === id || wire.target === id);
      this.#dragged = new Map(kept.filter(([id, at]) => id && !(at.isNew && isWired(id))));
      if (made && place && !isWired(made)) this.#dragged.set(made, { ...place, isNew: true });
      this.#remember();
    }
    const before = this.#places;
    this.#measure();
    const sizes = nodes
      .map(({ id }) => ({ id, ...this.#boxOf(id) }))
      .filter(({ id }) => !this.#dragged.get(id)?.isNew);
    this.#places = arrange(sizes, this.wires);
    if (!isNew) this.#holdStill(before, ids, change);
    for (const [id, at] of this.#dragged) if (this.elements.has(id)) this.#places.set(id, at);
    this.#place();
    // The bar of inputs may still come or go.
    if (isNew) queueMicrotask(() => this.fit());
  }

  /** Moves the view so that the node which was edited, or else the first, stays where it is on the screen. */
  #holdStill(before, ids, change) {
    const now = (id) => this.#places.get(ids ? ids[id] : id);
    const candidates = [change?.node, change?.joined?.node, ...before.keys()];
    const id = candidates.find(
      (each) => before.has(each) && now(each) && !this.#dragged.has(ids?.[each] ?? each),
    );
    if (id === undefined) return;
    const { x, y, scale } = this.#view;
    const [dx, dy] = ["x", "y"].map((axis) => now(id)[axis] - before.get(id)[axis]);
    for (const at of this.#dragged.values()) Object.assign(at, { x: at.x + dx, y: at.y + dy });
    this.#remember();
    this.#look(x - dx * scale, y - dy * scale);
  }

  /** While all nodes still lie at the origin. */
  #measure() {
    for (const wire of this.wires) {
      const from = this.centreOf(this.pinOf(wire.source, "out", wire.output));
      const to = this.centreOf(this.pinOf(wire.target, "in", wire.pin));
      Object.assign(wire, { fromX: from.x, fromY: from.y, toX: to.x, toY: to.y });
    }
    this.wireLayer.replaceChildren(
      ...this.wires.map((wire) => {
        wire.element = svg("g", { class: "wire" }, svg("path", { class: "reach" }), svg("path"));
        const { type } = this.pinOf(wire.source, "out", wire.output).dataset;
        wire.element.style.color = colourOf(type);
        wire.element.dataset.type = type;
        return wire.element;
      }),
    );
  }

  #place() {
    for (const [id, { x, y }] of this.#places) this.elements.get(id).style.translate = `${x}px ${y}px`;
    for (const wire of this.wires) {
      const [from, to] = [wire.source, wire.target].map((id) => this.#places.get(id));
      const via = this.#dragged.has(wire.source) || this.#dragged.has(wire.target) ? [] : wire.via;
      const path = pathOf(
        { x: from.x + wire.fromX, y: from.y + wire.fromY },
        { x: to.x + wire.toX, y: to.y + wire.toY },
        via,
      );
      for (const each of wire.element.children) each.setAttribute("d", path);
    }
  }

  #mark() {
    const { selected } = this.#session;
    if (selected.size) this.wire = null;
    for (const [id, element] of this.elements) {
      element.classList.toggle("selected", selected.has(id));
      element.classList.toggle("alone", selected.has(id) && selected.size === 1);
    }
    for (const wire of this.wires) {
      wire.element.classList.toggle("near", selected.has(wire.source) || selected.has(wire.target));
      wire.element.classList.toggle("selected", wire === this.wire);
    }
  }

  #onWheel(event) {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 200), event);
    else this.#look(this.#view.x - event.deltaX, this.#view.y - event.deltaY);
  }

  #onPress(event) {
    if (event.button === 2 || event.target.closest("input, .pin")) return;
    const id = event.target.closest(".node")?.dataset.node;
    if (event.button === 0 && id !== undefined) return this.#dragNodes(event, id);
    if (event.button === 0 && event.shiftKey) return this.#dragFrame(event);
    const { x, y } = this.#view;
    const wire = this.wires.find((each) => each.element.contains(event.target)) ?? null;
    const pan = (move) => this.#look(x + move.clientX - event.clientX, y + move.clientY - event.clientY);
    follow(event, pan, (hasMoved) => {
      if (hasMoved) return;
      this.wire = wire;
      this.#session.select([]);
    });
  }

  #dragNodes(event, id) {
    const session = this.#session;
    if (event.shiftKey || event.ctrlKey || event.metaKey) {
      return session.select(session.selected.symmetricDifference(new Set([id])));
    }
    if (!session.selected.has(id)) session.select([id]);
    const [start, places] = [
      this.at(event),
      [...session.selected].map((each) => [each, this.#places.get(each)]),
    ];
    const move = (to) => {
      const { x, y } = this.at(to);
      for (const [each, at] of places) {
        this.#dragged.set(each, { x: at.x + x - start.x, y: at.y + y - start.y });
        this.#places.set(each, this.#dragged.get(each));
      }
      this.#place();
    };
    follow(event, move, (hasMoved) => (hasMoved ? this.#remember() : session.select([id])));
  }

  #dragFrame(event) {
    const [start, earlier] = [this.at(event), [...this.#session.selected]];
    const frame = this.wireLayer.appendChild(svg("rect", { class: "frame" }));
    const move = (to) => {
      const end = this.at(to);
      const [x, y] = [Math.min(start.x, end.x), Math.min(start.y, end.y)];
      const [width, height] = [Math.abs(start.x - end.x), Math.abs(start.y - end.y)];
      for (const pair of Object.entries({ x, y, width, height })) frame.setAttribute(...pair);
      const touches = (box) =>
        box.x < x + width && x < box.x + box.width && box.y < y + height && y < box.y + box.height;
      this.#session.select([
        ...earlier,
        ...[...this.elements.keys()].filter((id) => touches(this.#boxOf(id))),
      ]);
    };
    follow(event, move, () => frame.remove());
  }
}

/** A drag that tells a click from a move. */
export function follow(event, onMove, onEnd) {
  let hasMoved = false;
  const move = (to) => {
    hasMoved ||= Math.hypot(to.clientX - event.clientX, to.clientY - event.clientY) > SLACK;
    if (hasMoved) onMove(to);
  };
  drag(event, move, (last) => onEnd(hasMoved, last));
}

export function pathOf(from, to, via = []) {
  let last = from;
  const bend = (x, y) => {
    const reach = x > last.x ? Math.max((x - last.x) / 2, 16) : 60 + (last.x - x) / 6;
    const sag = x > last.x || Math.abs(y - last.y) > 50 ? 0 : 60;
    return `C${last.x + reach},${last.y + sag} ${x - reach},${y + sag} ${x},${y}`;
  };
  let path = `M${from.x},${from.y}`;
  for (const { left, right, y } of via) {
    path += `${bend(left, y)}H${right}`;
    last = { x: right, y };
  }
  return path + (via.length ? `L${to.x},${to.y}` : bend(to.x, to.y));
}
