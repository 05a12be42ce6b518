"""`studio.player`: one way to play and to watch, in the studio's own engine or in an attached game."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from akpy.engine.catalog import UnknownNameError
from akpy.engine.link import registry
from akpy.engine.link.client import Client, LinkLost
from akpy.model.errors import AkError
from akpy.studio.hub import Hub
from akpy.studio.player.own import OwnEngine
from akpy.studio.player.surroundings import materials_in, walls_from
from akpy.studio.workspace import Workspace

if TYPE_CHECKING:
    from akpy.engine.engine import Engine

Json = dict[str, Any]
OnBytes = Callable[[bytes | None], object]

_log = logging.getLogger("akpy")

_LIVELY_SECONDS, _IDLE_SECONDS = 1 / 30, 0.25

#: How long a post waits for the own engine to take in a name that has just been saved.
_RELOAD_SECONDS = 3.0


class Player:
    """Any thread may call it, and the page can as `player.NAME`. Each call may raise `AkError`.

    The topic `player` says where it plays and what is muted, and `player.live` has `Console.state`.
    """

    def __init__(self, hub: Hub, workspace: Workspace) -> None:
        self._hub, self._workspace = hub, workspace
        #: For the own engine, from the next time that it opens.
        self.options: dict[str, Any] = {}
        self._source: OwnEngine | Client | None = None
        self._lock, self._status_lock = threading.RLock(), threading.Lock()
        self._closing = threading.Event()
        self._sources = self._faults = 0
        self._status: Json = {}
        self._voices: list[Json] = []
        self._streams: dict[int, OnBytes] = {}
        self._tell(source="own", name=None, state="closed", fault=None, **_NOTHING)
        self._tell(isFirstPerson=False, isInside=False, walls={})
        hub.serve("player", self.games, self.materials)
        hub.serve(
            "player",
            *(self.attach, self.detach, self.inventory, self.attenuations),
            *(self.post, self.stop, self.stop_all),
            *(self.set_parameter, self.set_switch, self.set_state, self.trigger, self.place),
            *(self.set_first_person, self.set_surroundings),
            *(self.mute, self.solo, self.clear_mutes, self.reset_loudness),
            *(self.set_graph_input, self.record_graph, self.graph_recording),
        )
        threading.Thread(target=self._follow, name="akpy-studio-player", daemon=True).start()

    @property
    def engine(self) -> "Engine | None":
        """The own engine, while it is open."""
        return self._source.engine if isinstance(self._source, OwnEngine) else None

    def close(self) -> None:
        self._closing.set()
        self.detach()

    def games(self) -> list[Json]:
        """Return the games on this machine that allow the studio. Their tokens stay here."""
        return [
            {"id": game.id, "name": game.name, "pid": game.pid, "banks": game.banks}
            for game in registry.games()
        ]

    def attach(self, game: str | None = None, address: str | None = None) -> None:
        """Play in the game with that `id` of `games`, or with that address. The own engine is closed."""
        found = next((each for each in registry.games() if each.id == game or each.address == address), None)
        address = found.address if found else address
        if address is None:
            raise AkError("that game has ended; choose another")
        with self._lock:
            client = Client(address)
            self._change_to(client, source="game", game=found and found.id, name=client.name, state="open")

    def detach(self) -> None:
        """Leave the game, or close the own engine. That opens again when it is next needed."""
        with self._lock:
            self._change_to(None, source="own", name=None, state="closed")

    def inventory(self) -> Json:
        return dict(self._call("inventory"))

    def state(self) -> Json:
        """Look now, and return what `player.live` then has."""
        with self._lock:
            live = self._call("state")
            live["voices"] = self._voices = self._voices if live["voices"] is None else live["voices"]
            self._hub.publish("player.live", live)
            self._tell(
                revision=f"{self._sources}.{live['revision']}",
                muted=live["muted"],
                soloed=live["soloed"],
                playing=sorted({post["event"] for post in live["posts"] if post["isOwn"]}),
                silence=getattr(self._source, "silence", None),
            )
            return dict(live)

    def attenuations(self, name: str, space: str | None = None) -> list[Json]:
        return list(self._call("attenuations", name=name, space=space))

    def post(self, name: str, space: str | None = None, inputs: Mapping[str, float] | None = None) -> int:
        """Play an event, or else an object by its key, and return the playing ID. `space` says which."""
        deadline = time.monotonic() + _RELOAD_SECONDS
        while True:
            try:
                return int(self._call("post", name=name, space=space, inputs=inputs))
            except UnknownNameError:
                snapshot = self._workspace.current()
                if any(each.severity == "error" for each in snapshot.diagnostics):
                    raise AkError(f"the project has errors; mend them, and {name!r} can be played") from None
                is_saved = name in snapshot.project.events or name in snapshot.project.objects
                if not is_saved or time.monotonic() > deadline:
                    raise
            time.sleep(0.02)

    def stop(self, playing_id: int) -> None:
        self._call("stop", playing_id=playing_id)

    def stop_all(self, everything: bool = False) -> None:
        if self._source:
            self._call("stop_all", everything=everything)

    def set_parameter(self, name: str, value: float | None) -> None:
        self._call("set_parameter", name=name, value=value)

    def set_switch(self, group: str, value: str) -> None:
        self._call("set_switch", group=group, value=value)

    def set_state(self, group: str, value: str) -> None:
        self._call("set_state", group=group, value=value)

    def trigger(self, name: str) -> None:
        self._call("trigger", name=name)

    def place(self, right: float, ahead: float, up: float = 0.0) -> None:
        self._call("place", right=right, ahead=ahead, up=up)

    def materials(self) -> list[str]:
        return materials_in(self._workspace.snapshot.project)

    def set_first_person(self, is_on: bool) -> None:
        """For the studio's game object, wherever it plays from now on."""
        with self._lock:
            self._tell(isFirstPerson=bool(is_on))
            self._set_the_scene()

    def set_surroundings(self, is_inside: bool, walls: Json) -> None:
        """For the own engine alone, since a game finds its own. `walls` are as `walls_from` takes them."""
        walls_from(walls)
        with self._lock:
            self._tell(isInside=bool(is_inside), walls=walls)
            self._set_the_scene()

    def mute(self, space: str, name: str, is_on: bool = True) -> None:
        self._call("mute", space=space, name=name, is_on=is_on)
        self.state()

    def solo(self, space: str, name: str, is_on: bool = True) -> None:
        self._call("solo", space=space, name=name, is_on=is_on)
        self.state()

    def clear_mutes(self) -> None:
        self._call("clear_mutes")
        self.state()

    def reset_loudness(self) -> None:
        self._call("reset_loudness")

    def set_graph_input(self, playing_id: int, name: str, value: float = True) -> None:
        self._call("set_graph_input", playing_id=playing_id, name=name, value=value)

    def record_graph(self, key: str | None) -> None:
        if key is not None or self._source:
            self._call("record_graph", key=key)

    def graph_recording(
        self, since_step: int = -1, serial: int | None = None, playing_id: int | None = None
    ) -> Json | None:
        """As `GraphWatch.graph_recording`, with arrays for the `steps` and for the `values` of each pin."""
        if not self._source:
            return None
        arguments = {"since_step": since_step, "serial": serial, "playing_id": playing_id}
        found, data = self._exchange("graph_recording", arguments)
        if found is None:
            return None
        pins = found.pop("pins")
        steps, *values = np.frombuffer(data, "<f8").reshape(len(pins) + 1, len(data) // 8 // (len(pins) + 1))
        return dict(found, steps=steps.astype(np.int64), values=dict(zip(pins, values, strict=True)))

    def stream_capture(self, on_bytes: OnBytes) -> Callable[[], None]:
        """Give `on_bytes` a capture that begins now, and None once that ends. Return what stops it.

        It is called under the player's lock, so it must be quick.
        """
        with self._lock:
            number, source = self._call("start_capture"), self._source
            self._streams[number] = on_bytes

        def stop() -> None:
            with self._lock, suppress(AkError):
                if self._source is source and number in self._streams:
                    self._streams.pop(number)(None)
                    self._call("stop_capture", number=number)

        return stop

    def _pass_on_captures(self) -> None:
        for number, on_bytes in list(self._streams.items()):
            goes_on, data = self._exchange("read_capture", {"number": number})
            if data:
                on_bytes(data)
            if not goes_on and number in self._streams:
                self._streams.pop(number)(None)

    def _call(self, call: str, /, **arguments: Any) -> Any:
        return self._exchange(call, arguments)[0]

    def _exchange(self, call: str, arguments: Json) -> tuple[Any, bytes]:
        with self._lock:
            try:
                return (self._source or self._open()).call(call, arguments)
            except LinkLost as error:
                self.detach()
                self._report(f"{error}; the studio plays by itself again")
                raise

    def _open(self) -> OwnEngine:
        if self._closing.is_set():
            raise AkError("the studio has ended")
        self._tell(state="opening")
        try:
            own = OwnEngine(self._workspace.bounds, self.options, self._report)
        except BaseException:
            self._tell(state="closed")
            raise
        self._change_to(own, state="open", silence=own.silence)
        return own

    def _change_to(self, source: OwnEngine | Client | None, /, **status: Any) -> None:
        old, self._source = self._source, source
        self._sources, self._voices = self._sources + 1, []
        if old:
            old.close()
        while self._streams:
            self._streams.popitem()[1](None)
        self._hub.publish("player.live", None)
        self._tell(**{**_NOTHING, **status})
        self._set_the_scene()

    def _set_the_scene(self) -> None:
        if self._source:
            self._call("set_first_person", is_on=self._status["isFirstPerson"])
        if isinstance(self._source, OwnEngine):
            self._source.set_surroundings(walls_from(self._status["walls"]), self._status["isInside"])

    def _report(self, message: str) -> None:
        self._faults += 1
        self._tell(fault={"number": self._faults, "message": message})

    def _tell(self, **changes: Any) -> None:
        with self._status_lock:
            if (status := self._status | changes) != self._status:
                self._status = status
                self._hub.publish("player", status)

    def _follow(self) -> None:
        """Asking is also how a game knows that the studio is still there."""
        while not self._closing.wait(
            _LIVELY_SECONDS if self._streams or self._hub.is_watched("player.live") else _IDLE_SECONDS
        ):
            try:
                with self._lock:
                    if self._source:
                        self.state()
                        self._pass_on_captures()
            except AkError:
                continue
            except Exception:
                _log.exception("the studio could not follow its engine")


_NOTHING: Json = {"game": None, "silence": None, "revision": None, "muted": [], "soloed": [], "playing": []}
