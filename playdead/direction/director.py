"""The director, who tells a voice how to act: by where it is, by what happens, or by a script."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import akpy
from playdead.checks import callback, frame_time, number
from playdead.data import AXES, Box, Configuration, Span, State
from playdead.direction.boxes import BoxTracker, Point, in_units
from playdead.direction.layers import Layer, Overrides
from playdead.direction.machine import StateMachine
from playdead.library import Part, library_of
from playdead.voice import VoiceSequencer


class Direction(NamedTuple):
    """A configuration in force. `source` is box, state or script; a state is named `machine.state`."""

    source: str
    name: str


class VoiceDirector(Part):
    """Applies a character's configurations to a voice.

    Each setting comes from the configuration of highest priority that has it, and among equals from the one
    applied last. A setting that none has goes back to what the game gave the voice.
    """

    def __init__(
        self,
        game_object: akpy.GameObject,
        character: str,
        *,
        voice: VoiceSequencer,
        on_direction: Callable[[Direction], object] | None = None,
    ) -> None:
        super().__init__(game_object, character)
        if not isinstance(voice, VoiceSequencer):
            raise akpy.AkError(f"voice must be a playdead.VoiceSequencer, not {voice!r}")
        callback(on_direction, "on_direction")
        self._data = self._role.data
        self._voice, self._overrides = voice, Overrides(voice)
        self._boxes = self._measure_boxes()
        self._machines: list[StateMachine] = []
        self._removed_machines: dict[str, StateMachine] = {}
        self._scene: str | None = None
        self._music: akpy.Playing | None = None
        self._clock = self._steady_until = 0.0
        self._layers: dict[Direction, Layer] = {}
        self._news: list[tuple[Direction, Configuration]] = []
        # The game is not called back before it has this object in hand.
        self._on_direction: Callable[[Direction], object] | None = None
        self.reset()
        self._on_direction = on_direction

    @property
    def active(self) -> tuple[Direction, ...]:
        """The configurations in force, from the weakest to the strongest."""
        return tuple(self._layers)

    @property
    def boxes(self) -> dict[str, tuple[Span | None, Span | None, Span | None]]:
        """The present scene's boxes by name, as x, y and z ranges in game units. None is without end."""
        self._follow()
        return {box.name: box.spans for box in self._tracker.boxes}

    @property
    def scene(self) -> str | None:
        """A box that names a scene works only in that one. A change is like a teleport."""
        return self._scene

    @scene.setter
    def scene(self, scene: str | None) -> None:
        self._follow()
        name = None if scene is None else library_of(self._engine).scenes[scene].name
        if name != self._scene:
            self._scene = name
            for direction in [direction for direction in self._layers if direction.source == "box"]:
                del self._layers[direction]
            self._leave_boxes()
            self._direct()

    @property
    def music(self) -> akpy.Playing | None:
        """The post whose music the `at` rules of the state machines follow. It outlasts `reset`."""
        return self._music

    @music.setter
    def music(self, playing: akpy.Playing | None) -> None:
        if not isinstance(playing, akpy.Playing | None):
            raise akpy.AkError(f"music must be the handle that post_event returned, or None, not {playing!r}")
        if playing is not self._music:
            self._music = playing
            for machine in self._machines:
                machine.follow(playing)

    def state(self, machine: str) -> str:
        self._follow()
        data = self._role.machines[machine]
        found = (self._removed_machines | {each.name: each for each in self._machines}).get(data.name)
        return (found.state if found else data.states[0]).name

    def apply(self, name: str) -> None:
        """Put a named configuration in force until `release`. If it is so already, it starts again."""
        self._follow()
        configuration = self._role.configurations[name]
        self._apply(Direction("script", configuration.name), configuration, self._clock)
        self._direct()

    def release(self, name: str) -> None:
        """End what `apply` began, after the configuration's kill delay."""
        self._follow()
        self._release(Direction("script", self._role.configurations[name].name), self._clock)
        self._direct()

    def send(self, signal: str) -> None:
        """Give a signal to every state machine. One whose state has no rule for it stays as it is."""
        self._follow()
        self._send(self._role.signals[signal])
        self._direct()

    def set_position(self, position: Sequence[float], *, teleport: bool = False) -> None:
        """Move in a straight line, or with `teleport` at once. The first position is always a teleport."""
        try:
            if not teleport and self._tracker.slide(*position):
                return
        except TypeError:
            pass
        self._follow()
        end = _point(position)
        if not teleport and self._tracker.slide(*end):
            return
        for _, enters, box in self._tracker.move(end, teleport=teleport):
            self._cross(box, enters=enters, teleport=teleport)
        self._direct()

    def update(self, dt: float) -> None:
        """Call once in each frame, before the voice's own `update`."""
        self._follow()
        self._pass(frame_time(dt))

    def reset(self) -> None:
        """Drop every configuration, start the state machines again, and forget the position."""
        self._follow()
        self._layers.clear()
        self._overrides.set({})
        self._leave_boxes()
        self._machines = [StateMachine(machine, self._clock, self._music) for machine in self._data.machines]
        for machine in self._machines:
            self._apply(_direction_of(machine), machine.state.configuration, self._clock)
        self._direct()

    def _pass(self, seconds: float) -> None:
        before = self._clock
        self._clock = now = before + seconds
        if self._music:
            for machine in self._machines:
                machine.listen(now, now - before)
                self._steady_until = min(self._steady_until, machine.due)
        if now < self._steady_until:
            return
        for machine in self._machines:
            # One step at most, so that states which time each other out cannot hold up a long frame.
            if machine.due <= now:
                self._enter(machine, machine.state_when_due, max(machine.due, before))
        self._direct(is_update=True)

    def _revise(self) -> None:
        super()._revise()
        old, self._data = self._data, self._role.data
        if old.voice and self._data.voice:
            self._voice._recast(old.voice, self._data.voice)
        self._scene = self._scene and library_of(self._engine).scenes[self._scene].name
        if self._data != old:
            self._boxes = self._measure_boxes()
            self._revise_layers()
            self._revise_machines()
            self._revise_boxes()
            self._direct()

    def _revise_layers(self) -> None:
        configurations = {Direction("box", box.name): box.configuration for box in self._boxes}
        for machine in self._data.machines:
            for state in machine.states:
                configurations[Direction("state", f"{machine.name}.{state.name}")] = state.configuration
        for direction, layer in list(self._layers.items()):
            if direction.source == "script":
                layer.revise(self._role.configurations[direction.name])
            elif direction in configurations:
                layer.revise(configurations[direction])
            elif layer.configuration.kill_delay:
                layer.release(self._clock)
            else:
                del self._layers[direction]
        self._sort_layers()

    def _revise_machines(self) -> None:
        running, self._machines = {machine.name: machine for machine in self._machines}, []
        for data in self._data.machines:
            machine = running.pop(data.name, None)
            if machine is None or not machine.revise(data, self._clock):
                machine = machine or StateMachine(data, self._clock, self._music)
                self._apply(_direction_of(machine), machine.state.configuration, self._clock)
            self._machines.append(machine)
        self._removed_machines |= running

    def _revise_boxes(self) -> None:
        """A box that has come, gone or moved is entered or left as by a teleport."""
        position, before = self._tracker.position, self._tracker.holding()
        self._leave_boxes()
        if position:
            self._tracker.move(position, teleport=True)
        after = self._tracker.holding()
        stayed = {name for name in before.keys() & after if before[name].on_exit == after[name].on_exit}
        for boxes, enters in ((before, False), (after, True)):
            for box in boxes.values():
                if box.name not in stayed:
                    self._cross(box, enters=enters, teleport=True)

    def _measure_boxes(self) -> list[Box]:
        return [in_units(box, self._engine.units_per_metre) for box in self._data.boxes]

    def _cross(self, box: Box, *, enters: bool, teleport: bool) -> None:
        direction = Direction("box", box.name)
        triggers = not enters and not teleport if box.on_exit else enters
        if triggers:
            self._apply(direction, box.configuration, self._clock)
        if triggers and box.signal:
            self._send(box.signal)
        if not enters:
            self._release(direction, self._clock)

    def _leave_boxes(self) -> None:
        self._tracker = BoxTracker(box for box in self._boxes if box.scene in (None, self._scene))

    def _send(self, signal: str) -> None:
        for machine in self._machines:
            if state := machine.state_on(signal):
                self._enter(machine, state, self._clock)

    def _enter(self, machine: StateMachine, state: State, time: float) -> None:
        self._release(_direction_of(machine), time)
        machine.enter(state, time)
        self._apply(_direction_of(machine), state.configuration, time)

    def _apply(self, direction: Direction, configuration: Configuration, time: float) -> None:
        self._layers.pop(direction, None)
        self._layers[direction] = Layer(configuration, time, self._voice.intensity_clamp)
        self._sort_layers()
        self._news.append((direction, configuration))

    def _sort_layers(self) -> None:
        self._layers = dict(sorted(self._layers.items(), key=lambda item: item[1].strength))

    def _release(self, direction: Direction, time: float) -> None:
        if direction in self._layers:
            self._layers[direction].release(time)

    def _direct(self, *, is_update: bool = False) -> None:
        now, position = self._clock, self._tracker.position
        settings: dict[str, Any] = {}
        steady_until = math.inf
        for direction, layer in list(self._layers.items()):
            if layer.ends <= now and not layer.is_new:
                del self._layers[direction]
                continue
            layer.is_new = layer.is_new and not is_update
            settings.update(layer.settings(now, position))
            steady_until = min(steady_until, layer.steady_until(now))
        for machine in self._machines:
            steady_until = min(steady_until, machine.due)
        self._steady_until = steady_until
        self._overrides.set(settings)
        if self._news:
            self._announce()

    def _announce(self) -> None:
        """This comes last: the exhale needs the new settings, and the game may call back in."""
        news, self._news = self._news, []
        if any(configuration.exhale for _, configuration in news):
            self._voice.exhale_now()
        if self._on_direction:
            for direction, _ in news:
                self._on_direction(direction)


def _direction_of(machine: StateMachine) -> Direction:
    return Direction("state", f"{machine.name}.{machine.state.name}")


def _point(position: Sequence[float]) -> Point:
    if not hasattr(position, "__len__") or len(position) not in (2, len(AXES)):
        raise akpy.AkError(f"a position must be (x, y, z) or (x, y), not {position!r}")
    x, y, z, *_ = (number(coordinate, "a coordinate") for coordinate in (*position, 0.0))
    return x, y, z
