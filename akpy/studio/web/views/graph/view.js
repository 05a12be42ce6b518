// The graph editor: the project's graphs, the board, the inspector, and the text and recording below.

import { shortcut } from "../../frame/keys.js";
import { call, latestOnly, watch } from "../../frame/link.js";
import { fillSlot } from "../../frame/slots.js";
import { showView } from "../../frame/views.js";
import { button, fill, h, icon, panel, searchField } from "../../ui/dom.js";
import { secondsText } from "../../ui/format.js";
import { kindIcon } from "../../ui/kinds.js";
import { split } from "../../ui/split.js";
import { Audition } from "./audition.js";
import { Board } from "./board.js";
import { Chart } from "./chart.js";
import { inspector } from "./inspector.js";
import { chooseName, chooseNode } from "./palette.js";
import { nameOf } from "./parts.js";
import { Recording, showValues } from "./recording.js";
import { Session } from "./session.js";
import { textOf } from "./text.js";
import { enableWiring } from "./wiring.js";

fillSlot("actions", ({ kind, name }) => {
  return (
    kind === "graph" &&
    button({ icon: "schema", label: "Edit", onclick: () => showView("graph", { key: name }) })
  );
});

export function mount(root) {
  const session = new Session();
  const board = new Board(session);
  const recording = new Recording();
  const chart = new Chart(session, board, recording);
  const below = tabbed({
    Text: textOf(session),
    Recording: { element: chart.element, tools: transport(root, recording, chart) },
  });
  const audition = new Audition(session, recording, () => below.show("Recording"));
  showValues(session, board, recording);
  let pointer = null;
  const here = () => {
    const { left, top, width, height } = board.element.getBoundingClientRect();
    return pointer ?? { clientX: left + width / 2 - 160, clientY: top + height / 4 };
  };

  const actions = {
    async add(at = here(), held = undefined) {
      const chosen = session.picture && (await chooseNode(root, at, session.choices(), held));
      if (chosen) await session.change({ do: "add", ...chosen, joined: held }, { place: board.at(at) });
    },
    async collapse() {
      const name = session.selected.size && (await chooseName(root, here(), "A name for the new graph"));
      if (name) await session.change({ do: "collapse", nodes: [...session.selected], name });
    },
    async remove() {
      if (board.wire) await session.change({ do: "unwire", node: board.wire.target, pin: board.wire.pin });
      else if (session.selected.size) await session.change({ do: "delete", nodes: [...session.selected] });
    },
    enter: (node) => node?.graph && session.open(session.key, [...session.through, node.id]),
    leave: () => session.through.length && session.open(session.key, session.through.slice(0, -1)),
  };
  enableWiring(session, board, actions.add);
  board.element.onpointermove = (event) => (pointer = event);
  board.element.onpointerleave = () => (pointer = null);
  board.element.oncontextmenu = (event) => {
    if (event.target.closest("input")) return;
    event.preventDefault();
    actions.add(event);
  };
  board.element.ondblclick = (event) => {
    // The board has captured the pointer, so the event does not say what is under it.
    const under = document.elementFromPoint(event.clientX, event.clientY);
    const node = session.nodes.get(under.closest(".node")?.dataset.node);
    if (!node) actions.add(event);
    else if (!under.closest("input")) actions.enter(node) || rename();
  };
  const rename = () => root.querySelector('.inspector [data-field="name"]')?.select();

  for (const [keys, description, run] of [
    ["Space", "Play or stop the graph", () => audition.toggle()],
    ["A", "Add a node", () => actions.add()],
    ["Delete", "Delete the selected nodes or wire", actions.remove],
    ["Backspace", "", actions.remove],
    ["F2", "Rename the node", rename],
    ["Mod+G", "Collapse the selection into a graph", actions.collapse],
    ["Mod+A", "Select all nodes", () => session.select(session.nodes.keys())],
    ["Enter", "Open the selected graph", () => actions.enter(session.selection[0])],
    [
      "Escape",
      "Select nothing, or go back out",
      () => (session.selected.size ? session.select([]) : actions.leave()),
    ],
    [
      "F",
      "Fit the selection, or the graph",
      () => board.fit(session.selected.size ? [...session.selected] : undefined),
    ],
    ["+", "Zoom in", () => board.zoom(1.25)],
    ["-", "Zoom out", () => board.zoom(0.8)],
  ]) {
    shortcut(keys, description, run, { within: root });
  }

  const graphs = graphList(session, root);
  const tools = [
    audition.buttons,
    trail(session),
    h("span.spacer"),
    button({ icon: "add", label: "Node", title: "Add a node (A)", onclick: () => actions.add() }),
    button({ icon: "auto_awesome_mosaic", title: "Lay out afresh", onclick: () => board.tidy() }),
    button({ icon: "fit_screen", title: "Fit (F)", onclick: () => board.fit() }),
  ];
  const middle = split(
    "graph board",
    "down",
    0.74,
    panel(tools, audition.controls, board.element),
    below.element,
  );
  const side = split(
    "graph side",
    "down",
    0.36,
    graphs.element,
    h("section.panel", inspector(session, root, actions)),
  );
  root.append(split("graph", "across", 0.19, side, middle));

  let unwatch;
  return {
    show(request) {
      if (request?.key) session.open(request.key);
      unwatch ??= watch("project", graphs.refresh);
    },
    hide() {
      audition.leave();
      unwatch = void unwatch?.();
    },
  };
}

