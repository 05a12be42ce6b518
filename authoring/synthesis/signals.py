"""Building blocks: time, envelopes, noise and resonances, all mono at `RATE`."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.interpolate import PchipInterpolator
from scipy.signal import butter, fftconvolve, sosfilt

RATE = 48_000

Signal = NDArray[np.float64]


def seeded(name: str) -> Generator:
    """Give each name its own random stream, so that adding a sound changes no other."""
    return np.random.default_rng(zlib.crc32(name.encode()))


def vary(rng: Generator, value: float, share: float) -> float:
    return value * rng.uniform(1 - share, 1 + share)


def gain(db: float) -> float:
    return float(10 ** (db / 20))


def frames(seconds: float) -> int:
    """Round to whole milliseconds, which are whole frames at 32 kHz too."""
    return round(seconds * 1000) * RATE // 1000


def clock(seconds: float) -> Signal:
    return np.arange(frames(seconds), dtype=np.float64) / RATE


def silence(seconds: float) -> Signal:
    return np.zeros(frames(seconds))


def rms(signal: Signal) -> float:
    return float(np.sqrt(np.mean(signal**2)))


def at_rms(signal: Signal, db: float = 0.0) -> Signal:
    return signal * (gain(db) / rms(signal))


def at_peak(signal: Signal, db: float = 0.0) -> Signal:
    return signal * (gain(db) / float(np.abs(signal).max()))


def add(mix: Signal, part: Signal, seconds: float = 0.0, db: float = 0.0) -> None:
    """Mix `part` in from `seconds` on, dropping what does not fit."""
    room = mix[round(seconds * RATE) :][: len(part)]
    room += gain(db) * part[: len(room)]


def glide(values: Sequence[float], count: int) -> Signal:
    """Pass smoothly through evenly spaced values, without overshoot."""
    curve = PchipInterpolator(np.linspace(0, 1, len(values)), values)
    return np.asarray(curve(np.linspace(0, 1, count)))


def strike(seconds: float, rise: float, decay: float) -> Signal:
    """An envelope that swells for `rise` and then dies away with the time constant `decay`."""
    time = clock(seconds)
    swell = np.sin(np.pi / 2 * np.minimum(time / rise, 1)) ** 2
    return np.asarray(swell * np.exp(-np.maximum(time - rise, 0) / decay))


def faded(signal: Signal, rise: float, fall: float) -> Signal:
    time = np.arange(len(signal)) / RATE
    ramp = np.minimum(np.minimum(time / rise, time[::-1] / fall), 1)
    return np.asarray(signal * np.sin(np.pi / 2 * ramp) ** 2)


def wander(rng: Generator, count: int, hz: float) -> Signal:
    """A random drift of unit deviation, up to about `hz` fast. It loops."""
    spectrum = np.fft.rfft(rng.standard_normal(count))
    spectrum[0] = 0
    slowest = RATE / count
    spectrum /= 1 + (np.fft.rfftfreq(count, 1 / RATE) / max(hz, slowest)) ** 4
    return at_rms(np.fft.irfft(spectrum, count))


def phase_of(hz: Signal) -> Signal:
    return 2 * np.pi * np.cumsum(hz) / RATE


def band(signal: Signal, low_hz: float, high_hz: float) -> Signal:
    return np.asarray(sosfilt(butter(2, (low_hz, high_hz), "bandpass", fs=RATE, output="sos"), signal))


def noise(rng: Generator, envelope: Signal, low_hz: float, high_hz: float) -> Signal:
    """A band of noise whose RMS follows `envelope`."""
    return envelope * at_rms(band(rng.standard_normal(len(envelope)), low_hz, high_hz))


def grains(rng: Generator, envelope: Signal, per_second: float, low_hz: float, high_hz: float) -> Signal:
    """Crackle, as of grit or stalks: many faint ticks and a few loud ones."""
    count = len(envelope)
    ticks = (rng.random(count) < per_second / RATE) * rng.lognormal(0, 0.7, count)
    bursts = fftconvolve(np.minimum(ticks, 4), strike(0.004, 0.0001, 0.0006))[:count]
    return envelope * at_rms(band(bursts * rng.standard_normal(count), low_hz, high_hz))


def ring(seconds: float, hz: float, decay: float, bend: float = 0.0) -> Signal:
    """One struck mode. Its pitch moves by the share `bend` in each `decay`, for three of them."""
    time = clock(seconds)
    pitch = hz * (1 + bend * np.minimum(time / decay, 3))
    return np.asarray(np.sin(phase_of(pitch)) * np.exp(-time / decay))


def modes(rng: Generator, seconds: float, pitches_hz: Sequence[float], decay: float) -> Signal:
    """A struck body. `decay` is that of the first mode; higher ones die sooner."""
    body = silence(seconds)
    for hz in pitches_hz:
        shortening = (pitches_hz[0] / hz) ** 0.5
        body += rng.uniform(0.4, 1) * ring(seconds, vary(rng, hz, 0.02), decay * shortening)
    return at_peak(body)


def in_room(rng: Generator, signal: Signal, decay: float, wet_db: float) -> Signal:
    """Add a dull, diffuse tail, within the signal's own length."""
    response = noise(rng, strike(7 * decay, 0.012, decay), 150, 4500)
    tail = fftconvolve(signal, response)[: len(signal)]
    return signal + at_rms(tail, wet_db) * rms(signal)


def opened_at_zero(loop: Signal) -> Signal:
    """Turn a loop so that its seam lies where the wave rests at zero, and it can start from silence."""
    seam = int(np.argmin(np.abs(loop) + np.abs(np.roll(loop, 1))))
    turned = np.roll(loop, -seam)
    turned[[0, -1]] = 0
    return turned
