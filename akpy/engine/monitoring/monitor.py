"""Switches the mixer's taps on while a tool reads them, and gives each tool its own copy."""

from __future__ import annotations

import functools
import math
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from akpy.engine.buses import Buses
from akpy.engine.monitoring import loudness
from akpy.engine.monitoring.labels import Labels
from akpy.engine.monitoring.recording import Recording
from akpy.mixer.host import MixerHost
from akpy.mixer.tapes import TapeHost, wind
from akpy.mixer.taps import LevelEntry, LoadEntry, PowerEntry, VoiceEntry
from akpy.model.errors import AkError
from akpy.model.ids import get_id

_PERIOD_SECONDS = 0.025

#: How long a recording's writer may be held up.
_OUTPUT_SECONDS = 8

#: Offline, the tapes are read once they hold this much, which is looked at twice as often.
_OFFLINE_SECONDS = 1

_id_of = functools.cache(get_id)

_TAPES: dict[str, tuple[Any, int]] = {
    "changes": (VoiceEntry, 1 << 16),
    "census": (VoiceEntry, 1 << 16),
    "levels": (LevelEntry, 1 << 14),
    "loads": (LoadEntry, 1 << 10),
    "powers": (PowerEntry, 1 << 10),
}

_NO_ENTRIES = {name: np.empty(0, entry) for name, (entry, _) in _TAPES.items()}


class Taken(NamedTuple):
    """Structured arrays with the fields of the entries in `akpy.mixer.taps`, oldest first."""

    changes: NDArray[Any]
    #: Each census begins with an entry whose `voice` is 0.
    census: NDArray[Any]
    levels: NDArray[Any]
    loads: NDArray[Any]
    powers: NDArray[Any]
    #: How many changes found no room since the last read.
    lost: int


class Tap:
    """One tool's view. On a live engine, read it every few seconds at least, from any thread."""

    def __init__(
        self, monitor: Monitor, names: list[str], census: float, on_full: Callable[[], None] | None
    ) -> None:
        self._monitor, self.census, self.on_full = monitor, census, on_full
        self.waiting: dict[str, list[NDArray[Any]]] = {name: [] for name in names}
        self.lost = 0

    def read(self) -> Taken:
        """Return all that has come since the last call. It also works once the engine is closed."""
        with self._monitor.lock:
            self._monitor.pump()
            waiting, self.waiting = self.waiting, {name: [] for name in self.waiting}
            lost, self.lost = self.lost, 0
        return Taken(*(_joined(waiting.get(name), none) for name, none in _NO_ENTRIES.items()), lost)  # type: ignore[call-arg, arg-type]

    def close(self) -> None:
        self._monitor.remove(self)


class Monitor:
    """It sends no command and reads no notice, so the director runs as it would without it."""

    def __init__(self, mixer: MixerHost, buses: Buses, labels: Labels, offline: bool) -> None:
        self._mixer, self._buses, self.labels, self._offline = mixer, buses, labels, offline
        self.lock = threading.RLock()
        self.is_on = self._is_closed = False
        self._offline_frames = int(_OFFLINE_SECONDS * mixer.state.sample_rate)
        self._taps: list[Tap] = []
        self._tapes: dict[str, TapeHost] = {}
        self._output: TapeHost | None = None
        self._recording: Recording | None = None
        self._lost = self._pumped_at = self._recorded_at = 0

    def open(
        self,
        *,
        changes: bool = False,
        meters: bool = False,
        powers: bool = False,
        census: float = 0.0,
        on_full: Callable[[], None] | None = None,
    ) -> Tap:
        """`meters` is for levels and loads, and `census` the seconds between lists of all voices.

        Offline, `render` calls `on_full` when a second has gone unread, so that a long one need not pile up.
        """
        names = ["changes"] * changes + ["census"] * (census > 0) + ["levels", "loads"] * meters
        names += ["powers"] * powers
        with self.lock:
            self.pump()
            if not self._tapes:
                self._set_up()
            self._taps.append(tap := Tap(self, names, census, on_full))
            self._switch()
        return tap

    def remove(self, tap: Tap) -> None:
        with self.lock:
            if tap in self._taps:
                self.pump()
                self._taps.remove(tap)
                self._switch()

    def record(self, path: str | os.PathLike[str]) -> Recording:
        state = self._mixer.state
        with self.lock:
            if self._is_closed:
                raise AkError("the engine is closed, so it has no output to record")
            if self._recording and not self._recording.is_closed:
                raise AkError(f"the engine is recording to {self._recording.path} already; close that first")
            if not self._output:
                entry = [("frame", np.int64), ("samples", np.float32, (state.block_size, state.channels))]
                blocks = math.ceil(_OUTPUT_SECONDS * state.sample_rate / state.block_size)
                self._output = TapeHost(self._mixer, "output", entry, blocks)
            self._recording = Recording(Path(path), self._output, state, self._offline)
            self.is_on = True
            return self._recording

    def bus_names(self) -> dict[int, str]:
        """Return the name for each `bus` of the levels."""
        return {_id_of(name): name for name in self._buses.definitions}

    def pump(self) -> None:
        with self.lock:
            self._pumped_at = self._mixer.state.next_block
            for name, tape in self._tapes.items():
                if tape.is_on and len(entries := tape.read()):
                    for tap in self._taps:
                        if name in tap.waiting:
                            tap.waiting[name].append(entries)
            if self._tapes and (lost := self._tapes["changes"].lost - self._lost):
                self._lost += lost
                for tap in self._taps:
                    tap.lost += lost if "changes" in tap.waiting else 0

    def keep_up(self) -> int:
        """Before an offline render: make room, and return how many frames may be mixed."""
        now, most = self._mixer.state.next_block, self._offline_frames
        if now - self._pumped_at >= most:
            self.pump()
            for tap in list(self._taps):
                if tap.on_full:
                    tap.on_full()
        if self._recording and now - self._recorded_at >= most // 2:
            self._recorded_at = now
            self._recording.write()
        return most // 2

    def close(self) -> None:
        with self.lock:
            self._is_closed = True
        if self._recording:
            self._recording.finish()

    def _set_up(self) -> None:
        state = self._mixer.state
        state.taps.period = round(_PERIOD_SECONDS * state.sample_rate)
        wind(state.taps.clock)
        loudness.set_up(state.taps.weighting, state.sample_rate, state.channels)
        self._tapes = {name: TapeHost(self._mixer, name, *shape) for name, shape in _TAPES.items()}

    def _switch(self) -> None:
        state = self._mixer.state
        seconds = min((tap.census for tap in self._taps if tap.census), default=0.0)
        state.taps.census_period = round(seconds * state.sample_rate)
        for name, tape in self._tapes.items():
            tape.switch(any(name in tap.waiting for tap in self._taps))
        self.is_on = bool(self._taps or self._recording)


def _joined(parts: list[NDArray[Any]] | None, none: NDArray[Any]) -> NDArray[Any]:
    # As bytes, since numpy would compare the parts' types field by field.
    return (
        np.frombuffer(bytearray().join(part.view(np.uint8).data for part in parts), none.dtype)
        if parts
        else none
    )
