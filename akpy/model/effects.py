"""Effects: what each kind can be given, and one use of an effect on a bus or an object."""

from enum import Enum
from typing import NamedTuple

from attrs import frozen

from akpy.model.curves import Point
from akpy.model.properties import SILENCE_DB


class EffectKind(Enum):
    EQ = "eq"  # one band; an equaliser is several effects with one name
    COMPRESSOR = "compressor"
    LIMITER = "limiter"
    DELAY = "delay"
    DISTORTION = "distortion"
    REVERB = "reverb"
    METER = "meter"
    GAIN = "gain"
    PITCH_SHIFTER = "pitch_shifter"
    FLANGER = "flanger"
    TREMOLO = "tremolo"


class Unit(Enum):
    DECIBELS = "dB"
    HERTZ = "Hz"  # curves and transitions move in octaves
    SECONDS = "s"
    SHARE = "%"  # 1 is 100 %
    SEMITONES = "st"
    DEGREES = "deg"
    PLAIN = ""


class KnobSpec(NamedTuple):
    unit: Unit
    default: float
    low: float
    high: float
    #: It sizes the effect's memory, so no curve or state can move it.
    is_fixed: bool = False
    #: The time constant in seconds with which it follows a change, if a quick one would be heard as a chirp.
    lag: float = 0.0


_LEVEL = KnobSpec(Unit.DECIBELS, 0.0, SILENCE_DB, 24.0)
_SWEEP_LAG = 0.1

#: The order of each kind's knobs is the one in which the mixer numbers them.
KNOBS: dict[EffectKind, dict[str, KnobSpec]] = {
    EffectKind.EQ: {
        "frequency": KnobSpec(Unit.HERTZ, 1000.0, 10.0, 20_000.0),
        "gain": KnobSpec(Unit.DECIBELS, 0.0, -48.0, 48.0),
        "q": KnobSpec(Unit.PLAIN, 0.5**0.5, 0.1, 40.0),
    },
    EffectKind.COMPRESSOR: {
        "threshold": KnobSpec(Unit.DECIBELS, -20.0, SILENCE_DB, 24.0),
        "ratio": KnobSpec(Unit.PLAIN, 4.0, 1.0, 100.0),
        "attack": KnobSpec(Unit.SECONDS, 0.01, 0.0, 2.0),
        "release": KnobSpec(Unit.SECONDS, 0.1, 0.0, 10.0),
        "knee": KnobSpec(Unit.DECIBELS, 0.0, 0.0, 48.0),
        "gain": _LEVEL,
    },
    EffectKind.LIMITER: {
        "ceiling": KnobSpec(Unit.DECIBELS, -1.0, -60.0, 0.0),
        "release": KnobSpec(Unit.SECONDS, 0.1, 0.0, 10.0),
        "look_ahead": KnobSpec(Unit.SECONDS, 0.005, 0.0, 0.05, is_fixed=True),
    },
    EffectKind.DELAY: {
        "time": KnobSpec(Unit.SECONDS, 0.25, 0.0, 5.0),
        "feedback": KnobSpec(Unit.SHARE, 0.3, 0.0, 1.0),
        "lowpass": KnobSpec(Unit.HERTZ, 20_000.0, 10.0, 20_000.0),
        "wet": _LEVEL._replace(default=-6.0),
        "dry": _LEVEL,
    },
    EffectKind.DISTORTION: {
        "drive": KnobSpec(Unit.DECIBELS, 12.0, 0.0, 60.0),
        "gain": _LEVEL,
        "mix": KnobSpec(Unit.SHARE, 1.0, 0.0, 1.0),
    },
    EffectKind.REVERB: {
        "decay": KnobSpec(Unit.SECONDS, 1.5, 0.0, 30.0),
        "damping": KnobSpec(Unit.SHARE, 0.5, 0.0, 0.95),  # how much sooner 5 kHz dies away
        "pre_delay": KnobSpec(Unit.SECONDS, 0.0, 0.0, 0.5, is_fixed=True),
        "size": KnobSpec(Unit.SHARE, 1.0, 0.25, 4.0, is_fixed=True),
        "wet": _LEVEL._replace(default=-6.0),
        "dry": _LEVEL,
    },
    EffectKind.METER: {
        "attack": KnobSpec(Unit.SECONDS, 0.0, 0.0, 10.0),
        "release": KnobSpec(Unit.SECONDS, 0.1, 0.0, 10.0),
        "hold": KnobSpec(Unit.SECONDS, 0.0, 0.0, 10.0),
    },
    EffectKind.GAIN: {"volume": _LEVEL},
    EffectKind.PITCH_SHIFTER: {
        "pitch": KnobSpec(Unit.SEMITONES, 0.0, -24.0, 24.0),
        "window": KnobSpec(Unit.SECONDS, 0.04, 0.01, 0.4, is_fixed=True),
        "wet": _LEVEL,
        "dry": _LEVEL._replace(default=SILENCE_DB),
    },
    EffectKind.FLANGER: {
        "frequency": KnobSpec(Unit.HERTZ, 0.5, 0.01, 20.0),
        "spread": KnobSpec(Unit.DEGREES, 0.0, 0.0, 180.0, lag=_SWEEP_LAG),
        "depth": KnobSpec(Unit.SHARE, 0.5, 0.0, 1.0, lag=_SWEEP_LAG),  # of `time`, each way
        "time": KnobSpec(Unit.SECONDS, 0.005, 0.0, 0.1, lag=_SWEEP_LAG),
        "feedback": KnobSpec(Unit.SHARE, 0.0, -0.95, 0.95),
        "wet": _LEVEL._replace(default=-3.0),
        "dry": _LEVEL._replace(default=-3.0),
    },
    EffectKind.TREMOLO: {
        "frequency": KnobSpec(Unit.HERTZ, 5.0, 0.01, 1000.0),
        "spread": KnobSpec(Unit.DEGREES, 0.0, 0.0, 180.0, lag=_SWEEP_LAG),
        "depth": KnobSpec(Unit.SHARE, 0.5, 0.0, 1.0),
    },
}

