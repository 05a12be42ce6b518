"""Posts the events of a segment, each for its exact frame.

The director must hear of a post before its frame is mixed. An alarm tells it, unless the frame is too
near for that when the segment is planned: then it posts at once.
"""

from __future__ import annotations

import itertools
import math
from collections import deque

from attrs import Factory, define

from akpy.engine.items import Item
from akpy.engine.music.charts import HAIR, Chart
from akpy.engine.music.clock import peek_at_clock
from akpy.engine.music.parts import Part
from akpy.engine.tracks import Track
from akpy.mixer.protocol import Report
from akpy.mixer.records import Link

#: The segment and the time of the latest posts of a play of music.
_Recent = deque[tuple[str, int]]


class Poster(Part):
    """A post past `until` stays queued but is not made, as a transition may yet be taken back."""

    def __init__(self, score: Track, chart: Chart, recent: _Recent) -> None:
        super().__init__(score, chart.path)
        self.until = math.inf
        self._key, self._name, self._recent = chart.segment.key, chart.name, recent
        self.stage.hungry[self] = None

    def expect(self, time: float, events: list[str]) -> None:
        self.add(item := _PostItem(self, time, events))
        item.record.lead, item.record.reports = self.stage.alarm_lead, False

    def top_up(self, horizon: float = math.inf) -> None:
        """Make the first post, if its alarm would come too late."""
        stage, item = self.stage, self.queued[0]
        assert self.parent and isinstance(item, _PostItem)
        frame = _frame_of(self.parent, round(item.time))
        if frame < stage.syncs.now + 2 * stage.alarm_lead - stage.mixer.state.block_size:
            self.post(item, int(frame))

    def cancel(self) -> None:
        self.until = -math.inf
        super().cancel()

    def post(self, item: _PostItem, frame: int) -> None:
        # A reload plays a segment anew from where it is, which may be just before a post that was made.
        mark, bank = (self._key, round(item.time)), self.instance.event.bank
        if item.time < self.until + HAIR and not self.is_ending and mark not in self._recent:
            self._recent.append(mark)
            for event in filter(bank.events.__contains__, item.events):
                self.stage.graphs.post(self.instance, self._name, bank, event, frame, "segment")
        item.events = []


@define
class Posts:
    """Those of one play of music."""

    _recent: _Recent = Factory(lambda: deque(maxlen=256))

    def plan(self, score: Track, chart: Chart, origin: float, first: float, speed: float) -> list[Poster]:
        """Expect the posts from the position `first` on, on a clock that runs at `speed` at most."""
        segment, posters = chart.segment, list[Poster]()
        # Only the head of a queue raises its alarm, so posts that are close need a queue each.
        spacing = 4 * score.stage.alarm_lead * speed
        for at, posts in itertools.groupby(segment.posts, key=lambda post: post.at):
            if (position := (at - segment.entry) * chart.rate) < first:
                continue
            time = origin + position
            poster = next((each for each in posters if each.queued[-1].record.gap + spacing <= time), None)
            if poster is None:
                posters.append(poster := Poster(score, chart, self._recent))
            poster.expect(time, [post.event for post in posts])
        for poster in posters:
            poster.begin()
        return posters


class _PostItem(Item):
    __slots__ = ("events", "time")
    track: Poster

    def __init__(self, poster: Poster, time: float, events: list[str]) -> None:
        super().__init__(poster, None, None, Link.AT, round(time))
        self.time, self.events = time, events

    def notice(self, report: int, frame: int, value: float) -> None:
        if report != Report.ALARM:
            super().notice(report, frame, value)
        elif self.events:
            self.track.post(self, frame)


def _frame_of(score: Track, time: int) -> float:
    """Return the frame at which the score's clock reads `time`, or infinity if that is not known."""
    clock = peek_at_clock(score.record, score.stage.syncs.peek)
    if score.pauses:
        return math.inf
    if math.isfinite(clock.time):
        return clock.since + math.ceil((time - clock.time) / clock.speed - HAIR)
    start, track = score.stage.syncs.now, score
    while parent := track.parent:
        start = max(start, track.record.not_before)
        for item in parent.queued:
            if item.record.gap or (item.record.ordinal and item.record.link != Link.AFTER_START):
                return math.inf
            if item.branch is track:
                break
        track = parent
    is_waiting = track.has_leader and not score.stage.syncs.peek(track.record.revision[0])
    return math.inf if is_waiting else max(start, track.record.not_before) + time
