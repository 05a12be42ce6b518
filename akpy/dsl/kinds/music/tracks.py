"""The tracks of a segment, with their takes and clips."""

from functools import partial
from typing import Any

from attrs import evolve

from akpy.dsl.context import Context
from akpy.dsl.fields import Block
from akpy.dsl.kinds.containers import SOUND_CURES
from akpy.dsl.kinds.music.arranged import NO_COMEBACK, NO_PITCH, UNPITCHED, music_table
from akpy.dsl.kinds.music.forms import is_automation, is_take
from akpy.dsl.kinds.music.points import FADES, fades_of, read_sync, sync_point
from akpy.dsl.kinds.music.times import TIMING, Ruler, read_position
from akpy.dsl.kinds.node import Child, Node
from akpy.dsl.kinds.properties import PROPERTIES, read_points
from akpy.dsl.kinds.switches import read_cases
from akpy.dsl.report import Fault, listed
from akpy.dsl.syntax import Item, Token
from akpy.model.music import Automation, MusicClip, MusicTrack, Take, TrackKind
from akpy.model.objects import FOREVER, Group, Sound
from akpy.model.properties import Property, Range

_NO_DELAY = "place the clip with 'at'"
_CURES = {
    **SOUND_CURES,
    **dict.fromkeys((*TIMING, "speed", "entry", "exit"), "set it on the segment"),
    "loop": "give a clip a count, or loop the segment in a playlist",
    "at": 'set it on the clips, as in "drums.wav" { at = 1 bar }',
}
_TRACK = music_table("track", {}, **_CURES).without(["initial_delay"], _NO_DELAY)
_SWITCH_TRACK = evolve(_TRACK, noun="switch track").extended({"at": read_sync, **FADES})


def read_track(node: Node, ruler: Ruler) -> str:
    """Read an item in the form that `as_track` gives it."""
    word, key = node.item.word(0), node.new_key("track")
    kind = TrackKind.PLAIN if word == "track" else TrackKind(word)
    table = _SWITCH_TRACK if kind is TrackKind.SWITCH else _TRACK
    block = node.read_block(table, quantities=UNPITCHED, cures={"pitch": NO_PITCH})
    takes = _Takes(node, key, ruler)
    own = takes.of_cases(block) if kind is TrackKind.SWITCH else {"takes": takes.of_list(block, kind)}
    node.define(MusicTrack(key=key, kind=kind, **node.shared, **own), node.label)
    return key


