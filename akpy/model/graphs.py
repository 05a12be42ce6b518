"""Graphs: sounds whose behaviour is wired from nodes. A bank names the nodes, and never holds their code."""

from enum import Enum

from attrs import frozen

from akpy.model.base import BaseObject
from akpy.model.curves import Point

#: A graph takes a step every so many frames, whatever the block size.
STEP_FRAMES = 256

MAX_NODES = 4096

#: In a whole project, from graphs into those that use them.
MAX_COPIED_NODES = 50_000


class Type(Enum):
    NUMBER = "number"
    INTEGER = "integer"
    BOOLEAN = "boolean"
    TRIGGER = "trigger"  # fires in a step or not, and knows at which frame of it
    SIGNAL = "signal"  # a number for each frame


@frozen
class Constant:
    """In seconds, Hz, dB, semitones, metres or degrees. A boolean is 0 or 1."""

    value: float
    type: Type = Type.NUMBER


@frozen
class Wire:
    node: int  # an index into `Graph.nodes`
    pin: str


@frozen
class Connection:
    pin: str
    source: Constant | Wire


@frozen
class GraphNode:
    """Whatever a graph reads or does is a node: its inputs, game syncs and operators too."""

    kind: str
    #: Unique in its graph, and kept by edits elsewhere in it, so that state can outlast a reload.
    name: str
    connections: tuple[Connection, ...] = ()  # an input that is left out has its default
    #: What it names, if it is of a kind that does: an object's key, an event, a game sync, a message.
    subject: tuple[str, ...] = ()
    points: tuple[Point, ...] = ()  # of a curve
    real_time: bool = False  # slow motion does not scale its time step


@frozen
class GraphInput:
    name: str
    default: Constant


@frozen(kw_only=True)
class Graph(BaseObject):
    """Flat: the graphs that it uses as nodes are copied into it.

    A wire leads to an earlier node, except into a one-step delay.
    """

    nodes: tuple[GraphNode, ...] = ()
    inputs: tuple[GraphInput, ...] = ()
    outputs: tuple[Connection, ...] = ()
    done: Constant | Wire | None = None

    @property
    def children(self) -> tuple[str, ...]:
        """The keys of what its wave nodes play."""
        return self._subjects_of("wave")

    @property
    def posted(self) -> tuple[str, ...]:
        return self._subjects_of("post_event")

    def _subjects_of(self, kind: str) -> tuple[str, ...]:
        return tuple(name for node in self.nodes if node.kind == kind for name in node.subject)
