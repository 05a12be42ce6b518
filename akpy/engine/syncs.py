"""The present values of the game syncs: parameters, switches and states."""

import math
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from akpy.engine.emitters import Emitter, Space
from akpy.engine.modulators import ModulatorValue
from akpy.engine.picking import mix
from akpy.engine.scopes import Scope
from akpy.engine.shapes import SETTLING_TIMES, settling
from akpy.engine.values import MeasuredValue, Value
from akpy.mixer.host import MixerHost
from akpy.mixer.space import Measure
from akpy.model.curves import Fade, Shape
from akpy.model.modulators import Modulator, ModulatorScope
from akpy.model.project import Init
from akpy.model.syncs import GroupKind, GroupRef, Parameter, Smoothing, StateGroup, SwitchGroup

if TYPE_CHECKING:
    from akpy.engine.capturing.recorder import Recorder

_LONGEST_GLIDE_SECONDS = 1e6

#: Sets a parameter at once, whatever its smoothing.
JUMP = Fade(0.0, Shape.CONSTANT)

#: The values that groups had when they led to a choice. Many plays share one, so it is never changed.
Reads = Mapping[GroupRef, str]
NO_READS: Reads = {}

_STATE, _UNSMOOTHED = GroupKind.STATE, Smoothing.NONE


class _State:
    """A state group's value, and the offsets that follow it."""

    def __init__(self, group: StateGroup) -> None:
        self.value = group.values[0]
        #: By the offset in each state that has one, and then that in all others.
        self.offsets: dict[tuple[frozenset[tuple[str, float]], float], Value] = {}
        # How much of each state there was when the last transition began.
        self.shares = {self.value: 1.0}
        self.begins = self.frames = 0

    def shares_at(self, frame: int) -> dict[str, float]:
        done = 1.0 if frame >= self.begins + self.frames else max(frame - self.begins, 0) / (self.frames or 1)
        shares = {state: share * (1 - done) for state, share in self.shares.items() if done < 1}
        shares[self.value] = shares.get(self.value, 0.0) + done
        return shares


