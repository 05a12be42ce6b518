"""Has the mixer report the beats and cues of one play of a segment, each on its exact frame."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from typing import NamedTuple

from akpy.engine.callbacks import BeatInfo, CueInfo, MusicCallbacks, SyncCallbacks, SyncInfo
from akpy.engine.items import Item
from akpy.engine.music.charts import HAIR, Chart, Cue
from akpy.engine.music.parts import Part
from akpy.engine.music.position import info_of
from akpy.engine.properties import Node
from akpy.engine.tracks import Track
from akpy.mixer.protocol import Op, Report
from akpy.mixer.records import Link
from akpy.model.music import Sync, SyncPoint

# In the order of `MusicCallbacks`. That is also the order of delivery, but the last two precede their entry.
ENTRY, BAR, BEAT, CUE, EXIT, GRID, TRANSITION, PLAY = range(8)

_NEXT_GRID = SyncPoint(Sync.NEXT_GRID)


class Tick(NamedTuple):
    position: float
    kind: int
    cue: Cue | None = None
    is_told: bool = True


def cues_of(chart: Chart) -> Iterator[Tick]:
    return (Tick(cue.position * chart.rate, CUE, cue) for cue in chart.cues)


def grid_of(chart: Chart, position: float) -> Iterator[Tick]:
    at = chart.next_point(_NEXT_GRID, position - 0.5)
    while at is not None and at < chart.length:
        yield Tick(at, GRID)
        at = chart.next_point(_NEXT_GRID, at + 0.5)


def ticks_of(chart: Chart, position: float, skips_cue: bool, wanted: MusicCallbacks) -> Iterator[Tick]:
    """Yield what is `wanted` from `position` on. The entry and the exit always come: planning needs them."""
    first_cue = position + 0.5 if skips_cue else position - 0.5
    bars = chart.beats_from(position, chart.beats_in_bar) if wanted.on_bar else ()
    beats = chart.beats_from(position, 1) if wanted.on_beat else ()
    cues = cues_of(chart) if wanted.on_cue else ()
    yield Tick(position, ENTRY)
    yield from heapq.merge(
        (Tick(at, BAR) for at in bars),
        (Tick(at, BEAT) for at in beats),
        (tick for tick in cues if tick.position >= first_cue),
        grid_of(chart, position) if wanted.on_grid else (),
        key=lambda tick: (round(tick.position), tick.kind),
    )
    yield Tick(chart.length, EXIT)


class Metronome(Part):
    """A tick past `until` stays queued but is not delivered, as a transition may yet be taken back."""

    def __init__(
        self,
        score: Track,
        chart: Chart | None,
        origin: float,
        ticks: Iterator[Tick],
        pace: Node | None,
        reach: float,
    ) -> None:
        """It queues ticks as far as `reach` past the next. At the entry, `pace` takes over the speed."""
        super().__init__(score, chart.path if chart else score.path)
        self.until = math.inf
        #: `TRANSITION` or `PLAY`, if one of them leads to its entry.
        self.cause: int | None = None
        self._chart, self._origin, self._pace, self._reach = chart, origin, pace, reach
        self._ticks: Iterator[Tick] | None = ticks
        self.top_up()
        self.begin(is_open=True)

    def top_up(self, horizon: float = math.inf) -> None:
        queued = self.queued
        while self._ticks and not (queued and queued[-1].record.gap > queued[0].record.gap + self._reach):
            if tick := next(self._ticks, None):
                pace = self._pace if tick.kind == ENTRY else None
                self.add(_TickItem(self, tick, round(self._origin + tick.position), pace))
            else:
                self._ticks = None
                self.stage.mixer.send(Op.CLOSE, self.record)

    def cancel(self) -> None:
        self.until = -math.inf
        super().cancel()

    def strike(self, tick: Tick, frame: int) -> None:
        stage, instance, chart = self.stage, self.instance, self._chart
        stage.hungry[self] = None
        if tick.kind in (ENTRY, EXIT) and self.parent:
            stage.hungry[self.parent] = None
        # A beat on the point of a transition is the next segment's. A cue there is this one's.
        is_due = self._origin + tick.position < self.until + (HAIR if tick.kind in (CUE, EXIT) else -HAIR)
        if not (is_due and tick.is_told):
            return
        if type(instance.on_music) is SyncCallbacks:
            self._tell_all(tick, frame)
            return
        if not chart or not (callback := instance.on_music[tick.kind]):
            return
        if cue := tick.cue:
            stage.due.append((callback, CueInfo(frame, instance.id, chart.name, *cue)))
        else:
            seconds = tick.position / chart.rate
            beat = BeatInfo(frame, instance.id, chart.name, *chart.count(tick.position), seconds)
            stage.due.append((callback, beat))

    def _tell_all(self, tick: Tick, frame: int) -> None:
        chart = self._chart
        for kind in (self.cause if tick.kind == ENTRY else None, tick.kind if chart else None):
            if kind is not None and (callback := self.instance.on_music[kind]):
                segment = info_of(chart, 0, tick.position) if chart else None
                self.stage.due.append((callback, SyncInfo(frame, segment, tick.cue.name if tick.cue else "")))


class _TickItem(Item):
    __slots__ = ("_tick",)
    track: Metronome

    def __init__(self, metronome: Metronome, tick: Tick, time: int, pace: Node | None) -> None:
        super().__init__(metronome, None, None, Link.AT, time)
        self._tick = tick
        if pace:
            self.record.node = pace.address  # type: ignore[assignment]

    def notice(self, report: int, frame: int, value: float) -> None:
        super().notice(report, frame, value)
        if report == Report.BEGUN:
            self.track.strike(self._tick, frame - int(value))
