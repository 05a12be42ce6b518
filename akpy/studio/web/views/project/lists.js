// The panel with the list of all sounds, and that of the problems.

import { slot } from "../../frame/slots.js";
import { h, icon, panel } from "../../ui/dom.js";
import { bytesText, decibelsText, hertzText, secondsText } from "../../ui/format.js";
import { kindIcon } from "../../ui/kinds.js";
import { List, Table } from "../../ui/list.js";

const muted = (text) => h("span.muted", text);
const named = (label, sound) =>
  h("span.row", kindIcon(sound.kind), h("span.clipped", label), h("span.row-actions", slot("row", sound)));

const COLUMNS = [
  { key: "label", title: "Name", width: 210, grows: 3, format: named },
  { key: "container", title: "In", width: 80, grows: 2, format: muted },
  { key: "seconds", title: "Length", width: 76, isNumber: true, format: secondsText },
  { key: "channels", title: "Ch", width: 44, isNumber: true },
  { key: "rate", title: "Rate", width: 72, isNumber: true, format: hertzText },
  { key: "codec", title: "Codec", width: 60 },
  { key: "stream", title: "Stream", width: 66 },
  { key: "loop", title: "Loop", width: 60 },
  { key: "bus", title: "Bus", width: 70, grows: 1 },
  { key: "volume", title: "Volume", width: 72, isNumber: true, format: decibelsText },
  { key: "bytes", title: "File size", width: 76, isNumber: true, format: bytesText },
  { key: "banks", title: "Banks", width: 70, grows: 1 },
  { key: "file", title: "File", width: 80, grows: 3, format: muted },
];
const SEARCHED = ["label", "kind", "container", "codec", "bus", "banks", "file"];

export class Lists {
  #all = [];
  #words = [];
  #problems;
  #tabs;

  constructor({ onSelect, onOpen, onProblem }) {
    this.sounds = new Table({
      label: "Sounds",
      columns: COLUMNS,
      sortedBy: "label",
      empty: "No sounds",
      onSelect,
      onOpen,
    });
    this.#problems = new List({
      label: "Problems",
      empty: "No problems",
      onSelect: onProblem,
      onOpen,
      render: ({ severity, message, path, line }) => [
        icon(severity, severity),
        h("span.clipped", { title: message }, message),
        h("span.faint", `${path}:${line}`),
      ],
    });
    const tab = (name, title, list) => {
      const count = h("span.badge");
      return {
        list,
        count,
        button: h("button", { role: "tab", onclick: () => this.showTab(name) }, title, count),
      };
    };
    this.#tabs = {
      sounds: tab("sounds", "Sounds", this.sounds),
      problems: tab("problems", "Problems", this.#problems),
    };
    const buttons = Object.values(this.#tabs).map(({ button }) => button);
    this.element = panel(
      h("span.row", { role: "tablist" }, buttons),
      this.sounds.element,
      this.#problems.element,
    );
    this.showTab("sounds");
  }

  showTab(name) {
    for (const [each, { list, button }] of Object.entries(this.#tabs)) {
      list.element.hidden = each !== name;
      button.ariaSelected = each === name;
    }
  }

  setSounds(sounds) {
    for (const sound of sounds)
      sound.text = SEARCHED.map((key) => sound[key])
        .join(" ")
        .toLowerCase();
    this.#all = sounds;
    this.sounds.setItems(sounds);
    this.#showCount();
  }

  filter(words) {
    this.#words = words;
    this.sounds.filter((sound) => words.every((word) => sound.text.includes(word)));
    this.#showCount();
  }

  #showCount() {
    const found = this.sounds.items;
    const counts = this.#words.length ? [found, this.#all] : [found];
    this.#tabs.sounds.count.textContent = counts
      .map(({ length }) => length.toLocaleString("en"))
      .join(" of ");
  }

  setProblems(problems) {
    const { count } = this.#tabs.problems;
    this.#problems.setItems(problems.map((problem, id) => ({ ...problem, id })));
    count.textContent = problems.length || "";
    count.style.color = problems.length ? `var(--${problems[0].severity})` : "";
  }

  nextProblem() {
    const { items, selected } = this.#problems;
    this.showTab("problems");
    this.#problems.choose(items[(selected ?? -1) + 1] ?? items[0]);
  }
}
