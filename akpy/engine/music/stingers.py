"""Answers triggers with segments that play over the music."""

import math
from collections.abc import Mapping

from attrs import Factory, define

from akpy.engine.music.arrivals import Arranger
from akpy.engine.music.charts import arrangers_of
from akpy.engine.music.joins import Moment
from akpy.engine.music.passages import Passage
from akpy.engine.music.timeline import Timeline
from akpy.engine.paths import Path
from akpy.engine.picking import History
from akpy.model.music import Stinger, Sync

_ON_THE_GRID = Sync.NEXT_BEAT, Sync.NEXT_BAR, Sync.NEXT_GRID


@define
class Stingers:
    _arranger: Arranger
    _last_points: dict[Stinger, float] = Factory(dict)
    _takes: Mapping[str, History] = Factory(dict)

    def trigger(self, name: str, timeline: Timeline, moment: Moment) -> None:
        present = timeline.present(moment.now)
        if not (found := self._find(name, present)):
            return
        owner, stinger = found
        last = self._last_points.get(stinger, -math.inf)
        if moment.now <= last or moment.now < last + stinger.cooldown * moment.rate:
            return
        chart = self._arranger.chart_of(self._arranger.walker.bank.child_of(owner, stinger.segment))
        if (sync := _point_for(stinger, moment.now + chart.pre_entry, timeline, present)) is not None:
            self._last_points[stinger] = sync
            self._takes = timeline.overlay(chart, sync, moment, self._takes).takes

    def _find(self, trigger: str, passage: Passage) -> tuple[Path, Stinger] | None:
        """Return the nearest stinger and whose it is. In silence only switches have any."""
        chain = passage.arrival.chain
        innermost = (
            passage.chart.path if passage.chart else chain[-1].switch if chain else self._arranger.root
        )
        stingers = ((path, each) for path, music in arrangers_of(innermost) for each in music.stingers)
        return next(((path, each) for path, each in stingers if each.trigger == trigger), None)


def _point_for(stinger: Stinger, soonest: float, timeline: Timeline, present: Passage) -> float | None:
    if stinger.carries_over:
        return timeline.first_point(stinger.at, soonest, present)
    sync = present.next_point(stinger.at, soonest)
    # The beat on the exit is the next segment's.
    return None if sync == present.exit and stinger.at.sync in _ON_THE_GRID else sync
