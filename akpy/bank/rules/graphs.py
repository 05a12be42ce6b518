"""The rules for graphs. Code is generated from a graph, so none gets past them that the compiler refuses."""

from collections.abc import Collection, Mapping

from akpy.bank.faults import Damage, Unusable, require
from akpy.bank.rules.values import Declared, check_numbers, check_rising
from akpy.graph.checking import analyse
from akpy.graph.registry import built_in_nodes, known_nodes
from akpy.model.graphs import MAX_NODES, Constant, Graph
from akpy.model.objects import AudioObject
from akpy.model.syncs import GroupKind
from akpy.model.waves import unfit_for_wave

_TESTS = {"switch_is": GroupKind.SWITCH, "state_is": GroupKind.STATE}


def check_shape(graph: Graph) -> None:
    """Check what holds whichever nodes of its own the game has registered."""
    require(len(graph.nodes) <= MAX_NODES, "has too many nodes")
    connections = (*graph.outputs, *(each for node in graph.nodes for each in node.connections))
    for source in (graph.done, *(each.default for each in graph.inputs), *(c.source for c in connections)):
        if isinstance(source, Constant):
            check_numbers(source.value)
        elif source is not None:
            require(0 <= source.node < len(graph.nodes), "has a wire from a node that does not exist")
    for names in ([each.name for each in graph.inputs], [each.pin for each in graph.outputs]):
        require(all(names) and len(set(map(str.lower, names))) == len(names), "has two pins of one name")
    names = [node.name for node in graph.nodes]
    require(all(names) and len(set(names)) == len(names), "has two nodes of one name")
    for node in graph.nodes:
        # What a bank must hold is found by these spellings.
        require(node.kind.isidentifier() and node.kind == node.kind.lower(), "has a node of an invalid kind")
        require(all(node.subject), "has a node that names nothing")
        check_rising([point.x for point in node.points])
        check_numbers(*(point.y for point in node.points))


def check_reach(graph: Graph, objects: Mapping[str, AudioObject], events: Collection[str]) -> None:
    """Check what a graph that is played refers to, all of which is therefore in the bank."""
    for key in dict.fromkeys(graph.children):
        cause = unfit_for_wave(key, objects)
        require(cause is None, f"has a wave of {key!r}, which {cause}")
    for event in graph.posted:
        require(event in events, f"posts the missing event {event!r}")


def check_graph(graph: Graph, declared: Declared) -> None:
    """Check a graph against the Init, and against the nodes that are registered."""
    kinds, known = {node.kind for node in graph.nodes}, known_nodes()
    if missing := sorted(kinds - known.keys()):
        nodes, are, them = ("node", "is", "it") if len(missing) == 1 else ("nodes", "are", "them")
        raise Unusable(
            f"has the graph {graph.key!r}, and that needs the {nodes} {', '.join(map(repr, missing))}, "
            f"which {are} not registered; import the module that defines {them} before loading the bank, "
            "or name it with --nodes"
        )
    for fault in analyse(graph).faults:
        where = "" if fault.node is None else f" at the node {graph.nodes[fault.node].name!r}"
        if own := sorted(kind for kind in kinds if not known[kind].is_built_in):
            raise Unusable(
                f"has the graph {graph.key!r}, which does not fit the game's nodes ({', '.join(own)})"
                f"{where}: {fault.message}; build the banks again, with the nodes as they are now"
            )
        raise Damage(f"is wired wrongly{where} ({fault.message})")
    for node in graph.nodes:
        if node.kind == "parameter":
            declared.require_parameter(node.subject[0])
        elif node.kind in _TESTS:
            declared.require_values(_TESTS[node.kind], node.subject[0], node.subject[1:])


def custom_kinds(graph: Graph) -> list[str]:
    """Return the kinds of node that the game has to register."""
    return sorted({node.kind for node in graph.nodes} - built_in_nodes().keys())
