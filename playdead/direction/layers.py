"""The configurations that are in force, and what they come to together."""

import math
from itertools import count, pairwise
from typing import Any

from attrs import define, field

from playdead.data import Clamp, Configuration, Morph, Slope, Span
from playdead.direction.boxes import Point
from playdead.voice import VoiceSequencer

#: A clamp that moves is set anew this often. A breath reads it only as it starts, and each setting makes
#: the voice review its plans.
_CLAMP_INTERVAL = 0.1


@define(eq=False)
class Layer:
    """A configuration that has been applied."""

    configuration: Configuration
    began: float
    first_clamp: Span  # what its own clamp moves from
    ends: float = math.inf
    #: Until an update has passed it cannot end, so that even the briefest trigger is heard.
    is_new: bool = True
    released: float = math.inf
    turn: int = field(factory=count().__next__)

    @property
    def strength(self) -> tuple[float, int]:
        return self.configuration.priority, self.turn

    def release(self, now: float) -> None:
        self.released = min(self.released, now)
        self.revise(self.configuration)

    def revise(self, configuration: Configuration) -> None:
        self.configuration, delay = configuration, configuration.kill_delay
        self.ends = math.inf if delay is None else self.released + delay

    def settings(self, now: float, position: Point | None) -> dict[str, Any]:
        """Return what it sets now, by the names of the sequencer's properties."""
        configuration, age = self.configuration, now - self.began
        settings: dict[str, Any] = {}
        if configuration.emotion:
            settings["emotion"] = _morphed(configuration.emotion, age)
        if configuration.theme:
            settings["theme"] = _morphed(configuration.theme, age)
        if configuration.clamp:
            settings["intensity_clamp"] = _clamp_at(configuration.clamp, self.first_clamp, age)
        if configuration.slope and position:
            settings["intensity_clamp"] = _clamp_along(configuration.slope, position)
        if configuration.volume is not None:
            settings["volume"] = configuration.volume
        if configuration.action:
            settings["action_override"] = configuration.action
        return settings

    def steady_until(self, now: float) -> float:
        """Return the time up to which `settings` need not be asked for again."""
        if self.is_new:
            return now
        configuration, clamp, until = self.configuration, self.configuration.clamp, self.ends
        if configuration.slope or (clamp and now - self.began < clamp.start_seconds + clamp.end_seconds):
            until = min(until, now + _CLAMP_INTERVAL)
        for morph in (configuration.emotion, configuration.theme):
            if morph and now - self.began < morph.seconds:
                until = min(until, self.began + morph.seconds)
        return until


class Overrides:
    """Sets properties of a voice, and gives each back as the game last had it."""

    def __init__(self, voice: VoiceSequencer) -> None:
        self._voice = voice
        self._own: dict[str, Any] = {}
        self._written: dict[str, Any] = {}

    def set(self, settings: dict[str, Any]) -> None:
        voice, own, written = self._voice, self._own, self._written
        for name in [name for name in written if name not in settings]:
            value = own.pop(name)
            if getattr(voice, name) == written.pop(name):
                setattr(voice, name, value)
        for name, value in settings.items():
            present = getattr(voice, name)
            if name not in written or present != written[name]:
                own[name] = present
            if present != value:
                setattr(voice, name, value)
            written[name] = value


def _morphed(morph: Morph, age: float) -> str:
    return morph.end if morph.end and age >= morph.seconds else morph.start


def _clamp_at(clamp: Clamp, first: Span, age: float) -> Span:
    if age < clamp.start_seconds:
        return _mix(first, clamp.start, age / clamp.start_seconds)
    age -= clamp.start_seconds
    if clamp.end and age < clamp.end_seconds:
        return _mix(clamp.start, clamp.end, age / clamp.end_seconds)
    return clamp.end or clamp.start


def _clamp_along(slope: Slope, position: Point) -> Span:
    at = position[slope.axis]
    if at <= slope.points[0][0]:
        return slope.points[0][1]
    for (start, before), (end, after) in pairwise(slope.points):
        if at < end:
            return _mix(before, after, (at - start) / (end - start))
    return slope.points[-1][1]


def _mix(a: Span, b: Span, share: float) -> Span:
    high = min(a[1] + (b[1] - a[1]) * share, 100.0)
    # Rounding must not turn a range of no width inside out.
    return min(a[0] + (b[0] - a[0]) * share, high), high
