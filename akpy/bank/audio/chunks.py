"""The tagged chunks of WAV and AIFF files, read as leniently as exporters write them."""

import re
import struct
from collections.abc import Iterator
from typing import Literal, NamedTuple

from akpy.bank.audio.recording import check_count

Order = Literal["<", ">"]

_TAG = re.compile(rb"[ -~]{4}")


class Chunk(NamedTuple):
    tag: bytes
    body: memoryview
    size: int  # as declared; in a cut-off file the body is shorter


def walk(data: memoryview, order: Order, long_data_size: int | None = None) -> Iterator[Chunk]:
    """Yield chunks up to the first thing that is none. `long_data_size` is from RF64's `ds64`."""
    at = count = 0
    while _is_chunk(data, at):
        check_count(count := count + 1, "chunks")
        tag, size = struct.unpack_from(order + "4sI", data, at)
        at += 8
        if tag == b"data":
            size = _audio_size(data, at, size, long_data_size)
        yield Chunk(tag, data[at : at + size], size)
        at += size
        # An odd chunk should be followed by a pad byte, which some programs leave out.
        if size % 2 and not _lacks_pad(data, at, order):
            at += 1


def _audio_size(data: memoryview, at: int, size: int, long_size: int | None) -> int:
    if size == 0xFFFFFFFF and long_size:
        return long_size
    # A program that wrote to a pipe, or was stopped while recording, never filled in the size.
    if size == 0xFFFFFFFF or (size == 0 and not _is_chunk(data, at)):
        return len(data) - at
    return size


def _lacks_pad(data: memoryview, at: int, order: Order) -> bool:
    return _is_chunk(data, at) and at + 8 + struct.unpack_from(order + "I", data, at + 4)[0] <= len(data)


def _is_chunk(data: memoryview, at: int) -> bool:
    return at + 8 <= len(data) and _TAG.match(data, at) is not None
