"""Stop, pause, resume, break, seek and release: finds the tracks that an action means, and acts on them."""

import math
from collections.abc import Mapping

from attrs import frozen

from akpy.engine.items import Item
from akpy.engine.modulators import ModulatorValue
from akpy.engine.music.score import Score, scores_in
from akpy.engine.paths import Path
from akpy.engine.tracks import NO_FADE, Track
from akpy.mixer.levels import Form
from akpy.mixer.protocol import Op
from akpy.mixer.records import Link
from akpy.model.curves import Fade
from akpy.model.events import Control, Seek, Target, TargetKind, Verb


@frozen
class Controller:
    """One action at one frame. `bus_lines` has for each bus its own name and its ancestors'."""

    action: Control | Seek
    frame: int
    bus_lines: Mapping[str, tuple[str, ...]]

    def apply(self, track: Track) -> None:
        """Act on the track of one play, or on those of its parts that the action means."""
        action = self.action
        if isinstance(action, Seek):
            self._seek(track, action)
        elif action.verb is Verb.RELEASE:
            self._release(track)
        elif action.verb is Verb.STOP:
            self._stop(track, action.fade)
        elif action.verb is Verb.BREAK:
            self._break(track)
        else:
            self._pause_or_resume(track, action)

    def means(self, path: Path | None) -> bool:
        target = self.action.target
        return (target is None or self._reaches(target, path)) and not self._spares(path)

    @property
    def _key(self) -> str | None:
        target = self.action.target
        return target.name if target and target.kind is TargetKind.OBJECT else None

    def _sounds(self, track: Track) -> list[Item]:
        parts = track, *_begun_family(track, with_music=True)
        return [item for part in parts for item in part.sounding() if self.means(item.sound)]

    def _seek(self, track: Track, action: Seek) -> None:
        for item in self._sounds(track):
            if not item.track.record.in_step:
                seek(item, frame := _frame_for(action, item))
                if frame and not item.begun:
                    # The mixer ramps in a timed item that skips its start. A first item's gap is its time.
                    track.stage.mixer.patch(item.record, link=Link.AT, skipped=1)
        for score in scores_in([track]):
            if self._means_music(score):
                score.seek(action.position, action.is_share, action.to_marker)

    def _means_music(self, score: Score) -> bool:
        """Music has one clock, so an action that means any part of what it plays now means all of it."""
        return any(map(self.means, score.present_paths()))

    def _release(self, track: Track) -> None:
        # The post's own envelopes run on between sounds, so what is only queued counts too.
        paths = [
            path
            for part in track.family()
            for path in (part.path, *(item.sound for item in part.items.values()))
        ]
        users = [(track.instance.scope, path) for path in dict.fromkeys(paths) if self.means(path)]
        users += [(item.scope, item.sound) for item in self._sounds(track) if item.scope]
        for scope, path in users:
            for name, value in scope.values.items():
                is_used = path is not None and name in path.inputs
                if is_used and isinstance(value, ModulatorValue) and value.record.form == Form.ENVELOPE:
                    track.stage.mixer.send(Op.RELEASE, value.record, frame=self.frame)

    def _stop(self, track: Track, fade: Fade) -> None:
        if isinstance(track, Score):
            if self._means_music(track):
                track.stop(fade, self.frame)
            return
        key = self._key
        is_whole = self.means(track.path if key else track.present_path())
        if is_whole and all(self.means(part.present_path()) for part in _begun_family(track)):
            (track.wind_down if self.action.target else track.stop)(fade, self.frame)
            return
        if key:
            track.leave(key)
            for item in track.sounding():
                if self.means(item.sound):
                    track.stop_item(item, fade, self.frame)
        for child in track.begun_children():
            self._stop(child, fade)

    def _break(self, track: Track) -> None:
        if isinstance(track, Score):
            if self._means_music(track):
                track.finish()
            return
        if self._key or self.means(track.present_path()):
            track.leave(self._key)
        for item in track.sounding():
            if self.means(item.sound):
                track.stage.mixer.send(Op.BREAK, item.record)
        for child in track.begun_children():
            self._break(child)

    def _pause_or_resume(self, track: Track, action: Control) -> None:
        path = track.paused_in if track.pauses and track.paused_in else track.present_path()
        if isinstance(track, Score):
            path = next(filter(self.means, track.present_paths()), path)
        is_meant = self.means(path)
        if is_meant and action.verb is Verb.PAUSE:
            track.paused_in = path
            track.pause(action.fade, self.frame)
        elif is_meant:
            track.resume(action.fade, self.frame, action.ends_all_pauses)
        # A branch that is still queued waits with its parent, or not at all.
        is_all = is_meant or action.verb is Verb.RESUME
        for child in track.children if is_all else track.begun_children():
            self._pause_or_resume(child, action)

    def _spares(self, path: Path | None) -> bool:
        return any(self._reaches(exception, path) for exception in self.action.exceptions)

    def _reaches(self, target: Target, path: Path | None) -> bool:
        if path is None:
            return False
        return target.name in (path.keys if target.kind is TargetKind.OBJECT else self.bus_lines[path.bus])


def seek(item: Item, frame: int) -> None:
    """Go to a frame of the item's sound, loops included. One past the end stops it."""
    if item.clip and (place := item.clip.locate(frame)):
        item.track.stage.mixer.send(Op.SEEK, item.record, *place)
        if item.clip.pages:
            item.track.stage.streams.expect_jump()
    elif item.track.is_open:
        item.track.stop_item(item, NO_FADE)
    else:
        item.track.stop(NO_FADE)


def _frame_for(action: Seek, item: Item) -> int:
    clip = item.clip
    assert clip is not None
    # An endless loop has no length, so one pass through the sound stands for it.
    length = clip.frames if math.isfinite(clip.frames) else clip.once
    frame = round(action.position * (length if action.is_share else clip.info.rate))
    markers = [marker.frame - clip.start for marker in clip.markers if action.to_marker]
    return min((at for at in markers if 0 <= at < clip.once), key=lambda at: abs(at - frame), default=frame)


def _begun_family(track: Track, with_music: bool = False) -> list[Track]:
    children = [] if isinstance(track, Score) and not with_music else track.begun_children()
    return [part for child in children for part in (child, *_begun_family(child, with_music))]
