"""Segments: tracks on a timeline, with an entry, an exit and named cues."""

from functools import partial

from akpy.dsl.context import Context
from akpy.dsl.fields import Table, read_properties, refuse
from akpy.dsl.kinds.music.arranged import Arranged, arranged_table
from akpy.dsl.kinds.music.forms import as_track, cue_names, starts_with
from akpy.dsl.kinds.music.times import Position, read_position
from akpy.dsl.kinds.music.tracks import read_track
from akpy.dsl.kinds.node import Child, Node, Seat, node_of
from akpy.dsl.kinds.sounds import SOUND, storage_of
from akpy.dsl.names import expect_end, expect_name
from akpy.dsl.report import Fault
from akpy.dsl.syntax import STRING, Item
from akpy.model.arrangement import ROUNDING, is_long_enough
from akpy.model.music import MIN_SEGMENT_SECONDS, Cue, MusicClip, MusicTrack, Post, Segment, Take
from akpy.model.objects import Sound, children_of

_ENDS = {"entry": read_position, "exit": read_position}
_SEGMENT = arranged_table(
    "segment",
    _ENDS,
    **dict.fromkeys(SOUND.readers, 'set it on a clip, as in: track { "intro.wav" { ... } }')
    | {
        "loop": "loop it in a playlist, as in 'playlist { name, loop = forever }'",
        "cue": "name the cue too, as in 'cue blow = 2 s'",
        "post": "write 'post event_name { at = 2 s }'",
    },
)
_POST = Table("segment's post", {"at": read_position}, {"delay": "give it a position with 'at'"})


def cue_key(segment: str, index: int) -> str:
    """Return the key of the place where a cue is declared. The posts are counted after the cues."""
    return f"{segment}``{index}"


def exit_key(segment: str) -> str:
    """Return the key of the place of a segment's exit. It has none if an error has spoilt its timeline."""
    return f"{segment}``exit"


def declare_cues(context: Context, items: list[Item]) -> None:
    """Give each name of a cue one spelling. Any number of cues may share it."""
    for token in cue_names(items):
        if context.cues.refer(token) is None:
            context.cues.declare(token)


def read_segment(node: Node) -> list[Child]:
    context = node.context
    music = Arranged(node, _SEGMENT, lists_children=False)
    cues = music.block.take(partial(starts_with, "cue"))
    posts = music.block.take(partial(starts_with, "post"))
    tracks = [track for item in music.block.others if (track := as_track(item))]
    for item in music.block.others:
        if not as_track(item):
            refuse(
                context,
                item,
                _SEGMENT,
                "'name = value', a cue, a post, a stinger, or 'track { ... }' around clips",
            )
    files: list[str] = []
    with context.report:
        files += _files_of(node)
    if len(files) > 1 and (node.name or tracks):
        path, cure = node.arguments[0], f"to play them in turn, write: playlist {{ {node.arguments[0]} }}"
        context.report.error(path, f"this segment has one file, and {path} matches {len(files)}; {cure}")
        del files[1:]
    return [_define(music, file, tracks, cues, posts) for file in files or [""]]


def _files_of(node: Node) -> list[str]:
    if not node.arguments:
        return []
    path = node.arguments[0]
    if path.type != STRING:
        raise Fault(path, 'expected a path in double quotes, or a block, as in: segment intro "intro.wav"')
    with node.context.report:
        expect_end(node.arguments, 1)
    return list(node.context.files.find(path))


def _define(
    music: Arranged, file: str, track_items: list[Item], cue_items: list[Item], post_items: list[Item]
) -> Child:
    node, context = music.node, music.node.context
    key = node.new_key(file or "segment")
    faults, block = context.report.faults, music.block
    tracks = [_plain_track(music, key, file)] if file else []
    for item in track_items:
        with context.report:
            track = node_of(context, item, Seat(key, node.storage), node.read_children)
            tracks.append(read_track(track, music.ruler))
    if not (node.arguments or block.others or post_items or "exit" in block.values or block.failed):
        cure = "give it a path or a track, or for silence its length, as in 'exit = 2 s'"
        context.report.warning(node.label, f"{node.label} has neither audio nor an exit; {cure}")

    entry, exit_ = _ends(music)
    has_all_tracks = len(tracks) == len(block.others) + bool(node.arguments)
    if tracks and has_all_tracks and faults == context.report.faults and not block.failed & {*_ENDS}:
        context.origins[exit_key(key)] = block.tokens.get("exit", node.label)
    cues = _read_cues(music, key, cue_items, entry, exit_)
    posts = _read_posts(music, key, post_items, entry, exit_, len(cues))
    if exit_ is None and not any(children_of(context.objects.definitions[track]) for track in tracks):
        exit_ = max([entry + MIN_SEGMENT_SECONDS, *(cue.at for cue in cues), *(post.at for post in posts)])
    segment = Segment(
        tracks=tuple(tracks), entry=entry, exit=exit_, cues=cues, posts=posts, **music.shared(key)
    )
    return node.define(segment, node.label)


