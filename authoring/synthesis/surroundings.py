"""What a gunshot stirs: five materials, each with a sound of its own, and birds."""

import numpy as np
from numpy.random import Generator

from authoring.synthesis.signals import (
    Signal,
    add,
    at_peak,
    band,
    clock,
    faded,
    glide,
    grains,
    modes,
    noise,
    phase_of,
    ring,
    silence,
    strike,
    vary,
    wander,
)

#: As `forest.SONGS`.
SONGS = (
    ((3300, 4900, 4500, 2900), 0.08, 5),
    ((2300, 2450, 3300, 3200, 2700), 0.21, 2),
    ((5400, 4200, 3600), 0.034, 13),
    ((4300, 4350, 3100, 3050), 0.16, 3),
    ((2800, 3900, 2900, 4400), 0.12, 3),
)
ALARM = ((4200, 6600, 5000), 0.04, 7)

_PANE_MODES_HZ = (1870, 2960, 4310, 5740, 7620)
_SHEET_MODES_HZ = (142, 197, 263, 341, 452, 587, 760, 1010)
_PLANK_MODES_HZ = (410, 690, 1080, 1620)


def fence(rng: Generator) -> Signal:
    """Chain link: hundreds of wires chatter each time that the mesh swings against its posts."""
    seconds = 0.85
    swing = 0.62 + 0.38 * np.cos(2 * np.pi * vary(rng, 13, 0.15) * clock(seconds))
    envelope = strike(seconds, 0.012, 0.26) * swing
    sound = grains(rng, envelope, 2200, 2500, 11_000)
    for start in rng.exponential(0.2, 60):
        link = modes(rng, 0.04, sorted(rng.uniform(2200, 9000, 3)), 0.006)
        add(sound, 2.5 * link * np.interp(start, clock(seconds), envelope), start)
    return at_peak(faded(np.tanh(sound / 2), 0.002, 0.2), -5)


def glass(rng: Generator) -> Signal:
    """A pane buzzes in its frame for a moment, and then rings. Its modes come in pairs, which beat."""
    seconds = 1.0
    sound = silence(seconds)
    for hz in _PANE_MODES_HZ:
        pitch, decay = vary(rng, hz, 0.015), 0.27 * (_PANE_MODES_HZ[0] / hz) ** 0.5
        pair = ring(seconds, pitch, decay) + 0.6 * ring(seconds, pitch + rng.uniform(5, 14), decay)
        sound += rng.uniform(0.5, 1) * (_PANE_MODES_HZ[0] / hz) ** 0.7 * pair
    for tap in range(5):
        add(
            sound,
            noise(rng, strike(0.02, 0.0002, 0.002), 2500, 11_000),
            vary(rng, 0.017, 0.1) * tap,
            -3 * tap,
        )
    return at_peak(faded(sound, 0.001, 0.25), -8)


def metal(rng: Generator) -> Signal:
    """The side of a freight container booms and wobbles, and its door bar buzzes on each swing."""
    seconds = 1.0
    sheet = silence(seconds)
    wobble = 1 + 0.03 * np.sin(2 * np.pi * vary(rng, 8, 0.2) * clock(seconds)) * strike(seconds, 0.01, 0.2)
    for hz in _SHEET_MODES_HZ:
        envelope = strike(seconds, 0.004, 0.28 * (_SHEET_MODES_HZ[0] / hz) ** 0.3)
        sheet += rng.uniform(0.5, 1) * np.sin(phase_of(vary(rng, hz, 0.03) * wobble)) * envelope
    sheet = at_peak(sheet)
    return at_peak(faded(sheet + 0.4 * noise(rng, np.maximum(sheet - 0.15, 0), 900, 3500), 0.002, 0.3), -5)


def wood(rng: Generator) -> Signal:
    """Loose planks jump, and knock as they settle."""
    sound = silence(0.4)
    for plank in range(3):
        pitches_hz = np.multiply(_PLANK_MODES_HZ, rng.uniform(0.85, 1.35)).tolist()
        start, flight = 0.002 + 0.014 * plank, vary(rng, 0.075, 0.3)
        for bounce in range(5):
            knock = modes(rng, 0.1, pitches_hz, 0.012) + 0.2 * noise(
                rng, strike(0.1, 0.0003, 0.003), 500, 4000
            )
            add(sound, knock, start, -4 * bounce - 2 * plank)
            start, flight = start + flight, flight * vary(rng, 0.72, 0.15)
    return at_peak(faded(band(sound, 150, 7000), 0.001, 0.1), -4)


def concrete(rng: Generator) -> Signal:
    """The wall itself is still, but grit comes off it and trickles down."""
    seconds = 0.55
    sound = grains(rng, strike(seconds, 0.03, 0.15), 320, 1200, 6500)
    sound += 0.8 * noise(rng, strike(seconds, 0.003, 0.035), 500, 3500)
    return at_peak(faded(np.tanh(sound / 3), 0.002, 0.2), -7)


def wings(rng: Generator) -> Signal:
    """A few birds burst out of the leaves, and their beats slow as they get away."""
    seconds = 1.3
    sound = 0.5 * grains(rng, strike(seconds, 0.03, 0.12), 700, 1500, 7000)
    for start in (0, *rng.uniform(0.05, 0.3, 2)):
        beats_hz = vary(rng, 19, 0.2) * glide((1, 0.9, 0.7), len(sound))
        beats = np.sin(phase_of(beats_hz) / 2) ** 8 * np.exp(0.2 * wander(rng, len(sound), 12))
        add(sound, noise(rng, beats * strike(seconds, 0.07, 0.35), 250, 2600), start)
    return at_peak(faded(sound, 0.005, 0.4), -9)


MATERIALS = (fence, glass, metal, wood, concrete)
