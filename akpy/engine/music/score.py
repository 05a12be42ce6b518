"""One play of a segment, a playlist or a music switch."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Mapping

from attrs import evolve

from akpy.bank.contents import reached_from
from akpy.engine.instances import Instance, Stage
from akpy.engine.music.arrivals import Arranger, Chain, Choice
from akpy.engine.music.charts import arrangers_of
from akpy.engine.music.clock import clock_of
from akpy.engine.music.joins import Moment
from akpy.engine.music.passages import Passage
from akpy.engine.music.playlists import Walker
from akpy.engine.music.position import SegmentInfo, info_of
from akpy.engine.music.timeline import Timeline
from akpy.engine.paths import LoadedBank, Path
from akpy.engine.picking import History
from akpy.engine.scopes import Scope
from akpy.engine.syncs import Syncs
from akpy.engine.tracks import OpenTrack, Start, Track
from akpy.mixer.protocol import Op
from akpy.mixer.records import MAX_PACE
from akpy.model.curves import Fade
from akpy.model.music import Music, MusicSwitch, MusicTrack, Speed, Stinger, Sync

_ON_THE_GRID = Sync.NEXT_BEAT, Sync.NEXT_BAR, Sync.NEXT_GRID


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
        self._stung: dict[Stinger, float] = {}
        self._stinger_takes: Mapping[str, History] = {}
        self._read_take = functools.partial(_take_of, stage.syncs, instance.scope)
        self._arranger = Arranger(Walker(self._bank, seed), path, stage.sample_rate)
        is_paced, is_switch = _is_paced(self._bank, path), isinstance(path.definition, MusicSwitch)
        self._timeline = Timeline(self, self._arranger, self._read_take, is_paced, is_switch)
        self._chain = self._choose(foreseen)
        self._timeline.change(self._chain, self._moment())
        self.length = (
            math.inf if is_switch else self._timeline.passages[-1].exit / (MAX_PACE if is_paced else 1)
        )
        stage.listening[self] = None
        self.top_up()

    def top_up(self, horizon: float = math.inf) -> None:
        timeline, moment = self._timeline, self._moment()
        timeline.forget_before(clock_of(self.record).at(self.stage.syncs.now))
        timeline.plan(moment)
        if (present := self._present(moment.now)).is_lost and not self._is_stopping:
            timeline.jump(present, None, moment)
        self._follow(moment)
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
        timeline, moment = self._timeline, self._moment()
        if timeline.passages[timeline.index_at(moment.now)].chart:
            timeline.take_back(moment)
        present = self._present(moment.now)
        timeline.drop_after(present)
        cursor = present.arrival.cursor._replace(visits=())
        present.arrival = evolve(present.arrival, cursor=cursor, then=None)
        timeline.is_endless = False
        self.top_up()

    def seek(self, amount: float, is_share: bool = False, to_cue: bool = False) -> None:
        """Go to a place in the present segment: seconds from its entry, or a share of its length."""
        moment = self._moment()
        present = self._present(moment.now)
        if not (chart := present.chart):
            return
        position = min(amount * (chart.length if is_share else chart.rate), chart.length)
        if to_cue:
            position = min([0.0, *chart.cues_called(None)], key=lambda cue: abs(cue - position))
        self._timeline.jump(present, position, moment)
        self.top_up()

    def trigger(self, name: str, frame: int) -> None:
        self.reconsider()
        timeline, moment = self._timeline, self._moment(frame)
        present = self._present(moment.now)
        found = self._stinger_for(present, name)
        if not found or self._is_stopping:
            return
        owner, stinger = found
        last = self._stung.get(stinger, -math.inf)
        if moment.now <= last or moment.now < last + stinger.cooldown * moment.rate:
            return
        chart = self._arranger.chart_of(self._bank.child_of(owner, stinger.segment))
        index = timeline.passages.index(present)
        for passage in timeline.passages[index : None if stinger.carries_over else index + 1]:
            sync = timeline.next_point(stinger.at, moment.now + chart.pre_entry, passage)
            if sync is None or (
                sync == passage.exit and stinger.at.sync in _ON_THE_GRID and not stinger.carries_over
            ):
                continue
            self._stung[stinger] = sync
            self._stinger_takes = timeline.overlay(chart, sync, moment, self._stinger_takes).takes
            return

    def segment(self) -> SegmentInfo | None:
        self._heard = time = max(clock_of(self.record).at(self.stage.earshot.frame()), self._heard)
        passage = self._present(time + 0.5)
        if not passage.chart or time < max(passage.origin - passage.chart.pre_entry, passage.opens) - 0.5:
            return None
        return info_of(passage.chart, passage.count, time - passage.origin)

    def present_paths(self) -> list[Path]:
        """Return the sounds of the present segment, or else what stands for it."""
        passage = self._present(self._moment().now)
        return passage.sounds or [passage.path or self._root]

    def notice(self, report: int, frame: int, value: float) -> None:
        time = clock_of(self.record).at(frame)
        if (passage := self._present(time)).chart:
            self.instance.last_position = max(time - passage.origin, 0.0) / self.stage.sample_rate
        super().notice(report, frame, value)

    def release(self) -> None:
        super().release()
        # The mixer is done with the paces only now, and the timeline refers back to this track.
        del self._timeline

    def _moment(self, frame: int = 0) -> Moment:
        """Live, the mixer may move on by the alarms' lead before a plan reaches it."""
        stage, clock = self.stage, clock_of(self.record)
        state = stage.mixer.state
        margin = stage.alarm_lead - state.block_size
        now = max(clock.at(max(stage.syncs.now + margin, frame)), self._soonest)
        return Moment(now, stage.sample_rate, round(state.declick * clock.speed), margin > 0)

    def _present(self, time: float) -> Passage:
        """Return the passage at `time`, or in silence the one that will end it."""
        passages = self._timeline.passages
        index = self._timeline.index_at(time)
        return passages[index + (not passages[index].chart and index + 1 < len(passages))]

    def _choose(self, foreseen: Mapping[object, object] | None) -> Chain:
        chain, read, scope = [], self.stage.syncs.read, self.instance.scope
        path: Path | None = self._root
        while path and isinstance(switch := path.definition, MusicSwitch):
            values = tuple(read(scope, group, foreseen) for group in switch.groups)
            chain.append(Choice(path, self._bank.chosen(path, values), values if switch.restarts else ()))
            path = chain[-1].child
        return tuple(chain)

    def _follow(self, moment: Moment) -> None:
        timeline = self._timeline
        if timeline.is_endless and self._chain != timeline.passages[-1].arrival.chain:
            timeline.change(self._chain, moment)
        syncs: dict[Path, float | None] = {}
        for passage in timeline.passages if self in self.stage.listening else ():
            for path, track in passage.outdated_tracks(self._read_take):
                if path not in syncs:
                    syncs[path] = self._sync_for(passage, track, moment)
                if syncs[path] != math.inf:
                    passage.switch(path, track, self._read_take(track), syncs[path], moment)

    def _sync_for(self, first: Passage, track: MusicTrack, moment: Moment) -> float | None:
        """Return when a switch track changes: None if it has yet to be heard, inf if that is not known."""
        if first.opens >= moment.now or not first.chart:
            return None
        timeline = self._timeline
        soonest = moment.now + max(
            moment.lead_out(track.fades), moment.lead_in(track.fades, first.chart.is_paged)
        )
        passages = timeline.passages[timeline.index_at(moment.now) :]
        times = (timeline.next_point(track.at, soonest, passage, after=moment.now) for passage in passages)
        return next((time for time in times if time is not None), math.inf)

    def _stinger_for(self, passage: Passage, trigger: str) -> tuple[Path, Stinger] | None:
        chain = passage.arrival.chain
        innermost = passage.chart.path if passage.chart else chain[-1].switch if chain else self._root
        stingers = ((path, each) for path, music in arrangers_of(innermost) for each in music.stingers)
        return next(((path, each) for path, each in stingers if each.trigger == trigger), None)


def scores_in(tracks: Iterable[Track]) -> list[Score]:
    """Return the music among `tracks` and their branches, but for what waits its turn in a container."""
    scores = []
    for track in tracks:
        if isinstance(track, Score):
            scores += [track] * track.is_live
        elif track.children:
            is_waiting = not any(child.begun for child in track.children)
            scores += scores_in(child for child in track.children if child.begun or is_waiting)
    return scores


def _take_of(syncs: Syncs, scope: Scope, track: MusicTrack) -> int | None:
    return track.choose([syncs.read(scope, group) for group in track.groups])


def _is_paced(bank: LoadedBank, path: Path) -> bool:
    objects = bank.bank.objects
    definitions = (objects.get(key) for key in reached_from([path.definition.key], objects) | path.keys)
    return any(isinstance(each, Music) and each.speed != Speed() for each in definitions)
