// What all views have of the player: the choice of where it plays, stop, and a reminder of mutes and solos.

import { shortcut } from "../../frame/keys.js";
import { call, watch } from "../../frame/link.js";
import { button, fill, h, icon } from "../../ui/dom.js";
import { toast } from "../../ui/notices.js";
import { surroundings } from "./surroundings.js";

const LOOK_MS = 1000;

export function toolbar() {
  let status;
  const menu = sourceMenu(() => status);
  const source = h("button.plain.source", { title: "Where the studio plays", popoverTargetElement: menu });
  const mutes = h("button.mutes", { title: "Clear all mutes and solos" });
  mutes.onclick = () => call("player.clear_mutes");
  const stopAll = () => call("player.stop_all");
  const stop = button({ icon: "stop", title: "Stop what the studio plays (Shift+Space)", onclick: stopAll });
  shortcut("Shift+Space", "Stop what the studio plays", stopAll);

  watch("player", (latest) => {
    if (status && latest.fault?.number !== status.fault?.number) toast(latest.fault.message, "warning");
    if (latest.source !== status?.source || latest.name !== status?.name) {
      const isGame = latest.source === "game";
      const symbol = icon(isGame ? "sports_esports" : "speaker");
      fill(source, symbol, h("span.clipped", isGame ? latest.name : "Studio"), icon("expand_more"));
      source.classList.toggle("is-attached", isGame);
    }
    status = latest;
    const counts = [`${status.muted.length} muted`, `${status.soloed.length} soloed`];
    const text = counts.filter((each) => !each.startsWith("0")).join(", ");
    if (text !== mutes.textContent) fill(mutes, text, icon("close"));
    mutes.hidden = !text;
    stop.classList.toggle("is-playing", status.playing.length > 0);
  });
  return h("span.row.player-tools", mutes, stop, surroundings(), source, menu);
}

export function statusNote() {
  const note = h("span.row.muted.player-note");
  watch("player", ({ state, silence }) => {
    note.title = silence ?? "";
    if (state === "opening") fill(note, "Starting the engine…");
    else
      fill(note, silence && [icon("volume_off", "warning"), "No audio device, so the studio plays silently"]);
  });
  return note;
}

function sourceMenu(statusNow) {
  const choices = h("div.choices");
  const choose = async (name, args) => {
    await call(name, args);
    address.value = "";
    menu.hidePopover();
  };
  const choice = (symbol, title, note, isChosen, onclick) =>
    h(
      "button.choice",
      { ariaPressed: isChosen, title: note, onclick: isChosen ? () => menu.hidePopover() : onclick },
      icon(symbol),
      h("span", h("b.clipped", title), h("span.muted.clipped", note)),
    );
  let [shown, timer] = [];
  const look = async () => {
    const games = await call("player.games");
    const { source, game: attached } = statusNow();
    if (shown === (shown = JSON.stringify([games, source, attached]))) return;
    fill(
      choices,
      choice("speaker", "Studio", "Its own engine, which follows each edit", source === "own", () =>
        choose("player.detach"),
      ),
      h("h3", "Running games"),
      games.map(({ id, name, pid, banks }) =>
        choice("sports_esports", name, `process ${pid} · ${banks}`, id === attached, () =>
          choose("player.attach", { game: id }),
        ),
      ),
      !games.length && h("p.faint", "None. A game shows here if its Engine has allow_studio=True."),
    );
  };

  const address = h("input", {
    placeholder: "127.0.0.1:port/token",
    ariaLabel: "A game's address",
    required: true,
    spellcheck: false,
    autocomplete: "off",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    choose("player.attach", { address: address.value });
  };
  const menu = h(
    "div.source-menu",
    { popover: "auto" },
    choices,
    h("form.row", { onsubmit }, address, button({ label: "Attach" })),
  );
  menu.ontoggle = ({ newState }) => {
    clearInterval(timer);
    if (newState !== "open") return;
    look();
    timer = setInterval(look, LOOK_MS);
  };
  return menu;
}
