"""All that the studio can do to an engine, be that its own or a game's."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from akpy.engine import arguments
from akpy.engine.catalog import LoadedEvent, Names
from akpy.engine.core import Core
from akpy.engine.graphs.inputs import first_inputs
from akpy.engine.instances import Instance
from akpy.engine.link.feeds import Feeds
from akpy.engine.link.gauges import Gauges
from akpy.engine.link.graphs import GraphWatch
from akpy.engine.link.inventory import attenuations_of, inventory, playing_object
from akpy.engine.link.strict import strict
from akpy.engine.monitoring.loudness import Loudness
from akpy.engine.objects import GameObject
from akpy.engine.playing import Playing
from akpy.mixer.space import Slot
from akpy.model.errors import AkError
from akpy.model.events import Target, TargetKind

_MOST_MUTES = 1000


class Console:
    """Its commands wait for the engine's next `update()`, but mutes and solos act at once.

    It takes and gives plain data, and trusts none. One thread at a time may use it.
    """

    def __init__(self, core: Core) -> None:
        self._feeds = feeds = Feeds(core)
        self._core = core = strict(core)
        self._director = core.director
        self._object = GameObject(core, "studio", None)
        self._gauges, self._graphs = Gauges(core, self._object._scope), GraphWatch(core)
        self._offset = (0.0, 0.0, 0.0)
        self._placed: object = None
        self._edition: tuple[object, ...] = ()
        self._revision = 0
        calls: tuple[Callable[..., Any], ...] = (
            *(self.inventory, self.state, self.attenuations, self.post, self.stop, self.stop_all),
            *(self.set_parameter, self.set_switch, self.set_state, self.trigger, self.place),
            *(self.mute, self.solo, self.clear_mutes, self.reset_loudness, self.set_graph_input),
            *(self.set_first_person, self._graphs.record_graph, self._graphs.graph_recording),
            *(feeds.start_capture, feeds.read_capture, feeds.stop_capture),
        )
        self.calls = {call.__name__: call for call in calls}

    def call(self, name: str, arguments: Mapping[str, Any]) -> tuple[Any, bytes]:
        self._core.check_open()
        result = self.calls[name](**arguments)
        return result if isinstance(result, tuple) else (result, b"")

    def close(self) -> None:
        """Stop what the studio has posted, and undo its mutes and solos."""
        self._gauges.close()
        if not self._core.is_closed:
            self.clear_mutes()
            self._graphs.record_graph(None)
            self._object.stop_all()
        self._feeds.close()

    def inventory(self) -> dict[str, Any]:
        return inventory(self._core.catalog)

    def state(self) -> dict[str, Any]:
        """`revision` rises when the inventory may have changed."""
        catalog, mutes = self._core.catalog, self._director.mutes
        edition = catalog.init, *(loaded.bank for loaded in list(catalog.banks.values()))
        self._revision += list(map(id, edition)) != list(map(id, self._edition))
        self._edition = edition
        if self._object._scope.instances:
            self._follow_listener()
        return self._gauges.read() | {
            "revision": self._revision,
            "place": self._offset,
            "muted": sorted(f"{each.kind.value}:{each.name}" for each in mutes.muted),
            "soloed": sorted(f"{each.kind.value}:{each.name}" for each in mutes.soloed),
        }

    def attenuations(self, name: str, space: str | None = None) -> list[dict[str, Any]]:
        with self._director.lock:
            return attenuations_of(self._core.catalog, self._event(name, space))

    def post(self, name: str, space: str | None = None, inputs: Mapping[str, float] | None = None) -> int:
        """`space` is "event" or "object". Without it, an event wins. Return the playing ID."""
        core, event = self._core, self._event(name, space)
        values = None if inputs is None else first_inputs(core, event, inputs)
        self._follow_listener()
        instance = Instance(next(core.playing_ids), event, self._object._scope, None, None, None)
        instance.inputs = values
        core.send(self._director.actions.post, instance, 0, None)
        return instance.id

    def stop(self, playing_id: int) -> None:
        self._playing(playing_id).stop()

    def stop_all(self, everything: bool = False) -> None:
        """Stop the studio's posts, or with `everything` the game's too."""
        scope = None if everything else self._object._scope
        self._core.send(self._director.stop_all, scope, arguments.fade(0.0, "fade"))

    def set_parameter(self, name: str, value: float | None) -> None:
        """Set the global value, which buses read too, or with None go back to the default."""
        core, game = self._core, self._director.syncs.game
        core.reset_rtpc(game, name) if value is None else core.set_rtpc(game, name, value, 0.0)
        # An event may have given the studio's object a value of its own.
        self._object.reset_rtpc(name)

    def set_switch(self, group: str, value: str) -> None:
        self._object.set_switch(group, value)

    def set_state(self, group: str, value: str) -> None:
        definition, values = self._core.catalog.state_groups[group]
        self._core.send(self._director.syncs.set_state, definition.name, values[value])

    def trigger(self, name: str) -> None:
        self._core.post_trigger(None, name)

    def place(self, right: float, ahead: float, up: float = 0.0) -> None:
        """Put the studio's game object so many metres from the listener, which it follows and faces."""
        x, y, z = (arguments.number(each, "a distance", -1e6, 1e6) for each in (right, up, ahead))
        self._offset = x, y, z
        self._follow_listener()

    def set_first_person(self, is_on: bool) -> None:
        self._object.set_first_person(is_on)

    def mute(self, space: str, name: str, is_on: bool = True) -> None:
        mutes = self._director.mutes
        self._choose(_with(mutes.muted, self._target(space, name), is_on), mutes.soloed)

    def solo(self, space: str, name: str, is_on: bool = True) -> None:
        mutes = self._director.mutes
        self._choose(mutes.muted, _with(mutes.soloed, self._target(space, name), is_on))

    def clear_mutes(self) -> None:
        if self._director.mutes.muted or self._director.mutes.soloed:
            self._choose(frozenset(), frozenset())

    def reset_loudness(self) -> None:
        self._gauges.loudness = Loudness()

    def set_graph_input(self, playing_id: int, name: str, value: float = True) -> None:
        self._playing(playing_id).set_input(name, value)

    def _event(self, name: str, space: str | None) -> LoadedEvent:
        catalog = self._core.catalog
        if not isinstance(name, str):
            raise AkError(f"an event or object must be given by its name, not as {name!r}")
        if space == "event" or (space is None and self._object.has_event(name)):
            return catalog.event(name)
        return playing_object(catalog, name)

    def _playing(self, playing_id: int) -> Playing:
        """A post that has ended gives a handle that does nothing."""
        playing_id = arguments.whole_number(playing_id, "a playing ID", -(2**63), 2**63)
        with self._director.lock:
            posts = (values[0] for _, values in self._core.queue.waiting.copy() if values)
            waiting = next(
                (each for each in posts if isinstance(each, Instance) and each.id == playing_id), None
            )
            return Playing(self._core, self._director.stage.instances.get(playing_id, waiting), None)

    def _target(self, space: str, name: str) -> Target:
        """The name is not looked up, as a bank that has it may be loaded later."""
        if not (isinstance(space, str) and isinstance(name, str)):
            raise AkError("a mute or solo needs a space and a name")
        return Target(Names("space", ((kind.value, kind) for kind in TargetKind))[space], name)

    def _choose(self, muted: frozenset[Target], soloed: frozenset[Target]) -> None:
        if len(muted) + len(soloed) > _MOST_MUTES:
            raise AkError(
                f"at most {_MOST_MUTES} things can be muted or soloed; choose their container or bus"
            )
        self._director.direct([(self._director.mutes.set, (muted, soloed))])

    def _follow_listener(self) -> None:
        space = self._director.space
        listener = np.array(space.listener.record.values)[: Slot.RIGHT + 3].reshape(4, 3)
        if (placed := (listener.tobytes(), self._offset)) == self._placed:
            return
        self._placed = placed
        position, front, top, right = listener
        # A screen game is seen from in front, so what is ahead there is up the screen.
        axes = (right, -front, top) if space.axes == "screen" else (right, top, front)
        offset = np.dot(self._offset, axes)
        facing = space.from_metres(-offset) if np.abs(offset).max() > 1e-6 else None
        self._object.set_position(space.from_metres(position + offset), facing)


def _with(targets: frozenset[Target], target: Target, is_on: bool) -> frozenset[Target]:
    return targets | {target} if is_on else targets - {target}
