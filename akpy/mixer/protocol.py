"""The messages that cross between Python and the audio thread: commands in, notices out."""

from __future__ import annotations

from enum import IntEnum, auto
from typing import Any

from akpy.mixer.layout import Ptr, Record, array, embedded, record


class Op(IntEnum):
    """What a command does to its `target`. A `frame` that is past means now.

    A command for a track that has ended, or for one of its items, does nothing.
    """

    BEGIN = auto()  # track: now, or when the track `other` ends
    QUEUE = auto()  # track: append the item `other`
    CUT = auto()  # track: drop the queued items from ordinal `count` on
    CLOSE = auto()  # track: end once the queue is empty; with `count` 1, stay open instead
    STOP = auto()  # track: fade out from `frame`, over `count` frames, along the shape `other`
    WITHDRAW = auto()  # track: stop, but only if nothing of it has been heard
    PAUSE = auto()  # track: as STOP
    RESUME = auto()  # track: as STOP
    SPEED = auto()  # root track: scale its clock and its voices by `value`
    LEAVE = auto()  # track: as STOP, from the time `value` on its clock; a `count` of 0 takes that back
    STOP_ITEM = auto()  # item: as STOP, and its track carries on
    BREAK = auto()  # item: take no more repeats
    SEEK = auto()  # item: go to `frame` of the span `other`, with `count` repeats left
    REBIND = auto()  # item: take properties from the node `other`
    REROUTE = auto()  # item: take the route `other`
    SWAP = auto()  # item: trade sounds with the item `other`, where the old one ends; `count` 1 keeps repeats
    GLIDE = auto()  # cell: move to `value` from `frame`, over `count` frames, along the shape `other`
    UNSET = auto()  # cell: fall back
    SET_TERMS = auto()  # node: take the `count` terms at `other`
    RELEASE = auto()  # modulator: release the envelope at `frame`
    MOVE = auto()  # moves
    STORE = auto()  # emitter: put `value` in the slot `count`, and for a send, the bus `other`
    SLIDE = auto()  # bus: set its slider to `value`
    PATCH = auto()  # any record: put the word `other` at the index `count`
    PLACE = auto()  # emitter: move it to the three floats that stand in place of `other`, `frame` and `count`
    PAGE = auto()  # page: hold the samples `other`, with the stride `count`; lost if `value` is 1
    GROW = auto()  # slab: add its voices

    # For graphs.
    WIND_DOWN = auto()  # run: raise `on_stop` at `frame`
    REWIRE = auto()  # run: go on with the wiring `other`
    ADD_NOTES = auto()  # note: add the list from `other` up to it to the free ones


@record
class Command(Record):
    op: int
    target: Any
    other: Any
    frame: int
    count: int
    value: float


class Report(IntEnum):
    """What happened to a notice's `subject`, at its `frame`."""

    APPLIED = 0  # batch
    BEGUN = 1  # item; `value` is a sound's length in frames of output
    MARKER = 2  # item; `value` is the marker's index
    ALARM = 3  # item; `frame` is still to come
    DONE = 4  # item
    DROPPED = 5  # item: it was cut, stopped before its start, or came too late
    ENDED = 6  # track; no notice follows for it or for its items
    POSTED = 7  # wiring; `value` is the index of the post
    FAULTY = 8  # wiring; `value` is the header's `fault`
    FLOODED = 9  # wiring; `value` is the index of the wave that has too many voices
    RETIRED = 10  # wiring: it was replaced, and the last voice that needed it is over


@record
class Notice(Record):
    """Records embed the notices that they will send, so none is lost while the ring is full."""

    report: int
    subject: Any
    frame: int
    value: float
    next: Notice


@record
class Batch(Record):
    """Commands that take effect together, on the first frame of a block."""

    commands: Ptr[Command]
    count: int
    notice: Notice = embedded()


@record
class BatchSlot(Record):
    batch: Batch


BATCH_SLOTS = 1024
NOTICE_SLOTS = 8192

#: A block takes no further batch once it has run this many commands. A batch is never split.
COMMANDS_PER_BLOCK = 4096


@record
class Ring(Record):
    """The two counters of a ring with one writer and one reader, each on a cache line of its own."""

    written: Ptr[int] = array(8)
    read: Ptr[int] = array(8)
