// The graph that is open, what is selected in it, and the one queue through which it is changed.

import { call, watch } from "../../frame/link.js";

export class Session extends EventTarget {
  /** The graph that plays, and the ids of the nodes through which the shown one was opened. */
  key = null;
  through = [];
  picture = null;
  nodes = new Map();
  selected = new Set();
  /** How far each shape of a curve has come, at even steps. */
  shapes = null;
  #queue = Promise.resolve();
  #drawn = "";

  /** "picture" has what an edit did to the ids. "selection" has nothing. */
  on(type, listener) {
    this.addEventListener(type, (event) => listener(event.detail));
  }

  open(key, through = []) {
    return this.#inTurn(async () => {
      Object.assign(this, { key, through, selected: new Set() });
      await this.#draw({ isNew: true });
    });
  }

  refresh() {
    return this.#inTurn(() => this.#draw({}));
  }

  /** The server refuses a change with its reason. The picture then shows the text as it still is. */
  change(change, extra = {}) {
    return this.#inTurn(async () => {
      const { key, version } = this.picture;
      let result = {};
      try {
        result = await call("graph.edit", { key, version, change });
        const kept = [...this.selected].map((id) => result.ids[id]).filter(Boolean);
        this.selected = new Set(result.made ? [result.made] : kept);
      } finally {
        await this.#draw({ ...result, ...extra, change });
      }
    });
  }

  /** Resolves with the `entries` of the palette, and the `subjects` that nodes can name. */
  choices() {
    return call("graph.choices", { key: this.picture.key });
  }

  select(ids) {
    this.selected = new Set(ids);
    this.#tell("selection");
  }

  get selection() {
    return [...this.selected].map((id) => this.nodes.get(id));
  }

  /** Async, so that a failure is left uncaught for the frame to show. */
  async #inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  async #draw(news) {
    const picture =
      this.key === null ? null : await call("graph.draw", { key: this.key, through: this.through });
    const drawn = JSON.stringify(picture);
    this.shapes ??= await new Promise((resolve) => watch("shapes", resolve));
    if (drawn === this.#drawn && !news.change && !news.isNew) return;
    const isNew = picture?.key !== this.picture?.key;
    this.#drawn = drawn;
    this.picture = picture;
    this.through = this.through.slice(0, (picture?.trail.length ?? 1) - 1);
    this.nodes = new Map(picture?.nodes.map((node) => [node.id, node]));
    this.selected = new Set([...this.selected].filter((id) => this.nodes.has(id)));
    this.#tell("picture", { isNew, ...news });
    this.#tell("selection");
  }

  #tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
