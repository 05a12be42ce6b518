"""What a designer can do to a graph. Each method changes the sheet, and `edits` gives the change of text."""

import re
from collections.abc import Iterable, Sequence

from akpy.dsl.graphs import tree
from akpy.dsl.graphs.arguments import REAL_TIME
from akpy.dsl.graphs.inputs import WORDS
from akpy.dsl.graphs.wiring import is_reading
from akpy.dsl.names import MAX_NAME_LENGTH, written
from akpy.dsl.values import digits_and_unit
from akpy.graph.pins import Pin
from akpy.graph.registry import known_nodes
from akpy.graph.signatures import VALUE, Subject
from akpy.model.errors import AkError
from akpy.model.graphs import Type
from akpy.studio.text import Edit
from akpy.studio.views.graph.collapsing import collapse
from akpy.studio.views.graph.fitting import Fitting, Typing, filler
from akpy.studio.views.graph.library import Library
from akpy.studio.views.graph.phrases import LINE_LENGTH, SYMBOLS, Phrases, spelled
from akpy.studio.views.graph.reading import bound_arguments, core_of, input_signature
from akpy.studio.views.graph.sheet import DEFAULT, SIGNATURES, Box, Form, Wire, unused
from akpy.studio.views.graph.writing import Lines, edits_of, settle, statements_of, stem_of, words_in

_NUMBER = re.compile(r"([-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:e[-+]?[0-9]+)?) *([a-z]+|%)?", re.IGNORECASE)
_FIRST_DEFAULTS = {Type.NUMBER: "0", Type.INTEGER: "0", Type.BOOLEAN: "false"}


