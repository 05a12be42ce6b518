"""The records of graphs that play: what each port of a program is tied to, and the voices that it starts.

As in `records.py`, the fields that Python fills stand first. Times are frames on the track's clock.
"""

from __future__ import annotations

from typing import Any

from akpy.mixer.layout import Ptr, Record, array, embedded, record
from akpy.mixer.levels import Cell, Curve, Node
from akpy.mixer.ports import STEP, AudioPort, GraphHeader, MessagePort, PostPort, ValuePort, WavePort
from akpy.mixer.protocol import Notice
from akpy.mixer.records import Item, Track
from akpy.mixer.templates import Template

#: With this many voices a graph loses its oldest for each new one.
MOST_VOICES = 64

#: The length of the loop through which a signal reaches its voice.
SIGNAL_FRAMES = 4 * STEP


@record
class Reading(Record):
    """Fills a port from a cell, through a curve if that has knots. NaN leaves the port as it is."""

    port: ValuePort
    cell: Cell
    curve: Curve = embedded()
    is_trigger: bool  # then the cell counts how often it has been fired
    seen: float


@record
class Copy(Record):
    target: Ptr[int]
    source: Ptr[int]
    words: int


@record
class Topic(Record):
    """A message's name. What is sent in one round is received in the next, so each has two of all."""

    rounds: Ptr[int] = array(2)  # in which the value is to be received, plus 1
    values: Ptr[float] = array(2)


@record
class Message(Record):
    port: MessagePort
    topic: Topic


@record
class Post(Record):
    port: PostPort


@record
class Wave(Record):
    port: WavePort
    template: Template
    seed: int
    slots: int  # if not 0, each voice takes one of so many items that the director has made
    is_modulated: bool  # its gain is wired, so that a silent voice may be heard again
    successor: Wave  # after a reload

    starts: int
    next_slot: int
    gain: float  # the port's levels, as its voices have them
    rate: float
    lowpass: float
    pitch: float
    octave: float
    angle: float


@record
class Wiring(Record):
    """One instance of one program. A reload gives a run another."""

    step: Any
    header: GraphHeader
    readings: Ptr[Reading]
    reading_count: int
    walls: Ptr[Copy]
    wall_count: int
    receives: Ptr[Message]
    receive_count: int
    sends: Ptr[Message]
    send_count: int
    posts: Ptr[Post]
    post_count: int
    waves: Ptr[Wave]
    wave_count: int
    audio: AudioPort
    signal: Item  # loops `SIGNAL_FRAMES` floats; it stays if a reload takes the audio port away
    has_done: bool
    is_edited: bool  # its program is not that of the wiring before it
    carried: Ptr[Copy]  # what it takes over from the wiring before it
    carried_count: int

    has_faulted: bool
    has_flooded: bool
    users: int  # the run while it has this wiring, and the notes that point into it
    notice: Notice = embedded()


@record
class Note(Record):
    """One start of a wave, from its trigger until its voice has ended."""

    next: Note
    wave: Wave  # null once a reload has taken that away
    template: Template
    origin: Wiring  # has its audio
    wiring: Wiring  # has its template, node and route
    item: Item  # `copy`, or the template's item for `slot`
    slot: int
    number: int  # among the starts of its wave
    is_waiting: bool
    begins: float
    stops: float
    rises: float  # the frames of its fade in
    skipped: float  # frames at the engine's rate
    gain: float  # as drawn
    pitch: float
    lowpass: float
    node: Node = embedded()
    copy: Item = embedded()


@record
class Run(Record):
    """A graph on its track."""

    track: Track
    wiring: Wiring

    next: Run
    previous: Run
    next_step: float
    next_start: float  # no note that waits begins sooner
    notes: Note  # newest first
    stop_frame: int  # on the engine's clock
    is_stop_due: bool
    is_stopped: bool
    is_running: bool
    is_done: bool  # it only waits for its voices to fade

    signal_start: float  # infinite unless the signal's voice has yet to start
    has_signal: bool
    written: int
    last_sample: float
    is_broken: bool  # the next samples may not follow on from the last
    zeros: int  # how many it has had in a row, while it is not made


@record
class Workshop(Record):
    """What all graphs share. A round is the `STEP` frames from a multiple of that on the engine's clock."""

    time_scale: Cell

    first: Run
    last: Run
    free_notes: Note
    notes_in_use: int
    stepped_until: int  # the end of the last slice in which all graphs have had their turn
