"""Runs the detectors along a recording, and gives each glitch one name."""

from collections.abc import Callable, Iterator

import numpy as np
from attrs import frozen

from akpy.profiler.glitches.clicks import find_clicks
from akpy.profiler.glitches.clipping import find_clipping
from akpy.profiler.glitches.dropouts import find_dropouts
from akpy.profiler.glitches.recording import Recording
from akpy.profiler.glitches.repeats import find_repeats
from akpy.profiler.glitches.track import CELL, Samples, Spans, Track, joined, only, reach, together, touching

KINDS = ("dropout", "click", "repeat", "clipping")

_CHUNK_SAMPLES = 2**21
_CLIPPING_GAP_SECONDS = 0.05

#: What stands in for NaN, infinity and other wild values: beyond full scale, and safe to compute with.
_WILD = 4.0


@frozen(order=True)
class Glitch:
    """`channels` count from 0."""

    frame: int
    frames: int
    kind: str
    channels: tuple[int, ...]


def time_text(frame: int, rate: int) -> str:
    seconds, milliseconds = divmod(frame * 1000 // rate, 1000)
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds:03}"


def scan(
    recording: Recording, progress: Callable[[int], object] | None = None, chunk_frames: int | None = None
) -> list[Glitch]:
    """Return the glitches in order of time. `progress` is told how many frames have been read."""
    margin = reach(recording.rate)
    chunk = chunk_frames or max(_CHUNK_SAMPLES // recording.channels, 4 * margin)
    chunk += -chunk % CELL
    gaps = {**dict.fromkeys(KINDS, 0), "click": CELL}
    gaps["clipping"] = round(_CLIPPING_GAP_SECONDS * recording.rate)
    none = np.empty(0, np.intp)
    found = [{kind: [(none, none)] for kind in KINDS} for _ in range(recording.channels)]
    for origin, window in _windows(recording, chunk, margin):
        for samples, lists in zip(window, found, strict=True):
            track = Track(samples, recording.rate, recording.step)
            for kind, (starts, ends) in _detect(track, margin, len(samples) - margin).items():
                if len(starts):
                    lists[kind].append(joined((starts + origin, ends + origin), gaps[kind]))
        if progress:
            progress(recording.position)
    channels = [{kind: together(*lists[kind]) for kind in KINDS} for lists in found]
    # The edges of the other kinds are leaps too, and a click at either end is just where the file was cut.
    ends = np.array([0, recording.position])
    for spans in channels:
        explained = together((ends, ends), *(spans[kind] for kind in KINDS if kind != "click"))
        spans["click"] = only(spans["click"], ~touching(spans["click"], explained, CELL // 2))
        spans["dropout"] = only(spans["dropout"], ~touching(spans["dropout"], (ends, ends), 0))
        spans["repeat"] = only(spans["repeat"], ~touching(spans["repeat"], spans["dropout"], -1))
        spans["clipping"] = (spans["clipping"][0].clip(0), spans["clipping"][1].clip(0, recording.position))
    return sorted(
        glitch for kind in KINDS for glitch in _merged(kind, [spans[kind] for spans in channels], gaps[kind])
    )


def _windows(recording: Recording, chunk: int, margin: int) -> Iterator[tuple[int, Samples]]:
    """Yield each chunk with a margin on both sides, and its first frame. Silence pads the ends."""
    origin, window = -margin, np.zeros((recording.channels, margin), np.float32)
    fresh = recording.read(chunk + margin, start=0)
    while origin + margin < recording.position:
        left = min(chunk, recording.position - origin - margin)
        kept, window = window, np.zeros((recording.channels, left + -left % CELL + 2 * margin), np.float32)
        window[:, : kept.shape[1]] = kept
        window[:, kept.shape[1] :][:, : fresh.shape[1]] = fresh
        if not -_WILD <= window.min() <= window.max() <= _WILD:
            np.nan_to_num(window, copy=False, nan=_WILD).clip(-_WILD, _WILD, out=window)
        yield origin, window
        origin, window, fresh = origin + chunk, window[:, chunk:], recording.read(chunk)


def _detect(track: Track, low: int, high: int) -> dict[str, Spans]:
    """Return what starts from `low` up to `high`. Clipping can last for ever, so it is cut there instead."""
    clipping = find_clipping(track)
    dropouts = find_dropouts(track, clipping)
    found = {"dropout": dropouts, "click": find_clicks(track), "repeat": find_repeats(track)}
    found = {kind: only(spans, (low <= spans[0]) & (spans[0] < high)) for kind, spans in found.items()}
    starts, ends = clipping[0].clip(low, high), clipping[1].clip(low, high)
    return found | {"clipping": only((starts, ends), starts < ends)}


def _merged(kind: str, channels: list[Spans], gap: int) -> Iterator[Glitch]:
    spans = joined(together(*channels), gap)
    is_in = np.transpose([touching(spans, each, 0) for each in channels])
    for start, end, row in zip(*spans, is_in, strict=True):
        yield Glitch(int(start), int(end - start), kind, tuple(np.flatnonzero(row).tolist()))
