"""Source files: from the bytes that editors save to lines of text."""

import codecs
import os
import re
import unicodedata
from bisect import bisect_right
from pathlib import Path

from attrs import frozen

from akpy.model.errors import Diagnostic, Place

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
MAX_SOURCE_BYTES = 16 << 20
NOT_TEXT = "this file is not plain text, or is damaged; save it as plain text in UTF-8"

LINE_END = re.compile("\r*\n|[\r\x85\u2028\u2029]")
ESCAPED_BYTE = re.compile("[\udc80-\udcff]")


@frozen(eq=False)
class Source:
    path: str
    lines: tuple[str, ...]

    def place(self, line: int, column: int) -> Place:
        return Place(self.path, line, column, self.lines[line - 1])


class NotTextError(Exception):
    """A file holds something other than plain text, or too much of it."""


def read_source(path: Path) -> bytes:
    """Of a file that is too large, return only enough for `decode` to refuse it."""
    with path.open("rb") as file:
        # A read takes all the memory that it asks for. A pipe, or a file that grows, has more than its size.
        size = min(os.fstat(file.fileno()).st_size, MAX_SOURCE_BYTES)
        data = file.read(size + 1)
        return data + file.read(MAX_SOURCE_BYTES - size) if len(data) > size else data


def decode(path: str, data: bytes) -> tuple[Source, list[Diagnostic]]:
    """Return the text of a file in composed form, with a warning if its encoding had to be guessed."""
    if len(data) > MAX_SOURCE_BYTES:
        raise NotTextError(f"this file is over {MAX_SOURCE_BYTES >> 20} MiB; split it into several")
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding, "surrogateescape" if encoding.startswith("utf-8") else "strict")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text or text.startswith("{\\rtf"):
        raise NotTextError(NOT_TEXT)

    lines = LINE_END.split(unicodedata.normalize("NFC", text))
    source = Source(path, tuple(ESCAPED_BYTE.sub(_as_windows_1252, line) for line in lines))
    for number, line in enumerate(lines, 1):
        if byte := ESCAPED_BYTE.search(line):
            message = "this file is not UTF-8, so it was read as Windows-1252; save it as UTF-8"
            return source, [Diagnostic("warning", message, source.place(number, byte.start() + 1))]
    return source, []


def encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # The language is mostly ASCII, which in UTF-16 leaves a zero in every second byte.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if abs(even - odd) * 8 <= len(data):
        return "utf-8"
    return "utf-16-le" if odd > even else "utf-16-be"


def uncomposed(line: str, column: int) -> int:
    """Return how many characters of `line` make the first `column` of its composed form."""
    if unicodedata.is_normalized("NFC", line):
        return column
    lengths = range(len(line) + 1)
    return bisect_right(lengths, column, key=lambda n: len(unicodedata.normalize("NFC", line[:n]))) - 1


def _as_windows_1252(byte: re.Match[str]) -> str:
    return byte[0].encode(errors="surrogateescape").decode("cp1252", "replace")
