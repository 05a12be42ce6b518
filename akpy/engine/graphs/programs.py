"""What is made of a bank's graphs when it loads, so that no post has to wait for the compiler."""

from collections.abc import Callable

from attrs import evolve

from akpy.bank.contents import played_by, reached_from
from akpy.bank.residence import loops
from akpy.engine.paths import LoadedBank
from akpy.graph.program import Program
from akpy.graph.registry import known_nodes
from akpy.model.errors import AkError
from akpy.model.events import Event, PostEvent
from akpy.model.graphs import Constant, Graph, GraphNode, Wire
from akpy.model.objects import FOREVER, Sound, children_of

#: The most sounds and containers that one wave may choose among.
_MOST_CHOICES = 1024


def compile_graphs(bank: LoadedBank, check: Callable[[], None], earlier: LoadedBank | None) -> None:
    """`check` may raise. The programs of an `earlier` version of the bank are shared where they still fit."""
    graphs = [each for each in bank.bank.objects.values() if isinstance(each, Graph)]
    playable = bank.playable_keys() if graphs else set()
    for graph in graphs:
        if graph.key in playable:
            check()
            old = earlier.programs.get(graph.key) if earlier else None
            bank.programs[graph.key] = old if old and _is_current(old, graph) else Program(graph)
            for node in graph.nodes:
                if node.kind == "wave":
                    _prepare_wave(bank, graph, node)


def source_of(node: GraphNode, pin: str) -> Constant | Wire | None:
    return next((each.source for each in node.connections if each.pin.lower() == pin), None)


def graphs_of(bank: LoadedBank, event: Event) -> list[Graph]:
    """Return all graphs that a post of `event` can play. The post may be older than a reload."""
    is_current = bank.events.get(event.name) is event
    if is_current and event.name in bank.event_graphs:
        return bank.event_graphs[event.name]
    events, objects = [event], bank.bank.objects
    for each in events:
        posted = (bank.events.get(action.event) for action in each.actions if isinstance(action, PostEvent))
        events += [other for other in posted if other and other not in events]
    keys = reached_from((key for key in played_by(events) if key in objects), objects)
    graphs = [bank.programs[key].graph for key in sorted(keys & bank.programs.keys())]
    if is_current:
        bank.event_graphs[event.name] = graphs
    return graphs


def _is_current(program: Program, graph: Graph) -> bool:
    known, called = known_nodes(), (call.signature for call in program.plan.calls)
    return program.graph == graph and all(each.is_built_in or known.get(each.name) is each for each in called)


def _prepare_wave(bank: LoadedBank, graph: Graph, node: GraphNode) -> None:
    """Give the wave's sounds a loop, if it may ask for one."""
    keys = list(node.subject)
    for key in keys:
        choice = bank.bank.objects[key]
        keys += children_of(choice)
        if len(keys) > _MOST_CHOICES:
            raise AkError(
                f"graph `{graph.key}`, node `{node.name}`: a wave can choose among {_MOST_CHOICES:,} sounds "
                "at most; split its container"
            )
        needs_loop = source_of(node, "loop") and key not in bank.looped_clips
        if (
            needs_loop
            and isinstance(choice, Sound)
            and not loops(choice)
            and (clip := bank.path_to(key).clip)
        ):
            bank.looped_clips[key] = clip.for_sound(evolve(choice, loop=FOREVER))
