"""The records through which tools watch the mixer. Nothing here acts on the mix, but for a `Tag`."""

from __future__ import annotations

from enum import IntEnum
from typing import Any

from akpy.mixer.layout import Ptr, Record, array, embedded, f32, record
from akpy.mixer.levels import MAX_CHANNELS
from akpy.mixer.protocol import Ring

_LANES = 16


@record
class Tape(Record):
    """A ring of equal entries from the mixer to Python. While it is full, new ones are lost."""

    ring: Ring = embedded()
    entries: Ptr[int]
    words: int  # in each entry
    size: int

    staged: int  # becomes `ring.written` at the end of the block
    lost: int


class Hearing(IntEnum):
    HEARD = 0
    SIDELINED = 1  # others are soloed, so it reaches only the buses that are
    MUTED = 2


@record
class Tag(Record):
    """What all plays of one sound share, if they came through the same containers."""

    number: int
    hearing: int


class Change(IntEnum):
    START = 0  # with a cause if it starts virtual
    REAL = 1
    VIRTUAL = 2
    KILL = 3  # its end follows within a declick; it has had no start if it was never let in
    END = 4


class Cause(IntEnum):
    NONE = 0
    THRESHOLD = 1
    LIMIT = 2
    MAX_VOICES = 3
    PAUSE = 4
    STOP = 5  # of an end that is not the sound's own
    GRAPH = 6  # its graph or its wave has too many voices


@record
class VoiceEntry(Record):
    frame: int
    voice: int  # counts the sounds that have played, from 1
    playing_id: int
    tag: int
    change: int
    cause: int
    limit: int  # the `Limit.number`, if that is the cause
    level: f32  # the gain from its source to the output by the dry path, without fades
    own_gain: f32  # the share of that which is its objects' properties
    bus_gain: f32  # and that of its buses
    distance: f32  # -1 for a 2D sound


@record
class Meter(Record):
    """What a bus has put out since its last entry, in a vector for each channel."""

    bus: int

    frames: int  # before this period, while the tape was full
    is_fed: bool
    highest: Ptr[f32] = array(MAX_CHANNELS * _LANES)  # squares, as the next
    sums: Ptr[f32] = array(MAX_CHANNELS * _LANES)


@record
class LevelEntry(Record):
    """A bus's output, after its volume, in the `frames` before `frame`. A silent bus has no entry."""

    frame: int
    frames: int
    bus: int
    peak: Ptr[f32] = array(MAX_CHANNELS)
    rms: Ptr[f32] = array(MAX_CHANNELS)


@record
class LoadEntry(Record):
    """The `frames` before `frame`. A load of 1 means that a block took as long to mix as to play."""

    frame: int
    frames: int
    mean: float
    worst: float
    real_voices: int
    virtual_voices: int


@record
class PowerEntry(Record):
    """The K-weighted mean square of the output, summed over its channels, in the 100 ms before `frame`."""

    frame: int
    power: float


@record
class Clock(Record):
    """A C function that takes `argument` and the address of `words`, and puts the time there."""

    function: Any
    argument: int
    seconds: Ptr[float] = array(2)  # for each word
    words: Ptr[int] = array(2)


@record
class Weighting(Record):
    """The two biquads of ITU-R BS.1770: for each, b0, b1, b2, a1 and a2."""

    coefficients: Ptr[float] = array(10)
    weights: Ptr[float] = array(MAX_CHANNELS)
    step: int  # the frames of 100 ms

    memory: Ptr[float] = array(4 * MAX_CHANNELS)
    frames: int
    energy: float


@record
class Taps(Record):
    """Python switches a tap on by setting its tape, at any time, and never frees one."""

    changes: Tape
    census: Tape
    census_period: int
    levels: Tape
    loads: Tape
    powers: Tape
    output: Tape  # each entry is a frame, and then the block that begins there
    period: int  # the fewest frames between entries of `levels`, and of `loads`
    clock: Clock = embedded()
    weighting: Weighting = embedded()

    voices: int
    next_census: int
    metered_from: int
    metered_until: int
    load: LoadEntry = embedded()
