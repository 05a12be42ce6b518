"""Plays a game on the sink, and compares what was recorded with the offline render."""

import functools
import json
from contextlib import suppress

import numpy as np

from benchmarks.sink import wait_until
from tests.rig import RATE, hear, open_engine
from tests.system.children import output_of


def best_of_three(test):
    """On a shared machine even a bare sine breaks now and then, as the sound server is kept waiting."""

    @functools.wraps(test)
    def tolerant(*arguments, **keywords):
        for _ in range(2):
            with suppress(AssertionError):
                return test(*arguments, **keywords)
        return test(*arguments, **keywords)

    return tolerant


def run_until(engine, condition):
    wait_until(lambda: engine.update() or condition(), "the engine")


def record_game(sink, game, banks):
    """Run a function of `tests.device.games`. Return the recording from its first sound, and the findings."""
    with sink.recording() as recorded:
        findings = output_of("-m", "tests.device.games", game, banks, environment=sink.environment)
    return from_first_sound(recorded()), json.loads(findings)


def render_game(banks, seconds):
    with open_engine(banks, channels=2) as engine:
        engine.post_event("go")
        return from_first_sound(hear(engine, round(seconds * RATE)))


def from_first_sound(samples):
    assert samples.any()
    return samples[samples.any(axis=1).argmax() :]


def bad_frames(recorded, expected):
    assert len(recorded) >= len(expected)
    return np.count_nonzero((recorded[: len(expected)] != expected).any(axis=1))
