"""Checks the numbers that a game passes, so that no bad one gets near the mixer."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from akpy.engine.tracks import NO_FADE
from akpy.model.curves import Fade
from akpy.model.errors import AkError

_LAST_FRAME = 2**52
_FARTHEST = 1e12

#: A slider that has gone up by 0.05 twenty times stands at 1.0000000000000002.
_ROUNDING = 1e-12


def number(value: Any, what: str, low: float = -math.inf, high: float = math.inf) -> float:
    if type(value) is float and low < value < high:
        return value
    try:
        is_finite = math.isfinite(value)
    except (TypeError, OverflowError):
        is_finite = False
    if not is_finite:
        raise AkError(f"{what} must be a finite number, not {value!r}")
    if not low - _ROUNDING <= value <= high + _ROUNDING:
        limits = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise AkError(f"{what} must be {limits}, not {value!r}")
    return float(min(max(value, low), high))


def whole_number(value: Any, what: str, low: int, high: int) -> int:
    number(value, what, low, high)
    if value % 1:
        raise AkError(f"{what} must be a whole number, not {value!r}")
    return int(value)


def flag(value: Any, what: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise AkError(f"{what} must be True or False, not {value!r}")
    return bool(value)


def fade(seconds: Any, what: str) -> Fade:
    if type(seconds) is float and not seconds:
        return NO_FADE
    return Fade(seconds) if (seconds := number(seconds, f"{what}, in seconds,", 0)) else NO_FADE


def frame(value: Any) -> int:
    if type(value) is int and 0 <= value <= _LAST_FRAME:
        return value
    return min(max(round(number(value, "at, a frame,")), 0), _LAST_FRAME)


def position(value: Sequence[float], what: str = "a position") -> tuple[float, float, float]:
    """Return x, y and z, of which z may be left out."""
    if type(value) is tuple and len(value) == 3:
        x, y, z = value
        if type(x) is type(y) is type(z) is float and abs(x) + abs(y) + abs(z) <= _FARTHEST:
            return value
    try:
        coordinates = list(value)
    except TypeError:
        coordinates = []
    if len(coordinates) not in (2, 3):
        raise AkError(f"{what} must be (x, y, z) or (x, y), not {value!r}")
    x, y, z, *_ = (
        number(coordinate, "a coordinate", -_FARTHEST, _FARTHEST) for coordinate in (*coordinates, 0.0)
    )
    return x, y, z


def rows(value: Any, count: int, what: str) -> NDArray[np.float64]:
    """Return a copy of `count` positions, with three columns."""
    try:
        given = np.array(value, np.float64).reshape(-1, 3) if not count else np.array(value, np.float64)
    except (TypeError, ValueError, OverflowError):
        raise AkError(f"{what} must be an array of numbers, with a row for each object") from None
    if given.shape not in ((count, 2), (count, 3)):
        raise AkError(f"{what} must have the shape ({count}, 3) or ({count}, 2), not {given.shape}")
    if count and not np.abs(given).max() <= _FARTHEST:
        row = np.flatnonzero(~(np.abs(given) <= _FARTHEST).all(axis=1))[0]
        raise AkError(f"row {row} of {what} is {given[row].tolist()}; use finite numbers up to {_FARTHEST:g}")
    return given if given.size == 3 * count else np.column_stack([given, np.zeros(count)])
