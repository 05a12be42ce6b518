"""Wwise's curves and fades, and the quantities that they move."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

from attrs import evolve, frozen

from akpy.model.curves import Point, Shape
from akpy.wwise.importer import kinds, text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.text import Entry

SILENCE = -96.0

_SHAPES = {
    "Log3": Shape.LOG3,
    "Log2": Shape.SINE,
    "Log1": Shape.LOG1,
    "InvertedSCurve": Shape.INV_S_CURVE,
    "SCurve": Shape.S_CURVE,
    "Exp1": Shape.EXP1,
    "Exp2": Shape.SINE_RECIP,
    "Exp3": Shape.EXP3,
    "Constant": Shape.CONSTANT,
}
_DECIBEL_SCALING = 2  # a bit of a curve's flags
_MOST_HALVINGS = 4
_TRIFLE = 1e-3  # of a stretch, which may lie outside a range as Wwise rounds it
_IN_PERCENT = (5, 6)  # the built-in parameters obstruction and occlusion


def _same(value: float) -> float:
    return value


def amplitude(decibels: float) -> float:
    return 0.0 if decibels <= SILENCE else 10 ** (min(decibels, 200) / 20)


def decibels_of(amplitude: float) -> float:
    return max(20 * math.log10(amplitude), SILENCE) if amplitude > 0 else SILENCE


def lowpass_hertz(value: float) -> float:
    """Wwise gives filters from 0 to 100."""
    value = min(max(value, 0), 100)
    return 20_000 - value * 13_000 / 30 if value <= 30 else 7000 * math.pow(16.797 / 7000, (value - 30) / 70)


def highpass_hertz(value: float) -> float:
    return lowpass_hertz(100 - value) if value > 0 else 10.0


@frozen
class Quantity:
    """How a value of Wwise's is written in akpy, and the scale along which akpy's curves move it."""

    spell: Callable[[float], str]
    low: float
    high: float
    convert: Callable[[float], float] = _same
    scale: Callable[[float], float] = _same
    tolerance: float = math.inf  # along `scale`, before a curve gets more points

    def value(self, wwise: float) -> float:
        return min(max(self.convert(wwise), self.low), self.high)

    def written(self, wwise: float) -> str:
        return self.spell(self.value(wwise))

    def range(self, low: float, high: float) -> str:
        """Return one value if both ends come to the same."""
        return text.between(*map(self.spell, sorted((self.value(low), self.value(high)))))

    def plus(self, offset: float) -> "Quantity":
        """For a value that Wwise adds to another before it converts it, as with filters."""
        return evolve(self, convert=lambda value: self.convert(value + offset))


VOLUME = Quantity(text.decibels, SILENCE, 96, scale=amplitude, tolerance=0.01)
PITCH = Quantity(text.pitch, -4800, 4800)
LOWPASS = Quantity(text.hertz, 10, 20_000, lowpass_hertz, math.log2, tolerance=0.25)
HIGHPASS = Quantity(text.hertz, 10, 20_000, highpass_hertz, math.log2, tolerance=0.25)
PAN = Quantity(text.percent, -100, 100)
SECONDS = Quantity(text.seconds, 0, 3600)


def points_of(curve: Item) -> list[Point]:
    """Return the points of a `Curve`, in Wwise's units."""
    number = curve.project.number
    curve.element.all("PointList/Point/Flags")  # they mark the ends
    points = [
        Point(
            number(point.text_of("XPos"), point),
            number(point.text_of("YPos"), point),
            _SHAPES.get(point.text_of("SegmentShape"), Shape.LINEAR),
        )
        for point in curve.element.all("PointList/Point")
    ]
    return sorted(points, key=lambda point: point.x)


def is_in_decibels(curve: Item) -> bool:
    """Say whether a curve of decibels interpolates their amplitude, as akpy's do, or else the numbers."""
    return bool(curve.choice("Flags") & _DECIBEL_SCALING)


def written_points(
    points: Sequence[Point],
    quantity: Quantity,
    within: tuple[float, float],
    *,
    in_decibels: bool = False,
    unit: str = "",
) -> str:
    """Return a curve's braces. Where akpy would go another way between two points, it gets more of them."""
    points = _cut(points, *within, in_decibels)
    every = [
        each for left, right in pairwise(points) for each in _stretch(left, right, quantity, in_decibels)
    ]
    every.append(evolve(points[-1], shape=Shape.LINEAR))
    written = []
    for x, point in zip(_rising([point.x for point in every], *within), every, strict=True):
        shape = "" if point.shape is Shape.LINEAR else f" {point.shape.name.lower()}"
        written.append(f"{f'{text.number(x, 5)} {unit}'.strip()}: {quantity.written(point.y)}{shape}")
    return f"{{ {', '.join(written)} }}"


def _rising(positions: list[float], low: float, high: float) -> list[float]:
    """akpy's points must rise, and Wwise's may make a step."""
    places = 3 if positions[-1] - positions[0] > 5 else 5
    gap = 10**-places
    rounded = [round(x, places) for x in positions]
    rising = list(accumulate([low - gap, *rounded], lambda before, x: max(x, before + gap)))[1:]
    return list(accumulate([high + gap, *reversed(rising)], lambda after, x: min(x, after - gap)))[:0:-1]


