"""Clicks: a leap or a few stray samples that neither the sound before nor the sound after accounts for.

A natural attack surprises only when it is played forwards: backwards, its decay leads up to it. A click
surprises from both sides. A cheap test picks lone spikes, and linear prediction then judges each.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from akpy.profiler.glitches.track import CELL, Frames, Mask, Spans, Track, Values, rms

_SMALLEST = 10 ** (-54 / 20)

#: How many times a click exceeds the worst error of prediction on the way to it.
_SURPRISE = 4.0

_ORDER = 12
_MOST_FRAMES = 20

#: Frames on each side of a spike: those that are looked at, and those in which the click may lie.
_SIDE, _CENTRE = 256, 24

#: Spikes of one size that follow each other within half this time are a buzz, such as a sawtooth.
_BUZZ_SECONDS = 0.07


def find_clicks(track: Track) -> Spans:
    spikes = _lone_spikes(track)
    rows = track.after(spikes - _SIDE, 2 * _SIDE + 1)
    predictors = _predictors(rows)
    first, size_in = _surprise(rows, predictors, track.step)
    from_end, size_out = _surprise(rows[:, ::-1], predictors, track.step)
    starts, ends = spikes - _SIDE + first, spikes + _SIDE + 1 - from_end
    # Both sides agree on the sample at a corner, where a wave starts from zero, so it ends before it starts.
    is_brief = (ends >= starts) & (ends - starts <= _MOST_FRAMES)
    is_click = is_brief & (np.minimum(size_in, size_out) > _SMALLEST) & ~_is_onset(track, starts, ends)
    return starts[is_click], np.maximum(ends, starts + 1)[is_click]


def _lone_spikes(track: Track) -> Frames:
    # The fourth difference leaves little but the top octave, where a click stands out most.
    treble = np.zeros_like(track.samples)
    np.abs(np.diff(track.samples, 4), out=treble[2:-2])
    cells = treble.reshape(-1, CELL)
    # Floats without a sign sort as their bits do, and integers are compared faster.
    peaks = np.maximum.reduceat(treble.view(np.int32), np.arange(0, len(treble), CELL)).view(np.float32)
    near = sliding_window_view(np.pad(peaks, 3), len(peaks))
    is_lone = (peaks > near[2]) & (peaks >= near[4]) & (peaks > 2 * near[[0, 1, 5, 6]].max(axis=0))
    lone = np.flatnonzero(is_lone & (peaks > 2 * _SMALLEST))
    span = track.frames(_BUZZ_SECONDS) // CELL + 1
    sizes = np.pad(np.where(is_lone, peaks, 0), span)
    ratios = sliding_window_view(sizes, 2 * span + 1)[lone] / peaks[lone, None]
    lone = lone[np.sum((ratios > 0.5) & (ratios < 2), axis=1) < 3]
    spikes: Frames = lone * CELL + cells[lone].argmax(axis=1)
    return spikes


def _predictors(rows: Values) -> Values:
    """Return filters that leave the error of prediction, fitted to both sides of each row's centre."""
    sides = (rows[:, : _SIDE - _CENTRE], rows[:, _SIDE + _CENTRE :])
    lagged = np.concatenate([sliding_window_view(side, _ORDER + 1, axis=1) for side in sides], axis=1)
    products = lagged.mT @ lagged / lagged.shape[1]
    # Fitted in both directions, with a trace of noise so that silence and pure tones have a solution.
    products = products + products[:, ::-1, ::-1] + 1e-10 * np.eye(_ORDER + 1)
    weights = np.linalg.solve(products[:, :-1, :-1], products[:, :-1, -1:])[:, :, 0]
    return np.hstack([-weights, np.ones((len(rows), 1))])


def _surprise(rows: Values, predictors: Values, step: float) -> tuple[Frames, Values]:
    """Return where near its centre each row strays most suddenly, and how far; 0 if it is no surprise."""
    errors = np.abs(np.einsum("rfk,rk->rf", sliding_window_view(rows, _ORDER + 1, axis=1), predictors))
    worst_so_far = np.maximum(np.maximum.accumulate(errors, axis=1), step)
    low, high = _SIDE - _CENTRE - _ORDER, _SIDE + _CENTRE - _ORDER
    ratios = errors[:, low:high] / worst_so_far[:, low - 1 : high - 1]
    places = low + ratios.argmax(axis=1)
    sizes = errors[np.arange(len(rows)), places]
    return places + _ORDER, np.where(ratios.max(axis=1) > _SURPRISE, sizes, 0)


def _is_onset(track: Track, starts: Frames, ends: Frames) -> Mask:
    """Whether a new sound starts here, which may do so as sharply as it likes."""
    frames = track.frames(0.01)
    return rms(track.after(ends, frames)) > 3 * rms(track.before(starts, frames)) + track.step
