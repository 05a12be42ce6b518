"""Makes the nodes of expressions.

A node is named for its statement and the pins that lead to it, as `body[gain][db]` is. So its name depends
on no other line, and on no constant.
"""

from collections import deque
from collections.abc import Callable, Mapping
from typing import Any

from attrs import evolve, frozen

from akpy.dsl.context import Context
from akpy.dsl.graphs import tree
from akpy.dsl.graphs.arguments import bind, read_points, read_real_time
from akpy.dsl.graphs.copies import copy_graph, moves_with_time
from akpy.dsl.graphs.drafts import Bundle, DraftGraph, DraftNode, Feed, Link, Literal, Source, Value
from akpy.dsl.graphs.noting import note_call, note_pin
from akpy.dsl.graphs.subjects import Subjects, subject_token
from akpy.dsl.graphs.units import read_number
from akpy.dsl.names import written
from akpy.dsl.report import Fault, listed
from akpy.dsl.syntax import Token
from akpy.graph.pins import Pin, Unit
from akpy.graph.signatures import VALUE, Signature, Subject
from akpy.model.graphs import MAX_COPIED_NODES, MAX_NODES, Constant, Type
from akpy.model.objects import MAX_DEPTH

INFIX = {
    "+": "add",
    "-": "subtract",
    "*": "multiply",
    "/": "divide",
    "<": "less",
    "<=": "less_or_equal",
    ">": "greater",
    ">=": "greater_or_equal",
    "==": "equal",
    "!=": "not_equal",
    "and": "and",
    "or": "or",
}
PREFIX = {"-": "negate", "not": "not"}


@frozen
class Label:
    """The name for the outermost node of an expression, and that of its statement."""

    name: str
    owner: str

    def under(self, pin: str) -> "Label":
        return Label(f"{self.name}[{written(pin)}]", self.owner)


