"""The bytes of a capture: a signature, and then chunks, each with sections. See docs/formats.md."""

import json
import struct
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MAGIC = b"AKPYCAP\n"
VERSION = 1
SIGNATURE = struct.Struct("<8sI")

#: The checksum of all that follows it in the chunk, the size of the sections, and the engine's frame.
CHUNK = struct.Struct("<IIq")

#: Its tag, the count of rows or values, the index of the first value, and its stored and its true size.
SECTION = struct.Struct("<HIIII")

#: Tags. Any lower one is the index of a kind in the header.
HEADER, NAMES, DETAILS, END = range(0xFF00, 0xFF04)

#: Anything shorter is not worth starting a compressor for.
_SHORTEST_COMPRESSED = 1024

#: Anything longer is stored as it is, so that a reader need never unpack more at once.
MAX_COMPRESSED_BYTES = 16 << 20

_ARRAY_TYPES = "<f8", "<f4", "<i2", "<i4", "<i8"
_ARRAY_KEY = "`array"


class Section(NamedTuple):
    tag: int
    count: int  # type: ignore[assignment]
    first: int
    size: int
    stored: bytes

    def unpack(self) -> bytes:
        """Raises ValueError if the bytes are not what they are said to be."""
        if len(self.stored) == self.size:
            return self.stored
        if self.size > MAX_COMPRESSED_BYTES:
            raise ValueError(f"a section unpacks to more than {MAX_COMPRESSED_BYTES >> 20} MiB")
        try:
            data = zlib.decompressobj(-zlib.MAX_WBITS).decompress(self.stored, self.size + 1)
        except zlib.error as error:
            raise ValueError(error) from None
        if len(data) != self.size:
            raise ValueError("a section has the wrong size")
        return data


def pack_chunk(frame: int, sections: Iterable[bytes]) -> bytes:
    sections = list(sections)
    size = sum(map(len, sections))
    checksum = zlib.crc32(CHUNK.pack(0, size, frame)[4:])
    for section in sections:
        checksum = zlib.crc32(section, checksum)
    return b"".join((CHUNK.pack(checksum, size, frame), *sections))


def sections_of(body: bytes) -> Iterator[Section]:
    place = 0
    while place < len(body):
        if place + SECTION.size > len(body):
            raise ValueError("a section is cut off")
        tag, count, first, stored, size = SECTION.unpack_from(body, place)
        place += SECTION.size + stored
        if place > len(body):
            raise ValueError("a section is cut off")
        yield Section(tag, count, first, size, body[place - stored : place])


def pack_rows(tag: int, data: bytes, row_size: int) -> bytes:
    """The first bytes of all rows come first, then the second ones. Most of that is runs of one value."""
    count = len(data) // row_size
    if count > 1:
        data = np.frombuffer(data, np.uint8).reshape(count, row_size).T.tobytes()
    return _pack_section(tag, count, 0, data)


def unpack_rows(section: Section, into: NDArray[np.uint8]) -> None:
    """`into` has the shape (rows, bytes of a row)."""
    into[:] = np.frombuffer(section.unpack(), np.uint8).reshape(into.shape[::-1]).T


def pack_values(tag: int, first: int, values: list[Any]) -> bytes:
    """Store values as JSON, and after a zero byte the numpy arrays in them."""
    arrays: list[Any] = []
    stand_ins: dict[int, Any] = {}
    size = 0

    def stand_in(value: Any) -> Any:
        nonlocal size
        if known := stand_ins.get(id(value)):
            return known
        if isinstance(value, np.ndarray) and (code := value.dtype.str) in _ARRAY_TYPES:
            known = stand_ins[id(value)] = {_ARRAY_KEY: (code, value.shape, size)}
            arrays.append(value if value.flags.c_contiguous and value.size else value.tobytes())
            size += value.nbytes
            return known
        return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)

    text = json.dumps(values, separators=(",", ":"), default=stand_in, check_circular=False).encode() + b"\0"
    if size > len(text):
        # Samples and positions would take long to compress, and hardly shrink.
        size += len(text)
        return b"".join((SECTION.pack(tag, len(values), first, size, size), text, *arrays))
    return _pack_section(tag, len(values), first, b"".join((text, *arrays)))


def unpack_values(section: Section) -> list[Any]:
    text, _, arrays = section.unpack().partition(b"\0")
    restored: dict[str, Any] = {}
    room = len(arrays)

    def restore(value: dict[str, Any]) -> Any:
        nonlocal room
        if _ARRAY_KEY not in value:
            return value
        code, shape, place = value[_ARRAY_KEY]
        if code not in _ARRAY_TYPES:
            raise ValueError("an array has an unknown type")
        if (key := repr(value)) not in restored:
            array = np.frombuffer(arrays, code, int(np.prod(shape)), place).reshape(shape)
            if (room := room - array.nbytes) < 0:
                raise ValueError("arrays overlap")
            restored[key] = array.copy()
        return restored[key]

    try:
        values = json.loads(text, object_hook=restore)
    except (TypeError, OverflowError, RecursionError) as error:
        raise ValueError(error) from None
    if not isinstance(values, list) or len(values) != section.count:
        raise ValueError("a section has the wrong count of values")
    return values


def _pack_section(tag: int, count: int, first: int, data: bytes) -> bytes:
    stored = data
    if _SHORTEST_COMPRESSED <= len(data) <= MAX_COMPRESSED_BYTES:
        # More memory takes longer to clear, and with less it builds its codes anew too often.
        compressor = zlib.compressobj(1, zlib.DEFLATED, -13, 7)
        stored = min(data, compressor.compress(data) + compressor.flush(), key=len)
    return SECTION.pack(tag, count, first, len(stored), len(data)) + stored
