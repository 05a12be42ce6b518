"""One post of an event, and what all posts share."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from attrs import Factory, define

from akpy.engine.buses import Buses
from akpy.engine.callbacks import NO_MUSIC_CALLBACKS, Due, EndInfo, MarkerInfo, StartInfo
from akpy.engine.clips import Clip
from akpy.engine.earshot import Earshot
from akpy.engine.effects import Chain
from akpy.engine.emitters import Emitter, Vector
from akpy.engine.routes import Router
from akpy.engine.scopes import Scope
from akpy.engine.streams.feeder import Feeder
from akpy.engine.syncs import Syncs
from akpy.engine.values import Value
from akpy.mixer.host import MixerHost
from akpy.model.curves import Fade
from akpy.model.errors import AkError
from akpy.model.modulators import ModulatorScope

if TYPE_CHECKING:
    from akpy.engine.catalog import LoadedEvent
    from akpy.engine.graphs.lineage import Lineage
    from akpy.engine.graphs.workshop import Workshop
    from akpy.engine.tracks import Track


class Subject(Protocol):
    def notice(self, report: int, frame: int, value: float) -> None:
        """Take a notice from the mixer."""


@define
class Stage:
    """What tracks need of the director."""

    mixer: MixerHost
    syncs: Syncs
    sample_rate: int
    buses: Buses
    router: Router
    streams: Feeder
    #: How many frames before a delayed action the director must hear of it.
    alarm_lead: int
    earshot: Earshot
    graphs: Workshop
    instances: dict[int, Instance] = Factory(dict)
    #: Whom the notices about each address are for. This also keeps the tracks' memory alive.
    subjects: dict[int, Subject] = Factory(dict)
    #: Sets in order of arrival, so that a run can be repeated: the tracks that depend on the value
    #: of some group, and those whose queue has grown shorter.
    listening: dict[Track, None] = Factory(dict)
    hungry: dict[Track, None] = Factory(dict)
    due: list[Due] = Factory(list)
    #: The effects of sounds that have ended, while their tails ring out.
    ringing: dict[Chain, None] = Factory(dict)
    #: Faults that `update` passes on to the game.
    faults: deque[AkError] = Factory(deque)
    #: Then no play is a root track, so that a reload can put another in its place.
    is_watched: bool = False

    @property
    def declick(self) -> Fade:
        """The shortest fade that makes no click."""
        return Fade(self.mixer.state.declick / self.sample_rate)


class Instance:
    """Made on the game's thread when it posts; the director fills in the rest at the commit."""

    __slots__ = (
        "counts_as",
        "done",
        "event",
        "game_object",
        "id",
        "inputs",
        "last_position",
        "lineage",
        "on_end",
        "on_marker",
        "on_music",
        "on_start",
        "place",
        "root",
        "scope",
        "sources",
        "tracks",
        "was_paused",
    )

    def __init__(
        self,
        playing_id: int,
        event: LoadedEvent,
        game_object: Scope,
        on_start: Callable[[StartInfo], object] | None,
        on_marker: Callable[[MarkerInfo], object] | None,
        on_end: Callable[[EndInfo], object] | None,
    ) -> None:
        self.id = playing_id
        self.event = event
        self.game_object = self.scope = game_object
        self.on_start, self.on_marker, self.on_end = on_start, on_marker, on_end
        self.on_music = NO_MUSIC_CALLBACKS
        self.place: Vector | None = None
        self.sources: dict[str, Clip] | None = None
        self.inputs: dict[str, Value] | None = None
        #: Once it has posted through a graph, or if a graph posted it.
        self.lineage: Lineage | None = None
        #: The events with a limit that it runs.
        self.counts_as: tuple[str, ...] = ()
        self.done = self.was_paused = False
        self.last_position = 0.0
        self.root: Track | None = None
        #: One for each play and each delayed action. If there is only one, it is the root itself.
        self.tracks: list[Track] = []

    def own_scope(self, emitter: Emitter | None = None) -> Scope:
        if self.scope is self.game_object:
            self.scope = Scope(ModulatorScope.PLAYING, self.game_object, emitter)
            self.scope.playing = self.id
        return self.scope

    def input(self, name: str) -> Value:
        """Return the value of its graphs' input. That is NaN until the game gives one."""
        self.inputs = self.inputs or {}
        return self.inputs.setdefault(name, Value(math.nan))

    def finish(self, stage: Stage, frame: int) -> None:
        if stage.syncs.recorder:
            stage.syncs.recorder.end_post(self, frame)
        if self.on_end:
            stage.due.append((self.on_end, EndInfo(frame, self.id)))
        del stage.instances[self.id], self.game_object.instances[self.id]
        # A handle that the game keeps must not keep a bank or a game object in memory.
        del self.event, self.game_object, self.scope
        self.root = self.sources = self.on_start = self.on_marker = self.on_end = None
        self.tracks, self.on_music = [], NO_MUSIC_CALLBACKS
        self.lineage, self.done = None, True
