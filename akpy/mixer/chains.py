"""The records of effects. Python allocates their memory, and keeps it while a chain has users."""

from __future__ import annotations

from enum import IntEnum
from typing import Any

from akpy.mixer.layout import Ptr, Record, array, embedded, f32, record
from akpy.mixer.levels import MAX_CHANNELS, Cell, Node


class Kind(IntEnum):
    EQ = 0
    COMPRESSOR = 1
    LIMITER = 2
    DELAY = 3
    DISTORTION = 4
    REVERB = 5
    METER = 6
    GAIN = 7
    PITCH_SHIFTER = 8
    FLANGER = 9
    TREMOLO = 10


MAX_KNOBS = 7
STATE_SIZE = 2 * MAX_CHANNELS + 8

#: A reverb's lines are its tank, and then for each of its two inputs a pre-delay and the diffusers.
TANK_LINES = 16
DIFFUSERS = 4

#: For each line of the tank: the gain, the pole, and the memories of two low-passes.
TANK_SIZE = 4 * TANK_LINES

#: A pitch shifter's ring is two windows and this many frames, for a slice read at four times the speed.
SHIFTER_SLACK = 1536


@record
class Knob(Record):
    """A parameter of an effect. It follows the additive level of `node`, if it has one."""

    end: float
    node: Node
    low: float
    high: float
    lag: float  # the time constant with which it follows, in frames

    start: float  # the value moves from here to `end` over this slice
    target: float  # where it is heading


@record
class Line(Record):
    """A ring of samples."""

    samples: Ptr[f32]
    length: int

    cursor: int


@record
class Effect(Record):
    kind: int
    mode: int
    knobs: Ptr[Knob] = array(MAX_KNOBS)
    bypass: Cell  # 1 or 0; or negative, to leave it to the additive level of `bypass_node`
    bypass_node: Node
    lines: Ptr[Line]
    line_count: int
    output: Cell  # of a meter, which keeps it from `low` to `high`
    low: float
    high: float

    is_on: bool
    share: float  # fades to 1 while it is on, and to 0 while it is bypassed
    is_primed: bool
    has_moved: bool  # whether a knob differs from the last slice
    has_begun: bool  # whether its wave has, which was at `phase` at the frame `clock`
    phase: float
    clock: int
    state: Ptr[float] = array(STATE_SIZE)
    tank: Ptr[f32] = array(TANK_SIZE)  # of a reverb


@record
class Chain(Record):
    effects: Ptr[Effect]
    count: int
    channels: int
    low_frequency: int  # the channel that a reverb leaves out, or -1
    reach: int  # the longest that a sound can stay inside unheard, in frames
    hush: Cell = embedded()  # a dip on the tail of a sound that has ended

    is_awake: bool
    quiet: int  # frames since anything went in or came out
    owner: Any  # the strip that runs it, if it is a sound's
    users: Ptr[int] = array(1)
