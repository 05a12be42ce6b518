// The panel beside the timeline: a capture's report, the differences of two, and the story of a post.

import { call, latestOnly } from "../../frame/link.js";
import { fill, h, icon, panel } from "../../ui/dom.js";
import { sideBadge } from "./lanes.js";
import { clockText } from "./time.js";

const TABS = { report: "Report", differences: "Differences", why: "Why" };
/** A longer answer to the first question would push the second out of sight. */
const MOST_LINES_ABOVE = 12;
const LIVE_MS = 2000;
const HINT = "Click a voice, a post or a line of the log, to learn why it played or why it cannot be heard.";

export class Findings {
  #captures = [];
  #tab = "report";
  #subject = null;
  #tabs = new Map();
  #body = h("div.scrolling.findings", { role: "tabpanel" });
  #loadedAt = 0;
  #onReveal;

  /** `onReveal({ time, side })` is for a click on a time. */
  constructor({ onReveal }) {
    this.#onReveal = onReveal;
    for (const [name, title] of Object.entries(TABS))
      this.#tabs.set(name, h("button", { role: "tab", onclick: () => this.#show(name) }, title));
    this.element = panel([...this.#tabs.values()], this.#body);
  }

  setCaptures(captures) {
    const ids = (list) => list.map(({ id }) => id).join();
    const isNew = ids(captures) !== ids(this.#captures);
    const isDue = !captures.some((each) => each.isLive) || performance.now() > this.#loadedAt + LIVE_MS;
    this.#captures = captures;
    if (!isNew) return void (isDue && this.#load());
    this.#subject = null;
    this.#tabs.get("differences").hidden = captures.length < 2;
    this.#show(captures.length < 2 ? "report" : "differences");
  }

  /** Tells of the `post` on that `side`, round about `time`. */
  explain(subject) {
    this.#subject = subject;
    this.#show("why");
  }

  #show(tab) {
    if (tab !== this.#tab) fill(this.#body);
    this.#tab = tab;
    for (const [name, element] of this.#tabs) element.ariaSelected = name === tab;
    this.#load();
  }

  #load = latestOnly(async () => {
    this.#loadedAt = performance.now();
    const [tab, captures] = [this.#tab, this.#captures];
    const contents = captures.length ? await this.#contents(tab, captures) : [];
    if (tab === this.#tab) fill(this.#body, contents);
  });

  async #contents(tab, captures) {
    if (tab === "why") return this.#subject ? this.#story(this.#subject) : h("div.empty", HINT);
    if (tab === "differences") {
      const tables = await call("profiler.differences", { a: captures[0].id, b: captures[1].id });
      return tables.map((table) => this.#table(table));
    }
    const reports = await Promise.all(captures.map(({ id }) => call("profiler.report", { id })));
    return reports.map((tables, side) => [
      captures.length > 1 && h("h2.row", sideBadge(side), h("span.clipped", captures[side].name)),
      tables.map((table) => this.#table(table, side)),
    ]);
  }

  #table({ title, note, columns, rows, times, more }, side) {
    const cell = (tag, words, at) => h(columns[at].startsWith(">") ? `${tag}.number` : tag, words);
    const row = (cells, at) => {
      const time = times[at] ?? null;
      const reveal = () => this.#onReveal({ time, side });
      const properties = {
        tabIndex: 0,
        onclick: reveal,
        onkeydown: ({ key }) => key === "Enter" && reveal(),
      };
      const contents = cells.map((words, column) => cell("td", words, column));
      return time === null ? h("tr", contents) : h("tr.timed", properties, contents);
    };
    const titles = columns.map((each) => each.replace(">", ""));
    const head =
      titles.some(Boolean) &&
      h(
        "tr",
        titles.map((each, at) => cell("th", each, at)),
      );
    return h(
      "section",
      h("h3", title),
      rows.length > 0 && h("table", head, rows.map(row)),
      more > 0 && h("p.faint", `and ${more.toLocaleString("en")} more`),
      note && h("p.faint", note),
    );
  }

  async #story({ side, post, time }) {
    const story = await call("profiler.explain", { id: this.#captures[side].id, post, time });
    const line = ({ time, text }, at, all) => {
      const onclick = () => this.#onReveal({ time, side });
      return h(
        time === all[at - 1]?.time ? "li.same" : "li",
        h("button.number", { onclick }, clockText(time)),
        h("span", text),
      );
    };
    const part = (title, lines) => h("section", h("h3", title), h("ol", lines.map(line)));
    const parts = [part("Why did this play?", story.played), part("Why can't I hear this?", story.unheard)];
    const badge = this.#captures.length > 1 && sideBadge(side);
    return [
      h(
        "h2.row",
        badge,
        icon("bolt", "yellow"),
        h("span.clipped", story.event),
        h("span.badge", story.object),
      ),
      story.played.length > MOST_LINES_ABOVE ? parts.reverse() : parts,
    ];
  }
}
