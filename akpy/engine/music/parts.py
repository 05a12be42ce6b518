"""The tracks that share the clock of a play of music, and the sounds that are placed on it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from ctypes import addressof
from typing import NamedTuple

from akpy.engine.clips import Place
from akpy.engine.items import Item
from akpy.engine.music.charts import HAIR
from akpy.engine.music.padding import PAD, PaddedClip
from akpy.engine.paths import Path
from akpy.engine.planner import Cursor, Step, drawn_levels
from akpy.engine.properties import LEVEL_OF, NEUTRAL, Node, curve_of, on_scale
from akpy.engine.scopes import Scope
from akpy.engine.shapes import shape_address
from akpy.engine.tracks import NO_FADE, OpenTrack, Start, Track
from akpy.mixer.levels import Cell, Form, Modulator, Ramp, Term
from akpy.mixer.protocol import Op
from akpy.mixer.records import Link
from akpy.model.curves import Fade, Point, Shape
from akpy.model.music import Automation, MusicClip


class Slope(NamedTuple):
    """A fade in or out."""

    begins: float
    frames: int
    shape: Shape = Shape.LINEAR

    @property
    def ends(self) -> float:
        return self.begins + self.frames


class Part(OpenTrack):
    """A track in step with its parent. It begins at once, and its items say when they start."""

    def __init__(self, parent: Track, path: Path | None, rise: Slope | None = None) -> None:
        super().__init__(parent.stage, parent.instance, parent, path, Start())
        self.record.in_step = True
        if rise:
            self.record.fade = Ramp(1.0, 0.0, rise.begins, rise.frames, shape_address(rise.shape))
        self.rise = rise
        self.last_fall: Slope | None = None

    def begin(self, is_open: bool = False) -> None:
        """Hand it to the mixer. Unless it `is_open`, it ends once all that it holds has."""
        assert self.parent
        self.record.open = is_open
        self.parent.add(Item(self.parent, None, self, Link.AFTER_START, 0))

    def fall(self, slope: Slope | None) -> None:
        """End along `slope`. Until that has begun, another may take its place."""
        if slope != self.last_fall and self.is_live:
            self.last_fall = slope
            begins, frames, shape = slope or Slope(0.0, 0)
            self.stage.mixer.send(Op.LEAVE, self.record, shape_address(shape), count=frames, value=begins)

    def cancel(self) -> None:
        if self.is_live:
            self.stop(NO_FADE)

    def pause(self, fade: Fade, frame: int = 0, count: int = 1) -> None:
        """The clock is not its own."""

    def resume(self, fade: Fade, frame: int = 0, ends_all: bool = False) -> None:
        """The clock is not its own."""


class Placing(NamedTuple):
    """Where the clips of one play of a segment go."""

    origin: float  # the time of the entry cue
    entry: float  # the entry's place on the segment's own timeline
    opens: float  # nothing sounds before this
    needed_from: float  # a clip that is over by then is left out
    #: From here on a clip's end meets nothing, and should not delay the end of the play.
    last_end: float
    is_paced: bool
    seed: int


class Lane(Part):
    """One take of one of a segment's tracks."""

    def __init__(
        self, parent: Track, path: Path, clips: Sequence[MusicClip], placing: Placing, rise: Slope | None
    ) -> None:
        super().__init__(parent, path, rise)
        bank = self.instance.event.bank
        starts = (
            _start_of(bank.child_of(path, clip.sound), clip, placing, self.stage.sample_rate)
            for clip in clips
        )
        for start in sorted(filter(None, starts), key=lambda start: start.time):
            self.add(TimedSound(self, start, placing.seed))
        self.begin()


class _Start(NamedTuple):
    path: Path
    clip: MusicClip
    time: float
    skipped: int  # frames of the source; negative ones are padding
    place: Place
    memory: object


def _start_of(path: Path, clip: MusicClip, placing: Placing, rate: int) -> _Start | None:
    audio = path.clip
    assert audio is not None
    offset = clip.at * rate - placing.entry
    # At the engine's rate a clip starts on a whole frame, so that its samples pass unchanged.
    begins = round(placing.origin) + round(offset) if audio.ratio == 1 else placing.origin + offset
    ends = begins + audio.frames / audio.ratio
    if ends <= placing.needed_from + HAIR:
        return None
    padded = None
    if audio.ratio != 1 or placing.is_paced:
        padded = PaddedClip(audio, has_tail=ends < placing.last_end - 1)
    missed = (placing.opens - begins) * audio.ratio
    skipped = math.ceil(max(missed - HAIR, -PAD if padded else 0))
    if begins >= placing.opens - 1:
        skipped = min(skipped, 0)
    place = (padded or audio).locate(skipped)
    return place and _Start(path, clip, begins + skipped / audio.ratio, skipped, place, padded)


class TimedSound(Item):
    __slots__ = ("_start",)

    def __init__(self, lane: Lane, start: _Start, seed: int) -> None:
        step = Step(Cursor(), start.path, levels=drawn_levels(start.path, seed))
        self._start = start
        super().__init__(lane, step, None, Link.AT, 0)
        record = self.record
        record.gap, record.skipped = start.time, start.skipped
        record.span, record.position, record.repeats = start.place  # type: ignore[assignment]

    def _bind(self, step: Step, path: Path, scope: Scope) -> tuple[int, int]:
        node, route = super()._bind(step, path, scope)
        start = self._start
        if not (start.clip.automation and self.clip):
            return node, route
        begins = start.time - start.skipped / self.clip.ratio
        self.node = _automated(self.node, start.clip.automation, self.track, begins)
        return self.node.address, route

    def notice(self, report: int, frame: int, value: float) -> None:
        # A sound starts where its padding ends.
        if not self.begun and self._start.skipped < 0 and self.clip:
            padding = -self._start.skipped / (self.clip.ratio * (self.track.record.speed or 1.0))
            frame, value = frame + round(padding - 0.5), value - padding
        super().notice(report, frame, value)


def _automated(parent: Node | None, automation: Sequence[Automation], lane: Track, begins: float) -> Node:
    """Return a node whose curves follow a timer, which runs from 0 to 1 on the lane's clock."""
    seconds = max(1e-3, *(each.points[-1].x for each in automation))
    timer = Modulator(form=Form.TIMER, track=lane.address, period=seconds * lane.stage.sample_rate, cycles=1)
    timer.has_begun, timer.first_slice, timer.began = True, -1, begins
    cell = Cell(is_set=True, modulator=addressof(timer))
    curves, terms = [], []
    for each in automation:
        level = LEVEL_OF[each.property]
        points = [Point(point.x / seconds, point.y, point.shape) for point in each.points]
        curves.append(curve_of(on_scale(level, points)))
        terms.append(Term(level, addressof(cell), curves[-1]))
    return Node(parent, NEUTRAL, terms, (timer, cell, curves))
