"""The Profiler view: captures on a timeline, with their logs, reports and differences."""

import itertools
import math
from functools import cached_property, lru_cache
from pathlib import Path

from akpy.capture.reader import Capture
from akpy.model.collector import collector_paused
from akpy.model.errors import AkError
from akpy.profiler.analysis.comparison import compare, comparison_tables
from akpy.profiler.analysis.log import Log
from akpy.profiler.analysis.report import Report, report_of, report_tables
from akpy.profiler.analysis.run import Run
from akpy.profiler.analysis.story import Story, story_of
from akpy.profiler.analysis.tables import Table
from akpy.studio.core import Json, Studio
from akpy.studio.views.profiler.lane import Lane
from akpy.studio.views.profiler.lanes import lanes_of, overview_of
from akpy.studio.views.profiler.layers import Window
from akpy.studio.views.profiler.sources import Feed, Sources

#: A page that vanishes closes none of its captures, so beyond this the least recently used goes.
_MOST_OPEN = 6
_MOST_ROWS = 12
_MOST_COLUMNS = 8000
_MOST_LINES = 500

_sources: dict[Studio, Sources] = {}


def attach(studio: Studio) -> None:
    _sources[studio] = sources = Sources(studio)
    studio.closing.callback(_sources.pop, studio)
    calls = _Calls(sources)
    studio.hub.serve("profiler", sources.sources)
    # On one thread, as a capture is for one at a time.
    studio.hub.serve(
        "profiler",
        *(sources.begin_upload, sources.upload, calls.open, calls.catch_up, calls.close),
        *(calls.lanes, calls.log, calls.report, calls.differences, calls.explain),
    )


def give(studio: Studio, paths: list[Path]) -> None:
    """Let the view read these files, wherever they are. It opens the first two by itself."""
    _sources[studio].give(paths)


class _Reading:
    """A capture as far as it has come, and what has been worked out of that."""

    def __init__(self, capture: Capture) -> None:
        self.run = run = Run(capture)
        self.log = lru_cache(2)(lambda kinds, words: Log(run, kinds, words))

    @cached_property
    def lanes(self) -> dict[str, Lane]:
        return {lane.key: lane for lane in lanes_of(self.run)}

    @cached_property
    def report(self) -> Report:
        return report_of(self.run)


class _Open:
    def __init__(self, source: str, capture: Capture, feed: Feed | None) -> None:
        self.source, self.capture, self.feed = source, capture, feed
        self.reading = _Reading(capture)

    def catch_up(self) -> None:
        if not (self.feed and self.feed.pieces):
            return
        while self.feed and self.feed.pieces:
            if (piece := self.feed.pieces.popleft()) is None:
                self.feed = None
            else:
                self.capture.feed(piece)
        self.reading = _Reading(self.capture)
        if self.capture.is_whole or self.capture.fault:
            self.close()

    def close(self) -> None:
        feed, self.feed = self.feed, None
        if feed:
            feed.stop()


class _Calls:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._open: dict[int, _Open] = {}
        self._ids = itertools.count(1)

    @collector_paused()
    def open(self, source: str) -> Json:
        opened = _Open(source, *self._sources.open(source))
        self._open[id := next(self._ids)] = opened
        for old in list(self._open)[:-_MOST_OPEN]:
            self.close(old)
        return self.catch_up(id)

    def catch_up(self, id: int) -> Json:
        opened = self._find(id)
        opened.catch_up()
        run = opened.reading.run
        return {
            "id": id,
            "source": opened.source,
            "name": opened.capture.source,
            "start": run.start,
            "end": run.end,
            "damage": opened.capture.fault,
            "isLive": opened.feed is not None,
            "lanes": [lane.heading() for lane in opened.reading.lanes.values()],
            "overview": overview_of(run),
        }

    def close(self, id: int) -> None:
        if opened := self._open.pop(id, None):
            opened.close()

    def lanes(
        self, id: int, keys: list[str], start: float, end: float, columns: int
    ) -> dict[str, list[Json]]:
        if not (-math.inf < start < end < math.inf and columns >= 1):
            raise AkError("the timeline asked for no time at all")
        window, lanes = Window(start, end, min(columns, _MOST_COLUMNS)), self._find(id).reading.lanes
        return {key: lanes[key].layers(window) for key in keys if key in lanes}

    def log(
        self,
        id: int,
        kinds: list[str],
        words: list[str],
        reach: int,
        index: int = 0,
        time: float | None = None,
    ) -> Json:
        """Return the lines within `reach` of the one at `index`, or of the first from `time` on."""
        log = self._find(id).reading.log(frozenset(kinds), tuple(words))
        index, reach = min(index if time is None else log.index_at(time), len(log)), min(reach, _MOST_LINES)
        first = max(index - reach, 0)
        return {
            "count": len(log),
            "index": index,
            "first": first,
            "lines": list(log.lines(first, index + reach)),
        }

    def report(self, id: int) -> list[Table]:
        return report_tables(self._find(id).reading.report, _MOST_ROWS)

    def differences(self, a: int, b: int) -> list[Table]:
        first, second = self._find(a).reading, self._find(b).reading
        return comparison_tables(compare((first.run, first.report), (second.run, second.report)), _MOST_ROWS)

    def explain(self, id: int, post: int, time: float) -> Story:
        return story_of(self._find(id).reading.run, post, time)

    def _find(self, id: int) -> _Open:
        if id not in self._open:
            raise AkError("the studio has closed that capture to make room; open it again")
        self._open[id] = self._open.pop(id)
        return self._open[id]
