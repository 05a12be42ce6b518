"""Places in a file, as the language counts them and as an editor does.

The language counts composed characters from 1, and knows more line ends. An editor counts from 0, in the
units of an encoding.
"""

import re
import unicodedata
from bisect import bisect_right

from lsprotocol import types

from akpy.dsl.source import LINE_END, uncomposed
from akpy.dsl.syntax import Token

_EDITOR_LINE_END = re.compile("\r\n|[\r\n]")
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def spelled(name: str) -> str:
    """Return the name as the grammar needs it, which has other letters than Python's identifiers."""
    return name if re.fullmatch(r"[^\W\d]\w*", name) else f"`{name}`"


def abbreviates(typed: str, name: str) -> bool:
    """Say whether the name has these letters in this order, which is how editors match."""
    letters = iter(name.lower())
    return all(letter in letters for letter in typed.lower())


class Text:
    """An offset is an index into `raw`."""

    def __init__(self, raw: str, encoding: str = "utf-16") -> None:
        self.raw = raw
        self._codec, self._unit_bytes = _UNITS[encoding]
        self._starts = [int(raw.startswith("\ufeff")), *(end.end() for end in LINE_END.finditer(raw))]
        self._editor_starts = [0, *(end.end() for end in _EDITOR_LINE_END.finditer(raw))]

    def offset(self, line: int, column: int) -> int:
        start, end = self.line_around(self._starts[min(line, len(self._starts)) - 1])
        return min(start + uncomposed(self.raw[start:end], column - 1), end)

    def place(self, offset: int) -> tuple[int, int]:
        """Return the language's line and column."""
        line = max(bisect_right(self._starts, offset), 1)
        return line, len(unicodedata.normalize("NFC", self.raw[self._starts[line - 1] : offset])) + 1

    def line_around(self, offset: int) -> tuple[int, int]:
        start = self._starts[max(bisect_right(self._starts, offset) - 1, 0)]
        end = LINE_END.search(self.raw, start)
        return start, end.start() if end else len(self.raw)

    def span(self, token: Token) -> tuple[int, int]:
        return self.offset(token.line, token.column), self.offset(token.line, token.end_column)

    def offset_at(self, position: types.Position) -> int:
        """A position past the end of its line, or of the text, means that end."""
        if position.line >= len(self._editor_starts):
            return len(self.raw)
        start = self._editor_starts[position.line]
        end = _EDITOR_LINE_END.search(self.raw, start)
        offsets = range(start, (end.start() if end else len(self.raw)) + 1)
        return offsets[bisect_right(offsets, position.character, key=lambda to: self._units(start, to)) - 1]

    def position(self, offset: int) -> types.Position:
        line = bisect_right(self._editor_starts, offset) - 1
        return types.Position(line, self._units(self._editor_starts[line], offset))

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def range_of(self, token: Token) -> types.Range:
        return self.range(*self.span(token))

    def _units(self, start: int, end: int) -> int:
        return len(self.raw[start:end].encode(self._codec, "replace")) // self._unit_bytes
