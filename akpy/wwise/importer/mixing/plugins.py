"""Wwise's effects other than reverbs. Each gives its parts, or the reason why it has none."""

from akpy.model.effects import BANDS_WITH_GAIN
from akpy.wwise.importer.curves import SILENCE, amplitude, parameter_range
from akpy.wwise.importer.mixing.knobs import Part, Plugin, decibels
from akpy.wwise.importer.mixing.values import changed
from akpy.wwise.importer.text import Entry, setting

_EQ_FORMS = dict(enumerate(("lowpass", "highpass", "bandpass", "notch", "low_shelf", "high_shelf", "peak")))
_RESONANT_FORMS = {7: "lowpass", 8: "highpass"}
#: Each band's form and frequency, and whether it is on. Wwise 2025 has more bands, and other defaults.
_OLDER_BANDS = [(4, 100, True), (6, 1000, True), (5, 12_000, True)]
_NEWER_BANDS = [
    (4, 60, True),
    (6, 90, True),
    *((6, hertz, False) for hertz in (300, 600, 900, 3000, 6000, 9000)),
]
_LAST_WITH_THREE_BANDS = 123  # the schema of Wwise 2024
_GUITAR_FORMS = dict(
    enumerate(("low_shelf", "peak", "high_shelf", "lowpass", "highpass", "bandpass", "notch"))
)
_BANDS_WITH_Q = ("peak", "bandpass", "notch")
_WAVES = dict(enumerate(("sine", "triangle", "square")))
_LOWPASS_FILTER = 4
_OVERDRIVE = 1
_MOST_DRIVE = 40  # dB


def _share(percent: float) -> float:
    return percent / 100


def band(
    plugin: Plugin, form: str, names: tuple[str, str, str], hertz: float = 1000, *, is_resonant: bool = False
) -> list[Entry]:
    """`names` are Wwise's for the frequency, the gain and the Q. A band that changes nothing is left out."""
    frequency, gain, q = names
    plugin.item.skip(*names)
    body = plugin.knob("eq", "gain", gain) if form in BANDS_WITH_GAIN else []
    if form in BANDS_WITH_GAIN and not body:
        return []
    body += plugin.knob("eq", "q", q, 1) if is_resonant or form in _BANDS_WITH_Q else []
    return [Entry(form, plugin.knob("eq", "frequency", frequency, hertz) + body)]


def parametric_eq(plugin: Plugin) -> list[Part]:
    item, bands = plugin.item, []
    defaults = _NEWER_BANDS if item.schema > _LAST_WITH_THREE_BANDS else _OLDER_BANDS
    in_use = item.choice("NumBands", 3)
    for number, (usual, hertz, is_on) in enumerate(defaults, 1):
        names = (f"FrequencyBand{number}", f"GainBand{number}", f"QFactorBand{number}")
        kind = item.choice(f"FilterTypeBand{number}", usual)
        if item.flag(f"OnOffBand{number}", is_on) and number <= in_use:
            form = _RESONANT_FORMS.get(kind) or _EQ_FORMS.get(kind, "peak")
            bands += band(plugin, form, names, hertz, is_resonant=kind in _RESONANT_FORMS)
        item.skip(*names)
    output = plugin.output("OutputLevel")
    return [Part("eq", bands), *output] if bands else output or [Part("gain", [])]


def gain(plugin: Plugin) -> list[Part]:
    return plugin.output("FullBandGain") or [Part("gain", [])]


def compressor(plugin: Plugin) -> list[Part]:
    return [_compressor(plugin, 1.5, plugin.knob("compressor", "attack", "AttackTime", 0.1))]


def peak_limiter(plugin: Plugin) -> list[Part]:
    """It has a ratio, which matters only if it is low and there is much room above the threshold."""
    ratio = plugin.number("Ratio", 10)
    if ratio < 20 and plugin.number("Threshold") < -6:
        plugin.approximate("for its ratio it is a compressor, which does not look ahead")
        plugin.item.skip("LookAhead")
        return [_compressor(plugin, 10, plugin.fixed("compressor", "attack", 0))]
    if ratio < 50:
        plugin.approximate("akpy's limiter has no ratio, and lets nothing over its threshold")
    limiter = plugin.part(
        "limiter",
        plugin.knob("limiter", "ceiling", "Threshold"),
        plugin.knob("limiter", "release", "ReleaseTime", 0.1),
        plugin.knob("limiter", "look_ahead", "LookAhead", 0.01),
    )
    return [limiter, *plugin.output("OutputGain")]


