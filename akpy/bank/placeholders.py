"""Silent WAV files that stand in for missing audio, and that a build can tell from the real thing."""

import struct

#: Low, as there is nothing to hear: a minute takes 60 kB, and times still fall on their millisecond.
RATE = 1000

_MARK = struct.pack("<4sI12s", b"akpy", 12, b"placeholder")


def placeholder(frames: int) -> bytes:
    frames += frames % 2  # a chunk's size is even
    form = struct.pack("<4sIHHIIHH", b"fmt ", 16, 1, 1, RATE, RATE, 1, 8)
    body = b"WAVE" + form + _MARK + struct.pack("<4sI", b"data", frames) + b"\x80" * frames
    return struct.pack("<4sI", b"RIFF", len(body)) + body


def is_placeholder(data: bytes) -> bool:
    return data.startswith(_MARK, 36)
