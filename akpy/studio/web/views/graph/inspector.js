// All that can be said and set of the selection.

import { button, clamp, drag, fill, h, icon } from "../../ui/dom.js";
import { counted, plain } from "../../ui/format.js";
import { constantField, defaultField } from "./node.js";
import { chooseSubject } from "./palette.js";
import {
  TYPE_COLOURS,
  colourOf,
  factorOf,
  keepingFocus,
  lookOf,
  nameOf,
  plotCurve,
  svg,
  textField,
  titleOf,
  unitOf,
  valueOf,
} from "./parts.js";

const line = (label, ...fields) => h("div.line", h("span.muted.clipped", label), fields);
const dot = (type) => h("i.dot", { "data-type": type, style: { color: colourOf(type) } });
const problem = ({ severity, message }) => h(`p.note.${severity}`, message);

/** `actions` has `enter`, `collapse` and `remove`. */
export function inspector(session, root, actions) {
  const element = h("div.inspector.scrolling");
  session.on("selection", () => keepingFocus(element, () => fill(element, contents())));
  return element;

  function contents() {
    const { picture, selection } = session;
    if (!picture) return [];
    if (selection.length === 1) return one(selection[0]);
    if (selection.length) return [h("h3", counted(selection.length, "node")), buttons()];
    const faulty = picture.nodes.filter((node) => node.problems.length);
    return [
      h("h3.row", icon(...lookOf("graph")), nameOf(picture.key)),
      h("p.muted", picture.summary),
      picture.problems.map(problem),
      faulty.map((node) =>
        h("div", { onclick: () => session.select([node.id]) }, node.problems.map(problem)),
      ),
      h(
        "div.legend",
        Object.keys(TYPE_COLOURS).map((type) => h("span.row", dot(type), type)),
      ),
      h(
        "p.faint",
        "Double-click the background to add a node. Drag from a pin to wire it. Shift and a drag select.",
      ),
    ];
  }

  function buttons(node) {
    return h(
      "div.buttons",
      node?.graph && button({ icon: "open_in_full", label: "Open", onclick: () => actions.enter(node) }),
      button({ icon: "close_fullscreen", label: "Collapse", onclick: actions.collapse }),
      button({ icon: "delete", label: "Delete", onclick: actions.remove }),
    );
  }

  function one(node) {
    const change = (what, more) => session.change({ do: what, node: node.id, ...more });
    const choose = async (event) => {
      const text = await chooseSubject(root, event, session.choices(), node.asks);
      if (text) change("subject", { text });
    };
    const types = Object.keys(TYPE_COLOURS).map((type) =>
      h("option", { selected: type === node.outputs[0]?.type }, type),
    );
    const setRealTime = ({ target }) =>
      change("constant", { pin: "real_time", text: target.checked ? "true" : "" });
    const source = ({ name, from }) => [
      h("a.clipped", { onclick: () => session.select([from.node]) }, titleOf(session.nodes.get(from.node))),
      button({ icon: "link_off", title: `Unwire ${name}`, onclick: () => change("unwire", { pin: name }) }),
    ];
    return [
      h("h3.row", icon(...lookOf(node.group)), node.form === "reading" ? node.subject : node.kind),
      h("p.muted", node.summary),
      node.problems.map(problem),
      node.form !== "done" &&
        line(
          "Name",
          textField("name", node.name, (name) => change("rename", { name }), {
            ariaLabel: "Name",
            placeholder: "none",
          }),
        ),
      node.asks &&
        line(
          node.asks === "object" ? "Plays" : node.asks.replace(/^./, (c) => c.toUpperCase()),
          h("button.plain.subject", { onclick: choose }, h("span.clipped", node.subject ?? "Choose…")),
        ),
      node.form === "input" && [
        line(
          "Type",
          h(
            "select",
            { ariaLabel: "Type", onchange: ({ target }) => change("subject", { text: target.value }) },
            types,
          ),
        ),
        node.outputs[0].type !== "trigger" && line("Default", defaultField(session, node)),
      ],
      node.realTime !== null &&
        line(
          "Real time",
          h("input", {
            type: "checkbox",
            ariaLabel: "Real time",
            checked: node.realTime,
            onchange: setRealTime,
          }),
        ),
      node.inputs.length > 0 && h("hr"),
      node.inputs.map((input) =>
        line([dot(input.type), input.name], input.from ? source(input) : constantField(session, node, input)),
      ),
      node.points && curve(node.points, (points) => change("points", { points })),
      buttons(node),
    ];
  }

  function curve(points, save) {
    const { shapes } = session;
    const plot = plotCurve(points, shapes, element.clientWidth - 24, 120, 10);
    const handle = ([x, y], index) => {
      const circle = svg("circle", { cx: plot.x.at(x), cy: plot.y.at(y), r: 4.5 });
      circle.onpointerdown = (event) => {
        let moved;
        const move = ({ clientX, clientY }) => {
          const { left, top } = plot.element.getBoundingClientRect();
          const room = plot.x.span / 100;
          const [low, high] = [
            (plot.values[index - 1]?.[0] ?? -Infinity) + room,
            (plot.values[index + 1]?.[0] ?? Infinity) - room,
          ];
          const [oldX, oldY, shape] = points[index];
          moved = [
            like(oldX, clamp(plot.x.valueAt(clientX - left), low, high), room),
            like(oldY, plot.y.valueAt(clientY - top), plot.y.span / 100),
            shape,
          ];
          circle.setAttribute("cx", plot.x.at(valueOf(moved[0])));
          circle.setAttribute("cy", plot.y.at(valueOf(moved[1])));
        };
        drag(event, move, () => moved && save(points.with(index, moved)));
      };
      return circle;
    };
    plot.element.append(...plot.values.map(handle));

    const row = (point, index) => {
      const set = (part, text) => save(points.with(index, point.with(part, text)));
      const axis = (part) =>
        textField(
          `point ${index} ${part}`,
          point[part],
          (text) => set(part, unitOf(text) ? text : `${text} ${unitOf(point[part])}`),
          { ariaLabel: "xy"[part] },
        );
      const options = Object.keys(shapes).map((name) =>
        h("option", { selected: name === (point[2] || "linear") }, name),
      );
      const onchange = ({ target }) => set(2, target.value === "linear" ? "" : target.value);
      const without = points
        .toSpliced(index, 1)
        .map((each, i, all) => (i === all.length - 1 ? each.with(2, "") : each));
      return h(
        "div.point",
        [axis(0), axis(1)],
        h("select", { ariaLabel: "Shape", disabled: index === points.length - 1, onchange }, options),
        button({
          icon: "close",
          title: "Remove the point",
          disabled: points.length < 2,
          onclick: () => save(without),
        }),
      );
    };
    const add = () => {
      const [x, y] = points.at(-1) ?? ["-1", "0"];
      save([
        ...points,
        [like(x, valueOf(x) + plot.x.span / (points.length - 1 || 1), plot.x.span / 100), y, ""],
      ]);
    };
    return [
      h("hr"),
      plot.element,
      points.map(row),
      h("div", button({ icon: "add", label: "Point", onclick: add })),
    ];
  }
}

/** `value` in the unit of the constant `text`, with no more digits than `precision` asks for. */
function like(text, value, precision) {
  const step = 10 ** Math.floor(Math.log10(precision / factorOf(text)));
  return `${plain(Math.round(value / factorOf(text) / step) * step)} ${unitOf(text)}`.trim();
}
