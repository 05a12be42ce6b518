"""The lanes of a capture, in their order, and those of the engine and its buses."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from akpy.profiler.analysis.report import GAUGES
from akpy.profiler.analysis.run import COUNTERS, Rows, Run, decibels
from akpy.studio.core import Json
from akpy.studio.views.profiler.breaths import breath_lanes
from akpy.studio.views.profiler.channels import channel_lanes
from akpy.studio.views.profiler.lane import CURVE, THIN, Lane, curve_lane, scale_of
from akpy.studio.views.profiler.layers import Floats, Window, curve, density, marks
from akpy.studio.views.profiler.syncs import group_lanes, parameter_lanes, probe_lanes
from akpy.studio.views.profiler.voices import voice_lanes

_OVERVIEW_COLUMNS = 800
_LOWEST_DB = -72.0

#: A bus whose rows are further apart than this was not fed in between.
_LONGEST_LEVEL_SECONDS = 0.2
_LEVEL_SECONDS = 0.025


def lanes_of(run: Run) -> Iterator[Lane]:
    yield _gauge(run, "real_voices", "Voices", "blue")
    if run.capture.table("status")["virtual_voices"].any():
        yield _gauge(run, "virtual_voices", "Voices", "text-muted")
    yield from voice_lanes(run)
    yield from breath_lanes(run)
    yield _load(run)
    yield _faults(run)
    for field in ("media_bytes", "streams", "commands"):
        if run.capture.table("status")[field].any():
            yield _gauge(run, field, "Engine", "violet")
    yield from group_lanes(run)
    yield from parameter_lanes(run)
    for (bus,), rows in sorted(
        run.split("level", "bus").items(),
        key=lambda pair: (run.name(*pair[0]) != "master", run.name(*pair[0])),
    ):
        points = partial(_levels, run, rows)
        yield curve_lane("Bus peaks", run.name(bus), points, run.end, (_LOWEST_DB, 0.0), "green", "dB")
    yield from probe_lanes(run)
    yield from channel_lanes(run)


def overview_of(run: Run) -> Json:
    window = Window(run.start, max(run.end, run.start + 1e-3), _OVERVIEW_COLUMNS)
    times, voices = _status(run, "real_voices")
    return {
        "high": float(voices.max(initial=1)),
        "voices": curve(window, times, voices, run.end, isFilled=True),
        "faults": density(window, _fault_marks(run)[0], colour="error"),
    }


def _status(run: Run, field: str, factor: float = 1.0) -> tuple[Floats, Floats]:
    """A row tells of the time since the one before."""
    status = run.capture.table("status")
    return np.append(run.start, run.times(status))[:-1], status[field] * factor


def _gauge(run: Run, field: str, group: str, colour: str) -> Lane:
    title, unit, _ = GAUGES[field]
    points = _status(run, field, 1e-6 if unit == "bytes" else 1.0)
    unit = "MB" if unit == "bytes" else unit
    return curve_lane(group, title, lambda: points, run.end, scale_of(points[1]), colour, unit)


def _load(run: Run) -> Lane:
    mean, worst = _status(run, "load", 100.0), _status(run, "peak_load", 100.0)

    def layers(window: Window) -> list[Json]:
        return [
            curve(window, *mean, run.end, colour="violet", isFilled=True),
            curve(window, *worst, run.end, colour="text-faint", name="worst block"),
        ]

    return Lane("Engine", "load", CURVE + 10, layers, *scale_of(worst[1]), "%")


def _fault_marks(run: Run) -> tuple[Floats, list[Json]]:
    found = [
        (time, {"label": f"{text}: {count:,}"})
        for counter, text in COUNTERS.items()
        for time, count in zip(*(each.tolist() for each in run.rises(counter)), strict=True)
    ]
    for row in run.capture.rows("message"):
        colour = "warning" if row["severity"] == "warning" else "error"
        found.append((row["frame"] / run.rate, {"label": str(row["text"]), "colour": colour}))
    found.sort(key=lambda pair: pair[0])
    return np.array([time for time, _ in found]), [mark for _, mark in found]


def _faults(run: Run) -> Lane:
    times, found = _fault_marks(run)
    return Lane(
        "Engine",
        "underruns and errors",
        THIN,
        lambda window: [marks(window, times, found.__getitem__, colour="error")],
    )


def _levels(run: Run, rows: Rows) -> tuple[Floats, Floats]:
    ends = run.times(rows)
    pauses = np.flatnonzero(np.diff(ends, append=np.inf) > _LONGEST_LEVEL_SECONDS)
    times = np.insert(ends - _LEVEL_SECONDS, pauses + 1, ends[pauses])
    return times, np.insert(np.where(rows["peak"] > 0, decibels(rows["peak"]), np.nan), pauses + 1, np.nan)
