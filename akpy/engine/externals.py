"""The audio that a game gives for the external sounds of one post."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from akpy.bank.media import LOUDEST
from akpy.engine import arguments
from akpy.engine.catalog import Names
from akpy.engine.clips import Clip
from akpy.engine.paths import LoadedBank
from akpy.engine.routing import OUTPUT_LAYOUTS
from akpy.model.errors import AkError
from akpy.model.media import MAX_FRAMES, Media, MediaInfo
from akpy.model.objects import Sound

#: A file, or samples of shape (frames,) or (frames, channels): alone at the engine's rate, or with their own.
Source = str | os.PathLike[str] | ArrayLike | tuple[ArrayLike, int]

#: Up to this the mixer plays a source as it is. Converting takes scipy, which a frozen game does not have.
_HIGHEST_RATE = 192_000


def clips_for(sources: Mapping[str, Source], bank: LoadedBank, rate: int, channels: int) -> dict[str, Clip]:
    """Read and copy the audio now, on the caller's thread. The result is by the key of the sound."""
    if not isinstance(sources, Mapping):
        raise AkError(
            f"sources must be a dict from the name of an external sound to its audio, not {sources!r}"
        )
    sounds = (each for each in bank.bank.objects.values() if isinstance(each, Sound) and not each.file)
    externals = Names("external sound", ((sound.key, sound) for sound in sounds))
    clips = {}
    for name, source in sources.items():
        sound = externals[name]
        try:
            media = _read(Path(source)) if isinstance(source, str | os.PathLike) else _copy(source, rate)
            clips[sound.key] = Clip(sound, media, rate, channels)
        except (AkError, ValueError) as error:
            raise AkError(f"the source for {sound.key!r} cannot be used: {error}") from None
    return clips


def _read(path: Path) -> Media:
    from akpy.bank.audio import Unreadable, decode, read_file

    try:
        return decode(read_file(path), _HIGHEST_RATE)[0]
    except ImportError:
        raise AkError(f"{path}: its rate is over {_HIGHEST_RATE:,} Hz; export it at a lower one") from None
    except OSError as error:
        raise AkError(f"{path}: {error.strerror}") from None
    except Unreadable as error:
        raise AkError(f"{path}: {error}") from None


def _copy(source: Any, rate: int) -> Media:
    if isinstance(source, tuple) and len(source) == 2 and np.ndim(source[0]):
        source, rate = source[0], arguments.whole_number(source[1], "its rate", 1000, _HIGHEST_RATE)
    samples = np.asarray(source)
    samples = samples[:, None] if samples.ndim == 1 else samples
    if samples.ndim != 2 or samples.shape[1] not in OUTPUT_LAYOUTS or not 0 < len(samples) <= MAX_FRAMES:
        counts = ", ".join(map(str, OUTPUT_LAYOUTS))
        raise AkError(
            f"its shape is {samples.shape}, not (frames,) or (frames, channels) with {counts} channels"
        )
    if samples.dtype != np.int16 and samples.dtype.kind != "f":
        raise AkError(f"its samples are {samples.dtype}; give int16, or floats from -1 to 1")
    if not np.all(np.abs(samples[:, :], dtype=np.float64) <= LOUDEST):
        raise AkError("it holds NaN, infinity or huge values; give floats from -1 to 1")
    planar: Any = np.array(samples.T, np.int16 if samples.dtype == np.int16 else np.float32, order="C")
    return Media(MediaInfo(rate, len(samples), OUTPUT_LAYOUTS[samples.shape[1]]), planar)
