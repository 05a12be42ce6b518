// Makes elements. A string always becomes text, and the page's policy refuses `innerHTML`.

/** `h("div.card", { onclick }, "text", child)`. The properties may be left out, and children may nest. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (name === "style") for (const pair of Object.entries(value)) element.style.setProperty(...pair);
    else if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  return fill(element, children);
}

/** Replaces the children of `element`. Those that are null, undefined or false are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => (child ?? false) !== false));
  return element;
}

/** One of the outlined Material Icons, perhaps in the colour of a token. */
export function icon(name, colour) {
  const style = colour && { color: `var(--${colour})` };
  return h("span.icon", { "data-icon": name, "aria-hidden": true, style });
}

/** With a `label`, `look` is "plain" or "primary". With only an `icon`, the `title` names it. */
export function button({ icon: symbol, label, look = "plain", ...properties }) {
  const ariaLabel = label ? undefined : properties.title;
  return h(
    `button.${label ? look : "only-icon"}`,
    { ariaLabel, ...properties },
    symbol && icon(symbol),
    label,
  );
}

export function panel(header, ...body) {
  return h("section.panel", h("header", typeof header === "string" ? h("h2", header) : header), body);
}

export function searchField(placeholder, onInput) {
  const oninput = () => onInput(input.value);
  const input = h("input", {
    type: "search",
    placeholder,
    ariaLabel: placeholder,
    spellcheck: false,
    oninput,
  });
  return Object.assign(h("label.search", icon("search"), input), { input });
}

/** Follows the pointer from a `pointerdown` until it is let go, also outside the element. */
export function drag(event, onMove, onEnd) {
  const target = event.currentTarget;
  const over = new AbortController();
  const end = (last) => {
    over.abort();
    onEnd?.(last);
  };
  target.setPointerCapture(event.pointerId);
  target.addEventListener("pointermove", onMove, over);
  target.addEventListener("pointerup", end, over);
  target.addEventListener("pointercancel", end, over);
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
