"""Interactive music: segments on a timeline, and the containers that arrange them.

Times are seconds on a segment's own timeline, which starts at 0. Its entry cue is beat 1 of bar 1.
"""

from collections.abc import Iterable, Sequence
from enum import Enum

from attrs import frozen

from akpy.model.base import BaseObject, Case, best_match, choose
from akpy.model.curves import Fade, Point
from akpy.model.properties import Property
from akpy.model.syncs import GroupRef

TEMPO_LIMITS = 1.0, 400.0
SPEED_LIMITS = 0.25, 4.0

#: From entry to exit. Without a floor, planning a loop up to a given time might never end.
MIN_SEGMENT_SECONDS = 0.01

#: In a rule, the source or destination `nothing`. No key can be spelled so.
NOTHING = ""


@frozen
class Timing:
    """A field that is None is inherited along the way by which a segment is reached."""

    tempo: float | None = None  # quarter notes a minute; by default 120
    meter: tuple[int, int] | None = None  # beats to a bar, and the note that is a beat; by default 4/4
    grid: float | None = None  # quarter notes; by default 4 bars
    grid_offset: float | None = None  # quarter notes; by default 0


@frozen
class SpeedCurve:
    parameter: str
    points: tuple[Point, ...]


@frozen
class SpeedState:
    group: str
    state: str
    factor: float


@frozen
class Speed:
    """Factors of the playback speed. They multiply, also with those of the containers above."""

    factor: float = 1.0
    curves: tuple[SpeedCurve, ...] = ()
    states: tuple[SpeedState, ...] = ()


class Sync(Enum):
    """The point of the playing segment at which something happens."""

    IMMEDIATE = "immediate"
    NEXT_BEAT = "next_beat"
    NEXT_BAR = "next_bar"
    NEXT_GRID = "next_grid"
    NEXT_CUE = "next_cue"  # a named cue or the exit
    NEXT_NAMED_CUE = "next_named_cue"  # in a later segment, if need be
    EXIT = "exit"


@frozen
class SyncPoint:
    sync: Sync = Sync.IMMEDIATE
    cue: str | None = None  # for the two kinds of cue: of the named ones, only those called so


@frozen
class Fades:
    """An offset, in seconds after the sync point, places the end of a fade out or the start of a fade in."""

    fade_out: Fade = Fade()
    fade_out_offset: float = 0.0
    fade_in: Fade = Fade()
    fade_in_offset: float = 0.0


@frozen
class Join:
    """How one segment gives way to the next."""

    fades: Fades = Fades()
    post_exit: bool = True  # whether the source's is played
    pre_entry: bool = True  # whether the destination's is


class Into(Enum):
    """The place in the destination that lands on the sync point."""

    ENTRY = "entry"
    SAME_TIME = "same_time"  # as far from its entry as the source was
    CUE = "cue"  # at random, the entry or a named cue
    NAMED_CUE = "named_cue"  # at random, a named cue; the entry if there is none
    LAST_EXIT = "last_exit"  # where it was left the last time


class Jump(Enum):
    """The segment with which a destination playlist starts."""

    START = "start"
    SEGMENT = "segment"
    LAST_PLAYED = "last_played"
    NEXT = "next"  # after the last played


@frozen
class Bridge:
    """A transition segment. `join.pre_entry` and the fade in are its start, the other half its end."""

    segment: str
    join: Join = Join()


@frozen
class Rule:
    """Of a container's rules, the last that matches holds. Those of a playlist have only a join and a bridge.

    A source or destination is the key of an object on the way to the segment, or `NOTHING`. None listed
    is `any`.
    """

    sources: tuple[str, ...] = ()
    destinations: tuple[str, ...] = ()
    at: SyncPoint = SyncPoint(Sync.EXIT)
    into: Into = Into.ENTRY
    into_cue: str | None = None  # of the named cues, only those called so
    jump: Jump = Jump.START
    jump_segment: str | None = None
    join: Join = Join()
    bridge: Bridge | None = None


@frozen
class Stinger:
    """A segment that plays over the music. For each trigger, the one nearest to the playing segment holds."""

    trigger: str
    segment: str
    at: SyncPoint = SyncPoint()
    cooldown: float = 0.0  # seconds from its sync point, in which it does not play again
    carries_over: bool = True  # whether it may wait for the next segment, or else is dropped


