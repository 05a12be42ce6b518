"""Lets the game look into graphs that play: their probes, and what their debug form has recorded."""

from collections.abc import Mapping
from typing import Any

from attrs import frozen
from numpy.typing import NDArray

from akpy.engine.catalog import Names, UnknownNameError
from akpy.engine.core import Core
from akpy.engine.graphs.programs import graphs_of
from akpy.engine.graphs.track import graphs_in
from akpy.engine.instances import Instance
from akpy.model.errors import AkError


@frozen
class ProbeInfo:
    """A probe's latest value, and the least and the greatest that it has had since it was last read."""

    value: float
    minimum: float
    maximum: float


@frozen
class RecordingInfo:
    """The latest steps of one graph, oldest first. `values` has an array for each `"node.pin"`."""

    graph: str
    steps: NDArray[Any]
    values: Mapping[str, NDArray[Any]]


def read_probe(core: Core, instance: Instance, name: str) -> ProbeInfo | None:
    if not isinstance(name, str):
        raise AkError(f"a probe must be given by its name, not as {name!r}")
    with core.director.lock:
        if instance.done:
            return None
        for track in graphs_in(instance.tracks):
            for port in track.wirings[-1].probes(name) if track.is_running else ():
                count, value, minimum, maximum = port.count, port.value, port.minimum, port.maximum
                port.count = 0
                return ProbeInfo(value, minimum, maximum) if count else ProbeInfo(value, value, value)
        graphs = graphs_of(instance.event.bank, instance.event.definition)
    labels = (node.subject[0] for graph in graphs for node in graph.nodes if node.kind == "probe")
    try:
        Names("probe", ((label, label) for label in labels))[name]
    except UnknownNameError as error:
        core.report(error)
    return None


def read_recordings(core: Core, instance: Instance) -> list[RecordingInfo]:
    with core.director.lock:
        wirings = [track.wirings[-1] for track in graphs_in(instance.tracks) if track.is_running]
    traces = ((wiring.program.graph.key, wiring.recording.read()) for wiring in wirings if wiring.recording)
    return [RecordingInfo(key, trace.steps, trace) for key, trace in traces]
