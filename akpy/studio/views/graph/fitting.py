"""The type and unit of each wire, and which pins a wire fits.

The language has the last word on every edit. This answers for all pins at once, while a wire is dragged.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache

from akpy.dsl.graphs.inputs import WORDS
from akpy.dsl.graphs.ordering import in_order
from akpy.dsl.graphs.units import ALIKE, BY_LOWER_CASE, FACTORS, NOUNS, TO_FACTOR
from akpy.dsl.values import digits_and_unit
from akpy.graph.checking import mismatch
from akpy.graph.pins import Pin, Unit, converts
from akpy.graph.signatures import VALUE
from akpy.model.graphs import Type
from akpy.studio.views.graph.sheet import Box, Feed, Form, Sheet, Uses, Wire

Needs = Callable[[Box, str], set[str]]
#: A type and a base unit, each None where it is not known.
Sort = tuple[Type | None, str | None]

_NOTHING = {Type.TRIGGER: "never", Type.BOOLEAN: "false"}


def sort_of_constant(text: str) -> Sort:
    if word := WORDS.get(text.lower()):
        return word.constant.type, None
    digits, unit = digits_and_unit(text.lstrip("+-\u2212\u2013 ")) or ("", "")
    if not digits:
        return None, None
    base = BY_LOWER_CASE.get(unit.lower(), (None,))[0]
    return Type.INTEGER if digits.isdigit() and not unit else Type.NUMBER, base


def filler(box: Box, pin: Pin, kind: Type | None) -> str:
    """Return a harmless constant for a pin that cannot be left out."""
    if kind in _NOTHING:
        return _NOTHING[kind]
    is_one = box.kind in ("multiply", "divide", "modulo", "power", "log") or pin.name == "from_high"
    is_one |= pin.unit in (Unit.SECONDS, Unit.HERTZ)
    return f"{is_one:d} {pin.unit.value if pin.unit else ''}".strip()


class Typing:
    def __init__(self, sheet: Sheet) -> None:
        self._sorts: dict[Box, Sort] = {}  # the generic type, and the unit of the result
        self._boxes = in_order(sheet.boxes, lambda box: ((w.box, 0) for _, w in box.wires()), lambda *_: None)
        # Feedback widens a type by at most one rank in each round.
        for _ in Type:
            before = dict(self._sorts)
            for box in self._boxes:
                self._sorts[box] = self.sort(box)
            if self._sorts == before:
                break

    @staticmethod
    def as_unit(unit: str | None) -> Unit | None:
        return next((each for each in Unit if each.value == unit), None)

    def of(self, feed: Feed) -> Sort:
        if isinstance(feed, str):
            return sort_of_constant(feed)
        pin = next((each for each in feed.box.signature.outputs if each.name.lower() == feed.pin), None)
        if pin is None:
            return None, None
        generic, unit = self._sorts.get(feed.box, (None, None))
        kind = pin.type or generic
        return kind, None if kind in _NOTHING else pin.unit.value if pin.unit else unit

    def taken_by(self, box: Box, pin: Pin) -> Type | None:
        return pin.type or self._sorts.get(box, (None,))[0]

    def sort(self, box: Box) -> Sort:
        sources = self._generic_sources(box)
        generic = box.signature.generic_type(sources) if sources else None
        units = [self.of(box.feeds[pin])[1] for pin in _alike(box) if pin in box.feeds]
        units += (sort_of_constant(y)[1] for _, y, _ in box.points)
        return generic, next(filter(None, units), None)

    def faults(self) -> Iterator[tuple[Box, str]]:
        return ((box, fault) for box in self._boxes for fault in self.faults_of(box))

    def faults_from(self, changed: Box, uses: Uses) -> list[tuple[Box, str]]:
        """Return the faults of a box whose feeds have changed, and of all whose type or unit follows."""
        kept, self._sorts = self._sorts, dict(self._sorts)
        waiting, visits = [changed], Counter[Box]()
        for box in waiting:
            visits[box] += 1
            if (sort := self.sort(box)) != self._sorts[box] and visits[box] <= len(Type):
                self._sorts[box] = sort
                waiting += (user for user, _ in uses[box])
        faults = [(box, fault) for box in visits for fault in self.faults_of(box)]
        self._sorts = kept
        return faults

    def faults_of(self, box: Box) -> Iterator[str]:
        sources, own_unit = self._generic_sources(box), self.sort(box)[1]
        if sources and box.signature.choices and not box.signature.generic_type(sources):
            wanted, given = box.signature.choices, dict.fromkeys(sources)
            takes = " or ".join(f"{each.value}s" for each in wanted)
            yield f"'{box.kind}' takes {takes}, all alike, not {' and '.join(f'{e.value}s' for e in given)}"
        along_x = next(filter(None, (sort_of_constant(x)[1] for x, _, _ in box.points)), "%")
        for name, feed in box.feeds.items():
            if not (pin := box.input(name)):
                continue
            what, (kind, unit) = f"'{name}' of '{box.kind}'", self.of(feed)
            expected = pin.unit.value if pin.unit else own_unit if name in _alike(box) else None
            expected = expected if along_x == "%" else along_x
            if kind and pin.type and not converts(kind, pin.type):
                yield mismatch(what, kind, pin.type)
            elif unit and expected and unit != expected:
                yield f"{what} takes {NOUNS[expected]}, not {NOUNS[unit]}; use a factor or a curve"
            elif box.signature.is_built_in and name in FACTORS and unit in TO_FACTOR:
                yield f"{what} takes a factor, not {NOUNS[unit]}; put it through {TO_FACTOR[unit]}"

    def feeds_with(self, box: Box, name: str, wire: Wire) -> dict[str, Feed]:
        """Return the feeds after wiring a pin. The zeros of a fresh generic node follow the wire's type."""
        kind, pin = self.of(wire)[0], box.input(name)
        feeds = box.feeds | {name: wire}
        if pin and pin.type is None and kind in _NOTHING and kind in box.signature.choices:
            generic = (each.name for each in box.signature.inputs if each.type is None)
            feeds |= {each: _NOTHING[kind] for each in generic if feeds.get(each) == "0"}
        return feeds

    def _generic_sources(self, box: Box) -> list[Type]:
        pins = (pin.name for pin in box.signature.inputs if pin.type is None and pin.name in box.feeds)
        return [kind for pin in pins if (kind := self.of(box.feeds[pin])[0])]


