"""The audio of a `tone`."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from akpy.bank.media import Flaws
from akpy.model.ids import get_id
from akpy.model.media import MAX_RATE, Media, MediaInfo
from akpy.model.modulators import Wave
from akpy.model.objects import Colour, Sweep, Tone

#: Coloured noise has nothing below this, where it would only use up headroom.
_LOWEST_NOISE_HZ = 20.0

_TABLES_PER_OCTAVE = 4


def synthesise(tone: Tone) -> tuple[Media, Flaws]:
    """The whole cycles are the audio's own loop.

    So that they fill whole frames, the frequency is bent by at most half a frame over the tone's length.
    """
    frames = max(round(tone.seconds * MAX_RATE), 1)
    loop = flaw = None
    if tone.wave is Wave.RANDOM:
        samples = _noise(tone, frames)
    else:
        is_steady = tone.end_frequency in (None, tone.frequency)
        samples, loop_frames = _steady(tone, frames) if is_steady else _swept(tone, frames)
        if loop_frames:
            loop = 0, loop_frames
        else:
            flaw = "the tone is shorter than one cycle"
    info = MediaInfo(MAX_RATE, frames, ("FC",), loop=loop)
    return Media(info, samples.astype(np.float32)[np.newaxis]), Flaws(loop=flaw)


def _noise(tone: Tone, frames: int) -> NDArray[np.float64]:
    """It is coloured as one period of a repeating signal, so its end runs on into its start."""
    # Any change to this text changes the samples of every project's noise.
    seed = f"Tone(wave=<Wave.RANDOM: 'random'>, frequency={tone.frequency!r}, seconds={tone.seconds!r})"
    samples = np.random.default_rng(get_id(seed)).uniform(-1, 1, frames)
    if tone.colour is Colour.WHITE:
        return samples
    hertz = np.fft.rfftfreq(frames, 1 / MAX_RATE)
    slope = np.maximum(hertz, _LOWEST_NOISE_HZ) ** (-0.5 if tone.colour is Colour.PINK else -1.0)
    samples = np.fft.irfft(np.fft.rfft(samples) * slope * (hertz >= _LOWEST_NOISE_HZ), frames)
    return samples / (float(np.abs(samples).max()) or 1.0)


def _steady(tone: Tone, frames: int) -> tuple[NDArray[np.float64], int]:
    """Return the samples, and the frames of their whole cycles."""
    whole = math.floor((frames + 0.49) * tone.frequency / MAX_RATE)
    period = round(max(whole, 1) * MAX_RATE / tone.frequency)
    common = math.gcd(max(whole, 1), period)
    cycles, length = max(whole, 1) // common, period // common
    # Only the harmonics below half the rate, so that none folds back.
    samples = _cycles(tone, cycles, length, (length - 1) // (2 * cycles))
    return np.resize(_within_full_scale(samples), frames), period if whole else 0


def _swept(tone: Tone, frames: int) -> tuple[NDArray[np.float64], int]:
    """As `_steady`. It fades between tables of one cycle, each with as many harmonics as fit."""
    spaced = np.geomspace if tone.sweep is Sweep.OCTAVES else np.linspace
    steps = spaced(tone.frequency, tone.end_frequency or tone.frequency, frames) / MAX_RATE
    phases = np.concatenate([[0.0], np.cumsum(steps)])
    whole = math.floor(phases[-1] + 0.49 * steps[-1])
    loop_frames = int(np.abs(phases - whole).argmin())
    phases = phases[:-1] * (whole / phases[loop_frames] if whole else 1.0) % 1.0

    places = np.maximum(_TABLES_PER_OCTAVE * np.log2(0.5 / steps) - 1, 0.0)
    samples = np.zeros(frames)
    for place in range(math.floor(places.min()), math.ceil(places.max()) + 1):
        harmonics = math.floor(2 ** (place / _TABLES_PER_OCTAVE))
        length = max(32 << harmonics.bit_length(), 4096)
        table = np.resize(_cycles(tone, 1, length, harmonics), length + 1)
        near = np.flatnonzero((places > place - 1) & (places < place + 1))
        wave = np.interp(phases[near] * length, np.arange(length + 1), table)
        samples[near] += wave * (1 - np.abs(places[near] - place))
    return _within_full_scale(samples), loop_frames


def _cycles(tone: Tone, cycles: int, frames: int, harmonic_count: int) -> NDArray[np.float64]:
    harmonics = np.arange(1, harmonic_count + 1)
    spectrum = np.zeros(frames // 2 + 1, complex)
    spectrum[harmonics * cycles] = -0.5j * frames * _amplitudes(tone, harmonics)
    return np.fft.irfft(spectrum, frames)


def _within_full_scale(samples: NDArray[np.float64]) -> NDArray[np.float64]:
    """A band-limited edge overshoots."""
    return samples / max(float(np.abs(samples).max()), 1.0)


def _amplitudes(tone: Tone, harmonics: NDArray[Any]) -> NDArray[Any]:
    """The sine series of each wave, so that all start at zero. An uneven pulse starts on its rising edge."""
    wave, is_odd = tone.wave, harmonics % 2
    match wave:
        case Wave.SQUARE if tone.pulse_width != 0.5:
            return np.asarray(
                (1 - np.exp(-2j * np.pi * harmonics * tone.pulse_width)) * 2 / (np.pi * harmonics)
            )
        case Wave.TRIANGLE:
            amplitudes = is_odd * (-1) ** (harmonics // 2) * 8 / (np.pi * harmonics) ** 2
        case Wave.SQUARE:
            amplitudes = is_odd * 4 / (np.pi * harmonics)
        case Wave.SAW_UP | Wave.SAW_DOWN:
            amplitudes = (2 * is_odd - 1) * (2 if wave is Wave.SAW_UP else -2) / (np.pi * harmonics)
        case _:
            amplitudes = harmonics == 1
    return np.asarray(amplitudes, np.float64)
