"""Modulators: values from 0 to 1 that move by themselves, and feed curves as parameters do.

They share the parameters' name space, so `Curve.parameter` may name either.
"""

from enum import Enum

from attrs import frozen

MAX_LFO_HZ = 50.0
MIN_TIMER_SECONDS = 0.01


class ModulatorScope(Enum):
    """What shares one run of a modulator. It starts with the first sound that uses it."""

    SOUND = "sound"
    PLAYING = "playing"
    OBJECT = "object"
    GLOBAL = "global"  # also serves buses, whatever the scope says


class Wave(Enum):
    SINE = "sine"
    TRIANGLE = "triangle"
    SQUARE = "square"
    SAW_UP = "saw_up"
    SAW_DOWN = "saw_down"
    RANDOM = "random"  # a new value in each cycle; as a tone, noise


@frozen
class Lfo:
    """Swings by `depth` round 0.5, from where a sine or triangle starts upwards."""

    name: str
    frequency: float = 1.0  # 0 to MAX_LFO_HZ
    depth: float = 1.0  # 0 to 1
    wave: Wave = Wave.SINE
    phase: float = 0.0  # in cycles, from 0 to 1
    pulse_width: float = 0.5  # the share of a square's cycle that is high
    attack: float = 0.0  # seconds in which the depth grows from 0
    scope: ModulatorScope = ModulatorScope.PLAYING
    #: The most that a draw adds to each, for one run.
    frequency_spread: float = 0.0
    phase_spread: float = 0.0


@frozen
class Envelope:
    """Straight lines from 0 to 1 to `sustain`, and once released, to 0. Its scope is SOUND or PLAYING."""

    name: str
    attack: float = 0.2
    decay: float = 0.2
    sustain: float = 1.0
    release: float = 0.5
    sustain_time: float | None = None  # released by itself after this, else only by an action
    stops: bool = True  # whether its end stops the sound
    scope: ModulatorScope = ModulatorScope.PLAYING


@frozen
class Timer:
    """Rises from 0 to 1 in `duration`, `loop` times (0 is for ever). Its scope is SOUND or PLAYING."""

    name: str
    duration: float = 1.0  # at least MIN_TIMER_SECONDS
    loop: int = 1
    delay: float = 0.0
    stops: bool = True
    scope: ModulatorScope = ModulatorScope.PLAYING


Modulator = Lfo | Envelope | Timer
