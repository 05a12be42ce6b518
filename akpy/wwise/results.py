"""Turns what goes wrong in a call into a result code and a line in the log."""

import logging
import math
from typing import Any

from akpy.engine import arguments
from akpy.engine.catalog import UnknownNameError
from akpy.model.curves import Fade, Shape
from akpy.model.errors import AkError
from akpy.wwise.constants import AKRESULT

logger = logging.getLogger("akpy.wwise")

#: A game may pass anything, so Python's own complaints about arguments count too.
FAULTS = AkError, TypeError, ValueError, OverflowError


class Refusal(AkError):
    """A fault with a code of its own. One that a correct game meets as well has a lower `level`."""

    def __init__(self, result: AKRESULT, reason: str, level: int = logging.ERROR) -> None:
        super().__init__(reason)
        self.result, self.level = result, level


def result_of(call: str, error: Exception) -> AKRESULT:
    """Log why `call` failed, and return its code."""
    result, level = AKRESULT.AK_InvalidParameter, logging.ERROR
    if isinstance(error, Refusal):
        result, level = error.result, error.level
    elif isinstance(error, UnknownNameError):
        result = AKRESULT.AK_IDNotFound
    logger.log(level, "%s: %s: %s", call, result.name, error)
    return result


def finite(value: Any) -> float:
    if not math.isfinite(value):
        raise Refusal(AKRESULT.AK_InvalidFloatValue, f"give a finite number, not {value!r}")
    return float(value)


def fade_of(ms: float, curve: int) -> Fade:
    if curve not in range(Shape.CONSTANT):
        raise AkError(f"the curve of a fade must be an AkCurveInterpolation from 0 to 8, not {curve!r}")
    return Fade(arguments.number(ms, "the duration, in ms,", 0) / 1000, Shape(curve))


def first(things: Any, count: int | None) -> list[Any]:
    """Return what an array and its count stand for. Without a count, that is all of it."""
    listed = [] if things is None else list(things)
    return listed if count is None else listed[: arguments.whole_number(count, "the count", 0, len(listed))]
