"""Lets the studio record one graph, whoever posts it."""

import itertools
from typing import Any

import numpy as np

from akpy.engine import arguments
from akpy.engine.core import Core
from akpy.engine.graphs.track import graphs_in
from akpy.model.errors import AkError

_serials = itertools.count(1)

#: Leaves room in a reply of the link.
_MOST_VALUES = 1 << 23


class GraphWatch:
    def __init__(self, core: Core) -> None:
        self._core, self._workshop = core, core.director.stage.graphs
        self._key: str | None = None
        self._shown: object = None
        self._serial = 0

    def record_graph(self, key: str | None) -> None:
        """Run this graph in its debug form, now and in later posts, and no other."""
        if not (key is None or isinstance(key, str)):
            raise AkError(f"a graph must be given by its name, not as {key!r}")
        if key == self._key:
            return
        self._key = key
        for bank in list(self._core.catalog.banks.values()):
            if program := bank.programs.get(key or ""):
                # It is compiled here, so that the game's update need not.
                _ = program.debug
        self._core.send(self._workshop.watch, key)

    def graph_recording(
        self, since_step: int = -1, serial: int | None = None, playing_id: int | None = None
    ) -> tuple[dict[str, Any] | None, bytes]:
        """Return the steps after `since_step` of the newest instance, or of that post's, also an ended one.

        If that is another recording than the one with `serial`, return all of its steps. The bytes are
        doubles: the steps' numbers, and then a row for each of the `pins`.
        """
        since_step = arguments.whole_number(since_step, "since_step", -1, 2**62)
        director = self._core.director
        with director.lock:
            watched = [each for each in self._workshop.watched if each[1] == self._key]
            chosen = next((each for each in reversed(watched) if playing_id in (None, each[0])), None)
            if chosen is None:
                return None, b""
            number, key, recording = chosen
            instance = director.stage.instances.get(number)
            tracks = graphs_in(instance.tracks) if instance else []
            is_running = any(track.wirings[-1].recording is recording for track in tracks)
        if recording is not self._shown:
            self._shown, self._serial = recording, next(_serials)
        trace = recording.read()
        is_new = trace.steps > (since_step if serial in (None, self._serial) else -1)
        table = np.array([trace.steps[is_new], *(trace[pin][is_new] for pin in trace)], "<f8")
        return {
            "graph": key,
            "serial": self._serial,
            "playingId": number,
            "playingIds": list(dict.fromkeys(each[0] for each in watched)),
            "isRunning": is_running,
            "sampleRate": director.stage.sample_rate,
            "pins": list(trace),
        }, table[:, -(_MOST_VALUES // len(table)) :].tobytes()
