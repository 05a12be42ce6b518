"""A graph among the audio objects. Its wires are read once all of those are known."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from akpy.dsl.context import Context
from akpy.dsl.fields import refuse
from akpy.dsl.graphs.drafts import DraftGraph
from akpy.dsl.graphs.expressions import graph_named
from akpy.dsl.graphs.flattening import flatten
from akpy.dsl.graphs.ordering import in_order
from akpy.dsl.graphs.tree import StatementToken
from akpy.dsl.graphs.wiring import Wiring
from akpy.dsl.kinds.containers import SOUND_CURES
from akpy.dsl.kinds.node import Child, Node, object_table
from akpy.dsl.names import written
from akpy.dsl.report import route
from akpy.dsl.syntax import Item, Token
from akpy.graph.registry import known_nodes
from akpy.graph.signatures import Signature
from akpy.model.graphs import Graph

_GRAPH = object_table(
    "graph",
    {},
    **dict.fromkeys(SOUND_CURES, "declare a sound that has it, and give that to a wave"),
    loop="loop a wave, as in 'wave(\"hum.wav\", loop: true)'",
    done="write 'done when' and a condition",
)
_PLAYED_BY_WAVES = ("sound", "tone", "random")


def read_graph(node: Node) -> list[Child]:
    context, key = node.context, node.new_key("graph")
    block = node.read_block(_GRAPH, lists_children=False)
    node.expect_no_arguments()
    draft = context.graphs[key] = DraftGraph(key, node.label, node.storage, [])
    for item in block.others:
        if isinstance(item.first, StatementToken):
            draft.statements.append(item.first)
            draft.has_errors |= item.first.has_error
            if item.block is not None and not item.first.has_error:
                context.report.error(item.first, "this statement takes no block; remove the braces below it")
        elif _declares_a_sound(item):
            with context.report:
                node.children(item, key, {})
        else:
            refuse(context, item, _GRAPH, "'let', 'input', 'output', 'done when', a call or a property")
    if not (block.others or block.failed or node.arguments):
        message = f'{node.label} has no nodes; add one between its braces, as in: wave("click.wav")'
        context.report.error(node.label, message)
    return [node.define(Graph(key=key, **node.shared), node.label)]


def _declares_a_sound(item: Item) -> bool:
    return item.word(0) in _PLAYED_BY_WAVES and not item.link and len(item.head) > 1 and item.head[1].is_name


def node_key(graph: str, node: str) -> str:
    """Return the key under which a loaded project has the place of a node: its call, operator or name."""
    return f"{graph}``{node}"


def wire_graphs(context: Context) -> None:
    if not context.graphs:
        return
    kinds = known_nodes()

    def uses(user: DraftGraph) -> Iterator[tuple[DraftGraph, Token]]:
        for statement in user.statements:
            for name, following in pairwise(statement.tokens):
                if (
                    following.word == "("
                    and (used := graph_named(context, name, user, kinds))
                    and not used.is_wired
                ):
                    yield used, name

    def on_cycle(cycle: list[DraftGraph], token: Token) -> None:
        names = route([each.key for each in (*cycle, cycle[0])])
        context.report.error(token, f"the graph {token} uses itself, in a cycle: {names}; remove one use")
        cycle[-1].has_errors = True

    # Some may be remembered from an earlier load.
    drafts = [draft for _, draft in sorted(context.graphs.items()) if not draft.is_wired]
    for draft in in_order(drafts, uses, on_cycle):
        _wire(context, draft, kinds)
    # What has an error may have been meant to send.
    if not context.report.has_errors:
        _warn_of_unsent_messages(context)


def _warn_of_unsent_messages(context: Context) -> None:
    nodes = [node for draft in context.graphs.values() for node in draft.nodes if not node.is_copy]
    calls = [(node.signature.name, node) for node in nodes if node.signature]
    sent = sorted({node.subject[0] for kind, node in calls if kind == "send"})
    for kind, node in calls:
        if kind == "receive" and (message := node.subject[0]) not in sent:
            cure = context.report.suggest(message, sent, f"add 'send({written(message)})' to one")
            context.report.warning(node.token, f"no graph sends the message '{message}'; {cure}")


def _wire(context: Context, draft: DraftGraph, kinds: Mapping[str, Signature]) -> None:
    errors, graph = context.report.error_count, context.objects.definitions[draft.key]
    assert isinstance(graph, Graph)
    wiring = Wiring(context, draft, kinds)
    wiring.read()
    context.objects.definitions[draft.key] = flatten(context, draft, graph)
    context.origins.update((node_key(draft.key, node.name), node.token) for node in draft.nodes)
    draft.is_wired = True
    draft.has_errors |= context.report.error_count > errors
    if not draft.has_errors:
        wiring.warn_of_waste()
