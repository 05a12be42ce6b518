// The curves of what is selected, and the saving of their edits, one after the other.

import { settle } from "../../frame/conflicts.js";
import { call } from "../../frame/link.js";
import { fill, h, icon } from "../../ui/dom.js";
import { CurveEditor } from "./curve.js";

export class Curves {
  #cards = h("div.curves");
  #lockNote = h(
    "div.banner.muted",
    { hidden: true },
    icon("lock"),
    "Save the source to edit its curves here.",
  );
  element = h("div", this.#lockNote, this.#cards);
  #drafts = [];
  #shown = { editors: [] };
  #saving = Promise.resolve();
  #onStale;

  /** `onStale` asks for the selection to be shown again. */
  constructor(onStale) {
    this.#onStale = onStale;
  }

  setDrafts(paths) {
    this.#drafts = paths;
    this.#cards.inert = paths.includes(this.#shown.path) && this.#shown.editors.length > 0;
    this.#lockNote.hidden = !this.#cards.inert;
  }

  show(details) {
    const { id, path, version, curves = [] } = details ?? {};
    // The curves of an attenuation share one axis.
    for (const curve of curves) {
      const alike = curves.filter(({ x }) => x.unit === curve.x.unit);
      curve.reach = Math.max(...alike.map(({ points }) => points.at(-1).x));
    }
    const identity = JSON.stringify([id, path, curves.map(({ number, title }) => [number, title])]);
    if (identity === this.#shown.identity) {
      // An edit that is under way is of the version that it began with.
      if (this.#shown.unsaved || this.#shown.editors.some((editor) => editor.isHeld)) return;
      this.#shown.version = version;
      curves.forEach((curve, index) => this.#shown.editors[index].show(curve));
      return;
    }
    const shown = (this.#shown = { identity, path, version, unsaved: 0, failures: 0 });
    shown.editors = curves.map(
      (curve) => new CurveEditor(curve, (...edit) => this.#save(shown, curve.number, ...edit)),
    );
    fill(
      this.#cards,
      shown.editors.map((editor) => editor.element),
    );
    this.element.hidden = !curves.length;
    this.setDrafts(this.#drafts);
  }

  async #save(shown, number, name, args) {
    const { failures } = shown;
    const turn = this.#saving.then(async () => {
      // An edit that waited behind a failed one has lost the points that it was made for.
      if (!name || shown.failures !== failures) return;
      const curve = { path: shown.path, version: shown.version, number };
      shown.version = (await call(`project.${name}`, { curve, ...args })).version;
    });
    this.#saving = turn.catch(() => shown.failures++);
    shown.unsaved++;
    try {
      await turn;
    } catch (error) {
      if (!error.conflict) throw error;
      await settle(error);
    } finally {
      if (!--shown.unsaved) this.#onStale();
    }
  }
}
