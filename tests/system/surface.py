"""Describes what users may rely on, a fact to a line: `python -m tests.system.surface` adds what is new."""

import dis
import enum
import importlib
import inspect
import itertools
import types
import typing
from pathlib import Path

import attrs
import click

from akpy.bank import schema
from akpy.bank.contents import Contents
from akpy.bank.media import Table
from akpy.builder import BuildResult
from akpy.cli import cli
from akpy.engine.graphs.surroundings import Wall
from akpy.engine.madder import Ray
from akpy.engine.music.charts import Cue
from akpy.model.project import Init

PUBLIC_MODULES = ("akpy", "akpy.extensions", "akpy.graph", "akpy.standalone", "akpy.wwise", "playdead")

#: Users get these and read their members, but cannot import them.
UNNAMED = {
    "akpy.build().result": BuildResult,
    "akpy.Madder.rays.item": Ray,
    "akpy.Madder.walls.item": Wall,
    "akpy.SegmentInfo.cues.item": Cue,
}


def python_names():
    for module in map(importlib.import_module, PUBLIC_MODULES):
        for name in module.__all__:
            yield from _describe(f"{module.__name__}.{name}", getattr(module, name))
    for name, kind in UNNAMED.items():
        yield from _members(name, kind)


def _describe(name, thing):
    if isinstance(thing, int | float | str):
        yield f"{name} = {_value(thing)}"
    elif inspect.isroutine(thing):
        yield from _parameters(name, thing)
    elif inspect.isclass(thing) and thing.__module__.startswith(("akpy", "playdead")):
        yield from _members(name, thing)
    else:
        yield name


def _members(name, kind):
    yield f"class {name}"
    if issubclass(kind, enum.Enum):
        yield from (f"{name}.{key} = {member.value!r}" for key, member in kind.__members__.items())
        return
    if name not in MADE_BY_AKPY and inspect.isfunction(kind.__init__):
        yield from _parameters(name, kind.__init__)
    ours = [base for base in kind.__mro__ if base.__module__.startswith(("akpy", "playdead"))]
    members = {key for base in ours for key in (*vars(base), *vars(base).get("__annotations__", ()))}
    members.update(key for base in ours for key in _assigned_in(vars(base).get("__init__")))
    for key in sorted(key for key in members if key[0] != "_"):
        member = getattr(kind, key, None)
        yield from (
            _parameters(f"{name}.{key}", member)
            if inspect.isroutine(member) and callable(member)
            else [f"{name}.{key}"]
        )


def _assigned_in(constructor):
    steps = dis.get_instructions(constructor) if inspect.isfunction(constructor) else ()
    for before, step in itertools.pairwise(steps):
        # From Python 3.13 on, one instruction can load two names.
        loaded = before.argval[-1] if isinstance(before.argval, tuple) and before.argval else before.argval
        if step.opname == "STORE_ATTR" and loaded == "self":
            yield step.argval


def _parameters(name, function):
    """One line for each, so that a new optional parameter changes no old line."""
    yield f"{name}()"
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, each in enumerate(parameters):
        how = {each.KEYWORD_ONLY: "", each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(
            each.kind, f"{place}: "
        )
        default = "" if each.default is each.empty else f" = {_value(each.default)}"
        yield f"{name}({how}{each.name}{default})"


def _value(value):
    if isinstance(value, enum.Enum):
        return repr(value.value)
    return repr(value) if isinstance(value, int | float | str | tuple | None) else "..."


def command_lines(command=cli, name="akpy"):
    yield name
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    yield from (f"{name} {place}: {each.name}" for place, each in enumerate(arguments))
    for option in (each for each in command.params if each not in arguments):
        value = "" if option.is_flag else " VALUE"
        yield from (f"{name} {flag}{value}" for flag in option.opts + option.secondary_opts)
    for word, inner in getattr(command, "commands", {}).items():
        yield from command_lines(inner, f"{name} {word}")


def stored_fields():
    """Every field that a bank can hold, with the default for which it is left out."""
    for kind in stored_types():
        if issubclass(kind, enum.Enum):
            yield from (f"{kind.__name__} {member.value!r}" for member in kind)
        else:
            yield from _fields(kind)


def stored_types():
    waiting, seen = [Init, Contents, Table], set()
    while waiting:
        kind = waiting.pop()
        if isinstance(kind, types.GenericAlias | types.UnionType) or typing.get_origin(kind):
            waiting += typing.get_args(kind)
        elif inspect.isclass(kind) and kind not in seen and (attrs.has(kind) or issubclass(kind, enum.Enum)):
            seen.add(kind)
            waiting += typing.get_type_hints(kind).values() if attrs.has(kind) else ()
    return seen


def _fields(kind):
    name = kind.__name__
    if kind in schema.TAGS:
        yield f"{name} is tagged {schema.TAGS[kind]!r}"
    for field in attrs.fields(kind):
        default = field.default
        written = schema.dumps(default).decode() if attrs.has(type(default)) else _value(default)
        yield f"{name}.{field.name}" + ("" if default is attrs.NOTHING else f" = {written}")


#: Users get these from akpy and do not construct them, so their constructors are not public.
MADE_BY_AKPY = {
    *UNNAMED,
    *(f"akpy.{name}" for name in ("Bus", "GameObject", "Listener", "OutputRecording", "Playing", "Stats")),
    *(f"akpy.{name}Info" for name in ("Beat", "Cue", "End", "Load", "Marker", "Probe", "Recording")),
    *(f"akpy.{name}Info" for name in ("Segment", "Start")),
    *(f"akpy.extensions.{name}" for name in ("Block", "Checker", "ExtensionData", "Item", "Names", "Phrase")),
    *(f"akpy.wwise.Ak{name}CallbackInfo" for name in ("", "Duration", "Event", "Marker", "MusicSync")),
    "akpy.standalone.GraphRunner",
    "playdead.AnimationEventInfo",
    "playdead.Breath",
}

PINS = {
    Path(__file__).with_name(f"pinned_{name}.txt"): facts
    for name, facts in (("python", python_names), ("commands", command_lines), ("fields", stored_fields))
}


def pinned(path):
    return set(path.read_text(encoding="utf-8").splitlines()) if path.exists() else set()


if __name__ == "__main__":
    for path, facts in PINS.items():
        path.write_bytes("".join(f"{line}\n" for line in sorted(pinned(path) | set(facts()))).encode())
