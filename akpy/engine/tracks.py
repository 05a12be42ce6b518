"""The director's side of the mixer's tracks: owns their memory and follows their notices."""

from __future__ import annotations

import math
from collections.abc import Iterator
from ctypes import addressof

from attrs import frozen

from akpy.engine.effects import Chain
from akpy.engine.instances import Instance, Stage
from akpy.engine.items import Item
from akpy.engine.paths import Path
from akpy.engine.shapes import shape_address
from akpy.engine.syncs import NO_READS, Reads
from akpy.mixer import records
from akpy.mixer.layout import filler
from akpy.mixer.levels import Ramp, Stops
from akpy.mixer.protocol import Op
from akpy.model.curves import Fade, Shape
from akpy.model.errors import AkError

NO_FADE = Fade()

#: How long a game may stall before a track runs out of queued items.
HORIZON_SECONDS = 3.0

#: Of all tracks, and the items that report. Containers in containers multiply, so nothing else bounds them.
#: New posts are refused a good way before that, so that what plays can go on.
MAX_PLANNED = 250_000
MAX_PLANNED_FOR_A_POST = 200_000

_LINEAR, _QUEUE, _STOP = Shape.LINEAR, Op.QUEUE, Op.STOP
_fill_track = filler(records.Track, "playing_id")


@frozen
class Start:
    """How a track begins: `delay` frames after its turn has come, and not before an absolute frame."""

    delay: int = 0
    not_before: int = 0
    fade: Fade = NO_FADE


AT_ONCE = Start()


class Overload(AkError):
    def __init__(self) -> None:
        super().__init__(
            f"{MAX_PLANNED_FOR_A_POST:,} sounds are playing or planned, so no more are started; "
            "give the events a limit, or stop their loops"
        )

    def tell(self, stage: Stage) -> None:
        """Once for each update, however much is refused."""
        if not any(isinstance(fault, Overload) for fault in stage.faults.copy()):
            stage.faults.append(self.with_traceback(None))