def _read_cues(
    music: Arranged, key: str, items: list[Item], entry: float, exit_: float | None
) -> tuple[Cue, ...]:
    context = music.node.context
    found = []
    for item in items:
        with context.report:
            found.append((_read_cue(music, item, entry, exit_), item.tail[0]))
            continue
        context.incomplete.add(key)
    found.sort(key=lambda row: row[0].at)
    for index, (_, token) in enumerate(found):
        context.origins[cue_key(key, index)] = token
    return tuple(cue for cue, _ in found)


def _read_posts(
    music: Arranged, key: str, items: list[Item], entry: float, exit_: float | None, cue_count: int
) -> tuple[Post, ...]:
    context = music.node.context
    found = []
    for item in items:
        with context.report:
            if item.link:
                raise Fault(item.link, f"unexpected {item.link}; write 'post event_name {{ at = 2 s }}'")
            position = read_properties(context, item, _POST).values.get("at")
            event = context.resolve.among({"event": context.events}, item.head[1:])[1]
            at = _within(music, f"the post of '{event}'", position, entry, exit_) if position else entry
            found.append((Post(event, at), position.token if position else item.first))
    found.sort(key=lambda row: row[0].at)
    for index, (_, token) in enumerate(found, cue_count):
        context.origins[cue_key(key, index)] = token
    return tuple(post for post, _ in found)


def _plain_track(music: Arranged, segment: str, file: str) -> str:
    """Define the track and the clip that a segment's own path stands for."""
    context, key = music.node.context, f"{segment}`audio"
    sound = Sound(key=f"{key}`{file}", parent=key, file=file, storage=storage_of(music.node, music.block))
    track = MusicTrack(key=key, parent=segment, takes=(Take((MusicClip(sound.key),)),))
    for definition in (sound, track):
        context.objects.definitions[definition.key] = definition
        context.origins[definition.key] = music.node.arguments[0]
    return key


def _ends(music: Arranged) -> tuple[float, float | None]:
    values, report = music.block.values, music.node.context.report
    entry = 0.0
    with report:
        entry = music.ruler.seconds(values["entry"]) if "entry" in values else 0.0
    if "exit" in values:
        with report:
            exit_ = music.ruler.seconds(values["exit"], entry)
            if is_long_enough(entry, exit_):
                return entry, exit_
            cause = f"the exit, at {exit_:g} s, must be at least {MIN_SEGMENT_SECONDS * 1000:g} ms"
            raise Fault(values["exit"].token, f"{cause} after the entry, at {entry:g} s; move one of them")
    return entry, None


def _read_cue(music: Arranged, item: Item, entry: float, exit_: float | None) -> Cue:
    context = music.node.context
    token = expect_name(item.head[1], "a cue")
    if not item.is_linked_by("=") or item.block is not None:
        raise Fault(item.first, f"expected a form such as 'cue {token.text} = 2 s'")
    expect_end(item.head, 2)
    at = _within(music, f"the cue {token}", read_position(context, item.tail), entry, exit_)
    return Cue(context.cues.find(token) or token.text, at)


def _within(music: Arranged, what: str, position: Position, entry: float, exit_: float | None) -> float:
    """Return the seconds of a position that must lie from the entry to the exit."""
    at = music.ruler.seconds(position, entry)
    last = at if exit_ is None else exit_
    if not entry - ROUNDING <= at <= last + ROUNDING:
        where = f"before the entry, at {entry:.9g} s" if at < entry else f"after the exit, at {last:.9g} s"
        raise Fault(position.token, f"{what}, at {at:.9g} s, lies {where}; move it between the two")
    return max(entry, min(at, last))
