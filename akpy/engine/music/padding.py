"""Silence round a clip, in which the resampler can ring.

Two resampled clips that abut add up to the unbroken sound, provided that each starts at its true
fraction of a frame and that neither's filter is cut short.
"""

from ctypes import addressof
from typing import Any

import numpy as np

from akpy.engine.clips import Clip, Place
from akpy.mixer.records import Span
from akpy.mixer.state import REACH

PAD = REACH

_ZEROS = np.zeros(PAD, np.float32)


class PaddedClip:
    """Copies of a clip's spans, after `PAD` frames of silence and perhaps before as many."""

    def __init__(self, clip: Clip, has_tail: bool) -> None:
        self._clip = clip
        self._spans: dict[int, Any] = {addressof(span): Span.from_buffer_copy(span) for span in clip.spans}
        head = self._spans[clip.beginning.span]
        self._lead = _silence(clip.start - PAD, head.frames + head.rest, addressof(head))
        self._tail = _silence(clip.region.end, -PAD, 0)
        moved = {old: addressof(span) for old, span in self._spans.items()}
        for span in self._spans.values():
            span.next = moved.get(span.next, addressof(self._tail) if has_tail else 0)
            span.again = moved.get(span.again, 0)

    def locate(self, frame: int) -> Place | None:
        """As `Clip.locate`, from `-PAD` on."""
        if frame < 0:
            return Place(addressof(self._lead), frame + PAD, self._clip.beginning.repeats)
        place = self._clip.locate(frame)
        return place and place._replace(span=addressof(self._spans[place.span]))


def _silence(origin: int, rest: int, following: int) -> Span:
    return Span(floats=_ZEROS.ctypes.data, frames=PAD, origin=origin, rest=rest, next=following)
