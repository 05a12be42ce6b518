// The axes of a curve. Heights are on the scale along which the engine interpolates, so `linear` is straight.

import { roundStep, ticks } from "../../ui/canvas.js";
import { clamp } from "../../ui/dom.js";
import { plain } from "../../ui/format.js";

const SILENCE_DB = -96;
const HEADROOM_DB = 2;

const rounded = (value, step) => Number((Math.round(value / step) * step).toPrecision(12));

/** An axis maps values to shares of its length and back. `snap` rounds to what a drag can mean. */
function axis({ low, high, limits, to = (value) => value, from = to, ...rest }) {
  const [start, length] = [to(low), to(high) - to(low)];
  return {
    shareOf: (value) => (to(value) - start) / length,
    valueAt: (share) => clamp(rest.snap(from(start + share * length)), ...limits),
    label: (value) => plain(value),
    ...rest,
  };
}

function even(low, high, limits) {
  const step = roundStep((high - low) / 400);
  return axis({
    low,
    high,
    limits,
    snap: (value) => rounded(value, step),
    ticks: (most) => ticks(low, high, most),
  });
}

export function xAxis({ x: { unit, limits }, points, reach }) {
  const [first, last] = [points[0].x, points.at(-1).x];
  // Distances and times have no end of their own.
  if (unit) return even(0, (reach || 10) * 1.15, limits);
  const range = [Math.min(limits[0], first), Math.max(limits[1], last)];
  return even(...range, range);
}

export function yAxis({ y: { unit, limits, scale }, points }) {
  const values = points.map(({ y }) => y);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  if (scale === "amplitude") {
    const top = Math.ceil(Math.max(most, 0) / 6) * 6;
    return axis({
      low: SILENCE_DB,
      high: top + HEADROOM_DB,
      limits: [SILENCE_DB, limits[1]],
      to: (decibels) => (decibels <= SILENCE_DB ? 0 : 10 ** (decibels / 20)),
      from: (amplitude) => 20 * Math.log10(Math.max(amplitude, 1e-9)),
      snap: (decibels) => rounded(decibels, decibels > -20 ? 0.1 : 1),
      ticks: () => [top, top - 3, top - 6, top - 12, SILENCE_DB],
    });
  }
  if (scale === "octaves") {
    return axis({
      low: 10,
      high: 20_000,
      limits: [10, 20_000],
      to: (hertz) => Math.log2(clamp(hertz, 10, 20_000)),
      from: (octaves) => 2 ** octaves,
      snap: (hertz) => rounded(hertz, roundStep(hertz / 100)),
      ticks: () => [20, 100, 500, 2000, 10_000],
      label: (hertz) => (hertz < 1000 ? plain(hertz) : `${plain(hertz / 1000)}k`),
    });
  }
  if (unit === "%" && limits[1] === 100) return even(...limits, limits);
  const margin = Math.max((most - least) / 4, { st: 1, dB: 3, "%": 10 }[unit] ?? (most / 4 || 1));
  return even(Math.max(least - margin, limits[0]), Math.min(most + margin, limits[1]), limits);
}
