"""Builds the nodes of the mixer's property tree from authored properties."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from ctypes import addressof
from typing import Any

from akpy.engine.scopes import Scope
from akpy.engine.shapes import shape_address
from akpy.engine.syncs import Syncs
from akpy.engine.values import Value
from akpy.mixer import levels
from akpy.mixer.host import MixerHost
from akpy.mixer.layout import filler
from akpy.mixer.levels import HIGHPASS_OFF_HZ, LOWPASS_OFF_HZ, Level, Term
from akpy.mixer.protocol import Op
from akpy.mixer.routes import Route
from akpy.model.curves import Point
from akpy.model.events import Target
from akpy.model.properties import SILENCE_DB, Properties, Property

LEVEL_OF = {
    Property.VOLUME: Level.GAIN,
    Property.PITCH: Level.PITCH,
    Property.LOWPASS: Level.LOWPASS,
    Property.HIGHPASS: Level.HIGHPASS,
    Property.PAN: Level.PAN,
}

#: The levels of a node that changes nothing.
NEUTRAL = (1.0, 0.0, math.log2(LOWPASS_OFF_HZ), math.log2(HIGHPASS_OFF_HZ), 0.0)

# Looking a member up in its enum takes as long as a call.
_GAIN, _PITCH, _LOWPASS, _HIGHPASS, _PAN = Level

_fill_node = filler(levels.Node, "own")


def evenly(level: Level, value: float) -> float:
    """Return an authored value on the scale along which it is drawn and ramped: octaves for filters."""
    if level in (Level.LOWPASS, Level.HIGHPASS):
        return math.log2(min(max(value, HIGHPASS_OFF_HZ), LOWPASS_OFF_HZ))
    return value


def amplitude(decibels: float) -> float:
    return 0.0 if decibels <= SILENCE_DB else float(10 ** (decibels / 20))


def add_to(totals: list[float], level: Level, value: float) -> None:
    """Combine `totals` with a value on the scale of `evenly`."""
    if level is _PITCH or level is _PAN:
        totals[level] += value
    elif level is _GAIN:
        totals[level] *= amplitude(value)
    else:
        totals[level] = (min if level is _LOWPASS else max)(totals[level], value)


def on_scale(level: Level, points: Sequence[Point]) -> list[Point]:
    """Return a curve's points as the mixer interpolates them: amplitudes for volume, octaves for filters."""
    scale = amplitude if level is Level.GAIN else functools.partial(evenly, level)
    return [Point(point.x, scale(point.y), point.shape) for point in points]


def curve_of(points: Sequence[Point]) -> levels.Curve:
    """Return a record that holds on to its knots. A copy of it in another record does not."""
    knots = (levels.Knot * len(points))(*(levels.Knot(p.x, p.y, shape_address(p.shape)) for p in points))
    curve = levels.Curve(addressof(knots), len(knots))
    curve.memory = knots
    return curve


class Node(levels.Node):
    """A node of the mixer, with all the memory that it points to."""

    __slots__ = ("_memory", "_terms", "above", "address", "route")

    def __init__(
        self, above: Node | None, own: Sequence[float], terms: Sequence[Term] = (), memory: object = None
    ) -> None:
        self.above = above
        gain, pitch, lowpass, highpass, pan = own
        _fill_node(self, 0, above.address if above else 0, gain, pitch, lowpass, highpass, pan)
        self.address: int = addressof(self)
        #: For a sound, once it has been played.
        self.route: Route | None = None
        self._terms: Any = ()
        self._memory = memory
        if terms:
            self._terms = (Term * len(terms))(*terms)
            self.terms, self.term_count = addressof(self._terms), len(terms)  # type: ignore[assignment]

    def add_term(self, mixer: MixerHost, level: Level, value: Value, in_decibels: bool) -> None:
        """Add to a node that the mixer may be using."""
        old = self._terms
        self._terms = (Term * (len(old) + 1))(
            *old, Term(level, addressof(value.cell), in_decibels=in_decibels)
        )
        self._memory = self._memory, value
        mixer.keep((old, self._terms))
        mixer.send(Op.SET_TERMS, self, addressof(self._terms), count=len(self._terms))


class Recipe:
    """One object's properties, ready to be made into a node for any scope."""

    def __init__(self, properties: Properties) -> None:
        self._properties = properties
        self._own = list(NEUTRAL)
        #: What is drawn for each play, and so is not in the shared node: level, low and high.
        self.ranges: list[tuple[Level, float, float]] = []
        for setting in properties.settings:
            level = LEVEL_OF[setting.property]
            low, high = evenly(level, setting.value.low), evenly(level, setting.value.high)
            if low == high:
                add_to(self._own, level, low)
            else:
                self.ranges.append((level, low, high))

        self._offsets: dict[tuple[str, Level], dict[str, float]] = {}
        for offset in properties.offsets:
            level = LEVEL_OF[offset.property]
            self._offsets.setdefault((offset.group, level), {})[offset.state] = evenly(level, offset.value)

    def make_node(
        self, syncs: Syncs, scope: Scope, parent: Node | None, target: Target | None = None
    ) -> Node:
        """`target` is what actions call the object, whose adjustments so far are included."""
        terms, values = [], []

        def add_term(level: Level, value: Value, **fields: Any) -> None:
            values.append(value)
            terms.append(Term(level, addressof(value.cell), **fields))

        for curve, record in zip(self._properties.curves, self._curves, strict=True):
            add_term(LEVEL_OF[curve.property], syncs.value_of(scope, curve.parameter), curve=record)
        for (group, level), by_state in self._offsets.items():
            is_gain = level is Level.GAIN
            value = syncs.state_offset(group, by_state, 0.0 if is_gain else NEUTRAL[level])
            add_term(level, value, in_decibels=is_gain)
        for above in scope.line() if target else ():
            for adjusted, value in above.adjustments.get(target, {}).items() if target else ():
                add_term(adjusted or Level.GAIN, value, in_decibels=adjusted is Level.GAIN)
        return Node(parent, self._own, terms, (values, self._curves))

    @functools.cached_property
    def _curves(self) -> list[levels.Curve]:
        return [
            curve_of(on_scale(LEVEL_OF[curve.property], curve.points)) for curve in self._properties.curves
        ]
