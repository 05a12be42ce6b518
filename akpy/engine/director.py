"""The director: turns the game's commands and the mixer's notices into commands for the mixer.

It runs under its lock, in `update()` and in between: on a thread of its own while a device plays,
and within `render` offline.
"""

import itertools
import logging
import threading
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from ctypes import addressof, c_char
from typing import Any

import numpy as np
from numpy.typing import NDArray

from akpy.engine.actions import ActionRunner, AlarmTrack
from akpy.engine.buses import Buses
from akpy.engine.callbacks import Due
from akpy.engine.controls import seek
from akpy.engine.earshot import Earshot
from akpy.engine.emitters import Crowd, Emitter, Space, Vector
from akpy.engine.graphs.workshop import Workshop
from akpy.engine.instances import Instance, Stage
from akpy.engine.items import Item
from akpy.engine.monitoring.monitor import Monitor
from akpy.engine.monitoring.mutes import Mutes
from akpy.engine.music.position import SegmentInfo
from akpy.engine.music.score import scores_in
from akpy.engine.paths import LoadedBank
from akpy.engine.routes import Router
from akpy.engine.scopes import Scope
from akpy.engine.streams.feeder import OFFLINE_FRAMES, Feeder
from akpy.engine.syncs import Syncs
from akpy.engine.tracks import NO_FADE, Overload, Track
from akpy.mixer.host import MixerHost
from akpy.mixer.protocol import Op, Report
from akpy.model.curves import Fade
from akpy.model.errors import AkError
from akpy.model.interrupts import Uninterrupted
from akpy.model.modulators import ModulatorScope
from akpy.model.project import Init
from akpy.model.syncs import Parameter

#: A method of the director or of its parts, and then its arguments.
Command = tuple[Callable[..., None], tuple[Any, ...]]

#: The report, subject, frame and value of each.
Notices = Iterable[tuple[int, int, int, float]]

MAX_GAME_OBJECTS = 100_000

CLOSED = "the engine is closed; make a new one"

_logger = logging.getLogger("akpy")


