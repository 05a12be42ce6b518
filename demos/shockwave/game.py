"""The game: cover and the lack of it, and the round of life, death and respawn."""

from collections.abc import Generator, Iterator

import akpy
import playdead

from ..body import Body, Controls
from ..journal import Journal
from ..story import Story
from .level import COVERS, DOOR, END, SAFETY, START, WAY_OUT, cover_at
from .music import Music

#: Long enough for the next blast to fall into it.
LOAD_SECONDS = 3.0


class Game(Story):
    def __init__(self, engine: akpy.Engine, journal: Journal) -> None:
        super().__init__(journal)
        engine.load_bank("shockwave")
        self._engine = engine
        self.character = playdead.Character(
            engine.game_object("boy"),
            "boy",
            on_event=journal.animation_event,
            on_breath=lambda breath: journal.breath(breath, self.character.voice),
            on_direction=self._directed,
        )
        self.boy = Body(self.character, journal, (START, END))
        self.music = Music(engine, journal, on_blast=self._blast, on_section=self._section)
        self.character.director.music = self.music.playing
        self.is_safe = self.is_door_shut = False
        self._scenes = playdead.SceneChange(engine, "test_site", character=self.character)
        self._savepoint = COVERS[0]
        self._is_caught = self._is_holding = False
        self._was_exposed: bool | None = None
        next(self._story)

    @property
    def is_exposed(self) -> bool:
        return self.boy.x < DOOR and not cover_at(self.boy.x)

    def update(self, controls: Controls, dt: float) -> None:
        super().update(controls, dt)
        if not self.is_loading:
            self.boy.update(controls, dt)
            self._mind_the_cover()
        self.journal.take_reading(self.character)

    def _lives(self) -> Generator[None, None, None]:
        yield from self._load(0.0)
        while True:
            yield from self._live()
            self._scenes.prepare_spawn(self._savepoint.name)
            self.journal.scene("prepare_spawn", self._savepoint.name)
            yield from self._fade_out(1.5)
            self.journal.stage("reload", "The level loads, and the music keeps its time")
            yield from self._load(LOAD_SECONDS)
            self.journal.stage("respawn", "He is back in cover")

    def _live(self) -> Iterator[None]:
        born = self.time
        while not self._is_caught:
            self.darkness = max(1 - (self.time - born), 0.0)
            if self.boy.x > WAY_OUT:
                self._savepoint = COVERS[0]
                return
            if self.boy.x > SAFETY and not self.is_safe:
                self._reach_safety()
            elif (cover := cover_at(self.boy.x)) and cover.x > self._savepoint.x:
                self._savepoint = cover
                self.music.sting("headway")
            yield
        self.journal.stage("caught", "The blast catches him in the open")
        self.journal.trace.add("death", x=self.boy.x)
        self.music.sting("caught")
        self.character.director.send("caught")
        self._scenes.death()
        self.journal.scene("death", self._savepoint.name)
        yield from self._wait(1.9)

    def _load(self, seconds: float) -> Iterator[None]:
        name, x = self._savepoint
        self.journal.scene("load", name)
        self.is_loading, self.darkness = True, 1.0
        with self._scenes.spawn(name, (x, 0.0)):
            self.boy.reset(x)
            self.boy.ends = START, END
            # This level loads in no time. The wait stands for a real one's.
            yield from self._wait(seconds)
            self.is_safe = self.is_door_shut = self._is_caught = self._is_holding = False
            self._was_exposed = None
        self.is_loading = False
        self.journal.scene("spawn", name)

    def _reach_safety(self) -> None:
        """The score answers on its next bar. He will not go out again."""
        self.is_safe, self.boy.ends = True, (SAFETY - 0.3, END)
        self._engine.set_state("place", "shelter")
        self.character.director.send("safe")
        self.journal.note("safety", "he is through the door")

    def _mind_the_cover(self) -> None:
        if self.character.is_alive and self.is_exposed != self._was_exposed:
            self._was_exposed = self.is_exposed
            self._engine.set_rtpc("exposure", self.is_exposed, over=0.3)
            self._engine.set_rtpc("headway", self._savepoint.x / COVERS[-1].x, over=1.5)
            self.journal.trace.add("cover", exposed=self.is_exposed)
            self.character.director.send("left_cover" if self.is_exposed else "entered_cover")

    def _blast(self, frame: int) -> None:
        if not self.character.is_alive:
            boy = "absent"
        else:
            boy = "exposed" if self.is_exposed else "sheltered"
            self._is_caught |= self.is_exposed
        self.journal.note("blast", f"he is {boy}", frame, boy=boy)

    def _section(self, name: str) -> None:
        """The door shuts on the downbeat of the transition, which has its sound."""
        self.is_door_shut = self.is_safe and name != "waves"
        if self.is_door_shut and name == "door":
            self.character.director.send("door_shut")

    def _directed(self, direction: playdead.Direction) -> None:
        """He holds his breath as he does for a jump, and lets it go as he does on landing."""
        self.journal.direction(direction)
        if direction.source != "state" or not self.character.is_alive:
            return
        if direction.name == "nerve.bracing":
            self._is_holding = True
            self.character.voice.jump()
        elif self._is_holding:
            self._is_holding = False
            self.character.voice.land(impact=0.8 if direction.name == "nerve.shaken" else 0.0)
