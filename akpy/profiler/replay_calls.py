"""Turns the rows of `call` back into commands. They come from a file, so they are checked as a game's are."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from akpy.bank.media import LOUDEST
from akpy.capture.kinds import LISTENER
from akpy.capture.reader import Capture
from akpy.engine import arguments
from akpy.engine.callbacks import MusicCallbacks
from akpy.engine.capturing.calls import AXES, STORES
from akpy.engine.catalog import LoadedEvent
from akpy.engine.clips import Clip
from akpy.engine.director import Command
from akpy.engine.emitters import RANGE_SCALES, Crowd, Emitter
from akpy.engine.engine import Engine
from akpy.engine.graphs.inputs import set_input
from akpy.engine.graphs.surroundings import Wall
from akpy.engine.instances import Instance
from akpy.engine.paths import LoadedBank
from akpy.engine.scopes import Scope
from akpy.engine.values import Value
from akpy.mixer.space import GAME_SENDS, Slot
from akpy.model.curves import Fade, Shape
from akpy.model.errors import AkError
from akpy.model.events import Control, Seek, Target, TargetKind, Verb
from akpy.model.media import MAX_CHANNELS, SPEAKERS, Marker, Media, MediaInfo
from akpy.model.objects import Sound
from akpy.model.properties import SILENCE_DB
from akpy.model.syncs import GroupKind, Parameter

Row = dict[str, Any]

_MOST_CROWDS = 8
_SLOTS = {call: slot for slot, call in STORES.items()}
_VERBS = {f"{verb.value}_object": verb for verb in Verb if verb not in (Verb.MUTE, Verb.UNMUTE)}


class Caller:
    """Calls that change no sample of the mix, such as `suspend`, are left out."""

    def __init__(self, capture: Capture, engine: Engine, warnings: list[str]) -> None:
        self._core = core = engine._core
        self._catalog, self._director, self._warnings = core.catalog, core.director, warnings
        self._rows = capture.resolve("call", capture.table("call"))
        self._next = next(self._rows, None)
        self._due: list[Row] = []
        self._labels = {row["object"]: row["name"] for row in capture.rows("object", change="made")}
        self._freed = deque(capture.table("object", change="freed")[["frame", "object"]].tolist())
        self._scopes = {0: core.director.syncs.game, 1: engine._default._scope}
        self._loads: dict[int, LoadedBank] = {}
        self._crowds: dict[bytes, Crowd] = {}

    def prepare(self, turn: int, frame: int) -> None:
        """Make the calls that acted at once, before that turn."""
        while self._freed and self._freed[0][0] < frame:
            self._scopes.pop(self._freed.popleft()[1], None)
            self._crowds.clear()
        self._due = []
        while (row := self._next) and row["turn"] <= turn:
            self._next = next(self._rows, None)
            if row["call"] in ("load_bank", "get_switch"):
                self._attempt(self._act, row)
            else:
                self._due.append(row)

    def commands(self) -> Iterator[Command]:
        """Each is made when it is asked for, as it may be for a post that the one before it has made."""
        for row in self._due:
            if command := self._attempt(self._command, row):
                yield command[0], command[1:]

    def warn(self, text: str) -> None:
        if text not in self._warnings:
            self._warnings.append(text)

    def _attempt(self, make: Callable[[Row], Any], row: Row) -> Any:
        try:
            if not math.isfinite(row["x"] + row["y"] + row["z"]):
                raise ValueError
            return make(row)
        except AkError as error:
            self.warn(f"{row['call']} is skipped: {error}")
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            self.warn(f"{row['call']} is skipped where its arguments make no sense")
        return None

    def _act(self, row: Row) -> None:
        catalog, name = self._catalog, row["name"]
        if row["call"] == "get_switch":
            self._core.get_group(self._scope(row["object"]), GroupKind.SWITCH, name)
            return
        catalog.language = catalog.languages.get(row["text"])
        if row["text"] and not catalog.language:
            self.warn(f"the language {row['text']!r} is gone, so the first one is used")
        # If it is loaded, the command of its unload is still on its way.
        catalog.unload(name)
        catalog.load(name)
        self._loads[row["load"]] = catalog.banks[catalog.bank_name(name) or ""]

    def _command(self, row: Row) -> tuple[Any, ...] | None:
        catalog, director, syncs = self._catalog, self._director, self._director.syncs
        call, number, name, x, details = row["call"], row["object"], row["name"], row["x"], row["details"]
        graphs, vector = director.stage.graphs, (x, row["y"], row["z"])
        if call == "post_event":
            return self._post(row)
        if call in _VERBS or call == "seek_object":
            return self._action(row)
        if row["playing"]:
            return self._for_post(row)
        match call:
            case "set_position":
                return director.move, self._emitter(number), arguments.position(vector)
            case "set_front":
                return director.turn, self._emitter(number), np.array(vector)
            case "set_top" | "set_right":
                return director.store, self._emitter(number), dict(enumerate(vector, AXES[call]))
            case "set_obstruction" | "set_occlusion" | "set_dry":
                return director.store, self._emitter(number), {_SLOTS[call]: arguments.number(x, call, 0, 16)}
            case "set_range_scale":
                scale = arguments.number(x, "a scale", *RANGE_SCALES)
                return director.store, self._emitter(number), {Slot.SCALE: scale}
            case "set_seed":
                return director.actions.reseed, int(x)
            case "set_volume_threshold":
                return director.set_volume_threshold, arguments.number(x, "a threshold", SILENCE_DB, 0)
            case "set_max_voices":
                most = self._core.options["max_voices"]
                return director.set_max_voices, min(arguments.whole_number(x, "a count", 1, 16_384), most)
            case "set_positions":
                return self._move_all(details)
            case "set_sends":
                sends = (
                    self._attempt(self._send, row | {"name": bus, "x": gain}) for bus, gain in details.items()
                )
                return director.set_sends, self._emitter(number), dict(list(filter(None, sends))[:GAME_SENDS])
            case "set_rtpc":
                return syncs.set_parameter, self._scope(number), self._parameter(name), x, _fade(row, "y")
            case "reset_rtpc":
                return syncs.reset_parameter, self._scope(number), self._parameter(name)
            case "set_switch":
                switches, values = catalog.switch_groups[name]
                if switches.parameter is not None:
                    raise AkError(f"{name!r} follows a parameter now")
                return syncs.set_switch, self._scope(number), switches.name, values[row["text"]]
            case "set_state":
                states, values = catalog.state_groups[name]
                return syncs.set_state, states.name, values[row["text"]]
            case "post_trigger":
                return (
                    director.actions.trigger,
                    self._scope(number) if number else None,
                    catalog.triggers[name],
                )
            case "stop_all":
                return director.stop_all, self._scope(number) if number else None, arguments.fade(x, "fade")
            case "close":
                return director.stop_loops, self._scope(number)
            case "set_volume":
                return director.buses.set_slider, catalog.buses[name], arguments.number(x, "a volume", 0, 1)
            case "set_first_person":
                return syncs.set_first_person, self._scope(number), bool(x)
            case "set_time_scale":
                return graphs.set_time_scale, arguments.number(x, "the time scale", 0, 16)
            case "set_graph_debugging":
                return graphs.set_debugging, bool(x)
            case "set_surroundings":
                return (
                    graphs.surroundings.set,
                    {side: _wall(*wall) for side, wall in details.items()},
                    bool(x),
                )
            case "set_mutes":
                muted, soloed = ([Target(TargetKind(kind), key) for kind, key in each] for each in details)
                return director.mutes.set, muted, soloed
            case "unload_bank" if bank := self._loads.pop(row["load"], None):
                if catalog.banks.get(bank.bank.name) is bank:
                    catalog.unload(name)
                return director.unload, bank, frozenset(details)
        return None

    def _for_post(self, row: Row) -> tuple[Any, ...] | None:
        director, name, x = self._director, row["name"], row["x"]
        instance = director.stage.instances.get(row["playing"])
        match row["call"] if instance else None:
            case "stop":
                return director.stop, instance, _fade(row, "x"), True
            case "pause":
                return director.pause, instance, _fade(row, "x")
            case "resume":
                return director.resume, instance, _fade(row, "x")
            case "seek":
                return director.seek, instance, arguments.number(x, "the time to seek", 0, 1e9)
            case "set_rtpc":
                return director.set_playing_parameter, instance, self._parameter(name), x, _fade(row, "y")
            case "set_input":
                return set_input, director.syncs, instance, name, x, bool(row["y"])
        return None

    def _action(self, row: Row) -> tuple[Any, ...] | None:
        post = self._director.stage.instances.get(row["playing"])
        if row["playing"] and not post:
            return None
        target = Target(TargetKind.OBJECT, row["name"]) if row["name"] else None
        action: Control | Seek
        if verb := _VERBS.get(row["call"]):
            action = Control(verb=verb, target=target, fade=_fade(row, "x"))
        else:
            position = arguments.number(row["x"], "the place to seek", 0, 1e9)
            action = Seek(target=target, position=position, is_share=bool(row["y"]), to_marker=bool(row["z"]))
        return self._director.actions.act, self._scope(row["object"]) if row["object"] else None, post, action

    def _post(self, row: Row) -> tuple[Any, ...]:
        instances, event, details = self._director.stage.instances, self._event(row), row["details"]
        if row["playing"] in instances:
            raise ValueError
        bits = range(2 + len(MusicCallbacks._fields))
        on_start, on_marker, *on_music = (_ignore if int(row["z"]) >> bit & 1 else None for bit in bits)
        instance = Instance(row["playing"], event, self._scope(row["object"]), on_start, on_marker, None)
        if any(on_music):
            instance.on_music = MusicCallbacks(*on_music)
        if details:
            instance.place = details["position"] and arguments.position(details["position"])
            instance.inputs = {
                key: Value(arguments.number(x, "an input")) for key, x in details["inputs"].items()
            }
            instance.sources = {}
            for key, source in details["sources"].items():
                sound = event.bank.bank.objects.get(key)
                if isinstance(sound, Sound) and not sound.file:
                    instance.sources[key] = Clip(sound, _media(**source), *self._catalog.format)
        return self._director.actions.post, instance, arguments.frame(row["x"]), instances.get(int(row["y"]))

    def _event(self, row: Row) -> LoadedEvent:
        catalog, name, bank = self._catalog, row["name"], self._loads.get(row["load"])
        if bank and name in bank.events:
            return LoadedEvent(bank.events[name], bank)
        if name.startswith("`"):
            return catalog.event(catalog.offer_object(name[1:]))
        # It may have moved to another bank.
        catalog.load(catalog.home_of(name))
        return catalog.event(name)

    def _move_all(self, details: Row) -> tuple[Any, ...]:
        numbers, fronts = details["objects"], details["fronts"]
        if (crowd := self._crowds.get(numbers.tobytes())) is None:
            if len(self._crowds) >= _MOST_CROWDS:
                self._crowds.clear()
            crowd = self._crowds[numbers.tobytes()] = Crowd(
                [self._emitter(each) for each in numbers.tolist()]
            )
        count = len(crowd.emitters)
        fronts = None if fronts is None else np.ascontiguousarray(arguments.rows(fronts, count, "fronts"))
        places = np.ascontiguousarray(arguments.rows(details["metres"], count, "positions"))
        return self._director.move_all, crowd, places, fronts

    def _send(self, row: Row) -> tuple[str, float]:
        return self._catalog.auxiliary_buses[row["name"]], arguments.number(row["x"], "a gain", 0, 16)

    def _parameter(self, name: str) -> Parameter:
        parameter = self._core.settable(name)
        assert parameter, "an engine with no `on_error` raises"
        return parameter

    def _scope(self, number: int) -> Scope:
        if number not in self._scopes:
            self._scopes[number] = self._director.new_scope(self._labels.get(number, ""))
        return self._scopes[number]

    def _emitter(self, number: int) -> Emitter:
        return self._director.space.listener if number == LISTENER else self._scope(number).emitter


def _ignore(info: object) -> None:
    """Stands for a callback, which the mixer has to report for."""


def _fade(row: Row, column: str) -> Fade:
    return Fade(arguments.fade(row[column], "a fade").seconds, Shape[row["text"].upper() or "LINEAR"])


def _wall(distance: float, angle: float, material: str) -> Wall:
    return Wall(
        arguments.number(distance, "a distance", 0), arguments.number(angle, "an angle"), str(material)
    )


def _media(rate: int, speakers: list[str], markers: list[Any], loop: list[int] | None, samples: Any) -> Media:
    channels, frames = samples.shape
    is_sound = (
        samples.dtype in (np.int16, np.float32)
        and 0 < channels == len(speakers) <= MAX_CHANNELS
        and set(speakers) <= set(SPEAKERS)
        and np.abs(samples, dtype=np.float64).max() <= LOUDEST
    )
    if not is_sound:
        raise ValueError
    marks = tuple(
        Marker(arguments.whole_number(at, "a marker", 0, frames), str(name)) for at, name in markers
    )
    info = MediaInfo(
        arguments.whole_number(rate, "a rate", 1, 192_000),
        frames,
        tuple(speakers),
        tuple(sorted(marks, key=lambda marker: marker.frame)),
        (int(loop[0]), int(loop[1])) if loop else None,
    )
    return Media(info, samples)
