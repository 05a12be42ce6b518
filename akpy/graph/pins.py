"""The annotations of node functions, and which types of wire fit which pins."""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Annotated, TypeAlias, TypeVar

from attrs import frozen

from akpy.model.graphs import Type


class Unit(Enum):
    SECONDS = "s"
    HERTZ = "Hz"
    DECIBELS = "dB"
    SEMITONES = "st"
    METRES = "m"
    DEGREES = "deg"


class Given(Enum):
    """A parameter that is no pin: the program supplies it."""

    STATE = "state"
    PORT = "port"
    TIME_STEP = "time step"
    RANDOM = "random"
    FRAME = "frame"
    POINTS = "points"
    NAME_ID = "name ID"


#: 0 if it does not fire in this step, or else one more than its frame. So `if trigger:` works.
Trigger: TypeAlias = Annotated[int, Type.TRIGGER]
#: One sample. A node with such a pin is called for every frame.
Signal: TypeAlias = Annotated[float, Type.SIGNAL]

Seconds: TypeAlias = Annotated[float, Unit.SECONDS]
Hertz: TypeAlias = Annotated[float, Unit.HERTZ]
Decibels: TypeAlias = Annotated[float, Unit.DECIBELS]
Semitones: TypeAlias = Annotated[float, Unit.SEMITONES]
Metres: TypeAlias = Annotated[float, Unit.METRES]
Degrees: TypeAlias = Annotated[float, Unit.DEGREES]

#: The seconds from one call of the node to the next, as slow motion scales them.
TimeStep: TypeAlias = Annotated[float, Given.TIME_STEP]
#: A new draw in each call, from 0 up to 1.
Random: TypeAlias = Annotated[float, Given.RANDOM]
#: Which frame of the step a call is for.
Frame: TypeAlias = Annotated[int, Given.FRAME]
#: How many points the node has, and then x, y and shape of each.
Points: TypeAlias = Annotated[Sequence[float], Given.POINTS]
#: The ID of the node's subject.
NameId: TypeAlias = Annotated[int, Given.NAME_ID]

#: Marks an input that has its wire's value of the step before, and so may close a loop.
FEEDBACK = "feedback"

# A generic node takes the first of these types that all its generic inputs convert to.
Numeric = TypeVar("Numeric", int, float, Signal)
Scalar = TypeVar("Scalar", int, float)
Real = TypeVar("Real", float, Signal)
Level = TypeVar("Level", bool, int, float)
Control = TypeVar("Control", Trigger, bool, int, float)
Value = TypeVar("Value", Trigger, bool, int, float, Signal)


class _OnStart(int):
    """Equal to a trigger at frame 0, but told apart from it."""


NEVER: Trigger = 0
EVERY_STEP: Trigger = 1
#: The default of a trigger that is wired to `on_start` unless the graph says otherwise.
ON_START: Trigger = _OnStart(1)

_CONVERSIONS = {
    (Type.INTEGER, Type.NUMBER),
    (Type.INTEGER, Type.SIGNAL),
    (Type.NUMBER, Type.SIGNAL),  # glides over the step, so that it cannot click
    (Type.TRIGGER, Type.BOOLEAN),  # true in the step in which it fires
}


@frozen
class Pin:
    name: str
    type: Type | None  # None is the node's generic type
    unit: Unit | None = None
    default: float | None = None  # an input without one must be connected
    follows_start: bool = False  # left out, it is wired to `on_start`
    is_feedback: bool = False


def converts(source: Type, target: Type) -> bool:
    """Say whether a wire of the type `source` fits a pin of the type `target`."""
    return source is target or (source, target) in _CONVERSIONS


def common_type(choices: Iterable[Type], sources: Sequence[Type]) -> Type | None:
    """Return the first of `choices` that all `sources` convert to."""
    return next((choice for choice in choices if all(converts(each, choice) for each in sources)), None)
