"""What an action asks for, whichever way its version of Wwise wrote that."""

from attrs import frozen

from akpy.wwise.importer.items import Item
from akpy.wwise.importer.markup import Element

#: akpy's words for each type of action: its number, the number of its form for all, and its name until 2016.
_TYPES: dict[str, tuple[int, int | None, str]] = {
    "play": (1, None, "Play"),
    "stop": (2, 3, "Stop"),
    "mute": (4, None, "Mute"),
    "unmute": (5, 6, "UnMute"),
    "pause": (7, 8, "Pause"),
    "resume": (9, 10, "Resume"),
    "set bus volume": (11, None, "ChangeBusVolume"),
    "set volume": (12, None, "ChangeVolume"),
    "set pitch": (13, None, "ChangePitch"),
    "reset bus volume": (14, 15, "ResetBusVolume"),
    "reset volume": (16, 17, "ResetVolume"),
    "reset pitch": (18, 19, "ResetPitch"),
    "enable state": (20, None, "UseState"),
    "disable state": (21, None, "UnUseState"),
    "set state": (22, None, "SetState"),
    "set switch": (23, None, "SetSwitch"),
    "bypass": (24, None, "BypassFX"),
    "unbypass": (25, None, "UnBypassFX"),
    "set lowpass": (26, None, "ChangeLPF"),
    "reset lowpass": (27, 28, "ResetLPF"),
    "set highpass": (29, None, "ChangeHPF"),
    "reset highpass": (30, 31, "ResetHPF"),
    "reset bypass": (32, 33, "ResetBypassFX"),
    "break": (34, None, "Break"),
    "trigger": (35, None, "Trigger"),
    "seek": (36, 37, "Seek"),
    "set parameter": (38, None, "SetGameParameter"),
    "reset parameter": (39, None, "ResetGameParameter"),
    "release": (40, None, "Release"),
    "post": (41, None, "PlayEvent"),
    "reset playlist": (42, None, "ResetPlaylist"),
    "set effect": (43, None, "SetEffect"),
    "reset effect": (44, 45, "ResetEffect"),
}
_BY_NUMBER = {
    number: (verb, number == for_all)
    for verb, (for_one, for_all, _) in _TYPES.items()
    for number in (for_one, for_all)
}
#: Since Wwise 2023 these take the place of 24, 25, 32 and 33. They are for one slot, or for all effects.
_BY_NUMBER |= {
    **dict.fromkeys((50, 53), ("bypass", False)),
    **dict.fromkeys((51, 54, 56), ("reset bypass", False)),
    **dict.fromkeys((52, 55, 57), ("reset bypass", True)),
}
_FOR_ONE_SLOT = (50, 51)
_OLDER_SLOTS = range(4)
_BY_NAME = {name.lower(): verb for verb, (_, _, name) in _TYPES.items()}


@frozen
class Order:
    action: Item
    verb: str  # for a type that is not known, Wwise's number or name
    is_for_all: bool
    is_global: bool
    is_relative: bool
    #: What points at its targets. With `is_for_all`, these are the exceptions.
    pointers: list[Element]


def order_of(action: Item) -> Order:
    return _older(action) if action.element.get("Type") else _newer(action)


def slots_of(action: Item) -> list[int] | None:
    """Return the slots that a bypass acts on, or None for all."""
    if action.choice("ActionType", 1) in _FOR_ONE_SLOT:
        return [action.choice("EffectSlot")]
    if action.flag("BypassEffect", True):
        return None
    return [slot for slot in _OLDER_SLOTS if action.flag(f"BypassEffect{slot}")]


def _newer(action: Item) -> Order:
    number = action.choice("ActionType", 1)
    verb, is_for_all = _BY_NUMBER.get(number, (f"type {number}", False))
    if verb == "bypass" and not action.flag("BypassFlag", True):
        verb = "unbypass"
    target = action.pointer("Target")
    exceptions = [*action.listed("Exceptions"), *action.at("ExceptionList/*"), *action.members]
    spared = (
        each.pointer("Target") if each.kind == "ActionException" else each.element for each in exceptions
    )
    pointers = [each for each in (spared if is_for_all else [target]) if each]
    is_global, is_relative = action.choice("Scope") == 1, action.choice("AbsoluteOrRelative") == 1
    return Order(action, verb, is_for_all, is_global, is_relative, pointers)


def _older(action: Item) -> Order:
    element = action.element
    verb = _BY_NAME.get(element.get("Type").lower(), element.get("Type"))
    values = element.all("SetItemParam/GroupItem")
    element.all("SetItemParam/Group")
    is_for_all = element.get("Scope") in ("All", "AllExcept") and verb not in ("set state", "set switch")
    scopes = [each.get("Global").lower() for each in (element, *element.all("ElementList/Element"))]
    pointers = values or element.all("ElementList/Element/ObjectRef")
    return Order(action, verb, is_for_all, "true" in scopes, not action.flag("Absolute", True), pointers)
