"""The lanes of parameters, switches, states and probes."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from akpy.profiler.analysis.run import Rows, Run, grouped, in_order
from akpy.studio.core import Json
from akpy.studio.views.profiler.lane import THIN, Lane, curve_lane, scale_of
from akpy.studio.views.profiler.layers import Floats, Window, bars

#: For each parameter or group, so many game objects get lanes of their own. The rest share one.
_MOST_OBJECTS = 8

#: A glide with less time than this is drawn as a jump.
_SHORTEST_GLIDE_SECONDS = 0.1
_GLIDE_STEPS = np.linspace(0, 1, 32)

_COLOURS = ("teal", "violet", "yellow", "pink", "green", "blue", "orange")


def parameter_lanes(run: Run) -> Iterator[Lane]:
    for name, rows in _by_name(run, "parameter", "name"):
        is_own, scale = rows["playing"] != 0, scale_of(rows["value"])
        parts = list(_by_object(run, name, rows[~is_own] if is_own.any() else rows))
        parts += [(f"{name} · single posts", rows[is_own])] if is_own.any() else []
        for title, part in parts:
            yield curve_lane("Parameters", title, partial(_glides, run, part), run.end, scale, "orange")


def group_lanes(run: Run) -> Iterator[Lane]:
    for name, rows in _by_name(run, "state", "group"):
        yield _values(run, name, rows)
    for name, rows in _by_name(run, "switch", "group"):
        for title, part in _by_object(run, name, rows):
            yield _values(run, title, part)


def probe_lanes(run: Run) -> Iterator[Lane]:
    """All plays of a graph share a lane."""
    probes = {
        f"{run.name(name)} · {run.name(graph)}": rows
        for (graph, name), rows in run.split("probe", "graph", "name").items()
    }
    for title, rows in sorted(probes.items()):
        yield curve_lane(
            "Probes", title, partial(points_of, run, rows), run.end, scale_of(rows["value"]), "pink"
        )


def points_of(run: Run, rows: Rows) -> tuple[Floats, Floats]:
    return run.times(rows), rows["value"].astype(np.float64)


def _by_name(run: Run, kind: str, field: str) -> list[tuple[str, Rows]]:
    return sorted({run.name(name): rows for (name,), rows in run.split(kind, field).items()}.items())


def _by_object(run: Run, name: str, rows: Rows) -> Iterator[tuple[str, Rows]]:
    parts = list(grouped(rows, "object").items())
    for (number,), part in parts[:_MOST_OBJECTS]:
        yield f"{name} · {run.object_name(number)}" if number else name, part
    if others := [part for _, part in parts[_MOST_OBJECTS:]]:
        yield f"{name} · other objects", in_order(np.concatenate(others))


def _glides(run: Run, rows: Rows) -> tuple[Floats, Floats]:
    """Each glide is drawn straight, as far as it came before the next value."""
    times, goals = points_of(run, rows)
    lengths = rows["seconds"].astype(np.float64)
    spans = np.minimum(lengths, np.diff(times, append=np.inf))
    reached, values = goals.copy(), goals.copy()
    places, more_times, more_values = [], [], []
    for at in np.flatnonzero(spans >= _SHORTEST_GLIDE_SECONDS).tolist():
        if at and np.isfinite(origin := reached[at - 1]):
            ramp = origin + (goals[at] - origin) * _GLIDE_STEPS * spans[at] / lengths[at]
            values[at], reached[at] = origin, ramp[-1]
            places += [at + 1] * len(ramp)
            more_times += list(times[at] + _GLIDE_STEPS * spans[at])
            more_values += list(ramp)
    return np.insert(times, places, more_times), np.insert(values, places, more_values)


def _values(run: Run, title: str, rows: Rows) -> Lane:
    rows = rows[np.append(True, rows["value"][1:] != rows["value"][:-1])]
    starts = run.times(rows)
    ends = np.maximum(np.append(starts[1:], run.end), starts)
    names = sorted(run.tally(rows["value"]))

    def describe(index: int) -> list[Json]:
        value = run.name(rows["value"][index])
        return [{"label": value, "note": title, "colour": _COLOURS[names.index(value) % len(_COLOURS)]}]

    def layers(window: Window) -> list[Json]:
        return [bars(window, starts, ends, describe, colour="teal")]

    return Lane("States and switches", title, THIN, layers)
