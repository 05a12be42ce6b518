// Messages that pass, and questions that wait.

import { button, h, icon } from "./dom.js";

const SHOWN_MS = { info: 2500, warning: 6000, error: 8000 };
const toasts = h("div.toasts", { role: "status" });

export function toast(message, severity = "info") {
  const element = h("div.toast", icon(severity, severity === "info" ? "accent" : severity), message);
  [...toasts.children].find((each) => each.textContent === message)?.remove();
  toasts.append(element);
  document.body.append(toasts);
  setTimeout(() => element.remove(), SHOWN_MS[severity]);
}

/** `choices` has a label for each key, the safest first. Resolves with the key, or on Escape with nothing. */
export function ask(title, body, choices) {
  const buttons = Object.entries(choices).map(([key, label]) =>
    button({ label, onclick: () => dialog.close(key) }),
  );
  const dialog = h("dialog", h("h2", title), h("div.muted", body), h("footer", buttons));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue || undefined);
    };
  });
}