def _cut(points: Sequence[Point], low: float, high: float, in_decibels: bool) -> list[Point]:
    """Return the part of a curve between two positions."""
    kept: list[Point] = []
    for left, right in pairwise(points):
        start, end, width = max(left.x, low), min(right.x, high), right.x - left.x
        if start > end or (start == end and width):
            continue
        if end - start >= width * (1 - _TRIFLE):
            kept[-1:] = [left, right]
            continue
        is_straight = left.shape in (Shape.LINEAR, Shape.CONSTANT)
        steps, shape = (1, left.shape) if is_straight else (2**_MOST_HALVINGS, Shape.LINEAR)
        places = (start + (end - start) * step / steps for step in range(steps + 1))
        kept[-1:] = [Point(x, _height(left, right, (x - left.x) / width, in_decibels), shape) for x in places]
        if end == right.x:
            kept[-1] = right
    return kept or [points[-1] if points[-1].x <= low else points[0]]


def _height(left: Point, right: Point, t: float, in_decibels: bool) -> float:
    share = left.shape.progress(t)
    if in_decibels:
        return decibels_of(amplitude(left.y) + (amplitude(right.y) - amplitude(left.y)) * share)
    return left.y + (right.y - left.y) * share


def _stretch(left: Point, right: Point, quantity: Quantity, in_decibels: bool) -> list[Point]:
    """Return the points that lead from `left` up to `right`."""

    def at(t: float) -> float:
        return _height(left, right, t, in_decibels)

    def fits(start: float, end: float, shape: Shape) -> bool:
        first, last = (quantity.scale(quantity.value(at(t))) for t in (start, end))
        return all(
            abs(quantity.scale(quantity.value(at(start + (end - start) * t))) - ours) <= quantity.tolerance
            for t in (0.25, 0.5, 0.75)
            for ours in [first + (last - first) * shape.progress(t)]
        )

    def pieces(start: float, end: float, halvings: int) -> Iterator[Point]:
        if halvings == _MOST_HALVINGS or fits(start, end, Shape.LINEAR):
            yield Point(left.x + (right.x - left.x) * start, at(start))
        else:
            yield from pieces(start, (start + end) / 2, halvings + 1)
            yield from pieces((start + end) / 2, end, halvings + 1)

    return [left] if left.x == right.x or fits(0, 1, left.shape) else list(pieces(0, 1, 0))


def scale_of(parameter: Item) -> float:
    """Return the factor from a parameter's values in Wwise to those in akpy."""
    return 0.01 if parameter.choice("BindToBuiltInParam") in _IN_PERCENT else 1.0


def parameter_range(parameter: Item) -> tuple[float, float]:
    scale = scale_of(parameter)
    low, high = sorted((parameter.number("Min") * scale, parameter.number("Max", 100) * scale))
    return low, high if high > low else low + 1


def curve_of(rtpc: Item) -> Item | None:
    return rtpc.reference("Curve") or next(iter(rtpc.at("Curve")), None)


def rtpc_curves(context: Context, item: Item, wwise: str, name: str, quantity: Quantity) -> list[Entry]:
    """Return `name by parameter { ... }` for each RTPC on the property that Wwise calls `wwise`."""
    entries = (rtpc_curve(context, rtpc, name, quantity) for rtpc in item.rtpcs(wwise))
    return [entry for entry in entries if entry]


def rtpc_curve(context: Context, rtpc: Item, name: str, quantity: Quantity) -> Entry | None:
    driver = rtpc.reference("ControlInput")
    curve = curve_of(rtpc)
    points = points_of(curve) if curve else []
    if not driver or not context.has(driver) or kinds.SPACES.get(driver.kind) != "parameter":
        context.report.leave_out(rtpc, "it follows MIDI, or a parameter that is not in the project")
        return None
    if not curve or not points:
        context.report.leave_out(rtpc, "its curve has no points")
        return None
    is_modulated = driver.kind in kinds.MODULATORS and points[-1].x > 0
    scale = 1 / points[-1].x if is_modulated else scale_of(driver)
    points = [evolve(point, x=point.x * scale) for point in points]
    in_decibels = is_in_decibels(curve) and quantity.spell is text.decibels
    within = (0, 1) if driver.kind in kinds.MODULATORS else parameter_range(driver)
    braces = written_points(points, quantity, within, in_decibels=in_decibels)
    return Entry(f"{name} by {context.shared(driver)} {braces}", origins=[rtpc])


def fade(seconds: float, shape: int = Shape.LINEAR) -> str:
    """`shape` is one of Wwise's numbers, which are akpy's."""
    is_plain = shape == Shape.LINEAR or not Shape.LOG3 <= shape <= Shape.EXP3
    return SECONDS.written(seconds) + ("" if is_plain else f" {Shape(shape).name.lower()}")