class _Takes:
    def __init__(self, node: Node, key: str, ruler: Ruler) -> None:
        self._node, self._context, self._key, self._ruler = node, node.context, key, ruler

    def of_list(self, block: Block, kind: TrackKind) -> tuple[Take, ...]:
        node = self._node
        node.expect_no_arguments()
        if not (block.others or block.failed or node.arguments):
            node.warn_of_emptiness("list paths or sounds between its braces")
            return (Take(),)
        if kind is TrackKind.PLAIN:
            return (self._together(block.others),)
        takes: list[Take] = []
        for item in block.others:
            with self._context.report:
                takes += self._alternatives(item)
        return tuple(takes)

    def of_cases(self, block: Block) -> dict[str, Any]:
        takes: list[Take] = []

        def read_take(item: Item) -> list[str | None]:
            first = len(takes)
            takes.extend(self._alternatives(item))
            return [str(index) for index in range(first, len(takes))]

        found = read_cases(self._node, block, _SWITCH_TRACK, read_take, several="take")
        rows = [(case.pattern, case.child) for case in found.cases]
        always = ((),) * len(found.groups)
        rows.append((always, found.otherwise))
        chosen = tuple(Take(takes[int(index)].clips, pattern) for pattern, index in rows if index)
        return {
            "takes": chosen or (Take((), always),),
            "groups": found.groups,
            "fades": fades_of(block.values),
            **sync_point(self._context, block.values, [self._node.seat.parent or ""]),
        }

    def _alternatives(self, item: Item) -> list[Take]:
        if is_take(item):
            return [self._together(list(item.items))]
        return [Take((clip,) if clip else ()) for clip in self._clips(item)]

    def _together(self, items: list[Item]) -> Take:
        clips: list[MusicClip] = []
        for item in items:
            with self._context.report:
                if is_take(item):
                    cure = "it belongs directly in a 'random track', 'sequence track' or 'switch track'"
                    raise Fault(
                        item.first, f"these clips all play together, so there is no take here; {cure}"
                    )
                for clip in self._clips(item):
                    if clip is None:
                        raise Fault(
                            item.first, "'nothing' adds nothing to clips that play together; remove it"
                        )
                    clips.append(clip)
        return Take(tuple(clips))

    def _clips(self, item: Item) -> list[MusicClip | None]:
        """Return what one item stands for, with None for `nothing`."""
        if is_automation(item):
            example = f'"pad.wav" {{ {item.first.text} over time {{ ... }} }}'
            raise Fault(item.first, f"a curve over time belongs to a clip, as in {example}")
        curves = [inner for inner in item.items if is_automation(inner)]
        automation = self._automation(curves)
        rest = tuple(inner for inner in item.items if inner not in curves)
        bare = evolve(item, block=rest or None) if curves else item
        children = self._node.children(bare, self._key, {"at": read_position})
        return [self._clip(item, child, automation) for child in children]

    def _clip(self, item: Item, child: Child, automation: tuple[Automation, ...]) -> MusicClip | None:
        if child.key is None:
            return None
        self._context.deferred.append(partial(_expect_clip, self._context, child.key, child.token, item))
        at = self._ruler.seconds(child.values["at"]) if "at" in child.values else 0.0
        return MusicClip(child.key, at, automation)

    def _automation(self, items: list[Item]) -> tuple[Automation, ...]:
        curves: dict[str, Automation] = {}
        for item in items:
            with self._context.report:
                word = item.word(0)
                if word not in UNPITCHED:
                    cure = NO_PITCH if word == "pitch" else f"only {listed(UNPITCHED, 'and')} can"
                    raise Fault(item.first, f"{item.first} cannot change over time; {cure}")
                if item.link or not item.items:
                    example = f"{word} over time {{ 0 s: ..., 2 s: ... }}"
                    raise Fault(item.first, f"a curve needs points, as in '{example}'")
                if word in curves:
                    raise Fault(item.first, f"there is already a curve of {item.first} over time; keep one")
                points = read_points(self._context, item, UNPITCHED[word], self._ruler)
                curves[word] = Automation(PROPERTIES[word], points)
        return tuple(curves.values())


def _expect_clip(context: Context, key: str, token: Token, item: Item) -> None:
    sound = context.objects.definitions.get(key)
    # A group or a track is refused as any container's child.
    if sound is None or isinstance(sound, Group | MusicTrack):
        return
    if not isinstance(sound, Sound):
        cure = "to choose among clips, use a 'random track', 'sequence track' or 'switch track'"
        raise Fault(token, f"a clip is a sound or a tone, and {token} is none; {cure}")
    if not sound.file:
        raise Fault(token, f"a clip's length must be known, and {token} is external; use a sound with a file")
    own = sound.properties
    drivers = [each.property for each in own.curves] + [each.property for each in own.offsets]
    has_pitch = Property.PITCH in (*drivers, *(each.property for each in own.settings))
    for word, what, is_given, cure in (
        ("loop", "endless loop", sound.loop == FOREVER, "give a count, or loop the segment in a playlist"),
        ("loop", "range of loops", sound.loop_spread > 0, "give one count"),
        ("start_offset", "'start_offset'", sound.start_offset != Range(), "use 'trim_start'"),
        ("initial_delay", "'initial_delay'", sound.initial_delay != Range(), _NO_DELAY),
        ("comeback", "'comeback'", sound.comeback is not None, NO_COMEBACK),
        ("pitch", "pitch", has_pitch, NO_PITCH),
    ):
        if is_given:
            place = next((inner.first for inner in item.items if inner.word(0) == word), token)
            context.report.error(place, f"a clip takes no {what}; {cure}")
