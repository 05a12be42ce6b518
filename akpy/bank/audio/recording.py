"""What the reader of each format hands on."""

from typing import Any

from attrs import frozen
from numpy.typing import NDArray

from akpy.model.errors import AkError
from akpy.model.media import MAX_CHANNELS, Marker

EXPORT_AGAIN = "export it again as WAV or FLAC"

MAX_SOURCE_RATE = 1_536_000

#: Of a file, and of its samples once they are decoded. That keeps them within a bank's `MAX_FRAMES`.
MAX_AUDIO_BYTES = 2 << 30

#: Of the chunks in a file, of its markers, and of an Ogg file's damaged pages.
MAX_PARTS = 10_000


class Unreadable(AkError):
    """The message follows the file's name, and has the cause and the cure."""


@frozen
class Loop:
    start: int
    end: int  # the frame after the last
    forward: bool = True


@frozen(kw_only=True, eq=False)
class Recording:
    """A file as it is stored: its markers and loop may lie anywhere, and its rate may be any."""

    samples: NDArray[Any]  # int16 or float32, of shape (frames, channels)
    rate: int
    speakers: tuple[str, ...]
    markers: tuple[Marker, ...] = ()
    loop: Loop | None = None
    incomplete: bool = False
    padded: bool = False


def check_format(channels: int, rate: float) -> None:
    if channels > MAX_CHANNELS:
        raise Unreadable(f"has {channels} channels; mix it down to at most {MAX_CHANNELS} (7.1)")
    if channels < 1:
        raise Unreadable(f"claims to have no channels; {EXPORT_AGAIN}")
    if not 1 <= rate <= MAX_SOURCE_RATE:
        raise Unreadable(f"claims a sample rate of {rate:g} Hz; {EXPORT_AGAIN}")


def check_size(size: int) -> None:
    if size > MAX_AUDIO_BYTES:
        raise Unreadable(f"holds more than {MAX_AUDIO_BYTES >> 30} GiB of audio; split it")


def check_count(count: int, parts: str) -> None:
    if count > MAX_PARTS:
        raise Unreadable(f"has more than {MAX_PARTS:,} {parts}; {EXPORT_AGAIN}, with fewer")


def label(data: bytes) -> str:
    """Decode text from a format that names no encoding. Editors write UTF-8 or Windows' own."""
    data = data.partition(b"\0")[0]
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
