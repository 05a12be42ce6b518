"""Random and sequence containers."""

from collections.abc import Iterator

from akpy.wwise.importer import text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import SECONDS
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.sounds.children import Children, with_globs
from akpy.wwise.importer.sounds.loops import loop_of
from akpy.wwise.importer.sounds.properties import common
from akpy.wwise.importer.text import Entry, declaration, setting

_USUAL_WEIGHT = 50
_LINEAR_CROSSFADE, _TRIGGER_RATE = 0, 3
_TRANSITIONS = {_LINEAR_CROSSFADE: "crossfade", 1: "delay", _TRIGGER_RATE: "trigger_rate", 4: "crossfade"}

_OF_RANDOM = ("NormalOrShuffle", "RandomAvoidRepeating", "RandomAvoidRepeatingCount")
_OF_SEQUENCES = ("Playlist", "RestartBeginningOrBackward", "PlayMechanismResetPlaylistEachPlay")


def random_or_sequence(context: Context, item: Item) -> Entry:
    children = Children(context, item)
    is_random, is_step = item.flag("RandomOrSequence", True), item.flag("PlayMechanismStepOrContinuous", True)
    item.skip(*(_OF_SEQUENCES if is_random else _OF_RANDOM))
    own, picks = (
        _random(context, item, children) if is_random else _sequence(context, item, children, is_step)
    )
    continuous = [setting("continuous", True), *_continuous(item)]
    scope = [] if item.flag("GlobalOrPerObject", True) else [setting("scope", "object")]
    body = [
        *((scope if is_step else continuous) + own if picks else []),
        *common(context, item),
        *(with_globs(context, picks, keeps_order=not is_random) if picks else [Entry("nothing")]),
        *children.held(),
    ]
    return declaration(item, f"{'random' if is_random else 'sequence'} {context.name(item)}", body)


def _random(context: Context, item: Item, children: Children) -> tuple[list[Entry], list[Entry]]:
    count = min(max(item.choice("RandomAvoidRepeatingCount", 1), 0), 999)
    avoided = count if item.flag("RandomAvoidRepeating", True) else 0
    own = [] if item.flag("NormalOrShuffle", True) else [setting("shuffle", True)]
    own += [setting("avoid_repeat", str(avoided))] if avoided != 1 else []

    weights = [
        min(max(each.number("Weight", _USUAL_WEIGHT) / _USUAL_WEIGHT, 0.001), 2) for each in children.all
    ]
    is_weighted = len(set(weights)) > 1
    if is_weighted and avoided >= len(weights) - 1:
        context.report.approximate(
            item, "its children take turns, and their weights do not say which is first"
        )
        is_weighted = False
    return own, [
        children.use(
            child, *([setting("weight", text.number(weight))] if is_weighted and weight != 1 else [])
        )
        for child, weight in zip(children.all, weights, strict=True)
    ]


def _sequence(
    context: Context, item: Item, children: Children, is_step: bool
) -> tuple[list[Entry], list[Entry]]:
    listed = item.at("Playlist/ItemRef") + item.listed("Playlist")
    entries = [each.reference("PlaylistObject") if each.kind == "PlaylistSlot" else each for each in listed]
    if any(entry is None or entry.holder is not item for entry in entries):
        context.report.leave_out_part(item, "its playlist names what is not among its children")
    playlist = children.among(entries)
    children.expect(playlist)
    own = [] if item.flag("RestartBeginningOrBackward", True) else [setting("ping_pong", True)]
    if not item.flag("PlayMechanismResetPlaylistEachPlay", True) and not is_step:
        own.append(setting("restart", False))
    return own, [children.use(child) for child in playlist]


def _continuous(item: Item) -> Iterator[Entry]:
    if loop := loop_of(item):
        yield setting("loop", loop)
    kind = item.choice("PlayMechanismSpecialTransitionsType")
    low, high = item.spread("PlayMechanismSpecialTransitionsValue", 1)
    if kind == _TRIGGER_RATE:  # Wwise starts at most one in each of its frames
        low, high = max(low, 1024 / 48_000), max(high, 1024 / 48_000)
    if item.flag("PlayMechanismSpecialTransitions") and kind in _TRANSITIONS and high > 0:
        shape = " linear" if kind == _LINEAR_CROSSFADE else ""
        yield setting(_TRANSITIONS[kind], SECONDS.range(low, high) + shape)
