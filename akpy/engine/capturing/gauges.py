"""Copies what the mixer's taps have seen into a capture: voices, levels and load."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from akpy.capture.sheet import DTYPES, PACKERS, Sheet
from akpy.engine.capturing.choices import joined
from akpy.engine.monitoring.labels import Label
from akpy.engine.monitoring.monitor import Tap
from akpy.mixer.taps import Cause, Change
from akpy.model.ids import get_id

if TYPE_CHECKING:
    from akpy.engine.core import Core

_CHANGES = {
    Change.START: "started",
    Change.REAL: "real",
    Change.VIRTUAL: "virtual",
    Change.KILL: "stolen",
    Change.END: "ended",
}
_LOADS_IN_A_ROW = 10
_FAINTEST = 1e-10

_pack_status = PACKERS["status"]


class Gauges:
    """Any thread may `collect`. It needs no lock of the director's, so the game never waits for it."""

    def __init__(self, core: Core, sheet: Sheet) -> None:
        self._core, self._sheet, self._monitor = core, sheet, core.director.monitor
        names = sheet.names
        self._changes = np.array([names[_CHANGES[change]] for change in Change])
        self._reasons = np.array([names[cause.name.lower() if cause else ""] for cause in Cause])
        #: What users call each sound, by its key.
        self._sounds: dict[str, str] = {}
        #: The game object of each post. Those that have ended are kept until their voices have been written.
        self.objects: dict[int, int] = {}
        self.ended: list[int] = []
        self._stale: list[int] = []
        #: The most commands of one turn since the last row.
        self.most_commands = 0
        #: For each tag, the names of its `sound`, `path` and `bus`.
        self._tags = np.zeros((0, 3), np.uint32)
        #: The IDs of the buses in order, and their names.
        self._bus_ids = self._bus_names = np.zeros(1, np.int64)
        #: What the banks' audio takes, and for how many arrays and loads that was added up.
        self._media: tuple[int, object] = 0, None
        self._loads = self._tags_as_of = 0
        self._censuses: list[tuple[Tap, int, Callable[[bytes], None]]] = []
        self._lock = threading.RLock()
        self._tap = self._monitor.open(changes=True, meters=True, on_full=self.collect)

    def add_sounds(self, labels: dict[str, str]) -> None:
        """At each load or reload of a bank."""
        self._sounds |= labels
        self._loads += 1

    def collect(self) -> None:
        with self._lock:
            ended, self.ended = self.ended, []
            taken, rows = self._tap.read(), self._sheet.rows
            if len(taken.changes):
                rows["voice"].append(self._voices(taken.changes))
            if len(taken.levels):
                rows["level"].append(self._levels(taken.levels))
            if len(taken.loads):
                self._put_status(taken.loads)
            if taken.lost:
                text = self._sheet.details(f"the capture has missed {taken.lost} changes of voices")
                self._sheet.put("message", self._core.director.mixer.state.next_block, "warning", text)
            self._censuses = [each for each in self._censuses if not self._answer(*each)]
            for playing in self._stale:
                self.objects.pop(playing, None)
            self._stale = ended

    def list_voices(self, take: Callable[[bytes], None]) -> None:
        """Once the mixer has run again, give `take` a row "started" for each voice that is playing now."""
        with self._lock:
            newest = self._core.director.mixer.state.taps.voices
            self._censuses.append((self._monitor.open(census=0.05), newest, take))

    def close(self) -> None:
        with self._lock:
            self.collect()
            for tap in (self._tap, *(each[0] for each in self._censuses)):
                tap.close()

    def _answer(self, tap: Tap, newest: int, take: Callable[[bytes], None]) -> bool:
        census = tap.read().census
        if not len(census):
            return False
        tap.close()
        voices = census[(np.cumsum(census["voice"] == 0) == 1) & (census["voice"] <= newest)][1:]
        voices["change"] = Change.START
        if len(voices):
            take(self._voices(voices))
        return True

    def _voices(self, entries: NDArray[Any]) -> bytes:
        rows, names, limits = (
            np.zeros(len(entries), DTYPES["voice"]),
            self._sheet.names,
            self._monitor.labels.limits,
        )
        rows["frame"], rows["voice"], rows["playing"] = (
            entries["frame"],
            entries["voice"],
            entries["playing_id"],
        )
        rows["object"] = [self.objects.get(playing, 0) for playing in entries["playing_id"].tolist()]
        if self._tags_as_of != self._loads:
            self._tags_as_of, self._tags = self._loads, self._tags[:0]
        if new := self._monitor.labels.sounds[len(self._tags) :]:
            self._tags = np.concatenate((self._tags, np.array(list(map(self._describe, new)), np.uint32)))
        rows["sound"], rows["path"], rows["bus"] = self._tags.take(entries["tag"], axis=0).T
        rows["change"], rows["reason"] = self._changes[entries["change"]], self._reasons[entries["cause"]]
        for index in np.flatnonzero(entries["cause"] == Cause.LIMIT).tolist():
            if owner := limits[entries["limit"][index]]:
                rows["limit"][index] = names[self._sounds.get(owner.name, owner.name)]
        gains = np.maximum([entries["level"], entries["own_gain"], entries["bus_gain"]], _FAINTEST)
        rows["level"], rows["own_level"], rows["bus_level"] = 20 * np.log10(gains)
        rows["distance"] = entries["distance"]
        return rows.tobytes()

    def _describe(self, label: Label) -> tuple[int, int, int]:
        (path, buses), names = label, self._sheet.names
        sound = self._sounds.get(path[-1], path[-1]) if path else ""
        return names[sound], names[joined(path)], names[buses[0] if buses else ""]

    def _levels(self, entries: NDArray[Any]) -> bytes:
        buses, channels = entries["bus"], self._core.catalog.format[1]
        places = self._bus_ids.searchsorted(buses)
        if self._bus_ids.take(places, mode="clip").tobytes() != buses.tobytes():
            self._learn_buses(buses.tolist())
            places = self._bus_ids.searchsorted(buses)
        rows = np.empty(len(entries), DTYPES["level"])
        rows["frame"], rows["bus"] = entries["frame"], self._bus_names.take(places)
        for field in ("peak", "rms"):
            rows[field] = functools.reduce(np.maximum, entries[field].T[:channels])
        return rows.tobytes()

    def _learn_buses(self, ids: list[int]) -> None:
        """Those that a reload has removed keep their names."""
        names = dict.fromkeys(ids, 0) | dict(
            zip(self._bus_ids.tolist(), self._bus_names.tolist(), strict=True)
        )
        names |= {
            get_id(name): self._sheet.names[name] for name in list(self._core.director.buses.definitions)
        }
        self._bus_ids, self._bus_names = np.array(sorted(names.items()), np.int64).T.copy()

    def _media_bytes(self) -> int:
        audio = self._core.catalog.audio
        if (edition := (audio.count_arrays(), self._loads)) != self._media[1]:
            self._media = audio.memory_bytes(), edition
        return self._media[0]

    def _put_status(self, entries: NDArray[Any]) -> None:
        director, loads = self._core.director, entries.tolist()
        state, (streams, stream_bytes) = director.mixer.state, director.streams.census()
        held = len(director.stage.instances), streams, self._media_bytes() + stream_bytes
        queues, self.most_commands = (self.most_commands, director.mixer.batches_in_flight), 0
        counts = (
            state.stolen,
            state.underruns,
            state.starved,
            state.clipped,
            state.contained,
            state.lost_markers,
        )
        for first in range(0, len(loads), _LOADS_IN_A_ROW):
            frames, _, means, worsts, real, virtual = zip(
                *loads[first : first + _LOADS_IN_A_ROW], strict=True
            )
            load = sum(means) / len(means), max(worsts)
            row = _pack_status(frames[-1], max(real), max(virtual), *held, *load, *queues, *counts)
            self._sheet.rows["status"].append(row)
