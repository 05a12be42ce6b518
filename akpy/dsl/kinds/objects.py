"""Audio objects of every kind, and the forms that a container's child can take."""

from collections.abc import Callable, Iterator
from functools import partial

from akpy.dsl.context import Context
from akpy.dsl.fields import Table, read_properties
from akpy.dsl.graphs.reader import read_graph
from akpy.dsl.kinds.blends import is_track, read_blend
from akpy.dsl.kinds.containers import read_random, read_sequence
from akpy.dsl.kinds.music.containers import read_music_switch, read_playlist
from akpy.dsl.kinds.music.forms import as_bridge, as_track, is_segment, is_take, starts_with
from akpy.dsl.kinds.music.segments import read_segment
from akpy.dsl.kinds.node import SEAT_CURES, Child, Node, Seat, holds_only_seat, name_of, node_of, object_table
from akpy.dsl.kinds.sounds import SOUND, read_external, read_silence, read_sound, read_tone
from akpy.dsl.kinds.switches import read_switch
from akpy.dsl.names import expect_end
from akpy.dsl.report import Fault
from akpy.dsl.syntax import STRING, Item, Token
from akpy.model.music import MusicTrack
from akpy.model.objects import Group

_GROUP = object_table("group", {}, loop="a group does not play, so loop the sounds or containers in it")

_IN_MUSIC = "segment", "playlist", "music_switch", "group"


def _read_group(node: Node) -> list[Child]:
    context, key = node.context, node.new_key("group")
    block = node.read_block(_GROUP)
    node.expect_no_arguments()
    seat = Seat(key, node.storage, timing=node.seat.timing, path_is=node.seat.path_is)
    for item in block.others:
        with context.report:
            if not (_is_declaration(item) and name_of(item)):
                context.report.excuse(item.tokens())
                example = 'as in: sound click "click.wav"'
                raise Fault(item.first, f"a group holds only declarations with a name, {example}")
            if seat.path_is == "segment" and item.word(0) not in _IN_MUSIC:
                context.report.excuse(item.tokens())
                kinds = "segments, playlists and music switches"
                raise Fault(item.first, f"a group in music holds only {kinds}; declare this outside")
            read_object(context, item, seat)
    child = node.define(Group(key=key, **node.shared), node.label)
    if node.seat.is_child:
        raise Fault(node.item.first, "a group cannot be a container's child; to play all of it, use 'blend'")
    return [child]


READERS: dict[str, Callable[[Node], list[Child]]] = {
    "sound": read_sound,
    "tone": read_tone,
    "external": read_external,
    "silence": read_silence,
    "random": read_random,
    "sequence": read_sequence,
    "switch": read_switch,
    "blend": read_blend,
    "segment": read_segment,
    "playlist": read_playlist,
    "music_switch": read_music_switch,
    "graph": read_graph,
    "group": _read_group,
}

_OUTERMOST = Seat()

_USE = Table(
    "child that is used by name",
    {},
    SEAT_CURES
    | dict.fromkeys(SOUND.readers, "set it in the declaration, or on a container around the child"),
)


def inner_names(item: Item) -> Iterator[Token]:
    for inner in item.items:
        child = inner.linked if inner.is_linked_by(":") else as_bridge(inner) or inner
        track = as_track(inner) if is_segment(item) else None
        if track or _is_declaration(child):
            if name := name_of(track or child):
                yield name
            yield from inner_names(child)
        elif is_track(inner) or is_take(child) or is_segment(child) or starts_with("transition", inner):
            yield from inner_names(child)


def read_object(context: Context, item: Item, seat: Seat = _OUTERMOST) -> list[Child]:
    word = seat.path_is if item.first.type == STRING else item.word(0)
    return READERS[word](node_of(context, item, seat, read_children))


def read_children(context: Context, item: Item, seat: Seat) -> list[Child]:
    """Return what one item of a container stands for, which for a glob is several sounds."""
    is_path = item.first.type == STRING and not item.link
    if is_path or (_is_declaration(item) and not _is_seated_name(context, item, seat)):
        return read_object(context, item, seat)
    if item.link or not item.first.is_name or len(item.head) > 1:
        context.report.excuse(item.tokens())
        _refuse(context, item)
    key = None
    if not context.objects.means_built_in(item.first, "nothing"):
        if item.items and not context.objects.find(item.first):
            context.report.excuse(token for inner in item.items for token in inner.tokens())
        key = context.resolve.one(context.objects, item.first, "nothing", *READERS)
        context.uses.setdefault((seat.parent or "", key), item.first)
        context.deferred.append(partial(expect_playable, context, key, item.first))
    return [Child(key, item.first, read_properties(context, item, _USE.extended(seat.asked)).values)]


def expect_playable(context: Context, key: str, token: Token) -> None:
    definition = context.objects.definitions.get(key)
    if isinstance(definition, MusicTrack):
        raise Fault(token, f"{token} is a track, which plays only with its segment; name the segment")
    if isinstance(definition, Group):
        raise Fault(
            token, f"{token} is a group, which cannot play; name an object in it, or make it a 'blend'"
        )


def _is_declaration(item: Item) -> bool:
    """Tell `random { ... }` from the use of an object named `random`, whose block is for its container."""
    if item.link or item.word(0) not in READERS:
        return False
    return len(item.head) > 1 or item.block == () or not holds_only_seat(item)


def _is_seated_name(context: Context, item: Item, seat: Seat) -> bool:
    """Say whether `segment { loop = 2 }` uses an object that the project has named `segment`."""
    is_name = len(item.head) == 1 and context.objects.find(item.first) is not None
    return (
        is_name
        and bool(item.items)
        and all(inner.link and inner.word(0) in seat.asked for inner in item.items)
    )


def _refuse(context: Context, item: Item) -> None:
    first = item.first
    if item.word(0) in ("case", "else") and item.link:
        raise Fault(first, f"{first} belongs in a switch; list the children of this container without it")
    if is_track(item):
        raise Fault(first, f"{first} belongs directly in a blend or a segment; move it there")
    if first.is_name and not item.link:
        if not context.objects.find(first) and (kind := context.report.nearest(first.text, READERS)):
            raise Fault(first, f"{first} is not a kind of audio object; did you mean '{kind}'?")
        if context.objects.find(first) or item.block is None:
            expect_end(item.head, 1)
    expected = "a path in double quotes, the name of an audio object, or a container"
    brace = ", or a '}' before this line" if first.column == 1 else ""
    raise Fault(first, f"unexpected {first}; expected {expected}{brace}")
