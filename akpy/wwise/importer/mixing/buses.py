"""Buses and auxiliary buses. Each of Wwise's top buses feeds akpy's master."""

from collections.abc import Iterator

from attrs import evolve

from akpy.model.curves import Shape
from akpy.wwise.importer import kinds, text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import HIGHPASS, LOWPASS, PITCH, SECONDS, SILENCE, VOLUME, Quantity, fade
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.markup import Element
from akpy.wwise.importer.mixing.effects import effects_of
from akpy.wwise.importer.mixing.positioning import leave_out_positioning
from akpy.wwise.importer.mixing.routing import DRY_VOLUME, is_auxiliary, sends_of, skip_game_sends
from akpy.wwise.importer.mixing.values import changed, curves
from akpy.wwise.importer.silence import volume_quantities
from akpy.wwise.importer.states import offsets
from akpy.wwise.importer.text import Entry, declaration, setting

_OF_THE_MIX = {"BusVolume": ("volume", VOLUME), "OutputBusVolume": ("dry_volume", DRY_VOLUME)}
_OF_EACH_VOICE = {
    "Volume": ("voice_volume", VOLUME),
    "Pitch": ("pitch", PITCH),
    "Lowpass": ("lowpass", LOWPASS),
    "Highpass": ("highpass", HIGHPASS),
}

_MAIN_BUSES = ("Master Audio Bus", "Main Audio Bus")
_MAIN_DEVICES = ("System", "Default")
_SILENT_DEVICES = ("Motion", "No Output", "Haptic")

_DUCK = evolve(VOLUME, high=0)
_RATIO = Quantity(text.number, 1, 100)
_HDR = ("HdrThreshold", "HdrRatio", "HdrReleaseTime", "HdrReleaseTimeMode")
_LINEAR_RELEASE = 0

#: By Wwise's word, without its `Fade`.
_FADES = {shape.name.replace("_", ""): shape for shape in Shape} | {
    "INVERTEDSCURVE": Shape.INV_S_CURVE,
    "LOG2": Shape.SINE,
    "EXP2": Shape.SINE_RECIP,
}


def bus(context: Context, item: Item) -> Entry:
    auxiliary = is_auxiliary(item)
    leave_out_positioning(context, item)
    if item.flag("UseGameAuxSends"):
        context.report.leave_out_part(item, "a game cannot set the sends of a bus")
    skip_game_sends(item)
    item.skip("RecoveryTime", "MaxDuckVolume", "HdrOutputGameParameterMin", "HdrOutputGameParameterMax")
    body = [
        *_properties(context, item, _OF_THE_MIX if auxiliary else _OF_THE_MIX | _OF_EACH_VOICE),
        *([] if auxiliary else [*_limit(item), *_hdr(context, item), *_ducks(context, item)]),
        *effects_of(context, item),
        *sends_of(context, item),
        *context.contents(item),
    ]
    return declaration(item, f"{'aux_bus' if auxiliary else 'bus'} {context.name(item)}", body)


def _properties(context: Context, item: Item, quantities: dict[str, tuple[str, Quantity]]) -> Iterator[Entry]:
    values = {wwise: item.number(wwise) for wwise in quantities}
    if "Volume" in values:
        values["Volume"] += item.number("MakeUpGain")
    is_heard = _is_heard(context, item)
    if not is_heard:
        values["BusVolume"] = SILENCE
    moved = dict(quantities)
    for wwise, (name, quantity) in quantities.items():
        fixed = quantity
        if quantity is VOLUME and is_heard:
            fixed, moving = volume_quantities(context, item, [wwise], values[wwise])
            moved[wwise] = name, moving
        yield from changed(name, fixed.written(values[wwise]), quantity.written(0))
        if quantity in (LOWPASS, HIGHPASS):
            moved[wwise] = name, quantity.plus(values[wwise])
            if (values[wwise] or item.rtpcs(wwise)) and not item.project.settings.choice("FilterBehavior"):
                context.report.approximate(item, "its filter is not added to others; the most closed holds")
        yield from curves(context, item.rtpcs(wwise), *moved[wwise], on_bus=True)
    yield from offsets(context, item, moved)


