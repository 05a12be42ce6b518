// The Profiler view: one or two captures on a timeline, with the log below and the findings beside it.

import { shortcut } from "../../frame/keys.js";
import { call, latestOnly, watch } from "../../frame/link.js";
import { button, fill, h, icon } from "../../ui/dom.js";
import { split } from "../../ui/split.js";
import { Findings } from "./findings.js";
import { sideBadge } from "./lanes.js";
import { Log } from "./log.js";
import { Picker, upload } from "./sources.js";
import { clockText } from "./time.js";
import { Timeline } from "./timeline.js";

/** How much the timeline shows at most, once it is sent to a time. */
const CLOSE_SECONDS = 20;
const LIVE_PAUSE_MS = 100;
const CLOSE_DELAY_MS = 500;

let player = {};

/** The studio has one player, so a game that is profiled is also where the other views play. */
async function turnPlayerTo(source) {
  const game = source.startsWith("game:") && source.slice("game:".length);
  if (game && player.game !== game) await call("player.attach", { game });
  if (source === "own:" && player.source === "game") await call("player.detach");
}

export function mount(root) {
  watch("player", (status) => (player = status));
  let sources = [];
  let captures = [];
  let queue = Promise.resolve();

  const following = button({ icon: "last_page", label: "Follow", onclick: () => follow() });
  const timeline = new Timeline({
    onPick({ time, side, post }) {
      timeline.reveal(time);
      log.goTo(time, side);
      explain(side, post, time);
    },
    onFollow: (isFollowing) => (following.ariaPressed = isFollowing),
  });
  const log = new Log({
    onPick({ time, side, post }) {
      timeline.reveal(time, CLOSE_SECONDS);
      explain(side, post, time);
    },
    onScroll: () => timeline.follow(false),
  });
  const findings = new Findings({
    onReveal({ time, side }) {
      timeline.reveal(time, CLOSE_SECONDS);
      log.goTo(time, side);
    },
  });

  function explain(side, post, time) {
    if (!post) return;
    timeline.choose(side, post);
    findings.explain({ side, post, time });
  }

  const follow = () => timeline.follow(!timeline.isFollowing && captures.some((each) => each.isLive));

  const look = latestOnly(async () => {
    sources = await call("profiler.sources");
    showPickers();
  });
  const pickers = [0, 1].map(
    (side) =>
      new Picker(side, {
        onChoose: (source) => open(side, source),
        onFile: (file) => send(side, file),
        onLook: look,
      }),
  );

  function showPickers() {
    pickers.forEach((picker, side) => {
      const open = captures[side];
      const isListed = !open || sources.some(({ source }) => source === open.source);
      picker.show(isListed ? sources : [...sources, { ...open, place: "Open" }], open?.source);
    });
    pickers[1].element.hidden = !captures.length;
  }

  /** One at a time, as each counts on what the last has left open. */
  function open(side, source) {
    const opening = queue.then(async () => {
      activity.textContent = "Opening…";
      try {
        await turnPlayerTo(source);
        const opened = source && (await call("profiler.open", { source }));
        const [old, wanted] = [captures[side], [...captures]];
        wanted[side] = opened;
        show(wanted.filter(Boolean));
        // Calls for it may still be on their way.
        if (old) setTimeout(() => call("profiler.close", { id: old.id }), CLOSE_DELAY_MS);
      } finally {
        activity.textContent = "";
        showPickers();
      }
    });
    queue = opening.catch(() => {});
    return opening.then(keepUp);
  }

  async function send(side, file) {
    try {
      const progress = (share) => (activity.textContent = `Uploading, ${Math.round(100 * share)} %`);
      await open(side, await upload(file, progress));
    } finally {
      activity.textContent = "";
    }
  }

  function show(wanted) {
    captures = wanted;
    const isLive = captures.some((each) => each.isLive);
    [welcome.hidden, body.hidden, tools.hidden] = [captures.length > 0, !captures.length, !captures.length];
    following.hidden = !isLive;
    length.textContent = captures.map((each) => clockText(each.end - each.start, 1)).join(" and ");
    const banner = ({ damage, source, isLive: goesOn, name }, side) => {
      const isOver = /^(game|own):/.test(source) && !goesOn;
      const words = damage ?? (isOver && `The live capture of ${name} has ended.`);
      const badge = captures.length > 1 && sideBadge(side);
      return words && h("div.banner.warning", { role: "alert" }, icon("warning"), badge, words);
    };
    fill(notes, captures.map(banner));
    for (const part of [timeline, log, findings]) part.setCaptures(captures);
    if (timeline.isFollowing)
      log.goTo(
        Number.MAX_SAFE_INTEGER,
        captures.findIndex((each) => each.isLive),
      );
  }

  // The page asks again once it has had its answer, so a slow one is never sent more than it can draw.
  const keepUp = latestOnly(async () => {
    while (!root.hidden && captures.some((each) => each.isLive)) {
      const before = captures;
      const started = performance.now();
      const anew = (each) => (each.isLive ? call("profiler.catch_up", { id: each.id }) : each);
      const now = await Promise.all(before.map(anew));
      if (before === captures) show(now);
      await new Promise((resolve) => setTimeout(resolve, LIVE_PAUSE_MS + 2 * (performance.now() - started)));
    }
  });

  const whole = () => {
    timeline.follow(false);
    timeline.view.show(timeline.view.low, timeline.view.high);
  };
  const [activity, length, notes] = [h("span.muted"), h("span.muted.number"), h("div.notes")];
  const tools = h(
    "span.row",
    length,
    following,
    button({ icon: "zoom_out", title: "Zoom out (-)", onclick: () => timeline.zoom(0.5) }),
    button({ icon: "zoom_in", title: "Zoom in (+)", onclick: () => timeline.zoom(2) }),
    button({ icon: "fit_screen", title: "Show all (0)", onclick: whole }),
  );
  const welcome = h(
    "section.panel.welcome",
    icon("monitor_heart", "text-faint"),
    h("h2", "See what the engine did"),
    h(
      "p.muted",
      ["Choose a capture or a running game above, or drop a capture here. A game writes one with "],
      [h("code", 'Engine(..., capture="run.akcap")'), ", and lets the studio attach with "],
      [h("code", "allow_studio=True"), "."],
    ),
    button({
      icon: "upload_file",
      label: "Upload a capture",
      look: "primary",
      onclick: () => pickers[0].input.click(),
    }),
  );
  const left = split("profiler log", "down", 0.73, h("section.panel", timeline.element), log.element);
  const body = split("profiler findings", "across", 0.74, left, findings.element);
  const bar = h(
    "div.bar",
    pickers.map((picker) => picker.element),
    activity,
    h("span.spacer"),
    tools,
  );
  root.append(bar, notes, welcome, body);
  root.ondragover = (event) => event.preventDefault();
  root.ondrop = async (event) => {
    event.preventDefault();
    for (const [side, file] of [...event.dataTransfer.files].slice(0, 2).entries()) await send(side, file);
  };

  const within = { within: root };
  shortcut("+", "Zoom in", () => timeline.zoom(2), within);
  shortcut("=", "", () => timeline.zoom(2), within);
  shortcut("-", "Zoom out", () => timeline.zoom(0.5), within);
  shortcut("0", "Show the whole capture", whole, within);
  shortcut("ArrowLeft", "Go back", () => timeline.pan(-0.25), within);
  shortcut("ArrowRight", "Go on", () => timeline.pan(0.25), within);
  shortcut("F", "Follow a running game", follow, within);
  shortcut("Mod+K", "Filter the log", () => log.search.input.select(), { ...within, whileTyping: true });

  show([]);
  watch("profiler given", (given) => {
    if (!captures.length) given.slice(0, 2).forEach((source, side) => open(side, source));
  });

  return {
    show() {
      look();
      keepUp();
    },
  };
}
