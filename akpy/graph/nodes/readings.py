"""What a graph reads from the game."""

from typing import NamedTuple

from akpy.graph.nodes.logic import Flag
from akpy.graph.pins import Control, Degrees, Metres, NameId, Seconds, TimeStep, Trigger
from akpy.graph.registry import built_in
from akpy.graph.signatures import Subject
from akpy.mixer.ports import GraphHeader, ValuePort, WallPort

#: The distance of a wall that is not there.
NO_WALL_METRES = 10_000.0


@built_in(Subject.INPUT)
def input_(*, port: ValuePort) -> Control:  # type: ignore[type-var]
    return port.value  # type: ignore[return-value]


@built_in()
def on_start(*, port: GraphHeader) -> Trigger:
    return port.on_start


@built_in()
def on_stop(*, port: GraphHeader) -> Trigger:
    return port.on_stop


@built_in()
def is_stopping(*, port: GraphHeader, state: Flag) -> bool:
    if port.on_stop:
        state.is_set = True
    return state.is_set


class Clock:
    seconds: float = 0.0


@built_in()
def time(*, state: Clock, step: TimeStep) -> Seconds:
    now = state.seconds
    state.seconds += step
    return now


@built_in()
def time_step(*, step: TimeStep) -> Seconds:
    return step


@built_in()
def time_scale(*, port: GraphHeader) -> float:
    return port.time_scale


@built_in()
def distance_to_listener(*, port: ValuePort) -> Metres:
    return port.value


@built_in()
def is_first_person(*, port: ValuePort) -> bool:
    return port.value != 0.0


@built_in()
def is_inside(*, port: ValuePort) -> bool:
    return port.value != 0.0


@built_in(Subject.PARAMETER)
def parameter(*, port: ValuePort) -> float:
    return port.value


@built_in(Subject.SWITCH)
def switch_is(*, port: ValuePort) -> bool:
    return port.value != 0.0


@built_in(Subject.STATE)
def state_is(*, port: ValuePort) -> bool:
    return port.value != 0.0


class Wall(NamedTuple):
    present: bool
    distance: Metres
    angle: Degrees
    material: int


@built_in(Subject.SIDE, has_default_output=False)
def wall(*, port: WallPort) -> Wall:
    return Wall(port.present, port.distance if port.present else NO_WALL_METRES, port.angle, port.material)


@built_in(Subject.MATERIAL)
def material(*, name: NameId) -> int:
    return name
