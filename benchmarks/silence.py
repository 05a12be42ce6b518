"""Whether a dying tail slows the mixer, as denormal numbers would."""

import statistics
import time
from collections.abc import Iterator

import numpy as np

import akpy
from benchmarks.figures import Figure
from benchmarks.projects import RATE, built

BLOCK = 256

#: The silence is part of the sound, so that its voice keeps running.
IMPULSE = np.pad(np.array([30_000], np.int16), (0, 121 * RATE))

PROJECT = """
bus room { eq { lowpass { frequency = 2 kHz } }, delay { time = 100 ms, lowpass = 4 kHz }, reverb }
sound click "0.wav" { bus = room, lowpass = 8 kHz }
event go { play click }
"""


def measure() -> Iterator[Figure]:
    with built(PROJECT, [IMPULSE]) as banks, akpy.Engine(banks, offline=True, block_size=BLOCK) as engine:
        engine.load_bank("main")
        engine.post_event("go")
        engine.update()
        seconds = [statistics.median(_block_time(engine) for _ in range(RATE // BLOCK)) for _ in range(120)]
        if engine.stats().real_voices != 1:
            raise RuntimeError("the voice is not playing")
    yield Figure("a block after 120 s of silence", seconds[-1] / seconds[0], "times the first", at_most=1.5)
    yield Figure("in the slowest second", max(seconds) / seconds[0], "times the first")


def _block_time(engine: akpy.Engine) -> int:
    start = time.perf_counter_ns()
    engine.render(BLOCK)
    return time.perf_counter_ns() - start
