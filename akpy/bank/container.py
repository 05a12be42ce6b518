"""The outer layer of a bank file: a header, checksummed chunks, then the media area."""

import os
import struct
import zlib
from collections.abc import Mapping
from enum import Enum
from io import BufferedReader

from attrs import frozen

from akpy.bank.faults import REBUILD, Damage, Unusable, require

VERSION = 1
ALIGNMENT = 64

#: Of all chunks together, which is all of a file but its audio.
MAX_HEAD_BYTES = 64 << 20
MAX_CHUNKS = 256

# As in PNG, the high byte and the line ends show a transfer that took the file for text.
MAGIC = b"\x89AKB\r\n\x1a\n"
LFS_POINTER = b"version https://git-lfs"

_HEADER = struct.Struct("<8sI4sQI")  # magic, version, kind, size of the file, count of chunks
_CHUNK = struct.Struct("<4sQ")  # tag, size of the payload
_CHECKSUM = struct.Struct("<I")


class Kind(Enum):
    INIT = b"INIT"
    BANK = b"BANK"


@frozen
class Container:
    version: int
    kind: Kind
    chunks: Mapping[bytes, bytes]
    media_start: int
    media_size: int

    def chunk(self, tag: bytes) -> bytes:
        require(tag in self.chunks, f"its {tag.decode()} chunk is missing")
        return self.chunks[tag]


def aligned(size: int) -> int:
    return size + -size % ALIGNMENT


def pack(kind: Kind, chunks: Mapping[bytes, bytes], media_size: int = 0) -> bytes:
    """Return all of a file that stands before its media area."""
    body = b"".join(_sealed(_CHUNK.pack(tag, len(payload)) + payload) for tag, payload in chunks.items())
    _check_head(_HEADER.size + _CHECKSUM.size + len(body))
    media_start = aligned(_HEADER.size + _CHECKSUM.size + len(body))
    header = _sealed(_HEADER.pack(MAGIC, VERSION, kind.value, media_start + media_size, len(chunks)))
    return (header + body).ljust(media_start, b"\0")


def unpack(file: BufferedReader) -> Container:
    """Read and verify all of a file that stands before its media area."""
    size = os.fstat(file.fileno()).st_size
    header = file.read(_HEADER.size + _CHECKSUM.size)
    _recognise(header)
    _, version, kind, declared_size, count = _HEADER.unpack_from(header)
    # A later version may lay out the rest of the header differently, so this precedes the checksum.
    if version > VERSION:
        raise Unusable(
            f"has format version {version}, which is newer than this akpy reads ({VERSION}); "
            f"upgrade akpy, or {REBUILD}"
        )
    require(header == _sealed(header[: _HEADER.size]), "the checksum of its header is wrong")
    require(version > 0 and kind in (known.value for known in Kind), "its header is invalid")
    if size < declared_size:
        raise Unusable(
            f"is cut off: it has {size:,} of its {declared_size:,} bytes; copy it anew, or {REBUILD}"
        )
    require(size == declared_size, f"it has {size:,} bytes where its header says {declared_size:,}")

    require(count <= MAX_CHUNKS, f"it has more than {MAX_CHUNKS} chunks")
    chunks: dict[bytes, bytes] = {}
    for _ in range(count):
        tag, payload = _read_chunk(file, size)
        require(tag not in chunks, "a chunk stands twice")
        chunks[tag] = payload
    read_padding(file)
    return Container(version, Kind(kind), chunks, file.tell(), size - file.tell())


def read_padding(file: BufferedReader) -> None:
    """Step to the next aligned offset. No checksum covers these bytes, so they must be zero."""
    count = -file.tell() % ALIGNMENT
    require(file.read(count) == bytes(count), "its padding is not blank")


def _recognise(header: bytes) -> None:
    if header.startswith(b"BKHD"):
        raise Unusable("is a bank of Wwise itself, which akpy cannot read; make akpy's own with `akpy build`")
    if header.startswith(LFS_POINTER):
        raise Unusable("is a Git LFS pointer, not the bank itself; fetch it with `git lfs pull`")
    if not header:
        raise Unusable(f"is empty; {REBUILD}")
    if not MAGIC.startswith(header[: len(MAGIC)]):
        if header.startswith(MAGIC[:4]):
            raise Damage("its signature is altered, as happens when a file is copied as text")
        raise Unusable("is not an akpy bank; banks are the .bnk files that `akpy build` writes")
    if len(header) < _HEADER.size + _CHECKSUM.size:
        raise Unusable(f"is cut off within its header; copy it anew, or {REBUILD}")


def _read_chunk(file: BufferedReader, file_size: int) -> tuple[bytes, bytes]:
    heading = file.read(_CHUNK.size)
    require(len(heading) == _CHUNK.size, "a chunk is missing")
    tag, size = _CHUNK.unpack(heading)
    require(size + _CHECKSUM.size <= file_size - file.tell(), "a chunk runs past the end of the file")
    _check_head(file.tell() + size + _CHECKSUM.size)
    payload = file.read(size)
    checksum = _CHECKSUM.pack(zlib.crc32(payload, zlib.crc32(heading)))
    require(file.read(_CHECKSUM.size) == checksum, "the checksum of a chunk is wrong")
    return tag, payload


def _check_head(size: int) -> None:
    fault = (
        f"a bank holds over {MAX_HEAD_BYTES >> 20} MiB besides its audio, so its events need several banks"
    )
    require(size <= MAX_HEAD_BYTES, fault)


def _sealed(data: bytes) -> bytes:
    return data + _CHECKSUM.pack(zlib.crc32(data))
