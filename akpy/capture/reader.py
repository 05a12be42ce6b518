"""Reads a capture, from a file or as its bytes arrive. A table is unpacked only when it is asked for."""

import bisect
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from akpy.capture import chunks
from akpy.capture.chunks import CHUNK, SIGNATURE, Section
from akpy.capture.kinds import KINDS, dtype_of
from akpy.model.errors import AkError

#: Deflate can do no better, so a section that claims more is damaged.
_BEST_COMPRESSION = 1032

#: Of all sections, unpacked. The rest of a longer capture is not read.
MAX_CAPTURE_BYTES = 2 << 30

_HIGHEST_RATE = 192_000
_READ_BYTES = 1 << 22


class _Table:
    def __init__(self, fields: dict[str, str]) -> None:
        self.fields = fields
        self.dtype = dtype_of(fields)
        self.sections: list[Section] = []
        self._rows = np.empty((0, self.dtype.itemsize), np.uint8)
        self._count = self._unpacked = 0

    def whole(self) -> NDArray[Any]:
        new = self.sections[self._unpacked :]
        needed = self._count + sum(section.count for section in new)
        if needed > len(self._rows):
            rows = np.empty((max(needed, 2 * len(self._rows)), self.dtype.itemsize), np.uint8)
            rows[: self._count] = self._rows[: self._count]
            self._rows = rows
        for section in new:
            chunks.unpack_rows(section, self._rows[self._count : self._count + section.count])
            self._count += section.count
            self._unpacked += 1
        table = self._rows[: self._count].view(self.dtype)[:, 0]
        table.flags.writeable = False
        return table


