// The panel with the text of one file. Each file that has been opened keeps its unsaved text and its undo.

import { settle } from "../../frame/conflicts.js";
import { keysText } from "../../frame/keys.js";
import { announce, call, latestOnly } from "../../frame/link.js";
import { EditorView, Transaction } from "../../lib/codemirror/index.js";
import { button, fill, h, icon, panel } from "../../ui/dom.js";
import { changeTo, newState, positionOf, showProblems } from "../../ui/editor.js";

const CHECK_AFTER_MS = 200;

/** `saved` is the text of `version`. `rival` is what is on disk, if that has changed under unsaved text. */
class Buffer {
  rival = null;

  constructor({ path, version, text }, listener) {
    Object.assign(this, { path, version, state: newState(text, EditorView.lineWrapping, listener) });
    this.saved = this.state.doc;
  }

  get isDraft() {
    return !this.state.doc.eq(this.saved);
  }
}

export class Source {
  #view = new EditorView({ state: newState("") });
  #files = h("select.files", { ariaLabel: "File", onchange: () => this.reveal({ path: this.#files.value }) });
  #saveButton = button({
    label: "Save",
    look: "primary",
    title: keysText("Mod+S"),
    onclick: () => this.save(),
  });
  #revertButton = button({ label: "Revert", onclick: () => this.#revert() });
  #banner = h("div.banner.warning", { role: "alert", hidden: true });
  #buffers = new Map();
  #project = { files: {}, problems: [] };
  #problems = [];
  #current;
  #wanted;
  #timer;
  #listeners;

  constructor(listeners) {
    this.#listeners = listeners;
    const header = [this.#files, h("span.spacer"), this.#revertButton, this.#saveButton];
    this.element = panel(header, this.#banner, this.#view.dom);
    this.#showState();
    addEventListener("beforeunload", (event) => this.#drafts.length && event.preventDefault());
  }

  focus() {
    this.#view.focus();
  }

  /** Takes each new state of the project. */
  async follow(project) {
    this.#project = project;
    for (const buffer of this.#buffers.values()) {
      if (!(buffer.path in project.files)) this.#lose(buffer);
      else if (buffer.rival || project.files[buffer.path] !== buffer.version) await this.#reread(buffer);
    }
    const [first] = Object.keys(project.files);
    if (!this.#wanted && first)
      await this.reveal(project.problems.find((each) => each.path in project.files) ?? { path: first });
    this.#showState();
    this.#check();
  }

  async reveal({ path, line, column }) {
    const wanted = (this.#wanted = { path });
    if (!this.#buffers.has(path)) {
      const file = await call("files.open", { path });
      const listener = EditorView.updateListener.of((update) => this.#onUpdate(update));
      if (!this.#buffers.has(path)) this.#buffers.set(path, new Buffer(file, listener));
      if (wanted !== this.#wanted) return;
    }
    if (this.#current?.path !== path) {
      this.#current = this.#buffers.get(path);
      this.#view.setState(this.#current.state);
      this.#showState();
      this.#showProblems(this.#problems);
    }
    if (!line) return;
    const anchor = positionOf(this.#view.state.doc, { line, column });
    const effects = EditorView.scrollIntoView(anchor, { y: "start", yMargin: 60 });
    this.#view.dispatch({ selection: { anchor }, effects });
  }

  save = latestOnly(async (buffer = this.#current, version = buffer?.version) => {
    if (!buffer?.isDraft && !buffer?.rival) return;
    const { doc } = buffer.state;
    try {
      const file = await call("files.save", { path: buffer.path, version, text: doc.toString() });
      const isUntouched = buffer.state.doc === doc;
      Object.assign(buffer, { version: file.version, saved: doc, rival: null });
      if (isUntouched) this.#take(buffer, file);
    } catch (error) {
      if (!error.conflict) throw error;
      if (await settle(error)) await this.#revert(buffer);
    }
    this.#showState();
  });

  get #drafts() {
    return [...this.#buffers.values()].filter((buffer) => buffer.isDraft);
  }

  async #reread(buffer) {
    const file = await call("files.open", { path: buffer.path });
    if (file.version === buffer.version) buffer.rival = null;
    else if (buffer.isDraft && buffer.state.doc.toString() !== file.text) buffer.rival = file;
    else this.#take(buffer, file);
  }

  async #revert(buffer = this.#current) {
    if (buffer.path in this.#project.files)
      this.#take(buffer, await call("files.open", { path: buffer.path }));
    else this.#close(buffer);
    this.#showState();
    this.#check();
  }

  #lose(buffer) {
    if (buffer.isDraft) buffer.rival = { version: "" };
    else this.#close(buffer);
  }

  #close(buffer) {
    this.#buffers.delete(buffer.path);
    if (buffer === this.#current) this.#current = this.#wanted = undefined;
  }

  /** Text that this replaces can be brought back by the editor's undo, if it was never saved. */
  #take(buffer, { version, text }) {
    const annotations = Transaction.addToHistory.of(buffer.isDraft);
    const change = buffer.state.update({ changes: changeTo(buffer.state.doc, text), annotations });
    Object.assign(buffer, { state: change.state, saved: change.newDoc, version, rival: null });
    if (buffer === this.#current) this.#view.dispatch(change);
  }

  #onUpdate({ state, docChanged }) {
    if (!this.#current) return;
    this.#current.state = state;
    if (!docChanged) return;
    this.#showState();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#check, CHECK_AFTER_MS);
  }

  #check = latestOnly(async () => {
    const doc = this.#current?.state.doc;
    const drafts = Object.fromEntries(this.#drafts.map(({ path, state }) => [path, state.doc.toString()]));
    const problems = this.#drafts.length ? await call("files.check", { drafts }) : this.#project.problems;
    if (doc === this.#current?.state.doc) this.#showProblems(problems);
    else this.#check();
  });

  #showProblems(problems) {
    this.#problems = problems;
    this.#listeners.onProblems(problems);
    announce("draft problems", this.#drafts.length ? problems : null);
    if (this.#current)
      showProblems(
        this.#view,
        problems.filter(({ path }) => path === this.#current.path),
      );
  }

  #showState() {
    const [buffer, drafts] = [this.#current, this.#drafts.map(({ path }) => path)];
    const option = (path) => h("option", { value: path }, drafts.includes(path) ? `${path} •` : path);
    fill(this.#files, [...new Set([...Object.keys(this.#project.files), ...drafts])].map(option));
    this.#files.value = buffer?.path;
    this.#view.dom.hidden = this.#files.hidden = !buffer;
    this.#saveButton.hidden = this.#revertButton.hidden = !buffer?.isDraft;
    this.#listeners.onDrafts(drafts);
    this.#banner.hidden = !buffer?.rival;
    if (!buffer?.rival) return;
    fill(
      this.#banner,
      icon("warning"),
      h("span.spacer", `This file has ${buffer.rival.version ? "changed" : "been deleted"} on disk.`),
      button({ label: "Drop my text", onclick: () => this.#revert(buffer) }),
      button({ label: "Overwrite", onclick: () => this.save(buffer, buffer.rival.version) }),
    );
  }
}
