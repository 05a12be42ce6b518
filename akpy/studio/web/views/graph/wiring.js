// Dragging a wire from a pin: the pins that fit light up, and any other says why it does not.

import { call } from "../../frame/link.js";
import { h } from "../../ui/dom.js";
import { follow, pathOf } from "./board.js";
import { colourOf, svg } from "./parts.js";

/** `offer(event, held)` gets a wire that is dropped on nothing. */
export function enableWiring(session, board, offer) {
  board.element.addEventListener("pointerdown", (event) => {
    const pin = event.target.closest(".pin");
    if (!pin || event.button) return;
    const pressed = { node: pin.closest(".node").dataset.node, pin: pin.dataset.pin };
    // A wire comes off the input that is pressed, and stays on its source.
    const lifted =
      pin.matches(".in") &&
      board.wires.find((each) => each.target === pressed.node && each.pin === pressed.pin);
    const held = lifted
      ? { node: lifted.source, pin: lifted.output, isOutput: true }
      : { ...pressed, isOutput: pin.matches(".out") };
    pull(event, held, lifted);
  });

  function pull(event, held, lifted) {
    const [own, other] = held.isOutput ? ["out", "in"] : ["in", "out"];
    const anchor = board.pinOf(held.node, own, held.pin);
    const start = board.centreOf(anchor);
    const line = board.wireLayer.appendChild(svg("path", { class: "pulled" }));
    const reason = board.element.appendChild(h("div.reason", { hidden: true }));
    line.style.color = colourOf(anchor.dataset.type);

    const marks = [];
    const mark = (element, name) => element.classList.add(name) ?? marks.push([element, name]);
    let [objections, isOver, hovered] = [{}, false, null];
    call("graph.fits", {
      key: session.picture.key,
      node: held.node,
      pin: held.pin,
      is_output: held.isOutput,
    }).then((answer) => {
      if (isOver) return;
      objections = answer;
      mark(board.element, "wiring");
      for (const [id, element] of board.elements) {
        const fitting = [...element.querySelectorAll(`.pin.${other}`)].filter(
          (each) => answer[id]?.[each.dataset.pin] === null,
        );
        fitting.forEach((each) => mark(each, "fits"));
        if (fitting.length) mark(element, "takes");
      }
    });

    /** A pin's whole row takes the wire, and so does a node that has only one pin for it. */
    const under = ({ clientX, clientY }) => {
      const element = document.elementFromPoint(clientX, clientY);
      const node = element?.closest(".node");
      const all = node?.querySelectorAll(`.pin.${other}`) ?? [];
      const pin =
        element?.closest(".pin-row, header")?.querySelector(`.pin.${other}`) ??
        (all.length === 1 ? all[0] : null);
      return { element, node, pin, id: node?.dataset.node };
    };

    const move = (to) => {
      const { node, pin, id } = under(to);
      hovered?.classList.remove("over");
      (hovered = node)?.classList.add("over");
      lifted?.element?.classList.add("lifted");
      const objection = pin && objections[id]?.[pin.dataset.pin];
      const end = pin && !objection ? board.centreOf(pin) : board.at(to);
      line.setAttribute("d", held.isOutput ? pathOf(start, end) : pathOf(end, start));
      const { left, top, width } = board.element.getBoundingClientRect();
      Object.assign(reason, { hidden: !objection, textContent: objection ?? "" });
      reason.style.translate = `${Math.min(to.clientX - left + 14, width - reason.offsetWidth - 8)}px ${to.clientY - top + 18}px`;
    };

    follow(event, move, (hasMoved, last) => {
      const { element, node, pin, id } = under(last);
      isOver = true;
      [...marks, [hovered, "over"], [lifted?.element, "lifted"]].forEach(([each, name]) =>
        each?.classList.remove(name),
      );
      line.remove();
      reason.remove();
      if (!hasMoved || last.type === "pointercancel") return;
      const leaving = lifted ? { node: lifted.target, pin: lifted.pin } : undefined;
      if (pin) {
        const dropped = { node: id, pin: pin.dataset.pin };
        const [from, to] = held.isOutput ? [held, dropped] : [dropped, held];
        if (to.node === leaving?.node && to.pin === leaving.pin) return;
        session.change({
          do: "wire",
          source: from.node,
          output: from.pin,
          node: to.node,
          pin: to.pin,
          leaving,
        });
      } else if (!node && leaving) session.change({ do: "unwire", ...leaving });
      else if (!node && board.element.contains(element)) offer(last, { ...held, type: anchor.dataset.type });
    });
  }
}
