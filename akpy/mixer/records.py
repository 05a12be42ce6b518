"""What the director describes to the mixer: sounds, and what to play when.

Python allocates and fills these records, and a command then hands over their address. From there
on only the mixer writes to them, and Python keeps them alive until the mixer has let go. In each
record the fields that Python fills stand first.
"""

from __future__ import annotations

from enum import IntEnum
from typing import Any

from akpy.mixer.chains import Chain
from akpy.mixer.layout import Ptr, Record, array, embedded, f32, i16, record
from akpy.mixer.levels import Node, Ramp
from akpy.mixer.protocol import Notice
from akpy.mixer.routes import Route

#: The fastest playback, in frames of the source per frame of output.
MAX_RATIO = 8

MIN_PACE, MAX_PACE = 0.25, 4.0


@record
class Marker(Record):
    offset: int  # into its span
    index: int  # among the file's markers


@record
class Page(Record):
    """A block of planar samples that is in memory only while voices need it."""

    samples: Any
    stride: int  # from one channel to the next
    is_lost: bool  # it cannot be had, so voices end before it


@record
class Span(Record):
    """A stretch of planar samples, in `ints`, `floats` or `pages`, and what follows it."""

    ints: Ptr[i16]
    floats: Ptr[f32]
    stride: int  # from one channel to the next, or from one page to the next
    frames: int
    origin: int  # the place of the first frame in the file
    rest: int  # the frames that follow if no loop is taken
    next: Span
    again: Span  # follows instead of `next` while the voice has repeats left
    markers: Ptr[Marker]  # in rising order
    marker_count: int
    pages: Ptr[Page]  # of the whole file
    has_int_pages: bool


@record
class Clip(Record):
    """What all plays of one sound share. Lengths are frames of the source."""

    channels: int
    ratio: float  # the source's rate over the engine's
    routing: Ptr[f32]  # the gain of each channel, then of each output; rows of MAX_CHANNELS
    folding: Ptr[f32]  # the same for a mono output
    loop_frames: int
    fade_in: float
    fade_in_shape: Ptr[float]
    fade_out: float
    fade_out_shape: Ptr[float]


class Link(IntEnum):
    """When an item starts."""

    AFTER_END = 0  # `gap` frames after all earlier items have ended
    AFTER_START = 1  # `gap` frames after the item before it started
    GAPLESS = 2  # in the voice of the item before it, where channels, bus and effects allow
    CROSSFADE = 3  # `gap` frames before the item before it ends
    AT = 4  # at the time `gap` on the track's clock; a sound that is late skips what it has missed


@record
class Item(Record):
    """An entry of a track's queue: a sound (`clip`), a child track (`branch`), or else a rest.

    A timed rest with a `node` makes that the `pace` of its track's parent, from the next slice on.
    """

    clip: Clip
    span: Span
    position: int  # the first frame, within `span`
    repeats: int  # -1 is for ever
    node: Node
    route: Route
    branch: Track
    link: int
    gap: float
    chain: Chain
    rise: Ptr[float]  # the shapes of a crossfade
    fall: Ptr[float]
    ordinal: int  # rises along a track; an item that replaces another has the same
    reports: bool  # whether it sends BEGUN, and then DONE, or else DROPPED
    reports_markers: bool
    lead: int  # if not 0, it is an alarm: it sends ALARM this many frames before it starts
    skipped: float  # frames of the source that count as played; if there are any, a timed sound fades in

    next: Item
    voice: Any
    voice_count: int
    playhead: float  # in frames of the file
    first_notice: Notice = embedded()
    last_notice: Notice = embedded()

    # Of a graph's voices.
    template: Any  # stands in for the item as the subject of markers
    is_signal: bool  # its samples are made as time goes, so it has no pitch
    has_angle: bool
    angle: float  # degrees round the listener, in place of its emitter's direction


class Phase(IntEnum):
    WAITING = 0
    RUNNING = 1
    ENDED = 2


@record
class Track(Record):
    """A queue of items on a clock of its own, which pause stops and speed scales.

    A post is a root track. Its `fade` and `hush` are dips: 0 leaves the sound alone, 1 is silence.
    """

    head: Item
    parent: Track
    not_before: int  # a frame of the engine's clock
    open: bool  # more items may come, so an empty queue is not the end
    playing_id: int  # for the taps
    fade: Ramp = embedded()  # in at the start and out at a stop; it reaches child tracks too
    in_step: bool  # it has its parent's clock and pause, and its voices keep to that clock
    pace: Node  # its gain is a factor of the speed

    phase: int
    tail: Item
    next_ordinal: int  # items below it are too late
    lead_voice: Any  # the voice that the head follows
    next_pace: Node
    overshoot: float  # how far a virtual voice has run into the head, in frames at the engine's rate
    busy: int  # voices and child tracks
    heard: bool

    clock: float  # the time at frame `since`
    since: int
    speed: float
    revision: Ptr[int] = array(
        1
    )  # of those three and `frozen`; 0 before it begins, and odd while they change
    started_at: float  # on the clock: the last start of an item, and the last end
    ended_at: float
    ended_frame: int

    hush: Ramp = embedded()  # round a pause; on the engine's clock until the track begins
    pausing: bool
    frozen: bool
    waking: bool
    wake_frame: int
    stop_frame: int  # if not 0, a stop waits for this frame of the engine's clock
    stop_frames: int
    stop_shape: Ptr[float]
    leave_at: float  # a stop that waits for this time on the clock, if it has frames
    leave_frames: int
    leave_shape: Ptr[float]
    has_left: bool  # by that stop, under which sounds still start
    stopping: bool
    stopped_in_pause: bool  # so it ends, instead of freezing, once the pause has silenced it
    fading: bool  # in this slice, by itself or through a parent
    cutoff: int  # the offset in this slice at which a stop is complete

    leader: Track  # this track begins when that one ends
    first_follower: Track
    next_follower: Track
    watched: bool
    next_watched: Track  # or, while a family is not watched, its next member
    last_at_rest: Track  # of a root that is not watched: the last such member
    on_agenda: bool
    next_on_agenda: Track
    graph: Any  # a `Run`, which the track's one rest launches
    counted: int  # the last contest in which the graph was counted against its limits
    notice: Notice = embedded()
