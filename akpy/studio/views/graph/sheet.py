"""A graph as the editor sees it: boxes and wires that remember the text they were read from."""

from collections.abc import Iterator
from enum import Enum

from attrs import Factory, define, frozen

from akpy.dsl.graphs import tree
from akpy.dsl.syntax import Item
from akpy.graph.pins import Pin
from akpy.graph.signatures import VALUE, Signature
from akpy.model.errors import AkError
from akpy.model.graphs import Type
from akpy.studio.text import Document

#: The default of an input stands among its feeds, but takes no wire.
DEFAULT = "default"


class Form(Enum):
    CALL = "call"
    OPERATOR = "operator"
    TEST = "test"  # of a material
    READING = "reading"  # one box for each mention, which keeps wires short
    VALUE = "value"  # a `let` of a constant, or of another wire
    INPUT = "input"
    OUTPUT = "output"
    DONE = "done"
    BROKEN = "broken"


@frozen
class Wire:
    box: "Box"
    pin: str


#: A constant is its text.
Feed = Wire | str
#: The texts of x, y and the shape, which may be empty.
Point = tuple[str, str, str]


@define(eq=False, repr=False)
class Box:
    form: Form
    signature: Signature
    name: str | None = None
    #: As written: the first argument of a call, the text of a reading, a material, or the type of an input.
    subject: str | None = None
    feeds: dict[str, Feed] = Factory(dict)
    points: tuple[Point, ...] = ()
    #: The one output that its name stands for, as in `let on = timer(1 s).is_running`.
    bound: str | None = None

    #: The rest is how it stands in the text, and no edit changes that.
    was: "Box | None" = None
    origin: tree.Expression | None = None
    statement: tree.Statement | None = None
    written: dict[str, tree.Expression] = Factory(dict)

    @property
    def kind(self) -> str:
        return self.signature.name

    @property
    def is_edge(self) -> bool:
        return self.form in (Form.INPUT, Form.OUTPUT, Form.DONE)

    @property
    def acts(self) -> bool:
        """Whether it is worth having with nothing wired to it."""
        return self.form is Form.CALL and (
            self.kind in ("wave", "probe", "output") or not self.signature.outputs
        )

    def wires(self) -> Iterator[tuple[str, Wire]]:
        return ((pin, feed) for pin, feed in self.feeds.items() if isinstance(feed, Wire))

    def input(self, name: str) -> Pin | None:
        return next((pin for pin in self.signature.inputs if pin.name.lower() == name), None)


Uses = dict[Box, list[tuple[Box, str]]]


@define(eq=False)
class Sheet:
    document: Document
    #: The declarations round the graph, from the outermost, and then its own.
    items: tuple[Item, ...]
    boxes: list[Box] = Factory(list)
    #: The boxes that had a statement of their own, in the order of the text.
    roots: list[Box] = Factory(list)

    def text(self, part: tree.Part) -> str:
        return self.document.text[slice(*self.span(part))]

    def span(self, part: tree.Part) -> tuple[int, int]:
        return self.document.span(part.first, part.last)

    def of_form(self, form: Form) -> list[Box]:
        return [box for box in self.boxes if box.form is form]

    def uses(self) -> Uses:
        uses: Uses = {box: [] for box in self.boxes}
        for box in self.boxes:
            for pin, wire in box.wires():
                uses[wire.box].append((box, pin))
        return uses

    def ids(self) -> dict[Box, str]:
        """Name each box for its statement and the pins that lead to it."""
        ids: dict[Box, str] = {}
        taken: set[str] = set()
        uses = self.uses()
        waiting = [(box, _root_id(box)) for box in self.boxes if box.name or not uses[box]]
        for box, stem in waiting:
            if box not in ids:
                ids[box] = unused(stem, taken, "#")
                taken.add(ids[box])
                waiting += ((wire.box, f"{ids[box]}[{pin}]") for pin, wire in box.wires())
        return ids

    def find(self, id_: str) -> Box:
        for box, each in self.ids().items():
            if each == id_:
                return box
        raise AkError(f"the graph has no node '{id_}' any more; make the change again")


def _root_id(box: Box) -> str:
    if box.form in (Form.OUTPUT, Form.DONE):
        return f"`{box.form.value}`{box.name or ''}".lower()
    return (box.name or f"{box.kind}({box.subject or ''})").lower()


def unused(stem: str, taken: set[str], joint: str = "_") -> str:
    """Return `stem`, numbered if need be. `taken` is in lower case."""
    name, number = stem, 1
    while name.lower() in taken:
        number += 1
        name = f"{stem}{joint}{number}"
    return name


def made_up(name: str, inputs: tuple[Pin, ...] = (), outputs: tuple[Pin, ...] = ()) -> Signature:
    """Return a signature for a box that is no node of the engine."""
    is_generic = any(pin.type is None for pin in inputs)
    choices = (Type.TRIGGER, Type.BOOLEAN, Type.INTEGER, Type.NUMBER, Type.SIGNAL) if is_generic else ()
    default = outputs[0].name.lower() if outputs else None
    return Signature(name, made_up, inputs, outputs, default, choices=choices)


ANY = (Pin(VALUE, None),)
SIGNATURES = {
    Form.VALUE: made_up("value", ANY, ANY),
    Form.OUTPUT: made_up("output", ANY),
    Form.DONE: made_up("done when", (Pin(VALUE, Type.BOOLEAN),)),
    Form.TEST: made_up("is", (Pin("a", Type.INTEGER),), (Pin(VALUE, Type.BOOLEAN),)),
    Form.BROKEN: made_up("error", (), ANY),
}
