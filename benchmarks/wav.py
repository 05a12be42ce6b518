"""WAV files of known signals, with markers and loops."""

import io
import struct
from collections.abc import Sequence
from pathlib import Path

import soundfile
from attrs import define
from numpy.typing import ArrayLike


@define(eq=False)
class Wav:
    """Samples with all else that a file can say. A bare array is a float file at 48 kHz."""

    samples: ArrayLike
    rate: int = 48_000
    subtype: str = "FLOAT"
    markers: Sequence[tuple[int, str]] = ()
    loop: tuple[int, int] | None = None

    def write(self, path: Path) -> None:
        # Given a path, soundfile would wait for the disk.
        soundfile.write(file := io.BytesIO(), self.samples, self.rate, self.subtype, format="WAV")
        chunks = b""
        if self.markers:
            cues = (
                struct.pack("<II4sIII", n, 0, b"data", 0, 0, at) for n, (at, _) in enumerate(self.markers)
            )
            labels = (
                _chunk(b"labl", struct.pack("<I", n) + name.encode() + b"\0")
                for n, (_, name) in enumerate(self.markers)
            )
            chunks += _chunk(b"cue ", struct.pack("<I", len(self.markers)) + b"".join(cues))
            chunks += _chunk(b"LIST", b"adtl" + b"".join(labels))
        if self.loop:
            first, end = self.loop
            chunks += _chunk(b"smpl", struct.pack("<15I", *[0] * 7, 1, 0, 0, 0, first, end - 1, 0, 0))
        path.write_bytes(_chunk(b"RIFF", file.getvalue()[8:] + chunks))


def _chunk(tag: bytes, body: bytes) -> bytes:
    return tag + struct.pack("<I", len(body)) + body + b"\0" * (len(body) % 2)
