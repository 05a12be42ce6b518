"""Blend containers and their tracks."""

from collections import Counter
from collections.abc import Iterator

from attrs import frozen

from akpy.wwise.importer import text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import parameter_range, scale_of
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.markup import Element
from akpy.wwise.importer.sounds.children import Children, with_globs
from akpy.wwise.importer.sounds.properties import common, curves_of, quantities_of
from akpy.wwise.importer.text import Entry, declaration, setting

_PLACES = 5
_MOST_ON_A_TRACK = 128  # as in Wwise

_Span = tuple[float, float]


@frozen
class _Track:
    item: Item
    parameter: Item | None  # that cross-fades it
    curves: list[Entry]
    rows: list[tuple[Item, Element | None]]  # each child, with its edges


def blend(context: Context, item: Item) -> Entry:
    children = Children(context, item)
    every = item.at("BlendTrackList/BlendTrack") + item.listed("BlendTracks")
    read = [_read_track(context, each, children) for each in every if each.kind == "BlendTrack"]
    tracks = [track for track in read if track.rows and (track.parameter or track.curves)]
    children.expect(child for track in tracks for child, _ in track.rows)
    on_tracks = Counter(child for track in tracks for child in {child for child, _ in track.rows})
    if any(count > 1 for count in on_tracks.values()):
        context.report.approximate(item, "a child that is on several tracks plays once for each")

    plain = [children.use(child) for child in children.all if child not in on_tracks]
    is_continuous = item.flag("BlendBehavior") and children.all
    body = [
        *([setting("continuous", True)] if is_continuous else []),
        *common(context, item),
        *with_globs(context, plain, keeps_order=False),
        *(_written(context, track, children) for track in tracks),
    ]
    if children.all:
        entry = declaration(item, f"blend {context.name(item)}", body)
    else:
        entry = declaration(item, f"random {context.name(item)}", [*body, Entry("nothing")])
    # A track with no curves and no crossfade changes nothing.
    entry.origins += [track.item for track in read if not (track.parameter or track.curves)]
    return entry


def _read_track(context: Context, track: Item, children: Children) -> _Track:
    rows = [
        (child, row.first("CrossfadingInfo"))
        for row in track.element.all("BlendTrackAssocList/BlendTrackAssoc")
        for child in children.among(context.project.at(row, "ItemRef"))
    ]
    parameter = track.reference("LayerCrossFadeControlInput") or next(
        iter(track.at("GameParameterRef")), None
    )
    if not track.flag("EnableCrossFading") or not rows:
        parameter = None
    elif not (parameter and parameter.kind == "GameParameter" and context.has(parameter)):
        context.report.approximate(track, "no game parameter cross-fades it, so all its children sound")
        parameter = None
    elif len(rows) > _MOST_ON_A_TRACK:
        context.report.approximate(track, "it has too many children to cross-fade, so all of them sound")
        parameter = None
    return _Track(
        track, parameter, curves_of(context, track, quantities_of(context, track)) if rows else [], rows
    )


def _written(context: Context, track: _Track, children: Children) -> Entry:
    if not track.parameter:
        members = [children.use(child) for child in dict(track.rows)]
        return declaration(track.item, "blend", members + track.curves)
    spans = [_span(context, edges, track.parameter) for _, edges in track.rows]
    members = [
        children.use(child, *_edges(context, track.item, edges, span, spans, scale_of(track.parameter)))
        for (child, edges), span in zip(track.rows, spans, strict=True)
    ]
    return declaration(track.item, f"track by {context.shared(track.parameter)}", members + track.curves)


def _span(context: Context, edges: Element | None, parameter: Item) -> _Span | None:
    if edges is None:
        return None
    least, most = parameter_range(parameter)
    ends = (
        context.project.number(edges.text_of(f"{side}EdgePos") or "0", edges) for side in ("Left", "Right")
    )
    low, high = sorted(round(min(max(end * scale_of(parameter), least), most), _PLACES) for end in ends)
    if low < high:
        return low, high
    step = 10**-_PLACES  # a range of akpy's has some width
    return (round(low - step, _PLACES), high) if high >= most else (low, round(high + step, _PLACES))


def _edges(
    context: Context,
    track: Item,
    edges: Element | None,
    span: _Span | None,
    spans: list[_Span | None],
    scale: float,
) -> Iterator[Entry]:
    if edges is None or span is None:
        return
    low, high = span
    yield setting("range", f"{text.number(low, _PLACES)}..{text.number(high, _PLACES)}")
    others = list(filter(None, spans))
    usual = [
        max((end - low for start, end in others if start < low < end < high), default=0),
        max((high - start for start, end in others if low < start < high < end), default=0),
    ]
    widths = [
        _width(context, track, edges, side, end, overlap, scale)
        for side, end, overlap in zip(("Left", "Right"), span, usual, strict=True)
    ]
    if sum(widths) > high - low:
        context.report.approximate(track, "the fades of a child overlap, so they are shortened to meet")
        widths = [max(each * (high - low) / sum(widths) - 10**-_PLACES, 0) for each in widths]
    for name, width, overlap in zip(("blend_in", "blend_out"), widths, usual, strict=True):
        if width != overlap:
            yield setting(name, text.number(width, _PLACES))


def _width(
    context: Context, track: Item, edges: Element, side: str, end: float, overlap: float, scale: float
) -> float:
    if any(each.tag.startswith(side) and "Shape" in each.tag for each in edges.children):
        context.report.approximate(track, "its children cross-fade at constant power, whatever their shapes")
    mode, position = edges.text_of(f"{side}FadingMode"), edges.text_of(f"{side}FadingPos")
    if mode == "Manual" and position:
        return abs(context.project.number(position, edges) * scale - end)
    if mode == "Manual":
        context.report.approximate(track, "a fade that was set by hand spans the overlap instead")
    return 0 if mode == "None" else overlap
