"""From a draft to the model: puts the nodes in order, checks types and units, and numbers the wires."""

from collections.abc import Iterator

from attrs import evolve

from akpy.dsl.context import Context
from akpy.dsl.graphs.drafts import DraftGraph, DraftNode, Feed, Link, Literal, Source
from akpy.dsl.graphs.ordering import in_order
from akpy.dsl.graphs.units import check_units
from akpy.dsl.report import route
from akpy.graph.checking import analyse, mismatch
from akpy.graph.pins import converts
from akpy.graph.signatures import VALUE, fits
from akpy.model.graphs import Connection, Constant, Graph, GraphInput, GraphNode, Type, Wire

#: Stands first among the nodes while they are checked, as the source of all that has an error.
_UNKNOWN = GraphNode("", "")


def flatten(context: Context, draft: DraftGraph, graph: Graph) -> Graph:
    """Return `graph` with the nodes of `draft`, which is left in order and without joints."""

    def on_cycle(cycle: list[DraftNode], feed: Feed) -> None:
        context.report.error(feed.token, cycle_message(context, list(dict.fromkeys(n.owner for n in cycle))))
        feed.source = None

    nodes = in_order(draft.nodes, _needs, on_cycle)
    for node in nodes:
        check_units(node, context.report)
    edges = [*draft.outputs.values(), *([draft.done] if draft.done else [])]
    for feed in (*(feed for node in nodes for feed in node.feeds), *edges):
        if isinstance(feed.source, Link) and feed.source.node.signature is None:
            feed.source = _through(feed.source.node)
    draft.nodes = [node for node in nodes if node.signature]
    joints = [node.feeds[0] for node in nodes if node.signature is None]
    _check_types(context, draft, graph, [*joints, *edges])
    numbers = {node: index for index, node in enumerate(draft.nodes)}
    return evolve(
        graph,
        nodes=tuple(_model(node, numbers) for node in draft.nodes),
        inputs=_inputs(draft),
        outputs=tuple(Connection(pin, _source(feed.source, numbers)) for pin, feed in draft.outputs.items()),
        done=_source(draft.done.source, numbers) if draft.done else None,
    )


def cycle_message(context: Context, names: list[str]) -> str:
    cure = "put 'delay(...)' round one of the wires, to use its value of the step before"
    if len(names) == 1 and names[0].lower() in context.parameters.spellings:
        cure = f"for the game's value, write 'parameter {names[0]}'"
    return f"'{names[0]}' depends on itself, in a cycle: {route([*names, names[0]])}; {cure}"


def _needs(node: DraftNode) -> Iterator[tuple[DraftNode, Feed]]:
    for feed in node.feeds:
        if isinstance(feed.source, Link) and not feed.pin.is_feedback:
            yield feed.source.node, feed


def _through(joint: DraftNode) -> Source:
    """Return what feeds a joint. Only feedback comes to a chain of them before they have been passed."""
    source = joint.feeds[0].source
    while isinstance(source, Link) and source.node.signature is None:
        source = source.node.feeds[0].source
    if isinstance(source, Literal) and source.constant.type in (Type.INTEGER, Type.NUMBER):
        kind = joint.feeds[0].pin.type
        if kind in (Type.INTEGER, Type.NUMBER) and kind and fits(source.constant.value, kind):
            return evolve(source, constant=Constant(source.constant.value, kind))
    return source


def _check_types(context: Context, draft: DraftGraph, graph: Graph, others: list[Feed]) -> None:
    report, numbers = context.report, dict[DraftNode, int]()
    untyped = {each.node for each in draft.inputs if each.pin.type is None}
    for node in draft.nodes:
        # The type of a generic node is not known either, once that of one of its sources is not.
        generic = [feed.source for feed in node.feeds if feed.pin.type is None]
        if any(each is None or (isinstance(each, Link) and each.node in untyped) for each in generic):
            untyped.add(node)
        if node not in untyped:
            numbers[node] = len(numbers) + 1
    nodes = list(numbers)
    models = (_UNKNOWN, *(_model(node, numbers, Wire(0, VALUE)) for node in nodes))
    analysis = analyse(evolve(graph, nodes=models, inputs=_inputs(draft)), allow_unknown=True)

    def type_of(source: Source) -> Type | None:
        if not isinstance(source, Link):
            return source.constant.type if source else None
        signature = analysis.signatures[numbers.get(source.node, 0)]
        pin = signature.output(source.pin) if signature else None
        return pin.type if pin else None

    def fits_pin(feed: Feed) -> bool:
        given, wanted = type_of(feed.source), feed.pin.type
        if isinstance(feed.source, Literal) and (given, wanted) == (Type.NUMBER, Type.INTEGER):
            given = wanted if fits(feed.source.constant.value, Type.INTEGER) else given
        if given and wanted and not converts(given, wanted):
            report.error(feed.token, _quoted(mismatch(feed.label, given, wanted)))
            return False
        return True

    own = (feed for node in draft.nodes if not node.is_copy for feed in node.feeds)
    misfits = [feed for feed in (*own, *others) if not fits_pin(feed)]
    for fault in analysis.faults:
        if fault.node is not None:
            node = nodes[fault.node - 1]
            feed = next((each for each in node.feeds if each.pin.name == fault.pin), None)
            if not any(each is feed or node.is_copy for each in misfits):
                report.error(feed.token if feed else node.token, _quoted(fault.message))


def _quoted(message: str) -> str:
    """In the language, backticks are part of a name."""
    return message.replace("`", "'")


def _inputs(draft: DraftGraph) -> tuple[GraphInput, ...]:
    pins = (each.pin for each in draft.inputs)
    return tuple(
        GraphInput(pin.name, Constant(pin.default or 0.0, pin.type))
        for pin in pins
        if pin.type and pin.type is not Type.SIGNAL
    )


_NOTHING = Constant(0.0)


def _model(node: DraftNode, numbers: dict[DraftNode, int], unknown: Constant | Wire = _NOTHING) -> GraphNode:
    assert node.signature
    connections = tuple(
        Connection(feed.pin.name, _source(feed.source, numbers, unknown)) for feed in node.feeds
    )
    return GraphNode(node.signature.name, node.name, connections, node.subject, node.points, node.real_time)


def _source(
    source: Source, numbers: dict[DraftNode, int], unknown: Constant | Wire = _NOTHING
) -> Constant | Wire:
    if isinstance(source, Link):
        return Wire(numbers[source.node], source.pin) if source.node in numbers else unknown
    return source.constant if source else unknown
