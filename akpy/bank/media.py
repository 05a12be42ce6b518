"""The media table of a bank, and the samples that it points to."""

import hashlib
import struct
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import cache, cached_property
from io import BufferedReader
from itertools import pairwise
from typing import IO, Any

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from akpy.bank.blocks import check_index, index_of
from akpy.bank.container import aligned, read_padding
from akpy.bank.faults import Damage, require
from akpy.bank.mapping import MappedFile
from akpy.bank.residence import LONGEST_DECODED_FRAMES
from akpy.model.media import MAX_CHANNELS, MAX_FRAMES, MAX_RATE, SPEAKERS, Media, MediaInfo, media_key
from akpy.model.storage import Codec, Storage

PIECE_BYTES = 1 << 20

#: The largest sample, +90 dB. Far larger ones would overflow in the mix, and take other sounds with them.
LOUDEST = 32768.0

#: Of what is decoded when a bank loads: its short compressed sounds, and the starts of the others.
MAX_DECODED_BYTES = 4 << 30


class Encoding(Enum):
    """A codec, and where it has a choice, the type that it decodes to."""

    PCM_INT16 = "pcm_int16"
    PCM_FLOAT32 = "pcm_float32"
    FLAC_INT16 = "flac_int16"
    FLAC_FLOAT32 = "flac_float32"
    VORBIS = "vorbis"
    OPUS = "opus"
    MP3 = "mp3"

    @cached_property
    def codec(self) -> Codec:
        return Codec(self.value.partition("_")[0])

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype("<f4" if self.value.endswith("float32") else "<i2")


@frozen
class Flaws:
    """What was amiss with a source file that could be read all the same."""

    incomplete: bool = False  # it is cut off or damaged, and only a part decodes
    padded: bool = False  # it is an MP3 that does not say how much silence its encoder added
    loop: str | None = None  # why its own loop points cannot be used
    clipped: bool = False  # it goes beyond full scale, which its codec cannot hold
    placeholder: bool = False  # it is the silence that an import put in place of missing audio


@frozen
class Entry:
    """One audio file, stored in one way. `source` and `flaws` let the next build do without decoding it."""

    file: str
    info: MediaInfo
    codec: Encoding
    digest: bytes
    size: int
    offset: int  # from the start of the media area
    source: bytes
    flaws: Flaws = Flaws()
    quality: float = 0.5
    stream: bool = False
    index: bytes = b""  # of the blocks, if it is packed

    @property
    def storage(self) -> Storage:
        return Storage(self.codec.codec, self.quality, self.stream)

    @cached_property
    def key(self) -> str:
        return media_key(self.file, self.storage)

    @property
    def is_packed(self) -> bool:
        return self.stream or self.codec.codec is not Codec.PCM


@frozen
class Table:
    entries: tuple[Entry, ...]

    def stored(self) -> list[Entry]:
        """Return one entry for each run of samples, in the file's order. Equal audio is stored once."""
        return list({entry.digest: entry for entry in self.entries}.values())

    def by_key(self) -> dict[str, Entry]:
        return {entry.key: entry for entry in self.entries}

    def by_file(self) -> "Table":
        """Keep one entry of each file. However it is stored, a file has one `info`."""
        return Table(tuple({entry.file: entry for entry in self.entries}.values()))

    @property
    def size(self) -> int:
        return sum(aligned(entry.size) for entry in self.stored())


def describe(file: str, media: Media, source: bytes, flaws: Flaws) -> Entry:
    """Make the entry of decoded audio. It gets its offset from `lay_out`."""
    codec = _encoding(Codec.PCM, media.samples.dtype)
    digest = _digest(codec, media.info, [media.samples.data])
    return Entry(file, media.info, codec, digest, media.samples.nbytes, 0, source, flaws)


def sketch(file: str, media: Media, flaws: Flaws) -> Entry:
    """Make an entry without digests, for audio that goes into no bank."""
    return Entry(
        file, media.info, _encoding(Codec.PCM, media.samples.dtype), b"", media.samples.nbytes, 0, b"", flaws
    )


def describe_packed(
    file: str, media: Media, source: bytes, flaws: Flaws, storage: Storage, pieces: Sequence[bytes]
) -> Entry:
    codec = _encoding(storage.codec, media.samples.dtype)
    digest, size = _digest(codec, media.info, pieces), sum(map(len, pieces))
    entry = Entry(file, media.info, codec, digest, size, 0, source, flaws, index=index_of(pieces))
    is_lossy = storage.codec not in (Codec.PCM, Codec.FLAC)
    return evolve(entry, stream=storage.stream, quality=storage.quality if is_lossy else entry.quality)


def lay_out(entries: Iterable[Entry]) -> Table:
    """Place the samples of `entries` one after the other."""
    offsets: dict[bytes, int] = {}
    placed = []
    end = 0
    for entry in entries:
        if entry.digest not in offsets:
            offsets[entry.digest] = end
            end += aligned(entry.size)
        offset = offsets[entry.digest]
        placed.append(entry if entry.offset == offset else evolve(entry, offset=offset))
    return Table(tuple(placed))


