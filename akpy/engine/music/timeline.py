"""The segments of one play of music in their order: those just past, the present one, and those planned."""

from __future__ import annotations

import bisect
import itertools
import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from attrs import evolve

from akpy.engine.music.arrivals import Arranger, Arrival, Chain
from akpy.engine.music.charts import Chart
from akpy.engine.music.joins import Moment
from akpy.engine.music.metronome import ENTRY, PLAY, TRANSITION, Metronome, Tick, cues_of, ticks_of
from akpy.engine.music.paces import Paces
from akpy.engine.music.passages import Passage, TakeReader
from akpy.engine.music.playlists import Cursor
from akpy.engine.music.posts import Posts
from akpy.engine.paths import Path
from akpy.engine.picking import History, mix
from akpy.engine.tracks import HORIZON_SECONDS, Track
from akpy.model.music import Join, MusicTrack, SyncPoint


class _Change(NamedTuple):
    """A transition from `source`, which can be taken back until it `opens`."""

    source: Passage
    faded: list[Passage]
    opens: float
    settled_before: float


class Timeline:
    def __init__(
        self, score: Track, arranger: Arranger, read: TakeReader, paces: Paces, is_endless: bool
    ) -> None:
        self._score, self._arranger, self._read, self._paces = score, arranger, read, paces
        #: Whether silence follows the last segment, or the end.
        self.is_endless = is_endless
        self._reach = HORIZON_SECONDS * arranger.rate * paces.top_speed
        self._change: _Change | None = None
        #: No transition starts before the last one has arrived.
        self._settled = -math.inf
        self._passed = 0
        self._posts = Posts()
        self.passages = [Passage(score, Arrival(None, Cursor(), None), -math.inf, -math.inf)]
        self.passages[0].release()

    @property
    def is_complete(self) -> bool:
        last = self.passages[-1].arrival
        return not (self.is_endless or last.then or last.cursor.has_more)

    def index_at(self, time: float) -> int:
        return max(bisect.bisect_right(self.passages, time, key=lambda passage: passage.begins) - 1, 0)

    def present(self, time: float) -> Passage:
        """Return the passage at `time`, or in silence the one that will end it."""
        passages, index = self.passages, self.index_at(time)
        return passages[index + (not passages[index].chart and index + 1 < len(passages))]

    def playable(self, time: float) -> Passage | None:
        """As `present`, but for an obsolete one return the one that is about to take over."""
        coming = self.passages[self.passages.index(self.present(time)) :]
        return next((passage for passage in coming if not passage.is_obsolete), None)

    def first_point(
        self, point: SyncPoint, soonest: float, first: Passage, after: float = -math.inf
    ) -> float | None:
        """As `Passage.next_point`, in `first` or in what is planned after it."""
        times = (
            each.next_point(point, soonest, after) for each in self.passages[self.passages.index(first) :]
        )
        return next((time for time in times if time is not None), None)

    def plan(self, moment: Moment) -> None:
        """Plan far enough past the next entry, at which it is called again, to outlast a stalled game."""
        passages = self.passages
        while self._extend_to(moment, moment.now):
            pass
        upcoming = passages[min(self.index_at(moment.now) + 1, len(passages) - 1)]
        while self._extend_to(moment, upcoming.begins + self._reach):
            pass

    def forget_before(self, time: float) -> None:
        """`time` has been mixed. What lies just before it is still to be heard."""
        passages = self.passages
        while self._passed + 1 < len(passages) and passages[self._passed].ends + 1 <= time:
            passages[self._passed].pass_by()
            self._passed += 1
        while self._passed and not passages[0].is_live and passages[0].ends < time - self._reach:
            del passages[0]
            self._passed -= 1

    def change(self, chain: Chain, moment: Moment) -> None:
        """Go over to `chain`. If no sync point is in sight yet, nothing happens."""
        self._take_back(moment)
        passages, arranger = self.passages, self._arranger
        if chain == passages[-1].arrival.chain:
            return
        self.plan(moment)
        start = max(moment.now, self._settled)
        # A segment that would begin just now is never heard, so the one before it is the source.
        index = self.index_at(max(moment.now - 0.5, self._settled))
        while index < len(passages):
            source = passages[index]
            rule, _ = arranger.rule_for(source.arrival, chain)
            lead = moment.lead(arranger.changed(source.arrival, 0.0, chain))
            if source.chart:
                lead = max(lead, moment.lead_out(rule.join.fades))
            sync = source.next_point(rule.at, moment.now + lead, after=start)
            if sync is not None:
                position = sync - source.origin if source.chart else 0.0
                self._cut(
                    source, arranger.changed(source.arrival, position, chain), sync, moment, source.takes
                )
                self._announce(PLAY if source.begins == -math.inf else TRANSITION)
                if recorder := self._score.stage.syncs.recorder:
                    recorder.choices.transition(self._score, source, passages[-1], rule)
                return
            index += 1
            if index == len(passages):
                self._extend_to(moment, moment.now + lead)

    def follow_switch_tracks(self, moment: Moment) -> None:
        """Give each switch track its present take, in every passage from one and the same point."""
        syncs: dict[Path, float | None] = {}
        for passage in self.passages:
            for path, track in passage.outdated_tracks(self._read):
                if path not in syncs:
                    syncs[path] = self._point_for(track, passage, moment)
                if (sync := syncs[path]) is not None:
                    passage.switch(path, track, self._read(track), sync, moment)

    def finish(self, moment: Moment) -> None:
        """End with the present segment."""
        if self.passages[self.index_at(moment.now)].chart:
            self._take_back(moment)
        self._drop_after(present := self.present(moment.now))
        cursor = present.arrival.cursor._replace(visits=())
        present.arrival = evolve(present.arrival, cursor=cursor, then=None)
        self.is_endless = False

    def jump(self, present: Passage, position: float | None, moment: Moment) -> None:
        """Play `present` anew from `position`, or from where it should be. This cannot be taken back."""
        is_replay = position is None
        arrival = evolve(
            present.arrival, join=Join(), position=position or 0.0, is_resumed=is_replay, is_replay=is_replay
        )
        sync = moment.now + moment.lead(arrival)
        if is_replay and arrival.chart:
            sync = min(sync, present.exit)
            arrival = evolve(arrival, position=min(sync - present.origin, arrival.chart.length))
        source = self.passages[self.index_at(moment.now - 0.5)]
        self._take_back(moment)
        self._cut(source, arrival, sync, moment, present.earlier_takes)
        self._announce(PLAY)
        self._change = None

    def revise(self, chain: Chain, moment: Moment) -> None:
        """Carry on from the present place by what a reload has changed, or start over if that is gone."""
        self._arranger.forget_charts()
        # Their other takes may be gone.
        for passage in self.passages:
            passage.settle()
        self._reach = HORIZON_SECONDS * self._arranger.rate * self._paces.top_speed
        self._take_back(moment)
        self._drop_after(present := self.present(moment.now))
        self._settled = min(self._settled, present.exit)
        if arrival := self._arranger.revised(present.arrival):
            present.arrival = arrival
            if present.chart and present.begins <= moment.now < present.exit:
                self.jump(present, None, moment)
            return
        present.is_obsolete = True
        arrival = self._arranger.changed(Arrival(None, Cursor(), None), 0.0, chain)
        source = self.passages[self.index_at(moment.now)]
        self._cut(source, arrival, moment.now + moment.lead(arrival), moment, {})
        self._change = None

    def overlay(self, chart: Chart, sync: float, moment: Moment, takes: Mapping[str, History]) -> Passage:
        """Play a stinger, of which only the cues are reported and the events posted."""
        arrival = Arrival(chart, Cursor(), None)
        passage = Passage(self._score, arrival, sync, moment.opening(arrival, sync))
        seed = mix(self._arranger.walker.seed, round(sync))
        passage.fill(takes, self._read, seed, self._paces.is_paced, is_last=False)
        passage.settle()
        self._posts.plan(self._score, chart, sync, 0.0, self._paces.top_speed)
        if chart.cues and self._score.instance.on_music.on_cue:
            Metronome(self._score, chart, sync, cues_of(chart), None, self._reach)
        return passage

    def _announce(self, cause: int) -> None:
        if metronome := self.passages[-1].metronome:
            metronome.cause = cause

    def _take_back(self, moment: Moment) -> None:
        """Undo the last transition, unless some of it can already be heard."""
        change, self._change = self._change, None
        if change and change.opens >= moment.now:
            self._drop_after(change.source)
            for passage in change.faded:
                passage.fall(None)
            self._settled = change.settled_before

    def _drop_after(self, passage: Passage) -> None:
        while self.passages[-1] is not passage:
            self.passages.pop().cancel()
        self._passed = min(self._passed, len(self.passages) - 1)
        passage.end_at(passage.exit)
        passage.give_way(None)

    def _cut(
        self, source: Passage, arrival: Arrival, sync: float, moment: Moment, takes: Mapping[str, History]
    ) -> None:
        """Leave `source` at `sync` for `arrival`."""
        self._drop_after(source)
        source.end_at(sync)
        fall = moment.departure(source.chart, source.exit, arrival.join, sync) if source.chart else None
        # The segments before it may still be sounding, or the fade may begin in them.
        piece = (each for each in self.passages if each.arrival.chain is source.arrival.chain)
        faded = [each for each in piece if fall and not (each.last_fall and each.last_fall.ends <= fall.ends)]
        for passage in faded:
            passage.fall(fall)
        first = self._append(arrival, moment, takes, is_new=True)
        opens = min(first.opens, fall.begins if fall else math.inf)
        self._change = _Change(source, faded, opens, self._settled)
        self._settled = first.ends if arrival.then else first.begins
        stage, record = self._score.stage, self._score.record
        if (
            not stage.syncs.peek(record.revision[0])
            and first.chart
            and (pace := self._paces.of(first.chart.path))
        ):
            stage.mixer.patch(record, pace=pace.address)

    def _point_for(self, track: MusicTrack, first: Passage, moment: Moment) -> float | None:
        """Return when a switch track changes: -inf if it has yet to be heard, None if that is not known."""
        if first.opens >= moment.now or not first.chart:
            return -math.inf
        lead = max(moment.lead_out(track.fades), moment.lead_in(track.fades, first.chart.is_paged))
        present = self.passages[self.index_at(moment.now)]
        return self.first_point(track.at, moment.now + lead, present, after=moment.now)

    def _extend_to(self, moment: Moment, time: float) -> bool:
        """Add a passage unless the last one opens after `time`, and say whether one was added."""
        last = self.passages[-1]
        if last.opens > time or not last.chart or self.is_complete:
            return False
        arrival = self._arranger.after(last.arrival)
        last.give_way(moment.departure(last.chart, last.exit, arrival.join, last.exit))
        self._append(arrival, moment, last.takes, is_new=last.arrival.then is not None)
        return True

    def _append(
        self, arrival: Arrival, moment: Moment, takes: Mapping[str, History], is_new: bool
    ) -> Passage:
        score, last, chart = self._score, self.passages[-1], arrival.chart
        sync = last.ends
        opens, rise = moment.opening(arrival, sync), moment.rise(arrival.join.fades, sync)
        carried = last.rise if last.rise and last.rise.ends > opens else None
        rises = (rise, None) if is_new else (carried, rise)
        count = last.count + bool(chart and not (arrival.is_replay and last.count))
        passage = Passage(score, arrival, sync, opens, count, *rises)
        self.passages.append(passage)
        seed = mix(self._arranger.walker.seed, passage.count)
        passage.fill(takes, self._read, seed, self._paces.is_paced, self.is_complete)
        ticks: Iterator[Tick] = iter([Tick(0.0, ENTRY)])
        if chart:
            ticks = ticks_of(chart, arrival.position or 0.0, arrival.is_resumed, score.instance.on_music)
        if arrival.is_replay:
            ticks = itertools.chain([next(ticks)._replace(is_told=False)], ticks)
        pace = self._paces.of(chart.path) if chart else None
        passage.metronome = Metronome(score, chart, passage.origin, ticks, pace, self._reach)
        if chart and chart.segment.posts:
            first = (arrival.position or 0.0) + (
                0.5 if arrival.is_resumed and not arrival.is_replay else -0.5
            )
            passage.posters = self._posts.plan(score, chart, passage.origin, first, self._paces.top_speed)
        return passage
