"""The director's side of an entry in a track's queue: a sound, a branch or a rest."""

from __future__ import annotations

from ctypes import addressof
from typing import TYPE_CHECKING

import numpy as np

from akpy.engine.callbacks import MarkerInfo, StartInfo
from akpy.engine.clips import Clip
from akpy.engine.effects import Chain
from akpy.engine.paths import Path
from akpy.engine.planner import Step
from akpy.engine.properties import Node
from akpy.engine.scopes import Scope
from akpy.engine.syncs import NO_READS, Reads
from akpy.mixer import records
from akpy.mixer.layout import filler
from akpy.mixer.protocol import Op, Report
from akpy.mixer.records import Link
from akpy.model.effects import Effect
from akpy.model.errors import AkError
from akpy.model.events import Target
from akpy.model.ids import get_id
from akpy.model.media import Media, MediaInfo
from akpy.model.modulators import ModulatorScope
from akpy.model.objects import Sound

if TYPE_CHECKING:
    from akpy.engine.instances import Stage
    from akpy.engine.tracks import Track

_STAND_IN = Media(MediaInfo(48_000, 480, ("FC",)), np.zeros((1, 480), np.int16))

_BEGUN, _MARKER, _DONE, _DROPPED = Report.BEGUN, Report.MARKER, Report.DONE, Report.DROPPED
_fill_item = filler(records.Item, "gap")


