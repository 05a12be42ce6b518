"""Curves as they stand in the text, and the edits that change one point and nothing else.

Values are in each axis's usual unit, such as Hz or %. A number that is rewritten keeps the unit that it had.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from akpy.dsl.kinds import effects
from akpy.dsl.kinds.music.arranged import SPEED
from akpy.dsl.kinds.music.forms import is_automation
from akpy.dsl.kinds.properties import DRY_QUANTITIES, QUANTITIES, ZERO_TO_ONE, is_curve
from akpy.dsl.kinds.space import ATTENUATED, DISTANCE
from akpy.dsl.report import Fault
from akpy.dsl.syntax import NUMBER, Item, Token
from akpy.dsl.values import FILE_TIME, PLAIN, Quantity, split_off_word
from akpy.model.curves import Shape
from akpy.model.effects import KNOBS, KnobSpec
from akpy.model.errors import AkError
from akpy.model.syncs import Parameter
from akpy.studio.core import Json
from akpy.studio.text import Document, Edit

Knobs = Mapping[str, KnobSpec]

_DRIVEN = {**QUANTITIES, **DRY_QUANTITIES, **ATTENUATED, "voice_volume": QUANTITIES["volume"], "speed": SPEED}
_SHAPES = {shape.name.lower() for shape in Shape}
_LINEAR = "linear"

_UNIT = re.compile(r"[^\d.]*$")
_COMMA_AFTER = re.compile(r"[ \t]*,[ \t]*")
_COMMA_BEFORE = re.compile(r"[ \t]*,?[ \t]*\Z")


@lru_cache(4)
def curves_in(document: Document) -> list[tuple[Item, Knobs]]:
    """Return each curve, with the knobs of the effect that it is in. No edit of a point changes the order."""

    def walk(items: Iterable[Item], knobs: Knobs) -> Iterator[tuple[Item, Knobs]]:
        for item in items:
            if is_curve(item) or is_automation(item):
                yield item, knobs if is_curve(item) else {}
            elif item.items:
                kind = effects.WORDS.get(item.word(0))
                yield from walk(item.items, KNOBS[kind] if kind else knobs)

    return list(walk(document.items, {}))


class _Axis(NamedTuple):
    quantity: Quantity

    @property
    def unit(self) -> str:
        return next(iter(self.quantity.units))

    @property
    def limits(self) -> tuple[float, float]:
        per_unit = self.quantity.units[self.unit]
        return self.quantity.low * per_unit, self.quantity.high * per_unit

    def read(self, token: Token) -> float:
        return float(f"{self.quantity.convert(token) * self.quantity.units[self.unit]:.12g}")

    def write(self, value: float, like: Token) -> str:
        low, high = self.limits
        if not low <= value <= high:
            raise AkError(f"use {self.quantity.noun} from {low:g} to {high:g} {self.unit}".rstrip())
        suffix = like.text[len(_UNIT.sub("", like.text)) :]
        units = {name.lower(): size for name, size in self.quantity.units.items()}
        in_its_unit = value / units[self.unit.lower()] * units[re.sub(r"[^\w%]", "", suffix).lower()]
        return f"{in_its_unit + 0.0:.12g}{suffix}"


class _Row(NamedTuple):
    x: Token
    y: Token
    shape: Token | None


class WrittenCurve:
    """Raises `Fault` for a curve that has an error, or whose positions count bars and beats."""

    def __init__(self, document: Document, item: Item, knobs: Knobs) -> None:
        self._document, self._item = document, item
        self._rows = [_row_of(inner) for inner in item.items]
        self.title = " ".join(token.text for token in item.head)
        word = item.word(0)
        if not self._rows or word not in (knobs or _DRIVEN):
            raise Fault(item.first)
        if spec := knobs.get(word):
            self._y = _Axis(effects.UNITS[spec.unit].between(spec.low, spec.high))
        else:
            self._y = _Axis(_DRIVEN[word])
        is_distance = self._rows[0].x.text.lower().endswith("m")
        self._x = _Axis(FILE_TIME if is_automation(item) else DISTANCE if is_distance else PLAIN)
        # As the engine interpolates: a knob in dB moves evenly, and a volume does not.
        self._scale = {"Hz": "octaves", "dB": "even" if knobs else "amplitude"}.get(self._y.unit, "even")
        self._xs = [self._x.read(row.x) for row in self._rows]
        self._ys = [self._y.read(row.y) for row in self._rows]
        if self._xs != sorted(set(self._xs)):
            raise Fault(item.first)

    def shown(self, parameters: Mapping[str, Parameter]) -> Json:
        """`parameters` are by their names in lower case."""
        x_limits = self._x.limits
        if not self._x.unit:
            known = parameters.get(self._item.head[-1].text.lower())
            x_limits = (known.minimum, known.maximum) if known else (ZERO_TO_ONE.low, ZERO_TO_ONE.high)
        points = zip(self._xs, self._ys, self._rows, strict=True)
        return {
            "title": self.title,
            "x": {"unit": self._x.unit, "limits": x_limits},
            "y": {"unit": self._y.unit, "limits": self._y.limits, "scale": self._scale},
            "points": [{"x": x, "y": y, "shape": _shape_of(row)} for x, y, row in points],
        }

    def set(self, index: int, x: float, y: float, shape: str) -> list[Edit]:
        row, span = self._row(index), self._document.span
        self._expect_room(x, index, index + 1)
        edits = self._reshaped(row, shape)
        if x != self._xs[index]:
            edits.append(Edit(*span(row.x), self._x.write(x, row.x)))
        if y != self._ys[index]:
            edits.append(Edit(*span(row.y), self._y.write(y, row.y)))
        return edits

    def add(self, x: float, y: float) -> list[Edit]:
        """The point is laid out as its neighbour is, and has the shape of the stretch that it splits."""
        index = sum(each < x for each in self._xs)
        self._expect_room(x, index, index)
        neighbour = self._rows[max(index - 1, 0)]
        shape = f" {neighbour.shape.text}" if neighbour.shape and 0 < index < len(self._rows) else ""
        text = f"{self._x.write(x, neighbour.x)}: {self._y.write(y, neighbour.y)}{shape}"
        start, end = self._span(neighbour)
        if not (line := self._own_line(neighbour)):
            return [Edit(end, end, f", {text}") if index else Edit(start, start, f"{text}, ")]
        text = self._document.text[line.start() : start] + text + "," * ("," in line[0].partition("#")[0])
        at = line.end() + 1 if index else line.start()
        return [Edit(at, at, f"{text}\n")]

    def remove(self, index: int) -> list[Edit]:
        row, text = self._row(index), self._document.text
        if len(self._rows) == 1:
            raise AkError("a curve needs a point; to remove the whole curve, edit the text")
        start, end = self._span(row)
        line = self._own_line(row)
        if line and line[1]:
            end = line.start(1)
        elif line:
            start, end = line.start(), line.end() + 1
        elif comma := _COMMA_AFTER.match(text, end):
            end = comma.end()
        elif before := _COMMA_BEFORE.search(text, start - row.x.column + 1, start):
            start = before.start()
        # A shape on what is now the last point would bring a warning.
        is_last = index == len(self._rows) - 1
        return [Edit(start, end, ""), *(self._reshaped(self._rows[-2], _LINEAR) if is_last else ())]

    def _row(self, index: int) -> _Row:
        if index not in range(len(self._rows)):
            raise AkError(f"{self.title} has no point {index}")
        return self._rows[index]

    def _expect_room(self, x: float, before: int, after: int) -> None:
        if not max(self._xs[:before], default=-math.inf) < x < min(self._xs[after:], default=math.inf):
            raise AkError("the points of a curve must rise; keep this one between its neighbours")

    def _reshaped(self, row: _Row, shape: str) -> list[Edit]:
        if shape not in _SHAPES:
            raise AkError(f"there is no shape {shape!r}")
        if shape == _shape_of(row):
            return []
        start, end = self._document.span(row.y)[1], self._span(row)[1]
        if row.shape and shape != _LINEAR:
            return [Edit(*self._document.span(row.shape), shape)]
        return [Edit(start, end, "" if shape == _LINEAR else f" {shape}")]

    def _span(self, row: _Row) -> tuple[int, int]:
        return self._document.span(row.x, row.shape or row.y)

    def _own_line(self, row: _Row) -> re.Match[str] | None:
        """Match the point's line, with its comment as group 1, if nothing else stands on it."""
        start, end = self._span(row)
        point = re.escape(self._document.text[start:end])
        line = re.compile(rf"[ \t]*{point}[ \t]*,?[ \t]*(#.*)?(?=\n)")
        return line.match(self._document.text, start - row.x.column + 1)


def _row_of(item: Item) -> _Row:
    value, word = split_off_word(item.tail)
    is_point = item.is_linked_by(":") and [token.type for token in (*item.head, *value)] == [NUMBER, NUMBER]
    if not is_point or item.block is not None or (word and word[0].word not in _SHAPES):
        raise Fault(item.first)
    return _Row(item.first, value[0], word[0] if word else None)


def _shape_of(row: _Row) -> str:
    return row.shape.word if row.shape else _LINEAR
