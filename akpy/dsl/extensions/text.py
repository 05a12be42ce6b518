"""The syntax tree as an extension sees it, so that the language's own tree is free to change."""

from typing import Self

from akpy.dsl import syntax
from akpy.dsl.context import Context
from akpy.dsl.kinds.properties import QUANTITIES
from akpy.dsl.names import expect_end, expect_name
from akpy.dsl.report import Fault, listed
from akpy.dsl.values import PERCENTAGE, PLAIN, TIME, Quantity, choice, read_flag

_BY_UNIT = {
    "": PLAIN,
    "s": TIME,
    "%": PERCENTAGE,
    "m": Quantity("a length", {"m": 1}, PLAIN.low, PLAIN.high),
    "dB": QUANTITIES["volume"],
    "st": QUANTITIES["pitch"],
    "Hz": QUANTITIES["highpass"],
}


class Phrase:
    """A run of names, numbers and symbols. A method that cannot read it raises the fault to report."""

    def __init__(self, context: Context, tokens: syntax.Phrase, near: syntax.Token) -> None:
        self._context, self._tokens = context, tokens
        # An empty phrase has no place of its own, and borrows that of its neighbour.
        self._place = tokens[0] if tokens else near

    def __len__(self) -> int:
        return len(self._tokens)

    def __getitem__(self, index: int | slice) -> Self:
        """Return a part, which is empty if it lies past the end."""
        part = slice(index, index + 1 or None) if isinstance(index, int) else index
        return type(self)(self._context, self._tokens[part], self._tokens[-1] if self else self._place)

    # Python would otherwise iterate by index, and never reach an end.
    __iter__ = None

    def __str__(self) -> str:
        return " ".join(token.text for token in self._tokens)

    @property
    def word(self) -> str:
        """The first word or symbol in lower case. It is empty for anything else, even a name in backticks."""
        return self._tokens[0].word if self else ""

    def split(self, word: str) -> list[Self]:
        """Return the parts between one `word` or symbol and the next, empty ones too."""
        separators = [self._place, *(token for token in self._tokens if token.word == word)]
        parts = syntax.split(self._tokens, word)
        return [type(self)(self._context, *pair) for pair in zip(parts, separators, strict=True)]

    def name(self) -> str:
        token = self._name("something")
        if notes := self._context.report.notes:
            notes.last_name = token
        return token.text

    def number(self, unit: str = "", low: float | None = None, high: float | None = None) -> float:
        """Read a number in `unit` or a related one. Per cent comes as a fraction."""
        quantity = _quantity(unit, low, high)
        return quantity.fixed(self._context, self._filled(quantity.noun))

    def range(
        self, unit: str = "", low: float | None = None, high: float | None = None
    ) -> tuple[float, float]:
        """Read `low .. high`, or one number for both."""
        found = _quantity(unit, low, high).ranged(self._context, self._filled("a range"))
        return found.low, found.high

    def choice(self, *words: str) -> str:
        return choice({word: word for word in words})(self._context, self._filled(listed(words)))

    def flag(self) -> bool:
        return read_flag(self._context, self._filled("true or false"))

    def fault(self, message: str) -> Exception:
        """Return the exception that reports an error here, and ends the nearest `attempt`."""
        return Fault(self._place, message)

    def error(self, message: str) -> None:
        self._context.report.error(self._place, message)

    def warning(self, message: str) -> None:
        self._context.report.warning(self._place, message)

    def _filled(self, expected: str) -> syntax.Phrase:
        if not self:
            raise self.fault(f"expected {expected} next to {self._place}")
        return self._tokens

    def _name(self, of: str) -> syntax.Token:
        token = expect_name(self._filled(f"the name of {of}")[0], of)
        expect_end(self._tokens, 1)
        return token


class Item:
    """`head`, then perhaps a `link` (`=` or `:`) with a `tail`, then perhaps `items` in braces."""

    def __init__(self, context: Context, item: syntax.Item) -> None:
        self._item = item
        self.head = Phrase(context, item.head, item.first)
        self.link = item.link.text if item.link else ""
        self.tail = Phrase(context, item.tail, item.head[-1])
        self.items = tuple(Item(context, inner) for inner in item.items)


def _quantity(unit: str, low: float | None, high: float | None) -> Quantity:
    quantity = _BY_UNIT[unit]
    return quantity.between(quantity.low if low is None else low, quantity.high if high is None else high)
