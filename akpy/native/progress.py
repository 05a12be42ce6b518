"""Estimates how far a compile has come. The compilers name their stages, and the clock fills the gaps."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_meter: ContextVar["Meter | None"] = ContextVar("meter", default=None)


def begin_stage(share: float) -> None:
    """Say that what this thread does next is that share of the unit which it compiles."""
    if meter := _meter.get():
        meter.begin_stage(share)


class Meter:
    """One thread works, and any other reads `fraction`. Work is counted in the seconds of `Unit`."""

    def __init__(self, total: float) -> None:
        self._total, self._started = total, time.monotonic()
        self._unit = self._unit_end = 0.0
        #: The work before this stage, its own, and when it began.
        self._stage = 0.0, 0.0, self._started

    @contextmanager
    def measuring(self, work: float) -> Iterator[None]:
        self._stage = self._unit_end, 0.0, time.monotonic()
        self._unit, self._unit_end = work, self._unit_end + work
        token = _meter.set(self)
        try:
            yield
        finally:
            _meter.reset(token)

    def begin_stage(self, share: float) -> None:
        done = self._stage[0] + self._stage[1]
        self._stage = done, max(min(share * self._unit, self._unit_end - done), 0.0), time.monotonic()

    @property
    def fraction(self) -> float:
        """It keeps the pace so far, and slows down in a stage that runs late, so it never has to fall."""
        done, work, began = self._stage
        if work:
            pace = (began - self._started + 1) / (done + 1)
            due = (time.monotonic() - began) / (pace * work)
            done += work * due / (1 + due**3) ** (1 / 3)
        return done / self._total
