"""Loudness as in ITU-R BS.1770-4: the mixer's weighting filter, and the sums over its results."""

import math
from collections import deque
from collections.abc import Iterable

import numpy as np

from akpy.engine.routing import AZIMUTHS
from akpy.mixer.taps import Weighting

#: The mixer reports steps of 100 ms.
_MOMENTARY_STEPS, _SHORT_TERM_STEPS = 4, 30

_ABSOLUTE_GATE, _RELATIVE_GATE = -70.0, -10.0

#: Blocks are kept in bins of loudness, so that a run of days takes no more memory than a short one.
_BINS_PER_LU, _BINS = 100, 9_000


def set_up(weighting: Weighting, sample_rate: float, channels: int) -> None:
    """The standard gives coefficients for 48 kHz only. These are the analogue filters that they come from."""
    k, q, high = math.tan(math.pi * 1681.974450955533 / sample_rate), 0.7071752369554196, 1.584864701130855
    band, scale = high**0.4996667741545416 * k / q, 1 + k / q + k * k
    shelf = high + band + k * k, 2 * (k * k - high), high - band + k * k, 2 * (k * k - 1), 1 - k / q + k * k
    coefficients = [each / scale for each in shelf]
    k, q = math.tan(math.pi * 38.13547087602444 / sample_rate), 0.5003270373238773
    scale = 1 + k / q + k * k
    coefficients += 1.0, -2.0, 1.0, 2 * (k * k - 1) / scale, (1 - k / q + k * k) / scale
    weighting.coefficients = tuple(coefficients)  # type: ignore[assignment]
    for output, azimuth in AZIMUTHS[channels].items():
        weighting.weights[output] = 1.41 if 60 <= abs(azimuth) <= 120 else 1.0
    weighting.step = round(sample_rate / 10)


def lufs(power: float) -> float:
    return -0.691 + 10 * math.log10(power) if power > 0 else -math.inf


class Loudness:
    """All three are in LUFS, and -inf for silence."""

    def __init__(self) -> None:
        self._steps: deque[float] = deque(maxlen=_SHORT_TERM_STEPS)
        self._counts, self._powers = np.zeros(_BINS), np.zeros(_BINS)

    def add(self, powers: Iterable[float]) -> None:
        for power in powers:
            self._steps.append(float(power))
            block = self._mean(_MOMENTARY_STEPS)
            if len(self._steps) >= _MOMENTARY_STEPS and _ABSOLUTE_GATE < lufs(block) < math.inf:
                index = min(_bin_of(lufs(block)), _BINS - 1)
                self._counts[index] += 1
                self._powers[index] += block

    @property
    def momentary(self) -> float:
        return lufs(self._mean(_MOMENTARY_STEPS))

    @property
    def short_term(self) -> float:
        return lufs(self._mean(_SHORT_TERM_STEPS))

    @property
    def integrated(self) -> float:
        if not self._counts.any():
            return -math.inf
        gate = lufs(self._powers.sum() / self._counts.sum()) + _RELATIVE_GATE
        first = min(max(_bin_of(gate), 0), _BINS - 1)
        return lufs(self._powers[first:].sum() / self._counts[first:].sum())

    def _mean(self, steps: int) -> float:
        return sum(list(self._steps)[-steps:]) / steps


def _bin_of(loudness: float) -> int:
    return int((loudness - _ABSOLUTE_GATE) * _BINS_PER_LU)
