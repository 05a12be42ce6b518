// The buttons that play, mute and solo, wherever they stand. All of them follow the topic `player`.

import { announce, call, watch } from "../../frame/link.js";
import { button, h } from "../../ui/dom.js";

let status = { muted: [], soloed: [], playing: [] };

const IS_ON = {
  play: (id) => status.playing.includes(id.replace(/^event:/, "").replace(/^object:/, "`")),
  mute: (id) => status.muted.includes(id),
  solo: (id) => status.soloed.includes(id),
};

function show(element) {
  const { does, subject } = element.dataset;
  if (does === "play") element.classList.toggle("is-playing", IS_ON.play(subject));
  else element.ariaPressed = IS_ON[does](subject);
  return element;
}

watch("player", (latest) => {
  status = latest;
  document.querySelectorAll("button[data-does]").forEach(show);
});

/** A double click on a button is two clicks, and does not open its row. */
function wired(element, does, { space, name }, onclick) {
  Object.assign(element.dataset, { does, subject: `${space}:${name}` });
  return show(Object.assign(element, { onclick, ondblclick: (event) => event.stopPropagation() }));
}

export function play({ space, name }) {
  announce("auditioned", { space, name });
  return call("player.post", { space, name });
}

export function toggle(does, { space, name }) {
  return call(`player.${does}`, { space, name, is_on: !IS_ON[does](`${space}:${name}`) });
}

function playButton(subject, label) {
  const title = `Play ${subject.label ?? subject.name}`;
  const element = button({ icon: "play_arrow", label, title, look: "primary" });
  return wired(element, "play", subject, () => play(subject));
}

export function muteAndSolo(subject) {
  const make = (does, word) => {
    const title = `${word} ${subject.label ?? subject.name}`;
    const element = h(`button.letter.${does}`, { title, ariaLabel: title, "data-letter": word[0] });
    return wired(element, does, subject, (event) => {
      event.stopPropagation();
      toggle(does, subject);
    });
  };
  return h("span.mute-and-solo", make("mute", "Mute"), make("solo", "Solo"));
}

export function buttonsFor(subject, label) {
  const canMute = ["object", "bus"].includes(subject.space);
  if (!canMute && !subject.isPlayable) return null;
  return h(
    "span.audition-buttons",
    canMute && muteAndSolo(subject),
    subject.isPlayable && playButton(subject, label),
  );
}
