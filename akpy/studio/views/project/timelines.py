"""Where the audio and the markers of a sound or a segment lie in time."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from attrs import Factory, frozen

from akpy.model.errors import AkError
from akpy.model.extents import extent_of, seconds_of
from akpy.model.media import MediaInfo, markers_of, region_of
from akpy.model.music import MusicClip, MusicTrack, Segment
from akpy.model.objects import AudioObject, Sound, is_named
from akpy.studio.core import Json
from akpy.studio.workspace import Snapshot

_MOST_LANES = 24


class Stretch(NamedTuple):
    """Frames of a sound's file, which start `at` some second."""

    sound: Sound
    at: float
    start: int
    end: int


@frozen
class Lane:
    label: str
    stretches: list[Stretch]
    channel: int | None = None  # None is all of them together
    clips: list[Json] = Factory(list)


@frozen
class Timeline:
    start: float
    end: float
    lanes: list[Lane]
    marks: Json

    def shown(self) -> Json:
        lanes = [{"label": lane.label, "clips": lane.clips} for lane in self.lanes]
        return {"start": self.start, "end": self.end, "lanes": lanes, **self.marks}


def timeline_of(snapshot: Snapshot, definition: AudioObject) -> Timeline | None:
    """Return None for other objects, and where audio is missing or a clip has an error."""
    with suppress(AkError):
        if isinstance(definition, Sound):
            return _of_sound(definition, _info(snapshot, definition))
        if isinstance(definition, Segment):
            return _of_segment(snapshot, definition)
    return None


def _info(snapshot: Snapshot, sound: AudioObject | None) -> MediaInfo:
    if not isinstance(sound, Sound) or not (entry := snapshot.entry_of(sound)):
        raise AkError("its audio has not been read")
    return entry.info


def _of_sound(sound: Sound, info: MediaInfo) -> Timeline:
    whole = [Stretch(sound, 0.0, 0, info.frames)]
    lanes = [Lane(name if len(info.speakers) > 1 else "", whole, n) for n, name in enumerate(info.speakers)]
    found = markers_of(sound, info)
    markers = [{"at": each.frame / info.rate, "name": each.name, "kind": "marker"} for each in found]
    marks: Json = {"markers": markers}
    # Times that do not fit the file are an error, which the waveform helps to mend.
    with suppress(AkError):
        region = region_of(sound, info)
        marks["kept"] = [region.start / info.rate, region.end / info.rate]
        if sound.loop is not None:
            marks["loop"] = [region.loop_start / info.rate, region.loop_end / info.rate]
    return Timeline(0.0, info.frames / info.rate, lanes, marks)


def _of_segment(snapshot: Snapshot, segment: Segment) -> Timeline:
    objects, lanes = snapshot.project.objects, []
    for number, key in enumerate(segment.tracks, 1):
        if not isinstance(track := objects.get(key), MusicTrack):
            raise AkError("a track has an error")
        name = key if is_named(key) else f"track {number}"
        for count, take in enumerate(track.takes, 1):
            lanes.append(_lane(snapshot, f"{name}, take {count}" if track.takes[1:] else name, take.clips))
    extent = extent_of(segment, objects, lambda sound: _info(snapshot, sound))

    timings = [each.timing for each in snapshot.lineage(segment) if hasattr(each, "timing")]
    tempo = next((each.tempo for each in timings if each.tempo), 120.0)
    beats, note = next((each.meter for each in timings if each.meter), (4, 4))
    marks = {
        "kept": [segment.entry, extent.exit],
        "markers": [
            {"at": segment.entry, "name": "entry", "kind": "entry"},
            *({"at": cue.at, "name": cue.name, "kind": "marker"} for cue in segment.cues),
            {"at": extent.exit, "name": "exit", "kind": "exit"},
        ],
        "bars": {"tempo": tempo, "meter": [beats, note], "origin": segment.entry, "beat": 240 / tempo / note},
    }
    return Timeline(min(extent.start, 0.0), extent.end, lanes[:_MOST_LANES], marks)


def _lane(snapshot: Snapshot, label: str, clips: tuple[MusicClip, ...]) -> Lane:
    lane = Lane(label, [])
    for clip in clips:
        sound = snapshot.project.objects.get(clip.sound)
        info = _info(snapshot, sound)
        assert isinstance(sound, Sound)
        lane.stretches.extend(_passes(sound, info, clip.at))
        lane.clips.append({"start": clip.at, "end": clip.at + seconds_of(sound, info)})
    return lane


def _passes(sound: Sound, info: MediaInfo, at: float) -> Iterator[Stretch]:
    region = region_of(sound, info)
    has_lead_in = region.loop_start - region.crossfade >= region.start
    again = region.loop_start + (0 if has_lead_in else region.crossfade), region.loop_end
    repeats = [again] * max((sound.loop or 1) - 1, 0)
    for start, end in ((region.start, region.loop_end), *repeats, (region.loop_end, region.end)):
        yield Stretch(sound, at, start, end)
        at += (end - start) / info.rate
