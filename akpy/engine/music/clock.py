"""Reads the clock of a track while the audio thread may be changing its speed."""

import math
from collections.abc import Callable
from typing import NamedTuple

from akpy.mixer.records import MAX_PACE, MIN_PACE, Track


class Clock(NamedTuple):
    """It read `time` at the frame `since`."""

    time: float
    since: int
    speed: float
    frozen: bool

    def at(self, frame: float) -> float:
        """A frame before `since` is taken to have passed at the present speed."""
        frames = frame - self.since
        return self.time + (min(frames, 0) if self.frozen else frames) * self.speed


_NOT_BEGUN = Clock(-math.inf, 0, 1.0, False)
_FARTHEST, _SLACK_FRAMES = 2**60, 2**16


def clock_of(track: Track) -> Clock:
    while revision := track.revision[0]:
        clock = Clock(track.clock, track.since, track.speed, track.frozen)
        if revision % 2 == 0 and track.revision[0] == revision:
            return clock
    return _NOT_BEGUN


def peek_at_clock(track: Track, peek: Callable[[float], float]) -> Clock:
    """For a decision, and not only for the game to see."""
    present = clock_of(track)
    time, since, speed, frozen = map(peek, present)
    # In a replay these come from a file, and planning up to a false time might never end.
    is_possible = (
        0 <= since <= present.since
        and (time == -math.inf or -_FARTHEST <= time <= MAX_PACE * (since + _SLACK_FRAMES))
        and MIN_PACE <= speed <= MAX_PACE
    )
    return Clock(time, int(since), speed, bool(frozen)) if is_possible else present
