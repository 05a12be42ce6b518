"""Actions, and those of them that start and steer playback or set a game sync."""

from collections.abc import Callable, Iterable

from akpy.wwise.importer import kinds, text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import SECONDS, Quantity, parameter_range, scale_of
from akpy.wwise.importer.events import changes
from akpy.wwise.importer.events.options import (
    Impossible,
    delay_of,
    exceptions_of,
    fade_of,
    scope_of,
    target_name,
)
from akpy.wwise.importer.events.orders import Order, order_of
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.markup import Element
from akpy.wwise.importer.text import Entry, comment, setting, spelt

_SHARE = Quantity(text.percent, 0, 100)

#: Wwise keeps what an action's earlier types had, and these are about what akpy does not have.
_IDLE = (
    *("FadeTime", "FadeCurve", "FadeInCurve", "FadeOutCurve", "Probability", "MasterResume"),
    *("Volume", "Pitch", "Lowpass", "Highpass", "GameParameterValue", "ApplyToDynamicSequence"),
    *("SeekType", "SeekTime", "SeekPercent", "SeekToMarker", "BypassFlag", "EffectSlot"),
    *(f"BypassEffect{slot}" for slot in ("", 0, 1, 2, 3)),
)


def actions_of(context: Context, action: Item) -> list[Entry]:
    """What cannot be imported leaves a comment in its place."""
    order = order_of(action)
    entries: list[Entry] = []
    for pointer in [None] if order.is_for_all or not order.pointers else order.pointers:
        try:
            entries += _entries(context, order, pointer)
        except Impossible as reason:
            context.report.leave_out(action, str(reason))
            target = pointer.get("Name") if pointer else "all" if order.is_for_all else ""
            entries.append(comment(f"Left out: {order.verb} {target}".rstrip() + f" ({reason})"))
    entries[0].comments[:0] = action.notes.splitlines()
    action.skip(*_IDLE)
    return entries


def _entries(context: Context, order: Order, pointer: Element | None) -> list[Entry]:
    if order.verb not in _WRITERS:
        raise Impossible(f"akpy has no action for Wwise's '{order.verb}'")
    target = context.project.meant_by(pointer) if pointer else None
    if pointer and not target:
        entries = [_on_placeholder(context, order, pointer)]
    elif target and not context.has(target):
        raise Impossible("the project excludes its target")
    elif target:
        entries = _WRITERS[order.verb](context, order, target)
    elif order.is_for_all and order.verb in _FOR_ALL:
        entries = _FOR_ALL[order.verb](context, order)
    else:
        raise Impossible("it has no target")
    for entry in entries:
        entry.origins.append(order.action)
        entry.body[:0] = delay_of(order)
    return entries


def _on_placeholder(context: Context, order: Order, pointer: Element) -> Entry:
    """An object that was deleted, or whose work unit is not there, gets a stand-in that can be filled in."""
    if order.verb not in ("play", *_CONTROLS):
        raise Impossible("its target is not in the project")
    guid = pointer.get("ID").upper()
    if guid not in context.invented:
        name = context.invented[guid] = spelt(context.names.fresh("object", pointer.get("Name")))
        why = ["PLACEHOLDER: events name this object, but the Wwise project does not have it."]
        context.hoist(Entry(f"silence {name}", [setting("duration", "1 ms")], comments=why))
    context.report.dangle(order.action, "its target is not in the project, so a silent one stands in")
    name = context.invented[guid]
    if order.verb == "play":
        return _play_entry(context, order, name)
    return _control_entry(context, order, f"object {name}")


def _expect(target: Item, wanted: frozenset[str] | set[str]) -> None:
    if target.kind not in wanted:
        raise Impossible(f"akpy cannot aim this action at a {target.kind}")


def _play(context: Context, order: Order, target: Item) -> list[Entry]:
    _expect(target, (kinds.SOUNDS | kinds.MUSIC) - {"ActorMixer"})
    return [_play_entry(context, order, context.name(target))]


def _play_entry(context: Context, order: Order, name: str) -> Entry:
    chance = order.action.number("Probability", 100)
    body = [
        *fade_of(context, order),
        *([setting("probability", _SHARE.written(chance))] if chance < 100 else []),
    ]
    return Entry(f"play {name}", body)


