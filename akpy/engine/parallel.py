"""The tracks whose children play side by side, each on a track of its own: switches and blends."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

from akpy.engine.instances import Instance, Stage
from akpy.engine.items import Item
from akpy.engine.paths import Path
from akpy.engine.picking import mix
from akpy.engine.tracks import AT_ONCE, NO_FADE, OpenTrack, Start, Track
from akpy.mixer.protocol import Op
from akpy.mixer.records import Link
from akpy.model.objects import BlendContainer, Member, SwitchContainer

Foreseen = Mapping[object, object] | None
TrackMaker = Callable[[Stage, Instance, Track | None, Path, int, Start, Foreseen], Track]


class ParallelTrack(OpenTrack):
    """Keeps a child playing for each path that its container wants now."""

    def __init__(
        self,
        stage: Stage,
        instance: Instance,
        parent: Track | None,
        path: Path,
        start: Start,
        seed: int,
        make_track: TrackMaker,
        foreseen: Foreseen,
    ) -> None:
        super().__init__(stage, instance, parent, path, start)
        assert isinstance(path.definition, SwitchContainer | BlendContainer)
        self._container, self._path, self._seed, self._make_track = path.definition, path, seed, make_track
        #: Those of a switch's groups, as they were last read.
        self._values: tuple[str, ...] = ()
        self.follows_groups = self._container.continuous
        if self.follows_groups:
            # Before its children, which a change may stop before they can follow that change themselves.
            stage.listening[self] = None
        # A rest, so that the delay holds even if there is nothing to play at first.
        self.add(Item(self, None, None, Link.AFTER_START, start.delay))
        self._playing = {child: self._play(child, AT_ONCE, foreseen) for child in self._wanted()}
        self.length = (
            math.inf if self.follows_groups else max(child.length for child in self._playing.values())
        )
        if not self.follows_groups:
            stage.mixer.send(Op.CLOSE, self.record)

    def reconsider(self) -> None:
        before, wanted = self._values, self._wanted()
        for path in list(self._playing):
            is_over = path not in wanted or (self._values != before and self._member(path).restarts)
            if is_over and (child := self._playing.pop(path)).is_live:
                child.wind_down(self._member(path).fade_out or NO_FADE)
        has_begun = bool(self.stage.syncs.peek(self.record.next_ordinal))
        for path in wanted:
            if path not in self._playing:
                fade = self._member(path).fade_in if has_begun else None
                self._playing[path] = self._play(path, Start(fade=fade or NO_FADE), None)
                self._playing[path].top_up()

    def revise(self) -> None:
        assert isinstance(self._path.definition, SwitchContainer | BlendContainer)
        self._container = self._path.definition
        is_looping = not self.follows_groups and self.instance.event.bank.can_loop(self._container.key)
        if self in self.stage.listening or (is_looping and not self.is_ending):
            self.reconsider()

    def top_up(self, horizon: float = math.inf) -> None:
        for child in self._playing.values():
            if child.is_live:
                child.top_up(horizon)

    def leave(self, key: str | None) -> None:
        if key is None or key in self._path.keys:
            self.stage.listening.pop(self, None)
            self.stage.mixer.send(Op.CLOSE, self.record)

    def begun_children(self) -> list[Track]:
        return list(self.children)

    def first_items(self) -> list[Item]:
        return self.queued

    def release(self) -> None:
        super().release()
        self._playing = {}

    def _member(self, path: Path) -> Member:
        """Return how a child comes and goes."""
        key, container = path.definition.key, self._container
        if isinstance(container, BlendContainer):
            # The parameter is already some way into the child's range, so its level is not 0.
            return Member(key, self.stage.declick)
        own = next((member for member in container.members if member.child == key), Member(key))
        return Member(key, own.fade_in or container.fade_in, own.fade_out or container.fade_out, own.restarts)

    def _wanted(self) -> list[Path]:
        syncs, scope, container = self.stage.syncs, self.instance.scope, self._container
        bank = self.instance.event.bank
        if isinstance(container, SwitchContainer):
            self._values = tuple([syncs.read(scope, group) for group in container.groups])
            child, reads = bank.chosen(self._path, self._values)
            if syncs.recorder and not reads.items() <= self.reads.items():
                self.reads = {**self.reads, **reads}
                if not child:
                    syncs.recorder.choices.lead_nowhere(self, self._path, self.reads, syncs.now)
            if child and isinstance(blend := child.definition, BlendContainer) and blend.is_case:
                return [bank.child_of(self._path, layer.child) for layer in blend.layers]
            return [child] if child else []
        return [
            bank.layer_of(self._path, index, layer)
            for index, layer in enumerate(container.layers)
            if not (container.continuous and layer.parameter)
            or layer.active.low <= syncs.watch(scope, layer.parameter) <= layer.active.high
        ]

    def _play(self, path: Path, start: Start, foreseen: Foreseen) -> Track:
        seed = mix(self._seed, self.next_ordinal)
        child = self._make_track(self.stage, self.instance, self, path, seed, start, foreseen)
        child.was_chosen_by(self.reads)
        self.add(Item(self, None, child, Link.AFTER_START, 0))
        return child
