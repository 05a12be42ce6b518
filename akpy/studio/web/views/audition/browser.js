// The events and the objects that the engine has loaded.

import { h, icon, panel, searchField } from "../../ui/dom.js";
import { kindIcon } from "../../ui/kinds.js";
import { List } from "../../ui/list.js";
import { buttonsFor, play } from "./buttons.js";

const natural = new Intl.Collator("en", { numeric: true, sensitivity: "base" });
const byLabel = (a, b) => natural.compare(a.label, b.label);

/** Returns each object of the inventory by its key, as buttons take it. */
export function subjectsOf(objects) {
  return new Map(
    objects.map(({ key, type, label, parent, isPlayable }) => {
      const word = type.replace(/Container$|^Music(?=Track)/, "");
      const kind = word.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
      const shown = label.split("/").at(-1) || kind;
      return [
        key,
        { id: `object:${key}`, space: "object", name: key, kind, label: shown, parent, isPlayable },
      ];
    }),
  );
}

function asTree(subjects) {
  const inside = Map.groupBy(subjects.values(), ({ parent }) => parent);
  const under = (parent, depth) =>
    (inside.get(parent) ?? [])
      .sort(byLabel)
      .flatMap((each) => [
        { ...each, depth, hasChildren: inside.has(each.name) },
        ...under(each.name, depth + 1),
      ]);
  return under(null, 0);
}

export class Browser {
  #items = { Events: [], Objects: [] };
  #shown = "Events";
  #words = [];
  #open = new Set();
  #tabs;

  constructor(onSelect) {
    this.list = new List({
      label: "What can be played",
      empty: "Nothing here",
      onSelect,
      onOpen: (item) => item.isPlayable && play(item),
      render: (item) => [
        item.space === "object" && !this.#words.length && this.#twisty(item),
        kindIcon(item.kind),
        h("span.clipped", item.label),
        buttonsFor(item),
      ],
    });
    this.list.element.addEventListener("keydown", ({ key }) => {
      const { current } = this.list;
      if (current && ["ArrowLeft", "ArrowRight"].includes(key)) this.#setOpen(current, key === "ArrowRight");
    });
    this.search = searchField("Search", (query) => {
      this.#words = query.toLowerCase().split(/\s+/).filter(Boolean);
      const [other] = Object.keys(this.#items).filter((name) => name !== this.#shown);
      this.#show(!this.#found(this.#shown).length && this.#found(other).length ? other : this.#shown);
    });
    this.search.input.onkeydown = (event) => {
      if (!["ArrowDown", "Enter"].includes(event.key)) return;
      event.preventDefault();
      this.list.choose(this.list.items[0]);
      this.list.element.focus();
      if (event.key === "Enter" && this.list.current?.isPlayable) play(this.list.current);
    };
    this.#tabs = Object.keys(this.#items).map((name) =>
      h("button", { role: "tab", name, onclick: () => this.#show(name) }, name, h("span.badge")),
    );
    this.element = panel(this.#tabs, h("div.row.finder", this.search), this.list.element);
    this.element.classList.add("browser");
    this.#show(this.#shown);
  }

  setInventory(events, subjects) {
    const event = { space: "event", kind: "event", depth: 0, isPlayable: true };
    this.#items = {
      Events: events.map((name) => ({ ...event, id: `event:${name}`, name, label: name })).sort(byLabel),
      Objects: asTree(subjects),
    };
    this.#show(events.length || !subjects.size ? this.#shown : "Objects");
  }

  #twisty(item) {
    const isOpen = this.#open.has(item.id);
    const properties = {
      style: { "margin-left": `${item.depth * 12}px` },
      onclick: () => this.#setOpen(item, !isOpen),
      ondblclick: (event) => event.stopPropagation(),
    };
    return h("span.twisty", properties, item.hasChildren && icon(isOpen ? "expand_more" : "chevron_right"));
  }

  #setOpen({ id }, isOpen) {
    this.#open[isOpen ? "add" : "delete"](id);
    this.#show(this.#shown);
  }

  /** Leaves out what lies within something that is closed. */
  #unfolded(items) {
    let deepest = 0;
    return items.filter(({ id, depth }) => {
      if (depth > deepest) return false;
      deepest = depth + this.#open.has(id);
      return true;
    });
  }

  #found(name) {
    const matches = ({ label, kind }) =>
      this.#words.every((word) => `${label} ${kind}`.toLowerCase().includes(word));
    return this.#items[name].filter(matches);
  }

  #show(name) {
    this.#shown = name;
    for (const tab of this.#tabs) {
      tab.ariaSelected = tab.name === name;
      tab.lastChild.textContent = this.#found(tab.name).length.toLocaleString("en");
    }
    this.list.setItems(this.#words.length ? this.#found(name) : this.#unfolded(this.#items[name]));
  }
}
