"""A game that plays the random project at random."""

from collections.abc import Callable
from random import Random
from typing import Any

import akpy
from benchmarks.endurance.project import BANKS, EVENTS, noise

_Calls = list[Callable[[], object]]


class Game:
    """`advance(frames)` moves time on. `ends` has an entry for each end callback."""

    def __init__(self, engine: akpy.Engine, seed: int, advance: Callable[[int], object]) -> None:
        self.engine, self.dice, self.advance = engine, Random(seed), advance
        self.objects = [engine.game_object() for _ in range(3)]
        self.posts: list[akpy.Playing] = []
        self.ends: list[akpy.EndInfo] = []
        self.others: list[object] = []

    def run(self, operations: int) -> None:
        kinds = [self.post] * 4 + [self.control] * 3 + [self.set_sync] * 4 + [self.wait] * 4 + [self.upheave]
        kinds += [self.move] * 2
        for _ in range(operations):
            self.dice.choice(kinds)()

    def post(self) -> None:
        dice = self.dice
        options: dict[str, Any] = dice.choice(
            [{}, {"on_start": self.others.append}, {"on_marker": self.others.append}]
        )
        if dice.random() < 0.2:
            options["at"] = self.engine.frame + dice.randrange(-100, 2000)
        if self.posts and dice.random() < 0.2:
            options["after"] = dice.choice(self.posts[-8:])
        if dice.random() < 0.2:
            options["position"] = self.place()
        event = f"e{dice.randrange(EVENTS)}"
        if "o0" in self.engine._core.catalog.event(event).bank.bank.objects:
            options["sources"] = {"o0": noise(dice.randrange(500, 3000), dice.choice([1, 2]))}
        self.posts.append(dice.choice(self.objects).post_event(event, on_end=self.ends.append, **options))

    def control(self) -> None:
        if not self.posts:
            return
        dice, post = self.dice, self.dice.choice(self.posts[-8:])
        calls: _Calls = [
            post.pause,
            post.resume,
            post.position,
            lambda: post.stop(dice.choice([0, 0.001, 0.05])),
            lambda: post.seek(dice.random() * dice.choice([0.25, 5])),
            lambda: post.set_rtpc(dice.choice("pq"), dice.uniform(0, 100)),
        ]
        dice.choice(calls)()

    def set_sync(self) -> None:
        dice, engine, thing = self.dice, self.engine, self.dice.choice(self.objects)
        holder: Any = dice.choice([engine, thing])
        calls: _Calls = [
            lambda: thing.set_switch("ground", dice.choice(["grass", "metal", "water"])),
            lambda: engine.set_state("mood", dice.choice(["calm", "tense"])),
            lambda: holder.set_rtpc(dice.choice("pq"), dice.uniform(0, 100), dice.choice([0, 0.03])),
            lambda: holder.reset_rtpc(dice.choice("pq")),
            lambda: engine.bus("near").set_volume(dice.random()),
        ]
        dice.choice(calls)()

    def place(self) -> list[float]:
        return [self.dice.uniform(-25, 25) for _ in range(3)]

    def move(self) -> None:
        dice, engine, thing = self.dice, self.engine, self.dice.choice(self.objects)
        placed: list[Any] = [thing, engine.listener]
        calls: _Calls = [
            lambda: dice.choice(placed).set_position(self.place(), front=self.place()),
            lambda: engine.set_positions(self.objects, [self.place() for _ in self.objects]),
            lambda: thing.set_sends({dice.choice(["hall", "echo"]): dice.random()}, dry=dice.random()),
            lambda: dice.choice([thing.set_obstruction, thing.set_occlusion])(dice.choice([0, 0.7])),
        ]
        dice.choice(calls)()

    def wait(self) -> None:
        self.engine.update()
        self.advance(self.dice.choice([0, 1, 100, 256, 800, 3000]))

    def upheave(self) -> None:
        dice, engine, roll = self.dice, self.engine, self.dice.random()
        if roll < 0.4:
            old = self.objects.pop(dice.randrange(3))
            self.objects.append(engine.game_object())
            farewells: _Calls = [old.close, old.stop_all, lambda: None]
            dice.choice(farewells)()
        elif roll < 0.7:
            bank = dice.choice(BANKS)
            engine.unload_bank(bank)
            engine.set_language(dice.choice(["en", "de"]))
            engine.load_bank(bank)
        elif roll < 0.8:
            hold, let_go = dice.choice(
                [(engine.pause_updates, engine.resume_updates), (engine.suspend, engine.wake)]
            )
            hold()
            self.set_sync()
            self.wait()
            let_go()
        else:
            engine.stop_all(dice.choice([0, 0.02]))

    def wind_down(self) -> None:
        """Stop all sound and unload every bank, then wait until the longest tail is over."""
        self.engine.stop_all()
        for bank in BANKS:
            self.engine.unload_bank(bank)
        for _ in range(4):
            self.engine.update()
            self.advance(8000)
        self.engine.update()
