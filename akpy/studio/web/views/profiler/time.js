// Times on a capture's clock, as text and as the ticks of a ruler.

import { roundStep } from "../../ui/canvas.js";

const LONG_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];

/** `1:02.345`, or `1:01:02.345` from an hour on. */
export function clockText(seconds, digits = 3) {
  const scale = 10 ** digits;
  const units = Math.round(seconds * scale);
  const whole = Math.floor(units / scale);
  const two = (value) => String(value).padStart(2, "0");
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const fraction = digits ? `.${String(units % scale).padStart(digits, "0")}` : "";
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}${fraction}`;
}

/** About `count` pairs of a round time and its text. */
export function clockTicks(start, end, count) {
  const least = (end - start) / Math.max(count, 1);
  const long = LONG_STEPS.find((each) => each >= least) ?? 3600 * roundStep(least / 3600);
  const step = least <= 0.5 ? roundStep(least) : long;
  const digits = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
  const first = Math.ceil(start / step);
  return Array.from({ length: Math.floor(end / step) - first + 1 }, (_, index) => {
    const time = (first + index) * step;
    return [time, clockText(time, digits)];
  });
}
