"""Why a node cannot run on the audio thread, and on which line."""

import dis
import re
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from akpy.graph.compiler.entries import RAISES
from akpy.graph.compiler.reach import Fingerprints, instructions
from akpy.graph.signatures import refusal
from akpy.model.errors import AkError
from akpy.native.linking import foreign_calls

_MATH = (
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "asinh", "acosh"),
    *("atanh", "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "pow", "sqrt", "cbrt", "hypot"),
    *("fmod", "erf", "erfc", "floor", "ceil", "trunc", "rint"),
    "_hypot",  # as numba calls it on Windows
)
#: All that a node may call. None of it allocates, locks or does I/O.
C_LIBRARY = frozenset({*_MATH, *(f"{name}f" for name in _MATH), "memcpy", "memmove", "memset"})

_RULE = "a node runs on the audio thread, so it may use only numbers, tuples, `math` and functions like it"

_ALLOCATING = ("BUILD_LIST", "BUILD_SET", "BUILD_MAP", "BUILD_CONST_KEY_MAP", "BUILD_STRING")

Place = tuple[str, int] | None


def refuse_foreign_calls(module: Any, function: Callable[..., Any]) -> None:
    """Look at all that the optimised module uses and does not define."""
    foreign = foreign_calls(module)
    if forbidden := sorted(foreign - C_LIBRARY - {RAISES}):
        reason = f"could allocate or take the GIL, as it calls {forbidden[0]}; {_RULE}"
        raise refusal(function, reason, _place_of(function, lambda each: each.argval in ("print", "random")))
    if RAISES in foreign:
        cure = (
            "return a safe value in place of `raise` or `assert`, clamp an index with `min` and `max`, "
            "and write `math.pow(x, float(i))` for a whole power that varies"
        )
        reason = f"could raise an exception, which the audio thread cannot take; {cure}"
        raise refusal(function, reason, _place_of(function, lambda each: each.opname == "RAISE_VARARGS"))


def compile_failure(function: Callable[..., Any], error: Exception) -> AkError:
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    reason = next((line for line in text.splitlines() if line.strip() and "Failed in" not in line), "")
    place = _named_place(function, text)
    if "NRT" in text:
        reason = "it would allocate memory"
        place = place or _place_of(function, lambda each: each.opname in _ALLOCATING)
    elif missing := re.search(r"name '(\w+)' is not defined", reason):
        place = _place_of(function, lambda each: each.argval == missing[1])
    return refusal(function, f"cannot be compiled ({reason.strip(' :.')}); {_RULE}", place)


def _reached(function: Callable[..., Any]) -> list[Callable[..., Any]]:
    fingerprints = Fingerprints()
    fingerprints.of(function)
    return list(fingerprints.functions)


def _place_of(function: Callable[..., Any], is_guilty: Callable[[dis.Instruction], bool]) -> Place:
    for each in _reached(function):
        for instruction in filter(is_guilty, instructions(each.__code__)):
            if instruction.positions and instruction.positions.lineno:
                return each.__code__.co_filename, instruction.positions.lineno
    return None


def _named_place(function: Callable[..., Any], text: str) -> Place:
    """numba names the innermost place first, by a relative path, and that may be in numba itself."""
    own = {PurePath(each.__code__.co_filename).name: each.__code__.co_filename for each in _reached(function)}
    places = ((PurePath(path).name, line) for path, line in re.findall(r'File "([^"]+)", line (\d+)', text))
    return next(((own[name], int(line)) for name, line in places if name in own), None)
