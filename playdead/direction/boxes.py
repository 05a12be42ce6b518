"""Tells which trigger boxes a moving point enters and leaves."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from attrs import evolve

from playdead.data import AXES, Box

Point = tuple[float, float, float]


class Crossing(NamedTuple):
    share: float  # of the move
    enters: bool
    box: Box


class BoxTracker:
    def __init__(self, boxes: Iterable[Box]) -> None:
        self.boxes = tuple(boxes)
        self.position: Point | None = None
        self._faces = [
            [-math.inf, *sorted({end for box in self.boxes for end in box.spans[axis] or ()}), math.inf]
            for axis in range(len(AXES))
        ]
        # The space around `position` that no face cuts: low and high for each axis.
        self._cell: tuple[float, ...] = (0.0,) * 6

    def holding(self) -> dict[str, Box]:
        """Return the boxes that the point is in, by name."""
        return {box.name: box for box in self.boxes if self.position and _holds(box, self.position)}

    def slide(self, x: float, y: float, z: float) -> bool:
        """Move if that crosses nothing, as in most frames, and say whether it was so."""
        x0, x1, y0, y1, z0, z1 = self._cell
        if x0 <= x < x1 and y0 <= y < y1 and z0 <= z < z1:
            self.position = x, y, z
            return True
        return False

    def move(self, end: Point, *, teleport: bool) -> list[Crossing]:
        """Return the crossings on a straight line to `end` in order, or of a teleport those at its ends."""
        start = self.position
        crossings = []
        for box in self.boxes:
            was_inside, is_inside = start is not None and _holds(box, start), _holds(box, end)
            if was_inside and is_inside:
                continue
            enters, leaves = (1.0, 0.0) if start is None or teleport else _stretch(box, start, end)
            passes = not was_inside and not is_inside and enters < leaves
            if is_inside or passes:
                crossings.append(Crossing(enters, True, box))
            if was_inside or passes:
                crossings.append(Crossing(leaves, False, box))
        self.position = end
        self._cell = tuple(side for pair in map(_between, self._faces, end) for side in pair)
        return sorted(crossings, key=lambda crossing: crossing[:2])


def in_units(box: Box, per_metre: float) -> Box:
    """Return the box as the game measures it, so that no position has to be converted."""
    x, y, z = (span and (span[0] * per_metre, span[1] * per_metre) for span in box.spans)
    configuration = box.configuration
    if slope := configuration.slope:
        points = tuple((at * per_metre, clamp) for at, clamp in slope.points)
        configuration = evolve(configuration, slope=evolve(slope, points=points))
    return evolve(box, spans=(x, y, z), configuration=configuration)


def _holds(box: Box, point: Point) -> bool:
    return all(span is None or span[0] <= at < span[1] for span, at in zip(box.spans, point, strict=True))


def _stretch(box: Box, start: Point, end: Point) -> tuple[float, float]:
    """Return the shares of the move at which it enters and leaves. If it misses, they are not in order."""
    enters, leaves = 0.0, 1.0
    for span, a, b in zip(box.spans, start, end, strict=True):
        if span is None:
            continue
        if a != b:
            near, far = sorted((face - a) / (b - a) for face in span)
            enters, leaves = max(enters, near), min(leaves, far)
        elif not span[0] <= a < span[1]:
            return 1.0, 0.0
    return enters, leaves


def _between(faces: list[float], at: float) -> tuple[float, float]:
    index = bisect_right(faces, at)
    # Minus infinity is no position, and must not pass for one within the cell.
    return max(faces[index - 1], -1e300), faces[index]
