"""The segments of one play of music in their order: those just past, the present one, and those planned."""

from __future__ import annotations

import bisect
import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from attrs import evolve

from akpy.engine.callbacks import MusicCallbacks
from akpy.engine.music.arrivals import Arranger, Arrival, Chain
from akpy.engine.music.charts import Chart
from akpy.engine.music.joins import Moment
from akpy.engine.music.metronome import CUE, ENTRY, Metronome, Tick, ticks_of
from akpy.engine.music.paces import pace_of
from akpy.engine.music.passages import Passage, TakeReader
from akpy.engine.music.playlists import Cursor
from akpy.engine.paths import Path
from akpy.engine.picking import History, mix
from akpy.engine.properties import Node
from akpy.engine.tracks import HORIZON_SECONDS, Track
from akpy.mixer.records import MAX_PACE
from akpy.model.music import Join, Sync, SyncPoint


class _Change(NamedTuple):
    """A transition from `source`, which can be taken back until it `opens`."""

    source: Passage
    faded: list[Passage]
    opens: float
    settled_before: float


class Timeline:
    def __init__(
        self, score: Track, arranger: Arranger, read: TakeReader, is_paced: bool, is_endless: bool
    ) -> None:
        self._score, self._arranger, self._read, self._is_paced = score, arranger, read, is_paced
        #: Whether silence follows the last segment, or the end.
        self.is_endless = is_endless
        self._reach = HORIZON_SECONDS * arranger.rate * (MAX_PACE if is_paced else 1)
        self._paces: dict[Path, Node] = {}
        self._change: _Change | None = None
        #: No transition starts before the last one has arrived.
        self._settled = -math.inf
        self._passed = 0
        self.passages = [Passage(score, Arrival(None, Cursor(), None), -math.inf, -math.inf)]
        self.passages[0].release()

    @property
    def is_complete(self) -> bool:
        last = self.passages[-1].arrival
        return not (self.is_endless or last.then or last.cursor.has_more)

    def index_at(self, time: float) -> int:
        return max(bisect.bisect_right(self.passages, time, key=lambda passage: passage.begins) - 1, 0)

    def pace_of(self, path: Path) -> Node | None:
        if self._is_paced and path not in self._paces:
            self._paces[path] = pace_of(path, self._score.stage.syncs, self._score.instance.scope)
        return self._paces.get(path)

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
        if passages[-1].ends < time + 1:
            passages[-1].settle()
        while self._passed and not passages[0].is_live and passages[0].ends < time - self._reach:
            del passages[0]
            self._passed -= 1

    def next_point(
        self, point: SyncPoint, soonest: float, passage: Passage, after: float = -math.inf
    ) -> float | None:
        """Return the time of such a point in `passage`. In silence, any time is one.

        Only an immediate one may lie on `after`: a beat there could no longer be kept from sounding.
        """
        soonest = max(soonest, passage.begins, after)
        if not passage.chart:
            return soonest if soonest < passage.ends else None
        if point.sync is not Sync.IMMEDIATE:
            soonest = max(soonest, after + 0.5)
        position = passage.chart.next_point(point, soonest - passage.origin)
        if position is None or (passage.ends < passage.exit and passage.origin + position > passage.ends):
            return None
        return passage.origin + position

    def change(self, chain: Chain, moment: Moment) -> None:
        """Go over to `chain`. If no sync point is in sight yet, nothing happens."""
        self.take_back(moment)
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
            sync = self.next_point(rule.at, moment.now + lead, source, after=start)
            if sync is not None:
                position = sync - source.origin if source.chart else 0.0
                self._cut(
                    source, arranger.changed(source.arrival, position, chain), sync, moment, source.takes
                )
                return
            index += 1
            if index == len(passages):
                self._extend_to(moment, moment.now + lead)

    def take_back(self, moment: Moment) -> None:
        """Undo the last transition, unless some of it can already be heard."""
        change, self._change = self._change, None
        if change and change.opens >= moment.now:
            self.drop_after(change.source)
            for passage in change.faded:
                passage.fall(None)
            self._settled = change.settled_before

    def jump(self, present: Passage, position: float | None, moment: Moment) -> None:
        """Play `present` anew from `position`, or from where it should be. This cannot be taken back."""
        arrival = evolve(present.arrival, join=Join(), position=position or 0.0, is_resumed=position is None)
        sync = moment.now + moment.lead(arrival)
        if position is None:
            sync = min(sync, present.exit)
            arrival = evolve(arrival, position=sync - present.origin)
        source = self.passages[self.index_at(moment.now - 0.5)]
        self.take_back(moment)
        self._cut(source, arrival, sync, moment, present.earlier_takes)
        self._change = None

    def drop_after(self, passage: Passage) -> None:
        while self.passages[-1] is not passage:
            self.passages.pop().cancel()
        self._passed = min(self._passed, len(self.passages) - 1)
        passage.end_at(passage.exit)
        passage.give_way(None)

    def _cut(
        self, source: Passage, arrival: Arrival, sync: float, moment: Moment, takes: Mapping[str, History]
    ) -> None:
        """Leave `source` at `sync` for `arrival`."""
        self.drop_after(source)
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
        if not self._score.record.revision[0] and first.chart and (pace := self.pace_of(first.chart.path)):
            self._score.record.pace = pace.address  # type: ignore[assignment]

    def overlay(self, chart: Chart, sync: float, moment: Moment, takes: Mapping[str, History]) -> Passage:
        """Play a stinger, of which only the cues are reported."""
        arrival = Arrival(chart, Cursor(), None)
        passage = Passage(self._score, arrival, sync, moment.opening(arrival, sync))
        passage.fill(takes, self._read, mix(self._arranger.walker.seed, round(sync)), self._is_paced, False)
        passage.settle()
        if chart.cues and (on_cue := self._score.instance.on_music.on_cue):
            ticks = (
                tick
                for tick in ticks_of(chart, 0.0, False, MusicCallbacks(on_cue=on_cue))
                if tick.kind == CUE
            )
            Metronome(self._score, chart, sync, ticks, None, self._reach)
        return passage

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
        passage = Passage(score, arrival, sync, opens, last.count + bool(chart), *rises)
        self.passages.append(passage)
        seed = mix(self._arranger.walker.seed, passage.count)
        passage.fill(takes, self._read, seed, self._is_paced, self.is_complete)
        ticks: Iterator[Tick] = iter([Tick(0.0, ENTRY)])
        if chart:
            ticks = ticks_of(chart, arrival.position or 0.0, arrival.is_resumed, score.instance.on_music)
        pace = self.pace_of(chart.path) if chart else None
        passage.metronome = Metronome(score, chart, passage.origin, ticks, pace, self._reach)
        return passage
