"""One strip of the timeline."""

from collections.abc import Callable
from functools import cache

import numpy as np
from attrs import frozen

from akpy.studio.core import Json
from akpy.studio.views.profiler.layers import Floats, Window, curve

#: Heights in pixels.
THIN, CURVE, TALL = 24, 40, 60


@frozen
class Lane:
    """Lanes of two captures are shown together if they have the same `key`."""

    group: str
    title: str
    height: int
    layers: Callable[[Window], list[Json]]
    low: float = 0.0
    high: float = 0.0
    unit: str = ""
    #: Whether it is one curve, over which that of another capture can be drawn.
    is_curve: bool = False

    @property
    def key(self) -> str:
        return f"{self.group}/{self.title}"

    def heading(self) -> Json:
        scale = {"low": self.low, "high": self.high, "unit": self.unit, "isCurve": self.is_curve}
        return {"key": self.key, "group": self.group, "title": self.title, "height": self.height, **scale}


def curve_lane(
    group: str,
    title: str,
    points: Callable[[], tuple[Floats, Floats]],
    until: float,
    scale: tuple[float, float],
    colour: str,
    unit: str = "",
    is_filled: bool = True,
) -> Lane:
    """`points` gives the times and the values, and is called when the lane first comes into sight."""
    points = cache(points)

    def layers(window: Window) -> list[Json]:
        times, values = points()
        return [curve(window, times, values, until, colour=colour, isFilled=is_filled)]

    return Lane(group, title, CURVE, layers, *scale, unit, True)


def scale_of(values: Floats) -> tuple[float, float]:
    """Return a range that holds 0 and all finite values."""
    finite = values[np.isfinite(values)]
    low, high = float(finite.min(initial=0)), float(finite.max(initial=0))
    return low, high if high > low else 1.0
