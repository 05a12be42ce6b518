"""Checks what a game passes."""

import difflib
import math
from collections.abc import Collection
from typing import Any

from akpy import AkError, GameObject

#: No time in the language is longer, so a longer frame could change nothing more.
_LONGEST_FRAME = 3600.0


def frame_time(dt: float) -> float:
    """Return the seconds that a frame counts for. A negative or NaN `dt` counts for none."""
    try:
        if 0 <= dt <= _LONGEST_FRAME:
            return dt
    except TypeError:
        raise AkError(f"dt must be a number of seconds, not {dt!r}") from None
    return _LONGEST_FRAME if dt > 0 else 0.0


def game_object(value: object) -> None:
    if not isinstance(value, GameObject):
        raise AkError(f"game_object must be what engine.game_object() returns, not {value!r}")


def callback(value: object, what: str) -> None:
    if value is not None and not callable(value):
        raise AkError(f"{what} must be a function of one argument, not {value!r}")


def number(value: Any, what: str) -> float:
    try:
        if math.isfinite(value):
            return float(value)
    except (TypeError, OverflowError):
        pass
    raise AkError(f"{what} must be a finite number, not {value!r}")


def intensity_range(value: Any) -> tuple[float, float]:
    try:
        low, high = value
        if 0 <= low <= high <= 100:
            return float(low), float(high)
    except (TypeError, ValueError):
        pass
    raise AkError(f"intensity_clamp must be a pair (low, high) with 0 <= low <= high <= 100, not {value!r}")


def name(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise AkError(f"the {what} must be a name, not {value!r}")
    return value


def one_of(value: str, known: Collection[str], what: str) -> str:
    """Return the known name that `value` is, in any letter case."""
    if name(value, what) in known:
        return value
    spellings = {candidate.lower(): candidate for candidate in known}
    if value.lower() in spellings:
        return spellings[value.lower()]
    guesses = difflib.get_close_matches(value.lower(), spellings, n=1)
    cure = (
        f"did you mean {spellings[guesses[0]]!r}?" if guesses else f"use one of {', '.join(map(repr, known))}"
    )
    raise AkError(f"unknown {what} {value!r}; {cure}")
