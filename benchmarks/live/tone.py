"""A signal in which no fault can hide: every voice has one frequency, so their sum is one sine."""

import numpy as np
from numpy.typing import NDArray

from benchmarks.projects import RATE

#: It has no factor in common with the rate, so a block that is lost or repeated breaks the phase.
HERTZ = 437

#: A twentieth of one voice's level.
_LEAST_FAULT = 1e-4
_ONE_GLITCH_SECONDS = 0.1


def sine(rate: int = RATE) -> NDArray[np.float64]:
    """Return a second, which loops."""
    return np.sin(2 * np.pi * HERTZ * np.arange(rate) / rate)


def glitches(samples: NDArray[np.float32]) -> list[float]:
    """Return the seconds at which a sample does not follow from the two before it, as a sine's does."""
    weight, found, last = 2 * np.cos(2 * np.pi * HERTZ / RATE), [], -np.inf
    for start in range(0, len(samples), RATE):
        piece = samples[start : start + RATE + 2]
        is_sound = (np.abs(piece[2:] - weight * piece[1:-1] + piece[:-2]) < _LEAST_FAULT).all(axis=1)
        for seconds in ((start + 2 + np.flatnonzero(~is_sound)) / RATE).tolist():
            if seconds - last > _ONE_GLITCH_SECONDS:
                found.append(seconds)
            last = seconds
    return found
