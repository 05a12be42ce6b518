"""Reads the statements of one graph, and says what the names in them stand for."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from akpy.dsl.context import Context
from akpy.dsl.graphs import tree
from akpy.dsl.graphs.drafts import Bundle, DraftGraph, DraftInput, Feed, Link, Literal, Value
from akpy.dsl.graphs.expressions import Expressions, Label, outputs_of
from akpy.dsl.graphs.flattening import cycle_message
from akpy.dsl.graphs.inputs import WORDS, read_input
from akpy.dsl.graphs.noting import note_call, note_wire
from akpy.dsl.graphs.subjects import free_name
from akpy.dsl.kinds.syncs import group_spaces, read_value_name
from akpy.dsl.names import written
from akpy.dsl.report import Fault
from akpy.dsl.syntax import STRING, Token
from akpy.graph.pins import Pin
from akpy.graph.signatures import VALUE, Signature
from akpy.model.graphs import Constant, Type
from akpy.model.syncs import GroupKind, GroupRef

#: Bounds the recursion through wires that are only other names for a wire.
_MAX_ALIASES = 8

#: The nodes with outputs that are worth having even if nothing reads those.
_ACTING = ("wave", "probe", "output")


class Wiring:
    def __init__(self, context: Context, graph: DraftGraph, kinds: Mapping[str, Signature]) -> None:
        self._context, self._graph, self._kinds = context, graph, kinds
        self._expressions = Expressions(context, graph, kinds, self._look_up)
        # These are by lower-case name.
        self._wires: dict[str, tree.Let | tree.Input] = {}
        self._outputs: dict[str, tree.Output] = {}
        self._values: dict[str, Value] = {}
        self._used: set[str] = set()
        self._open: list[tree.Let] = []

        self._readings: dict[str, Bundle] = {}  # by the node's name
        self._calls: dict[str, Token] = {}  # the statements that are calls, by the node's name
        self._call_counts: Counter[str] = Counter()

    def read(self) -> None:
        for step in (self._declare, self._read):
            for token in self._graph.statements:
                with self._context.report:
                    step(token)
        self._expressions.read_feeds()

    def warn_of_waste(self) -> None:
        report = self._context.report
        acting = {
            node.owner
            for node in self._graph.nodes
            if node.signature and (node.signature.name in _ACTING or not node.signature.outputs)
        }
        for key, wire in self._wires.items():
            if isinstance(wire, tree.Let) and key not in self._used and written(wire.name.text) not in acting:
                report.warning(
                    wire.name, f"nothing uses {wire.name}, and it has no effect; use it or remove it"
                )
        for name, token in self._calls.items():
            if name not in acting:
                report.warning(token, f"{token} has no effect here; name its result with 'let', and use that")

    def _declare(self, token: tree.StatementToken) -> None:
        statement = token.statement
        if isinstance(statement, tree.Let | tree.Input | tree.Output):
            note_wire(self._context, statement.name, statement)
        if isinstance(statement, tree.Output):
            _expect_first(self._outputs.setdefault(free_name(statement.name).lower(), statement), statement)
        elif isinstance(statement, tree.Let | tree.Input):
            key = free_name(statement.name).lower()
            _expect_first(self._wires.setdefault(key, statement), statement)
            if isinstance(statement, tree.Input):
                self._values[key] = None
                self._values[key] = self._input(statement)

    def _input(self, statement: tree.Input) -> Link | None:
        (pin, unit), name = read_input(self._context, statement), statement.name
        label = Label(written(name.text), written(name.text))
        if pin.type is Type.SIGNAL:
            # The game cannot give a signal, so a graph that is played has the default there.
            signature = self._kinds["to_signal"]
            node = self._expressions.add(signature, label, name, unit=unit)
            default = Literal(Constant(pin.default or 0.0))
            node.feeds.append(Feed(signature.inputs[0], default, name, str(name)))
        else:
            node = self._expressions.add(self._kinds["input"], label, name, subject=(name.text,), unit=unit)
        self._graph.inputs.append(DraftInput(pin, node, unit))
        return Link(node, VALUE) if pin.type else None

    def _read(self, token: tree.StatementToken) -> None:
        statement, graph, feed = token.statement, self._graph, self._expressions.feed
        match statement:
            case tree.Let(name=name) if self._wires.get(name.text.lower()) is statement:
                self._wire(statement, name)
            case tree.Output(name=name) if self._outputs.get(name.text.lower()) is statement:
                label = f"output {written(name.text)}"
                graph.outputs[name.text] = feed(Pin(VALUE, None), statement.value, Label(label, label), "")
            case tree.Done() if graph.done:
                where = f"on line {graph.done.token.line}"
                raise Fault(statement.first, f"there is already a 'done when' {where}; join them with 'or'")
            case tree.Done():
                label = "done when"
                graph.done = feed(
                    Pin(VALUE, Type.BOOLEAN), statement.value, Label(label, label), f"'{label}'"
                )
            case tree.Call():
                label = self._name_of_call(token)
                self._calls[label] = statement.first
                self._expressions.value(statement, Label(label, label))

    def _name_of_call(self, token: tree.StatementToken) -> str:
        """Name it for what it mentions, since a count of the calls would change with the other lines."""
        mentioned = (
            each.text if each.type == STRING else written(each.text.lower())
            for each, following in pairwise(token.tokens)
            if (each.is_name or each.type == STRING)
            and following.word not in (":", "(")
            and each.word not in WORDS
        )
        name = f"{written(token.text.lower())}({', '.join(dict.fromkeys(mentioned))})"
        self._call_counts[name] += 1
        return name if self._call_counts[name] == 1 else f"{name}#{self._call_counts[name]}"

    def _wire(self, let: tree.Let | tree.Input, use: Token) -> Value:
        key, name = let.name.text.lower(), written(let.name.text)
        if key not in self._values and isinstance(let, tree.Let):
            if let in self._open:
                names = [each.name.text for each in self._open[self._open.index(let) :]]
                raise Fault(use, cycle_message(self._context, names))
            if len(self._open) > _MAX_ALIASES:
                raise Fault(use, "too many names stand only for another name; use the first of them here")
            self._open.append(let)
            value = None
            with self._context.report:
                value = self._expressions.value(let.value, Label(name, name))
            self._values[key] = value
            self._open.pop()
        return self._values[key]

    def _look_up(self, expression: tree.Name | tree.Test, label: Label) -> Value:
        if isinstance(expression, tree.Test):
            return self._test(expression, label)
        context, token, key = self._context, expression.last, expression.last.text.lower()
        if wire := self._wire_named(expression):
            note_wire(context, token, wire)
            if label.owner != written(wire.name.text):
                self._used.add(key)
            return self._wire(wire, token)
        if expression.first is not token and expression.first.word != "parameter":
            raise Fault(token, f"a group is not a value; test it, as in '{token.text} is some_value'")
        if expression.first is not token or context.parameters.find(token):
            name = context.resolve.one(context.parameters, token)
            return self._reading("parameter", f"parameter {written(name)}", token, name)
        if token.word in WORDS:
            return WORDS[token.word]
        if token.word in self._kinds and is_reading(self._kinds[token.word]):
            note_call(context, token, self._kinds[token.word])
            return self._reading(token.word, token.word, token)
        raise context.report.unknown_name(token, self._unknown(token))

    def _wire_named(self, name: tree.Name) -> tree.Let | tree.Input | None:
        return self._wires.get(name.last.text.lower()) if name.first is name.last else None

    def _unknown(self, token: Token) -> str:
        context, key = self._context, token.text.lower()
        if key in self._outputs:
            return f"{token} is an output, which its own graph cannot read; name the value with 'let'"
        if any(space.find(token) for space in group_spaces(context).values()):
            return f"{token} is a group, not a value; test it, as in '{token.text} is some_value'"
        if context.modulators.find(token):
            return f"{token} is a modulator, which a graph cannot read; use a node such as 'sine_lfo'"
        if key in self._kinds or context.objects.find(token) in context.graphs:
            return f"{token} is a node, not a wire; call it, as in '{token.text}(...)'"
        if key == "forever":
            return f"a graph has no word {token}; a wave repeats with 'loop: true'"
        known = [
            *(wire.name.text for wire in self._wires.values()),
            *context.parameters.spellings.values(),
            *(name for name, signature in self._kinds.items() if is_reading(signature)),
            *WORDS,
        ]
        cure = context.report.suggest(token.text, known, "declare it with 'let' or 'input'")
        return f"there is no wire, input or parameter named {token}; {cure}"

    def _test(self, test: tree.Test, label: Label) -> Value:
        context, subject, token = self._context, test.subject, test.last
        if isinstance(subject, tree.Name) and not self._wire_named(subject):
            phrase = tuple(dict.fromkeys((subject.first, subject.last)))
            kind, group = context.resolve.among(group_spaces(context), phrase)
            value = read_value_name(context, GroupRef(GroupKind(kind), group), token)
            name = f"{kind} {written(group)} is {written(value)}"
            return self._reading(f"{kind}_is", name, subject.last, group, value)
        material, equal = free_name(token).lower(), self._kinds["equal"]
        named = self._reading("material", f"material {written(material)}", token, material)
        spoken_of = "'is' tests a group or a material, such as 'wall(left).material', so it"
        tested = self._expressions.feed(Pin(VALUE, Type.INTEGER), subject, label.under("a"), spoken_of)
        joint = self._expressions.add(None, label, token, feeds=[tested])
        sides = zip(equal.inputs, (Link(joint, VALUE), named.outputs[VALUE]), strict=False)
        feeds = [Feed(pin, source, token, "'is'") for pin, source in sides]
        return outputs_of(self._expressions.add(equal, label, token, feeds=feeds))

    def _reading(self, kind: str, name: str, token: Token, *subject: str) -> Bundle:
        """Return the one node that reads this for the whole graph."""
        if name not in self._readings:
            node = self._expressions.add(self._kinds[kind], Label(name, name), token, subject=subject)
            self._readings[name] = outputs_of(node)
        return self._readings[name]


def is_reading(signature: Signature) -> bool:
    return signature.is_built_in and not (signature.inputs or signature.subject or signature.runs_per_frame)


def _expect_first(
    first: tree.Let | tree.Input | tree.Output, this: tree.Let | tree.Input | tree.Output
) -> None:
    if first is not this:
        case = "" if first.name.text == this.name.text else " (names ignore letter case)"
        message = f"{this.name} is already declared on line {first.name.line}{case}; rename or remove one"
        raise Fault(this.name, message)
