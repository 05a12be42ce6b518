"""One play of a segment, a playlist or a music switch."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Mapping

from akpy.bank.contents import reached_from
from akpy.engine.instances import Instance, Stage
from akpy.engine.music.arrivals import Arranger, Chain, Choice
from akpy.engine.music.clock import clock_of, peek_at_clock
from akpy.engine.music.joins import Moment
from akpy.engine.music.paces import Paces
from akpy.engine.music.playlists import Walker
from akpy.engine.music.position import SegmentInfo, info_of
from akpy.engine.music.stingers import Stingers
from akpy.engine.music.timeline import Timeline
from akpy.engine.paths import Path
from akpy.engine.syncs import Syncs
from akpy.engine.tracks import OpenTrack, Start, Track
from akpy.mixer.protocol import Op
from akpy.model.curves import Fade
from akpy.model.music import MusicSwitch, MusicTrack


class Score(OpenTrack):
    """Owns the clock. All that it plays is in step with it, so nothing can drift apart."""

    follows_groups = True

    def __init__(
        self,
        stage: Stage,
        instance: Instance,
        parent: Track | None,
        path: Path,
        start: Start,
        seed: int,
        foreseen: Mapping[object, object] | None,
    ) -> None:
        super().__init__(stage, instance, parent, path, start)
        self._root, self._bank, self._soonest = path, instance.event.bank, float(start.delay)
        self._heard = -math.inf
        self._is_closed = self._is_stopping = False
        self._read_take = functools.partial(_take_of, stage.syncs, instance)
        arranger = Arranger(Walker(self._bank, seed), path, stage.sample_rate)
        self._paces, self._stingers = Paces(self, path), Stingers(arranger)
        is_switch = isinstance(path.definition, MusicSwitch)
        self._timeline = Timeline(self, arranger, self._read_take, self._paces, is_switch)
        self._chain = self._choose(foreseen)
        self._timeline.change(self._chain, self._moment())
        stage.listening[self] = None
        self.top_up()
        self.length = math.inf if is_switch else self._timeline.passages[-1].exit / self._paces.top_speed

    def top_up(self, horizon: float = math.inf) -> None:
        if self._root.is_stale:
            return
        timeline, moment = self._timeline, self._moment()
        timeline.forget_before(peek_at_clock(self.record, self.stage.syncs.peek).at(self.stage.syncs.now))
        timeline.plan(moment)
        present = timeline.present(moment.now)
        if present.is_lost and not (self._is_stopping or present.is_obsolete):
            timeline.jump(present, None, moment)
        if timeline.is_endless and self._chain != timeline.passages[-1].arrival.chain:
            timeline.change(self._chain, moment)
        if self in self.stage.listening:
            timeline.follow_switch_tracks(moment)
        timeline.plan(moment)
        if self._is_closed != timeline.is_complete:
            self._is_closed = not self._is_closed
            self.stage.mixer.send(Op.CLOSE, self.record, count=not self._is_closed)

    def reconsider(self) -> None:
        chain, passages = self._choose(None), self._timeline.passages
        if chain != self._chain or any(passage.outdated_tracks(self._read_take) for passage in passages):
            self._chain = chain
            self.top_up()

    def stop(self, fade: Fade, frame: int = 0) -> None:
        super().stop(fade, frame)
        self._is_stopping = frame <= self.stage.syncs.now

    def finish(self) -> None:
        """End with the present segment."""
        self._timeline.finish(self._moment())
        self.top_up()

    def seek(self, amount: float, is_share: bool = False, to_cue: bool = False) -> None:
        """Go to a place in the present segment: seconds from its entry, or a share of its length."""
        moment = self._moment()
        present = self._timeline.playable(moment.now)
        if not (present and (chart := present.chart)):
            return
        position = min(amount * (chart.length if is_share else chart.rate), chart.length)
        if to_cue:
            position = min([0.0, *chart.cues_called(None)], key=lambda cue: abs(cue - position))
        self._timeline.jump(present, position, moment)
        self.top_up()

    def trigger(self, name: str, frame: int) -> None:
        self.reconsider()
        if not self._is_stopping:
            self._stingers.trigger(name, self._timeline, self._moment(frame))

    def rebind(self) -> None:
        self._paces.rebind()

    def revise(self) -> None:
        bank, root, timeline = self._bank, self._root, self._timeline
        keys = reached_from([root.definition.key], bank.bank.objects) | root.keys
        if not keys.isdisjoint(bank.rearranged):
            self._paces.revise()
            self._chain = self._choose(None)
            timeline.revise(self._chain, self._moment())
            self.top_up()

    def segment(self) -> SegmentInfo | None:
        self._heard = time = max(clock_of(self.record).at(self.stage.earshot.frame()), self._heard)
        passage = self._timeline.present(time + 0.5)
        if not passage.chart or time < max(passage.origin - passage.chart.pre_entry, passage.opens) - 0.5:
            return None
        return info_of(passage.chart, passage.count, time - passage.origin)

    def present_path(self) -> Path:
        return self.present_paths()[0]

    def present_paths(self) -> list[Path]:
        """Return the sounds of the present segment, or else what stands for it."""
        passage = self._timeline.present(self._moment().now)
        return passage.sounds or [passage.path or self._root]

    def notice(self, report: int, frame: int, value: float) -> None:
        time = clock_of(self.record).at(frame)
        if (passage := self._timeline.present(time)).chart:
            self.instance.last_position = max(time - passage.origin, 0.0) / self.stage.sample_rate
        super().notice(report, frame, value)

    def release(self) -> None:
        super().release()
        # The timeline refers back to this track.
        del self._timeline

    def _moment(self, frame: int = 0) -> Moment:
        """Live, the mixer may move on by the alarms' lead before a plan reaches it."""
        stage, clock = self.stage, peek_at_clock(self.record, self.stage.syncs.peek)
        state = stage.mixer.state
        margin = stage.alarm_lead - state.block_size
        now = max(clock.at(max(stage.syncs.now + margin, frame)), self._soonest)
        return Moment(now, stage.sample_rate, round(state.declick * clock.speed), margin > 0)

    def _choose(self, foreseen: Mapping[object, object] | None) -> Chain:
        chain, read, scope = [], self.stage.syncs.read, self.instance.scope
        path: Path | None = self._root
        while path and isinstance(switch := path.definition, MusicSwitch):
            values = tuple(read(scope, group, foreseen) for group in switch.groups)
            child, reads = self._bank.chosen(path, values)
            self.reads = {**self.reads, **reads}
            chain.append(Choice(path, child, values if switch.restarts else ()))
            path = child
        return tuple(chain)


def scores_in(tracks: Iterable[Track]) -> list[Score]:
    """Return the music among `tracks` and their branches, but for what waits its turn in a container."""
    scores = []
    for track in tracks:
        if isinstance(track, Score):
            scores += [track] * (track.is_live and not (track.path and track.path.is_stale))
        elif track.children:
            is_waiting = not any(child.begun for child in track.children)
            scores += scores_in(child for child in track.children if child.begun or is_waiting)
    return scores


def _take_of(syncs: Syncs, instance: Instance, track: MusicTrack) -> int | None:
    return track.choose([syncs.read(instance.scope, group) for group in track.groups])
