"""LFOs, envelopes and time modulators."""

from attrs import evolve

from akpy.model.modulators import MAX_LFO_HZ, MIN_TIMER_SECONDS
from akpy.wwise.importer import text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import SECONDS, Quantity
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.mixing.values import changed
from akpy.wwise.importer.text import Entry, declaration, setting

_WAVES = dict(enumerate(("sine", "triangle", "square", "saw_up", "saw_down", "random")))
_SCOPES = dict(enumerate(("sound", "playing", "object", "global")))
_ON_PLAY = 1
_RANGED = ("frequency", "phase")

_FREQUENCY = Quantity(lambda hertz: f"{text.number(hertz, 4)} Hz", 0, MAX_LFO_HZ)
_PHASE = Quantity(lambda degrees: f"{text.number(degrees)} deg", -360, 360)
_SHARE = Quantity(text.percent, 0, 100)


def lfo(context: Context, item: Item) -> Entry:
    wave = _WAVES.get(item.choice("LfoWaveform"), "sine")
    if item.number("LfoFrequency", 1) > MAX_LFO_HZ:
        context.report.approximate(item, f"an LFO runs at {MAX_LFO_HZ:g} Hz at most")
    if item.number("LfoSmoothing") and wave != "sine":
        context.report.approximate(item, "the corners of its wave are not smoothed")
    pulse_width = _value(context, item, "LfoPWM", 50, "pulse_width", _SHARE)
    body = [
        *_value(context, item, "LfoFrequency", 1, "frequency", _FREQUENCY),
        *changed("wave", wave, "sine"),
        *_value(context, item, "LfoDepth", 100, "depth", _SHARE),
        *_value(context, item, "LfoInitialPhase", 0, "phase", _PHASE),
        *(pulse_width if wave == "square" else []),
        *_value(context, item, "LfoAttack", 0, "attack", SECONDS),
        *changed("scope", _SCOPES.get(item.choice("ModulatorScope", 1), "playing"), "playing"),
    ]
    return declaration(item, f"lfo {context.name(item)}", body)


def envelope(context: Context, item: Item) -> Entry:
    if item.number("EnvelopeAttackCurve", 50) != 50:
        context.report.approximate(item, "its attack is straight, and not curved")
    sustain_time = setting("sustain_time", SECONDS.written(item.number("EnvelopeSustainTime")))
    body = [
        *_value(context, item, "EnvelopeAttackTime", 0.2, "attack", SECONDS),
        *_value(context, item, "EnvelopeDecayTime", 0.2, "decay", SECONDS),
        *_value(context, item, "EnvelopeSustainLevel", 100, "sustain", _SHARE),
        *([sustain_time] if item.flag("EnvelopeAutoRelease") else []),
        *_value(context, item, "EnvelopeReleaseTime", 0.5, "release", SECONDS),
        *_run(context, item),
    ]
    return declaration(item, f"envelope {context.name(item)}", body)


def timer(context: Context, item: Item) -> Entry:
    rate = max(item.number("TimeModPlaybackRate", 1), 0.01)
    duration = evolve(SECONDS, low=MIN_TIMER_SECONDS).written(item.number("TimeModDuration", 1) / rate)
    loops = min(item.choice("TimeModLoops", 1), 32_767)
    body = [
        *changed("duration", duration, "1 s"),
        *changed("loop", str(loops) if loops > 0 else "forever", "1"),
        *_value(context, item, "TimeModInitialDelay", 0, "delay", SECONDS),
        *_run(context, item),
    ]
    return declaration(item, f"timer {context.name(item)}", body)


def _value(
    context: Context, item: Item, wwise: str, default: float, name: str, unit: Quantity
) -> list[Entry]:
    """`default` is both Wwise's and akpy's."""
    low, high = item.spread(wwise, default)
    if name in _RANGED:
        return changed(name, unit.range(low, high), unit.written(default))
    if low != high:
        context.report.approximate(item, f"its {name} is the middle of its random range")
    return changed(name, unit.written((low + high) / 2), unit.written(default))


def _run(context: Context, item: Item) -> list[Entry]:
    if item.choice("EnvelopeTriggerOn", _ON_PLAY) != _ON_PLAY:
        context.report.approximate(item, "it starts with the sound, and not at the end of a MIDI note")
    scope = "playing" if item.choice("ModulatorScope", 1) else "sound"
    return changed("stops", item.flag("EnvelopeStopPlayback", True), True) + changed(
        "scope", scope, "playing"
    )
