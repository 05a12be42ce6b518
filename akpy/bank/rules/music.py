"""The rules for music."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from akpy.bank.faults import require
from akpy.bank.rules.values import (
    MAX_SECONDS,
    Declared,
    check_cases,
    check_count,
    check_curve,
    check_fades,
    check_numbers,
    check_points,
    check_seconds,
    check_within,
)
from akpy.model.arrangement import (
    BEAT_NOTES,
    GRID_LIMITS,
    MAX_BEATS_IN_BAR,
    MAX_OFFSET_SECONDS,
    MAX_OVERLAP,
    MAX_POSITION_SECONDS,
    ROUNDING,
    extents_of,
    is_long_enough,
    parts_of,
    with_parts,
)
from akpy.model.media import MediaInfo
from akpy.model.music import (
    NOTHING,
    SPEED_LIMITS,
    TEMPO_LIMITS,
    Fades,
    Into,
    Jump,
    Music,
    MusicObject,
    MusicSwitch,
    MusicTrack,
    Playlist,
    Rule,
    Segment,
    Sync,
    SyncPoint,
    TrackKind,
)
from akpy.model.objects import FOREVER, AudioObject, Sound, children_of
from akpy.model.properties import Property, Range
from akpy.model.syncs import GroupKind

_POSITION = (0.0, MAX_POSITION_SECONDS)

#: A transition is planned as far ahead as its fades reach.
_MAX_FADE_SECONDS = 3600.0


def check_music(music: MusicObject, declared: Declared) -> None:
    """Check what one object says by itself."""
    _check_unpitched(music)
    if isinstance(music, MusicTrack):
        _check_track(music, declared)
        return
    _check_arranged(music, declared)
    if isinstance(music, Segment):
        _check_segment(music)
        return
    for rule in music.rules:
        _check_rule(rule)
    if isinstance(music, Playlist):
        _check_playlist(music)
    else:
        check_cases(music.groups, [case.pattern for case in music.cases], declared)


def check_parts(definition: AudioObject, objects: Mapping[str, AudioObject]) -> None:
    """Check the children of an object that is played, which are therefore all in the bank."""
    if isinstance(definition, MusicTrack):
        for sound in _require_kind(definition.children, objects, Sound, "a clip that is no sound"):
            _check_unpitched(sound)
            is_fixed = sound.file and sound.loop != FOREVER and sound.start_offset == Range()
            require(is_fixed and not sound.loop_spread, "has a clip of unknown length")
    elif isinstance(definition, Music):
        segments = [stinger.segment for stinger in definition.stingers]
        if isinstance(definition, Segment):
            tracks = _require_kind(definition.tracks, objects, MusicTrack, "a track that is none")
            require(all(track.parent == definition.key for track in tracks), "has another's track")
        else:
            kind = Music if isinstance(definition, MusicSwitch) else Segment | Playlist
            _require_kind(parts_of(definition), objects, kind, "a child of the wrong kind")
            _check_names_in_rules(definition, objects)
            segments += [rule.bridge.segment for rule in definition.rules if rule.bridge]
        _require_kind(segments, objects, Segment, "a stinger or a bridge that is no segment")
    else:
        children = (objects[key] for key in children_of(definition))
        require(not any(isinstance(child, MusicTrack) for child in children), "plays a track of music")


def check_extent(
    segment: Segment, objects: Mapping[str, AudioObject], infos: Mapping[str, MediaInfo]
) -> None:
    """Check a segment whose tracks and sounds have passed their own checks."""
    for extent in extents_of(segment, objects, lambda sound: infos[sound.file]):
        require(is_long_enough(segment.entry, extent.exit), "does not fit its audio (it is too short)")
        is_inside = all(at <= extent.exit + ROUNDING for times in _times_in(segment) for at in times)
        require(is_inside, "does not fit its audio (a cue lies after its end)")
        longest = min(MAX_OVERLAP * (extent.exit - segment.entry), MAX_SECONDS)
        require(extent.end - extent.start <= longest, "does not fit its audio (that is too long)")


def _require_kind(keys: Iterable[str], objects: Mapping[str, AudioObject], kind: Any, what: str) -> list[Any]:
    parts = [objects[key] for key in keys]
    require(all(isinstance(part, kind) for part in parts), f"has {what}")
    require(all(part.initial_delay == Range() for part in parts), "has a part with an initial delay")
    return parts


def _check_unpitched(definition: AudioObject) -> None:
    own = definition.properties
    kinds = {each.property for each in own.settings} | {each.property for each in own.curves}
    kinds |= {each.property for each in own.offsets}
    require(Property.PITCH not in kinds, "has a pitch in music")
    require(definition.comeback is None, "has a comeback in music")


def _check_arranged(music: Music, declared: Declared) -> None:
    timing, speed = music.timing, music.speed
    check_within("a tempo", TEMPO_LIMITS, timing.tempo)
    if timing.meter is not None:
        beats, note = timing.meter
        require(1 <= beats <= MAX_BEATS_IN_BAR and note in BEAT_NOTES, "has a meter out of range")
    check_within("a grid", GRID_LIMITS, timing.grid)
    check_within("a grid", (0, GRID_LIMITS[1]), timing.grid_offset)
    check_within("a speed", SPEED_LIMITS, speed.factor, *(state.factor for state in speed.states))
    for curve in speed.curves:
        declared.require_parameter(curve.parameter)
        require(curve.points, "has a curve with no points")
        check_points("a speed", SPEED_LIMITS, curve.points)
    for state in speed.states:
        declared.require_values(GroupKind.STATE, state.group, [state.state])
    triggers = {stinger.trigger for stinger in music.stingers}
    require(len(triggers) == len(music.stingers), "has two stingers on one trigger")
    for stinger in music.stingers:
        declared.require_trigger(stinger.trigger)
        _check_sync_point(stinger.at)
        check_seconds(stinger.cooldown)


def _times_in(segment: Segment) -> tuple[list[float], list[float]]:
    return [cue.at for cue in segment.cues], [post.at for post in segment.posts]


def _check_segment(segment: Segment) -> None:
    if segment.exit is not None:
        require(is_long_enough(segment.entry, segment.exit), "has an exit too soon after its entry")
    for inner in _times_in(segment):
        times = [segment.entry, *inner, *([] if segment.exit is None else [segment.exit])]
        check_within("a position", _POSITION, *times)
        require(all(a <= b for a, b in pairwise(times)), "has a cue outside it, or out of order")
    require(all(cue.name for cue in segment.cues), "has a cue with no name")
    require(segment.tracks or segment.exit is not None, "has neither tracks nor an exit")
    require(len(set(segment.tracks)) == len(segment.tracks), "has a track twice")


def _check_track(track: MusicTrack, declared: Declared) -> None:
    require(track.takes, "has no takes")
    require(track.kind is not TrackKind.PLAIN or len(track.takes) == 1, "is plain, but has several takes")
    patterns = [take.pattern for take in track.takes]
    if track.kind is TrackKind.SWITCH:
        check_cases(track.groups, patterns, declared)
    else:
        require(not track.groups and not any(patterns), "has cases, but is no switch track")
    _check_sync_point(track.at)
    _check_fades(track.fades)
    for clip in (clip for take in track.takes for clip in take.clips):
        check_within("a position", _POSITION, clip.at)
        kinds = {curve.property for curve in clip.automation}
        require(len(kinds) == len(clip.automation), "automates a property twice")
        require(Property.PITCH not in kinds, "has a pitch in music")
        for curve in clip.automation:
            require(curve.points, "has a curve with no points")
            check_curve(curve.property, curve.points)
            check_within("a position", _POSITION, *(point.x for point in curve.points))


def _check_playlist(playlist: Playlist) -> None:
    require(playlist.entries, "has no children")
    for count in (playlist.loop, playlist.avoid_repeat, *(entry.loop for entry in playlist.entries)):
        check_count(count)
    weights = [entry.weight for entry in playlist.entries]
    require(min(weights) > 0, "has a weight that is not above 0")
    check_numbers(*weights)
    for rule in playlist.rules:
        plain = Rule(rule.sources, rule.destinations, join=rule.join, bridge=rule.bridge)
        is_plain = rule == plain and NOTHING not in (*rule.sources, *rule.destinations)
        require(is_plain, "has a rule that only a music switch can have")


def _check_rule(rule: Rule) -> None:
    _check_sync_point(rule.at)
    _check_cue_filter(rule.into_cue, rule.into in (Into.CUE, Into.NAMED_CUE))
    require((rule.jump is Jump.SEGMENT) == (rule.jump_segment is not None), "has half a start at a segment")
    _check_fades(rule.join.fades)
    if rule.bridge:
        _check_fades(rule.bridge.join.fades)


def _check_names_in_rules(container: Playlist | MusicSwitch, objects: Mapping[str, AudioObject]) -> None:
    rules: Sequence[Rule] = container.rules
    under = with_parts(parts_of(container), objects) if rules else set()
    for rule in rules:
        for key in (*rule.sources, *rule.destinations):
            require(key == NOTHING or key in under, f"has a rule for {key!r}, which is not in it")
        if (start := rule.jump_segment) is not None:
            is_segment = start in under and isinstance(objects[start], Segment)
            require(is_segment, f"starts at {start!r}, which is no segment in it")


def _check_sync_point(point: SyncPoint) -> None:
    _check_cue_filter(point.cue, point.sync in (Sync.NEXT_CUE, Sync.NEXT_NAMED_CUE))


def _check_cue_filter(name: str | None, is_allowed: bool) -> None:
    require(name is None or (name and is_allowed), "names a cue where none can stand")


def _check_fades(fades: Fades) -> None:
    check_fades(fades.fade_out, fades.fade_in)
    check_within("a fade", (0, _MAX_FADE_SECONDS), fades.fade_out.seconds, fades.fade_in.seconds)
    offsets = fades.fade_out_offset, fades.fade_in_offset
    check_within("an offset", (-MAX_OFFSET_SECONDS, MAX_OFFSET_SECONDS), *offsets)
