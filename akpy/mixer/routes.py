"""The records that say where a sound goes, and when it has to yield its voice."""

from __future__ import annotations

from enum import IntEnum

from akpy.mixer.chains import Chain
from akpy.mixer.layout import Ptr, Record, array, embedded, f32, record
from akpy.mixer.levels import Cell, Node
from akpy.mixer.space import Attenuation, Emitter, Reference
from akpy.mixer.taps import Meter, Tag

MAX_SENDS = 4


class Inaudible(IntEnum):
    VIRTUAL = 0
    PLAY = 1
    KILL = 2
    KILL_IF_FINITE = 3


class Comeback(IntEnum):
    ELAPSED = 0
    BEGINNING = 1
    RESUME = 2


@record
class Limit(Record):
    most: int
    kills: bool
    number: int  # for the taps

    contest: int  # the one that `count` belongs to
    count: int


@record
class Send(Record):
    bus: Bus
    node: Node

    gain: float  # of a bus's send, as of the last slice
    target: float


@record
class Duck(Record):
    """Moves `cell`, a term of another bus, to `gain` and back. Times are frames."""

    cell: Cell
    gain: float
    fade_out: int
    fade_out_shape: Ptr[float]
    fade_in: int
    fade_in_shape: Ptr[float]
    recovery: int

    is_down: bool


@record
class Hdr(Record):
    threshold: float
    slope: float  # 1 - 1 / ratio
    release: float  # frames

    loudest: float  # in this slice, as a gain
    top: float  # dB


@record
class Bus(Record):
    parent: Bus
    node: Node  # its gain acts on the mix
    voice_node: Node  # acts on each voice below, and builds on the parent's
    buffer: Ptr[f32]  # one row for each output channel
    chain: Chain
    is_metered: bool  # then its voices matter however low its own volume is
    sends: Ptr[Send] = array(MAX_SENDS)
    send_count: int
    dry: Send = embedded()  # to the parent; it has a node only if it has a level
    ducks: Ptr[Duck]
    duck_count: int
    hdr: Hdr  # its own, or that of the bus above it that has one
    slider: float
    is_muted: int
    is_soloed: int  # it takes the voices that a solo has sidelined
    is_withheld: int  # it feeds its sends alone
    is_replaced: int  # tells Python that the batch which routes its sounds elsewhere has run

    revision: int  # rises when any of the next four, or the voice node, changes
    reach: float  # the gain from here to the output
    slid: float  # the product of the sliders from here to the output
    to_hdr: float  # the gain from here into the HDR bus
    hdr_gain: float
    voice_revision: int

    voice_count: int  # here and below, virtual ones too
    quiet_since: int
    gain: float
    target: float
    settling: int
    dry_settling: int
    used: bool  # in this slice
    was_used: bool
    withheld: float  # follows `is_withheld` over a declick
    meter: Meter = embedded()


@record
class Route(Record):
    """All but the levels that the plays of one sound on one game object share."""

    bus: Bus
    emitter: Emitter
    attenuation: Attenuation  # null for a 2D sound
    priority: float
    distance_priority: float
    when_inaudible: int
    comeback: int
    limits: Ptr[Reference]  # nearest first
    limit_count: int
    inner_limits: int  # the first so many lie within a graph; to the others all its voices are one
    discards_newest: bool
    game_sends: bool
    tag: Tag
    dry: Node  # its gain acts on the way to `bus` alone; mostly null
    send_count: int
    sends: Ptr[Send] = array(MAX_SENDS)
