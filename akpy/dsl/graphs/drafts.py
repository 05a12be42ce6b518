"""A graph between its text and the model: nodes in no order, whose wires remember where they are written."""

from attrs import Factory, define, frozen

from akpy.dsl.graphs.tree import StatementToken
from akpy.dsl.syntax import Token
from akpy.graph.pins import Pin
from akpy.graph.signatures import Signature
from akpy.model.curves import Point
from akpy.model.graphs import Constant
from akpy.model.storage import Storage


@frozen
class Literal:
    constant: Constant
    unit: str | None = None


@frozen
class Link:
    node: "DraftNode"
    pin: str


#: None stands for what has an error. It fits everywhere, so that no other error follows from it.
Source = Literal | Link | None


@define
class Feed:
    """What goes into a pin."""

    pin: Pin
    source: Source
    token: Token
    #: How a message speaks of the pin.
    label: str


@define(eq=False)
class DraftNode:
    #: None for a joint, which checks the type and unit of its one feed, and is then left out.
    signature: Signature | None
    name: str
    token: Token
    #: The name of the statement that it is a part of.
    owner: str
    feeds: list[Feed] = Factory(list)
    subject: tuple[str, ...] = ()
    points: tuple[Point, ...] = ()
    real_time: bool = False
    unit: str | None = None  # of its result, where the text gives that
    is_copy: bool = False  # from a graph that is used as a node


@frozen
class Bundle:
    """The outputs of a call, by their lower-case names."""

    kind: str
    outputs: dict[str, Source]
    default: str | None
    called: "Signature | DraftGraph | None" = None


Value = Source | Bundle


@frozen
class DraftInput:
    pin: Pin  # with its name as declared
    node: DraftNode
    unit: str | None


@define(eq=False)
class DraftGraph:
    key: str
    token: Token
    storage: Storage
    statements: list[StatementToken]
    nodes: list[DraftNode] = Factory(list)
    inputs: list[DraftInput] = Factory(list)
    outputs: dict[str, Feed] = Factory(dict)
    done: Feed | None = None
    #: How many graphs deep its copies go.
    depth: int = 0
    is_wired: bool = False
    has_errors: bool = False
