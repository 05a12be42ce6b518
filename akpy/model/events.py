"""Events and their actions. Actions run in order of delay, and in written order among equals."""

from collections.abc import Iterable, Mapping
from enum import Enum

from attrs import frozen

from akpy.model.curves import Fade
from akpy.model.objects import Scope
from akpy.model.properties import Property, Range
from akpy.model.reach import reach


class TargetKind(Enum):
    OBJECT = "object"
    BUS = "bus"


@frozen(cache_hash=True)
class Target:
    kind: TargetKind
    name: str


@frozen(kw_only=True)
class _Action:
    delay: Range = Range()


@frozen(kw_only=True)
class Play(_Action):
    target: str  # an object's key
    fade: Fade = Fade()
    probability: float = 1.0


class Verb(Enum):
    STOP = "stop"
    PAUSE = "pause"
    RESUME = "resume"
    BREAK = "break"
    RELEASE = "release"  # of envelopes
    MUTE = "mute"  # lasts, also for later plays; not with `all`
    UNMUTE = "unmute"


@frozen(kw_only=True)
class Control(_Action):
    """Acts on what is playing. A `target` of None is `all`."""

    verb: Verb
    target: Target | None
    exceptions: tuple[Target, ...] = ()
    scope: Scope = Scope.OBJECT
    fade: Fade = Fade()
    ends_all_pauses: bool = False  # of a resume, which otherwise ends one


@frozen(kw_only=True)
class SetSwitch(_Action):
    group: str
    value: str


@frozen(kw_only=True)
class SetState(_Action):
    group: str
    value: str


@frozen(kw_only=True)
class SetParameter(_Action):
    parameter: str
    value: float
    scope: Scope = Scope.OBJECT
    fade: Fade = Fade()


@frozen(kw_only=True)
class ResetParameter(_Action):
    parameter: str
    scope: Scope = Scope.OBJECT


@frozen(kw_only=True)
class Seek(_Action):
    """Goes to a time, or with `is_share` to that share of the length. A `target` of None is `all`."""

    target: Target | None
    position: float
    spread: float = 0.0  # the most that a random draw adds to `position`
    is_share: bool = False
    to_marker: bool = False  # then on to the nearest marker
    exceptions: tuple[Target, ...] = ()
    scope: Scope = Scope.OBJECT


@frozen(kw_only=True)
class SetProperty(_Action):
    """Gives an object a lasting offset beside its authored value, or a bus one of volume, whatever the scope.

    A `value` of None resets it, and only then may `target` be None, for `all`. `is_relative` adds to
    the offset that there is, and is not for filters.
    """

    property: Property
    target: Target | None
    value: float | None
    is_relative: bool = False
    exceptions: tuple[Target, ...] = ()
    scope: Scope = Scope.OBJECT
    fade: Fade = Fade()


@frozen(kw_only=True)
class Bypass(_Action):
    """Switches effects that the target declares: those named `effect`, or all. `bypassed` None is a reset."""

    target: Target
    effect: str | None
    bypassed: bool | None
    scope: Scope = Scope.OBJECT


@frozen(kw_only=True)
class PostEvent(_Action):
    """The event runs as part of the post, and is in the same bank. Posts never form a cycle."""

    event: str


@frozen(kw_only=True)
class ResetPlaylist(_Action):
    """Forgets the history of a random or sequence container."""

    target: str
    scope: Scope = Scope.OBJECT


@frozen(kw_only=True)
class PostTrigger(_Action):
    """Calls for the stingers of the music that plays on the game object, or with a global scope on any."""

    trigger: str
    scope: Scope = Scope.OBJECT


Action = (
    Play
    | Control
    | SetSwitch
    | SetState
    | SetParameter
    | ResetParameter
    | Seek
    | SetProperty
    | Bypass
    | PostEvent
    | ResetPlaylist
    | PostTrigger
)

#: The most actions that an event may run, with those of the events that it posts.
MAX_ACTIONS = 4096

#: The most sounds that all those actions start together.
MAX_SOUNDS_OF_A_POST = 16_384

#: The most events in a chain of which each posts the next.
MAX_POST_DEPTH = 64


@frozen
class Event:
    name: str
    actions: tuple[Action, ...]
    #: A post is dropped within this many seconds of the last, or while `limit` are playing.
    cooldown: float = 0.0
    limit: int | None = None
    scope: Scope = Scope.GLOBAL  # of those two

    @property
    def posted(self) -> list[str]:
        return [action.event for action in self.actions if isinstance(action, PostEvent)]


def with_posted(names: Iterable[str], events: Mapping[str, Event]) -> tuple[str, ...]:
    """Return `names`, and after them the other events that they post, however indirectly."""
    return reach(names, lambda name: events[name].posted)