def _compressor(plugin: Plugin, ratio: float, attack: list[Entry]) -> Part:
    return plugin.part(
        "compressor",
        plugin.knob("compressor", "threshold", "Threshold"),
        plugin.knob("compressor", "ratio", "Ratio", ratio),
        attack,
        plugin.knob("compressor", "release", "ReleaseTime", 0.1),
        plugin.knob("compressor", "gain", "OutputGain"),
    )


def meter(plugin: Plugin) -> list[Part] | str:
    item, context = plugin.item, plugin.context
    older = item.at("PluginData/GameParameter") + item.at("PluginData/GameParameterRef")
    parameter = item.reference("OutputGameParameter") or next(iter(older), None)
    if not parameter or parameter.kind != "GameParameter" or not context.has(parameter):
        return "it sets no parameter, and only shows a level in Wwise"
    if parameter.choice("BindToBuiltInParam"):
        return "it sets a built-in parameter"
    if not plugin.on_bus:
        return "akpy's meters measure only buses"
    (low, high), least, most = parameter_range(parameter), plugin.number("Min", -48), plugin.number("Max")
    if low < least or high > most:
        plugin.approximate("its level is kept to its parameter's range, and not to its own")
    part = plugin.part(
        "meter",
        [setting("parameter", context.shared(parameter))],
        changed("mode", "rms" if item.choice("MeterMode") else "peak", "peak"),
        plugin.knob("meter", "attack", "AttackTime"),
        plugin.knob("meter", "release", "ReleaseTime", 0.1),
        plugin.knob("meter", "hold", "Hold"),
    )
    return [part]


def delay(plugin: Plugin) -> list[Part]:
    plugin.item.skip("Feedback")
    part = plugin.part(
        "delay",
        plugin.knob("delay", "time", "DelayTime", 0.5),
        plugin.knob("delay", "feedback", "Feedback", 15, _share)
        if plugin.item.flag("FeedbackEnabled", True)
        else plugin.fixed("delay", "feedback", 0),
        plugin.knob("delay", "wet", "WetDryMix", 25, lambda mix: decibels(mix / 100)),
        plugin.knob("delay", "dry", "WetDryMix", 25, lambda mix: decibels(1 - mix / 100)),
    )
    return [part, *plugin.output("OutputLevel")]


def stereo_delay(plugin: Plugin) -> list[Part]:
    item = plugin.item
    left, right = (
        (
            plugin.number(f"{side}DelayTime", 0.1),
            amplitude(plugin.number(f"{side}Feedback", -12)) * item.flag("EnableFeedback"),
            amplitude(plugin.number(f"{side}Crossfeed", -12)) * item.flag("EnableCrossFeed"),
        )
        for side in ("Left", "Right")
    )
    if left != right or left[2]:
        plugin.approximate("both sides have the left one's delay, and the echoes do not cross over")
    is_darkened = item.choice("FilterType") == _LOWPASS_FILTER
    if item.choice("FilterType") and not is_darkened:
        plugin.approximate("its echoes are not filtered")
    item.skip("FilterFrequency", "FilterGain", "FilterQFactor")
    part = plugin.part(
        "delay",
        plugin.knob("delay", "time", "LeftDelayTime", 0.1),
        plugin.fixed("delay", "feedback", min(left[1] + left[2], 1)),
        plugin.knob("delay", "lowpass", "FilterFrequency", 1000) if is_darkened else [],
        plugin.knob("delay", "wet", "WetLevel"),
        plugin.knob("delay", "dry", "DryLevel"),
    )
    return [part]


def guitar_distortion(plugin: Plugin) -> list[Part]:
    parts = _guitar_eq(plugin, "PreEQ")
    if form := plugin.item.choice("DistortionType"):
        plugin.approximate("it is akpy's own distortion; listen to its drive and its level")
        parts.append(
            plugin.part(
                "distortion",
                changed("mode", "soft" if form == _OVERDRIVE else "hard", "soft"),
                plugin.knob("distortion", "drive", "DistortionDrive", 50, lambda x: _share(x) * _MOST_DRIVE),
                plugin.knob("distortion", "mix", "WetDryMix", 100, _share),
            )
        )
    plugin.item.skip("DistortionDrive", "DistortionTone")
    return [*parts, *_guitar_eq(plugin, "PostEQ"), *plugin.output("OutputLevel")] or [Part("gain", [])]


