"""The handles of things in the game: game objects and buses."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, cast

from akpy.engine import arguments
from akpy.engine.callbacks import (
    BeatInfo,
    CueInfo,
    EndInfo,
    MarkerInfo,
    MusicCallbacks,
    StartInfo,
)
from akpy.engine.catalog import Name, UnknownNameError
from akpy.engine.commands import MAX_WAITING
from akpy.engine.core import Core
from akpy.engine.externals import Source, clips_for
from akpy.engine.graphs.inputs import first_inputs
from akpy.engine.instances import Instance
from akpy.engine.placing import Placed
from akpy.engine.playing import Playing
from akpy.mixer.space import GAME_SENDS, Slot
from akpy.model.errors import AkError
from akpy.model.syncs import GroupKind

if TYPE_CHECKING:
    from akpy.engine.engine import Engine


MOST_GAIN = 16.0


class GameObject(Placed):
    """Something that makes sound, with switches and parameter values of its own.

    One that is dropped without `close()` plays on, and is freed once it is silent.
    """

    def __init__(self, core: Core, name: str, owner: object) -> None:
        self._scope = core.director.new_scope(str(name))
        super().__init__(core, self._scope.emitter)
        self.name, self._owner = name, owner
        self._is_closed = False
        self._crowd_member = self._emitter

    def __repr__(self) -> str:
        return f"<GameObject {self.name!r}>"

    @property
    def engine(self) -> "Engine":
        """The engine that made this object."""
        return cast("Engine", self._owner)

    def post_event(
        self,
        name: Name,
        *,
        at: int | None = None,
        after: Playing | None = None,
        position: Sequence[float] | None = None,
        inputs: Mapping[str, float] | None = None,
        sources: Mapping[str, Source] | None = None,
        on_start: Callable[[StartInfo], object] | None = None,
        on_end: Callable[[EndInfo], object] | None = None,
        on_marker: Callable[[MarkerInfo], object] | None = None,
        on_cue: Callable[[CueInfo], object] | None = None,
        on_beat: Callable[[BeatInfo], object] | None = None,
        on_bar: Callable[[BeatInfo], object] | None = None,
        on_entry: Callable[[BeatInfo], object] | None = None,
        on_exit: Callable[[BeatInfo], object] | None = None,
    ) -> Playing:
        """Queue an event. It starts at the next commit, on the frame `at`, or where `after` ends.

        Given both, it starts at the later one. Callbacks run within `update()`. With `position` it
        stays there, wherever the object goes. `inputs` has values for its graphs, and `sources`
        the audio for its external sounds.
        """
        core = self._core
        self._check_open()
        on_music = None
        if not (
            on_entry is None and on_bar is None and on_beat is None and on_cue is None and on_exit is None
        ):
            on_music = MusicCallbacks(on_entry, on_bar, on_beat, on_cue, on_exit)
            _check_callbacks(*on_music)
        if not (on_start is None and on_end is None and on_marker is None):
            _check_callbacks(on_start, on_end, on_marker)
        if after is not None and not (isinstance(after, Playing) and after._core is core):
            raise AkError(f"after must be what a post_event of this engine returned, not {after!r}")
        frame = 0 if at is None else arguments.frame(at)
        try:
            event = core.catalog.event(name)
            clips = None if sources is None else clips_for(sources, event.bank, *core.catalog.format)
        except AkError as error:
            if sources is None and not isinstance(error, UnknownNameError):
                raise
            return self._refuse_post(error, on_end)
        if len(core.queue.waiting) >= MAX_WAITING:
            return self._refuse_post(core.queue.refusal(), on_end)
        place = None if position is None else arguments.position(position)
        values = None if inputs is None else first_inputs(core, event, inputs)
        instance = Instance(next(core.playing_ids), event, self._scope, on_start, on_marker, on_end)
        instance.place, instance.sources, instance.inputs = place, clips, values
        if on_music:
            instance.on_music = on_music
        command = core.director.actions.post, (instance, frame, after and after._instance)
        core.queue.waiting.append(command)
        if core.is_closed:
            core.queue.withdraw(command)
        return Playing(core, instance, self._owner)

    def _refuse_post(self, error: AkError, on_end: Callable[[EndInfo], object] | None) -> Playing:
        core = self._core
        core.report(error)
        if on_end:
            core.director.due.append((on_end, EndInfo(core.director.mixer.state.next_block, 0)))
        return Playing(core, None, self._owner)

    def post_trigger(self, name: Name) -> None:
        """Call for the stingers of the music that plays on this object."""
        self._check_open()
        self._core.post_trigger(self._scope, name)

    def set_position(self, position: Sequence[float], front: Sequence[float] | None = None) -> None:
        """Move the object, and turn it if `front` is given."""
        self._check_open()
        self._move(position, None if front is None else self._direction(front, "front"))

    def set_first_person(self, is_first_person: bool) -> None:
        """Say whether the player sees through this object's eyes, for graphs to read."""
        self._check_open()
        is_on = arguments.flag(is_first_person, "is_first_person")
        self._core.send(self._core.director.syncs.set_first_person, self._scope, is_on)

    def set_obstruction(self, amount: float) -> None:
        """Say from 0 to 1 how much the straight way to the listener is blocked. Sends pass round it."""
        self._store(Slot.OBSTRUCTION, arguments.number(amount, "obstruction", 0, 1))

    def set_occlusion(self, amount: float) -> None:
        """Say from 0 to 1 how much the object is shut off from the listener, sends and all."""
        self._store(Slot.OCCLUSION, arguments.number(amount, "occlusion", 0, 1))

    def set_sends(self, sends: Mapping[str, float] | Mapping[int, float], dry: float = 1.0) -> None:
        """Replace the gains into auxiliary buses, for sounds with `game_sends`. `dry` is for all."""
        core = self._core
        self._check_open()
        if not isinstance(sends, Mapping) or len(sends) > GAME_SENDS:
            raise AkError(
                f"sends must be a dict from up to {GAME_SENDS} auxiliary buses to gains, not {sends!r}"
            )
        dry, gains = arguments.number(dry, "dry", 0, MOST_GAIN), {}
        for name, gain in sends.items():
            gain = arguments.number(gain, f"the gain of the send to {name!r}", 0, MOST_GAIN)
            if bus := core.find(core.catalog.auxiliary_buses, name):
                gains[bus] = gain
        self._store(Slot.DRY, dry)
        core.send(core.director.set_sends, self._emitter, gains)

    def set_switch(self, group: Name, value: Name) -> None:
        """Give a switch group a value for this object."""
        core = self._core
        self._check_open()
        found = core.find(core.catalog.switch_groups, group)
        if not found:
            return
        definition, values = found
        if definition.parameter is not None:
            parameter = definition.parameter
            core.report(
                AkError(f"{definition.name!r} follows the parameter {parameter!r}; use set_rtpc on that")
            )
        elif chosen := core.find(values, value):
            core.send(core.director.syncs.set_switch, self._scope, definition.name, chosen)

    def get_switch(self, group: Name) -> str:
        """Return the group's value as of the last commit."""
        return self._core.get_group(self._scope, GroupKind.SWITCH, group)

    def switch_values(self, group: Name) -> tuple[str, ...]:
        """Return the values that `set_switch` takes for a group. An unknown group has none."""
        found = self._core.catalog.switch_groups.get(group)
        return tuple(found[0].values) if found and found[0].parameter is None else ()

    def has_event(self, name: Name) -> bool:
        """Return whether a loaded bank has such an event."""
        try:
            return bool(self._core.catalog.event(name))
        except UnknownNameError:
            return False

    def has_rtpc(self, name: Name) -> bool:
        """Return whether the project has such a parameter."""
        return self._core.catalog.parameters.get(name) is not None

    def set_rtpc(self, name: Name, value: float, over: float = 0.0) -> None:
        """Give a parameter a value for this object, reached in `over` seconds. It is clamped to its range."""
        self._check_open()
        self._core.set_rtpc(self._scope, name, value, over)

    def get_rtpc(self, name: Name) -> float:
        """Return the value that this object's sounds have now, as of the last commit."""
        return self._core.get_rtpc(self._scope, name)

    def reset_rtpc(self, name: Name) -> None:
        """Follow the global value again."""
        self._check_open()
        self._core.reset_rtpc(self._scope, name)

    def stop_all(self, fade: float = 0.0) -> None:
        """Stop this object's posts, over `fade` seconds. It also works once the object is closed."""
        self._core.send(self._core.director.stop_all, self._scope, arguments.fade(fade, "fade"))

    def close(self) -> None:
        """Let the object's one-shots finish, and stop its loops."""
        if not self._is_closed and not self._core.is_closed:
            self._core.send(self._core.director.stop_loops, self._scope)
        self._is_closed = True
        vars(self).pop("_crowd_member", None)

    def _store(self, slot: Slot, value: float) -> None:
        self._check_open()
        self._core.send(self._core.director.store, self._emitter, {slot: value})

    def _check_open(self) -> None:
        if self._is_closed or self._core.is_closed:
            self._core.check_open()
            raise AkError(f"the game object {self.name!r} is closed; make a new one with game_object()")


class Bus:
    """What `Engine.bus` returns."""

    # So that `bus.volume = 0.5` raises, instead of doing nothing.
    __slots__ = ("_core", "_name")

    def __init__(self, core: Core, name: str | None) -> None:
        self._core, self._name = core, name

    def set_volume(self, volume: float) -> None:
        """Set a player's slider: a factor of amplitude from 0 to 1, on top of the authored mix."""
        volume = arguments.number(volume, "a bus's volume", 0, 1)
        if self._name is not None:
            self._core.send(self._core.director.buses.set_slider, self._name, volume)


def _check_callbacks(*callbacks: object) -> None:
    for callback in callbacks:
        if callback is not None and not callable(callback):
            raise AkError(f"a callback must be a function of one argument, not {callback!r}")
