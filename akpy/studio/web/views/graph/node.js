// The element of one node.

import { h, icon } from "../../ui/dom.js";
import { colourOf, lookOf, plotCurve, textField, titleOf } from "./parts.js";

const SIGNS = { "*": "×", "/": "÷", "-": "−", "<=": "≤", ">=": "≥", "==": "=", "!=": "≠" };

/** `isWired(pin)` says whether an output is in use. Pins that are not in use wait in a drawer below the node. */
export function drawNode(session, node, isWired) {
  const [symbol, colour] = lookOf(node.group);
  const severity = node.problems.map((each) => each.severity).sort()[0];
  const isSingle = node.outputs.length === 1 && node.outputs[0].name === "value";
  const output = isSingle && pin(node.outputs[0], "out", isWired("value"));
  const rows = (inputs, outputs) => [
    inputs.map((each) => inputRow(session, node, each)),
    outputs.map((each) => h("div.pin-row.out", h("span", each.name), pin(each, "out", isWired(each.name)))),
  ];

  let body;
  if (node.form === "call") {
    const shows = (each, index) => each.from || each.constant || each.default === null || !index;
    const [inputs, spareInputs] = parted(node.inputs, shows);
    const gives = (each, index) =>
      isWired(each.name) || (!index && node.kind !== "wave" && !node.outputs.some((o) => isWired(o.name)));
    const [outputs, spareOutputs] = parted(isSingle ? [] : node.outputs, gives);
    const title = titleOf(node);
    const spare = spareInputs.length + spareOutputs.length;
    body = [
      h(
        "header",
        icon(symbol, colour),
        h("b.clipped", title),
        h("span", title !== node.kind && node.kind),
        node.realTime && icon("schedule"),
        output,
      ),
      node.name && node.subject && h("div.subject.clipped", node.subject),
      node.points?.length > 0 && plotCurve(node.points, session.shapes, 130, 40, 5).element,
      rows(inputs, outputs),
      spare > 0 && h("div.drawer", rows(spareInputs, spareOutputs)),
    ];
  } else {
    const label = {
      operator: [h("b.sign", SIGNS[node.symbol] ?? node.symbol), node.name && h("b", node.name)],
      test: [h("span", "is"), node.subject, node.name && h("b", node.name)],
      reading: [icon(symbol, colour), node.name && h("b", node.name), node.subject],
      input: [icon("login"), h("b", node.name), node.default && defaultField(session, node)],
      output: [h("b", node.name), icon("logout")],
      done: [h("b", "done when"), icon("flag")],
      value: h("b", node.name),
      broken: [node.name && h("b", node.name), h("span.clipped", node.subject)],
    }[node.form];
    body = [h("div.operands", rows(node.inputs, [])), h("header", label, output)];
  }
  return h(
    `div.node.${node.form}${node.form === "call" ? "" : ".compact"}${severity ? `.has-${severity}` : ""}`,
    { "data-node": node.id, style: { "--tint": `var(--${colour})` } },
    body,
    severity &&
      h(
        "span.problem",
        { title: node.problems.map((each) => each.message).join("\n") },
        icon(severity, severity),
      ),
  );
}

const parted = (all, test) => [all.filter(test), all.filter((each, index) => !test(each, index))];

function pin({ name, type, unit }, side, isWired) {
  const title = `${name}: ${type ?? "any type"}${unit ? ` in ${unit}` : ""}`;
  const properties = { title, "data-pin": name, "data-type": type, style: { color: colourOf(type) } };
  return h(`i.pin.${side}${isWired ? ".wired" : ""}`, properties, side === "out" && h("output"));
}

function inputRow(session, node, input) {
  const field = !input.from && constantField(session, node, input);
  return h(
    "div.pin-row.in",
    pin(input, "in", input.from),
    node.form === "call" && h("span", input.name),
    field,
  );
}

const widthOf = (text) => ({ width: `calc(${Math.max(text?.length ?? 0, 2)}ch + 12px)` });

export function constantField(session, node, { name, type, constant, default: fallback }) {
  const save = (text) => session.change({ do: "constant", node: node.id, pin: name, text });
  if (type === "boolean" && ["true", "false"].includes(constant ?? fallback)) {
    const onchange = ({ target }) => save(String(target.checked) === fallback ? "" : String(target.checked));
    return h("input", {
      type: "checkbox",
      ariaLabel: name,
      checked: (constant ?? fallback) === "true",
      onchange,
    });
  }
  const properties = { placeholder: fallback ?? "", ariaLabel: name, style: widthOf(constant ?? fallback) };
  return textField(`${node.id} ${name}`, constant, save, properties);
}

export function defaultField(session, node) {
  return constantField(session, node, {
    name: "default",
    type: node.outputs[0].type,
    constant: node.default,
  });
}
