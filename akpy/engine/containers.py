"""The tracks of continuous containers, which the director feeds while they play."""

from __future__ import annotations

import math
from collections.abc import Mapping

from akpy.engine.graphs.track import GraphTrack
from akpy.engine.instances import Instance, Stage
from akpy.engine.items import Item
from akpy.engine.music.score import Score
from akpy.engine.parallel import ParallelTrack
from akpy.engine.paths import Path
from akpy.engine.picking import mix
from akpy.engine.planner import Planner, Step
from akpy.engine.shapes import shape_address
from akpy.engine.syncs import NO_READS, Reads
from akpy.engine.tracks import AT_ONCE, HORIZON_SECONDS, MAX_PLANNED, OpenTrack, Overload, Start, Track
from akpy.mixer.protocol import Op
from akpy.mixer.records import Link
from akpy.model.curves import Shape
from akpy.model.graphs import Graph
from akpy.model.objects import Silence, Transition
from akpy.model.syncs import GroupRef

_MOST_QUEUED = 2048
_AFTER_END = Link.AFTER_END

_LINKS = {
    Transition.GAPLESS: Link.GAPLESS,
    Transition.CROSSFADE: Link.CROSSFADE,
    Transition.CROSSFADE_LINEAR: Link.CROSSFADE,
    Transition.DELAY: Link.AFTER_END,
    Transition.TRIGGER_RATE: Link.AFTER_START,
}


def make_track(
    stage: Stage,
    instance: Instance,
    parent: Track | None,
    path: Path,
    seed: int,
    start: Start,
    foreseen: Mapping[object, object] | None = None,
) -> Track:
    """Plan one play of `path`, and return its track, with one item queued."""
    planner = Planner(stage.syncs, instance.event.bank, instance.game_object, instance.scope, seed)
    step = planner.first_step(path, foreseen)
    own = step.path if step.is_branch and not planner.cursor.runs else None
    if delay := step.delay + planner.initial_delay(own) if own else step.delay:
        start = Start(start.delay + stage.syncs.frames(delay), start.not_before, start.fade)
    if planner.cursor.runs:
        return RunTrack(stage, instance, parent, start, planner, step)
    if own and not isinstance(own.definition, Silence):
        track: Track
        if isinstance(own.definition, Graph):
            track = GraphTrack(stage, instance, parent, own, start, seed)
        elif own.is_music:
            track = Score(stage, instance, parent, own, start, seed, foreseen)
        else:
            track = ParallelTrack(stage, instance, parent, own, start, seed, make_track, foreseen)
        track.was_chosen_by(step.reads)
        return track

    track = Track(stage, instance, parent, step.path or path, start)
    track.played, gap = path, start.delay
    if own and isinstance(own.definition, Silence):
        gap += stage.syncs.frames(planner.duration_of(own, own.definition))
        step.path = step.dead_end = None
    item = Item(track, step, None, _AFTER_END, gap)
    track.length = gap + item.length
    track.add(item)
    return track


