// What graphs read of the place: first person, inside, and a wall on each side.

import { call, watch } from "../../frame/link.js";
import { button, fill, h } from "../../ui/dom.js";

const SIDES = ["front", "right", "back", "left"];
/** A material that no graph can name. */
const OTHER = "`other";

export function surroundings() {
  let status;
  let materials = [];
  const firstPerson = checkbox(() => call("player.set_first_person", { is_on: firstPerson.checked }));
  const inside = checkbox(send);
  const rows = SIDES.map((side) => ({
    side,
    material: h("select", { ariaLabel: `${side} wall`, onchange: send }),
    distance: h("input", { type: "number", ariaLabel: `${side} distance`, value: 4, min: 0, onchange: send }),
  }));
  const place = h(
    "fieldset",
    h("label.row", inside, "Inside"),
    rows.map(({ side, material, distance }) => h("div.row", h("span.muted", side), material, distance, "m")),
  );
  const note = h("p.faint", "An attached game finds its own walls.");
  const menu = h(
    "div.source-menu.surroundings",
    { popover: "auto" },
    h("label.row", firstPerson, "First person"),
    place,
    note,
  );
  const opener = button({ icon: "fence", title: "Surroundings, for graphs", popoverTargetElement: menu });

  async function send() {
    const walls = rows
      .filter(({ material }) => material.value)
      .map(({ side, material, distance }) => [
        side,
        { material: material.value, distance: Number(distance.value) },
      ]);
    const args = { is_inside: inside.checked, walls: Object.fromEntries(walls) };
    await call("player.set_surroundings", args).catch((error) => {
      draw();
      throw error;
    });
  }

  function draw() {
    const { isFirstPerson, isInside, walls, source } = status;
    [firstPerson.checked, inside.checked] = [isFirstPerson, isInside];
    place.disabled = source === "game";
    note.hidden = !place.disabled;
    opener.ariaPressed = isFirstPerson || (!place.disabled && (isInside || SIDES.some((side) => walls[side])));
    for (const { side, material, distance } of rows) {
      const chosen = walls[side]?.material ?? "";
      const label = (value) => (value === OTHER ? "any other" : value || "no wall");
      const values = [...new Set(["", ...materials, OTHER, chosen])];
      fill(
        material,
        values.map((value) => h("option", { value, selected: value === chosen }, label(value))),
      );
      distance.disabled = !chosen;
      if (chosen) distance.value = walls[side].distance;
    }
  }

  // The status changes with every post, and must not take a field from under the user.
  const shownOf = (each) => each && JSON.stringify([each.isFirstPerson, each.isInside, each.walls, each.source]);
  watch("player", (latest) => shownOf(status) !== shownOf((status = latest)) && draw());
  menu.ontoggle = async ({ newState }) => {
    if (newState !== "open") return;
    materials = await call("player.materials");
    draw();
  };
  return [opener, menu];
}

const checkbox = (onchange) => h("input", { type: "checkbox", onchange });
