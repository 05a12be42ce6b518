"""Wwise's source plug-ins, as tones and silence."""

import math
from collections.abc import Callable

from attrs import Factory, define, evolve, frozen

from akpy.model.objects import MAX_TONE_SECONDS
from akpy.wwise.importer import text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import PITCH, SILENCE, VOLUME, Quantity, amplitude, rtpc_curves
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.sounds.loops import loop_of
from akpy.wwise.importer.sounds.properties import playback_of, ranged
from akpy.wwise.importer.text import Entry, declaration, setting

_SILENCE_PLUGIN = "101"
_WAVES = dict(enumerate(("sine", "triangle", "square", "saw_up", "noise", "pink_noise")))
_NOISES = dict(enumerate(("noise", "pink_noise", "red_noise")))
_DURATION = Quantity(text.seconds, 0.001, 3600)


@define
class Tone:
    wave: str
    hertz: float
    gain: float
    seconds: float = math.inf
    fade_in: float = 0
    fade_out: float = 0
    pitch: list[Entry] = Factory(list)  # curves
    volume: list[Entry] = Factory(list)  # curves
    pulse_width: float = 50
    end_hertz: float | None = None
    sweeps_octaves: bool = False

    def cut(self, seconds: float) -> "Tone":
        """Return the start of this tone, with as much of its sweep."""
        share, start, end = seconds / self.seconds, self.hertz, self.end_hertz
        if end:
            end = (
                start * math.pow(end / start, share) if self.sweeps_octaves else start + (end - start) * share
            )
        return evolve(self, seconds=seconds, end_hertz=end)

    @property
    def curves(self) -> list[Entry]:
        return self.volume + self.pitch

    @property
    def is_steady(self) -> bool:
        return not (self.fade_in or self.fade_out or self.end_hertz) and self.seconds <= MAX_TONE_SECONDS

    def settings(self) -> list[Entry]:
        """Return all but the gain. A long tone is a short one that loops."""
        values = {"wave": self.wave} if self.wave != "sine" else {}
        is_noise = self.wave in _NOISES.values()
        if not is_noise and self.hertz != 440:
            values["frequency"] = _hertz(self.hertz)
        if not is_noise and self.end_hertz:
            values["end_frequency"] = _hertz(self.end_hertz)
            values |= {} if self.sweeps_octaves else {"sweep": "linear"}
        if self.wave == "square" and self.pulse_width != 50:
            values["pulse_width"] = text.percent(min(max(self.pulse_width, 1), 99))
        if self.seconds == math.inf:
            values |= {"duration": "10 s"} if is_noise else {}
            values["loop"] = "forever"
        else:
            seconds = _DURATION.value(self.seconds)
            passes = math.ceil(seconds / MAX_TONE_SECONDS)
            values |= {"duration": text.seconds(seconds / passes)} if seconds != 1 else {}
            values |= {"loop": str(passes)} if passes > 1 else {}
        fades = {"fade_in": self.fade_in, "fade_out": self.fade_out}
        values |= {name: text.seconds(min(time, 3600)) for name, time in fades.items() if time > 0}
        return [setting(name, value) for name, value in values.items()] + self.curves

    def with_gain(self) -> list[Entry]:
        return [*self.settings(), *ranged("volume", VOLUME, self.gain, self.gain)]


@frozen
class Patch:
    """The tones that sound together, and the curves that apply to all of them."""

    tones: list[Tone]
    pitch: list[Entry]
    volume: list[Entry]


def is_silence(source: Item) -> bool:
    return _identity(source) == _SILENCE_PLUGIN


def patch_of(context: Context, item: Item, source: Item) -> Patch | None:
    """If akpy has nothing like the source, `item`, which plays it, is reported."""
    if read := _PATCHES.get(_identity(source)):
        return read(context, source)
    context.report.leave_out(item, f"akpy has nothing like the source {_title(source)}, so silence stands in")
    return None


