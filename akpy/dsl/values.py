"""Readers for what stands after `=`: numbers with units, ranges, fades and choices."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import lru_cache
from typing import Protocol, TypeVar

from attrs import evolve, frozen

from akpy.dsl.context import Context
from akpy.dsl.names import expect_end
from akpy.dsl.notes import CURSOR
from akpy.dsl.report import Fault, listed
from akpy.dsl.syntax import NUMBER, WORD, Phrase, Token, split
from akpy.model.curves import Fade, Shape
from akpy.model.objects import FOREVER, Scope
from akpy.model.properties import Range

T = TypeVar("T")
E = TypeVar("E", bound=Enum)

#: Turns a phrase, which is never empty, into a value, or raises `Fault`.
Reader = Callable[[Context, Phrase], T]

MAX_LOOPS = 32_767

_NUMBER = re.compile(r"([-+]?[0-9.]+(?:[eE][-+]?[0-9]+)?)\W*?(%|\w*)")
_MINUS_SIGNS = str.maketrans("\u2212\u2013", "--")


class Axis(Protocol):
    """Reads the positions along a curve."""

    def fixed(self, context: Context, phrase: Phrase) -> float: ...


@frozen
class Quantity:
    """A kind of number. `units` says how many of each make one of the model's; the first is the usual one."""

    noun: str
    units: Mapping[str, float]
    low: float
    high: float

    def between(self, low: float, high: float) -> "Quantity":
        return evolve(self, low=low, high=high)

    def fixed(self, context: Context, phrase: Phrase) -> float:
        if (notes := context.report.notes) and phrase[0].text == CURSOR:
            notes.quantities.append(self)
        if len(phrase) > 1:
            self._refuse_extra(phrase)
        return self.convert(phrase[0])

    def whole(self, context: Context, phrase: Phrase) -> int:
        value = self.fixed(context, phrase)
        if not value.is_integer():
            raise Fault(phrase[0], f"expected a whole number, not {phrase[0]}")
        return int(value)

    def ranged(self, context: Context, phrase: Phrase) -> Range:
        """Read `value` or `low .. high`."""
        ends = split(phrase, "..") if len(phrase) > 1 else [phrase]
        if len(ends) > 2 or not all(ends):
            raise Fault(phrase[0], "a range has two ends; write 'low .. high'")
        values = [self.fixed(context, end) for end in ends]
        if values[0] > values[-1]:
            swapped = f"{phrase[-1].text} .. {phrase[0].text}"
            raise Fault(phrase[0], f"a range runs from low to high; write '{swapped}'")
        return Range(values[0], values[-1])

    def span(self, context: Context, phrase: Phrase) -> Range:
        """Read `low .. high`, where the two differ."""
        value = self.ranged(context, phrase)
        if value.low == value.high:
            raise Fault(phrase[0], "expected a start and a greater end, written 'start .. end'")
        return value

    def convert(self, token: Token) -> float:
        parts = digits_and_unit(token.text) if token.type == NUMBER else None
        if parts is None:
            raise Fault(token, f"expected {self.described()}, not {token}")
        digits, unit = parts
        per_unit = next((size for name, size in self.units.items() if name.lower() == unit.lower()), None)
        if per_unit is None:
            if unit:
                # No example with these digits: a volume of 50 % is nothing like one of 50 dB.
                raise Fault(token, f"{token} has the wrong unit: expected {self.described()}")
            forms = listed(f"'{digits} {name}'" for name in self.units)
            if "dB" in self.units and 0 < float(digits) <= 1:
                # Most libraries take a factor, and 0.5 dB would be louder.
                level = round(20 * math.log10(float(digits)), 1) + 0.0
                forms += f", or '{level:g} dB' for a factor of {digits}"
            raise Fault(token, f"{token} needs a unit: expected {self.described()}, such as {forms}")
        # Adding zero turns -0.0 into 0.0, so that equal projects give equal bytes.
        value = float(digits) / per_unit + 0.0
        if not self.low <= value <= self.high:
            limits = f"from {self.shown(self.low)} to {self.shown(self.high)}"
            raise Fault(token, f"{token} is out of range; use {self.noun} {limits}")
        return value

    def _refuse_extra(self, phrase: Phrase) -> None:
        first, extra = phrase[:2]
        is_bare = first.type == NUMBER and first.text[-1].isdigit()
        if is_bare and extra.type == WORD and "" not in self.units:
            raise Fault(extra, f"{extra} is not a unit here: expected {self.described()}")
        if is_bare and extra.type == NUMBER:
            raise Fault(extra, f"unexpected {extra}; a number has no spaces, and a range is 'low .. high'")
        self.convert(first)
        if extra.word == "..":
            raise Fault(extra, "a range is not possible here; give one value")
        expect_end(phrase, 1)

    def described(self) -> str:
        return self.noun if "" in self.units else f"{self.noun} in {listed(self.units)}"

    def shown(self, value: float) -> str:
        unit, per_unit = next(iter(self.units.items()))
        return f"{value * per_unit:.12g} {unit}".strip()


