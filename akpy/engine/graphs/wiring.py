"""One instance of a program: its memory, and what each of its ports is tied to."""

from __future__ import annotations

from collections.abc import Sequence
from ctypes import addressof, c_char, c_int64
from typing import TYPE_CHECKING, Any

from akpy.engine.graphs.programs import source_of
from akpy.engine.graphs.readings import reading_for
from akpy.engine.graphs.templates import Choices, Template
from akpy.engine.paths import LoadedBank, Path
from akpy.engine.picking import mix
from akpy.graph.plan import Port
from akpy.graph.recording import Recording
from akpy.mixer import runs
from akpy.mixer.ports import GraphHeader, ProbePort, ValuePort
from akpy.mixer.protocol import Report
from akpy.model.graphs import Wire
from akpy.model.ids import get_id

if TYPE_CHECKING:
    from akpy.engine.graphs.track import GraphTrack

#: The voices that are set aside for a wave that starts once, and for one that may overlap.
_FEW_NOTES, _MANY_NOTES = 2, 16

_WALL_WORDS = 4
_SIGNED = (1 << 63) - 1


class Wiring:
    def __init__(self, track: GraphTrack, bank: LoadedBank, path: Path, seed: int) -> None:
        self._track, self._bank, self._path = track, bank, path
        self.program = program = bank.programs[path.definition.key]
        self._bytes = (c_char * program.size).from_buffer_copy(program.initial)
        self._base = addressof(self._bytes)
        self._memory: list[object] = []
        stage, graphs = track.stage, track.stage.graphs
        header = self._header = GraphHeader.from_buffer(self._bytes)
        header.sample_rate, header.seed = stage.sample_rate, seed & _SIGNED

        self._nodes = {node.name: node for node in program.graph.nodes}
        self._choices: dict[str, Choices] = {}
        self.expected_notes = 0
        waves = [self._wave(port, seed) for port in self._ports("wave")]
        self._waves = dict(zip(self._choices, self._array(waves), strict=True))
        self._posts = [port.subject[0] for port in self._ports("post_event")]
        readings = [
            reading_for(stage, track.instance, program.graph, port, self._at(port))
            for port in program.ports
            if port.record is ValuePort
        ]
        walls = [
            runs.Copy(self._at(port), addressof(graphs.surroundings.ports[port.subject[0]]), _WALL_WORDS)
            for port in self._ports("wall")
        ]
        receives, sends = (
            [runs.Message(self._at(port), graphs.topic(port.subject[0])) for port in self._ports(kind)]
            for kind in ("receive", "send")
        )
        self.record = runs.Wiring(
            program.release,
            self._base,
            *self._table(readings),
            *self._table(walls),
            *self._table(receives),
            *self._table(sends),
            *self._table([runs.Post(self._at(port)) for port in self._ports("post_event")]),
            addressof(next(iter(self._waves.values()))) if waves else 0,
            len(waves),
            audio=next(map(self._at, self._ports("output")), 0),
            has_done=program.graph.done is not None,
            users=1,
        )
        self.address = addressof(self.record)
        self.recording: Recording | None = None

        stage.subjects[self.address] = self
        for template in self._templates():
            stage.subjects[template.address] = template
            track.items.update((item.address, item) for item in template.items)

    def take_over(self, earlier: Wiring, is_stopping: bool) -> None:
        """Note what the mixer is to carry over from the wiring that this one replaces."""
        # What started now would wait for an `on_stop` that is past.
        for slot in self.program.plan.starts if is_stopping else ():
            c_int64.from_buffer(self._bytes, slot.offset).value = 0
        self.record.is_edited = self.program is not earlier.program
        carried = self.program.carried_over(earlier.program)
        for kind in ("receive", "probe"):
            before = {(port.node, port.subject): port.offset for port in earlier._ports(kind)}
            carried += [
                (before[port.node, port.subject], port.offset, len(bytes(port.record())))
                for port in self._ports(kind)
                if (port.node, port.subject) in before
            ]
        copies = [runs.Copy(self._base + to, earlier._base + old, -(-size // 8)) for old, to, size in carried]
        self.record.carried, self.record.carried_count = self._table(copies)  # type: ignore[assignment]
        for name in self._waves.keys() & earlier._waves.keys():
            earlier._waves[name].successor = addressof(self._waves[name])
            for way, old in earlier._choices[name].sounds.items():
                if (new := self._choices[name].sounds.get(way)) and new.can_take_over(old):
                    old.record.successor = new.address  # type: ignore[assignment]

    def set_debugging(self, is_on: bool) -> None:
        """What has been recorded stays until the next time that it is switched on."""
        mixer = self._track.stage.mixer
        mixer.keep((self, self.recording))
        if is_on:
            self.recording = self.program.record()
            mixer.patch(self._header, recording=self.recording.address)
        mixer.patch(self.record, step=self.program.debug if is_on else self.program.release)

    def probes(self, label: str) -> list[ProbePort]:
        ports = (port for port in self._ports("probe") if port.subject[0].lower() == label.lower())
        return [ProbePort.from_buffer(self._bytes, port.offset) for port in ports]

    def notice(self, report: int, frame: int, value: float) -> None:
        track, graphs, key = self._track, self._track.stage.graphs, self.program.graph.key
        if report == Report.POSTED and not track.is_cut_off and self._posts[int(value)] in self._bank.events:
            graphs.post(track.instance, key, self._bank, self._posts[int(value)], frame)
        elif report == Report.FAULTY:
            graphs.report(self.program.fault_message(int(value)))
        elif report == Report.FLOODED:
            graphs.report(
                f"graph `{key}`, node `{list(self._waves)[int(value)]}`: the graph has {runs.MOST_VOICES} "
                "voices, so the oldest are stopped; start fewer, or wire `stop`"
            )
        elif report == Report.RETIRED:
            track.wirings.remove(self)
            self.release()

    def release(self) -> None:
        """Let go, now that the mixer has."""
        track = self._track
        del track.stage.subjects[self.address]
        for template in self._templates():
            del track.stage.subjects[template.address]
            for item in template.items:
                track.items.pop(item.address).let_go()

    def _wave(self, port: Port, seed: int) -> runs.Wave:
        node, graph = self._nodes[port.node], self.program.graph
        start = source_of(node, "start")
        overlaps = isinstance(start, Wire) and graph.nodes[start.node].kind not in ("on_start", "on_stop")
        seed = mix(seed, get_id(node.name))
        may_loop = source_of(node, "loop") is not None
        choices = Choices(self._track, self._bank, self._path, port.subject[0], seed, may_loop, overlaps)
        self._choices[node.name] = choices
        self.expected_notes += _MANY_NOTES if overlaps else _FEW_NOTES
        is_modulated = isinstance(source_of(node, "gain"), Wire)
        return runs.Wave(self._at(port), choices.root, seed & _SIGNED, choices.slots, is_modulated)

    def _templates(self) -> list[Template]:
        return [template for choices in self._choices.values() for template in choices.sounds.values()]

    def _ports(self, kind: str) -> list[Port]:
        return [port for port in self.program.ports if port.kind == kind]

    def _at(self, port: Port) -> int:
        return self._base + port.offset

    def _array(self, records: Sequence[Any]) -> Any:
        array = (type(records[0]) * len(records))(*records) if records else ()
        self._memory += records, array
        return array

    def _table(self, records: Sequence[Any]) -> tuple[int, int]:
        return addressof(self._array(records)) if records else 0, len(records)