class Editor:
    """Good for one change of the text, as the next needs a sheet of the new text."""

    def __init__(self, library: Library, key: str) -> None:
        self._library, self._key = library, key
        self.sheet = library.read(key)
        self._moved: list[Box] = []
        self._others: list[Edit] = []  # outside the graph
        self._fresh: Box | None = None  # the source of a new wire
        if broken := self.sheet.of_form(Form.BROKEN):
            line = broken[0].origin.first.line if broken[0].origin else 0
            raise AkError(f"{self.sheet.document.path}:{line} cannot be read; mend that in the text first")

    def edits(self) -> list[Edit]:
        self._settle()
        if self._fresh:
            self._nest_if_fit(self._fresh)
        return [*edits_of(self.sheet, self._moved, "\n".join(e.text for e in self._others)), *self._others]

    def add(self, kind: str, subject: Sequence[str] = ()) -> Box:
        """`kind` names a node or a graph, or is `let`, `done when`, `is`, `input:` or `output:`."""
        box = self._new_box(kind, subject)
        for pin in box.signature.inputs:
            if pin.default is None:
                box.feeds.setdefault(pin.name.lower(), filler(box, pin, pin.type))
        box.points = (("0", "0", ""), ("1", "1", "")) if box.signature.takes_points else ()
        self.sheet.boxes.append(box)
        return box

    def wire(self, source: Box, output: str, target: Box, pin: str) -> None:
        if all(each.name.lower() != output for each in source.signature.outputs):
            raise AkError(f"'{source.kind}' has no output '{output}'")
        wire, fitting = Wire(source, output), Fitting(self.sheet, self._library.needs)
        if objection := fitting.objection(wire, target, pin):
            raise AkError(objection)
        old, target.feeds = target.feeds.get(pin), fitting.typing.feeds_with(target, pin, wire)
        if isinstance(old, Wire) and old.box.form is Form.READING:
            is_left = not (old.box.name or self.sheet.uses()[old.box])
            self.sheet.boxes = [box for box in self.sheet.boxes if not (is_left and box is old.box)]
        self._fresh = source

    def unwire(self, box: Box, pin: str) -> None:
        """Give the pin its default, or a harmless constant. `done when` goes with its wire."""
        declared = box.input(pin)
        if box.form is Form.DONE:
            self.sheet.boxes.remove(box)
        elif declared and declared.default is None:
            box.feeds[pin] = filler(box, declared, Typing(self.sheet).taken_by(box, declared))
        else:
            box.feeds.pop(pin, None)

    def set_constant(self, box: Box, pin: str, text: str) -> None:
        """A bare number gets the unit of the one that it replaces. No text is the pin's default."""
        if not (box.input(pin) or pin in (*box.feeds, DEFAULT if box.form is Form.INPUT else REAL_TIME)):
            raise AkError(f"'{box.kind}' has no input '{pin}'")
        if text.strip():
            old = box.feeds.get(pin)
            box.feeds[pin] = _constant(text, like=old if isinstance(old, str) else "")
        else:
            self.unwire(box, pin)

    def set_subject(self, box: Box, text: str) -> None:
        """Set what a node names, the material of a test, or the type of an input."""
        if box.form is Form.INPUT:
            self._retype(box, text)
        elif box.form is Form.TEST or (box.form is Form.CALL and box.signature.subject):
            box.subject = self._subject(box.signature.subject, text)
        else:
            raise AkError(f"'{box.kind}' names nothing")

    def set_points(self, box: Box, points: Sequence[Sequence[str]]) -> None:
        if not box.signature.takes_points or not points:
            raise AkError("a curve needs at least one point, and no other node takes any")
        if any(shape and not shape.isidentifier() for _, _, shape in points):
            raise AkError("a shape is one word, such as log1")
        box.points = tuple((_constant(x), _constant(y), shape) for x, y, shape in points)

    def rename(self, box: Box, name: str) -> None:
        """Also name a nested box, which lifts it into a `let`."""
        name, old = checked_name(name), (box.name or "").lower()
        if box.form is Form.DONE:
            raise AkError("'done when' has no name")
        if name.lower() != old and name.lower() in self._names_beside(box.form):
            raise AkError(f"'{name}' already means something in this graph; choose another name")
        if box.is_edge:
            self._rename_pin(box.form, old, name)
        box.name = name

    def delete(self, boxes: Iterable[Box]) -> None:
        """What fed them stays, under a name if it had none."""
        doomed = set(boxes)
        for box in doomed:
            if box.form is Form.INPUT:
                self._expect_unused(box)
        for user in list(self.sheet.boxes):
            for pin, wire in list(user.wires()):
                if wire.box in doomed and user not in doomed:
                    self.unwire(user, pin)
        self.sheet.boxes = [box for box in self.sheet.boxes if box not in doomed]

    def collapse(self, boxes: Iterable[Box], name: str) -> Box:
        name = checked_name(name)
        if name.lower() in self._library.taken_names:
            raise AkError(f"there is already a node or an audio object named '{name}'; choose another name")
        use, self._moved, edit = collapse(self._library, self.sheet, boxes, name)
        self._others.append(edit)
        return use

    def _settle(self) -> None:
        acts = any(map(self._library.acts, self._moved))
        new = self.sheet.boxes[-1] if self._moved else None
        settle(
            self.sheet, self._library.parameters, lambda box: acts if box is new else self._library.acts(box)
        )

    def _nest_if_fit(self, box: Box) -> None:
        """Write a plain function where it is used, unless someone has named it or the line gets too long."""
        users = self.sheet.uses().get(box, [])
        if len(users) != 1 or box.is_edge or box.acts or Form.VALUE in (box.form, users[0][0].form):
            return
        if name := box.name:
            at = Lines(self.sheet, box) if box.statement else None
            is_plain = box.signature.is_built_in and not (box.signature.state or box.points)
            is_given = re.fullmatch(rf"{re.escape(stem_of(box))}_[0-9]+", name)
            if not (is_plain and is_given) or (at and (at.remark or at.heading)):
                return
        before = self._overhang() if name else 0
        box.name = box.bound = None
        self._settle()
        if box.name or (self._overhang() > before and box.form is not Form.READING):
            box.name = name or box.name or unused(f"{stem_of(box)}_1", self._names_beside(box.form))

    def _overhang(self) -> int:
        """Count the new lines that are too long."""
        phrases, text = Phrases(self.sheet), self.sheet.document.text
        lines = (line for box in statements_of(self.sheet) for line in phrases.statement(box).split("\n"))
        return sum(
            len(line) > LINE_LENGTH - 4 * (line == line.lstrip()) and line not in text for line in lines
        )

    def _names_beside(self, form: Form) -> set[str]:
        if form is Form.OUTPUT:
            return {(box.name or "").lower() for box in self.sheet.of_form(form)}
        return words_in(self.sheet)

    def _new_box(self, kind: str, subject: Sequence[str]) -> Box:
        first = subject[0] if subject else ""
        match kind:
            case "input:":
                name = unused("amount", words_in(self.sheet) | self._library.parameters)
                box = Box(Form.INPUT, input_signature(Pin(name, Type.NUMBER)), name)
                self._retype(box, first or Type.NUMBER.value)
                return box
            case "output:":
                return Box(
                    Form.OUTPUT, SIGNATURES[Form.OUTPUT], unused("result", self._names_beside(Form.OUTPUT))
                )
            case "let":
                return Box(Form.VALUE, SIGNATURES[Form.VALUE])
            case "is":
                return Box(Form.TEST, SIGNATURES[Form.TEST], subject=self._subject(None, first))
            case "done when" if self.sheet.of_form(Form.DONE):
                raise AkError("the graph already has a 'done when'; join the conditions with 'or'")
            case "done when":
                return Box(Form.DONE, SIGNATURES[Form.DONE], feeds={VALUE: Wire(self.add("on_stop"), VALUE)})
        signature = self._library.kind(kind, within=self._key) or known_nodes().get(kind)
        if signature is None or signature.subject is Subject.INPUT:
            raise AkError(f"there is no node or graph named '{kind}'")
        if is_reading(signature) or signature.subject in (Subject.PARAMETER, Subject.SWITCH, Subject.STATE):
            return Box(Form.READING, signature, subject=self._reading(kind, subject))
        form = Form.OPERATOR if signature.is_built_in and kind in SYMBOLS else Form.CALL
        return Box(form, signature, subject=signature.subject and self._subject(signature.subject, first))

    def _reading(self, kind: str, subject: Sequence[str]) -> str:
        names = [spelled(checked_name(each)) for each in subject]
        word = (subject[0] if subject else kind).lower()
        is_hidden = any(
            (box.name or "").lower() == word and box.form is not Form.OUTPUT for box in self.sheet.boxes
        )
        if not subject:
            if is_hidden or word in self._library.parameters:
                raise AkError(f"a wire or a parameter named '{kind}' hides this reading; rename that")
            return kind
        init = self._library.loaded.project.init
        groups = [each.name for each in init.switch_groups] + [each.name for each in init.state_groups]
        is_both = sum(name.lower() == word for name in groups) > 1
        return (f"{kind.removesuffix('_is')} " if is_hidden or is_both else "") + " is ".join(names)

    def _subject(self, subject: Subject | None, text: str) -> str:
        is_object = text.lower() in self._library.taken_names
        if subject is Subject.OBJECT and not is_object and re.search(r"[./*]", text):
            if re.search(r'["\x00-\x1f\x85\u2028\u2029]', text):
                raise AkError("a path cannot hold a double quote or a line end")
            return f'"{text.strip()}"'
        return spelled(checked_name(text))

    def _retype(self, box: Box, word: str) -> None:
        kind = next((each for each in Type if each.value == word), None)
        if kind is None:
            raise AkError(f"there is no type '{word}'")
        box.signature = input_signature(Pin(VALUE, kind))
        box.subject = None if kind in (Type.NUMBER, Type.BOOLEAN) else word
        box.feeds = {DEFAULT: _FIRST_DEFAULTS[kind]} if kind in _FIRST_DEFAULTS else {}

    def _rename_pin(self, form: Form, old: str, new: str) -> None:
        """Follow the name into the graphs that use this one."""
        for key, sheet, use in self._library.users_of(self._key):
            assert isinstance(use.origin, tree.Call)
            tokens = [
                a.label for pin, a in bound_arguments(use.origin, use.signature) if pin == old and a.label
            ]
            if form is Form.OUTPUT:
                values = [box.written[pin] for box, pin in sheet.uses()[use]]
                values += [use.statement.value] if isinstance(use.statement, tree.Let) else []
                tokens = [v.last for v in values if isinstance(v, tree.Pin) and core_of(v)[1] == old]
            if tokens and sheet.document.path != self.sheet.document.path:
                raise AkError(f"'{key}' in {sheet.document.path} uses this name; rename both in the text")
            self._others += (Edit(*sheet.document.span(token), written(new)) for token in tokens)

    def _expect_unused(self, box: Box) -> None:
        """Without this, a value that is given by its position would slip to another input."""
        names = [(each.name or "").lower() for each in self.sheet.of_form(Form.INPUT)]
        own, *later = names[names.index((box.name or "").lower()) :]
        for key, _, use in self._library.users_of(self._key):
            assert isinstance(use.origin, tree.Call)
            given = bound_arguments(use.origin, use.signature)
            if any(pin == own or (pin in later and not argument.label) for pin, argument in given):
                raise AkError(f"'{key}' gives a value for '{box.name}' or past it; remove that first")


def checked_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH or "`" in name or not name.isprintable():
        raise AkError(f"a name has from 1 to {MAX_NAME_LENGTH} characters, and no backtick")
    return name


def _constant(text: str, like: str = "") -> str:
    text = text.strip().replace("\u2212", "-")
    if text.lower() in WORDS:
        return text.lower()
    if not (number := _NUMBER.fullmatch(text)):
        raise AkError(f"'{text}' is no constant; write a number such as 0.5 or 20 ms, true, false or never")
    unit = number[2] or (digits_and_unit(like.lstrip("+- ")) or ("", ""))[1]
    return f"{number[1]} {unit}".strip()
