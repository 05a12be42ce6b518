// Two panes with a sash between them.

import { clamp, drag, h } from "./dom.js";

/** `direction` is "across" or "down", and `share` is how much the first pane has. `name` remembers it. */
export function split(name, direction, share, first, second) {
  const isDown = direction === "down";
  const resize = (wanted) => {
    share = clamp(wanted, 0.08, 0.92);
    first.style.flex = `${share * 100} 1 0`;
    second.style.flex = `${(1 - share) * 100} 1 0`;
  };
  const remember = () => localStorage.setItem(`split ${name}`, share);
  const follow = ({ clientX, clientY }) => {
    const box = element.getBoundingClientRect();
    resize(isDown ? (clientY - box.top) / box.height : (clientX - box.left) / box.width);
  };
  const sash = h("div.sash", {
    role: "separator",
    onpointerdown(event) {
      event.preventDefault();
      drag(event, follow, remember);
    },
  });
  const element = h(`div.split.${direction}`, first, sash, second);
  resize(Number(localStorage.getItem(`split ${name}`)) || share);
  return element;
}
