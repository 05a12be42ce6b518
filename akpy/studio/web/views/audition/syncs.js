// Parameters, switches, states and triggers. They show the engine's values, whoever has set them.

import { call, latestOnly } from "../../frame/link.js";
import { button, fill, h, panel, searchField } from "../../ui/dom.js";
import { plain } from "../../ui/format.js";
import { kindIcon } from "../../ui/kinds.js";

/** For this long after a touch, a control keeps what the user gave it, as the engine's answer lags. */
const HOLD_MS = 400;
const MOST_CHIPS = 8;

export class Syncs {
  #body = h("div.scrolling.syncs");
  #followers = [];
  #query = "";
  #shown;

  constructor() {
    const search = searchField("Filter", (query) => {
      this.#query = query.toLowerCase();
      this.#filter();
    });
    this.element = panel([h("h2", "Game syncs"), h("span.spacer"), search], this.#body);
  }

  setInventory({ parameters, switches, states, triggers }) {
    if (this.#shown === (this.#shown = JSON.stringify([parameters, switches, states, triggers]))) return;
    this.#followers = [];
    const section = (title, rows) => rows.length > 0 && h("section", h("h3", title), rows);
    const fire = (name) =>
      button({ label: "Fire", ariaLabel: name, onclick: () => call("player.trigger", { name }) });
    fill(
      this.#body,
      section(
        "Parameters",
        parameters.map((each) => this.#parameter(each)),
      ),
      section(
        "Switches",
        switches.map((each) => this.#group(each, "switch", "switches")),
      ),
      section(
        "States",
        states.map((each) => this.#group(each, "state", "states")),
      ),
      section(
        "Triggers",
        triggers.map((name) => row("trigger", name, h("span.chips", fire(name)))),
      ),
    );
    if (!this.#body.firstChild) fill(this.#body, h("p.empty", "No parameters, switches, states or triggers"));
    this.#filter();
  }

  show(live) {
    for (const follow of this.#followers) follow(live);
  }

  #filter() {
    for (const each of this.#body.querySelectorAll(".sync"))
      each.hidden = !each.dataset.name.includes(this.#query);
  }

  #parameter({ name, low, high, default: usual, follows }) {
    let touched = -Infinity;
    const send = latestOnly((value) => call("player.set_parameter", { name, value }));
    const digits = Math.max(0, 2 - Math.floor(Math.log10(high - low)) + (high - low < 100 ? 0 : 1));
    const put = (value) => {
      slider.value = value;
      slider.style.setProperty("--share", `${(100 * (slider.value - low)) / (high - low)}%`);
      if (document.activeElement !== field) field.value = value.toFixed(Math.min(digits, 8));
    };
    const set = (value) => {
      touched = performance.now();
      put(value ?? usual);
      send(value);
    };
    const disabled = follows !== null;
    const slider = h("input", {
      type: "range",
      min: low,
      max: high,
      step: (high - low) / 1000,
      disabled,
      ariaLabel: name,
      title: disabled
        ? `Follows the ${follows}`
        : `${plain(low)} to ${plain(high)}. A double click resets it.`,
      oninput: () => set(slider.valueAsNumber),
      ondblclick: () => set(null),
    });
    const field = h("input", {
      type: "number",
      step: "any",
      disabled,
      ariaLabel: `${name} value`,
      onchange: () => set(field.value === "" ? null : field.valueAsNumber),
    });
    put(usual);
    this.#followers.push(({ parameters }) => {
      const isHeld = slider.matches(":active") || performance.now() - touched < HOLD_MS;
      if (!isHeld && Number.isFinite(parameters[name])) put(parameters[name]);
    });
    return row("parameter", name, h("span.row", slider, field));
  }

  #group({ name, values, follows }, kind, plural) {
    const set = (value) => call(`player.set_${kind}`, { group: name, value });
    const shared = {
      disabled: Boolean(follows),
      title: follows ? `Follows the parameter ${follows}` : undefined,
    };
    if (values.length > MOST_CHIPS) {
      const options = values.map((value) => h("option", { value }, value));
      const select = h("select", { ...shared, ariaLabel: name, onchange: () => set(select.value) }, options);
      let last;
      this.#followers.push((live) => last !== (last = live[plural][name]) && (select.value = last));
      return row(`${kind}_group`, name, h("span.chips", select));
    }
    const chips = values.map((value) =>
      h("button.chip", { ...shared, value, onclick: () => set(value) }, value),
    );
    this.#followers.push((live) =>
      chips.forEach((chip) => (chip.ariaPressed = chip.value === live[plural][name])),
    );
    return row(`${kind}_group`, name, h("span.chips", { role: "group", ariaLabel: name }, chips));
  }
}

function row(kind, name, control) {
  const label = h("span.row", { title: name }, kindIcon(kind), h("span.clipped", name));
  return h("div.sync", { "data-name": name.toLowerCase() }, label, control);
}
