"""Playlists and music switches."""

from functools import partial
from itertools import pairwise

from attrs import evolve

from akpy.dsl.context import Context
from akpy.dsl.kinds.containers import SOUND_CURES
from akpy.dsl.kinds.music.arranged import IN_PLAYLIST, IN_SWITCH, Arranged, arranged_table
from akpy.dsl.kinds.music.rules import take_rules
from akpy.dsl.kinds.node import WEIGHT, Child, Node, Readers
from akpy.dsl.kinds.switches import read_cases
from akpy.dsl.report import Fault
from akpy.dsl.syntax import Item, Token
from akpy.dsl.values import PLAIN, choice, read_flag, read_loop
from akpy.model.music import MIN_SEGMENT_SECONDS, Entry, MusicSwitch, Playlist, Segment
from akpy.model.objects import FOREVER

_CURES = SOUND_CURES | {
    **dict.fromkeys(
        ("transition", "crossfade", "fade_in", "fade_out"),
        "write a rule, as in 'transition any -> any { fade_out = 1 s, fade_in = 1 s }'",
    ),
    **dict.fromkeys(("entry", "exit"), "set it on the segments"),
}
_PLAYLIST = arranged_table(
    "playlist",
    {
        "order": choice({"sequence": False, "random": True}),
        "step": read_flag,
        "loop": read_loop,
        "shuffle": read_flag,
        "avoid_repeat": PLAIN.between(0, 999).whole,
    },
    **_CURES,
    continuous="a playlist is continuous unless it has 'step = true'",
    random="write 'order = random'",
)
_SWITCH = arranged_table(
    "music switch",
    {"restart": read_flag},
    **_CURES,
    loop="loop its children, as in 'playlist { name, loop = forever }'",
    default="write 'else: child' for the values without a case",
)
_ENTRY: Readers = {**WEIGHT, "loop": read_loop}


def read_playlist(node: Node) -> list[Child]:
    # The loop in a playlist's own braces is its own, even where it is an entry of another.
    asked = {name: reader for name, reader in node.seat.asked.items() if name != "loop"}
    node.seat = evolve(node.seat, asked=asked)
    context, key = node.context, node.new_key("playlist")
    music = Arranged(node, _PLAYLIST)
    block = music.block
    node.expect_no_arguments()
    block.require("order", "add 'order = random'", "shuffle", "avoid_repeat")
    rules = take_rules(music, key, in_playlist=True)
    music.take_groups(key)
    rows: list[tuple[Entry, Token]] = []
    for item in block.others:
        with context.report:
            rows += _read_entries(music, key, item)
    if not (block.others or block.failed or node.arguments):
        node.warn_of_emptiness("list segments or paths between its braces")
        rest = Segment(key=f"{key}`rest", parent=key, exit=MIN_SEGMENT_SECONDS)
        node.define(rest, node.label)
        rows.append((Entry(rest.key), node.label))
        block.values.pop("loop", None)
    playlist = Playlist(
        entries=tuple(entry for entry, _ in rows),
        is_random=block.values.get("order", False),
        is_step=block.values.get("step", False),
        rules=rules,
        **music.shared(key),
        **block.pick("loop", "shuffle", "avoid_repeat"),
    )
    if _plays_all_in_turn(playlist):
        context.deferred.append(partial(_warn_of_unreached, context, rows))
    count = len(rows)
    is_weighted = playlist.is_random and len({entry.weight for entry in playlist.entries}) > 1
    if is_weighted and playlist.avoid_repeat >= count - 1:
        cause = f"with 'avoid_repeat = {playlist.avoid_repeat}' the {count} entries take turns"
        context.report.warning(
            node.label, f"{cause}, whatever their weights; set 'avoid_repeat = {count - 2}'"
        )
    return [node.define(playlist, node.label)]


def read_music_switch(node: Node) -> list[Child]:
    key = node.new_key("music_switch")
    music = Arranged(node, _SWITCH)
    rules = take_rules(music, key, in_playlist=False)
    music.take_groups(key)

    def read_child(item: Item) -> list[str | None]:
        return [child.key for child in music.children(item, key, IN_SWITCH, {})]

    found = read_cases(node, music.block, _SWITCH, read_child, several="playlist")
    if not found.is_whole:
        node.context.incomplete.add(key)
    switch = MusicSwitch(
        groups=found.groups,
        cases=found.cases,
        otherwise=found.otherwise,
        rules=rules,
        restarts=music.block.values.get("restart", False),
        **music.shared(key),
    )
    return [node.define(switch, node.label)]


def _read_entries(music: Arranged, key: str, item: Item) -> list[tuple[Entry, Token]]:
    block, rows = music.block, []
    for child in music.children(item, key, IN_PLAYLIST, _ENTRY):
        if child.key is None:
            raise Fault(child.token, "a rest in a playlist needs a length; write 'segment { exit = 2 s }'")
        if "weight" in child.values and not block.values.get("order") and "order" not in block.failed:
            token = next((inner.first for inner in item.items if inner.word(0) == "weight"), child.token)
            block.context.report.error(
                token, "'weight' has no effect here; add 'order = random' to the playlist"
            )
        rows.append((Entry(child.key, **child.values), child.token))
    return rows


def _plays_all_in_turn(playlist: Playlist) -> bool:
    return not playlist.is_random and not playlist.is_step


def _warn_of_unreached(context: Context, rows: list[tuple[Entry, Token]]) -> None:
    for (entry, token), (_, following) in pairwise(rows):
        if _is_endless(context, entry):
            cause = f"{token} on line {token.line} loops for ever, so this does not follow it"
            context.report.warning(following, f"{cause}; give that loop a count, or put it last")
            return


def _is_endless(context: Context, entry: Entry) -> bool:
    waiting, seen = [entry], set()
    while waiting:
        entry = waiting.pop()
        inner = context.objects.definitions.get(entry.child)
        if entry.loop == FOREVER or (isinstance(inner, Playlist) and inner.loop == FOREVER):
            return True
        if isinstance(inner, Playlist) and _plays_all_in_turn(inner) and inner.key not in seen:
            seen.add(inner.key)
            waiting += inner.entries
    return False
