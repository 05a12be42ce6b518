"""Hands the callbacks of one post to a function of `(cookie, type, info)`."""

import functools
import math
from collections.abc import Callable
from typing import Any

from akpy.engine.callbacks import EndInfo, MarkerInfo, StartInfo, SyncCallbacks, SyncInfo
from akpy.engine.instances import Instance
from akpy.engine.music.position import SegmentInfo
from akpy.model.ids import get_id
from akpy.wwise.constants import AkCallbackType as Flag
from akpy.wwise.structs import (
    AkDurationCallbackInfo,
    AkEventCallbackInfo,
    AkMarkerCallbackInfo,
    AkMusicSyncCallbackInfo,
    AkSegmentInfo,
)

Callback = Callable[[Any, Flag, Any], object]

#: In the order of `SyncCallbacks`.
_MUSIC = (
    Flag.AK_MusicSyncEntry,
    Flag.AK_MusicSyncBar,
    Flag.AK_MusicSyncBeat,
    Flag.AK_MusicSyncUserCue,
    Flag.AK_MusicSyncExit,
    Flag.AK_MusicSyncGrid,
    Flag.AK_MusicSyncPoint,
    Flag.AK_MusicPlayStarted,
)

NEVER_CALLED = int(
    Flag.AK_EndOfDynamicSequenceItem
    | Flag.AK_SpeakerVolumeMatrix
    | Flag.AK_Starvation
    | Flag.AK_MusicPlaylistSelect
    | Flag.AK_MIDIEvent
    | Flag.AK_DynamicSequenceSelect
)


class Post:
    """It stays in `posts` until its end has been delivered. Setting `callback` to None cancels that."""

    def __init__(
        self,
        posts: dict[int, "Post"],
        instance: Instance,
        thing: object,
        flags: int,
        callback: Callback | None,
        cookie: object,
    ) -> None:
        self.instance, self.thing, self.callback, self.cookie = instance, thing, callback, cookie
        self.game_object = instance.game_object
        self._posts, self._flags, self._event = posts, flags, instance.event.definition.name
        posts[instance.id] = self
        instance.on_end = self._on_end
        if not flags:
            return
        # Only with `on_start` does the director hear when a sound has begun.
        if self.has(Flag.AK_Duration) or self.has(Flag.AK_EnableGetSourcePlayPosition):
            instance.on_start = self._on_start
        if self.has(Flag.AK_Marker):
            instance.on_marker = self._on_marker
        if any(map(self.has, _MUSIC)):
            instance.on_music = SyncCallbacks(
                *(functools.partial(self._on_music, flag) if self.has(flag) else None for flag in _MUSIC)
            )

    def has(self, flag: Flag) -> bool:
        return bool(self._flags & int(flag))

    def _on_end(self, end: EndInfo) -> None:
        del self._posts[end.playing_id]
        self._tell(Flag.AK_EndOfEvent, AkEventCallbackInfo, end.frame)

    def _on_start(self, start: StartInfo) -> None:
        recorded, is_streamed = start._source or (start.duration, False)
        durations = (1000 * each if math.isfinite(each) else 0.0 for each in (recorded, start.duration))
        node = get_id(start.sound)
        self._tell(Flag.AK_Duration, AkDurationCallbackInfo, start.frame, *durations, node, is_streamed)

    def _on_marker(self, marker: MarkerInfo) -> None:
        self._tell(
            Flag.AK_Marker, AkMarkerCallbackInfo, marker.frame, *marker._source, marker.name, marker.id
        )

    def _on_music(self, flag: Flag, sync: SyncInfo) -> None:
        segment, cue = segment_info(sync.segment), get_id(sync.name) if sync.name else 0
        self._tell(flag, AkMusicSyncCallbackInfo, sync.frame, flag, segment, sync.name, cue)

    def _tell(self, flag: Flag, kind: type[AkEventCallbackInfo], frame: int, *more: Any) -> None:
        if (callback := self.callback) is not None and self.has(flag):
            info = kind(self.cookie, self.thing, self.instance.id, frame, get_id(self._event), *more)
            callback(self.cookie, flag, info)


def segment_info(segment: SegmentInfo | None) -> AkSegmentInfo:
    if segment is None:
        return AkSegmentInfo()
    return AkSegmentInfo(
        iCurrentPosition=round(1000 * segment.position),
        iPreEntryDuration=round(1000 * segment.pre_entry),
        iActiveDuration=round(1000 * segment.duration),
        iPostExitDuration=round(1000 * segment.post_exit),
        fBeatDuration=segment.beat_duration,
        fBarDuration=segment.bar_duration,
        fGridDuration=segment.grid_duration,
        fGridOffset=segment.grid_offset,
    )