def _is_heard(context: Context, item: Item) -> bool:
    """akpy has one output. What is meant for another is mixed into it, unless it is no sound."""
    device = item.reference("AudioDevice")
    if item.holder:
        return True
    plugin = device.element.get("PluginName") if device else ""
    if any(word in plugin for word in _SILENT_DEVICES) or item.name == "Master Motion Bus":
        context.report.approximate(item, "it is silent, as its device is for motion or plays nothing")
        return False
    is_main = item.name in _MAIN_BUSES or (plugin in _MAIN_DEVICES and "Secondary" not in item.name)
    if not is_main and (device or "Secondary" in item.name):
        context.report.approximate(item, "akpy has one output, so this bus is mixed into that")
    return True


def _limit(item: Item) -> list[Entry]:
    most = min(max(item.choice("MaxSoundPerInstance", 50), 1), 100_000)
    entries = [
        setting("limit", str(most)),
        *([setting("discard", "newest")] if item.choice("MaxReachedBehavior") else []),
        *([setting("over_limit", "virtual")] if item.choice("OverLimitBehavior") else []),
    ]
    return entries if item.flag("UseMaxSoundPerInstance") else []


def _hdr(context: Context, item: Item) -> list[Entry]:
    if not item.flag("HdrEnable") or any(above.flag("HdrEnable") for above in item.holders()):
        if item.flag("HdrEnable"):
            context.report.leave_out_part(item, "one HDR bus cannot lie under another")
        item.skip(*_HDR, "HdrOutputGameParameter")
        return []
    release = evolve(SECONDS, high=20).written(item.number("HdrReleaseTime"))
    if item.choice("HdrReleaseTimeMode", 1) == _LINEAR_RELEASE and release != "0 s":
        context.report.approximate(item, "its HDR release is exponential, and not linear")
    body = [
        setting("threshold", VOLUME.written(item.number("HdrThreshold"))),
        *changed("ratio", _RATIO.written(item.number("HdrRatio", 100)), "100"),
        *changed("release", release, "0 s"),
    ]
    return [Entry("hdr", body)]


def _ducks(context: Context, item: Item) -> list[Entry]:
    ducks: dict[Item, Entry] = {}
    for duck in item.element.all("DuckingList/DuckItem"):
        target = next(filter(context.has, item.project.at(duck, "BusRef")), None)
        if not target or target.kind not in kinds.BUSES:
            context.report.leave_out_part(item, "it ducks a bus that is not in the project", duck)
        elif target is item or target in ducks or target in item.holders():
            context.report.leave_out_part(
                item, "a bus cannot duck itself, a bus above it, or one twice", duck
            )
        else:
            ducks[target] = _duck(context, item, duck, target)
    return list(ducks.values())


def _duck(context: Context, item: Item, duck: Element, target: Item) -> Entry:
    def read(tag: str, default: str) -> float:
        return item.project.number(duck.text_of(f"DuckingParam/{tag}") or default, duck)

    deepest = target.number("MaxDuckVolume", SILENCE)
    if deepest > SILENCE:
        context.report.approximate(target, "its maximum ducking holds for each duck, and not for their sum")
    shape = _FADES.get(duck.text_of("DuckingParam/FadeCurve").removeprefix("Fade").upper(), Shape.LINEAR)
    body = [
        *changed("volume", _DUCK.written(max(read("Volume", "-6"), deepest)), "-6 dB"),
        *changed("fade_out", fade(read("FadeOutTime", "0.5"), shape), "500 ms"),
        *changed("fade_in", fade(read("FadeInTime", "1"), shape), "1 s"),
        *changed("recovery", SECONDS.written(item.number("RecoveryTime", 1)), "1 s"),
    ]
    return Entry(f"duck {context.name(target)}", body)
