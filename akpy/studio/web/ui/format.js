// Numbers as text.

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** With no more digits than it needs. */
export const plain = (value, digits = 6) => String(Number(value.toPrecision(digits)));

export function secondsText(seconds) {
  if (seconds < 60) return `${seconds.toFixed(3)} s`;
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

export const hertzText = (hertz) => (hertz < 1000 ? `${plain(hertz)} Hz` : `${plain(hertz / 1000)} kHz`);

export const decibelsText = (decibels) => `${decibels > 0 ? "+" : ""}${decibels.toFixed(1)} dB`;

export function bytesText(bytes) {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
