// The Audition view: what can be played on the left; beside it syncs, emitter and posts, and below them meters.

import { shortcut } from "../../frame/keys.js";
import { call, latestOnly, watch } from "../../frame/link.js";
import { fillSlot } from "../../frame/slots.js";
import { showView } from "../../frame/views.js";
import { button, fill, h, icon } from "../../ui/dom.js";
import { split } from "../../ui/split.js";
import { Browser, subjectsOf } from "./browser.js";
import { buttonsFor, play, toggle } from "./buttons.js";
import { Emitter } from "./emitter.js";
import { Loudness } from "./loudness.js";
import { Meters } from "./meters.js";
import { Playing } from "./playing.js";
import { Syncs } from "./syncs.js";
import { statusNote, toolbar } from "./toolbar.js";

let inProject = null;
watch("selection", (details) => (inProject = details));

fillSlot("row", (subject) => buttonsFor(subject));
fillSlot("actions", (subject) => buttonsFor(subject, "Play"));
fillSlot("status", statusNote);
fillSlot("toolbar", () => {
  const within = document.querySelector(".project-view");
  shortcut("Space", "Play the selection", () => inProject?.isPlayable && play(inProject), { within });
  return toolbar();
});

export function mount(root) {
  const [syncs, emitter, playing] = [new Syncs(), new Emitter(), new Playing()];
  const [meters, loudness] = [new Meters(), new Loudness()];
  const browser = new Browser((subject) => subject.isPlayable && showReach(subject));
  const banner = h("div.banner.warning", { hidden: true, role: "alert" });

  const controls = split("audition syncs", "across", 0.52, syncs.element, emitter.element);
  const middle = split("audition meters", "down", 0.6, controls, meters.element);
  const results = split("audition loudness", "down", 0.6, playing.element, loudness.element);
  const right = split("audition results", "across", 0.7, middle, results);
  root.append(h("div.whole", banner, split("audition browser", "across", 0.185, browser.element, right)));

  let [status, project, reached, shown, unwatch] = [];

  const showReach = latestOnly(async (subject = reached) => {
    if (!(reached = subject) || root.hidden) return;
    const { space, name } = subject;
    const label = space === "object" ? (playing.subjects.get(name)?.label ?? name) : name;
    // An edit may have removed it.
    const found = await call("player.attenuations", { space, name }).catch(() => null);
    emitter.setAttenuations(found && label, found ?? []);
  });

  const load = latestOnly(async () => {
    try {
      const inventory = await call("player.inventory");
      playing.subjects = subjectsOf(inventory.objects);
      browser.setInventory(inventory.events, playing.subjects);
      syncs.setInventory(inventory);
      meters.setInventory(inventory, status.name);
      showReach();
      const isBehind =
        status.source === "own" && project?.problems.some(({ severity }) => severity === "error");
      warn(isBehind && "The project has errors, so you hear it as it last was without any.");
    } catch ({ message }) {
      warn(`${message[0].toUpperCase()}${message.slice(1)}.`);
    }
  });

  function warn(message) {
    const onclick = () => showView("project", { problems: true });
    banner.hidden = !message;
    fill(
      banner,
      icon("warning"),
      message,
      project?.problems.length > 0 && button({ label: "Show", onclick }),
    );
  }

  function catchUp() {
    const latest = JSON.stringify([status?.source, status?.revision, project?.revision]);
    if (status && !root.hidden && shown !== (shown = latest)) load();
  }

  watch("player", (latest) => catchUp((status = latest)));
  watch("project", (latest) => catchUp((project = latest)));
  watch("auditioned", showReach);

  const selected = (run) => () => browser.list.current && run(browser.list.current);
  const ofObject = (does) => selected((subject) => subject.space === "object" && toggle(does, subject));
  const within = { within: root };
  shortcut(
    "Space",
    "Play the selection",
    selected((subject) => subject.isPlayable && play(subject)),
    within,
  );
  shortcut("M", "Mute the selected object", ofObject("mute"), within);
  shortcut("S", "Solo the selected object", ofObject("solo"), within);
  shortcut(
    "E",
    "Edit the selection in the Project view",
    selected(({ id }) => showView("project", { id })),
    within,
  );
  shortcut("Mod+K", "Search", () => browser.search.input.select(), { ...within, whileTyping: true });
  shortcut("/", "", () => browser.search.input.select(), within);

  return {
    show() {
      catchUp();
      showReach();
      unwatch ??= watch("player.live", (live) => {
        if (live) for (const part of [syncs, emitter, playing, meters, loudness]) part.show(live);
        else playing.clear();
      });
    },
    hide() {
      unwatch = unwatch?.();
    },
  };
}
