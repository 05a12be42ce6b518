// The panel that shows what is selected.

import { slot } from "../../frame/slots.js";
import { fill, h, panel } from "../../ui/dom.js";
import { bytesText, hertzText, secondsText } from "../../ui/format.js";
import { kindIcon } from "../../ui/kinds.js";
import { Curves } from "./curves.js";
import { Waveform } from "./waveform.js";

export class Inspector {
  #title = h("span.row.title");
  #actions = h("span.row");
  #audio = h("div");
  #facts = h("dl.facts");
  #hint = h("p.empty", "Select something in the tree, or a sound in the list.");
  #id;
  #waveform;
  #curves;
  #onSelect;

  constructor({ onSelect, onStale }) {
    this.#onSelect = onSelect;
    this.#curves = new Curves(onStale);
    const body = h("div.scrolling.details", this.#hint, this.#audio, this.#curves.element, this.#facts);
    this.element = panel([this.#title, h("span.spacer"), this.#actions], body);
    this.element.classList.add("inspector");
  }

  /** The paths of the files that have unsaved text. */
  setDrafts(paths) {
    this.#curves.setDrafts(paths);
  }

  /** Showing the same thing again keeps the zoom and the focus. */
  show(details) {
    const isNew = details?.id !== this.#id;
    this.#id = details?.id;
    this.#hint.hidden = Boolean(details);
    fill(
      this.#title,
      details && [kindIcon(details.kind), h("h2.clipped", details.label), h("span.badge", details.kind)],
    );
    if (isNew) fill(this.#actions, details && slot("actions", details));
    if (isNew || !details?.timeline) this.#waveform = null;
    if (details?.timeline) this.#waveform ??= new Waveform(details.name);
    this.#waveform?.show(details.timeline, summaryOf(details));
    if (this.#audio.firstChild !== this.#waveform?.element) fill(this.#audio, this.#waveform?.element);
    this.#curves.show(details);
    fill(this.#facts, details && [this.#settings(details), details.links.map((links) => this.#links(links))]);
  }

  #settings({ settings }) {
    const shown = settings.map(([name, value]) => h("span.setting", h("span.muted", name), value));
    return shown.length > 0 && [h("dt", "Sets"), h("dd", shown)];
  }

  #links({ title, nodes, count }) {
    const link = ({ id, kind, label }) =>
      h("button.link", { onclick: () => this.#onSelect(id) }, kindIcon(kind), h("span.clipped", label));
    const more = count > nodes.length && h("span.faint", `and ${count - nodes.length} more`);
    return [h("dt", title), h("dd", nodes.map(link), more)];
  }
}

function summaryOf({ sound, timeline: { bars, kept } }) {
  if (bars) return [`${bars.tempo} bpm`, bars.meter.join("/"), secondsText(kept[1] - kept[0])];
  const channels = ["mono", "stereo"][sound.channels - 1] ?? `${sound.channels} channels`;
  return [
    sound.file,
    secondsText(sound.seconds),
    channels,
    hertzText(sound.rate),
    sound.bytes && bytesText(sound.bytes),
  ];
}
