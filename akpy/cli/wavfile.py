"""Writes a WAV file of any length in bounded memory, and puts it in place only when it is whole."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from akpy.model.errors import AkError
from akpy.replacing import replacing

#: The format counts bytes in 32 bits, and its header needs some of them.
MOST_BYTES = 2**32 - 4096


def write_wav(path: Path, blocks: Iterable[NDArray[np.float32]], rate: int, channels: int) -> int:
    """Write 32-bit floats, and return the count of frames."""
    if path.suffix.lower() != ".wav":
        raise AkError(f"{path} would be a WAV file; give it a name that ends in .wav")
    frames = 0
    try:
        with (
            replacing(path) as draft,
            soundfile.SoundFile(draft, "w", rate, channels, "FLOAT", format="WAV") as file,
        ):
            for block in blocks:
                frames += len(block)
                if frames * channels * block.itemsize > MOST_BYTES:
                    raise AkError(f"{path} would pass the 4 GiB that a WAV file holds; lower --seconds")
                file.write(block)
    except (OSError, soundfile.SoundFileError) as error:
        cause = getattr(error, "strerror", None) or error
        raise AkError(f"cannot write {path}: {cause}; name a file in a writable folder with room") from None
    return frames
