"""A short game of random calls, on whatever some banks hold."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

import akpy
from akpy.graph.compiler.library import built_in_variants, code_of
from akpy.mixer.native import load_library
from akpy.mixer.sinc import sinc_tables
from akpy.model.music import Segment
from akpy.model.objects import Sound
from akpy.model.project import Init


def warm_up() -> None:
    """Compile before any input is timed."""
    load_library()
    code_of(built_in_variants()[0])
    sinc_tables()


def play(rng: Random, banks: Path, *, turns: int = 4, capture: Path | None = None) -> None:
    """Raises `AkError` if the banks do not load."""
    rate, channels = rng.choice((8000, 44_100, 48_000, 48_000)), rng.choice((1, 2, 2, 6))
    options: dict[str, Any] = {"sample_rate": rate, "channels": channels, "max_voices": rng.choice((2, 8))}
    with akpy.Engine(banks, offline=True, seed=1, on_error=_ignore, capture=capture, **options) as engine:
        init = engine._core.catalog.init
        for listing in init.banks:
            engine.load_bank(listing.name)
        events = [name for listing in init.banks for name in listing.events]
        loaded = engine._core.catalog.banks.values()
        objects = [each for bank in loaded for each in bank.bank.objects.values()]
        sounds = (each for each in objects if isinstance(each, Sound))
        sources = {each.key: np.ones(50, np.int16) for each in sounds if not each.file} or None
        hero, posts = engine.game_object("hero"), []
        is_slow = rng.random() < (0.6 if any(isinstance(each, Segment) for each in objects) else 0.05)
        longest = 40_000 if is_slow else 1500
        for turn in range(turns):
            for name in rng.sample(events, min(len(events), 1 if turn else 6)):
                with suppress(akpy.AkError):
                    posts.append(hero.post_event(name, sources=sources, on_marker=_ignore, on_beat=_ignore))
            for call in rng.choices(_calls(rng, engine, init, hero, posts), k=3):
                with suppress(akpy.AkError):
                    call()
            engine.update()
            assert np.isfinite(engine.render(rng.randrange(longest))).all(), "a sample is not finite"


def _calls(
    rng: Random, engine: akpy.Engine, init: Init, hero: akpy.GameObject, posts: list[akpy.Playing]
) -> list[Callable[[], object]]:
    def place() -> list[float]:
        return [rng.uniform(-20, 20) for _ in range(3)]

    calls: list[Callable[[], object]] = [
        lambda: hero.set_position(place(), place()),
        lambda: engine.set_positions([hero], [place()], [place()]),
        lambda: engine.listener.set_position(place()),
        lambda: hero.set_occlusion(rng.random()),
        lambda: hero.set_sends({bus.name: 0.5 for bus in init.buses[-4:] if bus.is_auxiliary}),
        lambda: engine.note("note", 1, text="a"),
    ]
    if posts:
        post = rng.choice(posts)
        calls += [post.pause, post.resume, post.resume, post.position, post.segment]
        calls += [lambda: post.seek(rng.random() ** 4), lambda: post.stop(0.01)]
    if init.parameters:
        parameter = rng.choice(init.parameters)
        value = rng.choice(
            (parameter.minimum, parameter.maximum, (parameter.minimum + parameter.maximum) / 2)
        )
        calls += [
            lambda: rng.choice((hero, engine)).set_rtpc(parameter.name, value, rng.choice((0, 0.02)))
        ] * 6
    if init.switch_groups:
        switch = rng.choice(init.switch_groups)
        calls += [lambda: hero.set_switch(switch.name, rng.choice(switch.values))] * 4
    if init.state_groups:
        state = rng.choice(init.state_groups)
        calls += [lambda: engine.set_state(state.name, rng.choice(state.values))] * 4
    if init.triggers:
        calls += [lambda: hero.post_trigger(rng.choice(init.triggers))] * 4
    return calls


def _ignore(_: object) -> None:
    pass
