"""The curves that a clip follows over time."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from attrs import evolve, frozen

from akpy.model.curves import Point, Shape
from akpy.wwise.importer import curves
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import Quantity, amplitude
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.sounds.properties import quantities_of
from akpy.wwise.importer.text import Entry

_STEPS = 16  # for what is left of a bent stretch that is cut


@frozen
class Automation:
    name: str
    quantity: Quantity
    points: Sequence[Point]  # over the seconds since the clip's start
    in_decibels: bool

    def entry(self, start: float) -> Entry:
        """Return the curve for a piece of the clip that begins at `start`."""
        points = [evolve(point, x=point.x - start) for point in self._from(start)]
        braces = curves.written_points(points, self.quantity, in_decibels=self.in_decibels, unit="s")
        return Entry(f"{self.name} over time {braces}")

    def _from(self, start: float) -> list[Point]:
        later = [point for point in self.points if point.x >= start]
        for left, right in pairwise(self.points):
            if left.x < start < right.x:
                is_straight = left.shape in (Shape.LINEAR, Shape.CONSTANT)
                steps = 1 if is_straight else _STEPS
                places = (start + (right.x - start) * step / steps for step in range(steps))
                shape = left.shape if is_straight else Shape.LINEAR
                return [Point(x, self._between(left, right, x), shape) for x in places] + later
        return later or [evolve(self.points[-1], x=start)]

    def _between(self, left: Point, right: Point, x: float) -> float:
        share = left.shape.progress((x - left.x) / (right.x - left.x))
        if not self.in_decibels:
            return left.y + (right.y - left.y) * share
        return curves.decibels_of(amplitude(left.y) + (amplitude(right.y) - amplitude(left.y)) * share)


def automation_of(context: Context, track: Item, clip: Item, begin: float) -> Iterator[Automation]:
    """`begin` is the time of the source at which the clip starts. Wwise's curves run along that time."""
    for element in clip.element.all("PropertyCurveList/PropertyCurve"):
        wwise = element.get("PropertyName")
        for curve in clip.project.at(element, "Curve")[:1]:
            points = [
                evolve(point, x=min(round(point.x - begin, 6), 86_400)) for point in curves.points_of(curve)
            ]
            in_decibels = curves.is_in_decibels(curve) and wwise == "Volume"
            if not any(point.y for point in points):
                continue
            if wwise in ("Volume", "Lowpass", "Highpass"):
                yield Automation(*quantities_of(context, track)[wwise], points, in_decibels)
            else:
                context.report.leave_out_part(clip, f"akpy has no curve over time for {wwise}", element)
