"""What a designer has tuned, as the banks store it.

Every reference is spelled as its declaration is. A field's name and default are part of the stored form,
so a change that an earlier release could not read raises `VERSION`.
"""

from collections.abc import Iterable
from enum import Enum
from itertools import pairwise

from attrs import frozen

VERSION = 1

LAYERS = ("ground", "water", "air")
FEET = ("left", "right")
GAITS = ("sneak", "walk", "jog", "run", "sprint")
AXES = ("x", "y", "z")

Span = tuple[float, float]


def _require(holds: object, fault: str) -> None:
    """The language reports all of these with their place. Here they guard against a damaged bank."""
    if not holds:
        raise ValueError(fault)


def _require_times(*seconds: float | None) -> None:
    _require(all(time is None or time >= 0 for time in seconds), "a time is negative")


def _require_clamps(clamps: Iterable[Span]) -> None:
    _require(all(0 <= low <= high <= 100 for low, high in clamps), "a clamp is not a range within 0..100")


class EventKind(Enum):
    CUSTOM = "custom"
    MATRIX = "matrix"
    FOOTSTEP = "footstep"


@frozen
class AnimationEvent:
    frame: float
    kind: EventKind
    key: str  # of a custom event, the name of its sound event
    layers: tuple[str, ...] = LAYERS
    audio: bool = True
    wet: bool = False
    voice: bool = False
    foot: str | None = None
    gait: str | None = None

    def __attrs_post_init__(self) -> None:
        if self.kind is EventKind.FOOTSTEP:
            _require(self.foot in FEET and self.gait in GAITS, "a footstep lacks its foot or its gait")


@frozen
class Animation:
    name: str
    frames: float
    fps: float
    loop: bool
    events: tuple[AnimationEvent, ...]  # in order of frame

    def __attrs_post_init__(self) -> None:
        _require(self.frames >= 1 and self.fps > 0, f"the animation {self.name!r} has no length")
        frames = [0, *(event.frame for event in self.events), self.frames]
        _require(frames == sorted(frames), f"the events of {self.name!r} are out of order or outside it")


@frozen
class Column:
    """What a current key plays. `None` is silence."""

    key: str
    default: str | None
    cells: tuple[tuple[str, str | None], ...] = ()  # by previous key


@frozen
class Drying:
    seconds: float = 10.0
    surfaces: tuple[tuple[str, float], ...] = ()  # with the wetness that each brings, 0..1
    event: str | None = None
    parameter: str | None = None
    span: Span = (0.0, 1.0)  # of the parameter

    def __attrs_post_init__(self) -> None:
        _require(self.seconds > 0, "drying takes no time")
        _require(all(0 <= level <= 1 for _, level in self.surfaces), "a surface's wetness is out of range")


@frozen
class Morph:
    """A switch value that becomes `end` after a time."""

    start: str
    end: str | None = None
    seconds: float = 0.0


@frozen
class Clamp:
    """Moves to `start` in `start_seconds`, and then on to `end` in `end_seconds`."""

    start: Span
    start_seconds: float = 0.0
    end: Span | None = None
    end_seconds: float = 0.0

    def __attrs_post_init__(self) -> None:
        _require_clamps([self.start, self.end or self.start])
        _require_times(self.start_seconds, self.end_seconds)


@frozen
class Slope:
    """A clamp that follows the position along one axis."""

    axis: int
    points: tuple[tuple[float, Span], ...]

    def __attrs_post_init__(self) -> None:
        _require(self.axis in range(len(AXES)) and self.points, "a clamp has no axis or no points")
        _require(all(a[0] <= b[0] for a, b in pairwise(self.points)), "the points of a clamp do not rise")
        _require_clamps(clamp for _, clamp in self.points)


@frozen
class Configuration:
    name: str
    emotion: Morph | None = None
    theme: Morph | None = None
    clamp: Clamp | None = None
    slope: Slope | None = None
    volume: float | None = None
    action: str | None = None
    exhale: bool = False
    kill_delay: float | None = 0.0  # None is for ever
    priority: float = 50.0

    def __attrs_post_init__(self) -> None:
        _require_times(self.kill_delay)


@frozen
class Box:
    """On each axis a box holds its low end, and not its high one."""

    name: str
    spans: tuple[Span | None, Span | None, Span | None]  # in metres; None is without end
    configuration: Configuration
    on_exit: bool = False
    signal: str | None = None
    scene: str | None = None

    def __attrs_post_init__(self) -> None:
        _require(all(span[0] < span[1] for span in self.spans if span), f"the box {self.name!r} is empty")


@frozen
class Transition:
    """Taken on a signal, once the state has lasted for `seconds`, or as the music passes a time or a cue."""

    target: str
    signal: str | None = None
    seconds: float | None = None
    music_time: float | None = None
    cue: str | None = None

    def __attrs_post_init__(self) -> None:
        _require_times(self.music_time)
        _require(self.music_time is None or self.cue is None, "a rule waits for both a time and a cue")


@frozen
class State:
    name: str
    configuration: Configuration
    transitions: tuple[Transition, ...] = ()  # the first that matches is taken


@frozen
class Machine:
    name: str
    states: tuple[State, ...]  # it starts in the first

    def __attrs_post_init__(self) -> None:
        names = {state.name for state in self.states}
        targets = {transition.target for state in self.states for transition in state.transitions}
        _require(names and targets <= names, f"the state machine {self.name!r} lacks a state")


@frozen
class CharacterData:
    name: str
    voice: str | None = None
    surface_group: str | None = None
    surfaces: tuple[str, ...] = ()
    animations: tuple[Animation, ...] = ()
    matrix: tuple[Column, ...] = ()
    drying: Drying = Drying()
    configurations: tuple[Configuration, ...] = ()
    boxes: tuple[Box, ...] = ()
    machines: tuple[Machine, ...] = ()

    def __attrs_post_init__(self) -> None:
        events = (event for animation in self.animations for event in animation.events)
        used = {event.key for event in events if event.kind is not EventKind.CUSTOM}
        _require(used <= {column.key for column in self.matrix}, f"the matrix of {self.name!r} lacks a key")


@frozen
class Scene:
    name: str
    banks: tuple[str, ...] = ()
    start: tuple[str, ...] = ()
    stop: tuple[str, ...] = ()
    savepoints: tuple[str, ...] = ()
    borrowed: tuple[str, ...] = ()  # the events of a spawn that are in none of `banks`


@frozen
class World:
    name: str
    death: str | None = None
    start: tuple[str, ...] = ()
    scenes: tuple[Scene, ...] = ()


@frozen
class Data:
    characters: tuple[CharacterData, ...] = ()
    worlds: tuple[World, ...] = ()
