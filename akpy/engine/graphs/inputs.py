"""The inputs that a game gives to the graphs of a post."""

import math
from collections.abc import Mapping

import numpy as np

from akpy.engine import arguments
from akpy.engine.catalog import LoadedEvent, UnknownNameError
from akpy.engine.core import Core
from akpy.engine.graphs.programs import graphs_of
from akpy.engine.instances import Instance
from akpy.engine.syncs import Syncs
from akpy.engine.values import Value
from akpy.model.errors import AkError, nearest
from akpy.model.graphs import Type

_LARGEST_INTEGER = 2**53


def first_inputs(core: Core, event: LoadedEvent, inputs: Mapping[str, float]) -> dict[str, Value]:
    if not isinstance(inputs, Mapping):
        raise AkError(f"inputs must be a dict from the names of a graph's inputs to values, not {inputs!r}")
    checked = (check_input(core, event, name, value) for name, value in inputs.items())
    return {name: Value(value) for name, value, _ in filter(None, checked)}


def check_input(core: Core, event: LoadedEvent, name: str, value: float) -> tuple[str, float, bool] | None:
    """Return the name, the value and whether it is a trigger, or None once a fault has been reported."""
    if not isinstance(name, str):
        raise AkError(f"an input must be given by its name, not as {name!r}")
    inputs = [each for graph in graphs_of(event.bank, event.definition) for each in graph.inputs]
    types = [each.default.type for each in inputs if each.name.lower() == name.lower()]
    if not types:
        declared = dict.fromkeys(each.name for each in inputs)
        if guess := nearest(name, declared):
            cure = f"did you mean {guess!r}?"
        else:
            cure = (
                f"use one of {', '.join(map(repr, declared))}"
                if declared
                else "it plays no graph with inputs"
            )
        core.report(UnknownNameError(f"the event {event.definition.name!r} has no input {name!r}; {cure}"))
        return None
    for kind in types:
        what = f"the {kind.value} input {name!r}"
        if isinstance(value, bool | np.bool_) != (kind in (Type.BOOLEAN, Type.TRIGGER)):
            wanted = "a number" if isinstance(value, bool | np.bool_) else "True or False"
            raise AkError(f"{what} must be {wanted}, not {value!r}")
        if kind is Type.INTEGER:
            arguments.whole_number(value, what, -_LARGEST_INTEGER, _LARGEST_INTEGER)
        elif kind is Type.NUMBER:
            arguments.number(value, what)
    return name.lower(), float(value), Type.TRIGGER in types


def set_input(syncs: Syncs, instance: Instance, name: str, value: float, is_trigger: bool) -> None:
    """A trigger's cell counts how often it has been fired."""
    cell = instance.input(name)
    if is_trigger and not math.isnan(cell.goal):
        value += cell.goal
    cell.glide(syncs.mixer, value, syncs.now, syncs.now, 0)
