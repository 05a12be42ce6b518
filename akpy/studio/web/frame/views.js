// Loads the views, and shows one at a time.

import { h, icon } from "../ui/dom.js";
import { keysText, shortcut } from "./keys.js";

const views = new Map();
let shown;

export const tabs = h("nav.view-tabs", { role: "tablist" });
export const stage = h("main.stage");

export async function loadViews(list) {
  const modules = await Promise.all(list.map(load));
  list.forEach(({ name, title, icon: symbol }, index) => {
    const [keys, show] = [`Alt+${index + 1}`, () => showView(name)];
    const tab = h("button", { role: "tab", title: keysText(keys), onclick: show }, icon(symbol), title);
    const root = h(`section.view.${name}-view`, { hidden: true });
    views.set(name, { tab, root, module: modules[index] });
    tabs.append(tab);
    stage.append(root);
    shortcut(keys, `Show ${title}`, show, { whileTyping: true });
  });
}

/** `request` goes to the view's `show`, as in `showView("project", { path, line })`. */
export function showView(name, request) {
  const view = views.get(name) ?? views.values().next().value;
  if (shown !== view) shown?.mounted.hide?.();
  for (const each of views.values()) {
    each.root.hidden = each !== view;
    each.tab.ariaSelected = each === view;
  }
  if (views.has(name)) history.replaceState(null, "", `#${name}`);
  view.mounted ??= view.module.mount(view.root) ?? {};
  if (shown !== view || request) view.mounted.show?.(request);
  shown = view;
}

async function load({ name }) {
  const sheet = h("link", { rel: "stylesheet", href: `views/${name}/view.css` });
  const styled = new Promise((resolve) => (sheet.onload = sheet.onerror = resolve));
  document.head.append(sheet);
  const [module] = await Promise.all([import(`../views/${name}/view.js`), styled]);
  return module;
}
