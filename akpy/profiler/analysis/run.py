"""A capture's records, arranged by time and by subject."""

from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from akpy.capture.kinds import LISTENER
from akpy.capture.reader import Capture

Rows = NDArray[Any]
Floats = NDArray[np.float64]

#: The counters of `status` that tell of a fault, and what they count.
COUNTERS = {
    "underruns": "underruns",
    "starved": "starved streams",
    "clipped": "clipped samples",
    "contained": "bad numbers contained",
    "lost_markers": "lost markers",
}

_VOICE = [
    *((name, np.int64) for name in ("voice", "playing", "object", "sound", "bus", "first", "last")),
    *((name, np.float64) for name in ("start", "end", "mixed")),
    ("is_started", bool),
]


class Run:
    """It keeps what it has worked out, so make a new one when the capture has grown."""

    def __init__(self, capture: Capture) -> None:
        self.capture, self.rate, self.name = capture, capture.sample_rate, capture.name
        self.end = capture.seconds
        self._splits: dict[tuple[str, ...], dict[tuple[int, ...], Rows]] = {}

    @cached_property
    def start(self) -> float:
        """Later than 0 if the capture joined a running game."""
        # Either way, the first game objects are written as it begins.
        objects = self.capture.table("object")
        return min(float(objects["frame"][0]) / self.rate, self.end) if len(objects) else 0.0

    def times(self, rows: Rows) -> Floats:
        return np.asarray(rows["frame"] / self.rate)

    def ordered(self, kind: str, **equal: int | str) -> Rows:
        return in_order(self.capture.table(kind, None, None, **equal))

    def split(self, kind: str, *fields: str) -> dict[tuple[int, ...], Rows]:
        """Return the rows for each combination of those fields' values, in order of time."""
        if (kind, *fields) not in self._splits:
            parts = grouped(self.capture.table(kind), *fields)
            self._splits[kind, *fields] = {key: in_order(rows) for key, rows in parts.items()}
        return self._splits[kind, *fields]

    def tally(self, names: NDArray[Any], weights: NDArray[Any] | None = None) -> dict[str, float]:
        """Return how often each name occurs, or the sum of its `weights`."""
        found, places = np.unique(names, return_inverse=True)
        return dict(zip(map(self.name, found.tolist()), np.bincount(places, weights).tolist(), strict=True))

    def steps(self, counter: str) -> NDArray[np.int64]:
        """Return by how much one of `COUNTERS` rose in each row of `status`."""
        counts = self.capture.table("status")[counter]
        return np.diff(counts, prepend=counts[:1] if self.start else 0)

    def rises(self, counter: str) -> tuple[Floats, NDArray[np.int64]]:
        """Return when one of `COUNTERS` rose, and by how much."""
        status, steps = self.capture.table("status"), self.steps(counter)
        return self.times(status[steps > 0]), steps[steps > 0]

    def object_name(self, number: int) -> str:
        return self._objects.get(number, f"object {number}")

    @cached_property
    def _objects(self) -> dict[int, str]:
        names, seen = {0: "", LISTENER: "listener"}, Counter[str]()
        made = self.capture.table("object", change="made")
        for number, index in dict(made[["object", "name"]].tolist()).items():
            seen[name := self.name(index) or "object"] += 1
            names[number] = name if seen[name] == 1 else f"{name} #{seen[name]}"
        return names

    @cached_property
    def sounds(self) -> dict[str, dict[str, Any]]:
        """The latest row of `sound` for each sound of the banks that were loaded."""
        return {row["sound"]: row for row in self.capture.rows("sound")}

    @cached_property
    def changes(self) -> Rows:
        """The table `voice`, with the rows of each voice together."""
        rows = self.capture.table("voice")
        return rows.take(np.argsort(rows["voice"], kind="stable"))

    @cached_property
    def voices(self) -> Rows:
        """One row for each voice, by its start. Its `changes` are those from `first` up to `last`.

        `mixed` is how many seconds it was real. One that has not ended lasts as long as the capture.
        """
        rows, index = self.changes, self.capture.index
        if not len(rows):
            return np.empty(0, _VOICE)
        first = np.flatnonzero(np.diff(rows["voice"], prepend=-1))
        voices = np.empty(len(first), _VOICE)
        voices["first"], voices["last"] = first, np.append(first[1:], len(rows))
        for field in ("voice", "playing", "object", "sound", "bus"):
            voices[field] = rows[field][first]
        times, final = self.times(rows), voices["last"] - 1
        is_start, is_real, is_steal, is_end = (
            rows["change"] == index(change) for change in ("started", "real", "stolen", "ended")
        )
        voices["start"] = times[first]
        voices["end"] = np.maximum(np.where((is_end | is_steal)[final], times[final], self.end), times[first])
        until = np.append(times[1:], 0.0)
        until[final] = voices["end"]
        is_mixed = is_real | (is_start & (rows["reason"] == 0))
        voices["mixed"] = np.add.reduceat(np.where(is_mixed, until - times, 0.0), first)
        voices["is_started"] = np.logical_or.reduceat(is_start, first)
        return voices.take(np.argsort(voices["start"], kind="stable"))


def in_order(rows: Rows) -> Rows:
    frames = rows["frame"]
    return rows if np.all(frames[:-1] <= frames[1:]) else rows.take(np.argsort(frames, kind="stable"))


def grouped(rows: Rows, *fields: str) -> dict[tuple[int, ...], Rows]:
    """Return the rows for each combination of those fields' values. They keep their order."""
    if not len(rows):
        return {}
    # numpy sorts 16 bits by counting, which is many times faster.
    keys = [rows[field] for field in fields]
    keys = [key.astype(np.int16) if -(2**15) <= key.min() <= key.max() < 2**15 else key for key in keys]
    order = np.lexsort(keys[::-1])
    bounds = np.flatnonzero(np.logical_or.reduce([np.diff(key[order]) != 0 for key in keys])) + 1
    return {
        tuple(int(part[field][0]) for field in fields): part for part in np.split(rows.take(order), bounds)
    }


def decibels(amplitudes: Any) -> Any:
    """Silence is -200 dB, as in the table `voice`."""
    return 20 * np.log10(np.fmax(amplitudes, 1e-10))
