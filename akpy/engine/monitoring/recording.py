"""Writes the mixer's output to a file while it plays."""

import logging
import struct
import threading
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from akpy.mixer.state import Mixer
from akpy.mixer.tapes import TapeHost
from akpy.model.errors import AkError

_PERIOD_SECONDS = 0.2
_LARGEST_RIFF = 0xFFFF_FFFF
_FLOAT_GUID = bytes.fromhex("0300000000001000800000aa00389b71")
_SPEAKER_MASKS = {1: 0x4, 2: 0x3, 4: 0x33, 6: 0x3F, 8: 0x63F}

_logger = logging.getLogger("akpy")


class Recording:
    """The engine's output on its way into a file. Frames that were lost are silence there."""

    def __init__(self, path: Path, tape: TapeHost, state: Mixer, offline: bool) -> None:
        kinds: dict[str, type[_Wav | _Flac]] = {".wav": _Wav, ".flac": _Flac}
        if path.suffix.lower() not in kinds:
            raise AkError(f"cannot record to {path}; give a name that ends in .wav or .flac")
        try:
            self._file = kinds[path.suffix.lower()](path, int(state.sample_rate), state.channels)
        except (OSError, RuntimeError) as error:
            raise _cannot_write(path, error) from None
        self.path, self._tape, self._block_size, self._channels = path, tape, state.block_size, state.channels
        #: The engine's frame at which the file begins, once it has any.
        self.first_frame: int | None = None
        self.frames = self.lost_frames = 0
        self.is_closed = False
        self._lost_before = tape.lost
        self._fault: AkError | None = None
        self._lock, self._closing = threading.RLock(), threading.Event()
        tape.switch(True)
        if not offline:
            threading.Thread(target=self._run, name="akpy recorder", daemon=True).start()

    def close(self) -> None:
        """Write the rest. It raises if writing failed at any time."""
        self.finish()
        fault, self._fault = self._fault, None
        if fault:
            raise fault

    def finish(self) -> None:
        with self._lock:
            if not self.is_closed:
                self._tape.switch(False)
                self.write(is_last=True)

    def write(self, is_last: bool = False) -> None:
        with self._lock:
            if self.is_closed:
                return
            try:
                try:
                    self._write_blocks(self._tape.read())
                    if is_last:
                        self._skip(
                            (self._tape.lost - self._lost_before) * self._block_size - self.lost_frames
                        )
                except BaseException:
                    is_last = True
                    raise
                finally:
                    if is_last:
                        self._end()
            except (OSError, RuntimeError) as error:
                self._fault = _cannot_write(self.path, error)
                _logger.error("%s", self._fault)

    def _end(self) -> None:
        self._tape.switch(False)
        self.is_closed = True
        self._closing.set()
        self._file.close()

    def _write_blocks(self, blocks: NDArray[Any]) -> None:
        gaps = np.flatnonzero(np.diff(blocks["frame"]) != self._block_size) + 1
        for run in np.split(blocks, gaps) if len(blocks) else ():
            frame = int(run["frame"][0])
            self.first_frame = frame if self.first_frame is None else self.first_frame
            self._skip(frame - self.first_frame - self.frames)
            self._file.write(run["samples"].reshape(-1, self._channels))
            self.frames += len(run) * self._block_size

    def _skip(self, frames: int) -> None:
        for _ in range(frames // self._block_size):
            self._file.write(np.zeros((self._block_size, self._channels), np.float32))
            self.frames += self._block_size
            self.lost_frames += self._block_size

    def _run(self) -> None:
        while not self._closing.wait(_PERIOD_SECONDS):
            self.write()


class OutputRecording:
    """What `Engine.record_output` returns. As a context manager, it closes at the end."""

    __slots__ = ("_recording",)

    def __init__(self, recording: Recording) -> None:
        self._recording = recording

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def path(self) -> Path:
        """The file that is written."""
        return self._recording.path

    @property
    def first_frame(self) -> int | None:
        """The engine's frame at which the file begins, or None while it is empty."""
        return self._recording.first_frame

    @property
    def frames(self) -> int:
        """How many have been written."""
        return self._recording.frames

    @property
    def lost_frames(self) -> int:
        """How many of those are silence, because the disk fell behind."""
        return self._recording.lost_frames

    def close(self) -> None:
        """Write the rest. It raises if writing failed at any time."""
        self._recording.close()


class _Wav:
    """32-bit floats, whose header is true after each write. Beyond 4 GB it becomes RF64."""

    def __init__(self, path: Path, rate: int, channels: int) -> None:
        self._file = path.open("wb")
        self._rate, self._channels, self._size = rate, channels, 0
        self._file.write(self._header())

    def write(self, samples: NDArray[np.float32]) -> None:
        self._size += self._file.write(samples.astype("<f4").tobytes())
        self._file.seek(0)
        self._file.write(self._header())
        self._file.seek(0, 2)

    def close(self) -> None:
        self._file.close()

    def _header(self) -> bytes:
        width, mask = 4 * self._channels, _SPEAKER_MASKS[self._channels]
        form = (0xFFFE, self._channels, self._rate, self._rate * width, width, 32, 22, 32, mask, _FLOAT_GUID)
        whole = 96 + self._size
        is_large = whole > _LARGEST_RIFF
        return b"".join(
            (
                struct.pack("<4sI4s", b"RF64" if is_large else b"RIFF", min(whole, _LARGEST_RIFF), b"WAVE"),
                struct.pack("<4sI", b"ds64" if is_large else b"JUNK", 28),
                struct.pack("<QQQI", whole, self._size, self._size // width, 0),
                struct.pack("<4sIHHIIHHHHI16s", b"fmt ", 40, *form),
                struct.pack("<4sI", b"data", _LARGEST_RIFF if is_large else self._size),
            )
        )


class _Flac:
    """24 bits, the most that FLAC readers take, and so clipped at full scale."""

    def __init__(self, path: Path, rate: int, channels: int) -> None:
        import soundfile

        path.open("wb").close()  # its error says why, and libsndfile's does not
        self._file = soundfile.SoundFile(path, "w", rate, channels, "PCM_24", format="FLAC")

    def write(self, samples: NDArray[np.float32]) -> None:
        whole = np.clip(np.rint(samples * 2.0**23), -(2**23), 2**23 - 1).astype(np.int32)
        self._file.write(whole << 8)

    def close(self) -> None:
        self._file.close()


def _cannot_write(path: Path, error: Exception) -> AkError:
    reason = getattr(error, "strerror", None) or error
    return AkError(f"cannot record to {path} ({reason}); choose a folder that exists and has room")
