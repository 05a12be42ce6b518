"""All that a node's function reaches: its helpers, and the constants that are compiled into it."""

import dis
import enum
import inspect
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

#: numba has its own versions of what it supports from these.
_LIBRARIES = sys.stdlib_module_names | {"numpy", "numba"}


class Recursion(Exception):
    """Carries a function that calls itself."""


def own_function(value: Any) -> FunctionType | None:
    """Return the Python function behind `value`, if it is one that has to be compiled with the node."""
    if type(value).__module__.startswith("numba."):
        value = getattr(value, "py_func", None)
    return value if inspect.isfunction(value) and not _is_library(value.__module__) else None


def own_members(value: Any, function: Callable[..., Any]) -> dict[str, Any] | None:
    """Return what `function` may take from `value`, if that is a module of the game's."""
    if not isinstance(value, ModuleType) or _is_library(value.__name__):
        return None
    names = (each.argval for each in instructions(function.__code__) if each.opname in _ATTRIBUTE_LOADS)
    return {name: vars(value)[name] for name in names if name in vars(value)}


_ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")


def _is_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions(constant)


def used_globals(function: Callable[..., Any]) -> dict[str, Any]:
    names = (each.argval for each in instructions(function.__code__) if each.opname == "LOAD_GLOBAL")
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


class Fingerprints:
    """Describes functions so that any edit which changes their meaning changes the description.

    It goes by byte code, which a frozen program has too, and which a comment does not change.
    """

    def __init__(self) -> None:
        self.functions: dict[Callable[..., Any], str | None] = {}

    def of(self, function: Callable[..., Any]) -> str:
        if function not in self.functions:
            self.functions[function] = None
            cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
            parts = (function.__code__, function.__defaults__, cells, tuple(used_globals(function).items()))
            self.functions[function] = self._describe(parts, function)
        if (description := self.functions[function]) is None:
            raise Recursion(function)
        return description

    def _describe(self, value: Any, user: Callable[..., Any], modules: tuple[Any, ...] = ()) -> str:
        if helper := own_function(value):
            return self.of(helper)
        if isinstance(value, CodeType):
            names = value.co_names, value.co_varnames, value.co_freevars
            # Constants stand where they are used, which leaves out the docstring, as a packager may do.
            steps = tuple(
                (each.opname, value.co_consts[each.arg or 0] if each.opcode in dis.hasconst else each.arg)
                for each in dis.get_instructions(value)
                if each.opname != "NOP"
            )
            return self._describe((steps, names), user)
        if isinstance(value, tuple):
            items = ",".join(self._describe(each, user, modules) for each in value)
            return f"{getattr(value, '_fields', '')}({items})"
        if isinstance(value, frozenset):
            return str(sorted(map(repr, value)))
        if isinstance(value, np.ndarray):
            return f"{value.dtype}{value.shape}{value.tobytes().hex()}"
        if isinstance(value, int | float | complex | str | bytes | np.generic | enum.Enum | None):
            return repr(value)
        if isinstance(value, ModuleType):
            members = None if value in modules else own_members(value, user)
            return value.__name__ + self._describe(tuple((members or {}).items()), user, (*modules, value))
        if isinstance(value, enum.EnumType):
            return repr(dict(value.__members__))
        fields = [getattr(value, name, None) for name in ("_fields", "_field_defaults", "__annotations__")]
        return f"{getattr(value, '__module__', '')}.{getattr(value, '__name__', type(value))}{fields}"
