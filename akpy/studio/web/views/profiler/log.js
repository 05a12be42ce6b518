// The log of a capture. It may have millions of lines, so the server filters it and the page holds only those in sight.

import { call, latestOnly } from "../../frame/link.js";
import { button, clamp, fill, h, panel, searchField } from "../../ui/dom.js";
import { counted } from "../../ui/format.js";
import { keySteps } from "../../ui/list.js";
import { sideBadge } from "./lanes.js";
import { clockText } from "./time.js";
import { wordsOf } from "./timeline.js";

const ROW = 24; // as --row
const SPARE_ROWS = 40;
/** Browsers cut off a taller element. Past this, the scroll bar moves by more than a row for each of its own. */
const TALLEST = 8e6;

/** Each kind of line, its colour, and whether it shows at first. */
const KINDS = {
  posts: ["yellow", true],
  voices: ["blue", true],
  syncs: ["teal", true],
  parameters: ["orange", false],
  calls: ["text-muted", false],
  game: ["pink", true],
  faults: ["error", true],
};

export class Log {
  #captures = [];
  #side = 0;
  #kinds = new Set(Object.keys(KINDS).filter((kind) => KINDS[kind][1]));
  #words = [];
  #page = { count: 0, first: 0, lines: [] };
  #selected = null;
  /** Where the next fetch goes: to a `time`, or to an `index`, which is then chosen. */
  #goal = null;
  #time = 0;
  #rows = h("div.log-rows");
  #height = h("div", this.#rows);
  #list = h("div.list.log", { tabIndex: 0, role: "listbox", ariaLabel: "Log" }, this.#height);
  #count = h("span.faint.number");
  #sides = h("span.row");
  #onPick;

  /** `onPick({ time, side, post })` is for a line that is chosen, and `onScroll` for the user's scrolling. */
  constructor({ onPick, onScroll }) {
    this.#onPick = onPick;
    this.search = searchField("Filter the log", (query) => {
      this.#words = wordsOf(query);
      this.goTo(this.#time);
    });
    const kinds = Object.keys(KINDS).map((kind) => this.#toggle(kind));
    const header = [h("h2", "Log"), this.#sides, this.search, h("span.kinds", kinds), this.#count];
    this.element = panel(header, this.#list);
    this.#list.onscroll = () => this.#draw() || this.#fetch();
    this.#list.onkeydown = (event) => this.#onKey(event);
    this.#list.addEventListener("wheel", onScroll, { passive: true });
    this.#list.addEventListener("pointerdown", onScroll);
    new ResizeObserver(() => this.#fetch()).observe(this.#list);
  }

  setCaptures(captures) {
    const ids = (list) => list.map(({ id }) => id).join();
    const isNew = ids(captures) !== ids(this.#captures);
    const time = captures[0]?.id === this.#captures[0]?.id ? this.#time : 0;
    this.#captures = captures;
    if (isNew) this.goTo(time, 0);
    else this.#fetch();
  }

  /** Scrolls to the first line from `time` on. */
  goTo(time, side = this.#side) {
    if (side !== this.#side || this.#sides.childElementCount !== 2 * (this.#captures.length - 1)) {
      this.#side = side;
      const choice = (_, each) => {
        const properties = { ariaPressed: each === side, onclick: () => this.goTo(this.#time, each) };
        return h("button", { title: `The log of ${"AB"[each]}`, ...properties }, sideBadge(each));
      };
      fill(this.#sides, this.#captures.length > 1 && this.#captures.map(choice));
    }
    [this.#time, this.#goal, this.#selected] = [time, { time }, null];
    this.#fetch();
  }

  #toggle(kind) {
    const onclick = () => {
      if (!this.#kinds.delete(kind)) this.#kinds.add(kind);
      element.ariaPressed = this.#kinds.has(kind);
      this.goTo(this.#time);
    };
    const element = button({ label: kind, look: "chip", ariaPressed: this.#kinds.has(kind), onclick });
    element.style.setProperty("--colour", `var(--${KINDS[kind][0]})`);
    return element;
  }

  /** How many pixels of lines one pixel of scrolling passes. */
  get #gear() {
    const [whole, { clientHeight }] = [this.#page.count * ROW, this.#list];
    return whole > TALLEST ? (whole - clientHeight) / (TALLEST - clientHeight) : 1;
  }

  get #top() {
    return (this.#list.scrollTop * this.#gear) / ROW;
  }

  get #rowsInSight() {
    return Math.ceil(this.#list.clientHeight / ROW);
  }

  #fetch = latestOnly(async () => {
    const [capture, goal] = [this.#captures[this.#side], this.#goal];
    if (!capture || !this.#list.clientHeight) return;
    this.#goal = null;
    const place = goal ?? { index: Math.floor(this.#top) };
    const filter = { kinds: [...this.#kinds], words: this.#words };
    const reach = this.#rowsInSight + SPARE_ROWS;
    this.#page = await call("profiler.log", { id: capture.id, ...filter, ...place, reach });
    const { count, index, first, lines } = this.#page;
    this.#height.style.height = `${Math.min(count * ROW, TALLEST)}px`;
    this.#count.textContent = counted(count, "line");
    if (count) delete this.#list.dataset.empty;
    else this.#list.dataset.empty = "No line matches.";
    if (goal) this.#list.scrollTop = ((index - 2) * ROW) / this.#gear;
    if (goal && "index" in goal) this.#choose(index, lines[index - first]);
    this.#draw();
  });

  /** Says whether all the lines in sight are at hand. */
  #draw() {
    const { count, first, lines } = this.#page;
    const [top, end] = [Math.floor(this.#top), Math.min(Math.ceil(this.#top) + this.#rowsInSight, count)];
    const from = Math.max(top, first);
    const shown = lines.slice(from - first, Math.max(end - first, 0));
    this.#rows.style.translate = `0 ${this.#list.scrollTop + (from - this.#top) * ROW}px`;
    this.#rows.replaceChildren(...shown.map((line, at) => this.#row(line, from + at)));
    return shown.length === end - top;
  }

  #row(line, index) {
    const style = { "--colour": `var(--${KINDS[line.kind][0]})` };
    const onpointerdown = (event) => {
      // The row is about to be replaced, and would take the focus with it.
      event.preventDefault();
      this.#list.focus();
      this.#choose(index, line);
    };
    return h(
      `div.list-row.${line.kind}`,
      { role: "option", ariaSelected: index === this.#selected, title: line.text, style, onpointerdown },
      h("span.number.muted", clockText(line.time)),
      h("span.what.clipped", line.what),
      h("span.muted.clipped", line.object),
      h("span.clipped", line.text),
    );
  }

  #choose(index, line) {
    if (!line) return;
    [this.#selected, this.#time] = [index, line.time];
    this.#draw();
    this.#onPick({ time: line.time, side: this.#side, post: line.post });
  }

  #onKey(event) {
    const page = this.#rowsInSight - 2;
    const steps = keySteps(page);
    if (!(event.key in steps) || !this.#page.count) return;
    event.preventDefault();
    const from = this.#selected ?? Math.ceil(this.#top) - 1;
    const index = clamp(from + steps[event.key], 0, this.#page.count - 1);
    const line = this.#page.lines[index - this.#page.first];
    if (line && index >= this.#top && index < this.#top + page) return this.#choose(index, line);
    this.#goal = { index };
    this.#fetch();
  }
}
