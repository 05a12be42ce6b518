"""Runs a graph from Python, with no engine and no sound."""

import ctypes
import logging
import math
from numbers import Real
from typing import Any

import numpy as np

from akpy.graph.listing import listing
from akpy.graph.plan import STORED, Port, Samples, Slot
from akpy.graph.program import Program, StepFunction
from akpy.graph.recording import Recording, Trace
from akpy.graph.signatures import fits
from akpy.mixer.ports import GraphHeader, ValuePort
from akpy.model.errors import AkError, nearest
from akpy.model.graphs import STEP_FRAMES, Graph, Type
from akpy.model.project import Init
from akpy.model.syncs import Parameter

_STEP_SECONDS = STEP_FRAMES / 48000

_logger = logging.getLogger("akpy")


class GraphRunner:
    """One instance of a graph. Use it from one thread at a time."""

    def __init__(self, graph: Graph, init: Init, *, seed: int, record: int) -> None:
        if not isinstance(seed, int) or not isinstance(record, int) or not 0 <= record <= 1_000_000:
            raise AkError(f"seed is an integer, and record 0 to 1,000,000 steps, not {seed!r} and {record!r}")
        self._program = program = Program(graph)
        self._memory = (ctypes.c_int64 * (program.size // 8)).from_buffer_copy(program.initial)
        self._header = GraphHeader.from_buffer(self._memory)
        self._header.seed = seed
        self._recording: Recording | None = program.record(record) if record else None
        self._header.recording = self._recording.address if self._recording else 0
        self._step = StepFunction(program.debug if record else program.release)
        self._reported: set[int] = set()
        self._types = {each.name: each.default.type for each in graph.inputs}
        self._readings: dict[str, list[Port]] = {each.name.lower(): [] for each in graph.inputs}
        # An input hides whatever else has its name.
        for port in sorted(program.ports, key=lambda port: port.kind != "input"):
            name = (port.subject[0] if port.subject else port.kind).lower()
            if port.record is ValuePort or port.kind == "receive":
                ports = self._readings.setdefault(name, [])
                if not ports or ports[0].kind == port.kind:
                    ports.append(port)
        self._values = {
            "switch_is": {each.name: each.values for each in init.switch_groups},
            "state_is": {each.name: each.values for each in init.state_groups},
        }
        for kind, groups in self._values.items():
            for name, values in groups.items():
                self._write_all(kind, name, values[0])
        self._followers = [
            group for group in init.switch_groups if group.parameter and self._ports("switch_is", group.name)
        ]
        read = {group.parameter for group in self._followers}
        read |= {port.subject[0] for port in program.ports if port.kind == "parameter"}
        self._parameters = {each.name.lower(): each for each in init.parameters if each.name in read}
        for parameter in self._parameters.values():
            self._set_parameter(parameter, parameter.default)

    @property
    def done(self) -> bool:
        return self._header.done

    def set(self, name: str, value: float | str = True) -> None:
        """Set an input or whatever else the graph reads by that name, or deliver a message to it."""
        key = str(name).lower()
        if key in self._parameters and key not in map(str.lower, self._types):
            self._set_parameter(self._parameters[key], value)
            return
        if key not in self._readings:
            known = [*(self._readings | self._parameters)]
            close = nearest(key, known)
            hint = f"did you mean `{close}`?" if close else f"it reads {', '.join(known) or 'nothing'}"
            raise AkError(f"graph `{self._program.graph.key}` reads no `{name}`; {hint}")
        for port in self._readings[key]:
            self._write(port, value)

    def stop(self) -> None:
        """Fire `on_stop` in the next step."""
        self._header.on_stop = 1

    def step(self, seconds: float = _STEP_SECONDS, *, time_scale: float = 1.0) -> dict[str, Any]:
        """Advance by `seconds`, and return the graph's outputs by name."""
        if not (_is_number(seconds) and _is_number(time_scale) and seconds >= 0 and time_scale >= 0):
            raise AkError(f"seconds and time_scale must be 0 or more, not {seconds!r} and {time_scale!r}")
        header = self._header
        header.sample_rate, header.time_scale = STEP_FRAMES / seconds if seconds else math.inf, time_scale
        self._step(self._memory)
        if header.fault and header.fault not in self._reported:
            self._reported.add(header.fault)
            _logger.warning("%s", self._program.fault_message(header.fault))
        header.fault = 0
        return {name: self._read(slot) for name, slot in self._program.plan.outputs.items()}

    def trace(self) -> Trace:
        """Return every node's outputs in the recorded steps."""
        if self._recording is None:
            raise AkError("nothing is recorded; load the graph with record=1000, to keep that many steps")
        return self._recording.read()

    def costs(self) -> dict[str, float]:
        """Measure the seconds that each node takes in a step, as the instance is now."""
        return self._program.costs(bytes(self._memory))

    def listing(self) -> str:
        return listing(self._program.graph)

    def _set_parameter(self, parameter: Parameter, value: Any) -> None:
        number = min(max(_number(parameter.name, value), parameter.minimum), parameter.maximum)
        self._write_all("parameter", parameter.name, number)
        for group in self._followers:
            if group.parameter == parameter.name:
                self._write_all("switch_is", group.name, group.value_at(number))

    def _ports(self, kind: str, name: str) -> list[Port]:
        return [port for port in self._program.ports if port.kind == kind and port.subject[0] == name]

    def _write_all(self, kind: str, name: str, value: float | str) -> None:
        for port in self._ports(kind, name):
            self._write(port, value)

    def _write(self, port: Port, value: Any) -> None:
        record: Any = port.record.from_buffer(self._memory, port.offset)
        name = port.subject[0] if port.subject else port.kind
        if port.kind in self._values:
            known = self._values[port.kind].get(name)
            if not isinstance(value, str) or (known and value.lower() not in map(str.lower, known)):
                raise AkError(
                    f"`{name}` takes {'one of ' + ', '.join(known) if known else 'a name'}, not {value!r}"
                )
            record.value = value.lower() == port.subject[1].lower()
            return
        number, kind = _number(name, value), self._types[name] if port.kind == "input" else Type.NUMBER
        if kind is Type.INTEGER and not fits(number, kind):
            raise AkError(f"`{name}` takes no {value!r}, as it is an integer")
        record.value = bool(number) if kind is Type.TRIGGER else number
        if port.kind == "receive":
            record.trigger = 1

    def _read(self, slot: Slot) -> Any:
        if slot.type is Type.SIGNAL:
            return np.array(Samples.from_buffer(self._memory, slot.offset))
        value = STORED[slot.type].from_buffer(self._memory, slot.offset).value
        return bool(value) if slot.type is Type.TRIGGER else value


def _number(name: str, value: Any) -> float:
    if not _is_number(value):
        raise AkError(f"`{name}` takes a finite number or a boolean, not {value!r}")
    return float(value)


def _is_number(value: Any) -> bool:
    number: Any = value
    return isinstance(value, Real | np.bool_) and bool(abs(number) < 1e308)
