"""Turns a checked graph into a list of calls, and lays out the memory of an instance.

The compiler and the listing both work from this plan.
"""

import ctypes
import functools
from collections.abc import Mapping
from typing import Any

from attrs import evolve, frozen

from akpy.graph.checking import check_graph, specialised
from akpy.graph.pins import Pin
from akpy.graph.registry import built_in_nodes
from akpy.graph.signatures import VALUE, Signature, Subject
from akpy.mixer.layout import Record
from akpy.mixer.ports import AudioPort, GraphHeader, ValuePort, WallPort, WavePort
from akpy.model.graphs import STEP_FRAMES, Constant, Graph, GraphNode, Type, Wire

#: How a value of each type is kept in memory. A signal in a node's state is one number.
STORED: dict[Type | None, Any] = {
    Type.NUMBER: ctypes.c_double,
    Type.INTEGER: ctypes.c_int64,
    Type.BOOLEAN: ctypes.c_bool,
    Type.TRIGGER: ctypes.c_int64,
    Type.SIGNAL: ctypes.c_double,
}
Samples = ctypes.c_float * STEP_FRAMES


@frozen
class Result:
    """An output of an earlier call. It may be of a type that converts to the one wanted."""

    call: int
    pin: str


@frozen
class Slot:
    """A value in the instance's memory."""

    offset: int
    type: Type


Operand = Constant | Result | Slot


def _in_header(field: str, kind: Type) -> Slot:
    return Slot(getattr(GraphHeader, field).offset, kind)


DONE = _in_header("done", Type.BOOLEAN)
_ON_START, _ON_STOP = _in_header("on_start", Type.TRIGGER), _in_header("on_stop", Type.TRIGGER)


@frozen
class Call:
    node: GraphNode
    index: int  # in the graph; a call that converts a wire has that of the node that it serves
    signature: Signature
    arguments: tuple[Operand, ...]  # for `signature.inputs`
    state: int
    port: int
    buffers: Mapping[str, int]  # the offsets of its signal outputs
    is_skipped_when_virtual: bool = False


@frozen
class Port:
    """A record of `akpy.mixer.ports` in an instance. Nodes that read the same thing share one."""

    #: The kind of its node: wave, post_event, send, receive, probe, output, wall, or one with a
    #: `ValuePort`: input, parameter, switch_is, state_is, distance_to_listener, is_first_person, is_inside.
    kind: str
    subject: tuple[str, ...]
    node: str  # the name of its node, or of the first that shares it
    offset: int
    record: type[Record]


@frozen
class State:
    """What one node remembers. An edited graph can take it over if all but the offset is equal."""

    node: str
    kind: str
    layout: tuple[tuple[str, Type | None], ...]
    offset: int
    size: int


@frozen
class Plan:
    graph: Graph
    calls: tuple[Call, ...]
    #: Made after the calls: feedback, the graph's outputs, `done`, and the clearing of triggers.
    stores: tuple[tuple[Slot, Operand], ...]
    initial: bytes
    ports: tuple[Port, ...]
    states: tuple[State, ...]
    outputs: Mapping[str, Slot]
    #: The `on_start` of each node that lasts. It is part of the node's state, so one that is new starts.
    starts: tuple[Slot, ...]

    def type_of(self, operand: Operand) -> Type:
        pin = (
            self.calls[operand.call].signature.output(operand.pin) if isinstance(operand, Result) else operand
        )
        assert pin and pin.type
        return pin.type


def plan_graph(graph: Graph) -> Plan:
    return _Planner(graph).plan()


@functools.lru_cache(maxsize=512)
def initial_state(fields: tuple[Pin, ...]) -> ctypes.Structure:
    """Return a node's state as it starts. It is shared, so copy it."""
    layout = {"_fields_": [(pin.name, STORED[pin.type]) for pin in fields]}
    state: ctypes.Structure = type("State", (ctypes.Structure,), layout)(
        *(python_value(pin.default or 0.0, pin.type) for pin in fields)
    )
    return state