def _identity(source: Item) -> str:
    return source.element.get("PluginID") if source.element.get("CompanyID") in ("", "0") else ""


def _title(source: Item) -> str:
    return source.element.get("PluginName") or source.kind


def generated(context: Context, item: Item, source: Item) -> Entry:
    if is_silence(source):
        return _silence(context, item, source)
    patch = patch_of(context, item, source)
    if patch is None:
        return stand_in(context, item, f"in Wwise it played {_title(source)}")

    tones, curves = patch.tones, patch.pitch + patch.volume
    name, loop = context.name(item), loop_of(item)
    if tones[0].seconds == math.inf:
        loop = None
    # An object has one curve for each property and parameter, and the sound may have the same as its source.
    has_curves = bool(curves or tones[0].curves) and any(map(item.rtpcs, ("Volume", "MakeUpGain", "Pitch")))
    if (
        len(tones) == 1
        and (not loop or tones[0].is_steady)
        and not (has_curves or (curves and tones[0].curves))
    ):
        own = playback_of(context, item, gain=tones[0].gain)
        looping = [setting("loop", loop)] if loop else []
        return declaration(item, f"tone {name}", [*tones[0].settings(), *looping, *own, *curves])
    parts = [_part("tone", tone.with_gain()) for tone in tones]
    own, parts = playback_of(context, item), parts + curves
    if not loop and not has_curves:
        return declaration(item, f"blend {name}", own + parts)
    one_pass = [Entry("blend", parts)] if len(parts) > 1 else parts
    return declaration(item, f"sequence {name}", [*repeated(loop), *own, *one_pass])


def stand_in(context: Context, item: Item, why: str) -> Entry:
    loop_of(item)
    entry = declaration(item, f"silence {context.name(item)}", playback_of(context, item))
    entry.comments.append(f"PLACEHOLDER: {why}.")
    return entry


def repeated(loop: str | None) -> list[Entry]:
    """Return the settings of a sequence that loops its one child."""
    return [setting("continuous", True), setting("loop", loop)] if loop else []


def _part(kind: str, body: list[Entry]) -> Entry:
    return Entry(kind if body else f"{kind} {{}}", body)


def _silence(context: Context, item: Item, source: Item) -> Entry:
    length = source.number("Length", 1)
    duration = _DURATION.range(length + source.number("LengthMin"), length + source.number("LengthMax"))
    body = [setting("duration", duration)] if duration != "1 s" else []
    name, own = context.name(item), playback_of(context, item)
    if loop := loop_of(item):
        return declaration(item, f"sequence {name}", [*repeated(loop), *own, _part("silence", body)])
    return declaration(item, f"silence {name}", body + own)


def _sine(context: Context, source: Item) -> Patch:
    hertz, pitch = _frequency(context, source, "SineFrequency", 440, is_timed=True)
    gain, volume = _gain(context, source, "SineGain")
    return Patch([Tone("sine", hertz, gain, source.number("SineDuration", 1))], pitch, volume)


def _tone_generator(context: Context, source: Item) -> Patch:
    hertz, pitch = _frequency(context, source, "StartFreq", 1000, is_timed=True)
    gain, volume = _gain(context, source, "WaveGain")
    wave = _WAVES.get(source.choice("WaveType"), "sine")
    fixed, level = source.number("FixDur", 1), min(source.number("SustainLevel", -12), 0)
    attack, decay, release = (max(source.number(f"{n}Time"), 0) for n in ("Attack", "Decay", "Release"))
    length = attack + decay + max(source.number("SustainTime", 1), 0) + release
    has_envelope = source.flag("DurMode")
    tone = (
        Tone(wave, hertz, gain + level, length, attack, release)
        if has_envelope
        else Tone(wave, hertz, gain, fixed)
    )

    if not source.flag("SweepFreq"):
        source.skip("StopFreq", "StopFreqRandMin", "StopFreqRandMax", "SweepFreqType")
    elif tone.seconds > MAX_TONE_SECONDS:
        context.report.approximate(source, "its sweep is too long, so it stays at its first frequency")
    else:
        tone.end_hertz, tone.sweeps_octaves = (
            max(source.number("StopFreq", 1000), 1),
            source.flag("SweepFreqType"),
        )
    if not has_envelope or attack + decay == 0 or level > -0.01:
        return Patch([tone], pitch, volume)
    # The peak is a second tone in the same phase, which adds what the sustained one lacks.
    peak = evolve(tone.cut(attack + decay), gain=gain + _decibels(1 - amplitude(level)), fade_out=decay)
    return Patch([tone, peak], pitch, volume)