function graphList(session, root) {
  const list = h("div.scrolling.graphs", { role: "listbox", ariaLabel: "Graphs" });
  let [graphs, files, query] = [[], [], ""];
  const row = ({ key }) =>
    h(
      "div.choice",
      { role: "option", ariaSelected: key === session.key, onclick: () => session.open(key) },
      kindIcon("graph"),
      h("span.clipped", nameOf(key)),
    );
  const draw = () => {
    const shown = Map.groupBy(
      graphs.filter(({ key }) => key.toLowerCase().includes(query)),
      (each) => each.path,
    );
    const rows = [...shown].map(([path, some]) => [h("div.file.clipped", path), some.map(row)]);
    fill(list, graphs.length ? rows : h("div.empty", "The project has no graph yet. Add one with +."));
  };
  const refresh = latestOnly(async (project) => {
    files = Object.keys(project.files);
    graphs = await call("graph.graphs");
    const has = (key) => graphs.some((each) => each.key === key);
    if (has(session.key)) await session.refresh();
    else await session.open([localStorage.getItem("graph open"), graphs[0]?.key].find(has) ?? null);
    draw();
  });
  const create = async (event) => {
    if (!files.length) throw new Error("a graph needs a file to stand in; start a project with 'akpy new'");
    const name = await chooseName(root, event, "A name for the new graph");
    const path = name && (files.length > 1 ? await chooseName(root, event, "Its file", files) : files[0]);
    if (path) await session.open(await call("graph.create", { name, path }));
  };
  session.on("picture", ({ isNew }) => {
    if (!isNew || session.key === null) return;
    localStorage.setItem("graph open", session.key);
    draw();
  });
  const search = searchField("Find a graph", (text) => draw((query = text.toLowerCase())));
  return {
    element: panel([search, button({ icon: "add", title: "New graph", onclick: create })], list),
    refresh,
  };
}

function trail(session) {
  const element = h("nav.trail");
  const crumb = (key, depth) => [
    depth > 0 && icon("chevron_right"),
    h("button", { onclick: () => session.open(session.key, session.through.slice(0, depth)) }, nameOf(key)),
  ];
  session.on("picture", () => fill(element, session.picture?.trail.map(crumb)));
  return element;
}

/** The buttons and keys that step through the recording, and where it stands. */
function transport(root, recording, chart) {
  const place = h("span.muted.number.step");
  const moves = [
    [
      "Shift+ArrowLeft",
      "first_page",
      "Back to a trigger or change",
      () => recording.seekEvent(chart.lanes, -1),
    ],
    ["ArrowLeft", "chevron_left", "One step back", () => recording.seek(recording.index - 1)],
    ["ArrowRight", "chevron_right", "One step on", () => recording.seek(recording.index + 1)],
    ["Shift+ArrowRight", "last_page", "On to a trigger or change", () => recording.seekEvent(chart.lanes, 1)],
    ["End", "sensors", "Follow the newest step", () => recording.seek(null)],
  ];
  const buttons = moves.map(([keys, symbol, title, onclick]) => {
    shortcut(keys, title, onclick, { within: root });
    return button({ icon: symbol, title: `${title} (${keys.replace("Arrow", "")})`, onclick });
  });
  recording.addEventListener("change", () => {
    const step = recording.steps[recording.index];
    place.textContent =
      step === undefined ? "" : `step ${step} · ${secondsText(step * recording.stepSeconds)}`;
    buttons.at(-1).ariaPressed = recording.cursor === null;
  });
  return h("span.row", place, h("span", buttons));
}

/** A panel that shows one of `pages`, each an `element` with its `tools`, by title. */
function tabbed(pages) {
  const entries = Object.entries(pages);
  const tabs = entries.map(([title]) => h("button", { role: "tab", onclick: () => show(title) }, title));
  const show = (wanted) =>
    entries.forEach(([title, { element, tools }], index) => {
      tabs[index].ariaSelected = title === wanted;
      element.hidden = tools.hidden = title !== wanted;
    });
  show(entries[0][0]);
  const all = Object.values(pages);
  return {
    show,
    element: panel(
      [tabs, h("span.spacer"), all.map((each) => each.tools)],
      all.map((each) => each.element),
    ),
  };
}
