"""The limits of music, and what lies under a piece of it. The language and the banks' rules share them."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from akpy.model.extents import Extent, extent_of
from akpy.model.media import MediaInfo, in_language
from akpy.model.music import MIN_SEGMENT_SECONDS, MusicSwitch, Playlist, Segment
from akpy.model.objects import AudioObject, Sound, children_of
from akpy.model.reach import reach

MAX_BEATS_IN_BAR = 64
BEAT_NOTES = 1, 2, 4, 8, 16, 32

#: In quarter notes. At the highest tempo, the finest grid still has more than 2 ms between its lines.
GRID_LIMITS = 1 / 64, 65_536.0

MAX_POSITION_SECONDS = 86_400.0
MAX_OFFSET_SECONDS = 60.0

#: How many times longer a segment's audio may be than the way from its entry to its exit.
#: In a loop, that many plays of it overlap.
MAX_OVERLAP = 4096

#: Seconds by which two ways to work out one position may differ. It is far less than a frame.
ROUNDING = 1e-9


def is_long_enough(entry: float, exit_: float) -> bool:
    return exit_ - entry >= MIN_SEGMENT_SECONDS - ROUNDING


def extents_of(
    segment: Segment, objects: Mapping[str, AudioObject], info_of: Callable[[Sound], MediaInfo]
) -> Iterator[Extent]:
    """Yield the extent of a segment in each language that its clips have."""
    tracks = {key: objects[key] for key in segment.tracks}
    clips = [objects[key] for track in tracks.values() for key in children_of(track)]
    sounds = [clip for clip in clips if isinstance(clip, Sound)]
    for language in (None, *sorted({each.language for sound in sounds for each in sound.translations})):
        translated = {sound.key: in_language(sound, language) for sound in sounds}
        yield extent_of(segment, {**tracks, **translated}, info_of)


def parts_of(definition: AudioObject | None) -> tuple[str, ...]:
    """Return the music that a container arranges, which its stingers and bridges are not."""
    if isinstance(definition, Playlist):
        return tuple(entry.child for entry in definition.entries)
    if isinstance(definition, MusicSwitch):
        keys = (*(case.child for case in definition.cases), definition.otherwise)
        return tuple(key for key in keys if key is not None)
    return ()


def with_parts(keys: Iterable[str], objects: Mapping[str, AudioObject]) -> set[str]:
    """Return `keys`, their parts, the parts of those, and so on."""
    return set(reach(keys, lambda key: parts_of(objects.get(key))))
