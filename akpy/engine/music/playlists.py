"""Walks playlists. The place in the walk is immutable, so what was planned ahead can be planned again."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from attrs import frozen

from akpy.engine.paths import LoadedBank, Path
from akpy.engine.picking import History, draw, pick_at_random
from akpy.model.arrangement import with_parts
from akpy.model.music import Playlist
from akpy.model.objects import FOREVER, RandomContainer


class Visit(NamedTuple):
    """A playlist that is under way, and the entry that it is at."""

    path: Path
    playlist: Playlist
    picks_left: float
    entry: int
    repeats_left: float


class Cursor(NamedTuple):
    """The segment that has been reached, if any, and all that decides what follows."""

    segment: Path | None = None
    visits: tuple[Visit, ...] = ()  # outermost first
    histories: Mapping[str, History] = {}
    picks: int = 0

    @property
    def has_more(self) -> bool:
        return any(visit.picks_left or visit.repeats_left for visit in self.visits)

    def revised(self) -> "Cursor":
        """Return it for the playlists that its paths have since a reload. None of them may be stale."""
        histories = {key: History(history.position) for key, history in self.histories.items()}
        visits = []
        for visit in self.visits:
            visits.append(revised := _revised(visit))
            if not revised.playlist.is_random:
                histories[revised.playlist.key] = History(revised.entry + 1)
        return self._replace(visits=tuple(visits), histories=histories)


@frozen
class Walker:
    bank: LoadedBank
    seed: int

    def enter(self, cursor: Cursor, path: Path | None, wanted: str | None = None) -> Cursor:
        """Go to the first segment of `path`, or to the one whose key is `wanted`."""
        return self._descend(cursor._replace(visits=()), path, wanted)

    def advance(self, cursor: Cursor) -> Cursor:
        """Go to the next segment. After the last there is none."""
        if not cursor.has_more:
            return cursor._replace(segment=None, visits=())
        *outer, visit = cursor.visits
        while not (visit.picks_left or visit.repeats_left):
            visit = outer.pop()
        if visit.repeats_left:
            cursor = cursor._replace(visits=(*outer, visit._replace(repeats_left=visit.repeats_left - 1)))
        else:
            cursor = self._pick(cursor._replace(visits=tuple(outer)), visit.path, visit.picks_left, None)
        return self._descend(cursor, self._child(cursor), None)

    def _descend(self, cursor: Cursor, path: Path | None, wanted: str | None) -> Cursor:
        while path and isinstance(playlist := path.definition, Playlist):
            picks = _times(playlist.loop) * (1 if playlist.is_step else len(playlist.entries))
            forced = self._entry_with(playlist, wanted) if wanted else None
            if not playlist.is_step:
                # It starts afresh, but for the entries that it avoids.
                recent = cursor.histories.get(playlist.key, History()).recent
                cursor = cursor._replace(histories={**cursor.histories, playlist.key: History(recent=recent)})
                picks -= 0 if playlist.is_random else forced or 0
            cursor = self._pick(cursor, path, picks, forced)
            path = self._child(cursor)
        return cursor._replace(segment=path)

    def _pick(self, cursor: Cursor, path: Path, picks: float, forced: int | None) -> Cursor:
        playlist = path.definition
        assert isinstance(playlist, Playlist)
        entries, history = playlist.entries, cursor.histories.get(playlist.key, History())
        if forced is not None:
            index, history = forced, History(forced + 1, (forced,))
        elif playlist.is_random:
            share = draw(self.seed, path.salt, cursor.picks)
            index, history = pick_at_random(_as_random(playlist), history, share)
        else:
            index, history = history.position % len(entries), History(history.position + 1)
        visit = Visit(path, playlist, picks - 1, index, _times(entries[index].loop) - 1)
        histories = {**cursor.histories, playlist.key: history}
        return Cursor(None, (*cursor.visits, visit), histories, cursor.picks + 1)

    def _child(self, cursor: Cursor) -> Path:
        visit = cursor.visits[-1]
        return self.bank.child_of(visit.path, visit.playlist.entries[visit.entry].child)

    def _entry_with(self, playlist: Playlist, wanted: str) -> int | None:
        """Return the first entry that leads to `wanted`."""
        objects, entries = self.bank.bank.objects, enumerate(playlist.entries)
        return next((index for index, entry in entries if wanted in with_parts([entry.child], objects)), None)


def _revised(visit: Visit) -> Visit:
    old, new = visit.playlist, visit.path.definition
    assert isinstance(new, Playlist)
    if (old.entries, old.loop, old.is_step, old.is_random) == (
        new.entries,
        new.loop,
        new.is_step,
        new.is_random,
    ):
        return visit._replace(playlist=new)
    was, count = old.entries[visit.entry], len(new.entries)
    places = [index for index, entry in enumerate(new.entries) if entry.child == was.child]
    index = min(places, key=lambda place: abs(place - visit.entry), default=min(visit.entry, count - 1))
    repeats = _times(new.entries[index].loop) - 1 if places else 0
    if places and new.entries[index].loop == was.loop:
        repeats = visit.repeats_left
    picks = _times(new.loop) - 1 if new.is_step else _times(new.loop) * count - index - 1
    return Visit(visit.path, new, picks, index, repeats)


def _times(loop: int) -> float:
    return math.inf if loop == FOREVER else loop


def _as_random(playlist: Playlist) -> RandomContainer:
    return RandomContainer(
        key=playlist.key,
        children=tuple(entry.child for entry in playlist.entries),
        weights=tuple(entry.weight for entry in playlist.entries),
        shuffle=playlist.shuffle,
        avoid_repeat=playlist.avoid_repeat,
    )
