"""Frozen attrs classes as compact JSON and back, guided and checked by their annotations.

A field is stored under its name, and left out while it has its default. A new field with a default
therefore leaves old banks readable, but the names and defaults of existing fields, the values of
enums and `TAGS` are part of the file format for good.
"""

import json
import math
from collections.abc import Callable
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Generic, NamedTuple, TypeVar, cast, get_args, get_origin

import attrs

from akpy.bank.faults import Damage
from akpy.model import events, graphs, modulators, music, objects

T = TypeVar("T")

#: What stands under the key "$" to tell the members of a union apart.
TAGS: dict[type, str] = {
    objects.Sound: "sound",
    objects.RandomContainer: "random",
    objects.SequenceContainer: "sequence",
    objects.SwitchContainer: "switch",
    objects.BlendContainer: "blend",
    objects.Group: "group",
    objects.Silence: "silence",
    music.Segment: "segment",
    music.MusicTrack: "music_track",
    music.Playlist: "playlist",
    music.MusicSwitch: "music_switch",
    graphs.Graph: "graph",
    graphs.Constant: "constant",
    graphs.Wire: "wire",
    events.Play: "play",
    events.Control: "control",
    events.SetSwitch: "set_switch",
    events.SetState: "set_state",
    events.SetParameter: "set_parameter",
    events.ResetParameter: "reset_parameter",
    events.Seek: "seek",
    events.SetProperty: "set_property",
    events.Bypass: "bypass",
    events.PostEvent: "post_event",
    events.ResetPlaylist: "reset_playlist",
    events.PostTrigger: "post_trigger",
    modulators.Lfo: "lfo",
    modulators.Envelope: "envelope",
    modulators.Timer: "timer",
}


_encode = json.JSONEncoder(separators=(",", ":"), sort_keys=True, allow_nan=False).encode


def dumps(value: object) -> bytes:
    return _encode(_converter(cast(Any, type(value))).write(value)).encode("ascii")


def loads(cls: type[T], data: bytes) -> T:
    return _loads(cls, _converter(cast(Any, cls)), data)


class Versions(Generic[T]):
    """`dumps` or `loads` for one record after another, whose lists mostly keep their items.

    An item that the last version had is not converted again, and is loaded as the identical object.
    """

    def __init__(self, cls: type[T]) -> None:
        self._cls = cls
        self._last: dict[Any, Any] = {}
        self._next: dict[Any, Any] = {}
        self._dumped: tuple[T | None, bytes] = None, b""
        self._converter = _record(cls, self._field)

    def dumps(self, value: T) -> bytes:
        if value is not self._dumped[0]:
            self._last, self._next = self._next, {}
            self._dumped = value, _encode(self._converter.write(value)).encode("ascii")
        return self._dumped[1]

    def loads(self, data: bytes) -> T:
        self._last, self._next = self._next, {}
        return _loads(self._cls, self._converter, data)

    def _field(self, annotation: Any) -> "_Converter":
        if get_origin(annotation) is not tuple or get_args(annotation)[-1] is not ...:
            return _converter(annotation)
        inner = _converter(get_args(annotation)[0])

        def write(item: Any) -> Any:
            # The item is kept too, or its ID could go to another.
            known = self._next[id(item)] = self._last.get(id(item)) or (inner.write(item), item)
            return known[0]

        def read(plain: Any) -> Any:
            key = inner, repr(plain)
            item = self._next[key] = self._last.get(key) or inner.read(plain)
            return item

        return _list(_Converter(write, read))


def _loads(cls: type[T], converter: "_Converter", data: bytes) -> T:
    try:
        plain = json.loads(data.decode("ascii"))
    except (ValueError, RecursionError):
        raise Damage("a chunk is not valid JSON") from None
    try:
        return cast(T, converter.read(plain))
    except _Mismatch as mismatch:
        raise Damage(f"{'.'.join([cls.__name__, *reversed(mismatch.trail)])} {mismatch}") from None


class _Mismatch(Exception):
    def __init__(self, fault: str) -> None:
        super().__init__(fault)
        self.trail: list[str] = []  # the fields that lead to the value, innermost first


class _Converter(NamedTuple):
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


