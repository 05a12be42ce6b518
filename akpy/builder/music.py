"""The errors in music that show only once the audio of its clips has been read."""

from collections.abc import Iterator, Mapping

from akpy.builder.audio import Audio
from akpy.dsl import Loaded, cue_key, exit_key
from akpy.model.arrangement import MAX_OVERLAP, ROUNDING, extents_of, is_long_enough
from akpy.model.errors import AkError, Diagnostic
from akpy.model.extents import Extent
from akpy.model.media import media_key, stored_sounds
from akpy.model.music import MIN_SEGMENT_SECONDS, Segment
from akpy.model.objects import FOREVER, AudioObject, Sound, children_of


def music_errors(loaded: Loaded, audio: Audio) -> Iterator[Diagnostic]:
    for segment in loaded.project.objects.values():
        if isinstance(segment, Segment) and exit_key(segment.key) in loaded.places:
            extents = _extents(segment, loaded.project.objects, audio)
            faults = {key: fault for extent in extents for key, fault in _faults(segment, extent)}
            yield from (Diagnostic("error", fault, loaded.places[key]) for key, fault in faults.items())


def _extents(segment: Segment, objects: Mapping[str, AudioObject], audio: Audio) -> list[Extent]:
    """Return none where a clip has an error of its own."""
    clips = [objects.get(key) for track in segment.tracks for key in children_of(objects[track])]
    sounds = [clip for clip in clips if isinstance(clip, Sound) and clip.file and clip.loop != FOREVER]
    if len(sounds) < len(clips) or any(sound.file in audio.faults for sound in stored_sounds(sounds)):
        return []
    try:
        return list(extents_of(segment, objects, lambda s: audio.entries[media_key(s.file, s.storage)].info))
    except AkError:
        return []


def _faults(segment: Segment, extent: Extent) -> Iterator[tuple[str, str]]:
    """Yield the key of a place, and what is wrong there."""
    if not is_long_enough(segment.entry, extent.exit):
        cause = f"this segment's audio ends at {extent.exit:g} s, and its exit must be at least"
        entry = f"{MIN_SEGMENT_SECONDS * 1000:g} ms after its entry, at {segment.entry:g} s"
        yield exit_key(segment.key), f"{cause} {entry}; give it an 'exit', or move the entry"
        return
    cues = [(f"the cue '{cue.name}'", cue.at) for cue in segment.cues]
    posts = [(f"the post of '{post.event}'", post.at) for post in segment.posts]
    for index, (what, at) in enumerate(cues + posts):
        if at > extent.exit + ROUNDING:
            cause = f"{what}, at {at:.9g} s, lies after the audio's end, at {extent.exit:.9g} s"
            yield cue_key(segment.key, index), f"{cause}; move it, or give the segment a later 'exit'"
    if extent.end - extent.start > MAX_OVERLAP * (extent.exit - segment.entry):
        cause = f"this segment's audio is over {MAX_OVERLAP} times as long as the way from entry to exit"
        yield exit_key(segment.key), f"{cause}; trim it, or move the exit"
