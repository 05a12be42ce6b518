"""From the bytes of any audio file to the media that a bank stores."""

import io
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from akpy.bank.audio import aiff, flac, mp3, ogg, wav
from akpy.bank.audio.recording import EXPORT_AGAIN, Loop, Recording, Unreadable, check_count, check_size
from akpy.bank.container import LFS_POINTER
from akpy.bank.media import Flaws, is_playable
from akpy.bank.placeholders import is_placeholder
from akpy.model.media import MAX_RATE, SPEAKERS, Marker, Media, MediaInfo

#: Raise this whenever audio comes to decode or encode differently, so that builds stop reusing old results.
REVISION = 1


def read_file(path: str | Path) -> bytes:
    """Raises `Unreadable` for a file that is too large, before any of it is in memory."""
    with io.FileIO(path) as file:
        check_size(os.fstat(file.fileno()).st_size)
        return file.readall()


def decode(data: bytes, highest_rate: int = MAX_RATE) -> tuple[Media, Flaws]:
    """Decode a whole file, or raise `Unreadable`. One above `highest_rate` is converted to `MAX_RATE`."""
    recording = read(data)
    frames = len(recording.samples)
    if not frames:
        raise Unreadable(
            f"{'is cut off before any' if recording.incomplete else 'holds no'} audio; {EXPORT_AGAIN}"
        )
    check_size(recording.samples.nbytes)
    check_count(len(recording.markers), "markers")
    _check_levels(recording.samples)

    speakers = tuple(sorted(recording.speakers, key=SPEAKERS.index))
    samples = np.empty((len(speakers), frames), recording.samples.dtype)
    for channel, speaker in zip(samples, speakers, strict=True):
        channel[:] = recording.samples[:, recording.speakers.index(speaker)]
    loop, loop_flaw = _usable_loop(recording.loop, frames)
    media = Media(MediaInfo(recording.rate, frames, speakers, _markers(recording), loop), samples)

    if recording.rate > highest_rate:
        # Importing scipy takes longer than most builds do.
        from akpy.bank.audio.resample import to_max_rate

        media = to_max_rate(media)
        _check_levels(media.samples)
    return media, Flaws(recording.incomplete, recording.padded, loop_flaw, placeholder=is_placeholder(data))


def read(data: bytes) -> Recording:
    """Read a file as it is stored. Its content decides the format, whatever it is called."""
    if not data:
        raise Unreadable(f"is an empty file; {EXPORT_AGAIN}")
    if data.startswith(LFS_POINTER):
        raise Unreadable("is a Git LFS pointer, not the audio itself; fetch it with `git lfs pull`")
    data = _without_id3(data)
    if data[:4] in (b"RIFF", b"RIFX", b"RF64", b"BW64") and b"WAVE".startswith(data[8:12]):
        return wav.read(data)
    if data[:4] == b"FORM" and b"AIF".startswith(data[8:11]):
        return aiff.read(data)
    if data[:4] == b"fLaC":
        return flac.read(data)
    if data[:4] == b"OggS":
        return ogg.read(data)
    if data[4:8] == b"ftyp" or data[:2] in (b"\xff\xf1", b"\xff\xf9", b"\xff\xf0", b"\xff\xf8"):
        raise Unreadable("is AAC or MP4 audio, which akpy does not read; export it as WAV or FLAC")
    if mp3.is_mp3(data):
        return mp3.read(data)
    raise Unreadable(f"is not WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3; {EXPORT_AGAIN}")


def _without_id3(data: bytes) -> bytes:
    at = 0
    while data.startswith(b"ID3", at) and at + 10 <= len(data):
        size = sum((byte & 0x7F) << 7 * i for i, byte in enumerate(reversed(data[at + 6 : at + 10])))
        footer = 10 if data[at + 5] & 0x10 else 0
        at += 10 + size + footer
    return data[at:].lstrip(b"\0") if at else data


def _check_levels(samples: NDArray[Any]) -> None:
    if not is_playable(samples):
        raise Unreadable(
            "has samples that are NaN or infinite, or over +90 dB; "
            "find the effect that made them, and export it again"
        )


def _markers(recording: Recording) -> tuple[Marker, ...]:
    """Keep the markers that playing can reach. One at the very end goes onto the last frame."""
    frames = len(recording.samples)
    inside = (
        Marker(min(mark.frame, frames - 1), mark.name) for mark in recording.markers if mark.frame <= frames
    )
    return tuple(sorted(inside, key=lambda marker: marker.frame))


def _usable_loop(loop: Loop | None, frames: int) -> tuple[tuple[int, int] | None, str | None]:
    """Return the loop, or else the reason why it cannot be played."""
    if loop is None:
        return None, None
    # Programs disagree on whether the end is inclusive, so one frame too many means the file's end.
    end = frames if loop.end == frames + 1 else loop.end
    if end - loop.start < 2:
        return None, "they enclose no audio"
    if end > frames:
        return None, "they lie past the end of the audio"
    if not loop.forward:
        return None, "they ask for playing backwards"
    return (loop.start, end), None
