"""Learns what the graphs have done from the sounds that they start, and from their probes."""

from pathlib import PurePath
from typing import NamedTuple

import akpy

from ..journal import Log
from .level import MATERIALS


class Reading(NamedTuple):
    """The probes in one game frame. The rifle has none between bursts."""

    time: float
    wind: akpy.ProbeInfo | None
    rate_of_fire: akpy.ProbeInfo | None


class RangeLog(Log):
    def __init__(self, engine: akpy.Engine) -> None:
        super().__init__(engine)
        self.readings: list[Reading] = []
        #: When each thing was last heard: a shooter, a material, or a bird's number with its call.
        self.heard: dict[object, float] = {}
        self.last_tail = ""

    @property
    def now(self) -> float:
        return self._engine.frame / self._engine.sample_rate

    def take_reading(self, wind: akpy.ProbeInfo | None, rate_of_fire: akpy.ProbeInfo | None) -> None:
        self.readings.append(Reading(self.now, wind, rate_of_fire))

    def rifle(self, shooter: str, start: akpy.StartInfo) -> None:
        match _words(start):
            case ["body" | "far" as sound]:
                self.heard[shooter] = self.now
                self.trace.add("shot", start.frame, shooter=shooter, sound=sound)
            case [material] if material in MATERIALS:
                self.heard[material] = self.now
                self.trace.add("reaction", start.frame, material=material)
            case [place, length]:
                self.last_tail = f"{place}, {length}"
                self.note("tail", self.last_tail, start.frame, shooter=shooter, place=place, length=length)

    def bird(self, number: int, start: akpy.StartInfo) -> None:
        call = "_".join(_words(start))
        self.heard[number, call] = self.now
        self.trace.add("bird", start.frame, bird=number, call=call)


def _words(start: akpy.StartInfo) -> list[str]:
    """Return the words of a file's name, without the number of the take."""
    return PurePath(start.sound).stem.split("_")[:-1]