class Item:
    __slots__ = (
        *("address", "begun", "branch", "chain", "clip", "length"),
        *("node", "record", "scope", "step", "track", "wait"),
    )

    def __init__(
        self,
        track: Track,
        step: Step | None,
        branch: Track | None,
        link: Link,
        gap: int,
        clip: Clip | None = None,
    ) -> None:
        """A `clip` is played in place of the step's own."""
        self.track, self.step, self.branch = track, step, branch
        self.begun = False
        self.node: Node | None = None
        self.clip: Clip | None = None
        self.chain: Chain | None = None
        self.scope: Scope | None = None
        #: The fewest frames that the item lasts, and that pass between the last item's start and its own.
        self.length = self.wait = 0.0
        if branch or not step or not (path := step.path):
            self.record = records.Item()
            _fill_item(self.record, 0, 0, 0, 0, 0, 0, 0, branch.address if branch else 0, link, gap)
            self.address: int = addressof(self.record)
            self.length = branch.length if branch else 0.0
            return
        self.clip = clip = clip or step.clip or path.clip or self._external(path)
        scope = track.instance.scope
        self.scope = scope = scope if scope is track.instance.game_object else self._scope_for(path)
        self.record = self._sound(step, path, clip, scope, link, gap)
        self.address = addressof(self.record)
        if clip.pages:
            # Only once it is whole, as `stats` looks at it without the lock.
            track.stage.streams.add(self, path, clip, clip.pages)

    @property
    def sound(self) -> Path | None:
        return self.step.path if self.step and self.clip else None

    def notice(self, report: int, frame: int, value: float) -> None:
        track, instance, clip = self.track, self.track.instance, self.clip
        if report == _BEGUN:
            self.begun = True
            track.dequeue(self)
            if clip and instance.on_start:
                started = start_info(frame, instance.id, clip, value / track.stage.sample_rate)
                track.stage.due.append((instance.on_start, started))
            elif self.branch:
                self.branch.begun = True
                track.stage.hungry[self.branch] = None
            if not clip:
                track.forget(self)
        elif report == _MARKER:
            # The marker may be one of audio that a reload has replaced since.
            if clip and instance.on_marker and value < len(clip.markers):
                track.stage.due.append(
                    (instance.on_marker, marker_info(frame, instance.id, clip, int(value)))
                )
        else:
            if report == _DROPPED and self.branch:
                self.branch.release()
            elif report == _DROPPED:
                self.note_cancelled()
            elif report == _DONE and self.begun:
                instance.last_position = self.position()
            track.dequeue(self)
            track.forget(self)

    def take_back(self) -> None:
        """Undo the picks that led to this item, as it will not be played."""
        if self.branch:
            self.branch.take_back()
        if self.step:
            self.step.take_back()

    def reads(self) -> Reads:
        """Return the values of the groups that led to it."""
        reads = self.step.reads if self.step else NO_READS
        track: Track | None = self.track
        while track:
            reads, track = {**track.reads, **reads} if track.reads else reads, track.parent
        return reads

    def note_cancelled(self) -> None:
        syncs = self.track.stage.syncs
        if syncs.recorder and (path := self.sound):
            syncs.recorder.choices.cancel(self, path, syncs.now)

    def position(self) -> float:
        clip, playhead = self.clip, self.record.playhead
        return (playhead - clip.start) / clip.info.rate if clip and playhead > clip.start else 0.0

    def rebind(self) -> None:
        """Take properties from the instance's present scope."""
        if self.step and self.sound and self.scope is self.track.instance.game_object:
            self.scope = self.track.instance.scope
            self._send_binding(self.step, self.sound, self.scope)

    def revise(self) -> None:
        """Take what a reload has made of its sound. With other audio or effects, it crossfades in place."""
        step, path, old, scope = self.step, self.sound, self.clip, self.scope
        if not (step and path and old and scope):
            return
        self.scope = scope = scope if scope.kind is ModulatorScope.SOUND else self._scope_for(path)
        is_kept = self.track.record.in_step or path.clip is old.original
        clip, stage = (old if is_kept else path.clip or old), self.track.stage
        if clip is old and (self.chain and self.chain.design) == _design_of(path, clip):
            self._send_binding(step, path, scope)
            return
        memory, chain = (self, self.node, old), self.chain
        self.let_go()
        self.clip, self.chain = clip, None
        record = self._sound(step, path, clip, scope, Link(self.record.link), 0)
        if clip is not old:
            step.start_seconds = 0.0
            record.span, record.position, _ = clip.beginning  # type: ignore[assignment]
            stage.streams.replace(self, path, clip, self.record.playhead / old.info.rate)
        record.reports = True
        stage.subjects[addressof(record)] = _Outgoing(stage, record, chain, memory)
        keeps_repeats = clip.beginning.repeats == (old.original or old).beginning.repeats
        stage.mixer.send(Op.SWAP, self.record, addressof(record), count=keeps_repeats)

    def let_go(self) -> None:
        """Note that the mixer is done with the item, though maybe not with its effects."""
        if self.chain:
            self.track.stage.ringing[self.chain] = None

    def _send_binding(self, step: Step, path: Path, scope: Scope) -> None:
        mixer = self.track.stage.mixer
        mixer.keep(self.node)
        node, route = self._bind(step, path, scope)
        mixer.send(Op.REBIND, self.record, node)
        mixer.send(Op.REROUTE, self.record, route)

    def _bind(self, step: Step, path: Path, scope: Scope) -> tuple[int, int]:
        """Return the addresses of the item's node and route."""
        stage = self.track.stage
        node = scope.nodes.get(path) or path.node_in(stage.syncs, scope)
        if node.route is None:
            node.route = stage.router.route(path, scope)
        self.node = Node(node, step.levels) if step.levels else node
        return self.node.address, addressof(node.route)

    def _scope_for(self, path: Path) -> Scope:
        """Return the post's scope, or a new one if the sound has modulators of its own."""
        track = self.track
        scope = track.instance.scope
        if scope.kind is not ModulatorScope.PLAYING or path.inputs.isdisjoint(track.stage.syncs.modulators):
            return scope
        play = track
        while play.parent and play.parent.path:
            play = play.parent
        scope.clock = scope.clock or play.record
        modulators = track.stage.syncs.modulators
        if any(modulators[name].scope is ModulatorScope.SOUND for name in path.inputs & modulators.keys()):
            scope = Scope(ModulatorScope.SOUND, scope)
            scope.clock = track.record
        return scope

    def _sound(self, step: Step, path: Path, clip: Clip, scope: Scope, link: Link, gap: int) -> records.Item:
        skipped, place = 0, clip.beginning
        if step.start_seconds:
            skipped = int(min(round(step.start_seconds * clip.info.rate), clip.frames - 1))
            place = clip.locate(skipped) or place
        self.length = (clip.frames - skipped) / (clip.ratio * path.fastest)
        record, (span, position, repeats) = records.Item(), place
        node, route = self._bind(step, path, scope)
        _fill_item(record, 0, clip.address, span, position, repeats, node, route, 0, link, gap)
        if "effects" in path.inherited and (design := _design_of(path, clip)):
            last = self.track.last_chain
            is_shared = link is Link.GAPLESS and last and last.design == design
            self.chain = last if last and is_shared else Chain(self.track.stage.syncs, scope, *design)
            self.track.last_chain = self.chain
            record.chain = self.chain.address  # type: ignore[assignment]
        return record

    def _external(self, path: Path) -> Clip:
        instance, key = self.track.instance, path.definition.key
        clip = (instance.sources or {}).get(key)
        if clip is None:
            cure = f"post {instance.event.definition.name!r} with sources={{{key!r}: ...}}"
            self.track.stage.faults.append(AkError(f"the external sound {key!r} was given no audio; {cure}"))
            # What stands in takes time, so that no container spins on it.
            stage = self.track.stage
            clip = Clip(Sound(key=key, file=""), _STAND_IN, stage.sample_rate, stage.mixer.state.channels)
            instance.sources = {**(instance.sources or {}), key: clip}
        return clip


class _Outgoing:
    """Holds the memory of a sound that has been swapped out, until the mixer has let go of it."""

    def __init__(self, stage: Stage, record: records.Item, chain: Chain | None, memory: object) -> None:
        self._stage, self._record, self._chain, self._memory = stage, record, chain, memory

    def notice(self, report: int, frame: int, value: float) -> None:
        del self._stage.subjects[addressof(self._record)]
        # The sound may have started, and left a tail, while the swap was on its way.
        if self._chain:
            self._stage.ringing[self._chain] = None


def start_info(frame: int, playing_id: int, clip: Clip, seconds: float) -> StartInfo:
    source = clip.frames / clip.info.rate, clip.pages is not None
    return StartInfo(frame, playing_id, clip.name, seconds, source)


def marker_info(frame: int, playing_id: int, clip: Clip, index: int) -> MarkerInfo:
    marker = clip.markers[index]
    return MarkerInfo(frame, playing_id, marker.name, get_id(marker.name), (index, marker.frame))


def _design_of(path: Path, clip: Clip) -> tuple[Target, tuple[Effect, ...], tuple[str, ...]] | None:
    effects = path.inherited.get("effects")
    return (path.effects_owner, effects, clip.info.speakers) if effects else None
