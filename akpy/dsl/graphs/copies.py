"""Copies a graph into one that uses it as a node."""

from attrs import evolve

from akpy.dsl.graphs.drafts import Bundle, DraftGraph, DraftNode, Link, Source
from akpy.dsl.syntax import Token


def copy_graph(
    used: DraftGraph, joints: list[DraftNode], name: str, token: Token, owner: str, *, real_time: bool
) -> tuple[list[DraftNode], Bundle]:
    """Return the nodes and the outputs of one use. `joints` take the places of the graph's inputs."""
    places = {each.node: joint for each, joint in zip(used.inputs, joints, strict=True)}
    inner = [] if used.has_errors else [node for node in used.nodes if node not in places]
    copies = {
        node: evolve(
            node,
            name=f"{name}/{node.name}",
            token=token,
            owner=owner,
            real_time=node.real_time or (real_time and moves_with_time(node)),
            is_copy=True,
        )
        for node in inner
    }
    places |= copies

    def moved(source: Source) -> Source:
        if used.has_errors:
            return None
        return Link(places[source.node], source.pin) if isinstance(source, Link) else source

    for copy in copies.values():
        copy.feeds = [evolve(feed, source=moved(feed.source), token=token) for feed in copy.feeds]
    outputs = {pin.lower(): moved(feed.source) for pin, feed in used.outputs.items()}
    default = next(iter(outputs), None)
    if used.done:
        outputs.setdefault("done", moved(used.done.source))
    return list(copies.values()), Bundle(token.text, outputs, default, used)


def moves_with_time(node: DraftNode) -> bool:
    return node.signature is not None and node.signature.takes_time_step
