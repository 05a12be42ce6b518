"""From the statements of a graph to its sheet. Whatever has an error still gets a box."""

from collections.abc import Callable, Collection
from pathlib import Path

from attrs import evolve

from akpy.dsl.context import Context
from akpy.dsl.graphs import tree
from akpy.dsl.graphs.expressions import INFIX, PREFIX
from akpy.dsl.graphs.inputs import WORDS, read_input
from akpy.dsl.graphs.subjects import subject_token
from akpy.dsl.graphs.wiring import is_reading
from akpy.graph.pins import Pin
from akpy.graph.registry import known_nodes
from akpy.graph.signatures import VALUE, Signature, Subject
from akpy.studio.views.graph.sheet import ANY, DEFAULT, SIGNATURES, Box, Feed, Form, Sheet, Wire, made_up


def core_of(expression: tree.Expression) -> tuple[tree.Expression, str | None]:
    """Return what stands within any brackets, and the output that is picked of it."""
    pin = None
    while True:
        match expression:
            case tree.Bracketed():
                expression = expression.inner
            case tree.Pin():
                expression, pin = expression.of, expression.last.text.lower()
            case tree.Operation(operands=(only,)) if expression.operator.word == "+":
                expression = only
            case _:
                return expression, pin


def bound_arguments(call: tree.Call, signature: Signature) -> list[tuple[str | None, tree.Argument]]:
    """Return each argument with its pin, or with None for the subject."""
    has_subject = bool(signature.subject and subject_token(call)) and not is_own_label(call, signature)
    pins: dict[str | None, tree.Argument] = {None: call.arguments[0]} if has_subject else {}
    names = [pin.name.lower() for pin in signature.inputs]
    for index, argument in enumerate(call.arguments[has_subject:]):
        pin = argument.label.text.lower() if argument.label else "".join(names[index : index + 1])
        pins[pin if pin and pin not in pins else f"#{index + 1}"] = argument
    return list(pins.items())


def is_own_label(call: tree.Call, signature: Signature) -> bool:
    """Tell `probe(level)` from `probe(level, value)`."""
    return signature.subject is Subject.LABEL and len(call.arguments) == 1 and bool(subject_token(call))


def input_signature(pin: Pin) -> Signature:
    return made_up("input", (), (evolve(pin, name=VALUE),))


class Reader:
    """`graph_named` gives the signature of a graph of the project. `parameters` are in lower case."""

    def __init__(
        self, sheet: Sheet, graph_named: Callable[[str], Signature | None], parameters: Collection[str]
    ) -> None:
        self._sheet, self._graph_named, self._parameters = sheet, graph_named, parameters
        self._kinds = known_nodes()
        self._statements = [
            item.first.statement
            for item in sheet.items[-1].items
            if isinstance(item.first, tree.StatementToken)
        ]
        self._names = {s.name.text.lower() for s in self._statements if isinstance(s, tree.Let | tree.Input)}
        self._wires: dict[str, Box] = {}

    def read(self) -> None:
        sheet = self._sheet
        for statement in self._statements:
            box = self._root(statement)
            box.statement = statement
            if isinstance(statement, tree.Let | tree.Input | tree.Output):
                box.name = statement.name.text
                if box.form is not Form.OUTPUT:
                    self._wires.setdefault(box.name.lower(), box)
            sheet.roots.append(box)
        for box in sheet.boxes:  # which grows by the nested ones
            box.feeds |= {pin: self._feed(expression) for pin, expression in box.written.items()}
            box.was = evolve(box, feeds=dict(box.feeds))

    def _add(self, form: Form, signature: Signature | None = None, **written: tree.Expression) -> Box:
        self._sheet.boxes.append(Box(form, signature or SIGNATURES[form], written=written))
        return self._sheet.boxes[-1]

    def _root(self, statement: tree.Statement) -> Box:
        match statement:
            case tree.Input(default=default) if not isinstance(default, tree.Broken):
                box = self._add(Form.INPUT, input_signature(read_input(Context(Path()), statement)[0]))
                box.subject = statement.type.text if statement.type else None
                box.feeds = {DEFAULT: self._sheet.text(default)} if default else {}
                return box
            case tree.Output() | tree.Done():
                form = Form.DONE if isinstance(statement, tree.Done) else Form.OUTPUT
                return self._add(form, value=statement.value)
            case tree.Let():
                core, pin = core_of(statement.value)
                if self._is_constant(core) or self._is_wire(core):
                    return self._add(Form.VALUE, value=statement.value)
                box = self._node(core)
                box.bound = pin
                return box
            case tree.Call():
                return self._node(statement)
        return self._node(tree.Broken(statement.first, statement.last))

    def _feed(self, expression: tree.Expression) -> Feed:
        core, pin = core_of(expression)
        if self._is_constant(core):
            return self._sheet.text(core)
        box = self._wires[core.last.text.lower()] if self._is_wire(core) else self._node(core)
        return Wire(box, pin or box.bound or box.signature.default_output or "")

    def _is_wire(self, core: tree.Expression) -> bool:
        return (
            isinstance(core, tree.Name) and core.first is core.last and core.last.text.lower() in self._names
        )

    def _is_constant(self, core: tree.Expression) -> bool:
        is_word = isinstance(core, tree.Name) and core.first.word in WORDS and not self._is_wire(core)
        return is_word or isinstance(core, tree.Number | tree.Text)

    def _node(self, core: tree.Expression) -> Box:
        match core:
            case tree.Call():
                box = self._call(core)
            case tree.Operation():
                signature = self._kinds[(INFIX if len(core.operands) == 2 else PREFIX)[core.operator.word]]
                box = self._add(Form.OPERATOR, signature)
                box.written = dict(zip((pin.name for pin in signature.inputs), core.operands, strict=False))
            case tree.Test() if isinstance(core.subject, tree.Name) and not self._is_wire(core.subject):
                box = self._add(Form.READING, self._kinds["state_is"])
                box.subject = f"{self._sheet.text(core.subject)} is {self._last_word(core)}"
            case tree.Test():
                box = self._add(Form.TEST, a=core.subject)
                box.subject = self._last_word(core)
            case tree.Name():
                box = self._add(Form.READING, self._reading(core))
                box.subject = self._sheet.text(core)
            case _:
                box = self._add(Form.BROKEN)
                box.subject = self._sheet.text(core)
        box.origin = core
        return box

    def _last_word(self, part: tree.Part) -> str:
        return self._sheet.text(tree.Part(part.last, part.last))

    def _reading(self, name: tree.Name) -> Signature:
        if name.last.text.lower() in self._parameters:
            return self._kinds["parameter"]
        signature = self._kinds.get(name.first.word)
        return signature if signature and is_reading(signature) else made_up("unknown", (), ANY)

    def _call(self, call: tree.Call) -> Box:
        name, text = call.first.text, self._sheet.text
        signature = self._graph_named(name) or self._kinds.get(name.lower()) or made_up(name, (), ANY)
        box = self._add(Form.CALL, signature)
        box.written = {pin: each.value for pin, each in bound_arguments(call, signature) if pin}
        if signature.subject and subject_token(call):
            box.subject = text(call.arguments[0])
        box.points = tuple(
            (text(point.x), text(point.y), point.shape.text if point.shape else "")
            for point in call.points or ()
        )
        return box