def _control(context: Context, order: Order, target: Item) -> list[Entry]:
    if target.kind == "MusicTrack" and order.verb not in ("mute", "unmute", "release"):
        raise Impossible("akpy steers music as a whole, and not one of its tracks")
    return [_control_entry(context, order, target_name(context, target))]


def _control_all(context: Context, order: Order) -> list[Entry]:
    return [_control_entry(context, order, "all")]


def _control_entry(context: Context, order: Order, target: str) -> Entry:
    body = list(_CONTROLS[order.verb](context, order))
    return Entry(f"{order.verb} {target}", [*body, *scope_of(order), *exceptions_of(context, order)])


def _resuming(context: Context, order: Order) -> list[Entry]:
    return [
        *fade_of(context, order),
        *([setting("all_pauses", True)] if order.action.flag("MasterResume") else []),
    ]


def _seeking(context: Context, order: Order) -> list[Entry]:
    action = order.action
    is_time = action.choice("SeekType") == 1
    place = (
        SECONDS.range(*action.spread("SeekTime")) if is_time else _SHARE.range(*action.spread("SeekPercent"))
    )
    return [setting("to", place), *([setting("to_marker", True)] if action.flag("SeekToMarker") else [])]


def _post(context: Context, order: Order, target: Item) -> list[Entry]:
    _expect(target, {"Event", "DialogueEvent"})
    return [Entry(f"post {context.name(target)}")]


def _trigger(context: Context, order: Order, target: Item) -> list[Entry]:
    _expect(target, {"Trigger"})
    return [Entry(f"trigger {context.name(target)}", list(scope_of(order)))]


def _set_value(context: Context, order: Order, target: Item) -> list[Entry]:
    _expect(target, kinds.VALUES)
    group = target.holder
    if group is None or group.kind != f"{target.kind}Group":
        raise Impossible("its target is in no group")
    if group.flag("UseGameParameter"):
        raise Impossible("a parameter drives its switch group, which then cannot be set")
    return [Entry(f"set {target.kind.lower()} {context.name(group)} = {context.name(target)}")]


def _parameter_name(context: Context, parameter: Item) -> str:
    _expect(parameter, {"GameParameter"})
    if 1 <= parameter.choice("BindToBuiltInParam") <= 7:
        raise Impossible("akpy measures that parameter, which then cannot be set")
    return context.shared(parameter)


def _set_parameter(context: Context, order: Order, target: Item) -> list[Entry]:
    name = _parameter_name(context, target)
    if order.is_relative:
        raise Impossible("akpy sets a parameter to a value, and not by an amount")
    low, high = parameter_range(target)
    value = min(max(changes.middle_of(context, order, "GameParameterValue") * scale_of(target), low), high)
    body = [*fade_of(context, order), *scope_of(order)]
    return [Entry(f"set parameter {name} = {text.number(value, 5)}", body)]


def _reset_parameter(context: Context, order: Order, target: Item) -> list[Entry]:
    if order.action.number("FadeTime") > 0:
        context.report.leave_out_part(order.action, "akpy resets a parameter without a fade")
    return [Entry(f"reset parameter {_parameter_name(context, target)}", list(scope_of(order)))]


def _reset_playlist(context: Context, order: Order, target: Item) -> list[Entry]:
    _expect(target, {"RandomSequenceContainer"})
    return [Entry(f"reset playlist {context.name(target)}", list(scope_of(order)))]


#: The options of each, besides its delay and its reach.
_CONTROLS: dict[str, Callable[[Context, Order], Iterable[Entry]]] = {
    **dict.fromkeys(("stop", "pause", "mute", "unmute"), fade_of),
    **dict.fromkeys(("break", "release"), lambda context, order: ()),
    "resume": _resuming,
    "seek": _seeking,
}
_WRITERS: dict[str, Callable[[Context, Order, Item], list[Entry]]] = {
    "play": _play,
    **dict.fromkeys(_CONTROLS, _control),
    "post": _post,
    "trigger": _trigger,
    **dict.fromkeys(("set state", "set switch"), _set_value),
    "set parameter": _set_parameter,
    "reset parameter": _reset_parameter,
    "reset playlist": _reset_playlist,
    **changes.WRITERS,
}
_FOR_ALL: dict[str, Callable[[Context, Order], list[Entry]]] = {
    **dict.fromkeys(_CONTROLS.keys() - {"mute"}, _control_all),
    **changes.FOR_ALL,
}
