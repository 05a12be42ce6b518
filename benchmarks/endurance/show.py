"""Plays `show.ak` at random. It posts its music and its ambience again only if they end."""

from collections import Counter
from collections.abc import Callable
from random import Random

import akpy
import playdead
from benchmarks.projects import RATE


class Show:
    """`advance(frames)` moves time on. `posts` and `ends` are as in `Game`."""

    def __init__(
        self, engine: akpy.Engine, seed: int, advance: Callable[[int], object], counts: Counter[str]
    ) -> None:
        self._engine, self._dice, self._advance, self._counts = engine, Random(seed), advance, counts
        self.posts: list[akpy.Playing] = []
        self.ends: list[akpy.EndInfo] = []
        engine.load_bank("show")
        self._stage = engine.game_object("stage")
        self._kid = playdead.Character(
            engine.game_object("kid"), "kid", on_direction=self._counter("playdead directions")
        )
        self._scenes = playdead.SceneChange(engine, "land", character=self._kid)
        self._madder = akpy.Madder(engine, lambda *ray: self._dice.choice([None, (3.0, "metal")]))
        self._music, self._bed = self._post(self._stage, "music"), self._post(self._stage, "bed")
        self._wait = playdead.MusicWait(self._music, cue="x")

    def change_scene(self) -> None:
        savepoint = self._dice.choice(["fence", "stairs"])
        self._scenes.death()
        self._scenes.prepare_spawn(savepoint)
        self._advance(RATE // 4)
        with self._scenes.spawn(savepoint, (-5.0, 0.0, 0.0)):
            self._engine.update()
            self._advance(RATE // 2)
        self._kid.animation.play("walk")
        self._counts["scene changes"] += 1

    def update(self, dt: float) -> None:
        if self._dice.random() < 4 * dt:
            self._act()
        self._kid.update(dt)
        self._madder.update()
        if self._wait.update(dt):
            self._counts["playdead waits for a cue"] += self._wait.outcome == "reached"
            self._wait = playdead.MusicWait(self._music, cue="x", timeout=5)

    def wind_down(self) -> None:
        self._kid.die()
        for bank in ("show", "yard", "cellar"):
            self._engine.unload_bank(bank)

    def _act(self) -> None:
        dice, engine, kid = self._dice, self._engine, self._kid
        if self._music.done:
            self._music = kid.director.music = self._post(self._stage, "music")
        if self._bed.done:
            self._bed = self._post(self._stage, "bed")
        cries: list[Callable[[], object]] = [
            kid.voice.jump,
            kid.voice.land,
            lambda: kid.director.send("scare"),
        ]
        calls: list[Callable[[], object]] = [
            lambda: engine.set_state("act", dice.choice(["quiet", "quiet", "chase", "dead", "none"])),
            lambda: self._stage.set_switch("place", dice.choice(["forest", "cave"])),
            lambda: engine.set_rtpc("danger", dice.uniform(0, 100), over=dice.choice([0, 0.5])),
            lambda: self._post(self._stage, "cue"),
            lambda: self._post(self._stage, "pedal"),
            lambda: self._post(engine.game_object(), "fire").set_input("rate", dice.uniform(3, 12)),
            lambda: self._post(self._stage, "speak") if dice.random() < 0.3 else None,
            lambda: self._music.seek(dice.random()) if dice.random() < 0.2 else self._music.segment(),
            lambda: kid.animation.play(dice.choice(["walk", "run"])),
            lambda: kid.set_position((dice.uniform(-20, 20), 0.0, 0.0)),
            lambda: setattr(kid, "surface", dice.choice(["grass", "metal", "water"])),
            lambda: dice.choice(cries)(),
        ]
        dice.choice(calls)()

    def _post(self, game_object: akpy.GameObject, event: str) -> akpy.Playing:
        playing = game_object.post_event(
            event,
            on_start=self._note_language if event == "speak" else None,
            on_beat=self._counter("beats"),
            on_end=self.ends.append,
        )
        self.posts.append(playing)
        return playing

    def _note_language(self, start: akpy.StartInfo) -> None:
        self._counts["lines in English" if start.duration > 1 else "lines in German"] += 1

    def _counter(self, name: str) -> Callable[[object], None]:
        counts = self._counts
        return lambda _: counts.update([name])
