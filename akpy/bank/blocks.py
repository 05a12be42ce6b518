"""Packed audio: a row of blocks, each of which can be read, checked and decoded without the others.

That is what lets a stream start, loop and seek on any frame, whatever its codec can do by itself.
"""

import struct
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from akpy.bank.faults import REBUILD, Damage, Unusable, require
from akpy.bank.held import InHeldFile
from akpy.model.media import InFile, PackedMedia
from akpy.model.storage import Codec

BLOCK_FRAMES = 48_000

#: A lossy codec is given this many frames too many on each side, so that it has settled in the block.
MARGIN_FRAMES = 1024

#: Each end of a lossy block fades into this many frames of the source, so that blocks and loops join up.
EDGE_FRAMES = 64

_PIECE = struct.Struct("<II")  # size, checksum
_SIZE = struct.Struct("<I")


class Part(NamedTuple):
    """A whole audio file that holds `channels` of a block."""

    file: bytes
    channels: range


class Block(NamedTuple):
    edges: bytes  # int16, of shape (channels, 2, frames); empty for a lossless codec
    parts: list[Part]


def block_count(frames: int) -> int:
    return -(-frames // BLOCK_FRAMES)


def frames_in_block(frames: int, number: int) -> int:
    return min(frames - number * BLOCK_FRAMES, BLOCK_FRAMES)


def channel_groups(channels: int) -> list[range]:
    """Surround channels are coded one by one. MP3 cannot do more, and the others would assume a layout."""
    return [range(channels)] if channels <= 2 else [range(index, index + 1) for index in range(channels)]


def join_block(edges: bytes, parts: Sequence[bytes]) -> bytes:
    return edges + b"".join(_SIZE.pack(len(part)) + part for part in parts)


def index_of(pieces: Sequence[bytes]) -> bytes:
    """The pieces are the preamble, which all parts begin with, and then the blocks."""
    return b"".join(_PIECE.pack(len(piece), zlib.crc32(piece)) for piece in pieces)


def check_index(index: bytes, frames: int, size: int) -> None:
    require(len(index) == _PIECE.size * (1 + block_count(frames)), "has the wrong count of blocks")
    require(sum(piece for piece, _ in _PIECE.iter_unpack(index)) == size, "has the wrong size")


class BlockReader:
    """Any thread may read. It holds no file open in between, so that a build can replace the bank."""

    def __init__(self, media: PackedMedia) -> None:
        self._media = media
        sizes, self._checksums = np.frombuffer(media.index, "<u4").reshape(-1, 2).T
        self._ends = np.cumsum(sizes, dtype=np.int64)
        self._preamble: bytes | None = None

    def raw(self, number: int) -> bytes:
        """Return a block as it is stored. This and `parted` raise what `blaming` explains."""
        return self._piece(number + 1)

    def parted(self, number: int) -> Block:
        media = self._media
        if self._preamble is None:
            self._preamble = self._piece(0)
        data, channels = self.raw(number), len(media.info.speakers)
        edge = (
            0 if media.codec is Codec.FLAC else min(EDGE_FRAMES, frames_in_block(media.info.frames, number))
        )
        at = channels * 2 * edge * np.dtype(np.int16).itemsize
        block = Block(data[:at], [])
        for group in channel_groups(channels):
            start = at + _SIZE.size
            at = start + int.from_bytes(data[at:start], "little")
            block.parts.append(Part(self._preamble + data[start:at], group))
        if at != len(data):
            raise Damage(f"a block of the audio {media.file!r} has the wrong size")
        return block

    def _piece(self, number: int) -> bytes:
        start, end = int(self._ends[number - 1]) if number else 0, int(self._ends[number])
        stored = self._media.stored
        if not isinstance(stored, InFile):
            return stored[start:end].tobytes()
        if isinstance(stored, InHeldFile):
            data = stored.file.read(stored.offset + start, end - start)
        else:
            with self._media.bank.open("rb", buffering=0) as file:
                file.seek(stored.offset + start)
                data = file.read(end - start)
        if len(data) < end - start or zlib.crc32(data) != self._checksums[number]:
            fault = "has been cut off" if len(data) < end - start else "is damaged or has been rebuilt"
            raise Unusable(f"{fault} since it was loaded; load it again, and if that fails, {REBUILD}")
        return data
