// The lanes of one or two captures on one axis of time. Only the lanes in sight are fetched and drawn.

import { call, latestOnly } from "../../frame/link.js";
import { Surface, Viewport, token } from "../../ui/canvas.js";
import { fill, h, searchField } from "../../ui/dom.js";
import { Lanes, SIDE_COLOURS, numberText } from "./lanes.js";
import { paintLayer, thingAt } from "./layers.js";
import { Overview } from "./overview.js";
import { clockText, clockTicks } from "./time.js";

const TICK_SPACING = 80;
const SHORTEST_SECONDS = 0.02;
const LIVE_SECONDS = 20;
/** So much of the width is fetched on either side, so that a pan shows no gap. */
const MARGIN = 0.25;
const LONGEST_CLICK = 4;

export class Timeline {
  cursor = null;
  isFollowing = false;
  #captures = [];
  #fetched = new Map();
  #chosen = null;
  #pointer = null;
  #surface = new Surface(
    (...all) => this.#paint(...all),
    () => this.#refresh(),
  );
  #ruler = new Surface((...all) => this.#paintRuler(...all));
  #lanes = new Lanes(() => this.#refresh());
  #tip = h("div.tip", { hidden: true });
  #scroller = h("div.lanes", { onscroll: () => this.#refresh() }, this.#lanes.element, this.#surface.element);
  #overview;
  #onFollow;

  /** `onPick({ time, side, post })` is for a click, and `onFollow(isFollowing)` for a change of that. */
  constructor({ onPick, onFollow }) {
    this.#onFollow = onFollow;
    const options = { shortest: SHORTEST_SECONDS, onChange: () => this.#refresh() };
    this.view = new Viewport(this.#surface, 0, 1, options);
    this.#overview = new Overview(this.view, () => this.follow(false));
    const search = searchField("Filter lanes", (query) => {
      this.#lanes.filter(wordsOf(query));
      this.#scroller.scrollTop = 0;
    });
    const scales = h("div.scales", this.#overview.surface.element, this.#ruler.element);
    this.element = h("div.timeline", h("div.timeline-head", search, scales), this.#scroller, this.#tip);
    this.#listen(onPick);
  }

  /** Keeps the time in sight, unless the first capture is another. */
  setCaptures(captures) {
    const isNew = captures[0]?.id !== this.#captures[0]?.id;
    const { view } = this;
    const isLive = captures.some((each) => each.isLive);
    const wasWhole = !isLive && view.start === view.low && view.end === view.high;
    const ids = new Set(captures.map(({ id }) => id));
    for (const id of this.#fetched.keys()) if (!ids.has(id)) this.#fetched.delete(id);
    this.#captures = this.#overview.captures = captures;
    view.low = captures.length && Math.min(...captures.map((each) => each.start));
    view.high = Math.max(
      view.low + (isLive ? LIVE_SECONDS : SHORTEST_SECONDS),
      ...captures.map((each) => each.end),
    );
    this.#lanes.setCaptures(captures);
    if (isNew) this.cursor = this.#chosen = null;
    if (isNew || wasWhole) view.show(view.low, isLive ? view.low + LIVE_SECONDS : view.high);
    else view.show(view.start, view.end);
    this.follow(isLive && (isNew || this.isFollowing));
  }

  follow(isFollowing) {
    this.isFollowing = isFollowing;
    this.#onFollow(isFollowing);
    const end = this.#captures.find((each) => each.isLive)?.end;
    if (isFollowing) this.view.show(end - (this.view.end - this.view.start), end);
  }

  /** Puts the cursor at `time` and brings it into sight. With `seconds`, no more than that is shown. */
  reveal(time, seconds = Infinity) {
    const { start, end } = this.view;
    const length = Math.min(end - start, seconds);
    this.cursor = time;
    this.follow(false);
    if (time < start || time > end || length < end - start)
      this.view.show(time - length / 3, time + (2 * length) / 3);
    this.#redraw();
  }

  /** Picks out the voices of a post. */
  choose(side, post) {
    this.#chosen = { side, post };
    this.#redraw();
  }

  zoom(factor) {
    const { start, end } = this.view;
    const isInSight = this.cursor !== null && this.cursor >= start && this.cursor <= end;
    this.view.zoom(factor, this.isFollowing ? end : isInSight ? this.cursor : undefined);
  }

  pan(share) {
    const { start, end } = this.view;
    this.follow(false);
    this.view.show(start + share * (end - start), end + share * (end - start));
  }

  #listen(onPick) {
    const { canvas } = this.#surface;
    let pressed;
    canvas.addEventListener("pointerdown", (event) => {
      pressed = event.clientX;
      this.follow(false);
    });
    canvas.addEventListener("wheel", (event) => {
      if (event.defaultPrevented && !event.ctrlKey && !event.metaKey) this.follow(false);
    });
    canvas.onclick = (event) => {
      if (Math.abs(event.clientX - pressed) > LONGEST_CLICK) return;
      const at = this.#surface.at(event);
      const { side, thing } = this.#thingAt(at);
      onPick({ time: thing?.time ?? this.view.timeAt(at.x), side, post: thing?.post });
    };
    canvas.onpointermove = (event) => this.#hover(event.buttons ? null : event);
    canvas.onpointerleave = () => this.#hover(null);
    this.#ruler.canvas.onclick = (event) => onPick({ time: this.view.timeAt(this.#ruler.at(event).x) });
  }

  #hover(event) {
    this.#pointer = event && this.#surface.at(event);
    const { thing } = event ? this.#thingAt(this.#pointer) : {};
    this.#tip.hidden = !thing;
    this.#surface.canvas.style.cursor = thing?.post ? "pointer" : "";
    this.#redraw();
    if (!thing) return;
    const when =
      thing.time === undefined
        ? `${clockText(thing.start)} to ${clockText(thing.end)}`
        : clockText(thing.time);
    fill(this.#tip, h("b", thing.label), thing.note && h("span", thing.note), h("span.muted", when));
    const left = Math.min(event.clientX + 12, innerWidth - this.#tip.offsetWidth - 8);
    this.#tip.style.translate = `${left}px ${event.clientY + 16}px`;
  }

  #thingAt(at) {
    const y = at.y + this.#scroller.scrollTop;
    const row = this.#lanes.rows.find(({ top, height }) => y >= top && y < top + height);
    if (!row?.lane || row.sides.length > 1) return {};
    const [side] = row.sides;
    const things = this.#layersOf(side, row.lane.key).map((layer) => thingAt(this.#boxOf(row), layer, at));
    return { side, thing: things.findLast(Boolean) };
  }

  #inSight(beyond = 0) {
    const top = this.#scroller.scrollTop - beyond;
    const bottom = this.#scroller.scrollTop + this.#surface.height + beyond;
    return this.#lanes.rows.filter((row) => row.top < bottom && row.top + row.height > top);
  }

  #layersOf = (side, key) => this.#fetched.get(this.#captures[side]?.id)?.get(key) ?? [];

  #boxOf({ lane, top, height }) {
    const { width } = this.#surface;
    return {
      ...lane,
      top: top - this.#scroller.scrollTop,
      height,
      width,
      xOf: (time) => this.view.xOf(time),
    };
  }

  #refresh() {
    this.#redraw();
    this.#overview.surface.redraw();
    this.#fetch();
  }

  #redraw() {
    this.#surface.redraw();
    this.#ruler.redraw();
  }

  #fetch = latestOnly(async () => {
    if (!this.#surface.width) return;
    const keys = [...new Set(this.#inSight(100).flatMap(({ lane }) => lane?.key ?? []))];
    // Columns lie on a grid that a pan does not move, or peaks would flicker between neighbours.
    const step = (this.view.end - this.view.start) / this.#surface.width;
    const columns = Math.ceil(this.#surface.width * (1 + 2 * MARGIN));
    const start = Math.floor(this.view.start / step - this.#surface.width * MARGIN) * step;
    const fetchOf = async ({ id }) => {
      const lanes = await call("profiler.lanes", { id, keys, start, end: start + columns * step, columns });
      this.#fetched.set(id, new Map(Object.entries(lanes)));
    };
    await Promise.all(this.#captures.map(fetchOf));
    this.#redraw();
  });

  #ticks() {
    return clockTicks(this.view.start, this.view.end, this.#surface.width / TICK_SPACING);
  }

  #paint(context, width, height) {
    const rows = this.#inSight();
    context.fillStyle = token("grid");
    for (const [time] of this.#ticks()) context.fillRect(Math.round(this.view.xOf(time)), 0, 1, height);
    for (const row of rows) {
      const box = this.#boxOf(row);
      context.fillStyle = token(row.lane ? "line" : "panel");
      if (row.lane) this.#paintLane(context, row, box);
      else context.fillRect(0, box.top, width, box.height);
      context.fillStyle = token("line");
      context.fillRect(0, box.top + box.height - 1, width, 1);
    }
    this.#captures.forEach(({ end, damage }) => damage && this.#paintLine(context, end, "error", height));
    if (this.#pointer) this.#paintLine(context, this.view.timeAt(this.#pointer.x), "line-strong", height);
    if (this.cursor !== null) this.#paintLine(context, this.cursor, "text", height);
    const last = Math.min(this.view.end, this.#captures[0]?.end ?? 0) - 1e-6;
    const rest = this.isFollowing ? last : (this.cursor ?? last);
    this.#lanes.showValues(rows, this.#pointer ? this.view.timeAt(this.#pointer.x) : rest, this.#layersOf);
  }

  #paintLane(context, { lane, sides }, box) {
    for (const side of sides) {
      const post = this.#chosen?.side === side ? this.#chosen.post : null;
      const colour = sides.length > 1 ? SIDE_COLOURS[side] : undefined;
      for (const layer of this.#layersOf(side, lane.key)) paintLayer(context, box, layer, { post, colour });
    }
    if (lane.low >= lane.high) return;
    const top = numberText(lane.high, lane.unit);
    context.fillStyle = token("sunken");
    context.globalAlpha = 0.8;
    context.fillRect(0, box.top, context.measureText(top).width + 8, 15);
    context.globalAlpha = 1;
    context.fillStyle = token("text-faint");
    context.fillText(top, 4, box.top + 8);
  }

  #paintLine(context, time, colour, height) {
    context.fillStyle = token(colour);
    context.fillRect(Math.min(Math.round(this.view.xOf(time)), this.#surface.width - 1), 0, 1, height);
  }

  #paintRuler(context, width, height) {
    for (const [time, words] of this.#ticks()) {
      const x = Math.round(this.view.xOf(time));
      context.fillStyle = token("line-strong");
      context.fillRect(x, height - 12, 1, 12);
      context.fillStyle = token("text-muted");
      context.fillText(words, x + 5, height / 2 + 1);
    }
    const flag = (time, ground, ink) => {
      const [words, x] = [clockText(time), Math.round(this.view.xOf(time))];
      const size = context.measureText(words).width + 10;
      if (x < 0 || x > width) return;
      context.fillStyle = token(ground);
      context.fillRect(Math.min(x, width - size), 3, size, height - 3);
      context.fillStyle = token(ink);
      context.fillText(words, Math.min(x, width - size) + 5, height / 2 + 2);
    };
    if (this.#pointer) flag(this.view.timeAt(this.#pointer.x), "line-strong", "text");
    if (this.cursor !== null) flag(this.cursor, "text", "ground");
  }
}

export const wordsOf = (query) => query.toLowerCase().split(/\s+/).filter(Boolean);
