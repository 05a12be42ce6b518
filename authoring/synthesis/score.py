"""The instruments of the shockwave's score, which is in D minor at 80 bpm: a bar of 3 s, a loop of 6 s."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from authoring.synthesis.signals import (
    Signal,
    add,
    at_peak,
    at_rms,
    band,
    clock,
    faded,
    glide,
    grains,
    in_room,
    modes,
    noise,
    phase_of,
    ring,
    silence,
    strike,
    vary,
    wander,
)

#: As MIDI notes. All lie over the drone's D, and the last is the major chord of safety.
CHORDS = {
    "d_minor": (50, 57, 64, 65),
    "b_flat": (46, 57, 62, 65),
    "g_minor": (43, 58, 62, 69),
    "d_major": (50, 57, 64, 66),
}
BELLS = {"a4": 69, "d5": 74, "e5": 76, "f5": 77, "f_sharp5": 78, "a5": 81}

#: What lasts through a loop goes on for this long into the next, where it fades as that one's own rises.
_LOOP, _OVERLAP = 6.0, 1.5

#: A struck bar's modes: the ratio to its pitch, the level, and the decay in seconds.
_BELL_MODES = ((1, 1.0, 0.5), (2, 0.22, 0.3), (3.01, 0.1, 0.16), (4.2, 0.07, 0.07), (5.43, 0.03, 0.04))


def drone(rng: Generator) -> Signal:
    """Each partial has a whole number of cycles in a loop, so that it is in phase with the next loop's."""
    time = clock(_LOOP + _OVERLAP)
    sound = np.zeros_like(time)
    for harmonic, level in enumerate((0.55, 1, 0.5, 0.42, 0.1, 0.2, 0.04, 0.08, 0.04), 1):
        cycles = round(_LOOP * _hertz(26)) * harmonic
        for beats, share in ((0, 1.0), (1 + harmonic % 3, 0.35)):
            sound += level * share * np.sin(2 * np.pi * ((cycles + beats) * time / _LOOP + rng.random()))
    return at_peak(faded(sound, _OVERLAP, _OVERLAP), -12)


def chord(notes: Sequence[int], rng: Generator) -> Signal:
    """Soft strings: three players to a note, each a little out of tune, and brightest halfway."""
    time = clock(_LOOP + _OVERLAP)
    corner_hz = glide((450, 800, 950, 750, 400), len(time))
    sound = np.zeros_like(time)
    for note in notes:
        for cents in (-6, 0, 7):
            hz = _hertz(note + cents / 100)
            phase = phase_of(hz * (1 + 0.0012 * wander(rng, len(time), 3))) + rng.uniform(0, 2 * np.pi)
            bow = 1 + 0.15 * wander(rng, len(time), 0.7)
            for harmonic in range(1, int(2600 / hz) + 1):
                sound += bow * np.sin(harmonic * phase) / harmonic / (1 + (harmonic * hz / corner_hz) ** 3)
    return at_peak(faded(sound, 0.6 * _OVERLAP, _OVERLAP), -12)


def bell(note: int, rng: Generator) -> Signal:
    sound = silence(2.6)
    for ratio, level, decay in _BELL_MODES:
        # Two modes that are nearly one make it shimmer.
        for offset_hz, share in ((0.0, 1.0), (vary(rng, 1.3, 0.3), 0.3)):
            sound += level * share * ring(2.6, ratio * _hertz(note) + offset_hz, decay)
    return at_peak(faded(sound, 0.004, 0.9), -12)


def pulse(rng: Generator) -> Signal:
    """A heartbeat on a slack drum. Its second stroke is a sixteenth after the first."""
    sound = silence(0.7)
    for start, note, db in ((0.0, 38, 0), (0.1875, 33, -5)):
        stroke = ring(0.5, 1.3 * _hertz(note), 0.07, -0.09) + 0.3 * ring(0.5, 2.7 * _hertz(note), 0.035)
        stroke += 0.1 * noise(rng, strike(0.5, 0.002, 0.015), 150, 900)
        add(sound, faded(stroke, 0.004, 0.1), start, db)
    return at_peak(faded(band(np.tanh(1.5 * sound), 30, 3000), 0.002, 0.1), -8)


def swell(rng: Generator) -> Signal:
    """One bar of air being drawn in. It breaks off just before the blast, which is the louder for it."""
    time = clock(2.92)
    rise = time / time[-1]
    sound = np.zeros_like(time)
    for low_hz, level, lateness in ((60, 0.8, 1.6), (220, 0.6, 2.4), (700, 0.4, 3.6), (1900, 0.22, 6.0)):
        sound += noise(rng, level * rise**lateness, low_hz, 3 * low_hz)
    # A fifth that slides up a tone into the key, and trembles ever faster.
    tremble = 1 + 0.3 * rise * np.sin(phase_of(4 + 14 * rise**2))
    for note, level in ((50, 1.0), (57, 0.8), (62, 0.7), (69, 0.45), (74, 0.25)):
        phase = phase_of(_hertz(note) * 2 ** ((rise**2 - 1) / 6))
        sound += level * tremble * rise**1.8 * (np.sin(phase) + 0.4 * rise * np.sin(2 * phase))
    return at_peak(faded(sound, 0.2, 0.06), -8)


def blast(rng: Generator) -> Signal:
    """A crack, a boom that falls to the drone's D, a roar that darkens, and steel left ringing."""
    seconds = 3.6
    time = clock(seconds)
    boom = np.sin(phase_of(_hertz(26) * (1 + 2.4 * np.exp(-time / 0.09)))) * strike(seconds, 0.003, 0.5)
    roar = silence(seconds)
    for low_hz, level, decay in ((40, 0.5, 0.7), (140, 0.45, 0.42), (500, 0.35, 0.2), (1800, 0.28, 0.07)):
        roar += level * noise(rng, strike(seconds, 0.002, decay), low_hz, 4 * low_hz)
    roar *= 1 + 0.25 * wander(rng, len(time), 11)
    sound = np.tanh(1.1 * (boom + roar))
    add(sound, sound.copy() * np.exp(-time / 0.15), vary(rng, 0.375, 0.1), -15)
    steel = [_hertz(note) for note in (50, 57, 62, 68, 77, 81)]
    add(sound, modes(rng, seconds, steel, 0.9), db=-13)
    add(sound, grains(rng, strike(2.8, 0.25, 0.4), 120, 900, 6000), 0.2, -35)
    return at_peak(faded(band(in_room(rng, sound, 0.3, -12), 24, 9000), 0.002, 1.2), -2)


def toll(rng: Generator) -> Signal:
    """A great bell on D, with the semitone and the tritone above it."""
    sound = silence(4.0)
    for note, level in ((38, 0.8), (50, 1.0), (51, 0.5), (56, 0.6), (62, 0.5), (65, 0.4), (75, 0.2)):
        for ratio, share, decay in _BELL_MODES:
            sound += level * share * ring(4.0, vary(rng, ratio, 0.002) * _hertz(note), 2.2 * decay)
    return at_peak(faded(band(at_rms(sound), 40, 3400), 0.006, 1.5), -8)


def _hertz(note: float) -> float:
    return float(440 * 2 ** ((note - 69) / 12))
