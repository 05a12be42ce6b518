// A list and a sortable table of any length. Only the rows in sight exist.

import { clamp, h } from "./dom.js";

const ROW = 24; // as --row
const SPARE_ROWS = 6;

/** By how many rows each key moves the selection, where a page has `page` rows. */
export const keySteps = (page) => ({
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: page,
  PageUp: -page,
  End: Infinity,
  Home: -Infinity,
});

/** Items have an `id`. `render(item)` gives the contents of a row; `onOpen` is for Enter and double clicks. */
export class List {
  items = [];
  selected = null;
  #rows = h("div.list-rows");
  #drawn = new Map();
  #options;

  constructor(options) {
    this.#options = options;
    const { label, role = "listbox", head } = options;
    this.element = h("div.list", { tabIndex: 0, role, ariaLabel: label }, head, this.#rows);
    this.element.onscroll = () => this.#draw();
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  get current() {
    return this.items.find((item) => item.id === this.selected);
  }

  setItems(items) {
    this.items = items;
    this.#rows.style.height = `${items.length * ROW}px`;
    if (items.length || !this.#options.empty) delete this.element.dataset.empty;
    else this.element.dataset.empty = this.#options.empty;
    this.#drawn.clear();
    this.#rows.replaceChildren();
    this.#draw();
  }

  /** Marks an item and scrolls to it, without calling `onSelect`. */
  select(id) {
    this.selected = id;
    const index = this.items.findIndex((item) => item.id === id);
    const { scrollTop, clientHeight } = this.element;
    const lowest = this.#rows.offsetTop + (index + 1) * ROW - clientHeight;
    if (index >= 0 && clientHeight) this.element.scrollTop = clamp(scrollTop, lowest, index * ROW);
    this.#draw();
  }

  /** Selects as the user would. */
  choose(item) {
    if (!item) return;
    this.select(item.id);
    this.#options.onSelect?.(item);
  }

  #draw() {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW) - SPARE_ROWS);
    const end = Math.min(this.items.length, Math.ceil((scrollTop + clientHeight) / ROW) + SPARE_ROWS);
    for (const [index, row] of this.#drawn) {
      if (index >= first && index < end) continue;
      row.remove();
      this.#drawn.delete(index);
    }
    for (let index = first, previous; index < end; previous = this.#drawn.get(index++)) {
      if (!this.#drawn.has(index)) {
        const row = this.#row(index);
        this.#drawn.set(index, row);
        if (previous) previous.after(row);
        else this.#rows.prepend(row);
      }
      this.#drawn.get(index).ariaSelected = this.items[index].id === this.selected;
    }
  }

  #row(index) {
    const item = this.items[index];
    const { render, rowRole = "option", onOpen } = this.#options;
    const properties = {
      role: rowRole,
      style: { top: `${index * ROW}px` },
      onclick: () => this.choose(item),
      ondblclick: () => onOpen?.(item),
    };
    return h("div.list-row", properties, render(item));
  }

  #onKey(event) {
    if (event.target !== this.element) return;
    const page = Math.floor(this.element.clientHeight / ROW) - 1;
    const steps = keySteps(page);
    const index = this.items.findIndex((item) => item.id === this.selected);
    if (event.key in steps)
      this.choose(this.items[clamp(index + steps[event.key], 0, this.items.length - 1)]);
    else if (event.key === "Enter" && index >= 0) this.#options.onOpen?.(this.items[index]);
    else return;
    event.preventDefault();
  }
}

const natural = new Intl.Collator("en", { numeric: true, sensitivity: "base" });

/** A column is `{ key, title, width, grows, isNumber, format(value, item) }`. Empty cells sort last. */
export class Table extends List {
  #buttons;
  #all = [];
  #isWanted = () => true;
  #order = null;

  constructor({ columns, sortedBy, ...options }) {
    const cell = ({ key, isNumber, format }, item) => {
      const value = item[key] ?? null;
      const contents = value !== null && (format ? format(value, item) : value);
      return h(isNumber ? "span.number" : "span", { role: "gridcell" }, contents);
    };
    const buttons = columns.map((column) => {
      const properties = { role: "columnheader", onclick: () => this.#sortBy(column) };
      return [column, h(column.isNumber ? "button.number" : "button", properties, column.title)];
    });
    const head = h(
      "div.table-head",
      { role: "row" },
      buttons.map(([, button]) => button),
    );
    const render = (item) => columns.map((column) => cell(column, item));
    super({ ...options, head, render, role: "grid", rowRole: "row" });
    this.#buttons = buttons;
    const widths = columns.map(({ width, grows }) =>
      grows ? `minmax(${width}px, ${grows}fr)` : `${width}px`,
    );
    this.element.classList.add("table");
    this.element.style.setProperty("--columns", widths.join(" "));
    this.element.style.setProperty(
      "--least-width",
      `${columns.reduce((sum, { width }) => sum + width, 8)}px`,
    );
    if (sortedBy) this.#sortBy(columns.find(({ key }) => key === sortedBy));
  }

  setItems(items) {
    this.#all = this.#order ? this.#sorted(items) : items;
    this.filter(this.#isWanted);
  }

  /** Shows only some of the items, without sorting them again. */
  filter(isWanted) {
    this.#isWanted = isWanted;
    super.setItems(this.#all.filter(isWanted));
  }

  #sorted(items) {
    const { column, sign } = this.#order;
    const compare = column.isNumber ? (a, b) => a - b : natural.compare;
    const isEmpty = (item) => (item[column.key] ?? "") === "";
    const filled = items.filter((item) => !isEmpty(item));
    filled.sort((a, b) => sign * compare(a[column.key], b[column.key]));
    return filled.concat(items.filter(isEmpty));
  }

  #sortBy(column) {
    const sign = this.#order?.column === column ? -this.#order.sign : 1;
    this.#order = { column, sign };
    for (const [each, button] of this.#buttons) {
      button.ariaSort = each !== column ? null : sign > 0 ? "ascending" : "descending";
    }
    this.element.scrollTop = 0;
    this.setItems(this.#all);
  }
}
