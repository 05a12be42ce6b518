// The posts that play, each with its voices. Rows are kept from one look to the next, so a click can land.

import { call } from "../../frame/link.js";
import { button, h, panel } from "../../ui/dom.js";
import { decibelsText } from "../../ui/format.js";
import { kindIcon } from "../../ui/kinds.js";
import { muteAndSolo } from "./buttons.js";

const CAUSES = {
  threshold: "too quiet",
  limit: "over a limit",
  max_voices: "no voice free",
  pause: "paused",
};
const HEARINGS = { muted: "muted", sidelined: "not soloed" };

export class Playing {
  subjects = new Map();
  #rows = new Map();
  #body = h("div.scrolling.posts");
  #counts = h("span.muted.clipped");

  constructor() {
    const onclick = () => call("player.stop_all", { everything: true });
    const stop = button({ icon: "stop_circle", title: "Stop everything, also the game's sounds", onclick });
    this.element = panel([h("h2", "Playing"), h("span.spacer"), this.#counts, stop], this.#body);
  }

  show({ posts, postCount, voices, realVoices, virtualVoices }) {
    const more = postCount > posts.length ? `${posts.length} of ${postCount} posts · ` : "";
    put(this.#counts, `${more}${realVoices} real · ${virtualVoices} virtual`);
    const byPost = Map.groupBy(voices, ({ playingId }) => playingId);
    const rows = new Map();
    const keep = (id, make, item) =>
      rows
        .set(id, this.#rows.get(id) ?? make(item))
        .get(id)
        .show(item);
    // Oldest first, so that a new post does not move the rest from under the pointer.
    for (const post of posts.toReversed().sort((a, b) => b.isOwn - a.isOwn)) {
      keep(`post ${post.id}`, (item) => this.#post(item), post);
      for (const voice of byPost.get(post.id) ?? [])
        keep(`voice ${voice.id}`, (item) => this.#voice(item), voice);
    }
    for (const [id, { element }] of this.#rows) if (!rows.has(id)) element.remove();
    let next = this.#body.firstChild;
    for (const { element } of rows.values()) {
      if (element === next) next = next.nextSibling;
      else this.#body.insertBefore(element, next);
    }
    this.#rows = rows;
  }

  clear() {
    this.show({ posts: [], postCount: 0, voices: [], realVoices: 0, virtualVoices: 0 });
  }

  #subject(key) {
    return this.subjects.get(key) ?? { space: "object", name: key, label: key, kind: "sound" };
  }

  #post({ id, event, isOwn }) {
    const isObject = event.startsWith("`");
    const { kind, label } = isObject ? this.#subject(event.slice(1)) : { kind: "event", label: event };
    const age = h("span.number.faint");
    const element = h(
      "div.row.post",
      kindIcon(kind),
      h("span.clipped", label),
      !isOwn && h("span.badge", "game"),
      h("span.spacer"),
      age,
      button({
        icon: "stop",
        title: `Stop ${label}`,
        onclick: () => call("player.stop", { playing_id: id }),
      }),
    );
    return { element, show: ({ seconds }) => put(age, `${seconds.toFixed(1)} s`) };
  }

  #voice({ key }) {
    const subject = this.#subject(key);
    const [note, level, bar] = [h("span.faint.clipped"), h("span.number.muted"), h("span.gain")];
    const name = h("span.clipped.name", { title: subject.label }, subject.label);
    const element = h("div.row.voice", name, note, h("span.spacer"), muteAndSolo(subject), bar, level);
    const show = (voice) => {
      const why = voice.limit
        ? `over the limit of ${voice.limit}`
        : (CAUSES[voice.cause] ?? HEARINGS[voice.hearing]);
      const decibels = 20 * Math.log10(voice.level);
      element.classList.toggle("is-unheard", Boolean(why));
      put(note, why ?? voice.bus);
      put(level, decibels > -96 ? decibelsText(decibels) : "−∞ dB");
      bar.style.setProperty("--share", `${Math.min(Math.max(1 + decibels / 60, 0), 1) * 100}%`);
    };
    return { element, show };
  }
}

function put(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
