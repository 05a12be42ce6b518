"""Checks a graph against the known nodes, and works out the types of its generic ones."""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping

from attrs import frozen

from akpy.graph.pins import Pin, converts
from akpy.graph.registry import known_nodes
from akpy.graph.signatures import SIDES, Signature, Subject, fits
from akpy.model.errors import AkError, nearest
from akpy.model.graphs import MAX_NODES, Constant, Graph, GraphNode, Type, Wire

_CURES = {
    (Type.BOOLEAN, Type.TRIGGER): "rising_edge makes a trigger of it",
    (Type.BOOLEAN, Type.NUMBER): "select picks a number by it",
    (Type.NUMBER, Type.TRIGGER): "timer makes a trigger of a time",
    (Type.NUMBER, Type.INTEGER): "round or floor makes an integer of it",
    (Type.NUMBER, Type.BOOLEAN): "compare it with something",
    (Type.INTEGER, Type.BOOLEAN): "compare it with something",
    (Type.SIGNAL, Type.NUMBER): "peak makes a number of it",
}


@frozen
class Fault:
    message: str
    node: int | None = None  # None is the graph as a whole, with its inputs, outputs and `done`
    pin: str | None = None


@frozen
class Analysis:
    #: For each node, without generic pins. None if its kind or its generic type is unknown.
    signatures: tuple[Signature | None, ...]
    faults: tuple[Fault, ...]


def analyse(graph: Graph, *, allow_unknown: bool = False) -> Analysis:
    """Find all faults. `allow_unknown` passes over unregistered nodes, for tools that run no graph."""
    checker = _Checker(graph, known_nodes(), allow_unknown)
    return Analysis(tuple(checker.signatures), tuple(checker.faults()))


def check_graph(graph: Graph, *, allow_unknown: bool = False) -> Analysis:
    """Like `analyse`, but raise the first fault."""
    analysis = analyse(graph, allow_unknown=allow_unknown)
    for fault in analysis.faults:
        where = "" if fault.node is None else f", node `{graph.nodes[fault.node].name}`"
        raise AkError(f"graph `{graph.key}`{where}: {fault.message}")
    return analysis


def mismatch(what: str, source: Type, target: Type) -> str:
    cure = f"; {_CURES[source, target]}" if (source, target) in _CURES else ""
    return f"{what} takes {_a(target)}, not {_a(source)}{cure}"


def _a(kind: Type) -> str:
    return f"an {kind.value}" if kind is Type.INTEGER else f"a {kind.value}"


def _suggestion(name: str, pins: tuple[Pin, ...]) -> str:
    if close := nearest(name, [pin.name for pin in pins]):
        return f"did you mean `{close}`?"
    return "it has " + (", ".join(f"`{pin.name}`" for pin in pins) or "none")


specialised = functools.lru_cache(maxsize=512)(Signature.specialised)