class Director:
    def __init__(self, mixer: MixerHost, space: Space, init: Init, seed: int, offline: bool) -> None:
        self.lock = threading.RLock()
        self.due: deque[Due] = deque()
        self._is_abandoned = False
        self.mixer, self.space, self._offline = mixer, space, offline
        self.syncs = syncs = Syncs(mixer, space, init, seed)
        self.buses = Buses(syncs, init)
        self.mutes = Mutes(mixer, self.buses)
        self.monitor = Monitor(mixer, self.buses, self.mutes.labels, offline)
        router = Router(syncs, self.buses, self.mutes.labels, init)
        faults: deque[AkError] = deque()
        self.streams = streams = Feeder(mixer, offline, faults)
        alarm_lead = mixer.state.block_size
        self.stage = Stage(
            mixer,
            syncs,
            syncs.sample_rate,
            self.buses,
            router,
            streams,
            alarm_lead,
            Earshot(mixer),
            Workshop(mixer, faults),
            faults=faults,
        )
        self.actions = ActionRunner(self.stage, space, seed)
        self._object_numbers = itertools.count(1)
        self._threshold_revisions = itertools.count(1)
        self.direct()

    def new_scope(self, label: str) -> Scope:
        with self.lock:
            if self.syncs.game.child_count >= MAX_GAME_OBJECTS:
                cure = "drop those that are no longer needed, and stop their loops"
                raise AkError(f"there are {MAX_GAME_OBJECTS:,} game objects already; {cure}")
            scope = Scope(ModulatorScope.OBJECT, self.syncs.game)
            scope.number = scope.emitter.number = next(self._object_numbers)
            scope.label = label
            if self.syncs.recorder:
                self.syncs.recorder.game_object(scope)
            return scope

    def direct(self, commands: Iterable[Command] = ()) -> None:
        """Read the mixer's notices, run `commands`, and commit all that follows as one batch."""
        with self.lock, Uninterrupted():
            if self._is_abandoned:
                return
            mixer = self.mixer
            if recorder := self.syncs.recorder:
                recorder.take_turn(commands, self._offline)
                return
            self.take_turn(mixer.state.next_block, mixer.notices(), commands)
            mixer.commit()
            if self._offline:
                mixer.drain()
                self.read_notices(mixer.notices())

    def take_turn(self, now: int, notices: Notices, commands: Iterable[Command]) -> None:
        """Stage one batch. It follows from these, `alarm_lead` and `Syncs.peek` alone, as a replay needs."""
        self.syncs.now = now
        self.read_notices(notices)
        self._run(commands)
        # A segment that has only just been planned may post on its first frame.
        while self.stage.graphs.posts:
            self._run(())
        self.supply()

    def _run(self, commands: Iterable[Command]) -> None:
        graphs = self.stage.graphs
        if graphs.posts:
            posts: list[Command] = [(self.actions.post, (*post, None)) for post in graphs.posts]
            graphs.posts, commands = [], itertools.chain(posts, commands)
        for method, arguments in commands:
            try:
                method(*arguments)
            except BaseException as error:
                if method == self.actions.post and not arguments[0].root:
                    self.actions.abort(arguments[0])
                _survive(error, self.stage)
        self._plan_ahead()

    def supply(self) -> None:
        """Stage the pages, notes and voice slots that the mixer will need. Their timing changes no sample."""
        graphs = self.stage.graphs
        if self.streams.is_busy:
            self.streams.feed()
        graphs.reserve()
        self.mixer.reserve(len(self.stage.subjects) + graphs.notes)

    def render(self, samples: NDArray[np.float32]) -> None:
        """Fill `samples`, directing after each block that calls for it. Only offline."""
        mixer, state = self.mixer, self.mixer.state
        frames, channels = samples.shape
        address = addressof(c_char.from_buffer(samples.data)) if frames else 0
        with self.lock:
            if self._is_abandoned:
                raise AkError(CLOSED)
            while frames:
                # While a parameter glides, any block may change a switch that a track listens to.
                is_unsettled = self.syncs.unsettled_until >= 0 and bool(self.stage.listening)
                most = min(frames, state.unread or state.block_size) if is_unsettled else frames
                if self.streams.is_busy:
                    self._feed_streams()
                    most = min(most, OFFLINE_FRAMES)
                if self.monitor.is_on:
                    most = min(most, self.monitor.keep_up())
                done = mixer.library.render(mixer.address, address, most, 1)
                address += 4 * channels * done
                frames -= done
                if is_unsettled or state.notices_staged != mixer.notices_read:
                    self.direct()

    def _feed_streams(self) -> None:
        mixer, recorder = self.mixer, self.syncs.recorder
        with Uninterrupted():
            has_commands = mixer.has_staged
            self.streams.feed()
            recorder.commit_between_turns(has_commands) if recorder else mixer.commit()
            mixer.drain()

    def abandon(self, unrun: deque[Command]) -> None:
        """End every post, committed or not. Only once the mixer will never run again."""
        with self.lock:
            self._is_abandoned = True
            recorder = self.syncs.recorder
            self.read_notices(recorder.counted() if recorder else self.mixer.notices())
            self.syncs.now = self.mixer.state.next_block
            for instance in list(self.stage.instances.values()):
                if instance.root:
                    instance.root.notice(Report.ENDED, self.syncs.now, 0.0)
            while unrun:
                method, arguments = unrun.popleft()
                if method == self.actions.post:
                    self.actions.end_unplanned(arguments[0])
            self.read_notices(())
            self.stage.graphs.posts.clear()
            self.streams.close()
            self.monitor.close()
            for scope in self.syncs.game.family():
                scope.nodes.clear()
            self.mixer.state.real_voices = self.mixer.state.virtual_voices = 0

    def read_notices(self, notices: Notices) -> None:
        stage = self.stage
        for report, subject, frame, value in notices:
            # A batch has no reader, nor have the items of a branch that was dropped before them.
            if reader := stage.subjects.get(subject):
                try:
                    reader.notice(report, frame, value)
                except Exception as error:
                    _survive(error, self.stage)
        if stage.ringing:
            stage.ringing = {chain: None for chain in stage.ringing if self.syncs.peek(chain.is_in_use)}
        if stage.due:
            self.due.extend(sorted(stage.due, key=lambda due: due[1].frame))
            stage.due.clear()

    def _plan_ahead(self) -> None:
        stage, syncs = self.stage, self.syncs
        if syncs.unsettled_until >= 0:
            for track in list(stage.listening):
                if track in stage.listening:
                    _plan(track, track.reconsider)
            if syncs.now >= syncs.unsettled_until:
                syncs.unsettled_until = -1
        while stage.hungry:
            for track in list(stage.hungry):
                del stage.hungry[track]
                _plan(track, track.top_up)

    # Commands.

    def move(self, emitter: Emitter, place: Vector) -> None:
        self.space.move(emitter, place)
        self.syncs.note_move()

    def turn(self, emitter: Emitter, front: NDArray[np.float64]) -> None:
        self.space.turn(emitter, front)
        self.syncs.note_move()

    def move_all(self, crowd: Crowd, places: NDArray[np.float64], fronts: NDArray[np.float64] | None) -> None:
        self.space.move_all(crowd, places, fronts)
        self.syncs.note_move()

    def store(self, emitter: Emitter, values: dict[int, float]) -> None:
        self.space.store(emitter, values)
        self.syncs.note_move()

    def set_sends(self, emitter: Emitter, gains: Mapping[str, float]) -> None:
        known = {bus: gain for bus, gain in gains.items() if self.buses.definitions[bus].is_auxiliary}
        self.space.set_sends(emitter, known, self.buses.addresses)

    def stop(self, instance: Instance, fade: Fade, with_tails: bool = False) -> None:
        # Newest first, here and below, which is the order in which picks can be undone.
        for track in reversed(_live_tracks(instance)):
            (track.wind_down if with_tails else track.stop)(fade)
            if isinstance(track, AlarmTrack):
                track.action = None
        if instance.root and instance.root not in instance.tracks:
            self.mixer.send(Op.WITHDRAW, instance.root.record)

    def stop_all(self, game_object: Scope | None, fade: Fade) -> None:
        for instance in reversed((game_object or self.stage).instances.values()):
            self.stop(instance, fade)
        for chain in self.stage.ringing:
            chain.stop_tail(game_object, fade.seconds)

    def stop_loops(self, game_object: Scope) -> None:
        for instance in game_object.instances.values():
            for track in _live_tracks(instance):
                if track.path and instance.event.bank.can_loop(track.path.definition.key):
                    track.wind_down(NO_FADE)

    def pause(self, instance: Instance, fade: Fade = NO_FADE) -> None:
        for track in _all_tracks(instance):
            track.pause(fade)

    def resume(self, instance: Instance, fade: Fade = NO_FADE) -> None:
        for track in _all_tracks(instance):
            track.resume(fade)

    def seek(self, instance: Instance, seconds: float) -> None:
        for item in _present_sounds(instance):
            if item.clip:
                seek(item, round(seconds * item.clip.info.rate))
        for score in scores_in(instance.tracks):
            score.seek(seconds)

    def set_playing_parameter(
        self, instance: Instance, parameter: Parameter, value: float, fade: Fade
    ) -> None:
        if instance.done:
            return
        if instance.scope is instance.game_object:
            instance.own_scope()
            for track in _all_tracks(instance):
                track.rebind()
        self.syncs.set_parameter(instance.scope, parameter, value, fade)

    def set_volume_threshold(self, decibels: float) -> None:
        revision = next(self._threshold_revisions)
        self.mixer.patch(self.mixer.state, threshold=threshold_gain(decibels), threshold_revision=revision)

    def set_max_voices(self, count: int) -> None:
        """The mixer's memory is for the count that it was made with, so `count` must not be higher."""
        self.mixer.patch(self.mixer.state, max_voices=count, is_contested=True)

    def unload(self, bank: LoadedBank, orphans: frozenset[str]) -> None:
        """Stop the posts of the events that no loaded bank has any more, and drop the bank's nodes."""
        for instance in self.stage.instances.values():
            if instance.event.definition.name in orphans:
                self.stop(instance, NO_FADE)
        bank.forget_nodes(self.syncs.game.family())

    # Queries.

    def is_paused(self, instance: Instance) -> bool:
        if not instance.was_paused:
            return False
        with self.lock:
            tracks = [track for track in _live_tracks(instance) if track.path]
            return bool(tracks) and all(track.pauses for track in tracks)

    def is_sounding(self, instance: Instance) -> bool:
        """Say whether a sound has begun and not ended. The mixer tells only of posts with an `on_start`."""
        with self.lock:
            return any(item.begun for track in _all_tracks(instance) for item in track.sounding())

    def position(self, instance: Instance) -> float:
        with self.lock:
            if segment := self.segment(instance):
                return max(segment.position, 0.0)
            return next((item.position() for item in _present_sounds(instance)), instance.last_position)

    def segment(self, instance: Instance) -> SegmentInfo | None:
        with self.lock:
            return next(filter(None, (score.segment() for score in scores_in(instance.tracks))), None)


