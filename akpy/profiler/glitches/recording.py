"""Reads a recording piece by piece, also one whose recorder died before it finished the header."""

import io
import re
import struct
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np
import soundfile
from numpy.typing import NDArray

from akpy.model.errors import AkError

_BYTES = {"PCM_U8": 1, "ULAW": 1, "ALAW": 1, "PCM_16": 2, "PCM_24": 3, "PCM_32": 4, "FLOAT": 4, "DOUBLE": 8}

#: The distance between neighbouring sample values, at its widest. Finer formats count as 16 bits, as
#: they often hold what was once 16 bits.
_STEPS = {"PCM_U8": 2**-7, "PCM_S8": 2**-7, "DPCM_8": 2**-7, "ULAW": 2**-5, "ALAW": 2**-5}
_FINEST_STEP = 2**-15


class _Sequential(soundfile.SoundFile):  # type: ignore[misc]
    """soundfile seeks after each read of a seekable file, which makes the MP3 decoder click."""

    def seekable(self) -> bool:
        return False


class _Tail(io.RawIOBase):
    """A file from an offset on."""

    def __init__(self, file: BinaryIO, offset: int) -> None:
        self._file, self._offset = file, offset
        self.read = file.read  # type: ignore[method-assign]
        self.readinto = file.readinto  # type: ignore[method-assign, attr-defined]
        self.seek(0)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset + (self._offset if whence == io.SEEK_SET else 0), whence) - self._offset


class Recording:
    """An open audio file. `is_unfinished` says that it holds more audio than its header admits."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with ExitStack() as stack:
            try:
                raw = stack.enter_context(path.open("rb"))
                file = stack.enter_context(_Sequential(path))
                start = _start_of_unfinished_audio(raw, file)
            except OSError as error:
                raise AkError(f"cannot read {path}: {error.strerror or error}; name an audio file") from None
            except (soundfile.SoundFileError, TypeError):
                raise AkError(
                    f"{path} is not audio that can be read; name a WAV, W64, AIFF, FLAC, Ogg or MP3 file"
                ) from None
            if start is not None:
                layout = (file.samplerate, file.channels, file.subtype, "LITTLE", "RAW")
                file = stack.enter_context(_Sequential(_Tail(raw, start), "r", *layout))
            self._file, self._resources = file, stack.pop_all()
        self.is_unfinished = start is not None
        self.rate: int = file.samplerate
        self.channels: int = file.channels
        self.frames: int = file.frames
        self.step = _STEPS.get(file.subtype, _FINEST_STEP)
        self.position = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def read(self, frames: int, start: int | None = None) -> NDArray[np.float32]:
        """Return a row for each channel, shorter than `frames` only at the end."""
        try:
            if start is not None and start != self.position:
                self.position = self._file.seek(start)
            samples: NDArray[np.float32] = self._file.read(frames, "float32", always_2d=True)
        except soundfile.SoundFileError as error:
            raise AkError(
                f"{self.path} is damaged or cut short somewhere after {self.position / self.rate:.0f} s "
                f"({error}); convert what is left of it to WAV"
            ) from None
        self.position += len(samples)
        if len(samples) < frames:
            # The length in a header can be a guess.
            self.frames = self.position
        return samples.T


def _start_of_unfinished_audio(raw: BinaryIO, file: soundfile.SoundFile) -> int | None:
    """Return where a WAV file's audio starts, if what follows its stated end is more audio."""
    if raw.read(12)[:4] not in (b"RIFF", b"RF64") or file.subtype not in _BYTES:
        return None
    while len(header := raw.read(8)) == 8:
        name, size = struct.unpack("<4sI", header)
        if name == b"data":
            start, total = raw.tell(), raw.seek(0, io.SEEK_END)
            frame_size = file.channels * _BYTES[file.subtype]
            size = size if size < 2**32 - 1 else file.frames * frame_size
            end = raw.seek(start + size + size % 2)
            return None if total - end < max(frame_size, 8) or _is_metadata(raw, total - end) else start
        raw.seek(size + size % 2, io.SEEK_CUR)
    return None


def _is_metadata(raw: BinaryIO, room: int) -> bool:
    name, size = struct.unpack("<4sI", raw.read(8))
    return name[:3] in (b"ID3", b"TAG") or (bool(re.fullmatch(rb"[\w ]{4}", name)) and size <= room)
