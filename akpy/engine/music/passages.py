"""One play of one segment: its place on the clock, and a lane for each of its tracks."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

from attrs import define

from akpy.engine.items import Item
from akpy.engine.music.arrivals import Arrival
from akpy.engine.music.joins import Moment
from akpy.engine.music.metronome import Metronome
from akpy.engine.music.parts import Lane, Part, Placing, Slope
from akpy.engine.music.posts import Poster
from akpy.engine.paths import Path
from akpy.engine.picking import History, draw, pick_at_random
from akpy.engine.tracks import NO_FADE, Track
from akpy.mixer.records import Link
from akpy.model.music import MusicTrack, Sync, SyncPoint, TrackKind
from akpy.model.objects import RandomContainer

#: Returns the take of a switch track.
TakeReader = Callable[[MusicTrack], int | None]


@define
class _Switched:
    """The lane of a switch track, and the one that it replaces from the time `opens` on."""

    take: int | None
    lane: Lane | None
    opens: float = -math.inf
    before: _Switched | None = None


class Passage(Part):
    """It is the present segment from `begins` until `ends`, and may sound before and after.

    Its own fades are those of a switch, which may span many passages. Its `body` has those of a playlist.
    """

    def __init__(
        self,
        score: Track,
        arrival: Arrival,
        begins: float,
        opens: float,
        count: int = 0,
        rise: Slope | None = None,
        body_rise: Slope | None = None,
    ) -> None:
        chart = arrival.chart
        super().__init__(score, chart.path if chart else score.path, rise)
        self.body: Part | None = Part(self, self.path, body_rise)
        self.arrival, self.chart, self.count = arrival, chart, count
        self.begins, self.opens = begins, opens
        self.origin = begins - (arrival.position or 0.0)
        self.exit = self.ends = self.origin + chart.length if chart else math.inf
        self.metronome: Metronome | None = None
        self.posters: list[Poster] = []
        #: Whether a reload has taken away its segment, or what that leads to. It cannot be played again.
        self.is_obsolete = False
        #: The histories of random and sequence tracks, before and after its picks.
        self.earlier_takes: Mapping[str, History] = {}
        self.takes: Mapping[str, History] = {}
        self.sounds: list[Path] = []
        self._switched: dict[Path, _Switched] = {}
        self._placing: Placing | None = None

    def fill(
        self, takes: Mapping[str, History], read: TakeReader, seed: int, is_paced: bool, is_last: bool
    ) -> None:
        self.earlier_takes = takes
        self.takes = takes = dict(takes)
        assert self.body
        if chart := self.chart:
            is_whole = self.arrival.position is None and self.arrival.join.pre_entry
            needed_from = self.opens if is_whole or self.rise or self.body.rise else self.begins
            last_end = self.exit + chart.post_exit if is_last else math.inf
            entry = chart.segment.entry * chart.rate
            self._placing = Placing(self.origin, entry, self.opens, needed_from, last_end, is_paced, seed)
            for path, track in chart.tracks:
                if track.kind is TrackKind.SWITCH:
                    self._switched[path] = _Switched(take := read(track), self._lane(path, take))
                else:
                    self._lane(path, _pick(track, takes, draw(seed, path.salt, 1)))
        if self._switched:
            # It keeps the body from ending while another take may still come.
            rest = Part(self.body, self.path)
            rest.add(Item(rest, None, None, Link.AT, round(self.exit)))
            rest.begin()
        self.body.begin()
        self.begin()

    @property
    def is_lost(self) -> bool:
        """Whether the mixer has faded it out because it heard too late that it should not."""
        return not self.last_fall and bool(self.stage.syncs.peek(self.record.has_left))

    def next_point(self, point: SyncPoint, soonest: float, after: float = -math.inf) -> float | None:
        """Return the time of its first such point from `soonest` on. In silence, any time is one.

        Only an immediate one may lie on `after`: a beat there could no longer be kept from sounding.
        """
        soonest = max(soonest, self.begins, after)
        if not self.chart:
            return soonest if soonest < self.ends else None
        if point.sync is not Sync.IMMEDIATE:
            soonest = max(soonest, after + 0.5)
        position = self.chart.next_point(point, soonest - self.origin)
        if position is None or (self.ends < self.exit and self.origin + position > self.ends):
            return None
        return self.origin + position

    def end_at(self, time: float) -> None:
        self.ends = time
        if self.metronome:
            self.metronome.until = time
        for poster in self.posters:
            poster.until = time

    def give_way(self, slope: Slope | None) -> None:
        """End along `slope` for the segment that follows on the exit."""
        if self.body:
            self.body.fall(slope)

    def settle(self) -> None:
        """Leave its switch tracks as they are."""
        self._switched = {}

    def pass_by(self) -> None:
        """Note that it is no longer the present segment."""
        self.settle()
        if self.metronome and self.metronome.is_live:
            self.metronome.stop(NO_FADE)
        self.metronome = None
        while self.posters:
            self.posters.pop().cancel()

    def cancel(self) -> None:
        super().cancel()
        if self.metronome:
            self.metronome.cancel()
        for poster in self.posters:
            poster.cancel()

    def release(self) -> None:
        super().release()
        self.body, self._switched = None, {}
        if self.parent and self.is_lost:
            self.stage.hungry[self.parent] = None

    def outdated_tracks(self, read: TakeReader) -> list[tuple[Path, MusicTrack]]:
        tracks = self.chart.tracks if self.chart and self._switched else ()
        return [
            (path, track)
            for path, track in tracks
            if path in self._switched and self._switched[path].take != read(track)
        ]

    def switch(self, path: Path, track: MusicTrack, take: int | None, sync: float, moment: Moment) -> None:
        """Change a switch track's take at `sync`, which may be -inf."""
        present = self._switched[path]
        if present.before and present.opens >= moment.now:
            if present.lane:
                present.lane.cancel()
            present = self._switched[path] = present.before
            if present.lane:
                present.lane.fall(None)
        if take == present.take:
            return
        if sync == -math.inf:
            if present.lane:
                present.lane.cancel()
            self._switched[path] = _Switched(take, self._lane(path, take))
            return
        rise, fall = moment.rise(track.fades, sync), moment.fall(track.fades, sync)
        opens = rise.begins if rise else max(round(sync) - moment.declick, moment.now)
        if present.lane:
            present.lane.fall(fall)
        lane = self._lane(path, take, rise, opens, opens if rise else sync)
        present.before = None
        self._switched[path] = _Switched(take, lane, min(opens, fall.begins), present)

    def _lane(
        self,
        path: Path,
        take: int | None,
        rise: Slope | None = None,
        opens: float = -math.inf,
        needed_from: float = -math.inf,
    ) -> Lane | None:
        track, placing = path.definition, self._placing
        assert isinstance(track, MusicTrack) and placing and self.body
        if take is None or not track.takes[take].clips:
            return None
        placing = placing._replace(
            opens=max(placing.opens, opens), needed_from=max(placing.needed_from, needed_from)
        )
        lane = Lane(self.body, path, track.takes[take].clips, placing, rise)
        self.sounds += (
            item.sound for item in lane.items.values() if item.sound and item.sound not in self.sounds
        )
        return lane


def _pick(track: MusicTrack, histories: dict[str, History], share: float) -> int:
    count, history = len(track.takes), histories.get(track.key, History())
    if track.kind is TrackKind.RANDOM:
        takes = RandomContainer(key=track.key, children=(None,) * count, weights=(1.0,) * count)
        index, histories[track.key] = pick_at_random(takes, history, share)
        return index
    if track.kind is TrackKind.SEQUENCE:
        histories[track.key] = History(history.position + 1)
    return history.position % count
