"""The track of a graph: one rest, at which the mixer launches the graph, and the voices that it starts."""

from __future__ import annotations

import math
from collections.abc import Iterable
from ctypes import addressof

import numpy as np

from akpy.engine.callbacks import StartInfo
from akpy.engine.clips import Clip
from akpy.engine.graphs.wiring import Wiring
from akpy.engine.instances import Instance, Stage
from akpy.engine.items import Item
from akpy.engine.paths import LoadedBank, Path
from akpy.engine.planner import Cursor, Step, drawn_levels
from akpy.engine.tracks import NO_FADE, Start, Track
from akpy.mixer.protocol import Op, Report
from akpy.mixer.records import Link
from akpy.mixer.routes import Comeback
from akpy.mixer.runs import SIGNAL_FRAMES, Run
from akpy.model.curves import Fade
from akpy.model.media import Media, MediaInfo
from akpy.model.objects import FOREVER, Sound

#: A container takes a graph to last this long, or it would queue thousands of them.
_GUESSED_SECONDS = 0.25


class GraphTrack(Track):
    def __init__(
        self, stage: Stage, instance: Instance, parent: Track | None, path: Path, start: Start, seed: int
    ) -> None:
        #: The present one is the last. The others still have voices.
        self.wirings: list[Wiring] = []
        super().__init__(stage, instance, parent, path, start)
        self._seed = seed
        self._signal: Item | None = None
        self.length = start.delay + _GUESSED_SECONDS * stage.sample_rate
        self._run = Run(self.address, self._wire(instance.event.bank, path).address)
        # A command holds the run alone, and the mixer looks at its track to see whether that has ended.
        self._run.memory = self.record
        self.record.graph = addressof(self._run)
        self.add(Item(self, None, None, Link.AFTER_END, start.delay))

    @property
    def is_running(self) -> bool:
        return self._run.is_running

    @property
    def is_cut_off(self) -> bool:
        """Whether it is ending regardless, so that what it posts would escape the stop."""
        track: Track | None = self
        while track and not track.is_stopped:
            track = track.parent
        return track is not None

    def notice(self, report: int, frame: int, value: float) -> None:
        """It also takes those of the signal's item, which no action is to find among its sounds."""
        instance = self.instance
        if report == Report.ENDED:
            super().notice(report, frame, value)
        elif report == Report.BEGUN and instance.on_start and self._signal and self._signal.clip:
            self.stage.due.append(
                (instance.on_start, StartInfo(frame, instance.id, self._signal.clip.name, math.inf))
            )

    def rewire(self, bank: LoadedBank, path: Path) -> None:
        """Play on as the graph at `path` of `bank`, which may be another edition of this one.

        Nodes that kept their name and kind keep their state, and waves their voices. The voices of a
        wave that is gone fade out, and a loop whose audio or effects changed gives way to the new one.
        """
        earlier, wiring = self.wirings[-1], self._wire(bank, path)
        wiring.take_over(earlier, self.is_ending)
        self.path = path
        self.stage.mixer.keep((earlier, wiring, self._signal))
        self.stage.mixer.send(Op.REWIRE, self._run, wiring.address)

    def revise(self) -> None:
        bank = self.instance.event.bank
        if self.path and self.path.definition.key in bank.programs:
            self.rewire(bank, self.path)
        else:
            self.stop(NO_FADE)

    def stop(self, fade: Fade, frame: int = 0) -> None:
        super().stop(fade, frame)
        # So that `stop_all` reaches the tails of the voices that are over.
        for item in self.items.values():
            item.let_go()

    def wind_down(self, fade: Fade, frame: int = 0) -> None:
        """One that has yet to start has no tail to play, and one that is paused no time to."""
        if fade.seconds or self.pauses:
            self.stop(fade, frame)
            return
        if frame <= self.stage.syncs.now:
            self.stage.mixer.send(Op.WITHDRAW, self.record)
        self.is_winding_down = True
        self.stage.mixer.send(Op.WIND_DOWN, self._run, frame=frame)

    def release(self) -> None:
        for wiring in self.wirings:
            self.stage.graphs.forget(wiring)
            wiring.release()
        self.wirings.clear()
        self._signal = None
        super().release()

    def _wire(self, bank: LoadedBank, path: Path) -> Wiring:
        wiring = Wiring(self, bank, path, self._seed)
        self.wirings.append(wiring)
        if wiring.record.audio or self._signal:
            wiring.record.signal = self._signal_for(path).address  # type: ignore[assignment]
        self.stage.graphs.adopt(wiring, self.wirings[-2] if len(self.wirings) > 1 else None)
        return wiring

    def _signal_for(self, path: Path) -> Item:
        """Return the item of the signal's voice, which stays through reloads."""
        stage, item = self.stage, self._signal
        step = Step(Cursor(), path, levels=drawn_levels(path, self._seed))
        if item:
            item.step = step
            item.revise()
        else:
            samples = np.zeros((1, SIGNAL_FRAMES), np.float32)
            media = Media(MediaInfo(stage.sample_rate, SIGNAL_FRAMES, ("FC",)), samples)
            sound = Sound(key=path.definition.key, file="", loop=FOREVER)
            clip = Clip(sound, media, stage.sample_rate, stage.mixer.state.channels)
            item = self._signal = Item(self, step, None, Link.AFTER_END, 0, clip)
            item.record.is_signal = True
            item.record.reports = self.instance.on_start is not None
            self.items[item.address], stage.subjects[item.address] = item, self
        # Its samples are written as time goes, so it has no other place to come back to.
        node = item.node.above if item.node and step.levels else item.node
        assert node and node.route
        node.route.comeback = Comeback.ELAPSED
        return item


def graphs_in(tracks: Iterable[Track]) -> list[GraphTrack]:
    parts = (part for track in tracks if track.is_live for part in track.family())
    return [part for part in parts if isinstance(part, GraphTrack)]
