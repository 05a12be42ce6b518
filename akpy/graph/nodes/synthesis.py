"""Nodes that are called for every frame."""

import math
from typing import Annotated, NamedTuple, TypeAlias

from akpy.graph.nodes.arithmetic import limited, sine_of
from akpy.graph.nodes.timing import Phase
from akpy.graph.pins import NEVER, Frame, Random, Real, Signal, TimeStep, Trigger, Unit
from akpy.graph.registry import built_in
from akpy.model.graphs import STEP_FRAMES

HertzSignal: TypeAlias = Annotated[Signal, Unit.HERTZ]

MAX_SAMPLE = 16.0

#: Added to what a filter remembers, which would otherwise decay into slow denormal numbers.
_TINY = 1e-20


class Glide:
    origin: float = 0.0
    target: float = 0.0
    has_run: bool = False


@built_in()
def to_signal(value: float, *, state: Glide, frame: Frame) -> Signal:
    if frame == 0:
        state.origin = state.target if state.has_run else value
        state.target, state.has_run = value, True
    return state.origin + (value - state.origin) * (frame + 1) / STEP_FRAMES


class Waveforms(NamedTuple):
    sine: Signal
    saw: Signal
    square: Signal
    triangle: Signal


def _wrapped(turns: float) -> float:
    return turns - 1.0 if turns >= 1.0 else turns


def _nearness(turns: float, steepness: float) -> float:
    """Return 1 at a whole turn, falling to 0 on either side of it; negative just before it."""
    return max(1.0 - turns * steepness, 0.0) - max(1.0 - (1.0 - turns) * steepness, 0.0)


@built_in()
def oscillator(
    frequency: HertzSignal = 440.0, reset: Trigger = NEVER, *, state: Phase, step: TimeStep
) -> Waveforms:
    """Jumps and corners are rounded over two frames by polynomials, which keeps aliasing low."""
    turns = 0.0 if reset else state.turns
    advance = limited(frequency * step, -0.5, 0.5)
    later = turns + advance
    state.turns = later + 1.0 if later < 0.0 else _wrapped(later)
    width = abs(advance)
    steepness = 1.0 / max(width, 1e-12)
    opposite, ahead = _wrapped(turns + 0.5), _wrapped(turns + 0.25)
    up, down = _nearness(turns, steepness), _nearness(opposite, steepness)
    low, high = abs(_nearness(ahead, steepness)), abs(_nearness(_wrapped(turns + 0.75), steepness))
    return Waveforms(
        sine_of(turns),
        2.0 * opposite - 1.0 + down * abs(down),
        (1.0 if opposite >= 0.5 else -1.0) - up * abs(up) + down * abs(down),
        1.0 - 4.0 * abs(ahead - 0.5) + (low * low * low - high * high * high) * width * (4 / 3),
    )


class Poles:
    slow: float = 0.0
    middle: float = 0.0
    fast: float = 0.0
    brown: float = 0.0


class Noises(NamedTuple):
    white: Signal
    pink: Signal
    brown: Signal


@built_in()
def noise(*, state: Poles, draw: Random) -> Noises:
    """Pink is the sum of three low-passes, with Paul Kellet's coefficients."""
    white = 2.0 * draw - 1.0
    state.slow = 0.99765 * state.slow + 0.0990460 * white
    state.middle = 0.963 * state.middle + 0.2965164 * white
    state.fast = 0.57 * state.fast + 1.0526913 * white
    state.brown = 0.997 * state.brown + 0.027 * white
    return Noises(white, 0.12 * (state.slow + state.middle + state.fast + 0.1848 * white), state.brown)


class Integrators:
    band: float = 0.0
    low: float = 0.0


class Bands(NamedTuple):
    lowpass: Signal
    highpass: Signal
    bandpass: Signal


@built_in()
def filter_(
    signal: Signal, cutoff: HertzSignal = 1000.0, q: Signal = 0.7071, *, state: Integrators, step: TimeStep
) -> Bands:
    """A state-variable filter with trapezoidal integrators, which no modulation can make unstable."""
    x = math.pi * limited(cutoff * step, 1e-6, 0.49)
    square = x * x
    # The tangent of `x` is `rise / run`. Kept as a fraction, it leaves one division.
    rise, run = x * (945.0 + square * (square - 105.0)), 945.0 + square * (15.0 * square - 420.0)
    q = limited(q, 0.05, 200.0)
    scale = 1.0 / (q * (run * run + rise * rise) + rise * run)
    held, passed, summed = run * run * scale, rise * run * scale, rise * rise * scale
    rest = signal + _TINY - state.low
    band = state.band * held + rest * passed
    low = state.low + (state.band * (passed * q) + rest * (summed * q))
    state.band, state.low = band * (2.0 * q) - state.band, 2.0 * low - state.low
    return Bands(low, signal - band - low, band)


@built_in()
def gain(signal: Signal, gain: Signal = 1.0) -> Signal:
    return signal * gain


@built_in()
def mix(a: Signal, b: Signal = 0.0, c: Signal = 0.0, d: Signal = 0.0) -> Signal:
    return a + b + c + d


@built_in()
def blend(a: Real, b: Real, amount: Real = 0.5) -> Real:
    return a + (b - a) * limited(amount, 0.0, 1.0)


@built_in()
def saturate(signal: Signal, drive: Signal = 1.0) -> Signal:
    x = limited(signal * drive, -3.0, 3.0)
    return x * (27.0 + x * x) / (27.0 + 9.0 * x * x)


class Meter:
    peak: float = 0.0


@built_in()
def peak(signal: Signal, *, state: Meter, frame: Frame) -> float:
    state.peak = max(abs(signal), state.peak if frame else 0.0)
    return state.peak


@built_in()
def output(signal: Signal, gain: Signal = 1.0) -> Signal:
    return limited(signal * gain, -MAX_SAMPLE, MAX_SAMPLE)
