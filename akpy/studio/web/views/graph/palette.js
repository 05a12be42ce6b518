// A searchable list at the pointer: of nodes to add, and then of what the node names.

import { clamp, fill, h, icon, searchField } from "../../ui/dom.js";
import { colourOf, lookOf } from "./parts.js";

const MOST_SHOWN = 150;
const WIDENS = { integer: ["number", "signal"], number: ["signal"], trigger: ["boolean"] };

const PROMPTS = {
  object: "A sound, or the path of a file",
  event: "An event",
  message: "The name of a message",
  label: "A label for the game",
  side: "A side",
  material: "The name of a material",
};

const fits = (given, wanted) => given === wanted || WIDENS[given]?.includes(wanted);

/**
 * Resolves with the `kind` and `subject` of a node that has a pin for `held`, or with nothing. The lists here
 * may be promises, so that the field takes keys at once.
 */
export async function chooseNode(root, at, choices, held) {
  const suits = ({ takes, gives }) =>
    held.isOutput ? takes.some((each) => fits(held.type, each)) : gives.some((each) => fits(each, held.type));
  const entries = choices.then(({ entries }) => (held?.type ? entries.filter(suits) : entries));
  const entry = await choose(root, at, "Add a node", entries);
  if (!entry?.asks) return entry && { kind: entry.kind, subject: entry.subject };
  const name = await chooseSubject(root, at, choices, entry.asks);
  return name && { kind: entry.kind, subject: [name] };
}

export function chooseSubject(root, at, choices, kind) {
  const names = choices.then(({ subjects }) => subjects[kind]);
  return chooseName(root, at, PROMPTS[kind], names);
}

/** Resolves with one of `names`, or with whatever is typed. */
export async function chooseName(root, at, prompt, names) {
  const entries = Promise.resolve(names).then((all = []) => all.map((title) => ({ title })));
  return (await choose(root, at, prompt, entries, true))?.title;
}

/** Lower is better: the whole title, its start, any part of it, and last the summary. */
function score({ title, symbol, summary = "", group = "" }, query) {
  const name = title.toLowerCase();
  const hasAll = (text) => query.split(/\s+/).every((word) => text.includes(word));
  const tests = [
    name === query || symbol === query,
    name.startsWith(query),
    hasAll(name),
    hasAll(`${name} ${group} ${summary}`.toLowerCase()),
  ];
  return tests.indexOf(true);
}

function choose(root, { clientX, clientY }, prompt, entries, takesAny = false) {
  const { promise, resolve } = Promise.withResolvers();
  const [list, about] = [h("div.scrolling", { role: "listbox" }), h("footer")];
  let [shown, index] = [[], 0];

  const highlight = (wanted) => {
    index = clamp(wanted, 0, shown.length - 1);
    [...list.children].forEach((row, each) => (row.ariaSelected = each === index));
    list.children[index]?.scrollIntoView({ block: "nearest" });
    about.textContent = shown[index]?.summary ?? (shown.length || takesAny ? "" : "No node has such a name.");
  };
  const dots = (types = []) =>
    [...new Set(types)].map((type) => h("i.dot", { style: { color: colourOf(type) } }));
  const row = (entry, each) =>
    h(
      "div.choice",
      {
        role: "option",
        onclick: () => resolve(entry),
        onpointermove: () => each === index || highlight(each),
      },
      entry.group && icon(...lookOf(entry.group)),
      h("span.clipped", entry.title),
      h("span.faint", entry.symbol !== entry.title && entry.symbol),
      h("span.spacer"),
      h("span.faint", entry.group),
      entry.group && h("span.dots", dots(entry.gives)),
    );
  const search = async (text) => {
    const query = text.trim().toLowerCase();
    const scored = (await entries).map((entry) => [score(entry, query), entry]).filter(([each]) => each >= 0);
    shown = scored
      .sort((a, b) => a[0] - b[0])
      .slice(0, MOST_SHOWN)
      .map(([, entry]) => entry);
    if (takesAny && query && scored[0]?.[0] !== 0) shown.push({ title: text.trim() });
    fill(list, shown.map(row));
    highlight(0);
  };
  const onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
    if (step) highlight(index + step);
    else if (event.key === "Escape") resolve();
    else if (event.key !== "Enter") return;
    else entries.then(() => shown[index] && resolve(shown[index]));
    event.preventDefault();
  };

  const field = searchField(prompt, search);
  const style = {
    left: `${clamp(clientX, 8, innerWidth - 330)}px`,
    top: `${clamp(clientY, 8, innerHeight - 400)}px`,
  };
  const element = h("div.palette", { style, onkeydown }, field, list, about);
  element.onmousedown = (event) => void (event.target === field.input || event.preventDefault());
  field.input.onblur = () => resolve();
  root.append(element);
  search("");
  field.input.focus();
  return promise.finally(() => element.remove());
}
