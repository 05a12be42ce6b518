"""Where an object or a bus sends its sound."""

from collections import defaultdict

from attrs import evolve

from akpy.wwise.importer import kinds
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import VOLUME
from akpy.wwise.importer.inheritance import inherited_from, overrides
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.mixing.values import changed, curves, in_place_of_inherited
from akpy.wwise.importer.silence import volume_quantities
from akpy.wwise.importer.states import offsets
from akpy.wwise.importer.text import Entry, setting

#: It is a difference, so it may lie below silence.
DRY_VOLUME = evolve(VOLUME, low=-200)

_SLOTS = range(4)
_OF_A_SEND = ("UserAuxSend", "UserAuxSendVolume", "UserAuxSendLPF", "UserAuxSendHPF")
_OF_GAME_SENDS = ("GameAuxSendVolume", "GameAuxSendLPF", "GameAuxSendHPF")


def is_auxiliary(bus: Item) -> bool:
    """In akpy, all that is below an auxiliary bus is one too."""
    return any(each.kind == "AuxBus" for each in (bus, *bus.holders()))


def routing_of(context: Context, item: Item) -> list[Entry]:
    """Return an audio object's bus, dry volume, sends and game sends."""
    if overrides(item, "OverrideEarlyReflections") and item.pointer("ReflectionsAuxSend"):
        context.report.leave_out_part(item, "akpy has no early reflections")
    item.skip("ReflectionsAuxSend", "ReflectionsVolume")
    return [*_output(context, item), *_user_sends(context, item), *_game_sends(item)]


def sends_of(context: Context, item: Item) -> list[Entry]:
    on_bus = item.kind in kinds.BUSES
    sends: dict[Item, Entry] = {}
    for slot in _SLOTS:
        target = item.reference(f"UserAuxSend{slot}")
        if not item.pointer(f"UserAuxSend{slot}"):
            item.skip(*(f"{name}{slot}" for name in _OF_A_SEND))
        elif not target or not _is_bus(context, target) or not is_auxiliary(target):
            context.report.leave_out_part(item, "it sends to an auxiliary bus that is not in the project")
        elif target in sends:
            context.report.leave_out_part(item, "it sends twice to one bus, and the first send is kept")
        elif on_bus and target in context.single(_feeding_a_cycle):
            context.report.leave_out_part(item, "its send leads into a cycle of sends")
        else:
            sends[target] = _send(context, item, f"UserAuxSendVolume{slot}", target)
    return list(sends.values())


def skip_game_sends(item: Item) -> None:
    item.skip(*_OF_GAME_SENDS)


def _is_bus(context: Context, item: Item) -> bool:
    return item.kind in kinds.BUSES and context.has(item)


def _output(context: Context, item: Item) -> list[Entry]:
    if not overrides(item, "OverrideOutput"):
        item.skip("OutputBus", "OutputBusVolume", "OutputBusLowpass", "OutputBusHighpass")
        return []
    named = item.reference("OutputBus")
    fit = (bus for bus in (named, *named.holders()) if not is_auxiliary(bus)) if named else iter(())
    bus = next((each for each in fit if _is_bus(context, each)), None)
    if bus is not named or (item.pointer("OutputBus") and not named):
        context.report.approximate(item, "its bus is missing or auxiliary, so it plays on the one above")
    name = context.name(bus) if bus else "master"
    return [
        *([setting("bus", name)] if bus or item.holder else []),
        *in_place_of_inherited(context, item, "OverrideOutput", "dry_volume", DRY_VOLUME, _dry_volume),
    ]


def _dry_volume(item: Item) -> tuple[float, list[Item]]:
    return item.number("OutputBusVolume"), item.rtpcs("OutputBusVolume")


def _user_sends(context: Context, item: Item) -> list[Entry]:
    if not overrides(item, "OverrideUserAuxSends"):
        item.skip(*(f"{name}{slot}" for name in _OF_A_SEND for slot in _SLOTS))
        return []
    above = inherited_from(item, "OverrideUserAuxSends")
    would_inherit = above and any(above.pointer(f"UserAuxSend{slot}") for slot in _SLOTS)
    return sends_of(context, item) or ([setting("sends", "none")] if would_inherit else [])


def _send(context: Context, item: Item, wwise: str, target: Item) -> Entry:
    fixed, quantity = volume_quantities(context, item, [wwise], item.number(wwise))
    head, level = f"send {context.name(target)}", fixed.written(item.number(wwise))
    moving = curves(context, item.rtpcs(wwise), "volume", quantity, on_bus=item.kind in kinds.BUSES)
    moving += offsets(context, item, {wwise: ("volume", quantity)})
    if moving:
        return Entry(head, changed("volume", level, "0 dB") + moving)
    return Entry(head) if level == "0 dB" else setting(head, level)


def _game_sends(item: Item) -> list[Entry]:
    is_used = item.flag("UseGameAuxSends")
    applies = overrides(item, "OverrideGameAuxSends")
    if not (applies and is_used):
        skip_game_sends(item)
    above = inherited_from(item, "OverrideGameAuxSends")
    return changed("game_sends", is_used, bool(above and above.flag("UseGameAuxSends"))) if applies else []


def _feeding_a_cycle(context: Context) -> set[Item]:
    """Return the buses that are left once each is taken away whose outputs have all been."""
    buses = [item for item in context.project.items if _is_bus(context, item)]
    feeders: dict[Item, list[Item]] = defaultdict(list)
    waiting: dict[Item, int] = {}
    for bus in buses:
        sends = (bus.reference(f"UserAuxSend{slot}") for slot in _SLOTS)
        outputs = {each for each in (bus.holder, *sends) if each and _is_bus(context, each)}
        waiting[bus] = len(outputs)
        for output in outputs:
            feeders[output].append(bus)
    free = [bus for bus in buses if not waiting[bus]]
    for bus in free:
        for feeder in feeders[bus]:
            waiting[feeder] -= 1
            if not waiting[feeder]:
                free.append(feeder)
    return set(buses) - set(free)
