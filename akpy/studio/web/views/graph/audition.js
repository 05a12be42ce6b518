// Plays the open graph on the engine that auditions, gives it inputs, and fetches what it records.

import { call, latestOnly } from "../../frame/link.js";
import { button, fill, h } from "../../ui/dom.js";
import { plain } from "../../ui/format.js";

const POLL_MS = 60;

export class Audition {
  controls = h("div.inputs");
  #play = button({
    icon: "play_arrow",
    label: "Play",
    look: "primary",
    title: "Play (Space)",
    onclick: () => this.play(),
  });
  #stop = button({
    icon: "stop",
    label: "Stop",
    title: "Stop (Space)",
    onclick: () => this.stop(),
  });
  #listen = button({
    icon: "fiber_manual_record",
    title: "Record, whoever plays the graph",
    onclick: () => this.#record(!this.#key),
  });
  buttons = [this.#play, this.#stop, this.#listen];
  #session;
  #recording;
  /** The graph that is recorded, and the play that this page has started. */
  #key = null;
  #playing = null;
  #isStopping = false;
  /** What the designer has set the inputs to, by name. */
  #values = new Map();
  #shown = "";
  #round = 0;

  constructor(session, recording, onRecord) {
    this.#session = session;
    this.#recording = recording;
    this.onRecord = onRecord;
    let key = null;
    session.on("picture", () => {
      if (key !== session.key) {
        key = session.key;
        this.#values.clear();
        this.#playing = null;
        this.leave();
        recording.clear();
      }
      this.#drawControls();
    });
    this.#mark();
  }

  toggle() {
    return this.#playing === null || this.#isStopping ? this.play() : this.stop();
  }

  async play() {
    const { key } = this.#session;
    if (key === null) return;
    this.#round++;
    await call("player.stop_all");
    await call("player.record_graph", { key });
    const inputs = Object.fromEntries(this.#values);
    this.#playing = await call("player.post", { name: key, space: "object", inputs });
    this.#isStopping = false;
    await this.#follow(this.#playing);
  }

  /** The first stop fires `on_stop`. A second ends a graph that does not end by itself. */
  async stop() {
    const isGentle = this.#playing !== null && !this.#isStopping;
    this.#isStopping = true;
    await (isGentle ? call("player.stop", { playing_id: this.#playing }) : call("player.stop_all"));
  }

  /** The debug form costs the engine time, so it is on only while the graph is shown. */
  leave() {
    if (this.#key) this.#record(false);
  }

  async #record(isOn) {
    const round = ++this.#round;
    this.#key = null;
    this.#mark();
    await call("player.record_graph", { key: isOn ? this.#session.key : null });
    if (isOn && round === this.#round) await this.#follow(null);
  }

  /** Follows one play, or with null always the newest. */
  async #follow(playing) {
    const [round, recording] = [++this.#round, this.#recording];
    let last = null;
    this.#key = this.#session.key;
    recording.clear();
    this.onRecord();
    try {
      while (round === this.#round) {
        this.#mark();
        const wanted = { since_step: recording.newest, serial: last?.serial, playing_id: playing };
        const news = await call("player.graph_recording", wanted);
        if (round !== this.#round) return;
        if (news) {
          if (last && last.playingId !== news.playingId) recording.clear();
          if (
            news.playingId === this.#playing &&
            !news.isRunning &&
            news.steps.length + recording.steps.length
          ) {
            this.#isStopping = true;
          }
          recording.append((last = news));
        }
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      }
    } finally {
      if (round === this.#round) this.#key = null;
      this.#mark();
    }
  }

  #mark() {
    this.#listen.ariaPressed = Boolean(this.#key);
  }

  #drawControls() {
    const inputs = this.#session.picture?.inputs ?? [];
    const shown = JSON.stringify([this.#session.key, inputs]);
    if (shown === this.#shown) return;
    // A default that has been edited takes over again.
    const before = this.#shown && JSON.parse(this.#shown)[1];
    for (const each of before)
      if (!JSON.stringify(inputs).includes(JSON.stringify(each))) this.#values.delete(each.name);
    this.#shown = shown;
    fill(
      this.controls,
      inputs.map((input) => this.#control(input)),
    );
  }

  #control({ name, type, value: initial }) {
    const send = async (value) =>
      this.#playing !== null &&
      (await call("player.set_graph_input", { playing_id: this.#playing, name, value }));
    if (type === "trigger") return button({ icon: "bolt", label: name, onclick: () => send(true) });
    const sendLatest = latestOnly(send);
    const set = (value) => this.#values.set(name, value) && sendLatest(value);
    const value = this.#values.get(name) ?? initial;
    if (type === "boolean") {
      return h(
        "label",
        h("input", {
          type: "checkbox",
          checked: Boolean(value),
          onchange: ({ target }) => set(target.checked),
        }),
        name,
      );
    }
    // An input declares no range, so the slider reaches to twice the last value that was typed.
    const reach = (to) => {
      const [size, isWhole] = [2 * Math.abs(to), type === "integer"];
      const end = Math.max(size, isWhole ? 10 : 0) || 1;
      Object.assign(slider, {
        min: to < 0 ? -end : 0,
        max: to < 0 ? 0 : end,
        step: isWhole ? 1 : end / 200,
        value: to,
      });
    };
    const slider = h("input", {
      type: "range",
      ariaLabel: `${name} slider`,
      oninput: () => set(Number((field.value = plain(slider.valueAsNumber)))),
    });
    const onchange = () =>
      Number.isFinite(field.valueAsNumber) && (reach(field.valueAsNumber), set(field.valueAsNumber));
    const field = h("input", {
      type: "number",
      step: type === "integer" ? 1 : "any",
      ariaLabel: name,
      value: plain(value),
      onchange,
    });
    reach(value);
    return h("label", name, slider, field);
  }
}
