"""Decides what plays next and how it is joined on: by the rules of playlists and of music switches."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrs import Factory, define, evolve, frozen

from akpy.engine.music.charts import Chart
from akpy.engine.music.playlists import Cursor, Walker
from akpy.engine.paths import Path
from akpy.engine.picking import draw
from akpy.model.music import NOTHING, Into, Join, Jump, MusicSwitch, Rule

_DEFAULT_RULE = Rule()
_CUE = 1 << 48  # a salt


class Choice(NamedTuple):
    """What one music switch plays. `values` are those of its groups, if any change restarts it."""

    switch: Path
    child: Path | None
    values: tuple[str, ...]


#: The choices of the switches from the outermost down. Music with no switch has none.
Chain = tuple[Choice, ...]


class Bookmark(NamedTuple):
    """Where a child of a switch was left."""

    cursor: Cursor
    position: float


@frozen
class Arrival:
    """The start of a segment, or with no `chart` of silence. `join` also says how the one before it ends."""

    chart: Chart | None
    cursor: Cursor
    chain: Chain | None  # None before anything has played
    bookmarks: Mapping[Path, Bookmark] = Factory(dict)
    join: Join = Factory(Join)
    #: None is the entry, and only then is there a pre-entry.
    position: float | None = None
    #: Whether it carries on from where another left off, whose cue there it must not repeat.
    is_resumed: bool = False
    #: Whether it is the same play of the segment as the one before it, which the game need not hear of.
    is_replay: bool = False
    #: Of a transition segment: what it leads to.
    then: Arrival | None = None

    @property
    def destination(self) -> Arrival:
        return self.then or self


@define
class Arranger:
    walker: Walker
    root: Path
    rate: int
    _charts: dict[Path, Chart] = Factory(dict)

    def chart_of(self, path: Path) -> Chart:
        if path not in self._charts:
            self._charts[path] = Chart(self.walker.bank, path, self.rate)
        return self._charts[path]

    def forget_charts(self) -> None:
        self._charts.clear()

    def revised(self, arrival: Arrival) -> Arrival | None:
        """Return it as a reload has left its segment and playlists, or None if any of them is gone."""
        chart, segment = arrival.chart, arrival.cursor.segment
        then = arrival.then and self.revised(arrival.then)
        if (chart and chart.path.is_stale) or (segment and segment.is_stale) or (arrival.then and not then):
            return None
        chart = chart and self.chart_of(chart.path)
        return evolve(arrival, chart=chart, cursor=arrival.cursor.revised(), bookmarks={}, then=then)

    def after(self, last: Arrival) -> Arrival:
        """Return what follows on the exit of `last`, while no switch changes."""
        if last.then:
            return last.then
        cursor, source = self.walker.advance(last.cursor), last.cursor.segment
        arrival = Arrival(self._chart_at(cursor), cursor, last.chain, last.bookmarks)
        for visit in reversed(cursor.visits):
            is_shared = source is not None and visit.playlist.key in source.keys
            if is_shared and (rule := _match(visit.playlist.rules, source, cursor.segment)):
                return self._joined(arrival, rule, visit.path)
        return arrival

    def rule_for(self, source: Arrival, chain: Chain) -> tuple[Rule, Path]:
        """Return the rule of the outermost switch that has changed, and that switch."""
        old = source.chain or ()
        changed = (choice for index, choice in enumerate(chain) if choice not in old[index : index + 1])
        switch = next((choice.switch for choice in changed), self.root)
        if not isinstance(switch.definition, MusicSwitch):
            return _DEFAULT_RULE, switch
        first = self.walker.enter(source.cursor, self._leaf(chain)).segment
        playing = source.chart.path if source.chart else None
        return _match(switch.definition.rules, playing, first) or _DEFAULT_RULE, switch

    def changed(self, source: Arrival, position: float, chain: Chain) -> Arrival:
        """Return what follows if `source` is left at `position` for `chain`."""
        rule, switch = self.rule_for(source, chain)
        bookmarks = dict(source.bookmarks)
        if source.cursor.segment and (left := self._leaf(source.chain or ())):
            bookmarks[left] = Bookmark(source.cursor, position)
        leaf = self._leaf(chain)
        bookmark = bookmarks.get(leaf) if leaf else None
        cursor = self._jump(source.cursor, leaf, rule, bookmark)
        arrival = Arrival(chart := self._chart_at(cursor), cursor, chain, bookmarks)
        if chart and rule.into is Into.SAME_TIME and source.chart:
            arrival = evolve(arrival, position=_wrapped(position, chart), is_resumed=True)
        elif chart and rule.into is Into.LAST_EXIT and bookmark and bookmark.cursor.segment is chart.path:
            arrival = evolve(arrival, position=_wrapped(bookmark.position, chart), is_resumed=True)
        elif chart and rule.into in (Into.CUE, Into.NAMED_CUE):
            cues = [None] * (rule.into is Into.CUE) + chart.cues_called(rule.into_cue) or [None]
            share = draw(self.walker.seed, chart.path.salt + _CUE, cursor.picks)
            cursor = cursor._replace(picks=cursor.picks + 1)
            arrival = evolve(arrival, position=cues[int(share * len(cues))], cursor=cursor)
        return self._joined(arrival, rule, switch)

    def _jump(self, cursor: Cursor, leaf: Path | None, rule: Rule, bookmark: Bookmark | None) -> Cursor:
        # A position means nothing in another segment than the one that was left.
        if bookmark and (rule.jump in (Jump.LAST_PLAYED, Jump.NEXT) or (rule.jump, rule.into) == _RESUME):
            old = bookmark.cursor
            histories = {key: old.histories[key] for key in (visit.playlist.key for visit in old.visits)}
            resumed = old._replace(histories={**cursor.histories, **histories}, picks=cursor.picks)
            if rule.jump is not Jump.NEXT:
                return resumed
            if resumed.has_more:
                return self.walker.advance(resumed)
        return self.walker.enter(cursor, leaf, rule.jump_segment if rule.jump is Jump.SEGMENT else None)

    def _joined(self, arrival: Arrival, rule: Rule, owner: Path) -> Arrival:
        if not (bridge := rule.bridge):
            return evolve(arrival, join=rule.join)
        chart = self.chart_of(self.walker.bank.child_of(owner, bridge.segment))
        then = evolve(arrival, join=_splice(bridge.join, rule.join))
        join = _splice(rule.join, bridge.join)
        return Arrival(chart, arrival.cursor, arrival.chain, arrival.bookmarks, join, then=then)

    def _leaf(self, chain: Chain) -> Path | None:
        return chain[-1].child if chain else self.root

    def _chart_at(self, cursor: Cursor) -> Chart | None:
        return self.chart_of(cursor.segment) if cursor.segment else None


_RESUME = Jump.START, Into.LAST_EXIT


def _match(rules: Sequence[Rule], source: Path | None, destination: Path | None) -> Rule | None:
    def fits(keys: tuple[str, ...], path: Path | None) -> bool:
        return not keys or (not path.keys.isdisjoint(keys) if path else NOTHING in keys)

    matches = (
        rule for rule in rules[::-1] if fits(rule.sources, source) and fits(rule.destinations, destination)
    )
    return next(matches, None)


def _splice(leaving: Join, coming: Join) -> Join:
    fades = evolve(leaving.fades, fade_in=coming.fades.fade_in, fade_in_offset=coming.fades.fade_in_offset)
    return Join(fades, leaving.post_exit, coming.pre_entry)


def _wrapped(position: float, chart: Chart) -> float:
    position %= chart.length
    return 0.0 if position > chart.length - 0.5 else position
