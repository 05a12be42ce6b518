// Keyboard shortcuts, and the sheet that lists them.

import { h } from "../ui/dom.js";
import { ask } from "../ui/notices.js";

const IS_MAC = /Mac/.test(navigator.platform);
const shortcuts = [];

/**
 * `keys` is like "Mod+Shift+Z", where Mod is Ctrl, or Cmd on a Mac. With `within`, it works only while that
 * element is shown. It leaves text fields alone unless `whileTyping`. Without `run` it is only listed.
 */
export function shortcut(keys, description, run, { within, whileTyping = false } = {}) {
  shortcuts.push({ keys, description, run, within, whileTyping });
}

export const keysText = (keys) => keys.replace("Mod", IS_MAC ? "Cmd" : "Ctrl");

export function showShortcuts() {
  const rows = shortcuts
    .filter((each) => isActive(each) && each.description)
    .flatMap(({ keys, description }) => [h("dt", h("kbd", keysText(keys))), h("dd", description)]);
  return ask("Keyboard", h("dl.shortcuts", rows), { close: "Close" });
}

const isActive = ({ within }) => !within || within.checkVisibility();

function keysOf(event) {
  const key = event.code.match(/^Digit(\d)$/)?.[1];
  const isDigit = key && event.altKey;
  const name = isDigit ? key : event.key === " " ? "Space" : event.key.replace(/^.$/, (c) => c.toUpperCase());
  // Shift is part of a sign such as "?", on whichever key that is.
  const hasShift = event.shiftKey && /^[A-Z]/.test(name);
  const hasMod = IS_MAC ? event.metaKey : event.ctrlKey;
  return [hasMod && "Mod", event.altKey && "Alt", hasShift && "Shift", name].filter(Boolean).join("+");
}

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
  const keys = keysOf(event);
  if (["Space", "Enter"].includes(keys) && event.target.closest("button")) return;
  const isTyping = event.target.closest("input, textarea, select, [contenteditable]");
  const found = shortcuts.findLast(
    (each) => each.run && each.keys === keys && isActive(each) && (each.whileTyping || !isTyping),
  );
  if (!found) return;
  event.preventDefault();
  found.run(event);
});
