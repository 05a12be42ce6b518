"""Runs the actions of an event: plans its plays, and sets alarms for what is delayed."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import evolve

from akpy.bank.contents import played_by
from akpy.engine.adjustments import adjust, bypass
from akpy.engine.containers import make_track
from akpy.engine.controls import Controller
from akpy.engine.emitters import Space
from akpy.engine.instances import Instance, Stage
from akpy.engine.items import Item
from akpy.engine.music.score import scores_in
from akpy.engine.paths import Path
from akpy.engine.picking import draw, mix
from akpy.engine.scopes import Scope
from akpy.engine.tracks import AT_ONCE, MAX_PLANNED_FOR_A_POST, Overload, Start, Track
from akpy.mixer.protocol import Op, Report
from akpy.mixer.records import Link
from akpy.model import objects
from akpy.model.events import (
    Action,
    Bypass,
    Control,
    Event,
    Play,
    PostEvent,
    PostTrigger,
    ResetParameter,
    ResetPlaylist,
    Seek,
    SetParameter,
    SetProperty,
    SetState,
    SetSwitch,
    Verb,
)
from akpy.model.syncs import GroupKind, GroupRef

# Salts.
_DELAY, _CHANCE, _PLACE = 1 << 40, 2 << 40, 3 << 40

_BEGIN, _AFTER_START = Op.BEGIN, Link.AFTER_START
_LASTING = Verb.MUTE, Verb.UNMUTE

#: Actions after their delays in frames and their places in the event, by which they sort.
Timed = list[tuple[int, int, Action]]


class AlarmTrack(Track):
    """Holds a delayed action. As a track, it waits with `at` and `after`, and can be paused and stopped."""

    def __init__(self, runner: ActionRunner, parent: Track, start: Start, action: Action) -> None:
        super().__init__(runner.stage, parent.instance, parent, None, start)
        self.action: Action | None = action
        self._runner = runner
        item = Item(self, None, None, Link.AFTER_END, start.delay)
        item.record.lead = self.stage.alarm_lead
        self.add(item)
        item.record.reports = False
        self.stage.subjects[item.address] = self

    def notice(self, report: int, frame: int, value: float) -> None:
        if report != Report.ALARM:
            super().notice(report, frame, value)
        elif self.action:
            self._runner.run(self.instance, self.action, self.order, frame)

    def is_frozen_by(self, controller: Controller) -> bool:
        wanted = controller.action.target
        own = self.action.target if isinstance(self.action, Control) else None
        return wanted is None or wanted == own


class ActionRunner:
    def __init__(self, stage: Stage, space: Space, seed: int) -> None:
        self.stage, self._space = stage, space
        self._seed = mix(seed, 0)

    def post(self, instance: Instance, at: int, after: Instance | None) -> None:
        stage = self.stage
        stage.instances[instance.id] = instance.game_object.instances[instance.id] = instance
        if instance.place:
            emitter = self._space.copy_at(instance.game_object.emitter, instance.place, stage.buses.addresses)
            instance.own_scope(emitter)
        if stage.syncs.recorder:
            stage.syncs.recorder.begin_post(instance)
        if len(stage.subjects) >= MAX_PLANNED_FOR_A_POST and played_by([instance.event.definition]):
            Overload().tell(stage)
            instance.finish(stage, stage.syncs.now)
            return
        seed = mix(self._seed, instance.id)
        leader = after.root if after else None
        if play := instance.event.sole_play:
            self._prepare_scope(instance, play)
            delay = self._delay(play, seed, 0) if play.delay.high else 0
            holder = Track(stage, instance, None, None, AT_ONCE) if stage.is_watched else None
            track = self._play(instance, holder, play, seed, delay, at, None)
            instance.tracks.append(track)
            root = holder or track
            if holder:
                holder.add(Item(holder, None, track, _AFTER_START, 0))
        else:
            root = Track(stage, instance, None, None, AT_ONCE)
            self._run_all(root, seed, at, leader is not None)
        instance.root = root
        if leader:
            root.has_leader = True
            stage.mixer.keep(leader.record)
        stage.mixer.send(_BEGIN, root.record, leader.address if leader else 0)

    def abort(self, instance: Instance) -> None:
        """End a post whose planning failed, and of which the mixer will therefore begin nothing."""
        stage = self.stage
        for track in list(stage.subjects.values()):
            if isinstance(track, Track) and track.instance is instance and not track.parent:
                stage.mixer.retire([item for part in track.family() for item in part.items.values()])
                track.release()
        self.end_unplanned(instance)

    def end_unplanned(self, instance: Instance) -> None:
        stage = self.stage
        stage.instances[instance.id] = instance.game_object.instances[instance.id] = instance
        instance.finish(stage, stage.syncs.now)

    def run(self, instance: Instance, action: Action, order: int, frame: int) -> None:
        """Carry out an action that is not a play."""
        syncs = self.stage.syncs
        if isinstance(action, SetSwitch):
            syncs.set_switch(instance.game_object, action.group, action.value)
        elif isinstance(action, SetState):
            syncs.set_state(action.group, action.value, frame)
        elif isinstance(action, SetParameter):
            scope = self._scope_of(instance, action.scope)
            syncs.set_parameter(scope, syncs.parameters[action.parameter], action.value, action.fade, frame)
        elif isinstance(action, ResetParameter):
            syncs.reset_parameter(self._scope_of(instance, action.scope), syncs.parameters[action.parameter])
        elif isinstance(action, ResetPlaylist):
            for scope in self._scope_of(instance, action.scope).family():
                scope.histories.pop(action.target, None)
                scope.decks.pop(action.target, None)
        elif isinstance(action, PostTrigger):
            is_global = action.scope is objects.Scope.GLOBAL
            self.trigger(None if is_global else instance.game_object, action.trigger, frame)
        elif isinstance(action, Bypass):
            bypass(self.stage, instance.game_object, action, frame)
        elif isinstance(action, SetProperty) or (isinstance(action, Control) and action.verb in _LASTING):
            adjust(self.stage, instance.game_object, action, frame)
        elif isinstance(action, Control | Seek):
            if isinstance(action, Seek) and action.spread:
                share = draw(mix(self._seed, instance.id), _PLACE, order)
                action = evolve(action, position=action.position + action.spread * share)
            self._control(instance, Controller(action, frame, self.stage.buses.lines), order)

    def trigger(self, game_object: Scope | None, name: str, frame: int = 0) -> None:
        for instance in (game_object or self.stage).instances.values():
            for score in scores_in(instance.tracks):
                score.trigger(name, frame)

    def act(self, game_object: Scope | None, post: Instance | None, action: Control | Seek) -> None:
        """Carry out an action of the game's own: on one post, on those of a game object, or on all."""
        controller = Controller(action, self.stage.syncs.now, self.stage.buses.lines)
        instances = (game_object or self.stage).instances
        for instance in [post] * (post.id in instances) if post else reversed(instances.values()):
            for track in reversed(instance.tracks):
                if track.is_live and not isinstance(track, AlarmTrack):
                    controller.apply(track)

    def reseed(self, seed: int) -> None:
        self._seed = mix(seed, 0)
        self.stage.syncs.reseed(seed)

    def _scope_of(self, instance: Instance, scope: objects.Scope) -> Scope:
        return self.stage.syncs.game if scope is objects.Scope.GLOBAL else instance.game_object

    def _admits(self, instance: Instance, event: Event, frame: int) -> bool:
        """Say whether an event's cooldown and limit let it run at `frame`, and if so note that it does."""
        scope = self._scope_of(instance, event.scope)
        last = scope.last_posts.get(event.name)
        if last is not None and abs(frame - last) < self.stage.syncs.frames(event.cooldown):
            self._stay_silent(instance, event.name, "cooldown")
            return False
        if event.limit:
            others = (scope if scope.parent else self.stage).instances.values()
            if sum(other.counts_as.count(event.name) for other in others) >= event.limit:
                self._stay_silent(instance, event.name, "event limit")
                return False
            instance.counts_as += (event.name,)
        if event.cooldown:
            scope.last_posts[event.name] = frame
        return True

    def _stay_silent(self, instance: Instance, subject: str, reason: str) -> None:
        if recorder := self.stage.syncs.recorder:
            recorder.silence(instance, subject, reason)

    def _unfold(self, instance: Instance, event: Event, seed: int, at: int, delay: int, into: Timed) -> Timed:
        """Add the event's actions with their delays, and in place of a post those of its event."""
        if not (event.cooldown or event.limit) or self._admits(instance, event, at + delay):
            for action in event.actions:
                due = delay + self._delay(action, seed, len(into))
                if isinstance(action, PostEvent):
                    self._unfold(
                        instance, instance.event.bank.events[action.event], mix(seed, 0), at, due, into
                    )
                else:
                    into.append((due, len(into), action))
        return into

    def _run_all(self, root: Track, seed: int, at: int, follows: bool) -> None:
        """Run the actions that are due, and make a child of `root` for each play and each later action."""
        stage, instance = self.stage, root.instance
        now = stage.syncs.now
        begins = max(at, now)
        timed = self._unfold(instance, instance.event.definition, seed, begins, 0, [])
        for _, _, action in timed:
            if isinstance(action, Play):
                self._prepare_scope(instance, action)
        foreseen: dict[object, object] = {}
        for order, (delay, index, action) in enumerate(sorted(timed)):
            frame = begins + delay
            if isinstance(action, Play):
                if action.probability < 1 and draw(seed, _CHANCE, index) >= action.probability:
                    self._stay_silent(instance, action.target, "probability")
                    continue
                track = self._play(instance, root, action, mix(seed, index), delay, at, foreseen)
            elif follows or frame >= now + stage.alarm_lead:
                track = AlarmTrack(self, root, Start(delay, at), action)
                _foresee(action, foreseen)
            else:
                self.run(instance, action, order, frame)
                if frame > now:
                    _foresee(action, foreseen)
                continue
            track.order = order
            instance.tracks.append(track)
            root.add(Item(root, None, track, _AFTER_START, 0))

    def _play(
        self,
        instance: Instance,
        parent: Track | None,
        action: Play,
        seed: int,
        delay: int,
        at: int,
        foreseen: Mapping[object, object] | None,
    ) -> Track:
        path = instance.event.bank.path_to(action.target)
        if path.inherits_delay:
            delay += self._inherited_delay(path.parent, seed)
        start = Start(delay, at, action.fade) if delay or at or action.fade.seconds else AT_ONCE
        track = make_track(self.stage, instance, parent, path, seed, start, foreseen)
        track.played = path
        if track.is_open:
            self.stage.hungry[track] = None
        return track

    def _prepare_scope(self, instance: Instance, action: Play) -> None:
        if instance.event.bank.needs_own_scope(action.target, self.stage.syncs.private_inputs):
            instance.own_scope()

    def _inherited_delay(self, path: Path | None, seed: int) -> int:
        seconds = 0.0
        while path:
            if path.has_delay:
                seconds += path.definition.initial_delay.at(draw(seed, path.salt, _DELAY))
            path = path.parent
        return self.stage.syncs.frames(seconds)

    def _control(self, source: Instance, controller: Controller, order: int) -> None:
        action = controller.action
        instances = (self.stage if action.scope is objects.Scope.GLOBAL else source.game_object).instances
        # Newest first, which is the order in which picks can be undone.
        for instance in reversed(instances.values()):
            for track in reversed(instance.tracks):
                # An action never reaches the later actions of its own event.
                if not track.is_live or (instance is source and track.order >= order):
                    continue
                if not isinstance(track, AlarmTrack):
                    controller.apply(track)
                elif isinstance(action, Seek):
                    continue
                elif action.verb is Verb.PAUSE and track.is_frozen_by(controller):
                    track.pause(action.fade, controller.frame)
                elif action.verb is Verb.RESUME and track.is_frozen_by(controller):
                    track.resume(action.fade, controller.frame, action.ends_all_pauses)

    def _delay(self, action: Action, seed: int, index: int) -> int:
        if not action.delay.high:
            return 0
        return self.stage.syncs.frames(action.delay.at(draw(seed, _DELAY, index)))


def _foresee(action: Action, foreseen: dict[object, object]) -> None:
    """Note what a delayed action will set, as the plays after it are planned now."""
    if isinstance(action, SetSwitch):
        foreseen[GroupRef(GroupKind.SWITCH, action.group)] = action.value
    elif isinstance(action, SetState):
        foreseen[GroupRef(GroupKind.STATE, action.group)] = action.value
    elif isinstance(action, SetParameter) and not action.fade.seconds:
        foreseen[action.parameter] = float(action.value)