#: A knob of every kind, listed only if a curve or a state moves it. From 0.5 up, the effect is bypassed.
BYPASS = "bypassed"
BYPASS_SPEC = KnobSpec(Unit.PLAIN, 0.0, 0.0, 1.0)

#: The forms of the kinds that have several. The first is the default, and the mixer numbers them so.
MODES = {
    EffectKind.EQ: ("peak", "low_shelf", "high_shelf", "lowpass", "highpass", "bandpass", "notch"),
    EffectKind.DISTORTION: ("soft", "hard", "fold"),
    EffectKind.METER: ("peak", "rms"),
    EffectKind.FLANGER: ("sine", "triangle"),
    EffectKind.TREMOLO: ("sine", "triangle", "square"),
}

#: The forms of an EQ band that use its `gain`.
BANDS_WITH_GAIN = ("peak", "low_shelf", "high_shelf")

MAX_EFFECTS = 32


@frozen
class KnobState:
    group: str
    state: str
    value: float


@frozen
class Knob:
    """A value within its `KnobSpec`. A curve or a state gives a value in its place, not an offset.

    Where several do at once, their differences from `value` add up.
    """

    name: str
    value: float
    parameter: str | None = None  # or a modulator; the input of `points`
    points: tuple[Point, ...] = ()
    states: tuple[KnobState, ...] = ()


@frozen
class Effect:
    """Knobs that are not listed have their default. `name` is what a bypass action calls it."""

    kind: EffectKind
    name: str
    mode: str | None = None  # one of MODES, for the kinds that have them
    knobs: tuple[Knob, ...] = ()
    bypassed: bool = False  # unless it has the knob BYPASS
    #: A meter, which only a bus can have, sets this parameter's global value to its level in dB.
    parameter: str | None = None
