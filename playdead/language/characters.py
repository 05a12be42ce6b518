"""`character`, and its `wetness`."""

from collections.abc import Sequence
from functools import partial

from akpy.extensions import Checker, Item, Names, Phrase
from playdead.data import CharacterData, Drying
from playdead.language.animations import AnimationReader
from playdead.language.configurations import VoiceNames
from playdead.language.direction import DirectionReader
from playdead.language.items import (
    declare_each,
    expect_no_block,
    named,
    read_duration,
    read_each,
    sort_by_kind,
)
from playdead.language.matrix import MatrixReader

_KINDS = ("animation", "matrix", "wetness", "configuration", "box", "state_machine")


def read_character(checker: Checker, parts: Sequence[Item], scenes: Names) -> CharacterData | None:
    readers = {"voice": partial(_read_voice, checker), "surfaces": partial(_read_surfaces, checker)}
    block = checker.block("character", [item for part in parts for item in part.items], readers)
    items = sort_by_kind(block, _KINDS, f"a property, or one of {', '.join(_KINDS)}")
    group = block.values.get("surfaces")
    voice = VoiceNames(checker, block.values.get("voice"), is_left_out=block.lacks("voice"))

    matrix = MatrixReader(checker)
    columns = matrix.read(items["matrix"])
    declared = declare_each(checker, checker.names("animation"), items["animation"])
    animator = AnimationReader(checker, matrix.keys, voice, lacks_wetness=not items["wetness"])
    animations = read_each(checker, declared, animator.read)

    for extra in items["wetness"][1:]:
        extra.head.error("this character already has a 'wetness'; keep one")
    reader = partial(_read_wetness, checker, group, block.lacks("surfaces"))
    drying = read_each(checker, items["wetness"][:1], reader)

    direction = DirectionReader(checker, voice, scenes)
    configurations = direction.read_configurations(items["configuration"])
    machines = direction.read_machines(items["state_machine"])
    boxes = direction.read_boxes(items["box"])

    if checker.has_errors:
        return None
    return CharacterData(
        name=min(named(part).name() for part in parts),
        voice=voice.event,
        surface_group=group,
        surfaces=tuple(checker.switches(group)) if group else (),
        animations=tuple(sorted(animations, key=lambda animation: animation.name)),
        matrix=columns,
        drying=drying[0] if drying else Drying(),
        configurations=configurations,
        boxes=boxes,
        machines=machines,
    )


def _read_voice(checker: Checker, phrase: Phrase) -> str:
    event = checker.events.find(phrase)
    group = checker.switch_groups.get(f"{event}_direction")
    if not (group and checker.switches(group).get("inhale") and checker.switches(group).get("exhale")):
        needed = f"switch_group {event}_direction {{ inhale, exhale }}"
        raise phrase.fault(f"a voice needs a switch for the direction of its breath; declare '{needed}'")
    if checker.can_drop(event):
        raise phrase.fault(
            f"breaths are posted seconds ahead, so take the 'limit' and 'cooldown' off '{event}'"
        )
    return event


def _read_surfaces(checker: Checker, phrase: Phrase) -> str:
    group = checker.switch_groups.find(phrase)
    if driver := checker.driver_of(group):
        raise phrase.fault(f"'{group}' follows the parameter '{driver}'; name a group that a game can set")
    return group


def _read_wetness(checker: Checker, group: str | None, lacks_group: bool, item: Item) -> Drying:
    if len(item.head) > 1 or item.link:
        item.head.error("a character's wetness has no name; write 'wetness { items }'")
    readers = {"parameter": checker.parameters.find, "event": checker.events.find, "drying": read_duration}
    block = checker.block("wetness", item.items, readers)
    block.refuse((row for row in block.others if row.link != ":"), "a property, or 'surface: 50 %'")
    levels: dict[str, float] = {}
    for row in (row for row in block.others if row.link == ":"):
        with checker.attempt():
            expect_no_block(row)
            if lacks_group:
                raise row.head.fault("this character has no surfaces; give it 'surfaces = a_switch_group'")
            surface = checker.switches(group).find(row.head) if group else str(row.head)
            if surface in levels:
                raise row.head.fault(f"'{surface}' already has its wetness; keep one")
            levels[surface] = row.tail.number("%")
    parameter, default = block.values.get("parameter"), Drying()
    return Drying(
        seconds=block.values.get("drying", default.seconds),
        surfaces=tuple(levels.items()),
        event=block.values.get("event"),
        parameter=parameter,
        span=checker.range_of(parameter) if parameter else default.span,
    )
