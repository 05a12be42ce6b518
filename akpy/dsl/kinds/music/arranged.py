"""What segments, playlists and music switches share: timing, speed, stingers and the music in them."""

from functools import partial
from typing import Any

from attrs import frozen

from akpy.dsl.context import Context
from akpy.dsl.fields import Block, Table
from akpy.dsl.kinds.music.forms import starts_with
from akpy.dsl.kinds.music.points import read_sync, sync_point
from akpy.dsl.kinds.music.times import TIMING, Ruler
from akpy.dsl.kinds.node import Child, Node, Readers, Seat, object_table
from akpy.dsl.kinds.properties import QUANTITIES, is_curve
from akpy.dsl.report import Fault
from akpy.dsl.syntax import Item, Token
from akpy.dsl.values import TIME, Quantity, read_flag
from akpy.model.music import (
    SPEED_LIMITS,
    Music,
    MusicTrack,
    Playlist,
    Segment,
    Speed,
    SpeedCurve,
    SpeedState,
    Stinger,
)
from akpy.model.objects import Group
from akpy.model.properties import Range

NO_PITCH = "music keeps its parts in time, so use 'speed' on a segment or a container of music"
NO_COMEBACK = "music always keeps its time while it is virtual, so remove this"

UNPITCHED = {word: quantity for word, quantity in QUANTITIES.items() if word != "pitch"}
SPEED = Quantity("a speed", {"%": 100}, *SPEED_LIMITS)
_STINGER: Readers = {"at": read_sync, "cooldown": TIME.fixed, "carry_over": read_flag}


@frozen
class Role:
    """What a place in music can hold."""

    kinds: Any  # a class, or a union of classes
    rule: str


SEGMENT_ONLY = Role(Segment, "only a segment can stand here")
IN_PLAYLIST = Role(Segment | Playlist, "a playlist holds only segments and playlists")
IN_SWITCH = Role(Music, "a music switch holds only segments, playlists and music switches")


def music_table(noun: str, readers: Readers, **cures: str) -> Table:
    table = object_table(noun, readers, **cures)
    return table.without(["pitch"], NO_PITCH).without(["comeback"], NO_COMEBACK)


def arranged_table(noun: str, readers: Readers, **cures: str) -> Table:
    return music_table(noun, {**readers, **TIMING, "speed": SPEED.fixed}, **cures)


class Arranged:
    """A segment, playlist or music switch while it is read."""

    def __init__(self, node: Node, table: Table, *, lists_children: bool = True) -> None:
        self.node = node
        self.block: Block = node.read_block(
            table,
            lists_children=lists_children,
            quantities={**UNPITCHED, "speed": SPEED},
            cures={"pitch": NO_PITCH},
        )
        self.ruler = Ruler.of(self.block, node.seat.timing)
        self._stingers = self.block.take(partial(starts_with, "stinger"))

    def shared(self, key: str) -> dict[str, Any]:
        """Return the model's arguments for what all three have. Positions must have been read by now."""
        own = {"timing": self.ruler.timing, "speed": self._speed(), "stingers": self._read_stingers(key)}
        return {"key": key, **self.node.shared, **own}

    def children(self, item: Item, key: str, role: Role, asked: Readers) -> list[Child]:
        context = self.node.context
        seat = Seat(key, self.node.storage, True, asked, self.ruler.around, path_is="segment")
        try:
            children = self.node.read_children(context, item, seat)
        except Fault:
            context.incomplete.add(key)
            raise
        for child in children:
            if child.key is not None:
                context.deferred.append(partial(_expect_part, context, child.key, child.token, role))
        return children

    def take_groups(self, key: str) -> None:
        seat = Seat(key, self.node.storage, timing=self.ruler.around, path_is="segment")
        self.node.take_groups(self.block, key, seat)

    def one_segment(self, item: Item, key: str, asked: Readers) -> tuple[str, Child]:
        child, *others = self.children(item, key, SEGMENT_ONLY, asked)
        if others:
            glob = item.head[-1]
            raise Fault(
                glob, f"one segment stands here, and {glob} matches {len(others) + 1} files; name one"
            )
        if child.key is None:
            raise Fault(child.token, "expected a segment; a silent one is written 'segment { exit = 2 s }'")
        return child.key, child

    def _speed(self) -> Speed:
        context, drivers = self.node.context, self.node.drivers
        for item in self.node.item.items:
            source = item.head[-1]
            is_modulator = ("speed", context.modulators.find(source)) in drivers.curves
            if item.word(0) == "speed" and is_curve(item) and is_modulator:
                context.report.error(source, f"speed cannot follow the modulator {source}; use a parameter")
        return Speed(
            self.block.values.get("speed", 1.0),
            tuple(SpeedCurve(key[1], points) for key, points in drivers.curves.items() if key[0] == "speed"),
            tuple(SpeedState(*key[1:], value) for key, value in drivers.states.items() if key[0] == "speed"),
        )

    def _read_stingers(self, key: str) -> tuple[Stinger, ...]:
        context, stingers = self.node.context, []
        firsts: dict[str, Token] = {}
        for item in self._stingers:
            with context.report:
                if not item.is_linked_by(":"):
                    raise Fault(item.first, "expected a form such as 'stinger trigger_name: segment_name'")
                trigger = None
                with context.report:
                    trigger = context.resolve.among({"trigger": context.triggers}, item.head[1:])[1]
                segment, child = self.one_segment(item.linked, key, _STINGER)
                at = sync_point(context, child.values, [key])
                if trigger is None:
                    continue
                if (first := firsts.setdefault(trigger, item.first)) is not item.first:
                    message = f"'{trigger}' already has a stinger on line {first.line}; keep one"
                    raise Fault(item.head[-1], message)
                cooldown, carries = child.values.get("cooldown", 0.0), child.values.get("carry_over", True)
                stingers.append(Stinger(trigger, segment, cooldown=cooldown, carries_over=carries, **at))
        return tuple(stingers)


def _expect_part(context: Context, key: str, token: Token, role: Role) -> None:
    definition = context.objects.definitions.get(key)
    # A group or a track is refused as any container's child.
    if definition is None or isinstance(definition, Group | MusicTrack):
        return
    if not isinstance(definition, role.kinds):
        cure = 'a segment is declared as in: segment intro "intro.wav"'
        raise Fault(token, f"{role.rule}, and {token} is none; {cure}")
    if definition.initial_delay != Range():
        cure = "move it to the outermost music, or put a silent segment first"
        raise Fault(
            token, f"{token} plays in time with the music around it, so it takes no 'initial_delay'; {cure}"
        )
