"""The position in one animation, and the events that a move passes."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter

from playdead.data import Animation, AnimationEvent

#: Frame times that should add up to an event's frame may fall short of it by rounding.
_TOLERANCE = 1e-9


class Playhead:
    def __init__(self, animation: Animation, frame: float, *, backwards: bool) -> None:
        self.animation = animation
        self.frame = frame % animation.frames if animation.loop else min(max(frame, 0.0), animation.frames)
        #: Up to here, a move forwards passes nothing, and the owner may simply set `frame`.
        self.clear_until = -math.inf
        self._frames = [event.frame for event in animation.events]
        # The count of events behind the playhead. One on the first frame still lies ahead.
        self._behind = (bisect_right if backwards else bisect_left)(self._frames, self.frame)
        self._is_frame_behind = backwards
        # The events that a reload has moved across the playhead, and that still count as on their old side.
        self._shifted: set[int] = set()

    def revise(self, animation: Animation) -> None:
        """Stay on the frame. An event that has moved still fires once in this lap."""
        old, behind, shifted = self.animation, self._behind, self._shifted
        self.animation, self.clear_until = animation, -math.inf
        if animation == old:
            return
        self.frame = min(self.frame, animation.frames)
        self._frames = [event.frame for event in animation.events]
        if self._is_frame_behind:
            self._behind = bisect_right(self._frames, self.frame + _TOLERANCE)
        else:
            self._behind = bisect_left(self._frames, self.frame - _TOLERANCE)
        self._shifted = {
            now
            for before, now in _pairs(old, animation)
            if ((before < behind) != (before in shifted)) != (now < self._behind)
        }

    def move(self, frames: float) -> list[AnimationEvent]:
        """Return the events that were passed, in order. Of several laps, only the last one counts."""
        animation, events = self.animation, self.animation.events
        laps, frame = 0.0, self.frame + frames
        if animation.loop:
            laps, frame = divmod(frame + _TOLERANCE, animation.frames)
            frame = max(frame - _TOLERANCE, 0.0)
        if frames >= 0:
            behind = bisect_right(self._frames, frame + _TOLERANCE)
        else:
            behind = bisect_left(self._frames, frame - _TOLERANCE)

        # Counted on from the first event of the lap in which the move began.
        start, end = self._behind, int(laps) * len(events) + behind
        if frames >= 0:
            passed = range(max(start, end - len(events)), end)
        else:
            passed = range(min(start, end + len(events)) - 1, end - 1, -1)

        indexes = [index % len(events) for index in passed]
        if self._shifted:
            indexes = self._make_up(indexes, forwards=frames >= 0)

        self._behind, self._is_frame_behind = behind, frames >= 0
        self.frame = min(max(frame, 0.0), animation.frames)
        ahead = self._frames[behind] if behind < len(events) else animation.frames
        self.clear_until = ahead - 2 * _TOLERANCE
        return [events[index] for index in indexes]

    def _make_up(self, passed: list[int], *, forwards: bool) -> list[int]:
        """Add the shifted events that this move would miss, and leave out those that it would repeat."""
        missed = {index for index in self._shifted if (index < self._behind) == forwards}
        repeated = (self._shifted - missed).intersection(passed)
        self._shifted -= missed | repeated
        return sorted(missed, reverse=not forwards) + [index for index in passed if index not in repeated]


def _pairs(old: Animation, new: Animation) -> Iterator[tuple[int, int]]:
    """Match the events of two versions by their indexes: first those that stayed, then those that moved."""
    left, right = dict(enumerate(old.events)), dict(enumerate(new.events))
    for likeness in attrgetter("kind", "foot", "key", "frame"), attrgetter("kind", "foot", "key"):
        for before, event in list(left.items()):
            now = next((index for index in right if likeness(right[index]) == likeness(event)), None)
            if now is not None:
                del left[before], right[now]
                yield before, now
