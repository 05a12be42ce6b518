"""Samples the probes of the graphs that run."""

import math

from akpy.capture.sheet import Sheet
from akpy.engine.graphs.track import GraphTrack
from akpy.engine.graphs.wiring import Wiring
from akpy.mixer.ports import ProbePort

_LARGEST_FLOAT = 3.4e38


def single(value: float) -> float:
    """Return what a field of 32 bits can hold."""
    return math.copysign(math.inf, value) if abs(value) > _LARGEST_FLOAT else value


class _Watched:
    def __init__(self, wiring: Wiring) -> None:
        self.wiring = wiring
        labels = (port.subject[0] for port in wiring.program.ports if port.kind == "probe")
        self.ports: dict[str, ProbePort] = {label: wiring.probes(label)[0] for label in labels}
        self.values: dict[str, float] = {}


class Probes:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.tracks: dict[GraphTrack, _Watched | None] = {}

    def look(self, frame: int) -> None:
        for track, watched in list(self.tracks.items()):
            if not track.wirings:
                del self.tracks[track]
                continue
            if not watched or watched.wiring is not track.wirings[-1]:
                watched = self.tracks[track] = _Watched(track.wirings[-1])
            for name, port in watched.ports.items() if track.is_running else ():
                if (value := port.value) != watched.values.get(name):
                    watched.values[name] = value
                    graph = watched.wiring.program.graph.key
                    self._sheet.put("probe", frame, track.instance.id, graph, name, single(value))
