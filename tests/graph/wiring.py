"""Builds graphs without the language, and steps them."""

import ctypes

import numpy as np

from akpy.graph.plan import STORED, Samples
from akpy.graph.program import Program, StepFunction
from akpy.graph.registry import known_nodes
from akpy.mixer.ports import GraphHeader
from akpy.model.graphs import Connection, Constant, Graph, GraphInput, GraphNode, Type, Wire
from tests.graph.plain import evaluate

NEVER = Constant(0, Type.TRIGGER)


def source_of(value):
    if isinstance(value, Constant | Wire):
        return value
    return Constant(value, {bool: Type.BOOLEAN, int: Type.INTEGER, float: Type.NUMBER}[type(value)])


def pin(wire, name):
    return Wire(wire.node, name)


class Wiring:
    def __init__(self):
        self.nodes, self.inputs = [], []

    def add(self, kind, *subject, name=None, points=(), real_time=False, **pins):
        """Add a node, and return a wire from its first output."""
        connections = tuple(Connection(key, source_of(value)) for key, value in pins.items())
        name = name or f"{kind}_{len(self.nodes)}"
        self.nodes.append(GraphNode(kind, name, connections, subject, tuple(points), real_time))
        outputs = known_nodes()[kind].outputs if kind in known_nodes() else ()
        return Wire(len(self.nodes) - 1, outputs[0].name if outputs else "value")

    def input(self, name, default):
        self.inputs.append(GraphInput(name, source_of(default)))
        return self.add("input", name, name=name)

    def graph(self, done=None, **outputs):
        connections = tuple(Connection(name, source_of(value)) for name, value in outputs.items())
        return Graph(
            key="test", nodes=tuple(self.nodes), inputs=tuple(self.inputs), outputs=connections, done=done
        )


class Instance:
    """Plays the mixer's part. `form` is release, debug or plain."""

    def __init__(self, graph, form="release"):
        self.program = graph if isinstance(graph, Program) else Program(graph)
        self.form = form
        self.memory = (ctypes.c_int64 * (self.program.size // 8)).from_buffer_copy(self.program.initial)
        self.header = GraphHeader.from_buffer(self.memory)

    def port(self, name):
        (port,) = (each for each in self.program.ports if name in (each.node, each.kind))
        return port.record.from_buffer(self.memory, port.offset)

    def step(self, **inputs):
        for name, value in inputs.items():
            self.port(name).value = value
        if self.form == "plain":
            self.results = evaluate(self.program.plan, self.memory)
        else:
            StepFunction(getattr(self.program, self.form))(self.memory)
        return {name: self._read(slot) for name, slot in self.program.plan.outputs.items()}

    def run(self, steps, /, **inputs):
        """Return each output over `steps` steps. An input is a list, or a dictionary by step."""
        changes = {
            name: each if isinstance(each, dict) else dict(enumerate(each)) for name, each in inputs.items()
        }
        rows = [
            self.step(**{name: each[n] for name, each in changes.items() if n in each}) for n in range(steps)
        ]
        return {name: np.hstack([row[name] for row in rows]) for name in rows[0]}

    def _read(self, slot):
        if slot.type is Type.SIGNAL:
            return np.array(Samples.from_buffer(self.memory, slot.offset), np.float64)
        return STORED[slot.type].from_buffer(self.memory, slot.offset).value