def _alike(box: Box) -> tuple[str, ...]:
    if box.form is Form.VALUE:
        return (VALUE,)
    return ALIKE.get(box.kind, ()) if box.signature.is_built_in else ()


class Fitting:
    """Tries wires on a sheet, and leaves it as it was."""

    def __init__(self, sheet: Sheet, needs: Needs) -> None:
        self.typing, self._uses = Typing(sheet), sheet.uses()
        self._known = set(self.typing.faults())
        self._needs = needs = cache(needs)
        self._upstream = cache(lambda wire: _upstream(wire, needs))

    def objection(self, wire: Wire, target: Box, pin: str) -> str | None:
        """Return why the wire cannot go there, or None if it can."""
        if not target.input(pin):
            return f"'{target.kind}' has no input '{pin}'"
        if trail := self._trail(wire, target, pin):
            names = " \u2192 ".join(box.name or box.kind for box in (*trail, target))
            return f"this would close a cycle: {names}; put a delay in it, to use the step before"
        feeds, target.feeds = target.feeds, self.typing.feeds_with(target, pin, wire)
        faults = self.typing.faults_from(target, self._uses)
        target.feeds = feeds
        return next((fault[1] for fault in faults if fault not in self._known), None)

    def _trail(self, start: Wire, target: Box, pin: str) -> list[Box]:
        """Return the boxes through which an input reaches the output `start`, if it does."""
        reached = self._upstream(start)
        outputs = (Wire(target, each.name.lower()) for each in target.signature.outputs)
        step = next((w for w in outputs if w in reached and pin in self._needs(target, w.pin)), None)
        trail = []
        while step:
            trail.append(step.box)
            step = reached[step]
        return trail


def _upstream(start: Wire, needs: Needs) -> dict[Wire, Wire | None]:
    """Return all outputs on which one depends within a step, each with the one that it was reached from."""
    reached: dict[Wire, Wire | None] = {start: None}
    waiting = [start]
    for wire in waiting:
        needed = needs(wire.box, wire.pin)
        for pin, source in wire.box.wires():
            if pin in needed and source not in reached:
                reached[source] = wire
                waiting.append(source)
    return reached


def edge_feed(sheet: Sheet, output: str) -> Feed | None:
    """Return what feeds an output of a graph that is used as a node."""
    edges = (*sheet.of_form(Form.OUTPUT), *sheet.of_form(Form.DONE))
    return next((box.feeds[VALUE] for box in edges if (box.name or "done").lower() == output), None)


def inputs_behind(sheet: Sheet, output: str, needs: Needs) -> set[str]:
    feed = edge_feed(sheet, output)
    wires = _upstream(feed, needs) if isinstance(feed, Wire) else {}
    return {(wire.box.name or "").lower() for wire in wires if wire.box.form is Form.INPUT}
