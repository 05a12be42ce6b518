// The menu of captures, for one side of the comparison, and uploads.

import { call } from "../../frame/link.js";
import { button, fill, h } from "../../ui/dom.js";
import { bytesText } from "../../ui/format.js";
import { sideBadge } from "./lanes.js";

const PIECE_BYTES = 4 * 2 ** 20;

function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.indexOf(",") + 1));
    reader.onerror = () => reject(new Error(`cannot read the file: ${reader.error.message}`));
    reader.readAsDataURL(blob);
  });
}

/** Sends a file to the studio's memory, and resolves with its source. */
export async function upload(file, onProgress) {
  const source = await call("profiler.begin_upload", { name: file.name, size: file.size });
  for (let start = 0; start < file.size; start += PIECE_BYTES) {
    onProgress(start / file.size);
    await call("profiler.upload", { source, data: await base64Of(file.slice(start, start + PIECE_BYTES)) });
  }
  return source;
}

export class Picker {
  #menu;
  #nothing;

  /** `onChoose(source)` gets "" for none, and `onFile` a file to upload. */
  constructor(side, { onChoose, onFile, onLook }) {
    const letter = "AB"[side];
    this.#nothing = side ? "Compare with…" : "Open a capture…";
    this.#menu = h("select", {
      ariaLabel: `Capture ${letter}`,
      onchange: () => onChoose(this.#menu.value),
      onpointerenter: onLook,
      onfocus: onLook,
    });
    this.input = h("input", {
      type: "file",
      hidden: true,
      onchange: () => {
        if (this.input.files.length) onFile(this.input.files[0]);
        this.input.value = "";
      },
    });
    const browse = button({
      icon: "upload_file",
      title: `Upload capture ${letter}`,
      onclick: () => this.input.click(),
    });
    this.element = h("span.picker", sideBadge(side), this.#menu, browse, this.input);
  }

  /** A source has `source`, `name`, `place` and perhaps `size`. */
  show(sources, chosen = "") {
    const text = JSON.stringify(sources);
    // Options that are made anew would close the menu under the user's hand.
    if (text !== this.#menu.dataset.sources) {
      this.#menu.dataset.sources = text;
      const option = ({ source, name, size }) =>
        h("option", { value: source }, size ? `${name} (${bytesText(size)})` : name);
      const groups = [...Map.groupBy(sources, (each) => each.place)];
      const options = groups.map(([label, members]) => h("optgroup", { label }, members.map(option)));
      fill(this.#menu, h("option", { value: "" }, this.#nothing), options);
    }
    this.#menu.value = chosen;
  }
}
