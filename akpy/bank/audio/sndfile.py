"""Decoding through libsndfile, with no trust in the length that a file declares."""

import io
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray

from akpy.bank.audio.recording import EXPORT_AGAIN, Unreadable, check_format, check_size

_BLOCK_FRAMES = 1 << 16

#: A file that has given this much is believed if it declares too much. Some declare no length at all.
_CREDIBLE_FRAMES = 1 << 22
_NO_LENGTH = 2**63 - 1

_UP_TO_16_BITS = {"PCM_S8", "PCM_U8", "PCM_16", "ULAW", "ALAW", "IMA_ADPCM", "MS_ADPCM", "GSM610", "G721_32"}


class _Sequential(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        # Otherwise soundfile seeks after each read, which makes MP3 glitch and a cut-off FLAC fail.
        return False


def decode_all(data: bytes, format_name: str) -> tuple[NDArray[Any], int]:
    """Return as many frames as decode, and their rate."""
    try:
        file = _Sequential(io.BytesIO(data))
    except soundfile.LibsndfileError as error:
        reason = error.error_string.rstrip(".")
        raise Unreadable(f"is {format_name} that cannot be decoded ({reason}); {EXPORT_AGAIN}") from None
    with file:
        check_format(file.channels, file.samplerate)
        dtype = np.int16 if file.subtype in _UP_TO_16_BITS else np.float32
        blocks = []
        frames = 0
        more = True
        while more:
            block = np.empty((_BLOCK_FRAMES, file.channels), dtype)
            try:
                count = len(file.read(out=block))
                more = count > 0
            except soundfile.LibsndfileError:
                count, more = _frames_before_fault(file, frames), False
            blocks.append(block[:count])
            frames += count
            is_credible = frames > _CREDIBLE_FRAMES and file.frames != _NO_LENGTH
            check_size(max(frames, file.frames * is_credible) * block[0].nbytes)
        return np.concatenate(blocks), file.samplerate


def _frames_before_fault(file: _Sequential, block_start: int) -> int:
    try:
        return max(int(file.tell()) - block_start, 0)
    except soundfile.LibsndfileError:
        return 0
