"""Cuts curves, bars and marks down to what a window of the timeline can show, for `layers.js` to draw."""

import heapq
from collections.abc import Callable
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from akpy.studio.core import Json

Floats = NDArray[np.floating[Any]]

#: With more bars or marks than this for each column, only their density is sent.
_MOST_PER_COLUMN = 0.4


@frozen
class Window:
    """Equal columns of time, in seconds."""

    start: float
    end: float
    columns: int

    @property
    def edges(self) -> Floats:
        return np.linspace(self.start, self.end, self.columns + 1)

    def has_room_for(self, count: int) -> bool:
        return count <= _MOST_PER_COLUMN * self.columns

    def layer(self, kind: str, **contents: object) -> Json:
        return {"type": kind, "from": self.start, "to": self.end, **contents}


def curve(window: Window, times: Floats, values: Floats, until: float, **look: object) -> Json:
    """Each value holds from its time to the next, and the last one `until`. NaN is a gap.

    Where there are too many, each column gets the least and the greatest, so that no peak is lost.
    """
    first = max(int(np.searchsorted(times, window.start)) - 1, 0)
    last = int(np.searchsorted(times, window.end))
    times, values = times[first:last], values[first:last]
    if window.has_room_for(len(times)):
        return window.layer("steps", times=times, values=_short(values), to=min(until, window.end), **look)
    edges = window.edges
    bounds = np.searchsorted(times, edges)
    padded = np.concatenate([[np.nan], values, [np.nan]])
    # A column begins with the value that it inherits, unless a new one falls on its edge.
    held = padded[np.searchsorted(times, edges[:-1], "right")]
    is_empty = bounds[:-1] == bounds[1:]
    low, high = (
        pick(held, np.where(is_empty, np.nan, pick.reduceat(padded[1:], bounds)[:-1]))
        for pick in (np.fmin, np.fmax)
    )
    is_past = (edges[:-1] >= until) & is_empty
    low[is_past] = high[is_past] = np.nan
    return window.layer("range", low=_short(low), high=_short(high), **look)


def marks(window: Window, times: Floats, describe: Callable[[int], Json], **look: object) -> Json:
    """`times` are in order, and `describe` gives the rest of the mark with that index."""
    first, last = np.searchsorted(times, [window.start, window.end]).tolist()
    if not window.has_room_for(last - first):
        return density(window, times, **look)
    found = [{"time": times[index], **describe(index)} for index in range(first, last)]
    return window.layer("marks", marks=found, **look)


def density(window: Window, times: Floats, **look: object) -> Json:
    return window.layer("density", counts=np.diff(np.searchsorted(times, window.edges)), **look)


def bars(
    window: Window, starts: Floats, ends: Floats, describe: Callable[[int], list[Json]], **look: object
) -> Json:
    """`describe` gives one or more bars for an index. Without a `start` and an `end`, they have its own."""
    found = np.flatnonzero((starts < window.end) & (ends >= window.start))
    if not window.has_room_for(len(found)):
        edges = window.edges
        begun = np.searchsorted(np.sort(starts[found]), edges[1:])
        over = np.searchsorted(np.sort(ends[found]), edges[:-1])
        return window.layer("density", counts=begun - over, **{**look, "isWhole": True})
    shown = [{"start": starts[at], "end": ends[at], **bar} for at in found.tolist() for bar in describe(at)]
    return window.layer("bars", bars=shown, **look)


def rows_for(starts: Floats, ends: Floats, count: int) -> list[int]:
    """Give each bar the first of `count` rows that is free. They must come in the order of their starts."""
    free, rows = list(range(count)), []
    taken: list[tuple[float, int]] = []
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        while taken and (taken[0][0] <= start or not free):
            heapq.heappush(free, heapq.heappop(taken)[1])
        rows.append(heapq.heappop(free))
        heapq.heappush(taken, (end, rows[-1]))
    return rows


def _short(values: Floats) -> list[float | None]:
    """Return values for JSON, with no more digits than a lane can show."""
    return [float(f"{value:.5g}") if abs(value) < np.inf else None for value in values.tolist()]
