"""A graph, compiled: what the engine needs to run it."""

from akpy.graph.plan import Port, State, plan_graph
from akpy.model.graphs import Graph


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
