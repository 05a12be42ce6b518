"""The curves that a clip follows over time."""

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from akpy.model.curves import Point
from akpy.wwise.importer import curves
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import Quantity
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.sounds.properties import quantities_of
from akpy.wwise.importer.text import Entry

_TIMES = 0, 86_400


@frozen
class Automation:
    name: str
    quantity: Quantity
    points: Sequence[Point]  # over the seconds since the clip's start
    in_decibels: bool

    def entry(self, start: float) -> Entry:
        """Return the curve for a piece of the clip that begins at `start`."""
        points = [evolve(point, x=point.x - start) for point in self.points]
        braces = curves.written_points(points, self.quantity, _TIMES, in_decibels=self.in_decibels, unit="s")
        return Entry(f"{self.name} over time {braces}")


def automation_of(context: Context, track: Item, clip: Item, begin: float) -> Iterator[Automation]:
    """`begin` is the time of the source at which the clip starts. Wwise's curves run along that time."""
    for element in clip.element.all("PropertyCurveList/PropertyCurve"):
        wwise = element.get("PropertyName")
        for curve in clip.project.at(element, "Curve")[:1]:
            points = [evolve(point, x=round(point.x - begin, 6)) for point in curves.points_of(curve)]
            in_decibels = curves.is_in_decibels(curve) and wwise == "Volume"
            if not any(point.y for point in points):
                continue
            if wwise in ("Volume", "Lowpass", "Highpass"):
                yield Automation(*quantities_of(context, track)[wwise], points, in_decibels)
            else:
                context.report.leave_out_part(clip, f"akpy has no curve over time for {wwise}", element)
