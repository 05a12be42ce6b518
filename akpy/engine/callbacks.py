"""What callbacks are given."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from attrs import field, frozen

from akpy.model.errors import AkError

if TYPE_CHECKING:
    from akpy.engine.music.position import SegmentInfo


@frozen
class StartInfo:
    """A sound of a post began at `frame`. `duration` allows for pitch, and an endless loop has `inf`."""

    frame: int
    playing_id: int
    sound: str
    duration: float
    #: For `akpy.wwise`: the seconds without pitch, and whether it is streamed.
    _source: tuple[float, bool] | None = field(default=None, eq=False, repr=False)


@frozen
class MarkerInfo:
    """Playback reached a marker of the audio file at `frame`. `id` is `get_id(name)`."""

    frame: int
    playing_id: int
    name: str
    id: int
    #: For `akpy.wwise`: its number among the file's markers, and its frame in the file.
    _source: tuple[int, int] = field(default=(0, 0), eq=False, repr=False)


@frozen
class BeatInfo:
    """Music reached a beat, a bar, an entry or an exit at `frame`.

    `position` is the seconds from the segment's entry cue, and `bar` and `beat` count from 1 there.
    """

    frame: int
    playing_id: int
    segment: str
    bar: int
    beat: int
    position: float


@frozen
class CueInfo:
    """Music reached a named cue at `frame`. `id` is `get_id(name)`."""

    frame: int
    playing_id: int
    segment: str
    name: str
    id: int
    position: float


@frozen
class SyncInfo:
    """Music reached any kind of point at `frame`. Silence has no `segment`, and only a cue has a `name`."""

    frame: int
    segment: "SegmentInfo | None"
    name: str


class MusicCallbacks(NamedTuple):
    """The last three are only called in `SyncCallbacks`."""

    on_entry: Callable[[BeatInfo], object] | None = None
    on_bar: Callable[[BeatInfo], object] | None = None
    on_beat: Callable[[BeatInfo], object] | None = None
    on_cue: Callable[[CueInfo], object] | None = None
    on_exit: Callable[[BeatInfo], object] | None = None
    on_grid: Callable[[SyncInfo], object] | None = None
    #: These come with an entry: one by a transition of a music switch, and one by a play or a seek.
    on_transition: Callable[[SyncInfo], object] | None = None
    on_play: Callable[[SyncInfo], object] | None = None


class SyncCallbacks(MusicCallbacks):
    """Callbacks that are all given a `SyncInfo`."""

    __slots__ = ()


NO_MUSIC_CALLBACKS = MusicCallbacks()


@frozen
class EndInfo:
    """All of a post was over at `frame`."""

    frame: int
    playing_id: int


@frozen
class LoadInfo:
    """A load in the background is over. Unless there is an `error`, the bank's events can be posted."""

    frame: int
    bank: str
    error: AkError | None
    #: For `akpy.wwise`: whether the error is that the game gave up on the load.
    _is_cancelled: bool = field(default=False, eq=False, repr=False)


#: A callback that is due, with its argument.
Due = tuple[
    Callable[[Any], object], StartInfo | MarkerInfo | BeatInfo | CueInfo | SyncInfo | EndInfo | LoadInfo
]
