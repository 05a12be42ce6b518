"""Wwise's three reverbs, as akpy's one."""

import math

from akpy.wwise.importer.curves import SILENCE, amplitude
from akpy.wwise.importer.mixing.knobs import Part, Plugin, decibels
from akpy.wwise.importer.mixing.plugins import band
from akpy.wwise.importer.text import Entry

_OTHER_REVERB = "it is akpy's own reverb with the same times; listen to its colour, width and wet level"
_MEAN_LOOP = 0.025  # seconds; about the middle of the delay lines of both algorithmic reverbs

_TEXTURE = ("Density", "Diffusion", "ERPattern", "ERFrontBackDelay", "Quality", "RoomShape", "RoomSize")
_TONES = dict(enumerate(("low_shelf", "peak", "high_shelf")))
_ON_THE_TAIL = (2, 3)  # of a tone control's positions


def room_verb(plugin: Plugin) -> list[Part]:
    plugin.approximate(_OTHER_REVERB)
    plugin.item.skip(*_TEXTURE, "StereoWidth")
    decay, early = plugin.number("DecayTime", 1.2), amplitude(plugin.number("ERLevel", -20))
    early *= plugin.item.flag("EnableEarlyReflections", True)

    def wet(level: float) -> float:
        return decibels(math.hypot(amplitude(level) * _build_up(decay), early))

    reverb = plugin.part(
        "reverb",
        plugin.knob("reverb", "decay", "DecayTime", 1.2),
        plugin.knob("reverb", "damping", "HFDamping", 2.25, _damping),
        plugin.knob("reverb", "pre_delay", "PreDelay", 25, lambda time: time / 1000),
        _size(plugin, decay),
        plugin.knob("reverb", "wet", "ReverbLevel", -20, wet),
        plugin.knob("reverb", "dry", "DryLevel", SILENCE),
    )
    bands = _tone_controls(plugin)
    return [reverb, Part("eq", bands)] if bands else [reverb]


def matrix_reverb(plugin: Plugin) -> list[Part]:
    plugin.approximate(_OTHER_REVERB)
    plugin.item.skip("NumberOfDelays", "DelayLengthsMode", *(f"DelayTime{n}" for n in range(1, 17)))
    decay = plugin.number("ReverbTime", 4)
    reverb = plugin.part(
        "reverb",
        plugin.knob("reverb", "decay", "ReverbTime", 4),
        plugin.knob("reverb", "damping", "HFRatio", 2, _damping),
        plugin.knob("reverb", "pre_delay", "PreDelay"),
        _size(plugin, decay),
        plugin.knob("reverb", "wet", "WetLevel", -35, lambda level: level + decibels(_build_up(decay))),
        plugin.knob("reverb", "dry", "DryLevel", SILENCE),
    )
    return [reverb]


def convolution(plugin: Plugin) -> list[Part] | str:
    if plugin.number("AlgoTypeSelect"):
        return "akpy cannot filter with an impulse response"
    plugin.approximate("it is akpy's own reverb without the impulse response; give it a decay by ear")
    reverb = plugin.part(
        "reverb",
        plugin.knob("reverb", "pre_delay", "PreDelay", 0, lambda time: time / 1000),
        plugin.knob("reverb", "wet", "WetLevel"),
        plugin.knob("reverb", "dry", "DryLevel", SILENCE),
    )
    return [reverb]


def _damping(ratio: float) -> float:
    """Wwise gives how many times sooner the highs die away."""
    return round(1 - 1 / max(ratio, 1), 2)


def _size(plugin: Plugin, decay: float) -> list[Entry]:
    return plugin.fixed("reverb", "size", min(round(math.sqrt(max(decay, 0.15) / 1.5), 1), 4))


def _build_up(decay: float) -> float:
    """Return the gain of a feedback loop with this decay. akpy's `wet` includes it; Wwise's levels do not."""
    return 1 / math.sqrt(1 - 10 ** (-6 * _MEAN_LOOP / min(max(decay, 0.01), 30)))


def _tone_controls(plugin: Plugin) -> list[Entry]:
    """They colour only the reverb, so an equaliser can stand for them only where there is no dry sound."""
    is_on = plugin.item.flag("EnableToneControls")
    if is_on and plugin.number("DryLevel", SILENCE) > SILENCE:
        return []
    bands = []
    for index, hertz in enumerate((100, 1000, 10_000)):
        name = f"Filter{index + 1}"
        form = _TONES.get(plugin.item.choice(f"{name}Curve", index), "peak")
        if plugin.item.choice(f"{name}InsertPos", 3) in _ON_THE_TAIL and is_on:
            bands += band(plugin, form, (f"{name}Freq", f"{name}Gain", f"{name}Q"), hertz)
        plugin.item.skip(f"{name}Freq", f"{name}Gain", f"{name}Q")
    return bands
