// The tree of all that the project declares. Its nodes come flat, each followed by what is in it.

import { slot } from "../../frame/slots.js";
import { h, icon } from "../../ui/dom.js";
import { kindIcon } from "../../ui/kinds.js";
import { List } from "../../ui/list.js";

const INDENT = 14;
const MOST_OPEN_AT_FIRST = 30;

export class Tree {
  #nodes = [];
  #byId = new Map();
  #words = [];
  /** What the user has opened or closed. A search has choices of its own. */
  #chosen = new Map();
  #chosenInSearch = new Map();
  #revealed;
  #list;

  constructor({ onSelect, onOpen }) {
    this.#list = new List({
      label: "Project",
      role: "tree",
      rowRole: "treeitem",
      empty: "Nothing matches",
      render: (node) => this.#render(node),
      onSelect: (node) => node.parent && onSelect(node),
      onOpen: (node) => (node.parent ? onOpen(node) : this.#setOpen(node, !this.#isOpen(node))),
    });
    this.element = this.#list.element;
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  setNodes(nodes) {
    const above = [];
    for (const node of nodes) {
      above[node.depth] = node;
      node.parent = above[node.depth - 1];
      node.count = 0;
      node.text = node.parent ? `${node.label} ${node.kind}`.toLowerCase() : "";
      if (node.parent) node.parent.count++;
    }
    this.#nodes = nodes;
    this.#byId = new Map(nodes.map((node) => [node.id, node]));
    this.#match();
  }

  filter(words) {
    this.#words = words;
    this.#chosenInSearch.clear();
    this.element.scrollTop = 0;
    this.#match();
  }

  /** Opens the way to a node, and marks it. With `onlyOnce`, not if that has been done. */
  reveal(id, { onlyOnce = false } = {}) {
    const node = this.#byId.get(id);
    if (!node || (onlyOnce && this.#revealed === id)) return;
    this.#revealed = id;
    const closed = [];
    for (let above = node.parent; above; above = above.parent) if (!this.#isOpen(above)) closed.push(above);
    for (const each of closed) this.#choices.set(each.id, true);
    if (closed.length) this.#draw();
    this.#list.select(id);
  }

  /** Takes the keyboard, at what has the very name that was sought, or else at the first match. */
  enter() {
    this.element.focus();
    const matches = this.#list.items.filter((node) => node.parent && node.matches);
    const sought = this.#words.join(" ");
    this.#list.choose(matches.find((node) => node.label.toLowerCase() === sought) ?? matches[0]);
  }

  get #choices() {
    return this.#words.length ? this.#chosenInSearch : this.#chosen;
  }

  #isOpen(node) {
    const atFirst = this.#words.length ? node.holdsMatch : !node.parent && node.count <= MOST_OPEN_AT_FIRST;
    return this.#choices.get(node.id) ?? atFirst;
  }

  #setOpen(node, isOpen) {
    this.#choices.set(node.id, isOpen);
    this.#draw();
  }

  #match() {
    for (const node of this.#nodes) {
      node.matches = this.#words.every((word) => node.text.includes(word));
      node.isInMatch = node.parent?.matches || node.parent?.isInMatch;
      node.holdsMatch = false;
      if (!node.matches) continue;
      for (let above = node.parent; above && !above.holdsMatch; above = above.parent) above.holdsMatch = true;
    }
    this.#draw();
  }

  #draw() {
    let closedAt = Infinity;
    const isShown = (node) => {
      if (node.depth > closedAt || !(node.matches || node.holdsMatch || node.isInMatch)) return false;
      closedAt = this.#isOpen(node) ? Infinity : node.depth;
      return true;
    };
    this.#list.setItems(this.#nodes.filter(isShown));
  }

  #render(node) {
    const isOpen = this.#isOpen(node);
    const toggle = (event) => {
      event.stopPropagation();
      this.#setOpen(node, !isOpen);
    };
    const style = { "margin-left": `${Math.max(node.depth - 1, 0) * INDENT + (node.parent ? 6 : 0)}px` };
    const arrow = node.count > 0 && icon(isOpen ? "expand_more" : "chevron_right");
    const twisty = h("span.twisty", { style, onclick: arrow ? toggle : undefined }, arrow);
    if (!node.parent)
      return [twisty, h("span.section", { onclick: toggle }, node.label), h("span.faint", node.count)];
    const isUnnamed = node.label === node.kind && node.name !== node.label;
    const label = h(isUnnamed || !node.matches ? "span.clipped.muted" : "span.clipped", node.label);
    return [twisty, kindIcon(node.kind), label, h("span.row-actions", slot("row", node))];
  }

  #onKey(event) {
    const node = this.#list.current;
    if (!node || !["ArrowLeft", "ArrowRight"].includes(event.key)) return;
    event.preventDefault();
    const opens = event.key === "ArrowRight";
    if (node.count && this.#isOpen(node) !== opens) this.#setOpen(node, opens);
    else if (!opens) this.#list.choose(node.parent);
  }
}