class Track:
    """A track whose items are all known from the start: one sound, or the plays of one event."""

    #: Whether items may be added later, and so must report when they begin.
    is_open = False
    #: What it was playing when an action paused it. A container may move on during the fade.
    paused_in: Path | None = None
    #: Whether it starts and stops children as groups or parameters change.
    follows_groups = False
    #: Whether it was posted to follow another post.
    has_leader = False
    is_stopped = is_winding_down = False
    #: The fewest frames that it lasts, as far as that is known.
    length = 0.0
    #: The chain of its latest item that had one.
    last_chain: Chain | None = None
    #: Of a play, or a track with one sound: the object that was played, and led to its `path`.
    played: Path | None = None
    #: For captures: the groups that led to it, and those that it follows.
    reads = NO_READS

    def __init__(
        self, stage: Stage, instance: Instance, parent: Track | None, path: Path | None, start: Start
    ) -> None:
        if len(stage.subjects) >= MAX_PLANNED:
            raise Overload
        self.stage, self.instance, self.parent = stage, instance, parent
        #: The object that this track plays from start to end.
        self.path = path
        #: The place of its action in the event.
        self.order = 0
        self.begun = False
        self.pauses = 0
        self.children: dict[Track, None] = {}
        self.items: dict[int, Item] = {}  # all that the mixer has not let go of
        self.queued: list[Item] = []  # those that have not begun, and are not cut
        self.next_ordinal = 0
        self.record = record = records.Track()
        above = parent.address if parent else 0
        _fill_track(record, 0, 0, above, start.not_before, self.is_open, instance.id)
        if start.fade.seconds:
            frames = stage.syncs.frames(start.fade.seconds)
            record.fade = Ramp(1.0, 0.0, start.delay, frames, shape_address(start.fade.shape))
        self.address: int = addressof(record)
        stage.subjects[self.address] = self
        if parent:
            parent.children[self] = None
            if parent.pauses:
                self.pause(NO_FADE, count=parent.pauses)

    def add(self, item: Item) -> None:
        record, instance = item.record, self.instance
        if self.is_open or instance.on_start or instance.on_marker or item.branch:
            record.reports = True
            record.reports_markers = instance.on_marker is not None
            self.stage.subjects[item.address] = item
        if self.next_ordinal == 0:
            # The mixer does not have the track yet, and a command costs more.
            self.record.head = item.address  # type: ignore[assignment]
        else:
            record.ordinal = self.next_ordinal
            self.stage.mixer.send(_QUEUE, self.record, item.address)
        self.next_ordinal += 1
        self.items[item.address] = item
        self.queued.append(item)
        if recorder := self.stage.syncs.recorder:
            recorder.planned.append(item)

    def was_chosen_by(self, reads: Reads) -> None:
        """Note the groups that led to it. What it has read itself is newer."""
        if reads:
            self.reads = {**reads, **self.reads}

    def give_up_delay(self) -> int:
        """Begin at once, and return the frames that it would have waited. Only before the mixer has it."""
        first = self.queued[0].record
        delay, first.gap = int(first.gap), 0
        self.length = max(self.length - delay, 0.0)
        return delay

    def dequeue(self, item: Item) -> None:
        if item in self.queued:
            self.queued.remove(item)

    def forget(self, item: Item) -> None:
        item.let_go()
        del self.items[item.address], self.stage.subjects[item.address]

    def notice(self, report: int, frame: int, value: float) -> None:
        if not self.parent or self.order == 0:
            for item in self.items.values():
                self.instance.last_position = item.position()
        self.take_back()
        self.release()
        if not self.parent:
            self.instance.finish(self.stage, frame)
        elif self.instance.scope.clock and self.parent.path:
            # The end of a modulator stops voices, which leaves the container that has it running.
            node = self.instance.scope.nodes.get(self.parent.path)
            if node and self.stage.syncs.peek(node.stops) == Stops.TRACK:
                self.parent.stop(NO_FADE)

    def release(self) -> None:
        """Let go of the track and of all under it, now that the mixer has."""
        stage = self.stage
        if self.children:
            for child in list(self.children):
                child.release()
        if stage.syncs.recorder and self.record.next_ordinal < self.next_ordinal:
            for item in self.queued:
                if item.record.ordinal >= self.record.next_ordinal:
                    item.note_cancelled()
        for address, item in self.items.items():
            stage.subjects.pop(address, None)
            item.let_go()
        self.items.clear()
        self.queued.clear()
        del stage.subjects[self.address]
        stage.listening.pop(self, None)
        stage.hungry.pop(self, None)
        if self.parent:
            del self.parent.children[self]

    @property
    def is_live(self) -> bool:
        return self.stage.subjects.get(self.address) is self

    @property
    def is_ending(self) -> bool:
        """Whether it or a track above it has been told to stop, be that with a tail."""
        return self.is_stopped or self.is_winding_down or bool(self.parent and self.parent.is_ending)

    def take_back(self) -> None:
        """Undo the picks of all that has not begun."""
        if self.is_open or not self.stage.syncs.peek(self.record.next_ordinal):
            for item in reversed(self.queued):
                item.take_back()

    def family(self) -> Iterator[Track]:
        yield self
        for child in self.children:
            yield from child.family()

    def begun_children(self) -> list[Track]:
        """Return the branches that play, or the first one if the track itself is yet to begin."""
        first = self.queued[0] if self.queued and self.queued[0].record.ordinal == 0 else None
        return [child for child in self.children if child.begun or (first and child is first.branch)]

    def first_items(self) -> list[Item]:
        """Return those that it will begin with."""
        return self.queued[:1]

    def present_path(self) -> Path | None:
        """Return the sound that it plays now or next, or else its container."""
        return self.path

    def sounding(self) -> list[Item]:
        """Return the sounds that play, oldest first, or else the one that will be first."""
        items = [item for item in self.items.values() if item.begun]
        if not items and self.queued and self.queued[0].record.ordinal == 0:
            items = [self.queued[0]]
        return [item for item in items if item.sound]

    def stop(self, fade: Fade, frame: int = 0) -> None:
        self.is_stopped = True
        self._fade(_STOP, self.record, fade, frame)
        if frame <= self.stage.syncs.now:
            self.take_back()

    def wind_down(self, fade: Fade, frame: int = 0) -> None:
        """Stop, but without a fade let the graphs under it play their tails."""
        if fade.seconds or self.pauses or not any(part.record.graph for part in self.family()):
            self.stop(fade, frame)
            return
        self.is_winding_down = True
        self.leave(None)
        if frame <= self.stage.syncs.now:
            self.stage.mixer.send(Op.WITHDRAW, self.record)
        for item in self.items.values():
            if item.sound:
                self.stop_item(item, fade, frame)
        for child in reversed(self.children):
            child.wind_down(fade, frame)

    def stop_item(self, item: Item, fade: Fade, frame: int = 0) -> None:
        self._fade(Op.STOP_ITEM, item.record, fade, frame)

    def pause(self, fade: Fade, frame: int = 0, count: int = 1) -> None:
        if not self.pauses:
            self._fade(Op.PAUSE, self.record, fade, frame)
        self.pauses += count
        self.instance.was_paused = True

    def resume(self, fade: Fade, frame: int = 0, ends_all: bool = False) -> None:
        if ends_all:
            self.pauses = min(self.pauses, 1)
        if self.pauses == 1:
            self._fade(Op.RESUME, self.record, fade, frame)
            self.paused_in = None
        self.pauses = max(self.pauses - 1, 0)

    def rebind(self) -> None:
        """Take properties from the instance's present scope."""
        for item in self.items.values():
            item.rebind()

    def leave(self, key: str | None) -> None:
        """Plan nothing more from the container `key` and those under it, or from any if it is None."""

    def reconsider(self) -> None:
        """Follow the groups that the track listens to, which may have changed."""

    def revise(self) -> None:
        """Plan by the new definitions, after a reload has changed its paths and its items."""

    def top_up(self, horizon: float = math.inf) -> None:
        """Queue more, if there is more."""

    def _fade(self, op: Op, target: records.Track | records.Item, fade: Fade, frame: int) -> None:
        shape = 0 if fade.shape is _LINEAR else shape_address(fade.shape)
        self.stage.mixer.send(op, target, shape, frame, self.stage.syncs.frames(fade.seconds))


class OpenTrack(Track):
    """A track that is given items while it waits or plays."""

    is_open = True

    def stop(self, fade: Fade, frame: int = 0) -> None:
        super().stop(fade, frame)
        # A switch that is on its way out must not start another child.
        for part in self.family():
            if part.follows_groups:
                self.stage.listening.pop(part, None)

    def present_path(self) -> Path | None:
        sounds = [item.sound for item in self.sounding()[-1:] or self.queued[:1]]
        return (sounds and sounds[0]) or self.path

    def release(self) -> None:
        # A branch whose turn never came does not know that it is over, and obeys commands for its queue.
        self.stage.mixer.retire(list(self.items.values()))
        super().release()