def point_table(node: GraphNode) -> list[float]:
    return [len(node.points), *(each for point in node.points for each in (point.x, point.y, point.shape))]


def python_value(value: float, kind: Type | None) -> float:
    if kind is Type.BOOLEAN:
        return bool(value)
    return int(value) if kind in (Type.INTEGER, Type.TRIGGER) else float(value)


class _Planner:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._signatures = [each for each in check_graph(graph).signatures if each]
        self._library = built_in_nodes()
        self._memory = bytearray(GraphHeader(sample_rate=48000.0, time_scale=1.0, on_start=1))
        self._calls: list[Call] = []
        self._call_of: dict[int, int] = {}
        self._feedback: list[tuple[Slot, Constant | Wire]] = []
        self._signals: dict[Constant | Wire, Operand] = {}
        self._ports: dict[object, Port] = {}
        self._states: list[State] = []
        self._starts: list[Slot] = []
        self._stores: list[tuple[Slot, Operand]] = []
        self._inputs = {each.name: each.default for each in graph.inputs}

    def plan(self) -> Plan:
        graph = self._graph
        for index, (node, signature) in enumerate(zip(graph.nodes, self._signatures, strict=True)):
            sources = {each.pin.lower(): each.source for each in node.connections}
            arguments = [self._argument(index, pin, sources.get(pin.name)) for pin in signature.inputs]
            self._call_of[index] = self._call(node, index, signature, arguments)
        self._sum_outputs()
        outputs = {each.pin: self._output(each.source) for each in graph.outputs}
        stores = [(slot, self._operand(source)) for slot, source in self._feedback] + self._stores
        if graph.done:
            stores.append((DONE, self._operand(graph.done)))
        stores += [(slot, Constant(0, Type.TRIGGER)) for slot in (_ON_START, _ON_STOP, *self._starts)]
        calls, ports = self._marked_for_skipping(), tuple(self._ports.values())
        states, starts = tuple(self._states), tuple(self._starts)
        return Plan(graph, calls, tuple(stores), bytes(self._memory), ports, states, outputs, starts)

    def _reserve(self, content: Any) -> int:
        offset = len(self._memory)
        self._memory += bytes(content)
        self._memory += bytes(-len(self._memory) % 8)
        return offset

    def _operand(self, source: Constant | Wire) -> Operand:
        if isinstance(source, Constant):
            return source
        return Result(self._call_of[source.node], source.pin.lower())

    def _type_of(self, source: Constant | Wire) -> Type:
        pin = self._signatures[source.node].output(source.pin) if isinstance(source, Wire) else source
        assert pin and pin.type
        return pin.type

    def _argument(self, index: int, pin: Pin, source: Constant | Wire | None) -> Operand:
        assert pin.type
        node = self._graph.nodes[index]
        is_start = pin.follows_start if source is None else self._is_on_start(source)
        if is_start and pin.type is Type.TRIGGER and not pin.is_feedback and self._lasts(index):
            return self._own_start(node, pin)
        if source is None and pin.follows_start:
            return _ON_START
        source = source or Constant(pin.default or 0.0, Type.NUMBER if pin.type is Type.SIGNAL else pin.type)
        if pin.is_feedback:
            slot = Slot(self._reserve(bytes(8)), pin.type)
            self._feedback.append((slot, source))
            self._states.append(
                State(f"{node.name}:{pin.name}", node.kind, ((VALUE, pin.type),), slot.offset, 8)
            )
            return slot
        if pin.type is not Type.SIGNAL or self._type_of(source) is Type.SIGNAL:
            return self._operand(source)
        if source not in self._signals:
            self._signals[source] = self._as_signal(index, source)
        return self._signals[source]

    def _is_on_start(self, source: Constant | Wire) -> bool:
        return isinstance(source, Wire) and self._signatures[source.node] is self._library["on_start"]

    def _lasts(self, index: int) -> bool:
        """Say whether what the node does at a start has an effect for the rest of the play."""
        signature = self._signatures[index]
        if signature.port is not WavePort:
            return bool(signature.state)
        loops = (each.source for each in self._graph.nodes[index].connections if each.pin.lower() == "loop")
        return any(isinstance(source, Wire) or source.value for source in loops)

    def _own_start(self, node: GraphNode, pin: Pin) -> Slot:
        slot = Slot(self._reserve(ctypes.c_int64(1)), Type.TRIGGER)
        self._starts.append(slot)
        self._states.append(State(f"{node.name}:{pin.name}", node.kind, (), slot.offset, 8))
        return slot

    def _as_signal(self, index: int, source: Constant | Wire) -> Operand:
        if isinstance(source, Constant):
            return Slot(self._reserve(Samples(*[source.value] * STEP_FRAMES)), Type.SIGNAL)
        node = GraphNode("to_signal", f"{self._graph.nodes[source.node].name}:{source.pin}:signal")
        return Result(self._call(node, index, self._library["to_signal"], [self._operand(source)]), VALUE)

    def _call(self, node: GraphNode, index: int, signature: Signature, arguments: list[Operand]) -> int:
        state = 0
        if signature.state:
            content = bytes(initial_state(signature.state))
            state = self._reserve(content)
            layout = tuple((pin.name, pin.type) for pin in signature.state)
            self._states.append(State(node.name, signature.name, layout, state, len(content)))
        port = self._port(node, signature)
        buffers = {pin.name: self._reserve(Samples()) for pin in signature.outputs if pin.type is Type.SIGNAL}
        self._calls.append(Call(node, index, signature, tuple(arguments), state, port, buffers))
        return len(self._calls) - 1

    def _port(self, node: GraphNode, signature: Signature) -> int:
        record = signature.port
        if record is None or record is GraphHeader:
            return 0
        subject = (node.subject[0].lower(),) if signature.subject is Subject.SIDE else node.subject
        key = (signature.name, subject) if record in (ValuePort, WallPort) else node.name
        if key not in self._ports:
            content = record()
            if isinstance(content, WavePort):
                content.has_angle = any(each.pin.lower() == "angle" for each in node.connections)
            if signature.subject is Subject.INPUT:
                default = self._inputs[subject[0]]
                content = ValuePort(default.value)
                if default.type is Type.TRIGGER:
                    self._stores.append((Slot(len(self._memory), Type.NUMBER), Constant(0.0)))
            self._ports[key] = Port(signature.name, subject, node.name, self._reserve(content), record)
        return self._ports[key].offset

    def _sum_outputs(self) -> None:
        output, add = self._library["output"], specialised(self._library["add"], Type.SIGNAL)
        voices = [number for number, call in enumerate(self._calls) if call.signature is output]
        if not voices:
            return
        total, name = voices[0], self._calls[voices[0]].node.name
        for voice in voices[1:]:
            call = self._calls[voice]
            node = GraphNode("add", f"{call.node.name}:sum")
            total = self._call(node, call.index, add, [Result(total, VALUE), Result(voice, VALUE)])
        self._ports[AudioPort] = Port("output", (), name, self._calls[total].buffers[VALUE], AudioPort)

    def _output(self, source: Constant | Wire) -> Slot:
        kind, operand = self._type_of(source), self._operand(source)
        if kind is Type.SIGNAL and isinstance(operand, Result):
            return Slot(self._calls[operand.call].buffers[operand.pin], kind)
        slot = Slot(self._reserve(bytes(8)), kind)
        self._stores.append((slot, operand))
        return slot

    def _marked_for_skipping(self) -> tuple[Call, ...]:
        """Mark the calls that make only signals, unless a control value depends on them."""
        calls, needed = list(self._calls), set[int]()
        for number, call in reversed(list(enumerate(calls))):
            if call.buffers and len(call.buffers) == len(call.signature.outputs) and number not in needed:
                calls[number] = evolve(call, is_skipped_when_virtual=True)
            else:
                needed.update(each.call for each in call.arguments if isinstance(each, Result))
        return tuple(calls)