def check_table(table: Table, media_size: int) -> None:
    """Prove that the entries fill the media area exactly, so loading takes no more memory than that."""
    shapes: dict[bytes, tuple[Encoding, tuple[int, int], int]] = {}
    infos: dict[str, MediaInfo] = {}
    for entry in table.entries:
        try:
            _check_info(entry.info)
            channels, frames = _shape(entry.info)
            if entry.codec.codec is Codec.PCM:
                require(entry.size == channels * frames * entry.codec.dtype.itemsize, "has the wrong size")
            if entry.is_packed:
                check_index(entry.index, frames, entry.size)
            require(infos.setdefault(entry.file, entry.info) == entry.info, "stands twice, and differs")
            shape = entry.codec, (channels, frames), entry.size
            require(shapes.setdefault(entry.digest, shape) == shape, "has the digest of other audio")
        except Damage as damage:
            raise Damage(f"the audio {entry.file!r} {damage}") from None
    require(len({entry.key for entry in table.entries}) == len(table.entries), "an audio file stands twice")
    require(table == lay_out(table.entries), "an offset in its media table is wrong")
    require(table.size == media_size, "its media table does not match the size of the file")
    check_decoded_size(table)


def check_decoded_size(table: Table) -> None:
    """Silence packs so well that a small file could otherwise fill all memory."""
    size = sum(
        min(entry.info.frames, LONGEST_DECODED_FRAMES) * len(entry.info.speakers) * entry.codec.dtype.itemsize
        for entry in table.entries
        if entry.is_packed
    )
    fault = (
        f"a bank decodes over {MAX_DECODED_BYTES >> 30} GiB when it loads, so its events need several banks"
    )
    require(size <= MAX_DECODED_BYTES, fault)


def fits(samples: NDArray[Any], entry: Entry) -> bool:
    return (samples.shape, samples.dtype) == array_of(entry)


def read_samples(
    file: BufferedReader, media_start: int, entry: Entry, mapping: MappedFile | None = None
) -> NDArray[Any]:
    """Return the samples, or the bytes if they are compressed: a view of `mapping`, or else a copy."""
    start = media_start + entry.offset
    samples = None if mapping is None else mapping.view(start, *array_of(entry))
    if samples is None:
        samples = np.empty(*array_of(entry))
        file.seek(start)
        require(file.readinto(samples.data.cast("B")) == entry.size, "it shrank while it was being read")
    file.seek(start + entry.size)
    _verify(file, entry, [samples.data])
    require(is_playable(samples), f"the audio {entry.file!r} has samples that are not finite, or huge")
    return samples


def verify_samples(file: BufferedReader, media_start: int, entry: Entry) -> None:
    """Check the stored samples against their digest without holding them in memory."""
    _verify(file, entry, pieces(file, media_start + entry.offset, entry.size))


def pieces(file: IO[bytes], start: int, size: int) -> Iterator[bytes]:
    file.seek(start)
    for done in range(0, size, PIECE_BYTES):
        yield file.read(min(PIECE_BYTES, size - done))


def is_playable(samples: NDArray[Any]) -> bool:
    # The extremes carry any NaN, and need no second array.
    return samples.dtype.kind != "f" or bool(samples.min() >= -LOUDEST and samples.max() <= LOUDEST)


def _verify(file: BufferedReader, entry: Entry, data: Iterable[bytes | memoryview]) -> None:
    matches = _digest(entry.codec, entry.info, data) == entry.digest
    require(matches, f"the checksum of the audio {entry.file!r} is wrong")
    read_padding(file)


@cache
def _encoding(codec: Codec, dtype: np.dtype[Any]) -> Encoding:
    has_depths = codec in (Codec.PCM, Codec.FLAC)
    return Encoding(f"{codec.value}_{dtype.name}" if has_depths else codec.value)


def array_of(entry: Entry) -> tuple[tuple[int, ...], np.dtype[Any]]:
    return ((entry.size,), np.dtype(np.uint8)) if entry.is_packed else (_shape(entry.info), entry.codec.dtype)


def _digest(codec: Encoding, info: MediaInfo, data: Iterable[bytes | memoryview]) -> bytes:
    # The same bytes in another shape are other audio, and must not share an array.
    hasher = hashlib.sha256(codec.value.encode() + struct.pack("<II", *_shape(info)))
    for piece in data:
        hasher.update(piece)
    return hasher.digest()


def _shape(info: MediaInfo) -> tuple[int, int]:
    return len(info.speakers), info.frames


def _check_info(info: MediaInfo) -> None:
    require(1 <= info.rate <= MAX_RATE, "has a sample rate out of range")
    require(1 <= info.frames <= MAX_FRAMES, "has a length out of range")
    speakers = info.speakers
    distinct = len(set(speakers) & set(SPEAKERS)) == len(speakers)
    require(speakers == ("FC",) or (distinct and 2 <= len(speakers) <= MAX_CHANNELS), "has invalid speakers")
    frames = [0, *(marker.frame for marker in info.markers), info.frames - 1]
    require(all(a <= b for a, b in pairwise(frames)), "has markers out of order or outside it")
    require(info.loop is None or 0 <= info.loop[0] < info.loop[1] <= info.frames, "has a loop outside it")