class RunTrack(OpenTrack):
    """Plays a continuous random or sequence container, keeping its next items queued."""

    def __init__(
        self,
        stage: Stage,
        instance: Instance,
        parent: Track | None,
        start: Start,
        planner: Planner,
        first: Step,
    ) -> None:
        super().__init__(stage, instance, parent, planner.cursor.runs[0].path, start)
        self._planner = planner
        self._is_closed = self._has_open_branches = False
        self._last_length = 0.0
        #: The sum of the queued items' `wait`.
        self._waits = 0.0
        self._reads: dict[GroupRef, str] = {}
        self._add_step(first, Link.AFTER_END, start.delay)

    def dequeue(self, item: Item) -> None:
        if item in self.queued:
            self.queued.remove(item)
            self._waits -= item.wait
        self.stage.hungry[self] = None

    def top_up(self, horizon: float = math.inf) -> None:
        """Queue items until they reach `horizon` frames past the start of the next."""
        planner = self._planner
        planner.scope = self.instance.scope
        horizon = min(horizon, HORIZON_SECONDS * self.stage.sample_rate)
        most = _MOST_QUEUED >> 3 * self._unbegun_depth()
        while planner.has_more() and len(self.queued) < most and self._lead() < horizon:
            if len(self.stage.subjects) >= MAX_PLANNED:
                raise Overload
            step = planner.next_step()
            link, seconds = _LINKS[step.transition], step.seconds
            if step.delay and link in (Link.GAPLESS, Link.CROSSFADE):
                link, seconds = Link.AFTER_END, 0.0
            self._add_step(step, link, self.stage.syncs.frames(seconds + step.delay))
        if self._has_open_branches and self.queued:
            horizon += self.queued[0].wait
            for item in self.queued:
                horizon -= item.wait
                if item.branch:
                    item.branch.top_up(horizon)
        if self._is_closed == planner.has_more():
            self._is_closed = not self._is_closed
            self.stage.mixer.send(Op.CLOSE, self.record, count=not self._is_closed)

    def reconsider(self) -> None:
        read, scope = self.stage.syncs.read, self.instance.scope
        if any(read(scope, group) != value for group, value in self._reads.items()):
            self._reads.clear()
            self._replan([item for item in self.queued if _reads_of(item)])

    def revise(self) -> None:
        self._replan(list(self.queued))
        self._planner.cursor = self._planner.cursor.revised()

    def leave(self, key: str | None) -> None:
        def is_left(path: Path) -> bool:
            return key is None or key in path.keys

        waiting = [item for item in self.queued if item.step and item.record.ordinal]
        cursor = waiting[0].step.before if waiting and waiting[0].step else self._planner.cursor
        if cursor.leaving(is_left) != cursor:
            self._replan(waiting)
            self._planner.cursor = cursor.leaving(is_left)

    def _replan(self, outdated: list[Item]) -> None:
        """Take back the first of `outdated` and all after it. The first item of all always stays."""
        self.stage.hungry[self] = None
        first = next((item for item in outdated if item.record.ordinal), None)
        if not first or not first.step:
            return
        self.next_ordinal = first.record.ordinal
        self.stage.mixer.send(Op.CUT, self.record, count=self.next_ordinal)
        while self.queued and self.queued[-1].record.ordinal >= self.next_ordinal:
            item = self.queued.pop()
            self._waits -= item.wait
            item.take_back()
        self._planner.cursor = first.step.before
        self._last_length = self.queued[-1].length if self.queued else 0.0

    def _add_step(self, step: Step, link: Link, gap: int) -> None:
        branch = None
        if step.is_branch and step.path:
            seed = mix(self._planner.seed, self._planner.cursor.count)
            branch = make_track(self.stage, self.instance, self, step.path, seed, AT_ONCE)
            branch.was_chosen_by(step.reads)
            self._has_open_branches |= branch.is_open
            is_silence = branch.path is not None and isinstance(branch.path.definition, Silence)
            # A trigger rate counts from the end of a branch's delay. All that a silence has is its length.
            if (link is Link.AFTER_START or not self.next_ordinal) and not is_silence:
                gap += branch.give_up_delay()
        item = Item(self, step, branch, link, gap)
        if step.transition is Transition.CROSSFADE:
            item.record.rise = shape_address(Shape.SINE)  # type: ignore[assignment]
            item.record.fall = shape_address(Shape.SINE_RECIP)  # type: ignore[assignment]

        # Anything beyond the horizon is as good as endless, and keeps the sum finite.
        last = min(self._last_length, 4 * HORIZON_SECONDS * self.stage.sample_rate)
        if link is Link.AFTER_START:
            item.wait = gap
        else:
            item.wait = last - min(gap, last / 2) if link is Link.CROSSFADE else last + gap
        self._waits += item.wait
        self._last_length = item.length
        if reads := _reads_of(item):
            self._reads.update(reads)
            self.stage.listening[self] = None
        self.add(item)

    def _lead(self) -> float:
        return self._waits - self.queued[0].wait if self.queued else 0.0

    def _unbegun_depth(self) -> int:
        """Count the waiting branches above. Each shortens the queue, as their numbers multiply."""
        depth, track = 0, self
        while not track.begun and isinstance(track.parent, RunTrack):
            depth, track = depth + 1, track.parent
        return depth


def _reads_of(item: Item) -> Reads:
    """Return the values of groups that chose `item`, and the first sound of its branch."""
    reads = item.step.reads if item.step else NO_READS
    branch = item.branch
    if branch and not branch.follows_groups:
        for first in branch.first_items():
            reads = {**reads, **_reads_of(first)}
    return reads
