"""What a graph does: play waves, post events, exchange messages and show values."""

from typing import NamedTuple

from akpy.graph.nodes.arithmetic import fraction, limited
from akpy.graph.nodes.readings import NO_WALL_METRES
from akpy.graph.pins import NEVER, ON_START, Degrees, Hertz, Metres, Seconds, Trigger
from akpy.graph.registry import built_in
from akpy.graph.signatures import Subject
from akpy.mixer.ports import MessagePort, PostPort, ProbePort, WavePort

SPEED_OF_SOUND = 343.0
MAX_GAIN = 16.0
MAX_RATE = 16.0
MAX_DELAY = 3600.0
OPEN_HZ = 20000.0


class Starts:
    has_started: bool = False
    #: Its newest voice is that of a wall, which stays where it is when the rays find another.
    is_reaction: bool = False


class Wave(NamedTuple):
    all_voices_done: bool
    duration: Seconds
    is_playing: bool


@built_in(Subject.OBJECT, has_default_output=False)
def wave(
    start: Trigger = ON_START,
    stop: Trigger = NEVER,
    gain: float = 1.0,
    rate: float = 1.0,
    lowpass: Hertz = OPEN_HZ,
    delay: Seconds = 0.0,
    loop: bool = False,
    angle: Degrees = 0.0,
    enabled: bool = True,
    distance: Metres = 0.0,
    near: Metres = 2.0,
    *,
    port: WavePort,
    state: Starts,
) -> Wave:
    # An absent wall does not answer, and its voice would keep the graph waiting for a minute.
    port.start = start if enabled and distance < NO_WALL_METRES else NEVER
    port.stop = stop
    port.gain = limited(gain, 0.0, MAX_GAIN)
    port.rate = limited(rate, 1 / MAX_RATE, MAX_RATE)
    port.lowpass = limited(lowpass, 10.0, OPEN_HZ)
    if start:
        # Also when it is not enabled, so that a graph with nothing to play is done.
        state.has_started = True
        # The shot travels to the wall, and the wall's sound back.
        port.delay = limited(delay + max(distance, 0.0) * (2 / SPEED_OF_SOUND), 0.0, MAX_DELAY)
        port.start_gain = near / distance if distance > near > 0.0 else 1.0
        port.loop = loop
    if port.start:
        state.is_reaction = distance > 0.0
    if port.start or (enabled and not state.is_reaction):
        port.angle = angle if abs(angle) <= 180.0 else fraction(angle / 360 + 0.5) * 360 - 180
    is_playing = port.voices > 0 or port.start != NEVER
    return Wave(state.has_started and not is_playing, port.duration, is_playing)


@built_in(Subject.EVENT)
def post_event(trigger: Trigger = ON_START, *, port: PostPort) -> None:
    port.trigger = trigger


@built_in(Subject.MESSAGE)
def send(trigger: Trigger = ON_START, value: float = 0.0, *, port: MessagePort) -> None:
    port.trigger = trigger
    port.value = value


class Message(NamedTuple):
    trigger: Trigger
    value: float


@built_in(Subject.MESSAGE)
def receive(*, port: MessagePort) -> Message:
    trigger, port.trigger = port.trigger, NEVER
    return Message(trigger, port.value)


@built_in(Subject.LABEL)
def probe(value: float, *, port: ProbePort) -> float:
    port.value = value
    port.minimum = min(port.minimum, value) if port.count else value
    port.maximum = max(port.maximum, value) if port.count else value
    port.count += 1
    return value