class Capture:
    """One thread at a time may use it. `source` names it in errors."""

    def __init__(self, source: str = "the capture") -> None:
        self.source = source
        #: akpy's "version", when it "started", the "banks" folder, the "machine", and the engine's "options".
        self.header: dict[str, Any] = {}
        self.names: list[str] = []
        #: How far it reaches on the engine's clock.
        self.frames = 0
        #: Whether it goes on to where the engine was closed.
        self.is_whole = False
        #: If it is damaged or cut off, a sentence that says where it ends.
        self.fault: str | None = None
        self._tables = {kind.name: _Table(kind.fields) for kind in KINDS}
        self._by_tag: list[_Table] = []
        self._details: list[Section] = []
        self._last_details: tuple[Section | None, list[Any]] = None, []
        self._unread = bytearray()
        self._offset = self._size = 0

    @property
    def sample_rate(self) -> int:
        return int(self.header["options"]["sample_rate"]) if self.header else 48_000

    @property
    def seconds(self) -> float:
        return self.frames / self.sample_rate

    def feed(self, data: bytes) -> None:
        """Take the next bytes, split anywhere. Raises only if they are no capture that can be read."""
        if self.fault or self.is_whole:
            return
        unread = self._unread
        unread += data
        if self._offset == 0 and len(unread) >= SIGNATURE.size:
            self._check_signature(*SIGNATURE.unpack_from(unread))
            self._consume(SIGNATURE.size)
        while self._offset and len(unread) >= CHUNK.size and not self.is_whole:
            checksum, size, frame = CHUNK.unpack_from(unread)
            if len(unread) < CHUNK.size + size:
                return
            chunk = bytes(unread[: CHUNK.size + size])
            try:
                if zlib.crc32(memoryview(chunk)[4:]) != checksum:
                    raise ValueError("its checksum is wrong")
                sections = list(chunks.sections_of(chunk[CHUNK.size :]))
                self._size += sum(min(each.size, _BEST_COMPRESSION * len(each.stored)) for each in sections)
                if self._size > MAX_CAPTURE_BYTES:
                    self._end(f"it unpacks to over {MAX_CAPTURE_BYTES >> 30} GiB; capture a shorter run")
                    return
                self._take(sections)
            except ValueError as error:
                self._end(f"the chunk at byte {self._offset} is damaged ({error})")
                return
            self.frames = max(self.frames, frame)
            self._consume(len(chunk))

    def finish(self) -> None:
        """Say that no more bytes will come."""
        if self._offset == 0:
            self._check_signature(b"", 0)
        if self._unread and not (self.fault or self.is_whole):
            self._end(f"the chunk at byte {self._offset} is cut off")
        elif not (self.fault or self.is_whole):
            self._end("its engine was not closed")

    def table(
        self, kind: str, start: int | None = None, end: int | None = None, **equal: int | str
    ) -> NDArray[Any]:
        """Return records as a structured array: those from the frame `start` up to `end`, with such fields.

        For example `table("voice", playing=7, change="stolen")`. Names are indices into `names`.
        """
        try:
            rows = self._tables[kind].whole()
        except ValueError as error:
            raise self._malformed(error) from None
        tests = [rows[field] == (self.index(v) if isinstance(v, str) else v) for field, v in equal.items()]
        tests += [] if start is None else [rows["frame"] >= start]
        tests += [] if end is None else [rows["frame"] < end]
        return rows[np.logical_and.reduce(tests)] if tests else rows

    def rows(
        self, kind: str, start: int | None = None, end: int | None = None, **equal: int | str
    ) -> list[dict[str, Any]]:
        """Return the same as `table`, as dicts with their names and details looked up."""
        return list(self.resolve(kind, self.table(kind, start, end, **equal)))

    def resolve(self, kind: str, table: NDArray[Any]) -> Iterator[dict[str, Any]]:
        """Yield any part of a table as `rows` gives it."""
        fields = self._tables[kind].fields
        lookups = {"name": self.name, "details": self.details}
        indirect = [(field, lookups[code]) for field, code in fields.items() if code in lookups]
        for first in range(0, len(table), 4096):
            for values in table[first : first + 4096].tolist():
                row = dict(zip(fields, values, strict=True))
                for field, look_up in indirect:
                    row[field] = look_up(row[field])
                yield row

    def name(self, index: int) -> str:
        return self.names[index] if index < len(self.names) else ""

    def index(self, name: str) -> int:
        """Return what stands for `name` in tables, or a number that none has."""
        try:
            return self.names.index(name)
        except ValueError:
            return len(self.names)

    def details(self, index: int) -> Any:
        """Return the value for a field of that type, or None."""
        place = bisect.bisect_right(self._details, index, key=lambda section: section.first) - 1
        if place < 0 or index >= (section := self._details[place]).first + section.count:
            return None
        if self._last_details[0] is not section:
            try:
                self._last_details = section, chunks.unpack_values(section)
            except ValueError as error:
                raise self._malformed(error) from None
        return self._last_details[1][index - section.first]

    def _take(self, sections: list[Section]) -> None:
        """Take all of a chunk, or with a ValueError none of it."""
        if not self.header:
            self._take_header(sections)
            return
        tables, names = self._by_tag, []
        for section in sections:
            if section.size > _BEST_COMPRESSION * len(section.stored) or (
                section.tag < len(tables)
                and section.size != section.count * tables[section.tag].dtype.itemsize
            ):
                raise ValueError("a section has the wrong size")
            if section.tag == chunks.NAMES:
                names = chunks.unpack_values(section)
                if section.first > len(self.names) or not all(isinstance(name, str) for name in names):
                    raise ValueError("names are missing")
                names = names[len(self.names) - section.first :]
        self.names += names
        for section in sections:
            if section.tag < len(tables):
                tables[section.tag].sections.append(section)
            elif section.tag == chunks.DETAILS:
                self._details.append(section)
            elif section.tag == chunks.END:
                self.is_whole = True

    def _take_header(self, sections: list[Section]) -> None:
        try:
            [header] = chunks.unpack_values(sections[0])
            tables = {name: _Table(fields) for name, fields in header["kinds"].items()}
            is_sound = 1 <= header["options"]["sample_rate"] <= _HIGHEST_RATE and all(
                kind.fields.items() <= tables[kind.name].fields.items()
                for kind in KINDS
                if kind.name in tables
            )
        except (LookupError, TypeError, AttributeError):
            is_sound = False
        if not is_sound:
            raise ValueError("it is no header")
        self.header, self._by_tag = header, list(tables.values())
        self._tables |= tables

    def _check_signature(self, magic: bytes, version: int) -> None:
        if magic != chunks.MAGIC:
            raise AkError(f"{self.source} is not a capture; write one with Engine(..., capture=PATH)")
        if version != chunks.VERSION:
            raise AkError(
                f"{self.source} has version {version} of the capture format; update akpy to read it"
            )

    def _consume(self, size: int) -> None:
        del self._unread[:size]
        self._offset += size

    def _end(self, why: str) -> None:
        self._unread.clear()
        self.fault = f"{self.source} ends at {self.seconds:.1f} s: {why}"
        if not self.header:
            raise AkError(f"{self.source} holds nothing that can be read: {why}")

    def _malformed(self, error: ValueError) -> AkError:
        return AkError(f"{self.source} was not written by akpy, or was changed since: {error}")


def read_capture(path: str | os.PathLike[str]) -> Capture:
    """Open a file. One that is damaged or cut off gives what is readable, and has a `fault`."""
    capture = Capture(str(path))
    try:
        with Path(path).open("rb") as file:
            while not (capture.fault or capture.is_whole) and (data := file.read(_READ_BYTES)):
                capture.feed(data)
    except OSError as error:
        raise AkError(f"{path} cannot be read: {error.strerror}") from None
    capture.finish()
    return capture
