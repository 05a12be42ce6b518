"""Turns the commands of the game into rows of `call`. `akpy.profiler.replay_calls` turns them back."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from akpy.capture.kinds import NO_DETAILS
from akpy.capture.sheet import PACKERS, Sheet
from akpy.engine.callbacks import NO_MUSIC_CALLBACKS
from akpy.engine.clips import Clip
from akpy.engine.emitters import Crowd, Emitter, Vector
from akpy.engine.graphs.inputs import set_input
from akpy.engine.graphs.surroundings import Wall
from akpy.engine.instances import Instance
from akpy.engine.paths import LoadedBank
from akpy.engine.scopes import Scope
from akpy.engine.syncs import Syncs
from akpy.engine.tracks import NO_FADE
from akpy.mixer.space import Slot
from akpy.model.curves import Fade, Shape
from akpy.model.events import Control, Seek, Target
from akpy.model.syncs import Parameter

if TYPE_CHECKING:
    from akpy.engine.director import Director

#: The calls that put one number into an emitter.
STORES: dict[int, str] = {
    Slot.OBSTRUCTION: "set_obstruction",
    Slot.OCCLUSION: "set_occlusion",
    Slot.DRY: "set_dry",
    Slot.SCALE: "set_range_scale",
}

#: Those that put three, from a slot on.
AXES = {"set_top": int(Slot.TOP), "set_right": Slot.TOP + 3}

_pack = PACKERS["call"]


class Calls:
    """`writers` has a function for each command, with its arguments. The most frequent do without `put`."""

    def __init__(self, director: Director, sheet: Sheet) -> None:
        self._sheet, self._names, self._add = sheet, sheet.names, sheet.rows["call"].append
        self._syncs = syncs = director.syncs
        self._post_event, self._set_position, self._set_rtpc, self._switch = (
            sheet.names[call] for call in ("post_event", "set_position", "set_rtpc", "set_switch")
        )
        self._surroundings: object = {}, False
        #: The row of `turn` that is written next.
        self.turn = 0
        put, graphs = self.put, director.stage.graphs
        self.writers: dict[Callable[..., None], Callable[..., None]] = {
            director.actions.post: self._post,
            director.move: self._move,
            director.turn: lambda emitter, front: put("set_front", emitter.number, 0, "", "", *front),
            director.move_all: self._move_all,
            director.store: self._store,
            director.set_sends: lambda emitter, gains: put("set_sends", emitter.number, details=gains),
            director.stop: lambda instance, fade, _: self._fade("stop", instance, fade),
            director.stop_all: lambda scope, fade: put("stop_all", _number(scope), x=fade.seconds),
            director.stop_loops: lambda scope: put("close", scope.number),
            director.pause: lambda instance, fade=NO_FADE: self._fade("pause", instance, fade),
            director.resume: lambda instance, fade=NO_FADE: self._fade("resume", instance, fade),
            director.seek: lambda instance, seconds: put("seek", 0, instance.id, x=seconds),
            director.set_playing_parameter: self._set_playing_parameter,
            director.unload: self._unload,
            director.actions.trigger: lambda scope, name: put("post_trigger", _number(scope), 0, name),
            director.actions.act: self._act,
            director.actions.reseed: lambda seed: put("set_seed", x=seed),
            director.set_volume_threshold: lambda decibels: put("set_volume_threshold", x=decibels),
            director.set_max_voices: lambda count: put("set_max_voices", x=count),
            director.mutes.set: self._set_mutes,
            director.buses.set_slider: lambda bus, volume: put("set_volume", name=bus, x=volume),
            syncs.set_parameter: self._set_parameter,
            syncs.reset_parameter: lambda scope, each: put("reset_rtpc", scope.number, 0, each.name),
            syncs.set_switch: self._set_switch,
            syncs.set_state: lambda group, value: put("set_state", 0, 0, group, value),
            syncs.set_first_person: lambda scope, is_on: put("set_first_person", scope.number, x=is_on),
            graphs.set_time_scale: lambda scale: put("set_time_scale", x=scale),
            graphs.set_debugging: lambda is_on: put("set_graph_debugging", x=is_on),
            graphs.surroundings.set: self._set_surroundings,
            set_input: self._set_input,
        }

    def put(
        self,
        call: str,
        game_object: int = 0,
        playing: int = 0,
        name: str = "",
        text: str = "",
        x: float = 0.0,
        y: float = 0.0,
        z: float = 0.0,
        load: int = 0,
        details: object = None,
        frame: int | None = None,
    ) -> None:
        names, index = self._names, NO_DETAILS if details is None else self._sheet.details(details)
        now, what = self._syncs.now if frame is None else frame, names[call]
        self._add(
            _pack(now, self.turn, what, game_object, playing, names[name], names[text], x, y, z, load, index)
        )

    def _post(self, instance: Instance, at: int, after: Instance | None) -> None:
        # Callbacks make the mixer report more, and what the director has heard guides what it does.
        callbacks = (instance.on_start is not None) + 2 * (instance.on_marker is not None)
        if instance.on_music is not NO_MUSIC_CALLBACKS:
            callbacks += sum(4 << bit for bit, each in enumerate(instance.on_music) if each)
        details = NO_DETAILS
        if instance.place or instance.inputs or instance.sources:
            extras = {
                "position": instance.place,
                "inputs": {name: value.goal for name, value in (instance.inputs or {}).items()},
                "sources": {key: _source(clip) for key, clip in (instance.sources or {}).items()},
            }
            details = self._sheet.details(extras)
        event, number = instance.event, instance.game_object.number
        now, what, name = self._syncs.now, self._post_event, self._names[event.definition.name]
        leader, load = after.id if after else 0, event.bank.load
        self._add(
            _pack(now, self.turn, what, number, instance.id, name, 0, at, leader, callbacks, load, details)
        )

    def _move(self, emitter: Emitter, place: Vector) -> None:
        (x, y, z), what = place, self._set_position
        self._add(_pack(self._syncs.now, self.turn, what, emitter.number, 0, 0, 0, x, y, z, 0, NO_DETAILS))

    def _move_all(self, crowd: Crowd, places: NDArray[Any], fronts: NDArray[Any] | None) -> None:
        self.put("set_positions", details={"objects": crowd.numbers, "metres": places, "fronts": fronts})

    def _store(self, emitter: Emitter, values: dict[int, float]) -> None:
        if len(values) == 1:
            [(slot, value)] = values.items()
            self.put(STORES[slot], emitter.number, x=value)
        else:
            for call, first in AXES.items():
                x, y, z = (values[first + axis] for axis in range(3))
                self.put(call, emitter.number, x=x, y=y, z=z)

    def _set_parameter(self, scope: Scope, parameter: Parameter, value: float, fade: Fade) -> None:
        now, what, name = self._syncs.now, self._set_rtpc, self._names[parameter.name]
        shape = 0 if fade is NO_FADE else self._names[_shape(fade)]
        self._add(
            _pack(now, self.turn, what, scope.number, 0, name, shape, value, fade.seconds, 0, 0, NO_DETAILS)
        )

    def _set_switch(self, scope: Scope, group: str, value: str) -> None:
        now, names = self._syncs.now, self._names
        what, name, text = self._switch, names[group], names[value]
        self._add(_pack(now, self.turn, what, scope.number, 0, name, text, 0, 0, 0, 0, NO_DETAILS))

    def _set_playing_parameter(
        self, instance: Instance, parameter: Parameter, value: float, fade: Fade
    ) -> None:
        self.put("set_rtpc", 0, instance.id, parameter.name, _shape(fade), value, fade.seconds)

    def _fade(self, call: str, instance: Instance, fade: Fade) -> None:
        self.put(call, 0, instance.id, "", _shape(fade), fade.seconds)

    def _act(self, game_object: Scope | None, post: Instance | None, action: Control | Seek) -> None:
        whom = _number(game_object), post.id if post else 0, action.target.name if action.target else ""
        if isinstance(action, Seek):
            self.put("seek_object", *whom, "", action.position, action.is_share, action.to_marker)
        else:
            self.put(f"{action.verb.value}_object", *whom, _shape(action.fade), action.fade.seconds)

    def _set_input(self, _: Syncs, instance: Instance, name: str, value: float, is_trigger: bool) -> None:
        self.put("set_input", 0, instance.id, name, "", value, is_trigger)

    def _unload(self, bank: LoadedBank, orphans: frozenset[str]) -> None:
        self.put("unload_bank", name=bank.bank.name, load=bank.load, details=sorted(orphans))
        self._sheet.put("bank", self._syncs.now, bank.bank.name, "unloaded", "", "")

    def _set_mutes(self, *muted_and_soloed: Iterable[Target]) -> None:
        lists = [sorted((each.kind.value, each.name) for each in targets) for targets in muted_and_soloed]
        self.put("set_mutes", details=lists)

    def _set_surroundings(self, walls: Mapping[str, Wall], is_inside: bool) -> None:
        if (walls, is_inside) != self._surroundings:
            self._surroundings = walls, is_inside
            self.put("set_surroundings", x=is_inside, details=walls)


def _number(scope: Scope | None) -> int:
    return scope.number if scope else 0


def _shape(fade: Fade) -> str:
    return "" if fade.shape is Shape.LINEAR else fade.shape.name.lower()


def _source(clip: Clip) -> dict[str, Any]:
    info = clip.info
    markers = [(marker.frame, marker.name) for marker in info.markers]
    return {
        "rate": info.rate,
        "speakers": info.speakers,
        "markers": markers,
        "loop": info.loop,
        "samples": clip.samples,
    }
