"""The transition rules of playlists and music switches."""

from collections.abc import Iterator

from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import FOLDERS, Item
from akpy.wwise.importer.music import outline
from akpy.wwise.importer.music.memory import remembered
from akpy.wwise.importer.music.outline import PLAYLIST, SEGMENT, SWITCH, is_reached, played_by
from akpy.wwise.importer.music.points import EXIT, fade_settings, has_cue, rules_of, sync_point, with_cue
from akpy.wwise.importer.text import Entry, setting

_NOTHING, _OBJECT = 1, 2
_INTO = {1: "same_time", 2: "cue", 3: "named_cue", 4: "last_exit"}
_SPECIFIC_ITEM = 1
_FIRST_SCHEMA_WITH_JUMPS = 89
_STARTS = {2: "last_played", 3: "next"}

#: One side of a rule: how it is written, and the music that it stands for.
_Side = tuple[str, list[Item]]


def transitions(context: Context, container: Item) -> list[Entry]:
    entries: list[Entry] = []
    for rule in rules_of(container):
        source, destination = (_side(context, container, rule, side) for side in ("Source", "Destination"))
        if not (source and destination):
            _drop(context, container, rule, "a transition names music that its container does not play")
            continue
        body = list(_timing(context, container, rule, source[1], destination[1]))
        body += _join(rule, "Source", "Destination") + _bridge(context, container, rule)
        if container.kind == PLAYLIST and "nothing" in (source[0], destination[0]):
            if body:
                _drop(context, container, rule, "akpy's playlists have no transition from or to nothing")
        elif body or entries:
            # A rule that is all defaults matters only as it overrides those above it.
            plain = setting("at", "exit") if container.kind == SWITCH else setting("post_exit", True)
            head = f"transition {source[0]} -> {destination[0]}"
            entries.append(Entry(head, body or [plain], comments=rule.notes.splitlines()))
    return entries


def _drop(context: Context, container: Item, rule: Item, reason: str) -> None:
    rule.skip_all()
    context.report.leave_out_part(container, reason, rule.element)


def _side(context: Context, container: Item, rule: Item, side: str) -> _Side | None:
    """Return None for a side that can never match."""
    kind, named = rule.choice(f"{side}ContextType"), rule.reference(f"{side}ContextObject")
    if kind == _NOTHING:
        return "nothing", []
    if kind != _OBJECT:
        return "any", [container]
    if named is container:
        meant = list(played_by(context, container))
    else:
        meant = [] if named is None else named.members if named.kind in FOLDERS else [named]
    reached = [each for each in meant if each is not container and is_reached(context, each, container)]
    return (" or ".join(map(context.name, reached)), reached) if reached else None


def _timing(
    context: Context, container: Item, rule: Item, sources: list[Item], destinations: list[Item]
) -> Iterator[Entry]:
    sync, cue = rule.choice("ExitSourceAt", EXIT), rule.text("ExitSourceCustomCueMatchName")
    into, wanted = (
        _INTO.get(rule.choice("DestinationJumpPositionPreset")),
        rule.text("JumpToCustomCueMatchName"),
    )
    follows_source, jump = (
        not rule.choice("JumpToCustomCueMatchMode", 1),
        rule.choice("DestinationPlaylistJumpTo"),
    )
    row = next(iter(rule.at("TransitionInfo/JumpToPlaylistItemRef")), None)
    if container.kind == PLAYLIST:
        return
    if (at := sync_point(context, container, sync, cue, sources)) != "exit":
        yield setting("at", at)

    if into in ("cue", "named_cue"):
        if follows_source:
            wanted = cue if " " in at else ""
            if not wanted:
                reason = "a transition goes to any cue, and not to one named like the cue that it left at"
                context.report.approximate(container, reason)
        into = with_cue(into, wanted) if has_cue(context, destinations, wanted) else None
    if into:
        yield setting("into", into)

    if jump in _STARTS and context.names.is_taken("object", _STARTS[jump]):
        reason = f"a transition starts at the top of its playlist, as an object is named '{_STARTS[jump]}'"
        context.report.approximate(container, reason)
    elif jump in _STARTS:
        yield setting("start", _STARTS[jump])
    elif row and (jump == _SPECIFIC_ITEM or _predates_jumps(rule)):
        yield from _start_at(context, container, row, destinations)


def _predates_jumps(rule: Item) -> bool:
    """Before Wwise had other jumps, a rule that named a playlist item went there."""
    document = rule.element
    while document.parent:
        document = document.parent
    schema = document.get("SchemaVersion")
    return schema in map(str, range(_FIRST_SCHEMA_WITH_JUMPS)) and not rule.has("DestinationPlaylistJumpTo")


def _start_at(context: Context, container: Item, row: Item, destinations: list[Item]) -> Iterator[Entry]:
    leaf = next(outline.leaves_of(row), None)
    segment = outline.segment_of(context, leaf) if leaf else None
    if not segment or not destinations or not all(is_reached(context, segment, d) for d in destinations):
        context.report.approximate(container, "a transition's playlist item is not in its destination")
        return
    if segment.holder and _first_rows(context, segment.holder).get(segment) is not leaf:
        reason = (
            "a transition starts where its segment first stands in the playlist, and not at a later place"
        )
        context.report.approximate(container, reason)
    yield setting("start", context.name(segment))


@remembered
def _first_rows(context: Context, playlist: Item) -> dict[Item | None, Item]:
    root = outline.root_of(playlist)
    rows = list(outline.leaves_of(root)) if root else []
    return {outline.segment_of(context, row): row for row in reversed(rows)}


def _join(rule: Item, leaving: str, coming: str) -> list[Entry]:
    """`leaving` and `coming` are Wwise's words for the music that ends and the music that starts."""
    ends = {"post_exit": f"Play{leaving}PostExit", "pre_entry": f"Play{coming}PreEntry"}
    return [
        *fade_settings(rule, "fade_out", f"{leaving}FadeOut"),
        *fade_settings(rule, "fade_in", f"{coming}FadeIn"),
        *(setting(name, False) for name, wwise in ends.items() if not rule.flag(wwise, True)),
    ]


def bridge_of(context: Context, rule: Item) -> Item | None:
    segment = outline.linked(
        context, rule, "TransitionObject", "TransitionInfo/TransitionObjectRef", [SEGMENT]
    )
    return segment if rule.flag("UseTransitionObject") else None


def _bridge(context: Context, container: Item, rule: Item) -> list[Entry]:
    join = _join(rule, "Transition", "Transition")
    if segment := bridge_of(context, rule):
        return [Entry(f"via {context.name(segment)}", join)]
    if rule.flag("UseTransitionObject"):
        context.report.leave_out_part(container, "a transition's segment is not in the project", rule.element)
    return []
