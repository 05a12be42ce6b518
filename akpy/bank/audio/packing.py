"""Encoding audio into the blocks of `akpy.bank.blocks`."""

import io
from typing import Any, NamedTuple

import numpy as np
import soundfile
from numpy.typing import NDArray

from akpy.bank.audio import ogg
from akpy.bank.audio.recording import Unreadable
from akpy.bank.blocks import BLOCK_FRAMES, EDGE_FRAMES, MARGIN_FRAMES, channel_groups, join_block
from akpy.model.media import MAX_RATE, Media
from akpy.model.storage import Codec, Storage

# A codec is told the next rate that it knows. The samples stay as they are, and the bank has the true rate.
_MP3_RATES = (8_000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000)
_OPUS_RATES = (8_000, 12_000, 16_000, 24_000, 48_000)

# For each channel: what `quality` spans, and what libsndfile's compression level does.
_OPUS_KBPS = 16, 144
_OPUS_LEVEL_KBPS = 6, 256

_WORST_MP3_LEVEL = 0.9  # LAME's V9


class _Format(NamedTuple):
    rate: int
    container: str
    subtype: str
    level: float | None = None
    bitrate_mode: str | None = None


def pack(media: Media, storage: Storage) -> list[bytes]:
    """Return the preamble, and then the blocks."""
    samples = media.samples
    starts = range(0, media.info.frames, BLOCK_FRAMES)
    if storage.codec is Codec.PCM:
        return [b"", *(samples[:, start : start + BLOCK_FRAMES].tobytes() for start in starts)]

    format_ = _format_of(media, storage)
    edges, parts = [], []
    for start in starts:
        end = min(start + BLOCK_FRAMES, media.info.frames)
        if storage.codec is Codec.FLAC:
            block = samples[:, start:end]
            audio = block if block.dtype == np.int16 else _quantised(block, 24).astype(np.int32) << 8
            edges.append(b"")
        else:
            audio = _with_margins(samples, start, end)
            edges.append(_edges(audio[:, MARGIN_FRAMES:-MARGIN_FRAMES]))
        parts.append([_encode(audio[group], format_) for group in channel_groups(len(samples))])

    # Vorbis begins each file with the same 4 kB of code books.
    preamble = _common_start([part for block_parts in parts for part in block_parts])
    shortened = ([part[len(preamble) :] for part in block_parts] for block_parts in parts)
    return [preamble, *map(join_block, edges, shortened)]


def would_clip(media: Media, storage: Storage) -> bool:
    """Only `pcm` holds floats beyond full scale."""
    samples = media.samples
    if storage.codec is Codec.PCM or samples.dtype == np.int16:
        return False
    return bool(samples.max() > 1 or samples.min() < -1)


def _common_start(parts: list[bytes]) -> bytes:
    first, last = min(parts), max(parts)
    size = min(len(first), len(last))
    differing = np.flatnonzero(np.frombuffer(first, np.uint8, size) != np.frombuffer(last, np.uint8, size))
    return first[: differing[0] if len(differing) else size]


def _format_of(media: Media, storage: Storage) -> _Format:
    rate, quality = media.info.rate, storage.quality
    match storage.codec:
        case Codec.VORBIS:
            return _Format(_next_rate(rate, _MP3_RATES), "OGG", "VORBIS", 1 - quality)
        case Codec.OPUS:
            (low, high), (lowest, highest) = _OPUS_KBPS, _OPUS_LEVEL_KBPS
            level = (highest - low * (high / low) ** quality) / (highest - lowest)
            return _Format(_next_rate(rate, _OPUS_RATES), "OGG", "OPUS", level)
        case Codec.MP3:
            level = (1 - quality) * _WORST_MP3_LEVEL
            return _Format(_next_rate(rate, _MP3_RATES), "MP3", "MPEG_LAYER_III", level, "VARIABLE")
    return _Format(MAX_RATE, "FLAC", "PCM_16" if media.samples.dtype == np.int16 else "PCM_24")


def _next_rate(rate: int, known: tuple[int, ...]) -> int:
    return next(other for other in known if other >= rate)


def _with_margins(samples: NDArray[Any], start: int, end: int) -> NDArray[np.float32]:
    """Mirror the audio at the file's ends. Silence there would be a transient that is not in the sound."""
    first, last = max(start - MARGIN_FRAMES, 0), min(end + MARGIN_FRAMES, samples.shape[1])
    lacking = MARGIN_FRAMES - (start - first), MARGIN_FRAMES - (last - end)
    audio = np.pad(samples[:, first:last], ((0, 0), lacking), mode="reflect").astype(np.float32)
    return audio / np.float32(32768) if samples.dtype == np.int16 else audio.clip(-1, 1)


def _edges(block: NDArray[np.float32]) -> bytes:
    ends = np.stack([block[:, :EDGE_FRAMES], block[:, -EDGE_FRAMES:]], axis=1)
    return _quantised(ends, 16).astype("<i2").tobytes()


def _quantised(samples: NDArray[Any], bits: int) -> NDArray[Any]:
    scale = 2 ** (bits - 1)
    steps: NDArray[Any] = np.rint(samples.clip(-1, 1) * scale)
    return steps.clip(max=scale - 1)


def _encode(audio: NDArray[Any], format_: _Format) -> bytes:
    file = io.BytesIO()
    try:
        soundfile.write(
            file,
            audio.T,
            format_.rate,
            format_.subtype,
            format=format_.container,
            compression_level=format_.level,
            bitrate_mode=format_.bitrate_mode,
        )
    except (soundfile.SoundFileError, ValueError) as error:
        raise Unreadable(
            f"cannot be encoded by libsndfile {soundfile.__libsndfile_version__} ({error}); "
            "choose another codec, or install soundfile from its wheel, which has them all"
        ) from None
    return ogg.repeatable(file.getvalue()) if format_.container == "OGG" else file.getvalue()
