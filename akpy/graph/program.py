"""A graph, compiled: what the engine needs to run it."""

import ctypes
import threading
import time

from akpy.graph.compiler.codegen import debug_text, release_text, timing_text
from akpy.graph.compiler.inline import is_inline
from akpy.graph.compiler.library import code_of
from akpy.graph.compiler.machine import assemble, symbol_of
from akpy.graph.plan import Port, State, plan_graph
from akpy.graph.recording import Recording
from akpy.mixer.ports import GraphHeader
from akpy.model.graphs import Graph
from akpy.native.linking import MachineCode

#: Calls the address of a step with that of an instance.
StepFunction = ctypes.CFUNCTYPE(None, ctypes.c_void_p)

_Repeater = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64)


class Program:
    """Checks and compiles a graph, or raises `AkError`. Any thread may make one.

    An instance is `size` bytes at a multiple of 8, which start as a copy of `initial`. They begin with
    a `GraphHeader`, and hold no address into themselves, so they can be moved.

    `release` and `debug` are the addresses of C functions `void step(void *instance)`. Both work on the
    same memory, so an instance can change between them at any step. `debug` is compiled when it is
    first read. It also writes a row to the header's `recording`, if that is the `address` of a
    `Recording` from this program's `record()`. The machine code is freed with the program, so keep it
    until the mixer has let go of its last instance.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.plan = plan_graph(graph)
        #: With the inputs' defaults, a rate of 48 kHz, a time scale of 1 and `on_start` at frame 0.
        self.initial = self.plan.initial
        self.size = len(self.initial)
        self.ports: tuple[Port, ...] = self.plan.ports
        self.states: tuple[State, ...] = self.plan.states
        called = {call.signature for call in self.plan.calls}
        self._nodes = {each: code_of(each) for each in called if not is_inline(each)}
        self._entries = {each: code.address(symbol_of(each)) for each, code in self._nodes.items()}
        self._release = assemble(release_text(self.plan, self._entries))
        self.release = self._release.address("step")
        self._debug: MachineCode | None = None
        self._lock = threading.Lock()

    @property
    def debug(self) -> int:
        with self._lock:
            self._debug = self._debug or assemble(debug_text(self.plan, self._entries, self.release))
            return self._debug.address("step")

    def record(self, steps: int = 2048) -> Recording:
        """Make a ring for the debug form, which keeps the last `steps` rows."""
        return Recording(self.plan, steps)

    def costs(self, instance: bytes | None = None) -> dict[str, float]:
        """Measure the seconds that each node takes in a step, by its name, on the caller's thread.

        Each node is repeated alone, on a copy of `instance` or on a new one, with the inputs of the next
        step. Reading a clock between the nodes of a real step would cost more than most of them do.
        """
        memory = (ctypes.c_int64 * (self.size // 8)).from_buffer_copy(instance or self.initial)
        header, recording = GraphHeader.from_buffer(memory), self.record(1)
        header.recording, header.is_virtual = recording.address, False
        StepFunction(self.debug)(memory)
        row, code = recording.read().rows, assemble(timing_text(self.plan, self._entries))
        costs = {}
        for number, call in enumerate(self.plan.calls):
            repeat = _Repeater(code.address(f"repeat_{number}"))
            count, times = 100 if call.signature.runs_per_frame else 20_000, []
            for _ in range(5):
                copy, inputs = type(memory).from_buffer_copy(memory), row.copy()
                address, began = inputs.ctypes.data, time.perf_counter()
                repeat(copy, address, count)
                times.append(time.perf_counter() - began)
            costs[call.node.name] = min(times) / count
        return costs

    def fault_message(self, fault: int) -> str:
        """Describe a header's `fault`."""
        return (
            f"graph `{self.graph.key}`, node `{self.graph.nodes[fault - 1].name}`: the result is no finite "
            "number, as after a division by zero, so 0 is used"
        )

    def carried_over(self, earlier: "Program") -> list[tuple[int, int, int]]:
        """Return the bytes that an instance takes from one of `earlier`: from where, to where, how many.

        These are the states of the nodes that kept their name, kind and layout. The header and the
        ports are left to the caller.
        """
        old = {(each.node, each.kind, each.layout): each.offset for each in earlier.states}
        keys = (((each.node, each.kind, each.layout), each) for each in self.states)
        return [(old[key], state.offset, state.size) for key, state in keys if key in old]