def _synth_one(context: Context, source: Item) -> Patch:
    source.skip("OverSampling")  # akpy's tones do not alias
    if source.choice("FrequencyMode"):
        context.report.approximate(source, "it plays its base frequency, as akpy plays no MIDI")
    hertz, pitch = _frequency(context, source, "BaseFrequency", 1000, is_timed=False)
    level = source.number("OutputLevel")
    first, second = (_oscillator(context, source, name, hertz, level) for name in ("Osc1", "Osc2"))
    tones = [first, second]
    if evolve(first, gain=second.gain) == second:
        sign = 1 if source.flag("Osc1Invert") == source.flag("Osc2Invert") else -1
        first.gain = _decibels(abs(amplitude(first.gain) + sign * amplitude(second.gain)))
        tones = [first]
    colour = source.choice("NoiseShape")
    noise = Tone(_NOISES.get(colour, "noise"), hertz, level + source.number("NoiseLevel", SILENCE))
    if colour not in _NOISES and noise.gain > SILENCE + level:
        context.report.approximate(source, "its purple noise is white, and so duller")
    audible = [tone for tone in (*tones, noise) if tone.gain > SILENCE + level]
    return Patch(audible or tones[:1], pitch, rtpc_curves(context, source, "OutputLevel", "volume", VOLUME))


def _oscillator(context: Context, source: Item, name: str, hertz: float, level: float) -> Tone:
    wave = _WAVES.get(source.choice(f"{name}Waveform"), "sine")
    return Tone(
        wave,
        hertz * 2 ** (PITCH.value(source.number(f"{name}Transpose")) / 1200),
        level + source.number(f"{name}Level", -6),
        volume=rtpc_curves(context, source, f"{name}Level", "volume", VOLUME),
        pitch=rtpc_curves(context, source, f"{name}Transpose", "pitch", PITCH),
        pulse_width=source.number(f"{name}Pwm", 50) if wave == "square" else 50,
    )


def _frequency(
    context: Context, source: Item, name: str, default: float, *, is_timed: bool
) -> tuple[float, list[Entry]]:
    """A curve gives the frequency itself, which becomes a pitch from the fixed one."""
    hertz = min(max(source.number(name, default), 1), 20_000)
    pitch = Quantity(
        text.pitch, PITCH.low, PITCH.high, lambda value: 1200 * math.log2(max(value, 1) / hertz), tolerance=10
    )
    curves = rtpc_curves(context, source, name, "pitch", pitch)
    if curves and is_timed:
        context.report.approximate(source, "the curve of its frequency also changes its length")
    return hertz, curves


def _gain(context: Context, source: Item, name: str) -> tuple[float, list[Entry]]:
    """A curve takes the place of the fixed value."""
    gain, curves = source.number(name, -12), rtpc_curves(context, source, name, "volume", VOLUME)
    return 0 if curves else gain, curves


def _hertz(value: float) -> str:
    """With more digits than a filter needs, as a tone must be in tune."""
    return f"{text.number(min(max(value, 1), 20_000))} Hz"


def _decibels(amplitude: float) -> float:
    return 20 * math.log10(max(amplitude, 1e-10))


_PATCHES: dict[str, Callable[[Context, Item], Patch]] = {
    "100": _sine,
    "102": _tone_generator,
    "148": _synth_one,
}
