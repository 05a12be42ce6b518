"""A segment's measurements: its length, its beats and its cues."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from akpy.engine.paths import LoadedBank, Path
from akpy.model.extents import extent_of
from akpy.model.ids import get_id
from akpy.model.media import MediaInfo
from akpy.model.music import Music, MusicTrack, Segment, Sync, SyncPoint
from akpy.model.objects import Sound, is_named, label_of

#: A beat this close to the exit is the next segment's first, as an exit in seconds is a rounded number.
_SAME_BEAT_SECONDS = 0.002

#: Less than this is an error of arithmetic.
HAIR = 1e-4


class Cue(NamedTuple):
    name: str
    id: int
    position: float  # seconds from the entry


class Chart:
    """Positions and lengths are frames, counted from the entry cue."""

    def __init__(self, bank: LoadedBank, path: Path, rate: int) -> None:
        segment = path.definition
        assert isinstance(segment, Segment)
        self.path, self.segment, self.rate = path, segment, rate
        self.tracks = [
            (track, _track_of(track)) for track in (bank.child_of(path, k) for k in segment.tracks)
        ]
        sounds = [bank.child_of(above, key) for above, track in self.tracks for key in track.children]
        self.is_paged = any(sound.clip and sound.clip.pages for sound in sounds)
        first = sounds[0].definition if sounds else None
        self.name = label_of(first) if isinstance(first, Sound) and not is_named(segment.key) else segment.key

        def info_of(sound: Sound) -> MediaInfo:
            return bank.bank.media_of(sound).info

        extent = extent_of(segment, bank.bank.objects, info_of)
        self.pre_entry = (segment.entry - extent.start) * rate
        self.length = (extent.exit - segment.entry) * rate
        self.post_exit = (extent.end - extent.exit) * rate
        self.cues = tuple(Cue(cue.name, get_id(cue.name), cue.at - segment.entry) for cue in segment.cues)

        quarter = 60 * rate / _inherited(path, "tempo", 120.0)
        self.beats_in_bar, note = _inherited(path, "meter", (4, 4))
        self.beat: float = quarter * 4 / note
        self.bar: float = self.beat * self.beats_in_bar
        self.grid: float = _inherited(path, "grid", 0.0) * quarter or 4 * self.bar
        self.grid_offset: float = _inherited(path, "grid_offset", 0.0) * quarter
        self._last_beat = self.length - _SAME_BEAT_SECONDS * rate

    def cues_called(self, name: str | None) -> list[float]:
        return [cue.position * self.rate for cue in self.cues if name is None or cue.id == get_id(name)]

    def beats_from(self, position: float, step: int) -> Iterator[float]:
        """Yield the position of every `step`th beat."""
        index = math.ceil((position - 0.5) / (self.beat * step)) * step
        while index * self.beat < self._last_beat:
            yield index * self.beat
            index += step

    def count(self, position: float) -> tuple[int, int]:
        """Return the bar and the beat in which `position` lies."""
        bar, beat = divmod(int((position + _SAME_BEAT_SECONDS * self.rate) / self.beat), self.beats_in_bar)
        return bar + 1, beat + 1

    def next_point(self, point: SyncPoint, position: float) -> float | None:
        """Return the first such point from `position` up to the exit."""
        sync, soonest = point.sync, position - HAIR
        if soonest > self.length:
            return None
        if sync is Sync.IMMEDIATE:
            return position
        if sync is Sync.EXIT:
            return self.length
        if sync in (Sync.NEXT_CUE, Sync.NEXT_NAMED_CUE):
            otherwise = self.length if sync is Sync.NEXT_CUE else None
            return next((cue for cue in self.cues_called(point.cue) if cue >= soonest), otherwise)
        step = self.beat if sync is Sync.NEXT_BEAT else self.bar if sync is Sync.NEXT_BAR else self.grid
        offset = self.grid_offset if sync is Sync.NEXT_GRID else 0.0
        found = offset + math.ceil((soonest - offset) / step) * step
        return found if found < self._last_beat else self.length


def arrangers_of(path: Path | None) -> Iterator[tuple[Path, Music]]:
    """Yield the segment, playlists and switches of a path, innermost first."""
    while path:
        if isinstance(path.definition, Music):
            yield path, path.definition
        path = path.parent


def _track_of(path: Path) -> MusicTrack:
    assert isinstance(path.definition, MusicTrack)
    return path.definition


def _inherited(path: Path, name: str, default: Any) -> Any:
    values = (getattr(music.timing, name) for _, music in arrangers_of(path))
    return next((value for value in values if value is not None), default)
