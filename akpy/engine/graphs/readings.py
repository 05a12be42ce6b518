"""Finds the cell from which each of a graph's value ports is filled."""

import math
from ctypes import addressof

from akpy.engine.instances import Instance, Stage
from akpy.engine.properties import curve_of
from akpy.engine.values import Value
from akpy.graph.plan import Port
from akpy.mixer.runs import Reading
from akpy.mixer.space import Measure
from akpy.model.curves import Point
from akpy.model.graphs import Graph, Type
from akpy.model.modulators import ModulatorScope
from akpy.model.syncs import GroupKind, GroupRef, SwitchGroup


def reading_for(stage: Stage, instance: Instance, graph: Graph, port: Port, address: int) -> Reading:
    """Return a record that holds on to all that it points to. A copy of it does not."""
    syncs, scope, reading = stage.syncs, instance.scope, Reading(address)
    curve = None
    if port.kind == "input":
        value = instance.input(port.subject[0].lower())
        reading.is_trigger = any(
            each.name == port.subject[0] and each.default.type is Type.TRIGGER for each in graph.inputs
        )
        # A graph that the post comes to later does not hear the triggers that were fired before.
        reading.seen = value.goal if instance.root and value.goal > 0 else 0.0
    elif port.kind == "parameter":
        value = syncs.value_of(scope, port.subject[0])
    elif port.kind == "distance_to_listener":
        value = Value()
        value.cell.emitter, value.cell.measure = scope.emitter.address, Measure.DISTANCE
        value.cell.high = math.inf
    elif port.kind == "is_first_person":
        value = scope.nearest(ModulatorScope.OBJECT).first_person()
    elif port.kind == "is_inside":
        value = stage.graphs.surroundings.is_inside
    else:
        name, wanted = port.subject
        group = syncs.switch_groups[name] if port.kind == "switch_is" else None
        if group and group.parameter is not None:
            value, curve = syncs.value_of(scope, group.parameter), curve_of(_steps(group, wanted))
            reading.curve = curve
        else:
            value = syncs.test(scope, GroupRef(GroupKind.SWITCH if group else GroupKind.STATE, name), wanted)
    reading.cell = addressof(value.cell)  # type: ignore[assignment]
    reading.memory = value, curve, scope.emitter
    return reading


def _steps(group: SwitchGroup, wanted: str) -> list[Point]:
    """Return a curve that is 1 where the group's parameter selects `wanted`, and else 0."""
    points, before = list[Point](), group.values[0]
    for threshold, value in zip(group.thresholds, group.values, strict=True):
        points += Point(threshold, before == wanted), Point(threshold, value == wanted)
        before = value
    return points
