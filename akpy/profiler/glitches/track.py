"""A stretch of one channel, and the array work that the detectors share.

A detector judges each place by the samples within `reach` of it and by nothing else, so that it does
not matter where a recording is cut into stretches.
"""

from functools import cached_property

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

Samples = NDArray[np.float32]
Values = NDArray[np.float64]
Frames = NDArray[np.intp]
Mask = NDArray[np.bool_]

#: Starts, and the ends that belong to them.
Spans = tuple[Frames, Frames]

#: A longer silence is a pause, and a longer repetition a loop.
LONGEST_SECONDS = 0.5

#: Stretches start on multiples of this many frames.
CELL = 64


def reach(rate: int) -> int:
    return CELL * (rate // CELL + 32)


@frozen(slots=False)
class Track:
    """`step` is the distance between neighbouring sample values."""

    samples: Samples
    rate: int
    step: float

    def frames(self, seconds: float) -> int:
        return max(round(seconds * self.rate), 1)

    def at(self, frames: Frames) -> Values:
        return self.samples.take(frames, mode="clip").astype(np.float64)

    def before(self, frames: Frames, count: int) -> Values:
        """Return a row of samples for each frame, the nearest first."""
        return self.at(frames[:, None] - 1 - np.arange(count))

    def after(self, frames: Frames, count: int) -> Values:
        """Return a row of samples for each frame, starting with its own."""
        return self.at(frames[:, None] + np.arange(count))

    @cached_property
    def moves(self) -> Mask:
        """Whether each sample differs from the next."""
        return np.not_equal(self.samples[1:], self.samples[:-1])

    @cached_property
    def plateaus(self) -> Spans:
        """The runs of three or more equal samples."""
        starts, ends = runs(~(self.moves[1:] | self.moves[:-1]))
        return starts, ends + 2

    @cached_property
    def magnitudes(self) -> Samples:
        return np.abs(self.samples)


def runs(mask: Mask) -> Spans:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return edges[::2], edges[1::2]


def only(spans: Spans, wanted: Mask) -> Spans:
    return spans[0][wanted], spans[1][wanted]


def together(*spans: Spans) -> Spans:
    return np.concatenate([starts for starts, _ in spans]), np.concatenate([ends for _, ends in spans])


def joined(spans: Spans, gap: int) -> Spans:
    """Return the spans in order, and as one where they are at most `gap` apart."""
    if not len(spans[0]):
        return spans
    order = np.argsort(spans[0])
    starts, ends = spans[0][order], np.maximum.accumulate(spans[1][order])
    is_apart = starts[1:] - ends[:-1] > gap
    return starts[np.append(True, is_apart)], ends[np.append(is_apart, True)]


def touching(spans: Spans, others: Spans, gap: int) -> Mask:
    """Return which spans come within `gap` of one of the others."""
    starts, ends = joined(others, 0)
    return np.less(np.searchsorted(ends, spans[0] - gap), np.searchsorted(starts, spans[1] + gap, "right"))


def rms(rows: Values) -> Values:
    levels: Values = np.sqrt(np.mean(np.square(rows), axis=-1))
    return levels