@cache
def _converter(annotation: Any) -> _Converter:
    members = get_args(annotation)
    if get_origin(annotation) is tuple:
        return _list(_converter(members[0])) if members[-1] is ... else _row(members)
    if isinstance(annotation, UnionType):
        others = [member for member in members if member is not NoneType]
        present = _converter(others[0]) if len(others) == 1 else _tagged(others)
        return _optional(present) if NoneType in members else present
    if attrs.has(annotation):
        return _record(annotation)
    if issubclass(annotation, Enum):
        return _enum(annotation)
    return _SCALARS[annotation]


def _expect(plain: Any, kind: type, description: str) -> Any:
    # An exact match, because to `isinstance` a bool is an int.
    if type(plain) is not kind:
        raise _Mismatch(f"must be {description}")
    return plain


def _read_float(plain: Any) -> float:
    if type(plain) is int and abs(plain) <= 2**53:
        return float(plain)
    if type(plain) is float and math.isfinite(plain):
        return plain
    raise _Mismatch("must be a finite number")


def _read_bytes(plain: Any) -> bytes:
    try:
        return bytes.fromhex(_expect(plain, str, "a string"))
    except ValueError:
        raise _Mismatch("must be hexadecimal") from None


_SCALARS = {
    str: _Converter(str, lambda plain: _expect(plain, str, "a string")),
    int: _Converter(int, lambda plain: _expect(plain, int, "a whole number")),
    bool: _Converter(bool, lambda plain: _expect(plain, bool, "true or false")),
    float: _Converter(float, _read_float),
    bytes: _Converter(bytes.hex, _read_bytes),
}


def _enum(cls: type[Enum]) -> _Converter:
    members = {member.value: member for member in cls}

    def read(plain: Any) -> Enum:
        if type(plain) not in (str, int) or plain not in members:
            raise _Mismatch(f"must be one of {', '.join(map(str, members))}")
        return members[plain]

    return _Converter(lambda member: member.value, read)


def _optional(present: _Converter) -> _Converter:
    return _Converter(
        lambda value: None if value is None else present.write(value),
        lambda plain: None if plain is None else present.read(plain),
    )


def _list(item: _Converter) -> _Converter:
    return _Converter(
        lambda values: list(map(item.write, values)),
        lambda plain: tuple(map(item.read, _expect(plain, list, "a list"))),
    )


def _row(annotations: tuple[Any, ...]) -> _Converter:
    columns = [_converter(annotation) for annotation in annotations]

    def read(plain: Any) -> tuple[Any, ...]:
        if len(_expect(plain, list, "a list")) != len(columns):
            raise _Mismatch(f"must have {len(columns)} items")
        return tuple(column.read(item) for column, item in zip(columns, plain, strict=True))

    return _Converter(
        lambda row: [column.write(item) for column, item in zip(columns, row, strict=True)], read
    )


def _tagged(classes: list[type]) -> _Converter:
    by_tag = {TAGS[cls]: _converter(cls) for cls in classes}

    def write(value: Any) -> dict[str, Any]:
        tag = TAGS[type(value)]
        return {"$": tag, **by_tag[tag].write(value)}

    def read(plain: Any) -> Any:
        tag = _expect(plain, dict, "an object").pop("$", None)
        if type(tag) is not str or tag not in by_tag:
            raise _Mismatch(f"must be tagged as one of {', '.join(by_tag)}")
        return by_tag[tag].read(plain)

    return _Converter(write, read)


def _record(cls: type, converter: Callable[[Any], _Converter] = _converter) -> _Converter:
    defaults = {field.name: field.default for field in attrs.fields(cls)}
    fields = {field.name: converter(field.type) for field in attrs.fields(cls)}
    required = {name for name, default in defaults.items() if default is attrs.NOTHING}

    def write(record: Any) -> dict[str, Any]:
        values = ((name, getattr(record, name)) for name in fields)
        return {name: fields[name].write(value) for name, value in values if value != defaults[name]}

    def read(plain: Any) -> Any:
        values = {}
        for name, item in _expect(plain, dict, "an object").items():
            if name not in fields:
                raise _Mismatch(f"has the unknown field {name!r}")
            try:
                values[name] = fields[name].read(item)
            except _Mismatch as mismatch:
                mismatch.trail.append(name)
                raise
        if not required <= values.keys():
            raise _Mismatch(f"lacks the field {min(required - values.keys())!r}")
        return cls(**values)

    return _Converter(write, read)
