"""Dropouts: the signal stands still, though sound was going on before and goes on after."""

import numpy as np

from akpy.profiler.glitches.track import (
    LONGEST_SECONDS,
    Mask,
    Spans,
    Track,
    Values,
    only,
    rms,
    runs,
    together,
    touching,
)

#: Anything shorter is heard as a click. Faint sound often stays under a noise floor for a little longer.
_FEWEST_FRAMES, _FEWEST_NOISY_FRAMES = 16, 60

#: A pause between sounds is hardly ever shorter, so less proof is needed up to this length.
_SHORT_SECONDS, _SHORT_FRAMES = 0.025, 512

#: The shortest rest and the longest burst of a sound that is switched on and off.
_REST_SECONDS, _BURST_SECONDS = 0.06, 0.4

#: The peaks of plain dither, and of shaped dither or a converter's hiss, in steps of 16 bits.
_NOISE_FLOORS = (2.5 * 2**-15, 12.5 * 2**-15)

_SIDE_FRAMES, _EDGE_FRAMES = 96, 6
_QUIETEST_SIDE = 10 ** (-76 / 20)
_QUIETEST_SIDE_OF_A_LONG_GAP = 10 ** (-66 / 20)


def find_dropouts(track: Track, clipping: Spans) -> Spans:
    flats = only(track.plateaus, track.plateaus[1] - track.plateaus[0] >= _FEWEST_FRAMES)
    found = _interruptions(track, only(flats, ~touching(flats, clipping, -1)), 0)
    for floor in _NOISE_FLOORS:
        more = _interruptions(track, runs(track.magnitudes <= max(floor, track.step)), max(floor, track.step))
        found = together(found, only(more, ~touching(more, found, 0)))
    return found


def _interruptions(track: Track, gaps: Spans, floor: float) -> Spans:
    gaps = _without_rhythm(track, gaps)
    lengths = gaps[1] - gaps[0]
    fewest = _FEWEST_NOISY_FRAMES if floor else _FEWEST_FRAMES
    starts, ends = gaps = only(gaps, (lengths >= fewest) & (lengths <= track.frames(LONGEST_SECONDS)))
    # A slow or faint wave also stands still, but creeps in and out. It is told here, where that is cheap.
    rest = track.at(starts) if floor == 0 else np.zeros(len(starts))
    edges = np.hstack([track.before(starts, 2), track.after(ends, 2)]) - rest[:, None]
    edges[rest != 0, 1::2] = 0
    leaps = np.abs(edges).max(axis=1) > max(3 * floor, 4 * track.step)
    starts, ends = gaps = only(gaps, leaps)
    rest = rest[leaps, None]
    before, after = track.before(starts, _SIDE_FRAMES) - rest, track.after(ends, _SIDE_FRAMES) - rest

    level_before, level_after = rms(before), rms(after)
    quieter, louder = np.minimum(level_before, level_after), np.maximum(level_before, level_after)
    is_in_sound = (quieter > max(_QUIETEST_SIDE, 1.5 * floor, 2.5 * track.step)) & ~_is_stepped(
        before, after, floor
    )
    is_cut, is_resumed = _is_sheer(before), _is_sheer(after)
    is_alike = louder < 4 * quieter
    is_short = ends - starts <= max(track.frames(_SHORT_SECONDS), _SHORT_FRAMES)
    # A beep starts from zero, whereas a sound that went on unheard comes back in the middle of a wave.
    is_mid_wave = np.abs([after[:, 0], 2 * after[:, 0] - after[:, 1]]).min(axis=0) > 0.02 * level_after
    is_sure = ~is_short & is_cut & is_mid_wave
    is_sure[is_sure] = _is_level_kept(track, only(gaps, is_sure))
    is_likely = is_cut | (is_resumed & is_alike) | (np.abs(rest[:, 0]) > 2 * track.step)
    return only(gaps, is_in_sound & np.where(is_short, is_likely, is_sure))


def _is_level_kept(track: Track, gaps: Spans) -> Mask:
    frames = track.frames(_SHORT_SECONDS)
    levels = np.std([track.before(gaps[0], frames), track.after(gaps[1], frames)], axis=2)
    is_kept: Mask = levels.min(axis=0) > np.maximum(levels.max(axis=0) / 4, _QUIETEST_SIDE_OF_A_LONG_GAP)
    return is_kept


def _without_rhythm(track: Track, gaps: Spans) -> Spans:
    """Leave out long gaps with little sound between them: that is sound in bursts."""
    (long,) = np.nonzero(gaps[1] - gaps[0] > track.frames(_REST_SECONDS))
    starts, ends = gaps[0][long], gaps[1][long]
    bursts = np.concatenate([[np.inf], starts[1:] - ends[:-1], [np.inf]])[: len(long) + 1]
    enough = np.minimum(2 * (ends - starts), track.frames(_BURST_SECONDS))
    wanted = np.ones(len(gaps[0]), bool)
    wanted[long] = np.minimum(bursts[:-1], bursts[1:]) > enough
    return only(gaps, wanted)


def _is_sheer(side: Values) -> Mask:
    """Whether the sound keeps its level, or its slope, right up to the gap. A fade keeps neither."""
    slopes = np.diff(side)
    keeps_level = rms(side[:, :_EDGE_FRAMES]) > 0.25 * rms(side)
    return keeps_level | (rms(slopes[:, :_EDGE_FRAMES]) > 0.6 * rms(slopes))


def _is_stepped(before: Values, after: Values, floor: float) -> Mask:
    """Whether the wave is made of flat steps anyway, as a square wave is."""
    moves = np.abs(np.hstack([np.diff(before), np.diff(after)]))
    is_mostly_flat = np.mean(moves <= floor, axis=1) > 0.8
    size = np.maximum(np.abs(before[:, 0]), np.abs(after[:, 0]))
    is_stepped: Mask = is_mostly_flat & (np.abs(before[:, 0] - after[:, 0]) <= 0.05 * size)
    is_stepped &= np.ptp(before[:, :8], axis=1) <= 2 * floor
    return is_stepped
