"""A rifle in layers, for a graph to mix: crack, body and mechanism, the shot from afar, and the tails."""

import numpy as np
from attrs import frozen
from numpy.random import Generator
from scipy.signal import fftconvolve

from authoring.synthesis.signals import (
    Signal,
    add,
    at_peak,
    band,
    clock,
    faded,
    in_room,
    modes,
    noise,
    ring,
    silence,
    strike,
    vary,
    wander,
)
from authoring.synthesis.spectra import balanced

_BOLT_MODES_HZ = (1180, 1930, 2710, 3840, 5300, 7150)
_BRASS_MODES_HZ = (4150, 6900, 9400, 11_800)
_ROUND_SECONDS = 0.094


@frozen
class Place:
    seconds: float
    rise: float
    decays: tuple[float, float, float, float]  # the time constants of `_TAIL_BANDS_HZ`
    roll: float  # how unevenly it dies away
    slaps: tuple[tuple[float, float], ...]  # the seconds and dB of distinct reflections
    octaves_db: tuple[float, ...]  # the bands from 63 Hz to 4 kHz
    modes_hz: tuple[float, ...] = ()


_TAIL_BANDS_HZ = ((40, 220), (220, 800), (800, 2400), (2400, 7500))

PLACES = {
    # It rolls away over the ground, and a line of trees answers late.
    "open": Place(
        seconds=2.6,
        rise=0.05,
        decays=(0.55, 0.5, 0.3, 0.14),
        roll=0.36,
        slaps=((0.62, -3), (1.05, -10)),
        octaves_db=(-3, 0, 0, -2, -6, -12, -21),
    ),
    "wall": Place(
        seconds=1.5,
        rise=0.015,
        decays=(0.22, 0.24, 0.2, 0.12),
        roll=0.22,
        slaps=((0.03, 8), (0.11, 4), (0.23, -1)),
        octaves_db=(-9, -4, -1, 0, -1, -5, -11),
    ),
    # Bare concrete keeps the top, and a small room booms.
    "inside": Place(
        seconds=1.4,
        rise=0.006,
        decays=(0.2, 0.19, 0.2, 0.15),
        roll=0.05,
        slaps=(),
        octaves_db=(-3, 0, -2, -3, -2, -3, -6),
        modes_hz=(57, 86, 114, 143, 172),
    ),
}


def crack(rng: Generator) -> Signal:
    """The bullet's shock wave, which is shaped like an N, and the tearing of the gas behind it."""
    sound = silence(0.1)
    add(sound, 3 * np.linspace(1, -1, round(vary(rng, 17, 0.15))), 0.001)
    add(sound, noise(rng, strike(0.1, 0.0002, 0.005) + 0.2 * strike(0.1, 0.002, 0.017), 1500, 15_000), 0.001)
    return at_peak(faded(band(np.tanh(sound), 700, 16_000), 0.0005, 0.04), -3)


def body(rng: Generator) -> Signal:
    """The muzzle's blast, overdriven as any microphone is by it, over the thump that the shooter feels."""
    sound = silence(0.34)
    add(sound, 3 * _blast(rng), 0.001)
    add(sound, 1.6 * ring(0.33, vary(rng, 135, 0.06), 0.024, bend=-0.19), 0.001)
    add(sound, noise(rng, strike(0.33, 0.0005, 0.015) + 0.07 * strike(0.33, 0.02, 0.07), 120, 4000), 0.001)
    sound = balanced(np.tanh(1.3 * sound), (-3, 0, -2, -3, -5, -7, -11, -18), 63)
    return at_peak(faded(np.tanh(1.8 * at_peak(sound)), 0.0005, 0.15), -3)


def mechanism(rng: Generator) -> Signal:
    """The bolt unlocks, hits its buffer, and slams home on the next round. The spring sings."""
    sound = silence(0.18)
    for start, db, scale in ((0.004, -7, 1.25), (0.03, -2, 0.8), (0.066, 0, 1.0)):
        clack = modes(rng, 0.11, [scale * hz for hz in _BOLT_MODES_HZ], 0.011)
        clack += 0.5 * noise(rng, strike(0.11, 0.0002, 0.0025), 900, 11_000)
        add(sound, clack + 0.4 * ring(0.11, vary(rng, 420 * scale, 0.1), 0.008), vary(rng, start, 0.08), db)
    add(sound, modes(rng, 0.15, (640, 1310, 2020), 0.045), 0.03, -19)
    return at_peak(faded(sound, 0.0005, 0.05), -6)


def far(rng: Generator) -> Signal:
    """Someone else's shot: a dry pop, its reflection off the ground, and the air between."""
    pop = silence(0.5)
    add(pop, 3 * _blast(rng) + noise(rng, strike(0.05, 0.0003, 0.007), 200, 5000), 0.002)
    add(pop, pop.copy(), vary(rng, 0.004, 0.3), -5)
    sound = balanced(in_room(rng, np.tanh(pop), 0.085, -3), (-14, -6, -1, 0, -2, -7, -14), 63)
    return at_peak(faded(sound, 0.001, 0.2), -3)


def casing(rng: Generator) -> Signal:
    """Brass bounces on concrete, each time sooner and softer."""
    sound, start, flight = silence(0.5), 0.002, vary(rng, 0.13, 0.2)
    pitches_hz = np.multiply(_BRASS_MODES_HZ, vary(rng, 1, 0.05)).tolist()
    for bounce in range(6):
        add(sound, modes(rng, 0.2, pitches_hz, 0.028), start, -3.5 * bounce)
        start, flight = start + flight, flight * vary(rng, 0.62, 0.15)
    return at_peak(faded(sound, 0.001, 0.08), -12)


def tail(place: Place, rounds: int, rng: Generator) -> Signal:
    """What is left after the last of `rounds`. The earlier ones are still on their way back, low and late."""
    stretch = rounds**0.15
    seconds = place.seconds * stretch
    sound = silence(seconds)
    for (low_hz, high_hz), decay in zip(_TAIL_BANDS_HZ, place.decays, strict=True):
        envelope = strike(seconds, place.rise, decay * stretch)
        sound += noise(rng, envelope * np.exp(place.roll * wander(rng, len(sound), 9)), low_hz, high_hz)
    for start, db in place.slaps:
        slap = fftconvolve(
            _blast(rng), noise(rng, strike(0.4, 0.002 + start / 40, 0.012 + start / 14), 150, 4000)
        )
        for earlier in range(rounds):
            if (at := start - earlier * _ROUND_SECONDS) > 0:
                add(sound, 4 * at_peak(slap), at, db - earlier)
    if place.modes_hz:
        sound += 2 * modes(rng, seconds, place.modes_hz, 0.3 * stretch)
    octaves_db = [db - 4 * (stretch - 1) * octave for octave, db in enumerate(place.octaves_db)]
    return at_peak(faded(balanced(sound, octaves_db, 63), 0.004, 0.4 * seconds), -8)


def _blast(rng: Generator) -> Signal:
    """Friedlander's wave: a leap of pressure that falls through zero into a long, shallow suction."""
    time = clock(0.05) / vary(rng, 0.0014, 0.15)
    return np.asarray((1 - time) * np.exp(-time))