def _guitar_eq(plugin: Plugin, stage: str) -> list[Part]:
    bands = []
    for name in (f"{stage}Band{number}" for number in (1, 2, 3)):
        names = (f"{name}Frequency", f"{name}Gain", f"{name}QFactor")
        form = _GUITAR_FORMS.get(plugin.item.choice(f"{name}FilterType"), "peak")
        if plugin.item.flag(f"{name}Enable"):
            bands += band(plugin, form, names)
        plugin.item.skip(*names)
    return [Part("eq", bands)] if bands else []


def pitch_shifter(plugin: Plugin) -> list[Part]:
    part = plugin.part(
        "pitch_shifter",
        plugin.knob("pitch_shifter", "pitch", "Pitch", 0, lambda cents: cents / 100),
        plugin.knob("pitch_shifter", "window", "DelayTime", 50, lambda time: time / 1000),
        plugin.knob("pitch_shifter", "wet", "WetLevel"),
        plugin.knob("pitch_shifter", "dry", "DryLevel", SILENCE),
    )
    return [part]


def harmonizer(plugin: Plugin) -> list[Part]:
    voices = [name for name in ("Voice1", "Voice2") if plugin.item.flag(f"{name}Enable", name == "Voice1")]
    if not voices:
        return plugin.output("DryLevel") or [Part("gain", [])]
    if len(voices) > 1:
        plugin.approximate("only its first voice is kept")
    level = plugin.number(f"{voices[0]}Gain")
    plugin.item.skip("WindowSize")
    part = plugin.part(
        "pitch_shifter",
        plugin.knob("pitch_shifter", "pitch", f"{voices[0]}Pitch", 0, lambda cents: cents / 100),
        plugin.knob("pitch_shifter", "wet", "WetLevel", 0, lambda wet: wet + level),
        plugin.knob("pitch_shifter", "dry", "DryLevel"),
    )
    return [part]


def flanger(plugin: Plugin) -> list[Part]:
    """Its levels are plain factors, and its mix blends all of that with the input."""
    mix, delayed = _share(plugin.number("WetDryMix", 100)), plugin.number("FeedForwardLevel", 1)
    if delayed < 0:
        plugin.approximate("its delayed sound is not inverted, so its notches lie elsewhere")
    plugin.item.skip("ModDepth")
    part = plugin.part(
        "flanger",
        _wave(plugin, ("sine", "triangle")),
        plugin.knob("flanger", "time", "DelayTime", 5, lambda time: time / 1000),
        plugin.knob("flanger", "depth", "ModDepth", 50, _share)
        if plugin.item.flag("EnableLFO", True)
        else plugin.fixed("flanger", "depth", 0),
        plugin.knob("flanger", "frequency", "ModFrequency", 1),
        plugin.knob("flanger", "spread", "ModPhaseSpread"),
        plugin.knob("flanger", "feedback", "FeedBackLevel"),
        plugin.fixed("flanger", "wet", decibels(mix * abs(delayed))),
        plugin.fixed("flanger", "dry", decibels(1 - mix + mix * plugin.number("DryLevel", 1))),
    )
    return [part, *plugin.output("OutputLevel")]


def tremolo(plugin: Plugin) -> list[Part]:
    part = plugin.part(
        "tremolo",
        _wave(plugin, ("sine", "triangle", "square")),
        plugin.knob("tremolo", "depth", "ModDepth", 100, _share),
        plugin.knob("tremolo", "frequency", "ModFrequency", 1),
        plugin.knob("tremolo", "spread", "ModPhaseSpread"),
    )
    return [part, *plugin.output("OutputGain")]


def _wave(plugin: Plugin, modes: tuple[str, ...]) -> list[Entry]:
    wave = _WAVES.get(plugin.item.choice("ModWaveform"))
    if wave not in modes:
        plugin.approximate("it moves in a triangle, as akpy lacks its wave")
    return changed("mode", wave if wave and wave in modes else "triangle", "sine")
