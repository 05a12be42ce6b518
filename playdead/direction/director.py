"""The director, who tells a voice how to act: by where it is, by what happens, or by a script."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import akpy
from playdead.data import AXES, Configuration, Span, State, character_data, project_data
from playdead.direction.boxes import BoxTracker, Point, in_units
from playdead.direction.layers import Layer, Overrides
from playdead.direction.machine import StateMachine
from playdead.names import Index
from playdead.timing import frame_time
from playdead.voice import VoiceSequencer
from playdead.voice.checks import number


class Direction(NamedTuple):
    """A configuration in force. `source` is box, state or script; a state is named `machine.state`."""

    source: str
    name: str


class VoiceDirector:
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
        engine = game_object.engine
        self._data = data = character_data(engine, character)
        self._voice, self._overrides = voice, Overrides(voice)
        self._configurations = Index.of("configuration", data.configurations)
        rules = (rule for machine in data.machines for state in machine.states for rule in state.transitions)
        self._signals = Index.of_names("signal", (rule.signal for rule in rules if rule.signal))
        self._scenes = Index.of("scene", (s for world in project_data(engine).worlds for s in world.scenes))
        self._boxes = [in_units(box, engine.units_per_metre) for box in data.boxes]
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
        return {box.name: box.spans for box in self._tracker.boxes}

    @property
    def scene(self) -> str | None:
        """A box that names a scene works only in that one. A change is like a teleport."""
        return self._scene

    @scene.setter
    def scene(self, scene: str | None) -> None:
        name = None if scene is None else self._scenes[scene].name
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
        return Index.of("state machine", self._machines)[machine].state.name

    def apply(self, name: str) -> None:
        """Put a named configuration in force until `release`. If it is so already, it starts again."""
        configuration = self._configurations[name]
        self._apply(Direction("script", configuration.name), configuration, self._clock)
        self._direct()

    def release(self, name: str) -> None:
        """End what `apply` began, after the configuration's kill delay."""
        self._release(Direction("script", self._configurations[name].name), self._clock)
        self._direct()

    def send(self, signal: str) -> None:
        """Give a signal to every state machine. One whose state has no rule for it stays as it is."""
        self._send(self._signals[signal])
        self._direct()

    def set_position(self, position: Sequence[float], *, teleport: bool = False) -> None:
        """Move in a straight line, or with `teleport` at once. The first position is always a teleport."""
        try:
            if not teleport and self._tracker.slide(*position):
                return
        except TypeError:
            pass
        end = _point(position)
        if not teleport and self._tracker.slide(*end):
            return
        for _, enters, box in self._tracker.move(end, teleport=teleport):
            direction = Direction("box", box.name)
            triggers = not enters and not teleport if box.on_exit else enters
            if triggers:
                self._apply(direction, box.configuration, self._clock)
            if triggers and box.signal:
                self._send(box.signal)
            if not enters:
                self._release(direction, self._clock)
        self._direct()

    def update(self, dt: float) -> None:
        """Call once in each frame, before the voice's own `update`."""
        before = self._clock
        self._clock = now = before + frame_time(dt)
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

    def reset(self) -> None:
        """Drop every configuration, start the state machines again, and forget the position."""
        self._layers.clear()
        self._overrides.set({})
        self._leave_boxes()
        self._machines = [StateMachine(machine, self._clock, self._music) for machine in self._data.machines]
        for machine in self._machines:
            self._apply(_direction_of(machine), machine.state.configuration, self._clock)
        self._direct()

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
        self._layers = dict(sorted(self._layers.items(), key=lambda item: item[1].configuration.priority))
        self._news.append((direction, configuration))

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