class Expressions:
    """A node's feeds are read later than the node, so wires may lead to any line, and round in a loop."""

    def __init__(
        self,
        context: Context,
        graph: DraftGraph,
        kinds: Mapping[str, Signature],
        look_up: Callable[[tree.Name | tree.Test, Label], Value],
    ) -> None:
        self._context, self._graph, self._kinds, self._look_up = context, graph, kinds, look_up
        self._subjects = Subjects(context, graph)
        self._waiting: deque[tuple[Feed, tree.Expression, Label]] = deque()
        self._count = 0

    def feed(self, pin: Pin, expression: tree.Expression, label: Label, spoken_of: str) -> Feed:
        feed = Feed(pin, None, expression.first, spoken_of)
        self._waiting.append((feed, expression, label))
        return feed

    def read_feeds(self) -> None:
        while self._waiting:
            feed, expression, label = self._waiting.popleft()
            with self._context.report:
                feed.source = _single(self.value(expression, label), expression.last)

    def add(self, signature: Signature | None, label: Label, token: Token, **fields: Any) -> DraftNode:
        self._count_in(signature is not None, token)
        self._graph.nodes.append(DraftNode(signature, label.name, token, label.owner, **fields))
        return self._graph.nodes[-1]

    def value(self, expression: tree.Expression, label: Label) -> Value:
        match expression:
            case tree.Number():
                return read_number(expression)
            case tree.Name() | tree.Test():
                return self._look_up(expression, label)
            case tree.Bracketed():
                return self.value(expression.inner, label)
            case tree.Pin():
                return self._pin(self.value(expression.of, label), expression.last)
            case tree.Operation():
                return self._operation(expression, label)
            case tree.Call():
                return self._call(expression, label)
            case tree.Text():
                path = expression.first
                raise Fault(path, f"a path is not a value; to play it, write 'wave({path})'")
        raise Fault(expression.first)

    def _pin(self, of: Value, pin: Token) -> Source:
        if of is None:
            return None
        if not isinstance(of, Bundle):
            raise Fault(pin, f"this is a single value, which has no pins; remove '.{pin.text}'")
        note_pin(self._context, pin, of.called, tree.Output)
        if pin.text.lower() not in of.outputs:
            has = f"it has {listed(of.outputs, 'and')}" if of.outputs else "it has none"
            cure = self._context.report.suggest(pin.text, of.outputs, has)
            raise Fault(pin, f"'{of.kind}' has no output {pin}; {cure}")
        return of.outputs[pin.text.lower()]

    def _operation(self, operation: tree.Operation, label: Label) -> Value:
        operator, operands = operation.operator, operation.operands
        if len(operands) == 1 and operator.word == "+":
            return self.value(operands[0], label)
        signature = self._kinds[(INFIX if len(operands) == 2 else PREFIX)[operator.word]]
        node = self.add(signature, label, operator)
        pins = zip(signature.inputs, operands, strict=False)
        node.feeds = [self.feed(pin, each, label.under(pin.name), str(operator)) for pin, each in pins]
        return outputs_of(node)

    def _call(self, call: tree.Call, label: Label) -> Value:
        try:
            used = graph_named(self._context, call.first, self._graph, self._kinds)
            if used:
                note_call(self._context, call.first, used, call.arguments)
                _expect_no_points(call)
                return self._use(used, call, label)
            signature = self._signature(call.first)
            note_call(self._context, call.first, signature, call.arguments)
            if not signature.takes_points:
                _expect_no_points(call)
            return self._node(signature, call, label)
        except Fault:
            self._check_only(call, label)
            raise

    def _check_only(self, call: tree.Call, label: Label) -> None:
        """Find the errors in the arguments of a call that has failed. The first may be a subject."""
        for index, argument in enumerate(call.arguments):
            if index or not subject_token(call):
                self.feed(Pin(VALUE, None), argument.value, label.under(str(index)), "")

    def _signature(self, name: Token) -> Signature:
        if signature := self._kinds.get(name.text.lower()):
            return signature
        context = self._context
        if key := context.objects.find(name):
            raise Fault(
                name, f"{name} is an audio object, not a node; to play it, write 'wave({written(key)})'"
            )
        guess = context.report.nearest(
            name.text, [*self._kinds, *(key for key in context.graphs if "`" not in key)]
        )
        hint = f"did you mean '{guess}'? If" if guess else "if"
        cure = f"{hint} it is one of the game's own, import its module first, as '--nodes MODULE' does"
        raise context.report.unknown_name(name, f"there is no node or graph named {name}; {cure}")

    def _node(self, signature: Signature, call: tree.Call, label: Label) -> Bundle:
        context, name, arguments = self._context, call.first, call.arguments
        subject: tuple[str, ...] = ()
        if signature.subject:
            subject = (self._subjects.read(signature.subject, call),)
            # In `probe(level)`, the wire is its own label.
            is_both = signature.subject is Subject.LABEL and len(arguments) == 1
            arguments = arguments if is_both and arguments[0].first.is_name else arguments[1:]
        points, x_unit, y_unit = read_points(context, call) if signature.takes_points else ((), None, None)
        node = self.add(signature, label, name, subject=subject, points=points, unit=y_unit)
        values, real_time = bind(context, name, signature.inputs, arguments)
        node.real_time = read_real_time(context, real_time, has_time=signature.takes_time_step)
        for pin, value in values:
            wanted = evolve(pin, unit=Unit(x_unit)) if x_unit and x_unit != "%" else pin
            node.feeds.append(self.feed(wanted, value, label.under(pin.name), f"'{pin.name}' of {name}"))
        return outputs_of(node)

    def _use(self, used: DraftGraph, call: tree.Call, label: Label) -> Bundle:
        context, name = self._context, call.first
        if not used.is_wired:
            raise Fault(name)  # it is part of a cycle, which has been reported
        if used.has_errors:
            self._graph.has_errors = True
        elif used.depth >= MAX_DEPTH:
            raise Fault(name, f"graphs use each other more than {MAX_DEPTH} deep from here; flatten them")
        self._graph.depth = max(self._graph.depth, used.depth + 1)
        self._count_copies(0 if used.has_errors else len(used.nodes) - len(used.inputs), name)
        values, real_time = bind(context, name, [each.pin for each in used.inputs], call.arguments)
        given, joints = dict(values), []
        for each in used.inputs:
            pin, spoken_of = each.pin, f"'{each.pin.name}' of {name}"
            if pin in given:
                feed = self.feed(pin, given[pin], label.under(pin.name), spoken_of)
            else:
                kind = Type.NUMBER if pin.type is Type.SIGNAL else pin.type or Type.NUMBER
                feed = Feed(pin, Literal(Constant(pin.default or 0.0, kind)), name, spoken_of)
            joints.append(self.add(None, label, name, feeds=[feed], unit=each.unit))
        is_real = read_real_time(context, real_time, has_time=any(map(moves_with_time, used.nodes)))
        copies, outputs = copy_graph(used, joints, label.name, name, label.owner, real_time=is_real)
        self._graph.nodes += copies
        return outputs

    def _count_copies(self, nodes: int, token: Token) -> None:
        self._count_in(nodes, token)
        was_within = self._context.copied_nodes <= MAX_COPIED_NODES
        self._context.copied_nodes += nodes
        if self._context.copied_nodes > MAX_COPIED_NODES:
            cause = (
                f"with this the project's graphs copy more than {MAX_COPIED_NODES:,} nodes from each other"
            )
            raise Fault(token, f"{cause}; play one graph with different inputs" if was_within else None)

    def _count_in(self, nodes: int, token: Token) -> None:
        was_within, self._count = self._count <= MAX_NODES, self._count + nodes
        if self._count > MAX_NODES:
            cause = (
                f"with this the graph has more than {MAX_NODES:,} nodes, counting those of the graphs in it"
            )
            raise Fault(token, f"{cause}; split it into several sounds" if was_within else None)


def graph_named(
    context: Context, name: Token, user: DraftGraph, kinds: Mapping[str, Signature]
) -> DraftGraph | None:
    """A graph hides the node of its name, except from itself."""
    graph = context.graphs.get(context.objects.find(name) or "")
    return None if graph is user and name.text.lower() in kinds else graph


def outputs_of(node: DraftNode) -> Bundle:
    assert node.signature
    outputs: dict[str, Source] = {pin.name: Link(node, pin.name) for pin in node.signature.outputs}
    return Bundle(node.signature.name, outputs, node.signature.default_output, node.signature)


def _single(value: Value, token: Token) -> Source:
    if not isinstance(value, Bundle):
        return value
    if value.default is not None:
        return value.outputs[value.default]
    if not value.outputs:
        raise Fault(token, f"'{value.kind}' gives no value; let the call stand on a line of its own")
    pins = listed(f"'.{pin}'" for pin in value.outputs)
    raise Fault(token, f"say which output of '{value.kind}' is meant; add {pins}")


def _expect_no_points(call: tree.Call) -> None:
    if call.points is not None:
        raise Fault(call.first, f"{call.first} takes no points; remove the braces after it")