def threshold_gain(decibels: float) -> float:
    """A voice that is exactly on the threshold is audible."""
    return 10 ** (decibels / 20) * (1 - 1e-9)


def _survive(error: BaseException, stage: Stage) -> None:
    """Log a fault, so that it costs one sound and not the rest of the batch. Ctrl-C passes."""
    if not isinstance(error, Exception):
        raise error
    if isinstance(error, Overload):
        error.tell(stage)
        return
    _logger.error("akpy's director failed", exc_info=error)
    if stage.syncs.recorder:
        stage.syncs.recorder.message("error", f"akpy's director failed: {error!r}")


def _plan(track: Track, method: Callable[[], None]) -> None:
    try:
        method()
    except BaseException as error:
        # With nothing more to come, it would stay open for ever.
        track.stop(NO_FADE)
        _survive(error, track.stage)


def _live_tracks(instance: Instance) -> list[Track]:
    return [track for track in instance.tracks if track.is_live]


def _all_tracks(instance: Instance) -> list[Track]:
    return [part for track in _live_tracks(instance) for part in track.family()]


def _present_sounds(instance: Instance) -> list[Item]:
    """Return for each play of the instance its newest sound."""
    sounds: list[Item] = []
    for track in _live_tracks(instance):
        parts = [part for part in track.family() if part is track or part.begun]
        items = [item for part in parts for item in part.sounding()]
        sounds += (items or [item for part in track.family() for item in part.sounding()][:1])[-1:]
    return [item for item in sounds if not item.track.record.in_step]
