"""The records in a graph instance's memory through which its program and the mixer talk.

The mixer fills the fields marked "in" before a step, and acts on those marked "out" after it.
Every number that comes out is finite. A trigger is 0 if it does not fire, or else one more than its
frame within the step. The program clears the triggers that come in, and rewrites those that go out.
"""

from __future__ import annotations

from typing import Any

from akpy.mixer.layout import Ptr, Record, array, f32, record

#: The frames of one step.
STEP = 256


@record
class GraphHeader(Record):
    """At the start of every instance."""

    sample_rate: float  # in
    time_scale: float  # in: 1, or less in slow motion; never negative
    seed: int  # in: a hash of the engine's seed and the playing ID
    on_start: int  # in: a new instance has it at frame 0
    on_stop: int  # in
    is_virtual: bool  # in: skips the nodes that only make the audio port's samples, which go stale
    done: bool  # out: always false without a `done when`
    #: Out: one more than the index of the first node that gave no finite number. It stays until cleared.
    fault: int
    steps: int  # the program's own count
    tag: int  # in: marks this instance's rows in a recording
    recording: Any  # in: where the debug form writes, or null


@record
class ValuePort(Record):
    """In: an input, a parameter or another reading. A boolean is 0 or 1."""

    value: float


@record
class WallPort(Record):
    """In: the nearest wall on one side of the listener. All is zero while there is none."""

    present: bool
    distance: float  # metres
    angle: float  # degrees clockwise from straight ahead
    material: int  # the ID of its name


@record
class WavePort(Record):
    start: int  # out: adds a voice
    #: Out: ends the voices that were started up to its frame, also one that starts on that frame.
    stop: int
    voices: int  # in: those that sound or wait
    duration: float  # in: the seconds of the last pick, or of the next before the first start

    # Out, for all voices.
    gain: float  # linear, 0 to 16
    rate: float  # 1/16 to 16
    lowpass: float  # Hz; 20,000 is open

    # Out, written only with a start, and for that voice alone.
    delay: float  # real seconds after the start's frame, 0 to 3,600
    start_gain: float  # multiplies `gain`
    loop: bool

    #: Out, for the newest voice: degrees clockwise from straight ahead of the listener, -180 to 180.
    angle: float
    has_angle: bool  # never changes; without it, voices are placed as the graph is


@record
class PostPort(Record):
    trigger: int  # out


@record
class MessagePort(Record):
    """Out for a send, in for a receive."""

    trigger: int
    value: float


@record
class ProbePort(Record):
    """Out. Setting `count` to zero starts a new minimum and maximum."""

    value: float
    minimum: float
    maximum: float
    count: int


@record
class AudioPort(Record):
    """Out: the sum of the graph's `output` nodes, in mono."""

    samples: Ptr[f32] = array(STEP)
