"""A sound's audio, and which of its frames the sound plays."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve, field, frozen
from numpy.typing import NDArray

from akpy.model.errors import AkError
from akpy.model.objects import AudioObject, Sound
from akpy.model.storage import Codec, Storage

MAX_RATE = 48_000
MAX_FRAMES = 2**30

#: Front left and right, centre, low frequency, back left and right, back centre, side left and right.
SPEAKERS = ("FL", "FR", "FC", "LFE", "BL", "BR", "BC", "SL", "SR")
MAX_CHANNELS = 8


@frozen
class Marker:
    frame: int
    name: str


@frozen
class MediaInfo:
    rate: int
    frames: int
    speakers: tuple[str, ...]  # one of SPEAKERS for each channel; mono is ("FC",)
    markers: tuple[Marker, ...] = ()  # in order of frame
    loop: tuple[int, int] | None = None  # the file's own loop: its first frame, and the one after its last


@frozen
class Media:
    """`samples` is C-contiguous int16 or float32, of shape (channels, frames)."""

    info: MediaInfo
    samples: NDArray[np.int16] | NDArray[np.float32] = field(eq=False, repr=False)


@frozen
class InFile:
    offset: int


@frozen
class PackedMedia:
    """Audio that is compressed or streamed, as its bank holds it. `akpy.bank.blocks` reads it."""

    info: MediaInfo
    codec: Codec
    dtype: np.dtype[Any]  # of the decoded samples
    digest: bytes
    index: bytes = field(repr=False)
    file: str
    bank: Path
    stored: NDArray[np.uint8] | InFile = field(eq=False, repr=False)


@frozen
class Region:
    """A sound's times as frames of its file: `start <= loop_start < loop_end <= end`."""

    start: int
    end: int
    loop_start: int
    loop_end: int
    crossfade: int


def media_key(file: str, storage: Storage) -> str:
    """Name the audio in `Bank.media`. Sounds may store one file in several ways."""
    if storage.codec is Codec.PCM and not storage.stream:
        return file
    quality = "" if storage.codec in (Codec.PCM, Codec.FLAC) else f" {float(storage.quality)}"
    return f"{file}`{storage.codec.value}{quality}{' stream' if storage.stream else ''}"


def in_language(sound: Sound, language: str | None) -> Sound:
    """Return `sound` with the file of `language`, or of the first language where it has none."""
    file = next((other.file for other in sound.translations if other.language == language), sound.file)
    return evolve(sound, file=file, translations=()) if sound.translations else sound


def stored_sounds(objects: Iterable[AudioObject]) -> list[Sound]:
    """Return the sounds whose audio is in their bank, each once for every language that it has."""
    return [
        in_language(sound, language)
        for sound in objects
        if isinstance(sound, Sound) and sound.file
        for language in (None, *(translation.language for translation in sound.translations))
    ]


def media_keys(objects: Iterable[AudioObject]) -> set[str]:
    return {media_key(sound.file, sound.storage) for sound in stored_sounds(objects)}


def markers_of(sound: Sound, info: MediaInfo) -> tuple[Marker, ...]:
    """Return those of its text and of its file, in order of frame."""
    written = (Marker(round(mark.at * info.rate), mark.name) for mark in sound.marks)
    markers = (*(info.markers if sound.has_file_markers else ()), *written)
    return tuple(sorted(dict.fromkeys(markers) if sound.marks else markers, key=lambda marker: marker.frame))


def own_loop_fits(sound: Sound, info: MediaInfo) -> bool:
    """Say whether the file has loop points that lie within what `sound` keeps of it."""
    start, end = _trimmed(sound, info)
    return info.loop is not None and start <= info.loop[0] < info.loop[1] <= end


def region_of(sound: Sound, info: MediaInfo) -> Region:
    """Round the times of `sound` to frames, or raise `AkError` where they do not fit the file."""
    start, end = _trimmed(sound, info)
    length = f"the file is {info.frames / info.rate:g} s long"
    if not 0 <= start < end <= info.frames:
        raise AkError(f"the trim must keep a part of the audio, and {length}")
    if round(sound.start_offset.low * info.rate) >= end - start and sound.loop is None:
        raise AkError(f"start_offset skips all of the {(end - start) / info.rate:g} s; make it smaller")
    if sound.loop is None:
        return Region(start, end, start, end, 0)

    if sound.loop_start is None and sound.loop_end is None and info.loop and own_loop_fits(sound, info):
        loop_start, loop_end = info.loop
    else:
        loop_start = _frame(sound.loop_start, info, start)
        loop_end = _frame(sound.loop_end, info, end)
    if not start <= loop_start < loop_end <= end:
        kept = f"{start / info.rate:g} s .. {end / info.rate:g} s"
        raise AkError(f"the loop region must hold some audio and lie within {kept}")
    crossfade = round(sound.loop_crossfade * info.rate)
    if not 0 <= 2 * crossfade <= loop_end - loop_start:
        half = (loop_end - loop_start) / 2 / info.rate
        raise AkError(f"loop_crossfade can be at most half of the loop, which is {half:g} s")
    return Region(start, end, loop_start, loop_end, crossfade)


def _trimmed(sound: Sound, info: MediaInfo) -> tuple[int, int]:
    return _frame(sound.trim_start, info, 0), _frame(sound.trim_end, info, info.frames)


def _frame(seconds: float | None, info: MediaInfo, default: int) -> int:
    return default if seconds is None else round(seconds * info.rate)
