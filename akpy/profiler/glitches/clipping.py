"""Clipping: samples beyond full scale, and waves whose tops are cut flat, at whatever level."""

import math

import numpy as np
from scipy.ndimage import maximum_filter1d

from akpy.profiler.glitches.track import (
    CELL,
    LONGEST_SECONDS,
    Frames,
    Mask,
    Spans,
    Track,
    only,
    runs,
    together,
)

_QUIETEST_CEILING = 10 ** (-30 / 20)

#: No sample passes a ceiling for this long on either side.
_CEILING_SECONDS = 0.02


def find_clipping(track: Track) -> Spans:
    starts, ends = tops = only(track.plateaus, track.magnitudes[track.plateaus[0]] >= _QUIETEST_CEILING)
    top = track.at(starts)
    before, after = track.before(starts, 3), track.after(ends, 3)
    entry, leaving = np.abs(top - before[:, 0]), np.abs(top - after[:, 0])
    # Rounding flattens the crest of a slow wave too, but that is reached one step at a time.
    descent = np.maximum(np.abs(top - before[:, 1]), np.abs(top - after[:, 1]))
    is_cut = (np.maximum(entry, leaving) > 4 * track.step) | (descent > 10 * track.step)
    is_square = (before[:, 0] == before[:, 1]) & (after[:, 0] == after[:, 1]) & (entry >= np.abs(top))
    is_full = np.abs(top) >= 1 - 1.5 * track.step
    is_stuck = ends - starts > track.frames(LONGEST_SECONDS)
    # A held sample ends in a leap.
    is_left_smoothly = leaving < 4 * np.abs(np.diff(after)).max(axis=1)
    is_lower = ~is_full & ~is_stuck & is_cut & is_left_smoothly & (ends - starts > 3)
    if is_lower.any():
        is_lower &= _is_ceiling(track, starts)
    is_clipped = (is_full & (is_stuck | (~is_square & (is_cut | _outlasts_a_crest(track, tops))))) | is_lower
    return together(only(tops, is_clipped), runs(track.magnitudes > 1))


def _outlasts_a_crest(track: Track, tops: Spans) -> Mask:
    """Whether a top is flat for longer than that of a full-scale sine of 20 Hz, once it is rounded."""
    return tops[1] - tops[0] > 2 + track.rate * math.sqrt(4 * track.step) / (20 * math.pi)


def _is_ceiling(track: Track, frames: Frames) -> Mask:
    cells = track.samples.reshape(-1, CELL)
    width = 2 * (track.frames(_CEILING_SECONDS) // CELL) + 3
    highest, lowest = (
        maximum_filter1d((sign * cells).max(axis=1), width)[frames // CELL] for sign in (1, -1)
    )
    top = track.samples[frames]
    is_ceiling: Mask = np.abs(top) >= np.where(top > 0, highest, lowest)
    return is_ceiling