@lru_cache(maxsize=4096)
def digits_and_unit(text: str) -> tuple[str, str] | None:
    match = _NUMBER.fullmatch(text.translate(_MINUS_SIGNS))
    return (match[1], match[2]) if match else None


PLAIN = Quantity("a plain number", {"": 1}, -1e9, 1e9)
TIME = Quantity("a time", {"s": 1, "ms": 1000}, 0, 3600)
FILE_TIME = TIME.between(0, 86_400)
PERCENTAGE = Quantity("a share", {"%": 100}, 0, 1)
LEVEL = Quantity("a volume", {"dB": 1}, -96, 96)
FREQUENCY = Quantity("a frequency", {"Hz": 1, "kHz": 0.001}, 0, 24_000)
ANGLE = Quantity("an angle", {"deg": 1}, 0, 360)
LIMIT = PLAIN.between(1, 100_000)
_LOOPS = Quantity("'forever' or a count", {"": 1}, 1, MAX_LOOPS)


def choice(options: Mapping[str, T]) -> Reader[T]:
    def read(context: Context, phrase: Phrase) -> T:
        token = phrase[0]
        if token.word not in options:
            match = context.report.nearest(token.text, options)
            hint = f"; did you mean '{match}'?" if match else ""
            raise Fault(token, f"expected {listed(options)}, not {token}{hint}")
        expect_end(phrase, 1)
        return options[token.word]

    return read


def member(members: Iterable[E]) -> Reader[E]:
    """Return a reader for members of an enum, which are written as their values."""
    return choice({each.value: each for each in members})


read_flag = choice({"true": True, "false": False})
read_scope = member(Scope)
read_shape = choice({shape.name.lower(): shape for shape in Shape})


def split_off_word(phrase: Phrase) -> tuple[Phrase, Phrase]:
    """Split `2 s sine` into its value and the word after it. In `2 seconds`, the word is a failed unit."""
    if len(phrase) > 1 and phrase[-1].type == WORD and phrase[-2].type == NUMBER:
        has_unit = not phrase[-2].text[-1].isdigit()
        if has_unit or phrase[-1].text.upper() in Shape.__members__:
            return phrase[:-1], phrase[-1:]
    return phrase, ()


def read_fade(context: Context, phrase: Phrase) -> Fade:
    time, word = split_off_word(phrase)
    fade = Fade(TIME.fixed(context, time), read_shape(context, word) if word else Shape.LINEAR)
    if fade.shape is Shape.CONSTANT:
        raise Fault(word[0], "'constant' is only for curves; give a fade another shape, such as 'linear'")
    return fade


def read_loop(context: Context, phrase: Phrase) -> int:
    if phrase[0].word == "forever":
        expect_end(phrase, 1)
        return FOREVER
    return _LOOPS.whole(context, phrase)
