// The column of names beside the timeline, which decides where each lane lies.

import { fill, h, icon } from "../../ui/dom.js";
import { plain } from "../../ui/format.js";
import { valuesAt } from "./layers.js";

const GROUP_HEIGHT = 22;
const LEAST_HEIGHT_FOR_VALUE_BELOW = 38;

export const SIDE_COLOURS = ["teal", "orange"];

export const sideBadge = (side) => h(`span.side.${"ab"[side]}`, "AB"[side]);

/** A lane has `key`, `group`, `title`, `height`, and if it has values `isCurve`, `low`, `high` and `unit`. */
export class Lanes {
  element = h("div.lane-names");
  /** `{ top, height }`, and `lane` with the `sides` that it shows unless it is a group's heading. */
  rows = [];
  #captures = [];
  #words = [];
  #isOpen = new Map();
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  setCaptures(captures) {
    const keys = (list) =>
      list.map(({ id, lanes }) => [id, lanes.map(({ key, height }) => [key, height])]).join();
    const isSame = keys(captures) === keys(this.#captures);
    this.#captures = captures;
    if (!isSame) return this.#layOut();
    // Only the scales have changed, and a heading that is made anew would lose a click.
    const lanes = this.#merged();
    for (const row of this.rows) row.lane &&= lanes.get(row.lane.key);
  }

  filter(words) {
    this.#words = words;
    this.#layOut();
  }

  /** `layersOf(side, key)` gives what has been fetched. */
  showValues(rows, time, layersOf) {
    for (const { lane, sides, value } of rows.filter((row) => row.lane)) {
      const parts = sides.flatMap((side) =>
        layersOf(side, lane.key).map((layer) => {
          const colour = sides.length > 1 ? SIDE_COLOURS[side] : layer.colour;
          const words = valueText(lane, layer, time);
          return words && h("span", { style: { color: `var(--${colour})` } }, words);
        }),
      );
      fill(value, parts);
    }
  }

  /** Each lane of either capture, on a scale that suits both. */
  #merged() {
    const lanes = new Map();
    for (const lane of this.#captures.flatMap((capture) => capture.lanes)) {
      const { low, high, height } = lanes.get(lane.key) ?? lane;
      const scale = { low: Math.min(low, lane.low), high: Math.max(high, lane.high) };
      lanes.set(lane.key, { ...lane, ...scale, height: Math.max(height, lane.height) });
    }
    return lanes;
  }

  #layOut() {
    const isWanted = ({ group, title }) =>
      this.#words.every((word) => `${group} ${title}`.toLowerCase().includes(word));
    const groups = Map.groupBy([...this.#merged().values()].filter(isWanted), (lane) => lane.group);
    const sides = this.#captures.map((_, side) => side);
    this.rows = [];
    for (const [group, lanes] of groups) {
      const isOpen = this.#words.length > 0 || (this.#isOpen.get(group) ?? true);
      this.#add({ height: GROUP_HEIGHT }, this.#heading(group, lanes.length, isOpen));
      for (const lane of isOpen ? lanes : []) {
        // Single curves are drawn over each other, and all else one above the other.
        for (const shown of lane.isCurve ? [sides] : sides.map((side) => [side])) this.#addLane(lane, shown);
      }
    }
    this.element.replaceChildren(...this.rows.map((row) => row.element));
    this.#onChange();
  }

  #heading(group, count, isOpen) {
    const onclick = () => {
      this.#isOpen.set(group, !isOpen);
      this.#layOut();
    };
    const arrow = icon(isOpen ? "expand_more" : "chevron_right");
    const contents = [arrow, h("span.clipped", group), h("span.spacer"), h("span.faint", count)];
    return h("button.lane-group", { ariaExpanded: isOpen, onclick }, contents);
  }

  #addLane(lane, sides) {
    const value = h("span.lane-value.clipped");
    const badge = sides.length < this.#captures.length && sideBadge(sides[0]);
    const name = h("span.row", badge, h("span.clipped", lane.title));
    const look = lane.height >= LEAST_HEIGHT_FOR_VALUE_BELOW ? "div.lane-name.tall" : "div.lane-name";
    this.#add({ lane, sides, value, height: lane.height }, h(look, { title: lane.title }, name, value));
  }

  #add(row, element) {
    const last = this.rows.at(-1);
    element.style.height = `${row.height}px`;
    this.rows.push({ ...row, element, top: last ? last.top + last.height : 0 });
  }
}

export const numberText = (value, unit) =>
  `${plain(value, Math.abs(value) < 1000 ? 3 : 6)}${unit ? ` ${unit}` : ""}`;

function valueText(lane, layer, time) {
  const values = valuesAt(layer, time);
  return values && `${numberText(values[1], lane.unit)}${layer.name ? ` ${layer.name}` : ""}`;
}
