"""Walks containers, and turns one play into a series of steps: what sounds next, and when.

The place in the walk is an immutable `Cursor`, so steps that were planned ahead can be taken back
and planned again when a switch changes.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from attrs import define, evolve, frozen

from akpy.engine.clips import Clip
from akpy.engine.paths import LoadedBank, Path
from akpy.engine.picking import History, draw, pick_at_random, pick_in_sequence, picks_in_one_play
from akpy.engine.properties import NEUTRAL, add_to
from akpy.engine.scopes import Scope
from akpy.engine.syncs import NO_READS, Reads, Syncs
from akpy.model import objects
from akpy.model.objects import (
    Continuous,
    RandomContainer,
    SequenceContainer,
    Silence,
    Sound,
    SwitchContainer,
    Transition,
)

# Salts, beside those of the properties' levels.
_PICK, _GAP, _START, _DELAY, _LOOPS = (purpose << 48 for purpose in range(1, 6))

_LISTS = RandomContainer, SequenceContainer
_NO_HISTORY = History()
_GLOBAL = objects.Scope.GLOBAL

#: After this many picks of `nothing` in a row, a gapless container rests instead of spinning.
_MOST_EMPTY_PICKS = 256
_REST_SECONDS = 1.0


#: A change of history: where, the container's key, old and new, and the pick before it in the same step.
_Pick = tuple[dict[str, History], str, History, History, "_Pick | None"]


class Run(NamedTuple):
    """A continuous container that is under way."""

    path: Path
    container: RandomContainer | SequenceContainer
    continuous: Continuous
    history: History
    picks_left: float
    entered: int  # the cursor's `count` when it began


@frozen
class Cursor:
    runs: tuple[Run, ...] = ()  # outermost first
    count: int = 0  # numbers the draws

    def leaving(self, is_left: Callable[[Path], bool]) -> Cursor:
        return Cursor(tuple(run for run in self.runs if not is_left(run.path)), self.count)

    def revised(self) -> Cursor:
        """Return it for the containers that its paths have since a reload."""
        return Cursor(tuple(_revised(run) for run in self.runs if not run.path.is_stale), self.count)


def drawn_levels(path: Path, seed: int) -> list[float] | None:
    """Draw the random ranges of a sound that is in no gapless run."""
    levels = list(NEUTRAL)
    for _, salt, level, low, high in path.ranges:
        add_to(levels, level, low + (high - low) * draw(seed, salt, 0))
    return levels if path.ranges else None


def _revised(run: Run) -> Run:
    container, old = run.path.definition, run.container
    assert isinstance(container, _LISTS) and container.continuous
    history, picks = run.history, run.picks_left
    if len(container.children) != len(old.children):
        history = History((history.position - 1) % len(old.children) + 1 if history.position else 0)
    if (container.continuous.loop, len(container.children)) != (run.continuous.loop, len(old.children)):
        picks = picks_in_one_play(container, container.continuous, history)
    return Run(run.path, container, container.continuous, history, picks, run.entered)


@define
class Step:
    """A sound, a branch that plays on a track of its own, or with no `path` a rest."""

    before: Cursor
    path: Path | None = None
    is_branch: bool = False
    transition: Transition = Transition.DELAY
    seconds: float = 0.0
    levels: list[float] | None = None  # drawn for this play
    start_seconds: float = 0.0
    delay: float = 0.0  # the initial delays of the objects that it enters, but for a branch's own
    reads: Reads = NO_READS
    pick: _Pick | None = None  # the last one
    #: The last container that it came to. If there is no `path`, that one chose nothing.
    dead_end: Path | None = None
    #: What plays in place of the path's own, if the count of its loops was drawn.
    clip: Clip | None = None

    def take_back(self) -> None:
        """Restore the histories, but for those that another play has moved on since."""
        while self.pick:
            histories, key, old, new, self.pick = self.pick
            if histories.get(key) is new:
                histories[key] = old


@define
class Planner:
    syncs: Syncs
    bank: LoadedBank
    game_object: Scope
    scope: Scope  # the game object's, unless the post has parameter values of its own
    seed: int
    cursor: Cursor = Cursor()

    def first_step(self, path: Path, foreseen: Mapping[object, object] | None = None) -> Step:
        step = Step(self.cursor)
        self._descend(step, path, foreseen)
        return step

    def initial_delay(self, path: Path) -> float:
        return path.definition.initial_delay.at(self._draw(path, _DELAY))

    def duration_of(self, path: Path, silence: Silence) -> float:
        return silence.duration.at(self._draw(path, _GAP))

    def has_more(self) -> bool:
        return any(run.picks_left for run in self.cursor.runs)

    def next_step(self) -> Step:
        """Plan what follows. Call it only while `has_more()`."""
        step = Step(self.cursor)
        for _ in range(_MOST_EMPTY_PICKS):
            runs = self.cursor.runs
            while not runs[-1].picks_left:
                runs = runs[:-1]
            self.cursor = Cursor(runs, self.cursor.count + 1)
            run = runs[-1]
            step.transition = run.continuous.transition
            step.seconds = run.continuous.seconds.at(self._draw(run.path, _GAP))
            self._descend(step, self._advance(step), None)
            waits = step.seconds and step.transition in (Transition.DELAY, Transition.TRIGGER_RATE)
            if step.path or waits:
                return step
            if not self.has_more():
                step.transition, step.seconds = Transition.DELAY, 0.0
                return step
        step.transition, step.seconds = Transition.DELAY, _REST_SECONDS
        return step

    def _descend(self, step: Step, path: Path | None, foreseen: Mapping[object, object] | None) -> None:
        while path and not step.is_branch:
            definition = path.definition
            if path.plays_on_own_track:
                step.is_branch = True
                break
            if path.has_delay:
                step.delay += self.initial_delay(path)
            if isinstance(definition, Sound):
                self._draw_for_sound(step, path, definition)
                break
            if isinstance(definition, SwitchContainer):
                values: tuple[str, ...] = ()
                for group in definition.groups:
                    values += (self.syncs.read(self.scope, group, foreseen),)
                step.dead_end = path
                path, reads = self.bank.chosen(path, values)
                step.reads = {**step.reads, **reads} if step.reads else reads
                continue
            assert isinstance(definition, _LISTS)
            if definition.continuous:
                self._enter(path, definition, definition.continuous)
                path = self._advance(step)
            else:
                histories = (self.syncs.game if definition.scope is _GLOBAL else self.game_object).histories
                history = histories.get(definition.key, _NO_HISTORY)
                path, _ = self._pick(step, path, definition, histories, history)
        step.path = path

    def _enter(
        self, path: Path, container: RandomContainer | SequenceContainer, continuous: Continuous
    ) -> None:
        history = self.game_object.histories.get(container.key, _NO_HISTORY)
        if isinstance(container, SequenceContainer) and container.restart:
            history = _NO_HISTORY
        else:
            # A shuffled pass takes each child once, however much of the last pass was left.
            history = History(history.position, history.recent)
        drawn = continuous
        if continuous.loop_spread:
            drawn = evolve(continuous, loop=continuous.loop - self._passes_less(path, continuous.loop_spread))
        picks = picks_in_one_play(container, drawn, history)
        runs, count = self.cursor.runs, self.cursor.count
        self.cursor = Cursor((*runs, Run(path, container, continuous, history, picks, count)), count)

    def _advance(self, step: Step) -> Path | None:
        """Pick the next child of the innermost run."""
        *outer, run = self.cursor.runs
        child, history = self._pick(step, run.path, run.container, self.game_object.histories, run.history)
        run = run._replace(history=history, picks_left=run.picks_left - 1)
        self.cursor = Cursor((*outer, run), self.cursor.count)
        step.is_branch = child is not None and run.continuous.transition is Transition.TRIGGER_RATE
        return child

    def _pick(
        self,
        step: Step,
        path: Path,
        container: RandomContainer | SequenceContainer,
        histories: dict[str, History],
        history: History,
    ) -> tuple[Path | None, History]:
        if isinstance(container, RandomContainer):
            index, history = pick_at_random(container, history, self._draw(path, _PICK))
        else:
            index, history = pick_in_sequence(container, history)
        key, child = container.key, container.children[index]
        step.pick = histories, key, histories.get(key, _NO_HISTORY), history, step.pick
        histories[key], step.dead_end = history, path
        return None if child is None else self.bank.child_of(path, child), history

    def _draw_for_sound(self, step: Step, path: Path, sound: Sound) -> None:
        if sound.start_offset.high:
            step.start_seconds = sound.start_offset.at(self._draw(path, _START))
        if sound.loop_spread and path.clip:
            step.clip = path.clip.shortened(self._passes_less(path, sound.loop_spread))
        if path.ranges:
            step.levels = levels = [*NEUTRAL]
            runs, count = self.cursor.runs, self.cursor.count
            for depth, salt, level, low, high in path.ranges:
                share = draw(self.seed, salt, self._count_for(depth) if runs else count)
                add_to(levels, level, low + (high - low) * share)

    def _passes_less(self, path: Path, spread: int) -> int:
        return int(self._draw(path, _LOOPS) * (spread + 1))

    def _count_for(self, depth: int) -> int:
        """A gapless run is one voice, so it keeps what it and its ancestors drew."""
        for run in self.cursor.runs:
            if run.path.depth >= depth and run.continuous.transition is Transition.GAPLESS:
                return run.entered
        return self.cursor.count

    def _draw(self, path: Path, purpose: int) -> float:
        return draw(self.seed, path.salt + purpose, self.cursor.count)