@frozen(kw_only=True)
class _Arranged(BaseObject):
    """Music has no pitch, and keeps time while it is virtual, whatever it inherits."""

    timing: Timing = Timing()
    speed: Speed = Speed()
    stingers: tuple[Stinger, ...] = ()

    def _with_segments(self, keys: Iterable[str | None], rules: Sequence[Rule] = ()) -> tuple[str, ...]:
        bridges = (rule.bridge.segment for rule in rules if rule.bridge)
        stingers = (stinger.segment for stinger in self.stingers)
        return tuple(key for key in (*keys, *bridges, *stingers) if key is not None)


@frozen
class Automation:
    """Volume, low-pass, high-pass or pan over the seconds since a clip's start."""

    property: Property
    points: tuple[Point, ...]


@frozen
class MusicClip:
    """`sound` has the trim, the fades and a loop that ends. What its trim keeps starts `at` that time."""

    sound: str
    at: float = 0.0
    automation: tuple[Automation, ...] = ()


@frozen
class Take:
    """Clips of which a track plays all or none."""

    clips: tuple[MusicClip, ...] = ()
    pattern: tuple[tuple[str, ...], ...] = ()  # of a switch track, as in a `Case`


class TrackKind(Enum):
    PLAIN = "plain"  # has one take
    RANDOM = "random"  # a take for each play of the segment, never the same twice running
    SEQUENCE = "sequence"
    SWITCH = "switch"  # the take that matches its groups, if any


@frozen(kw_only=True)
class MusicTrack(BaseObject):
    """Only a segment can hold it, and it cannot be played alone. The last three are for a switch track."""

    kind: TrackKind = TrackKind.PLAIN
    takes: tuple[Take, ...]  # at least one
    groups: tuple[GroupRef, ...] = ()
    at: SyncPoint = SyncPoint()
    fades: Fades = Fades()

    @property
    def children(self) -> tuple[str, ...]:
        return tuple(clip.sound for take in self.takes for clip in take.clips)

    def choose(self, values: Sequence[str]) -> int | None:
        """Return the index of the take of a switch track."""
        return best_match([take.pattern for take in self.takes], values)


@frozen
class Cue:
    name: str
    at: float


@frozen
class Post:
    """An event that a segment posts on its game object. It is in the same bank, and may lead back here."""

    event: str
    at: float


@frozen(kw_only=True)
class Segment(_Arranged):
    """The next segment's entry lands on this one's exit, so what lies outside the two overlaps."""

    tracks: tuple[str, ...] = ()  # with none, it is silence, and has an exit
    entry: float = 0.0
    exit: float | None = None  # None is the end of the clip that ends last
    cues: tuple[Cue, ...] = ()  # in order of time, from the entry to the exit, both included
    posts: tuple[Post, ...] = ()  # likewise

    @property
    def posted(self) -> list[str]:
        return [post.event for post in self.posts]

    @property
    def children(self) -> tuple[str, ...]:
        return self._with_segments(self.tracks)


@frozen
class Entry:
    child: str  # a segment or a playlist
    loop: int = 1  # how often it plays each time that it is picked, or FOREVER
    weight: float = 1.0


@frozen(kw_only=True)
class Playlist(_Arranged):
    """`loop` counts passes, or FOREVER. With `is_step` it counts picks, and the next visit carries on."""

    entries: tuple[Entry, ...]  # at least one
    is_random: bool = False
    is_step: bool = False
    loop: int = 1
    shuffle: bool = False
    avoid_repeat: int = 1
    rules: tuple[Rule, ...] = ()

    @property
    def children(self) -> tuple[str, ...]:
        return self._with_segments((entry.child for entry in self.entries), self.rules)


@frozen(kw_only=True)
class MusicSwitch(_Arranged):
    """Its children are segments, playlists and music switches. It lives until it is stopped."""

    groups: tuple[GroupRef, ...]
    cases: tuple[Case, ...]
    otherwise: str | None = None
    rules: tuple[Rule, ...] = ()
    restarts: bool = False  # whether a change of its groups that leads to the same child is a transition

    @property
    def children(self) -> tuple[str, ...]:
        return self._with_segments((*(case.child for case in self.cases), self.otherwise), self.rules)

    def choose(self, values: Sequence[str]) -> str | None:
        return choose(self.cases, self.otherwise, values)


#: What an event or a container can play.
Music = Segment | Playlist | MusicSwitch
MusicObject = Segment | Playlist | MusicSwitch | MusicTrack