class Syncs:
    """`now` is the frame at which the commands that are being staged will take effect."""

    def __init__(self, mixer: MixerHost, space: Space, init: Init, seed: int) -> None:
        self.mixer, self._space, self._seed = mixer, space, seed
        self.now = 0
        self.recorder: Recorder | None = None
        #: Whatever the director reads of the running mixer's memory, and decides by, must pass through
        #: this. A capture records it, and a replay puts the recorded number in its place.
        self.peek: Callable[[float], float] = float
        self.sample_rate = int(mixer.state.sample_rate)
        self.game = Scope(ModulatorScope.GLOBAL, None)
        self.parameters: dict[str, Parameter] = {}
        self.modulators: dict[str, Modulator] = {}
        #: The modulators that run for one post or one sound.
        self.private_inputs: set[str] = set()
        #: Until this frame, the value of some group may differ from what containers last read.
        self.unsettled_until = -1
        self._metered: set[str | None] = set()
        self._modulator_runs = 0
        self._follows_space = False
        self._gliding_until: dict[str, int] = {}
        self.switch_groups: dict[str, SwitchGroup] = {}
        self._state_groups: dict[str, StateGroup] = {}
        self._states: dict[str, _State] = {}
        self._drivers: set[str] = set()
        self.revise(init)

    def revise(self, init: Init) -> None:
        """Take these definitions, and keep the values that still fit. What is gone may still be playing."""
        metered = {effect.parameter for bus in init.buses for effect in bus.effects}
        scopes = self.game.family()
        for parameter in init.parameters:
            is_recast = (parameter.name in metered) != (parameter.name in self._metered)
            self._revise_parameter(parameter, scopes, is_recast)
        for modulator in init.modulators:
            self._revise_modulator(modulator, scopes)
        self._metered = metered
        self._space.is_measured |= any(parameter.builtin for parameter in init.parameters)
        private = ModulatorScope.SOUND, ModulatorScope.PLAYING
        self.private_inputs = {name for name, each in self.modulators.items() if each.scope in private}
        for switches in init.switch_groups:
            self.switch_groups[switches.name] = switches
            for scope in scopes:
                if scope.switches.get(switches.name) not in (None, *switches.values):
                    del scope.switches[switches.name]
                if scope.tests and switches.parameter is None:
                    group = GroupRef(GroupKind.SWITCH, switches.name)
                    self._retest(scope, group, self.read(scope, group), self.now)
        for states in init.state_groups:
            self._state_groups[states.name] = states
            if self._states.setdefault(states.name, _State(states)).value not in states.values:
                self.set_state(states.name, states.values[0])
        self._unsettle(self.now)

    def reseed(self, seed: int) -> None:
        self._seed = seed

    def frames(self, seconds: float) -> int:
        return round(min(seconds, _LONGEST_GLIDE_SECONDS) * self.sample_rate)

    def value_of(self, scope: Scope, name: str) -> Value:
        """Return the value of a parameter or a modulator, as `scope` has it."""
        value = scope.values.get(name)
        if value is None:
            value = scope.values[name] = self._new_value(scope, name)
        return value

    def watch(self, scope: Scope, name: str) -> float:
        """Return a parameter's value now, and from here on note when it changes."""
        value = self.value_of(scope, name)
        if name not in self._drivers:
            self._drivers.add(name)
            self._follows_space |= self.parameters[name].builtin is not None
            # A meter can move at any time, and a glide may already be under way.
            self._unsettle(sys.maxsize if name in self._metered else self._gliding_until.get(name, -1))
        return value.at(self.now)

    def is_watching(self, group: SwitchGroup) -> bool:
        """Say whether reading the group would leave all as it is."""
        return group.parameter is None or group.parameter in self._drivers

    def note_move(self) -> None:
        if self._follows_space:
            self._unsettle(self.now)

    def set_parameter(
        self, scope: Scope, parameter: Parameter, value: float, fade: Fade, frame: int = 0
    ) -> None:
        """Glide along `fade`, or as the parameter's own smoothing says if that has no length."""
        cell = self.value_of(scope, parameter.name)
        if not parameter.minimum <= value <= parameter.maximum:
            value = min(max(value, parameter.minimum), parameter.maximum)
        begins, seconds, progress = frame if frame > self.now else self.now, fade.seconds, fade.shape.progress
        if not seconds and parameter.smoothing is not _UNSMOOTHED and fade != JUMP:
            change = value - cell.at(begins)
            pace = parameter.rise if change > 0 else parameter.fall
            if parameter.smoothing is Smoothing.FILTER:
                seconds, progress = SETTLING_TIMES * pace, settling
            elif pace:
                seconds = abs(change) / pace
        frames = self.frames(seconds) if seconds else 0
        cell.glide(self.mixer, value, self.now, begins, frames, progress)
        if self.recorder:
            self.recorder.parameter(scope, parameter.name, value, begins, frames / self.sample_rate)
        if parameter.name in self._drivers:
            self._unsettle(begins + frames)
        elif frames or begins > self.now:
            self._gliding_until[parameter.name] = max(
                begins + frames, self._gliding_until.get(parameter.name, 0)
            )

    def reset_parameter(self, scope: Scope, parameter: Parameter) -> None:
        if scope.parent or parameter.name not in self._metered:
            self.value_of(scope, parameter.name).unset(self.mixer)
            if self.recorder:
                self.recorder.parameter(scope, parameter.name, math.nan, self.now, 0.0)
        self._unsettle(self.now)

    def set_switch(self, scope: Scope, group: str, value: str) -> None:
        if scope.switches.get(group) != value:
            scope.switches[group] = value
            if self.recorder:
                self.recorder.switch(scope, group, value)
            if scope.tests:
                self._retest(scope, GroupRef(GroupKind.SWITCH, group), value, self.now)
            self._unsettle(self.now)

    def set_state(self, name: str, value: str, frame: int = 0) -> None:
        group, state = self._state_groups[name], self._states[name]
        if value == state.value:
            return
        begins = max(frame, self.now)
        state.shares, state.begins = state.shares_at(begins), begins
        state.frames = self.frames(group.transition_seconds(state.value, value))
        state.value = value
        if self.recorder:
            self.recorder.sheet.put("state", begins, name, value, state.frames / self.sample_rate)
        self._retest(self.game, GroupRef(GroupKind.STATE, name), value, begins)
        for (offsets, otherwise), cell in state.offsets.items():
            cell.glide(self.mixer, dict(offsets).get(value, otherwise), self.now, state.begins, state.frames)
        self._unsettle(self.now)

    def state_offset(self, name: str, by_state: Mapping[str, float], otherwise: float) -> Value:
        """Return a value that follows the state group `name`, joining a transition that is under way."""
        state, offsets = self._states[name], (frozenset(by_state.items()), otherwise)
        if offsets not in state.offsets:
            shares = state.shares_at(self.now)
            cell = Value(sum(share * by_state.get(value, otherwise) for value, share in shares.items()))
            begins = max(state.begins, self.now)
            if state.begins + state.frames > self.now:
                frames = state.begins + state.frames - begins
                cell.glide(self.mixer, by_state.get(state.value, otherwise), self.now, begins, frames)
            state.offsets[offsets] = cell
        return state.offsets[offsets]

    def read(self, scope: Scope, reference: GroupRef, foreseen: Mapping[object, object] | None = None) -> str:
        """Return a group's value. `foreseen` has values, by group or parameter, that are yet to be set."""
        if foreseen and reference in foreseen:
            return str(foreseen[reference])
        if reference.kind is _STATE:
            return self._states[reference.name].value
        group = self.switch_groups[reference.name]
        if group.parameter is None:
            return scope.switches.get(group.name) or group.values[0]
        number = foreseen.get(group.parameter) if foreseen else None
        if not isinstance(number, float):
            number = self.watch(scope, group.parameter)
        return group.value_at(number)

    def test(self, scope: Scope, group: GroupRef, value: str) -> Value:
        """Return a number that is 1 while a group that follows no parameter has `value`, and else 0."""
        holder = self.game if group.kind is GroupKind.STATE else scope.nearest(ModulatorScope.OBJECT)
        return holder.tests.setdefault(group, {}).setdefault(value, Value(self.read(scope, group) == value))

    def set_first_person(self, scope: Scope, is_first_person: bool) -> None:
        scope.first_person().glide(self.mixer, is_first_person, self.now, self.now, 0)

    def _retest(self, scope: Scope, group: GroupRef, present: str, frame: int) -> None:
        for value, test in scope.tests.get(group, {}).items():
            test.glide(self.mixer, value == present, self.now, frame, 0)

    def _revise_parameter(self, new: Parameter, scopes: list[Scope], is_recast: bool) -> None:
        old, self.parameters[new.name] = self.parameters.get(new.name), new
        was_modulator = self.modulators.pop(new.name, None)
        if was_modulator or (old and (is_recast or ((old.builtin or new.builtin) and old != new))):
            self._forget(new.name, scopes)
        elif old and old != new:
            for value in filter(None, (scope.values.get(new.name) for scope in scopes)):
                value.confine(self.mixer, new.minimum, new.maximum, new.default, self.now)

    def _revise_modulator(self, new: Modulator, scopes: list[Scope]) -> None:
        old, self.modulators[new.name] = self.modulators.get(new.name), new
        if old and (type(old), old.scope) == (type(new), new.scope):
            for value in {scope.values.get(new.name) for scope in scopes if old != new}:
                if isinstance(value, ModulatorValue):
                    value.revise(self.mixer, old, new, self.sample_rate)
        elif old or new.name in self.parameters:
            self._forget(new.name, scopes)

    def _forget(self, name: str, scopes: list[Scope]) -> None:
        """Nodes hold the values that they read, so the old ones last for as long as needed."""
        self._drivers.discard(name)
        for scope in scopes:
            scope.values.pop(name, None)

    def _new_value(self, scope: Scope, name: str) -> Value:
        if modulator := self.modulators.get(name):
            holder = scope.nearest(modulator.scope)
            if holder is not scope:
                return self.value_of(holder, name)
            self._modulator_runs += 1
            return ModulatorValue(
                modulator, scope.clock, self.sample_rate, mix(self._seed, self._modulator_runs)
            )
        parameter = self.parameters[name]
        if parameter.builtin and scope.parent:
            return self._builtin(scope.emitter, parameter, Measure[parameter.builtin.name])
        if scope.parent:
            return Value(fallback=self.value_of(scope.parent, name))
        if name in self._metered:
            return MeasuredValue(parameter.default, lambda cell: self.peek(cell.ramp.end))
        return Value(fallback=Value(parameter.default))

    def _builtin(self, emitter: Emitter, parameter: Parameter, measure: Measure) -> Value:
        space, low, high = self._space, parameter.minimum, parameter.maximum
        value = MeasuredValue(0.0, lambda _: max(low, min(space.measure(emitter, measure), high)))
        value.cell.emitter, value.cell.measure = emitter.address, measure
        value.cell.low, value.cell.high = low, high
        return value

    def _unsettle(self, until: int) -> None:
        if until > self.unsettled_until:
            self.unsettled_until = until
