"""Small recordings, and what the finder makes of them."""

import numpy as np
import soundfile
from scipy.signal import lfilter

from akpy.profiler.glitches import Recording, scan

RATE = 48_000


def tone(hertz=440, seconds=2, level=0.5, rate=RATE):
    return level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def wind(seconds=2, seed=0, rate=RATE):
    noise = np.random.default_rng(seed).normal(size=round(seconds * rate))
    return lfilter([0.002], [1, -1.6, 0.64], noise)


def spans_in(path, **options):
    with Recording(path) as recording:
        return [(glitch.kind, glitch.frame, glitch.frames) for glitch in scan(recording, **options)]


def found(folder, samples, subtype="FLOAT", rate=RATE, **options):
    soundfile.write(folder / "take.wav", samples, rate, subtype)
    return spans_in(folder / "take.wav", **options)


def with_every_kind():
    samples = np.column_stack([wind(3, 1), wind(3, 2)])
    samples[24_000:24_256, 1] = 0
    samples[48_000] += 0.2
    samples[72_000:72_512] = samples[71_488:72_000]
    samples[96_000:96_003] = 1.5
    return samples
