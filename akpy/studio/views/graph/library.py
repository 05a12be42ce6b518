"""The graphs of a project, as sheets and as kinds of node."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from attrs import evolve

from akpy.dsl import Loaded
from akpy.dsl.syntax import Item
from akpy.graph.pins import Pin
from akpy.graph.registry import known_nodes
from akpy.graph.signatures import VALUE, Signature
from akpy.model.errors import AkError, Place
from akpy.model.graphs import Graph, Type
from akpy.studio.text import Document
from akpy.studio.views.graph.fitting import Typing, inputs_behind
from akpy.studio.views.graph.reading import Reader
from akpy.studio.views.graph.sheet import Box, Form, Sheet, made_up


class Library:
    """Of one moment of the project. `documents` are by the paths that its places have."""

    def __init__(self, loaded: Loaded, documents: Mapping[str, Document]) -> None:
        self.loaded, self._documents = loaded, documents
        self.graphs = {key: each for key, each in loaded.project.objects.items() if isinstance(each, Graph)}
        self.parameters = {each.name.lower() for each in loaded.project.init.parameters}
        self._keys = {key.lower(): key for key in self.graphs}
        self._signatures: dict[str, Signature | None] = {}
        self._sheets: dict[str, Sheet] = {}

    def read(self, key: str) -> Sheet:
        """Return a new sheet, which may be edited."""
        place = self.loaded.places[key] if key in self.graphs else None
        document = self._documents.get(place.path) if place else None
        if not (place and document and (items := _way_to(document.items, place))):
            raise AkError(f"the project has no graph '{key}'")
        sheet = Sheet(document, items)
        Reader(sheet, lambda name: self.kind(name, within=key), self.parameters).read()
        return sheet

    def sheet(self, key: str) -> Sheet:
        """Return a sheet that is shared, and must stay as it is."""
        if key not in self._sheets:
            self._sheets[key] = self.read(key)
        return self._sheets[key]

    def kind(self, name: str, within: str) -> Signature | None:
        """Return the graph of that name as a node. In a cycle of graphs, one of them is unknown."""
        key = self._keys.get(name.lower())
        if key is None or key == within:
            return None
        if key not in self._signatures:
            self._signatures[key] = None
            self._signatures[key] = signature_of(key, self.sheet(key))
        return self._signatures[key]

    def used_by(self, box: Box) -> str | None:
        """Return the key of the graph that a box stands for."""
        return box.kind if self._signatures.get(box.kind) is box.signature else None

    def users_of(self, key: str) -> Iterable[tuple[str, Sheet, Box]]:
        for user in self.graphs:
            document = self._documents.get(self.loaded.places[user].path)
            if user != key and document and key.lower() in document.text.lower():
                sheet = self.sheet(user)
                yield from ((user, sheet, box) for box in sheet.boxes if self.used_by(box) == key)

    def needs(self, box: Box, output: str) -> set[str]:
        """Return the inputs on which an output depends within one step."""
        if key := self.used_by(box):
            return inputs_behind(self.sheet(key), output, self.needs)
        return {pin.name for pin in box.signature.inputs if not pin.is_feedback}

    def acts(self, box: Box) -> bool:
        key = self.used_by(box)
        return any(map(self.acts, self.sheet(key).boxes)) if key else box.acts

    @cached_property
    def taken_names(self) -> set[str]:
        """The names that a new graph cannot have."""
        return {key.lower() for key in self.loaded.project.objects} | known_nodes().keys()


def signature_of(name: str, sheet: Sheet) -> Signature:
    typing = Typing(sheet)
    inputs = [evolve(box.signature.outputs[0], name=box.name or "") for box in sheet.of_form(Form.INPUT)]
    outputs = []
    for box in sheet.of_form(Form.OUTPUT):
        kind, unit = typing.of(box.feeds[VALUE])
        outputs.append(Pin(box.name or "", kind, typing.as_unit(unit)))
    if sheet.of_form(Form.DONE) and all(pin.name.lower() != "done" for pin in outputs):
        outputs.append(Pin("done", Type.BOOLEAN))
    signature = evolve(made_up(name, tuple(inputs), tuple(outputs)), choices=())
    return signature if sheet.of_form(Form.OUTPUT) else evolve(signature, default_output=None)


def _way_to(items: Iterable[Item], place: Place) -> tuple[Item, ...]:
    for item in items:
        if item.first.line > place.line:
            break
        for each in (item, *([item.linked] if item.link else [])):
            if each.word(0) == "graph" and any(
                (t.line, t.column) == (place.line, place.column) for t in each.head
            ):
                return (each,)
        if inner := _way_to(item.items, place):
            return (item, *inner)
    return ()
