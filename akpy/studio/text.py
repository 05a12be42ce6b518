"""One version of a source file, and edits that leave all its other bytes as they are."""

import codecs
import difflib
import hashlib
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from os.path import commonprefix
from typing import NamedTuple

from akpy.dsl.parser import parse_anew
from akpy.dsl.source import ESCAPED_BYTE, LINE_END, NotTextError, decode, encoding_of, uncomposed
from akpy.dsl.syntax import Item, Token
from akpy.model.errors import AkError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_LINES_AND_ENDS = re.compile(f"({LINE_END.pattern})")


class Edit(NamedTuple):
    """Puts `text` in the place of `Document.text[start:end]`."""

    start: int
    end: int
    text: str


def version_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


class Document:
    """`text` is the file as the language reads it: composed, without a mark, and with `\\n` ending lines."""

    def __init__(self, path: str, data: bytes) -> None:
        try:
            self.lines = decode(path, data)[0].lines
        except NotTextError as error:
            raise AkError(f"{path}: {error}") from None
        self.path = path  # relative to the project, with forward slashes
        self.data = data
        self.version = version_of(data)
        self.text = "\n".join(self.lines)
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines[:-1])]

    @cached_property
    def items(self) -> tuple[Item, ...]:
        return parse_anew(self.path, self.data).items

    def offset(self, line: int, column: int) -> int:
        """Return the place in `text` of a line and column that count from 1."""
        return self._starts[line - 1] + column - 1

    def span(self, first: Token, last: Token | None = None) -> tuple[int, int]:
        """Return the start and end in `text` of a token or a run of them, with quotes and backticks."""
        last = last or first
        return self.offset(first.line, first.column), self.offset(last.line, last.end_column)

    def edited(self, edits: Iterable[Edit]) -> "Document":
        """Apply edits that do not overlap. What they add gets the file's encoding and usual line end."""
        mark = next((mark for mark in _MARKS if self.data.startswith(mark)), b"")
        encoding = _MARKS.get(mark) or encoding_of(self.data)
        stored = self.data[len(mark) :].decode(encoding, "surrogateescape")
        parts = _LINES_AND_ENDS.split(stored)
        starts = [0, *accumulate(map(len, parts))][::2]
        line_end = Counter(parts[1::2] or ["\n"]).most_common(1)[0][0]
        is_windows_1252 = ESCAPED_BYTE.search(stored) is not None

        def stored_offset(offset: int) -> int:
            line = bisect_right(self._starts, offset) - 1
            return starts[line] + uncomposed(parts[2 * line], offset - self._starts[line])

        pieces, done = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            if not done <= start <= end <= len(self.text):
                raise ValueError(f"the edit of {start}..{end} overlaps another, or leaves the text")
            if re.search("[\ud800-\udfff]", text):
                raise AkError(f"{self.path}: the new text holds half of a character; remove it")
            text = LINE_END.sub(line_end, text)
            pieces.append(stored[stored_offset(done) : stored_offset(start)])
            pieces.append("".join(map(_as_byte, text)) if is_windows_1252 else text)
            done = end
        pieces.append(stored[stored_offset(done) :])
        return Document(self.path, mark + "".join(pieces).encode(encoding, "surrogateescape"))

    def edits_to(self, text: str) -> list[Edit]:
        """Return small edits that turn this text into `text`."""
        old, new = (re.findall(r".*\n|.+", each) for each in (self.text, text))
        starts = [0, *accumulate(map(len, old))]
        edits = []
        for tag, first, end, new_first, new_end in difflib.SequenceMatcher(None, old, new).get_opcodes():
            if tag == "replace" and end - first == new_end - new_first:
                pairs = zip(range(first, end), new[new_first:new_end], strict=True)
                edits += [_narrowed(starts[index], old[index], line) for index, line in pairs]
            elif tag != "equal":
                before, after = "".join(old[first:end]), "".join(new[new_first:new_end])
                edits.append(_narrowed(starts[first], before, after))
        return edits


def _narrowed(start: int, old: str, new: str) -> Edit:
    head = len(commonprefix([old, new]))  # noqa: RUF071
    tail = len(commonprefix([old[head:][::-1], new[head:][::-1]]))  # noqa: RUF071
    return Edit(start + head, start + len(old) - tail, new[head : len(new) - tail])


def _as_byte(character: str) -> str:
    """What Windows-1252 lacks stays UTF-8, which the language also reads in such a file."""
    try:
        return character.encode("cp1252").decode("ascii", "surrogateescape")
    except UnicodeEncodeError:
        return character
