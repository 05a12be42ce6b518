"""Where the clips of a segment lie, which only their audio can tell."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from akpy.model.media import MediaInfo, region_of
from akpy.model.music import MusicTrack, Segment
from akpy.model.objects import AudioObject, Sound


class Extent(NamedTuple):
    """Seconds on a segment's timeline. `start` and `end` take in its clips, its entry and its exit."""

    start: float
    exit: float
    end: float


def seconds_of(sound: Sound, info: MediaInfo) -> float:
    """Return the length of a sound that does not loop for ever."""
    region = region_of(sound, info)
    has_lead_in = region.loop_start - region.crossfade >= region.start
    loop = region.loop_end - region.loop_start - (0 if has_lead_in else region.crossfade)
    return (region.end - region.start + ((sound.loop or 1) - 1) * loop) / info.rate


def extent_of(
    segment: Segment, objects: Mapping[str, AudioObject], info_of: Callable[[Sound], MediaInfo]
) -> Extent:
    starts, ends = [], []
    for key in segment.tracks:
        track = objects[key]
        assert isinstance(track, MusicTrack)
        for clip in (clip for take in track.takes for clip in take.clips):
            sound = objects[clip.sound]
            assert isinstance(sound, Sound)
            starts.append(clip.at)
            ends.append(clip.at + seconds_of(sound, info_of(sound)))
    exit_ = max(ends, default=segment.entry) if segment.exit is None else segment.exit
    return Extent(min([segment.entry, *starts]), exit_, max([exit_, *ends]))