class _Checker:
    def __init__(self, graph: Graph, known: Mapping[str, Signature], allow_unknown: bool) -> None:
        self._graph, self._known, self._allow_unknown = graph, known, allow_unknown
        self._inputs = {each.name: each.default.type for each in graph.inputs}
        self._declared = [known.get(node.kind.lower()) for node in graph.nodes]
        self.signatures = [None if each and each.choices else each for each in self._declared]
        self._infer()

    def _infer(self) -> None:
        """Widen generic types until they hold still. Only feedback makes a node come up twice."""
        generic = {index: each for index, each in enumerate(self._declared) if each and each.choices}
        users: dict[int, list[int]] = {}
        for index in generic:
            for connection in self._graph.nodes[index].connections:
                if isinstance(connection.source, Wire):
                    users.setdefault(connection.source.node, []).append(index)
        ranks = dict.fromkeys(generic, -1)
        # A loop that nothing gives a type waits for the second round, and carries numbers.
        for waits in (True, False):
            pending = list(reversed(generic))
            while pending:
                index = pending.pop()
                declared, sources = generic[index], self._generic_sources(index)
                known = [each for each in sources if each]
                if sources and not known and (waits or ranks[index] >= 0):
                    continue
                kind = declared.generic_type(known)
                if kind and declared.choices.index(kind) > ranks[index]:
                    ranks[index] = declared.choices.index(kind)
                    self.signatures[index] = specialised(declared, kind)
                    pending += users.get(index, ())

    def _generic_sources(self, index: int) -> list[Type | None]:
        node, declared = self._graph.nodes[index], self._declared[index]
        assert declared
        if declared.subject is Subject.INPUT:
            return [self._inputs.get(name) for name in node.subject]
        pins = ((declared.input(each.pin), each.source) for each in node.connections)
        return [self._type_of(source) for pin, source in pins if pin and pin.type is None]

    def _type_of(self, source: Constant | Wire) -> Type | None:
        if isinstance(source, Constant):
            return source.type
        if not 0 <= source.node < len(self.signatures):
            return None
        signature = self.signatures[source.node] or self._declared[source.node]
        pin = signature.output(source.pin) if signature else None
        return pin.type if pin else None

    def faults(self) -> Iterator[Fault]:
        graph = self._graph
        if len(graph.nodes) > MAX_NODES:
            yield Fault(f"it has {len(graph.nodes):,} nodes, and may have {MAX_NODES:,}; split it")
        yield from self._edge_faults()
        names: set[str] = set()
        for index, node in enumerate(graph.nodes):
            if node.name in names:
                yield Fault("another node has the same name", index)
            names.add(node.name)
            if declared := self._declared[index]:
                yield from (Fault(message, index) for message in self._setting_faults(node, declared))
                yield from self._pin_faults(index, declared)
            elif not self._allow_unknown:
                close = nearest(node.kind, self._known)
                hint = f" (did you mean `{close}`?)" if close else ""
                cure = "import the module that defines it first, or name that module with --nodes"
                yield Fault(f"no node `{node.kind}` is registered{hint}; {cure}", index)

    def _edge_faults(self) -> Iterator[Fault]:
        graph, end = self._graph, len(self._graph.nodes)
        if len(self._inputs) < len(graph.inputs):
            yield Fault("two inputs have the same name")
        if len({each.pin for each in graph.outputs}) < len(graph.outputs):
            yield Fault("two outputs have the same name")
        for each in graph.inputs:
            if message := self._source_fault(f"the input `{each.name}`", each.default, None, end):
                yield Fault(message, pin=each.name)
        for output in graph.outputs:
            if message := self._source_fault(f"the output `{output.pin}`", output.source, None, end):
                yield Fault(message, pin=output.pin)
        if graph.done and (message := self._source_fault("`done when`", graph.done, Type.BOOLEAN, end)):
            yield Fault(message, pin="done")

    def _setting_faults(self, node: GraphNode, declared: Signature) -> Iterator[str]:
        subject = declared.subject
        if len(node.subject) != (subject.length if subject else 0):
            yield f"`{node.kind}` must name " + (f"its {subject.value}" if subject else "nothing")
        elif subject is Subject.SIDE and node.subject[0].lower() not in SIDES:
            yield f"`{node.subject[0]}` is no side; write one of {', '.join(SIDES)}"
        elif subject is Subject.INPUT and self._inputs.get(node.subject[0]) not in declared.choices:
            yield f"the graph has no number, integer, boolean or trigger input `{node.subject[0]}`"
        if bool(node.points) != declared.takes_points:
            yield f"`{node.kind}` " + ("takes no points" if node.points else "needs at least one point")
        elif not all(math.isfinite(point.x) and math.isfinite(point.y) for point in node.points):
            yield "its points must be finite"
        elif any(left.x > right.x for left, right in itertools.pairwise(node.points)):
            yield "its points must be in rising order"

    def _pin_faults(self, index: int, declared: Signature) -> Iterator[Fault]:
        node, signature = self._graph.nodes[index], self.signatures[index] or declared
        connected: set[str] = set()
        for connection in node.connections:
            name, pin = connection.pin, signature.input(connection.pin)
            message: str | None
            if pin is None:
                message = f"`{node.kind}` has no input `{name}`; {_suggestion(name, signature.inputs)}"
            elif pin.name in connected:
                message = f"`{name}` is connected twice"
            else:
                connected.add(pin.name)
                end = len(self._graph.nodes) if pin.is_feedback else index
                message = self._source_fault(f"`{name}` of `{node.kind}`", connection.source, pin.type, end)
            if message:
                yield Fault(message, index, name)
        for pin in signature.inputs:
            if pin.default is None and pin.name not in connected:
                yield Fault(f"`{node.kind}` needs its input `{pin.name}`", index)
        if signature.choices and declared.subject is not Subject.INPUT:
            given = " and ".join(dict.fromkeys(_a(each) for each in self._generic_sources(index) if each))
            wanted = " or ".join(f"{each.value}s" for each in signature.choices)
            if given:
                yield Fault(f"`{node.kind}` takes {wanted}, not {given}", index)

    def _source_fault(self, what: str, source: Constant | Wire, target: Type | None, end: int) -> str | None:
        if isinstance(source, Constant):
            if source.type is Type.SIGNAL or not fits(source.value, source.type):
                return f"{what} is given {source.value}, which is no constant {source.type.value}"
            if target in (Type.INTEGER, Type.SIGNAL) and source.type is Type.NUMBER:
                return None if fits(source.value, target) else f"{what} cannot be {source.value}"
        elif not 0 <= source.node < len(self._declared):
            return f"{what} is wired to a node that does not exist"
        elif source.node >= end:
            return f"{what} is wired to a node that does not come before it; break a cycle with `delay`"
        elif (origin := self._declared[source.node]) and not origin.output(source.pin):
            return f"`{origin.name}` has no output `{source.pin}`; {_suggestion(source.pin, origin.outputs)}"
        kind = self._type_of(source)
        return mismatch(what, kind, target) if kind and target and not converts(kind, target) else None
