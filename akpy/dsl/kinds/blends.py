"""Blend containers, whose tracks turn into a volume curve for each child."""

from collections.abc import Iterator

from attrs import evolve

from akpy.dsl.context import Context
from akpy.dsl.fields import Table, read_block
from akpy.dsl.kinds.containers import SOUND_CURES, read_list
from akpy.dsl.kinds.node import Child, Node, Readers, object_table
from akpy.dsl.kinds.properties import is_when, take_drivers
from akpy.dsl.kinds.syncs import outside, read_parameter_name
from akpy.dsl.report import Fault
from akpy.dsl.syntax import Item
from akpy.dsl.values import PLAIN, read_flag
from akpy.model.curves import Point, Shape
from akpy.model.objects import BlendContainer, Layer, SequenceContainer
from akpy.model.properties import SILENCE_DB, Curve, Properties, Property, Range
from akpy.model.syncs import Parameter

#: A sudden edge is this wide, beside the size of its numbers: little, but more than a float32 rounds away.
_EDGE = 1e-6

_BLEND = object_table(
    "blend",
    {"continuous": read_flag},
    **SOUND_CURES,
    loop="loop its children",
    crossfade="put the children in 'track by parameter { ... }', and let their ranges overlap",
)
_TRACK = Table(
    "track", {}, dict.fromkeys(_BLEND.readers, "it takes only children and curves, so set this on the blend")
)
_WIDTH = PLAIN.between(0, PLAIN.high).fixed
_IN_TRACK: Readers = {"range": PLAIN.span, "blend_in": _WIDTH, "blend_out": _WIDTH}


def is_track(item: Item) -> bool:
    return item.word(0) == "track" and len(item.head) > 1 and not item.link


def read_blend(node: Node) -> list[Child]:
    block = node.read_block(_BLEND)
    key = node.new_key("blend")
    node.take_groups(block, key)
    tracks = block.take(is_track)
    layers = []
    if block.others or node.arguments or not tracks:
        layers += [Layer(child) for child, _ in _playing(node.context, read_list(node, block, key, {}))]
    for item in tracks:
        with node.context.report:
            layers += _read_track(node, item, key)
    if not layers:
        # As a pick of `nothing`, it cannot make an endless container around it spin.
        return [node.define(SequenceContainer(key=key, children=(None,), **node.shared), node.label)]
    blend = BlendContainer(key=key, layers=tuple(layers), **node.shared, **block.pick("continuous"))
    return [node.define(blend, node.label)]


def _playing(context: Context, children: list[Child]) -> Iterator[tuple[str, Child]]:
    for child in children:
        if child.key is None:
            context.report.error(
                child.token, "'nothing' adds nothing to a blend; remove it, or use a 'silence'"
            )
        else:
            yield child.key, child


def _read_track(node: Node, item: Item, key: str) -> list[Layer]:
    context = node.context
    block = read_block(context, item.items, _TRACK)
    for when in block.take(is_when):
        context.report.error(when.first, "a track takes only children and curves; move 'when' to the blend")
    own = take_drivers(block).properties(block)
    children = []
    for inner in block.others:
        with context.report:
            children += node.children(inner, key, _IN_TRACK)
    if item.word(1) != "by" or len(item.head) < 3:
        raise Fault(item.first, "expected the parameter that drives it: 'track by parameter { ... }'")
    parameter = context.parameters.definitions[read_parameter_name(context, item.head[2:])]
    if not block.others:
        context.report.warning(
            item.first, "this track has nothing to play; list children, as in 'idle { range = 0..30 }'"
        )

    spans = [child.values["range"] for child in children if "range" in child.values]
    layers = []
    for child_key, child in _playing(context, children):
        with context.report:
            layers.append(_layer(context, Layer(child_key, own), child, parameter, spans))
    return layers


def _layer(context: Context, plain: Layer, child: Child, parameter: Parameter, spans: list[Range]) -> Layer:
    span: Range | None = child.values.get("range")
    if span is None:
        if child.values:
            raise Fault(
                child.token, f"'{next(iter(child.values))}' has no effect here; add 'range = low .. high'"
            )
        return plain
    if cure := outside(parameter, span.low) or outside(parameter, span.high):
        context.report.warning(child.token, cure)
    crossfade = Curve(Property.VOLUME, parameter.name, _crossfade(span, _full(child, span, spans), parameter))
    properties = Properties(curves=(*plain.properties.curves, crossfade))
    return evolve(plain, properties=properties, parameter=parameter.name, active=span)


def _full(child: Child, span: Range, spans: list[Range]) -> Range:
    """Return where a child is at full volume. A range that lies within another is no neighbour of it."""
    low = max((each.high for each in spans if each.low < span.low < each.high < span.high), default=span.low)
    high = min((each.low for each in spans if span.low < each.low < span.high < each.high), default=span.high)
    if "blend_in" in child.values:
        low = span.low + child.values["blend_in"]
    if "blend_out" in child.values:
        high = span.high - child.values["blend_out"]
    if low - high > _edge_of(span):
        cause = f"this child would fade in up to {low:g}, but out from {high:g}"
        raise Fault(
            child.token, f"{cause}; lessen the overlaps, or give it a smaller 'blend_in' and 'blend_out'"
        )
    return Range(min(low, span.high), min(max(low, high), span.high))


def _crossfade(span: Range, full: Range, parameter: Parameter) -> tuple[Point, ...]:
    """Volume curves interpolate amplitude, so a sine against a cosine keeps the power constant."""
    before, after = [], []
    low, high, edge = full.low, full.high, _edge_of(span)
    # A sudden edge lies just outside the range, so that rounding cannot silence the range's own end.
    if low > span.low:
        before.append(Point(span.low, SILENCE_DB, Shape.SINE))
    elif low > parameter.minimum:
        low -= edge
        before.append(Point(low - edge, SILENCE_DB))
    if high < span.high:
        after.append(Point(span.high, SILENCE_DB))
    elif high < parameter.maximum:
        high += edge
        after.append(Point(high + edge, SILENCE_DB))
    plateau = [Point(low, 0.0)] if low < high else []
    return (*before, *plateau, Point(high, 0.0, Shape.SINE_RECIP), *after)


def _edge_of(span: Range) -> float:
    return _EDGE * max(abs(span.low), abs(span.high))
