// The Project view: the tree on the left, and beside it the selection, its source, and the lists.

import { shortcut } from "../../frame/keys.js";
import { announce, call, latestOnly, watch } from "../../frame/link.js";
import { panel, searchField } from "../../ui/dom.js";
import { split } from "../../ui/split.js";
import { Inspector } from "./inspector.js";
import { Lists } from "./lists.js";
import { Source } from "./source.js";
import { Tree } from "./tree.js";

export function mount(root) {
  let selected = null;

  const onOpen = () => source.focus();
  const tree = new Tree({ onSelect: ({ id }) => select(id), onOpen });
  const lists = new Lists({ onSelect: ({ id }) => select(id), onOpen, onProblem: (at) => source.reveal(at) });
  const inspector = new Inspector({ onSelect: select, onStale: () => describe() });
  const source = new Source({
    onProblems: (problems) => lists.setProblems(problems),
    onDrafts: (paths) => inspector.setDrafts(paths),
  });

  let isToReveal = false;
  const describe = latestOnly(async () => {
    const id = selected;
    const details = id && (await call("project.describe", { id }));
    if (id !== selected) return;
    inspector.show(details);
    if (!isToReveal) return;
    isToReveal = false;
    announce("selection", details);
    if (details?.path) await source.reveal(details);
  });

  function select(id) {
    [selected, isToReveal] = [id, true];
    tree.reveal(id);
    lists.sounds.select(id);
    describe();
  }

  const refresh = latestOnly(async () => {
    const { nodes, sounds } = await call("project.outline");
    const byId = new Map(nodes.map((node) => [node.id, node]));
    tree.setNodes(nodes);
    lists.setSounds(sounds.map((sound) => Object.assign(sound, byId.get(sound.id))));
    if (selected) tree.reveal(selected, { onlyOnce: true });
  });

  const search = searchField("Search", (query) => {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    tree.filter(words);
    lists.filter(words);
  });
  search.input.onkeydown = (event) => {
    if (!["ArrowDown", "Enter"].includes(event.key)) return;
    event.preventDefault();
    tree.enter();
  };

  const upper = split("project source", "across", 0.54, inspector.element, source.element);
  const right = split("project lists", "down", 0.68, upper, lists.element);
  root.append(split("project tree", "across", 0.185, panel(search, tree.element), right));

  const within = { within: root, whileTyping: true };
  shortcut("Mod+K", "Search", () => search.input.select(), within);
  shortcut("/", "", () => search.input.select(), { within: root });
  shortcut("Mod+S", "Save the source", () => source.save(), within);
  shortcut("F8", "Go to the next problem", () => lists.nextProblem(), within);
  shortcut("Enter", "Go from a list to the source", null, within);
  shortcut("Escape", "Go to the tree", () => tree.element.focus(), within);

  let revision = 0;
  let isStale = false;
  const catchUp = () => {
    isStale = root.hidden;
    if (isStale) return;
    refresh();
    describe();
  };
  watch("project", (project) => {
    if (project.revision === revision) return;
    revision = project.revision;
    source.follow(project);
    catchUp();
  });

  return {
    show(request = {}) {
      if (isStale) catchUp();
      if (request.id) select(request.id);
      else if (request.path) source.reveal(request);
      if (request.problems) lists.showTab("problems");
    },
  };
}
