"""The game: the boy, the crate and the guard, and the round of life, death and respawn."""

from collections.abc import Generator, Iterator

import akpy
import playdead

from ..body import Controls
from ..journal import Journal
from ..story import Story
from .boy import Boy
from .crate import Crate
from .guard import Guard, State
from .level import GAP, SAVEPOINTS, WAY_OUT, floor_at
from .room import Room

LOAD_SECONDS = 2.0

_FATAL_DEPTH = GAP.height + 1.5


class Game(Story):
    def __init__(self, engine: akpy.Engine, journal: Journal) -> None:
        engine.load_bank("boy")
        super().__init__(journal)
        self.character = playdead.Character(
            engine.game_object("boy"),
            "boy",
            on_event=journal.animation_event,
            on_breath=lambda breath: journal.breath(breath, self.character.voice),
            on_direction=self._directed,
        )
        self.crate = Crate(engine)
        self.boy = Boy(self.character, self.crate, journal)
        self.guard = Guard(engine, self._guard_changed)
        self._room = Room(engine)
        self._scenes = playdead.SceneChange(engine, "outside", character=self.character)
        self._savepoint = "fence"
        self._is_hiding = False
        next(self._story)

    def update(self, controls: Controls, dt: float) -> None:
        super().update(controls, dt)
        if not self.is_loading:
            self.boy.update(controls, dt)
            self.crate.update()
            self.guard.update(self.boy, dt)
            self._place_the_sound()
            self._mind_the_cover()
        self.journal.take_reading(self.character)

    def _lives(self) -> Generator[None, None, None]:
        yield from self._load(0.0)
        while True:
            yield from self._live()
            self._scenes.prepare_spawn(self._savepoint)
            self.journal.scene("prepare_spawn", self._savepoint)
            yield from self._fade_out(1.2)
            self.journal.stage("reload", "The level loads, and the wind blows on")
            yield from self._load(LOAD_SECONDS)
            self.journal.stage("respawn", "He is back, and all sound has changed on one sample")

    def _live(self) -> Iterator[None]:
        born = self.time
        while not self.guard.has_found_him and self.boy.y > _FATAL_DEPTH:
            self.darkness = max(1 - (self.time - born), 0.0)
            if self.boy.x > WAY_OUT:
                self._savepoint = "fence"
                return
            if self.boy.x > SAVEPOINTS["pond"]:
                self._savepoint = "pond"
            yield
        if self.guard.has_found_him:
            self.character.director.apply("caught")
            yield from self._wait(0.7)
        self.journal.stage("death", "He dies")
        self._scenes.death()
        self.journal.scene("death", self._savepoint)
        yield from self._wait(1.2)

    def _load(self, seconds: float) -> Iterator[None]:
        x = SAVEPOINTS[self._savepoint]
        self.journal.scene("load", self._savepoint)
        self.is_loading, self.darkness = True, 1.0
        with self._scenes.spawn(self._savepoint, (x, floor_at(x))):
            self.crate.reset()
            self.boy.reset(x)
            self.guard.reset()
            self._place_the_sound()
            # This level loads in no time. The wait stands for a real one's.
            yield from self._wait(seconds)
        self.is_loading = False
        self.journal.scene("spawn", self._savepoint)

    def _directed(self, direction: playdead.Direction) -> None:
        self.journal.direction(direction)
        if direction == ("box", "guard_post"):
            self.guard.come_out()

    def _guard_changed(self, state: State) -> None:
        self.journal.trace.add("guard", state=state)
        if signal := {"coming": "guard_appears", "leaving": "guard_leaves"}.get(state):
            self.character.director.send(signal)

    def _place_the_sound(self) -> None:
        room, boy = self._room, self.boy
        room.listen_at(boy.x, boy.y)
        room.surround(self.character.game_object, boy.x)
        # The sounds of a spawn are his too.
        room.surround(self._scenes.game_object, boy.x)
        room.surround(self.crate.game_object, self.crate.x)
        room.surround(self.guard.game_object, self.guard.x)

    def _mind_the_cover(self) -> None:
        is_hiding = self.guard.is_a_threat and self.boy.is_in_cover
        if is_hiding != self._is_hiding:
            self._is_hiding = is_hiding
            self.character.director.send("entered_cover" if is_hiding else "left_cover")
