// The frame: the bar above the views, and the status line below.

import { button, h, icon } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { toast } from "../ui/notices.js";
import { settle } from "./conflicts.js";
import { keysText, shortcut, showShortcuts } from "./keys.js";
import { call, watch } from "./link.js";
import { slot } from "./slots.js";
import { loadViews, showView, stage, tabs } from "./views.js";

addEventListener("unhandledrejection", (event) => {
  const error = event.reason;
  if (error?.conflict) settle(error);
  else toast(error?.message ?? String(error), "error");
  if (error?.constructor === Error) event.preventDefault();
});

function historyButton(name, title, done, ...keys) {
  const run = async () => {
    const label = await call(`files.${name}`);
    if (label) toast(`${done}: ${label}`);
  };
  const element = button({ icon: name, title, onclick: run });
  keys.forEach((each, index) => shortcut(each, index ? "" : `${title} a saved change`, run));
  watch("history", (labels) => {
    element.disabled = !labels[name];
    element.title = `${title}${labels[name] ? `: ${labels[name]}` : ""} (${keysText(keys[0])})`;
  });
  return element;
}

function health(problems, fault) {
  if (fault) return [icon("error", "error"), fault];
  const errors = problems.filter((each) => each.severity === "error").length;
  const warnings = problems.length - errors;
  if (!problems.length) return [icon("check_circle", "good"), "No problems"];
  return [
    errors ? [icon("error", "error"), counted(errors, "error")] : [],
    warnings ? [icon("warning", "warning"), counted(warnings, "warning")] : [],
  ].flat();
}

const name = h("span.project-name");
const tools = h("span.row");
const notes = h("span.row");
const activity = h("span.muted", "Reading the project…");
const problems = h("button.health", { onclick: () => showView("project", { problems: true }) });
const offline = h(
  "div.banner.error",
  { hidden: true, role: "alert" },
  icon("link_off"),
  "The studio's server has gone. Copy any unsaved text, run akpy studio again, and open its new address.",
);

document.body.append(
  h(
    "header.top-bar",
    h("span.brand", h("img", { src: "icon.svg", alt: "" }), h("b", "akpy"), name),
    tabs,
    h("span.spacer"),
    tools,
    historyButton("undo", "Undo", "Undone", "Mod+Z"),
    historyButton("redo", "Redo", "Redone", "Mod+Shift+Z", "Mod+Y"),
    button({ icon: "keyboard", title: "Keyboard (?)", onclick: showShortcuts }),
  ),
  offline,
  stage,
  h("footer.status-bar", problems, activity, h("span.spacer"), notes),
);

shortcut("?", "List the shortcuts", showShortcuts);
watch("connected", (isConnected) => (offline.hidden = isConnected));

let [saved, ofDrafts] = [];
const showHealth = () =>
  saved && problems.replaceChildren(...health(ofDrafts ?? saved.problems, saved.fault));
watch("draft problems", (found) => {
  ofDrafts = found;
  showHealth();
});
watch("project", (project) => {
  document.title = `${project.name} · akpy studio`;
  name.textContent = project.name;
  saved = project;
  showHealth();
  activity.textContent = project.unread ? `Reading audio, ${counted(project.unread, "sound")} to go…` : "";
});

await loadViews(await new Promise((resolve) => watch("views", resolve)));
tools.append(...slot("toolbar"));
notes.append(...slot("status"));
showView(location.hash.slice(1));
