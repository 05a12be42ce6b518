"""What callbacks are given."""

from collections.abc import Callable
from typing import Any, NamedTuple

from attrs import frozen

from akpy.model.errors import AkError


@frozen
class StartInfo:
    """A sound of a post began at `frame`. `duration` allows for pitch, and an endless loop has `inf`."""

    frame: int
    playing_id: int
    sound: str
    duration: float


@frozen
class MarkerInfo:
    """Playback reached a marker of the audio file at `frame`. `id` is `get_id(name)`."""

    frame: int
    playing_id: int
    name: str
    id: int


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


class MusicCallbacks(NamedTuple):
    on_entry: Callable[[BeatInfo], object] | None = None
    on_bar: Callable[[BeatInfo], object] | None = None
    on_beat: Callable[[BeatInfo], object] | None = None
    on_cue: Callable[[CueInfo], object] | None = None
    on_exit: Callable[[BeatInfo], object] | None = None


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


#: A callback that is due, with its argument.
Due = tuple[Callable[[Any], object], StartInfo | MarkerInfo | BeatInfo | CueInfo | EndInfo | LoadInfo]
