"""Records: C structs, declared once, that Python fills and kernels use.

To Python a record is a `ctypes.Structure` whose pointer fields are plain addresses. To a kernel it
is a pointer, whose fields have the annotated types. This module does not import numba, so that a
game whose mixer is already compiled never does.
"""

from __future__ import annotations

import ctypes
import struct
import sys
from collections.abc import Callable
from typing import Annotated, Any, Generic, NamedTuple, TypeAlias, TypeVar, get_args, get_type_hints

T = TypeVar("T")
R = TypeVar("R", bound="Record")

f32: TypeAlias = Annotated[float, "f32"]
i16: TypeAlias = Annotated[int, "i16"]
i32: TypeAlias = Annotated[int, "i32"]
ulong: TypeAlias = Annotated[int, "ulong"]

SCALARS: dict[Any, Any] = {
    bool: ctypes.c_bool,
    int: ctypes.c_int64,
    float: ctypes.c_double,
    f32: ctypes.c_float,
    i16: ctypes.c_int16,
    i32: ctypes.c_int32,
    ulong: ctypes.c_ulong,
}


_CODES: dict[Any, str] = {ctypes.c_bool: "?", ctypes.c_int64: "q", ctypes.c_size_t: "Q", ctypes.c_double: "d"}


class Ptr(Generic[T]):
    """In a kernel, the address of the first of several `T`. It is false when null."""

    def __getitem__(self, index: int) -> T:
        raise NotImplementedError

    def __setitem__(self, index: int, value: T) -> None:
        raise NotImplementedError

    def __add__(self, count: int) -> Ptr[T]:
        raise NotImplementedError


class Null:
    """The type of `NULL`."""


#: The null pointer. Like a field annotated `Any`, it converts to every kind of pointer.
NULL: Any = Null()


class Record(ctypes.Structure):
    """The base of all records. Fields that are not given start as zero."""


class _Inline(NamedTuple):
    length: int | None


def embedded() -> Any:
    """Mark a field that holds the record itself, not its address."""
    return _Inline(None)


def array(length: int) -> Any:
    """Mark a `Ptr[T]` field that holds the `length` items themselves."""
    return _Inline(length)


def record(cls: type[R]) -> type[R]:
    """Lay out `cls` from its annotations, which must be strings."""
    scope = vars(sys.modules[cls.__module__])
    fields = []
    for name, annotation in cls.__annotations__.items():
        inline = vars(cls).get(name)
        if inline is None:
            # Anything but a scalar is a pointer, maybe to a record that is not defined yet.
            hint = scope.get(annotation) or {"bool": bool, "int": int, "float": float}.get(annotation)
            fields.append((name, SCALARS.get(hint, ctypes.c_size_t)))
            continue
        delattr(cls, name)
        hint = eval(annotation, scope)
        fields.append((name, hint if inline.length is None else stored_as(get_args(hint)[0]) * inline.length))
    cls._fields_ = fields
    return cls


def filler(cls: type[Record], last_field: str) -> Callable[..., None]:
    """Return `fill(record, 0, *numbers)`, which writes all fields up to `last_field` in one quick call."""
    layout, end = "=", 0
    for name, kind, *_ in cls._fields_:
        item, count = (kind._type_, kind._length_) if issubclass(kind, ctypes.Array) else (kind, 1)
        layout += f"{getattr(cls, name).offset - end}x{count}{_CODES[item]}"
        end = getattr(cls, name).offset + ctypes.sizeof(kind)
        if name == last_field:
            break
    return struct.Struct(layout).pack_into


def stored_as(item: Any) -> Any:
    """Return the ctypes type of the items behind a `Ptr[item]`."""
    return SCALARS.get(item, item)


def hints_of(declaration: Any) -> dict[str, Any]:
    return get_type_hints(declaration, include_extras=True)
