"""What changed from one capture to another."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
from attrs import frozen

from akpy.profiler.analysis.report import Report
from akpy.profiler.analysis.run import COUNTERS, Run
from akpy.profiler.analysis.tables import Table, amount_text, table

#: For each name, a value and its unit.
_Measures = Mapping[str, tuple[float | str, str]]

_TITLES = {
    "setup": "Banks and options",
    "engine": "Engine",
    "bus_peaks": "Bus peaks",
    "posts": "Posts of events",
    "plays": "Plays of sounds",
    "mixed": "Time as a real voice",
    "stolen": "Stolen voices",
    "states": "Time in states",
    "parameters": "Means of the values set",
    "messages": "Errors and warnings",
}


@frozen
class Change:
    """`a` or `b` is None for what is only in the other capture."""

    name: str
    a: float | str | None
    b: float | str | None
    unit: str

    @property
    def difference(self) -> float | None:
        return (
            self.b - self.a if isinstance(self.a, int | float) and isinstance(self.b, int | float) else None
        )


def compare(a: tuple[Run, Report], b: tuple[Run, Report]) -> dict[str, list[Change]]:
    """Return what differs, by topic. The largest differences come first, and then what only one has."""
    first, second = _measure(*a), _measure(*b)
    # Where units differ, only the ratio can say which difference is larger.
    return {
        topic: sorted(_changes(first[topic], second[topic]), key=_size(topic in ("engine", "parameters")))
        for topic in _TITLES
    }


def comparison_tables(changes: dict[str, list[Change]], most: int) -> list[Table]:
    """No list has more than `most` rows, but for the engine's."""

    def cells(change: Change) -> list[str]:
        difference = change.difference
        step = "" if difference is None else "+" * (difference > 0) + amount_text(difference, change.unit)
        return [change.name, _text(change.a, change.unit), _text(change.b, change.unit), step]

    tables = []
    for topic, title in _TITLES.items():
        if both := [each for each in changes[topic] if None not in (each.a, each.b)]:
            tables.append(
                table(
                    title, ["", ">A", ">B", ">change"], both, cells, len(both) if topic == "engine" else most
                )
            )
        for side, letter in enumerate("AB"):
            only = [
                (each.name, _text((each.a, each.b)[side], each.unit))
                for each in changes[topic]
                if (each.b, each.a)[side] is None
            ]
            if only:
                tables.append(table(f"{title}, only in {letter}", ["", ">"], only, list, most))
    return tables or [Table("No differences", note="The two agree in all that is compared.")]


def _text(value: float | str | None, unit: str) -> str:
    return value if isinstance(value, str) else amount_text(value, unit)


def _changes(a: _Measures, b: _Measures) -> Iterator[Change]:
    for name, (_, unit) in {**a, **b}.items():
        first, second = (side[name][0] if name in side else None for side in (a, b))
        if None in (first, second) or _text(first, unit) != _text(second, unit):
            yield Change(name, first, second, unit)


def _size(is_relative: bool) -> Callable[[Change], tuple[bool, float, str]]:
    def key(change: Change) -> tuple[bool, float, str]:
        numbers = [each for each in (change.a, change.b) if isinstance(each, int | float)]
        if change.difference is None:
            return True, -sum(numbers), change.name
        return False, -abs(change.difference) / (max(map(abs, numbers)) if is_relative else 1), change.name

    return key


def _measure(run: Run, report: Report) -> dict[str, _Measures]:
    capture = run.capture
    counts = {fault.kind: fault.count for fault in report.faults}
    started = run.voices[run.voices["is_started"]]
    totals = {"length": (report.seconds, "s"), "posts": (report.posts, ""), "voices": (report.voices, "")}
    options = {"akpy": capture.header.get("version"), **capture.header.get("options", {})}
    return {
        "setup": {
            **{name: (str(value), "") for name, value in options.items()},
            **{
                f"bank {row['bank']}": (row["digest"][:8], "")
                for row in capture.rows("bank")
                if row["digest"]
            },
        },
        "engine": {
            **totals,
            "stolen voices": (sum(each.count for each in report.most_stolen), ""),
            **{f"peak {peak.name}": (peak.value, peak.unit) for peak in report.peaks},
            **{text: (counts.get(counter, 0), "") for counter, text in COUNTERS.items()},
        },
        "bus_peaks": {peak.name: (peak.value, peak.unit) for peak in report.bus_peaks},
        "posts": _in("", run.tally(capture.table("post", change="posted")["event"])),
        "plays": _in("", run.tally(started["sound"])),
        "mixed": {cost.sound: (cost.mixed_seconds, "s") for cost in report.costliest},
        "stolen": {each.sound: (each.count, "") for each in report.most_stolen},
        "states": _in("s", dict(_times_in_states(run))),
        "parameters": _in("", dict(_means(run))),
        "messages": {each.text: (each.count, "") for each in report.faults if each.kind not in COUNTERS},
    }


def _in(unit: str, values: Mapping[str, float]) -> _Measures:
    return {name: (value, unit) for name, value in values.items()}


def _times_in_states(run: Run) -> Iterator[tuple[str, float]]:
    for (group,), rows in run.split("state", "group").items():
        lengths = np.maximum(np.diff(run.times(rows), append=run.end), 0)
        for value, seconds in run.tally(rows["value"], lengths).items():
            yield f"{run.name(group)} = {value}", seconds


def _means(run: Run) -> Iterator[tuple[str, float]]:
    for (name,), rows in run.split("parameter", "name").items():
        if len(values := rows["value"][np.isfinite(rows["value"])]):
            yield run.name(name), float(values.mean(dtype=np.float64))
