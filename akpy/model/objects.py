"""Audio objects: sounds, and the containers that choose among them.

Objects stand in one flat table and refer to each other by key. A named object's key is its name.
An unnamed one's key starts with its parent's and holds a backtick, which no name can.
"""

from collections.abc import Sequence as AnySequence
from enum import Enum

from attrs import frozen

from akpy.model.base import BaseObject, choose
from akpy.model.base import Case as Case
from akpy.model.curves import Fade
from akpy.model.graphs import Graph
from akpy.model.modulators import Wave
from akpy.model.music import MusicObject, MusicTrack, Segment
from akpy.model.properties import Properties, Range
from akpy.model.storage import Storage
from akpy.model.syncs import GroupRef

#: The loop count of what plays until it is stopped.
FOREVER = 0

#: The most objects that may lie on the way from an outermost container to a sound.
MAX_DEPTH = 64

#: The most sounds that one play may start together. Blends of blends multiply.
MAX_AT_ONCE = 4096

MAX_TONE_SECONDS = 60.0
PULSE_WIDTHS = 0.01, 0.99


class Scope(Enum):
    OBJECT = "object"
    GLOBAL = "global"


@frozen(kw_only=True)
class Group(BaseObject):
    """Only passes properties to the objects declared in it. It cannot be played, or be a child."""


@frozen(kw_only=True)
class Silence(BaseObject):
    duration: Range = Range(1.0, 1.0)  # at least 1 ms


class Colour(Enum):
    WHITE = "white"
    PINK = "pink"  # falls by 3 dB in each octave
    RED = "red"  # by 6 dB


class Sweep(Enum):
    OCTAVES = "octaves"
    LINEAR = "linear"


@frozen
class Tone:
    """Audio that the build makes: mono, at 48 kHz, with peaks near full scale."""

    wave: Wave = Wave.SINE
    frequency: float = 440.0
    seconds: float = 1.0
    colour: Colour = Colour.WHITE  # of noise
    pulse_width: float = 0.5  # of a square: the share of each cycle that is high
    end_frequency: float | None = None
    sweep: Sweep = Sweep.OCTAVES  # the scale along which it moves evenly to `end_frequency`


@frozen
class Translation:
    language: str
    file: str


@frozen
class Mark:
    """A marker that the text gives a sound."""

    name: str
    at: float


@frozen(kw_only=True)
class Sound(BaseObject):
    """Times are seconds from the start of the file, except `start_offset`, which follows the trim."""

    #: Relative to the project's folder, with forward slashes.
    #: A tone's is made up, and holds a backtick. An external sound's is empty: the game gives the audio.
    file: str
    tone: Tone | None = None
    #: Files for other languages than the project's first, which is also the fallback.
    translations: tuple[Translation, ...] = ()
    storage: Storage = Storage()
    trim_start: float = 0.0
    trim_end: float | None = None
    fade_in: Fade = Fade()
    fade_out: Fade = Fade()
    start_offset: Range = Range()
    loop: int | None = None  # passes through the loop region, or FOREVER
    loop_spread: int = 0  # the most passes that a draw takes off `loop`, which leaves at least one
    loop_start: float | None = None  # with neither end given, the file's own loop points apply
    loop_end: float | None = None
    loop_crossfade: float = 0.0
    marks: tuple[Mark, ...] = ()
    has_file_markers: bool = True  # whether those of its file count beside `marks`


class Transition(Enum):
    """How the items of a continuous container follow each other."""

    GAPLESS = "gapless"
    CROSSFADE = "crossfade"  # at constant power
    CROSSFADE_LINEAR = "crossfade_linear"  # at constant amplitude
    DELAY = "delay"  # from an end to the next start
    TRIGGER_RATE = "trigger_rate"  # from a start to the next start


@frozen
class Continuous:
    """Makes one play run through the whole container, `loop` times."""

    transition: Transition = Transition.GAPLESS
    seconds: Range = Range()
    loop: int = 1
    loop_spread: int = 0  # as a sound's


@frozen(kw_only=True)
class RandomContainer(BaseObject):
    children: tuple[str | None, ...]  # at least one; None is `nothing`
    weights: tuple[float, ...]  # one for each child, above 0
    shuffle: bool = False
    avoid_repeat: int = 1
    scope: Scope = Scope.GLOBAL  # who shares the history of step play
    continuous: Continuous | None = None


@frozen(kw_only=True)
class SequenceContainer(BaseObject):
    children: tuple[str | None, ...]  # at least one; None is `nothing`
    ping_pong: bool = False
    scope: Scope = Scope.GLOBAL  # who shares the place of step play
    continuous: Continuous | None = None
    restart: bool = True  # if not, a continuous play starts after the item that was interrupted


@frozen
class Member:
    """How a continuous switch treats one child. A fade of None is the switch's own."""

    child: str
    fade_in: Fade | None = None
    fade_out: Fade | None = None
    restarts: bool = False  # at a change of its groups after which it is still wanted


@frozen(kw_only=True)
class SwitchContainer(BaseObject):
    groups: tuple[GroupRef, ...]
    cases: tuple[Case, ...]
    otherwise: str | None = None
    continuous: bool = False  # swaps children as the groups change, and lives until stopped
    fade_in: Fade = Fade()
    fade_out: Fade = Fade()
    members: tuple[Member, ...] = ()

    def choose(self, values: AnySequence[str]) -> str | None:
        return choose(self.cases, self.otherwise, values)


@frozen
class Layer:
    """One child of a blend. `properties` has its track's curves, and its crossfade as a volume curve."""

    child: str
    properties: Properties = Properties()
    parameter: str | None = None
    active: Range = Range()  # the values of `parameter`, ends included, at which a continuous blend plays it


@frozen(kw_only=True)
class BlendContainer(BaseObject):
    layers: tuple[Layer, ...]  # at least one
    continuous: bool = False  # starts and stops layers as they become active, and lives until stopped
    #: Whether it only stands for `a and b` in a case. A continuous switch plays those as its own children.
    is_case: bool = False


AudioObject = (
    Sound
    | Silence
    | Group
    | RandomContainer
    | SequenceContainer
    | SwitchContainer
    | BlendContainer
    | MusicObject
    | Graph
)


def children_of(definition: AudioObject) -> tuple[str, ...]:
    """Return the keys of all that `definition` can play directly."""
    if isinstance(definition, Sound | Silence | Group):
        return ()
    if isinstance(definition, MusicObject | Graph):
        return definition.children
    if isinstance(definition, BlendContainer):
        return tuple(layer.child for layer in definition.layers)
    if isinstance(definition, SwitchContainer):
        keys = (*(case.child for case in definition.cases), definition.otherwise)
    else:
        keys = definition.children
    return tuple(key for key in keys if key is not None)


def sounds_at_once(definition: AudioObject, of_children: AnySequence[int]) -> int:
    """Return the most sounds that a play of `definition` starts together, from that of each child."""
    is_parallel = isinstance(definition, BlendContainer | Segment | MusicTrack)
    return sum(of_children) if is_parallel else max(of_children, default=1)


def is_named(key: str) -> bool:
    return "`" not in key


def label_of(sound: Sound) -> str:
    """Return what users call a sound: its name, or else its file."""
    return sound.key if is_named(sound.key) else sound.file
