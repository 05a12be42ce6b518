"""The dearest blocks beside OpenAL Soft's, since one late block is a dropout however good the mean is.

Only the CPU time of what an audio thread would do counts: for akpy, running the commands and mixing.
"""

import time
from collections.abc import Callable, Iterator
from unittest import mock

import numpy as np
from numpy.typing import NDArray

from akpy.mixer.native import load_library
from benchmarks import openal
from benchmarks.figures import Figure
from benchmarks.loops import BLOCK, VOICES, Loops
from benchmarks.projects import RATE

#: In a take all voices start in one block, play on through two ends of their loops, and stop in one block.
TAKES, BLOCKS_PER_TAKE = 25, 400

#: No block may take more than this share of the time for which it sounds.
_MOST_MICROSECONDS = round(0.25 * 1e6 * BLOCK / RATE)


class _Stopwatch:
    def __init__(self) -> None:
        self._nanoseconds = 0

    def timing(self, function: Callable[..., object]) -> Callable[..., object]:
        def timed(*arguments: object) -> object:
            start = time.thread_time_ns()
            result = function(*arguments)
            self._nanoseconds += time.thread_time_ns() - start
            return result

        return timed

    def lap(self) -> float:
        microseconds, self._nanoseconds = self._nanoseconds / 1e3, 0
        return microseconds


def measure() -> Iterator[Figure]:
    loops = Loops(VOICES, is_pitched=True, is_filtered=True)
    players = {"akpy": _akpy_takes(loops)}
    if openal.load_library():
        players["OpenAL Soft"] = _openal_takes(loops)
    else:
        print(f"  {openal.MISSING}")
    # The two take turns, so that a busy moment of the machine slows both.
    times = np.array(list(zip(*players.values(), strict=True)))
    for index, name in enumerate(players):
        yield from _figures(name, times[:, index], _MOST_MICROSECONDS if name == "akpy" else np.inf)


def _figures(name: str, takes: NDArray[np.float64], most: float) -> Iterator[Figure]:
    # A block's work is the same in each take, so its median leaves out the system's interrupts.
    usual = np.median(takes, axis=0)
    yield Figure(f"{name}: the mean block", takes.mean(), "µs")
    yield Figure(f"{name}: the 99.9th percentile", float(np.percentile(takes, 99.9)), "µs", at_most=most)
    yield Figure(f"{name}: the worst of all {takes.size:,}", takes.max(), "µs")
    yield Figure(f"{name}: the block in which {VOICES} voices start", usual[0], "µs", at_most=most)
    yield Figure(f"{name}: the block in which they stop", usual[-1], "µs", at_most=most)
    yield Figure(f"{name}: the worst block between those", usual[1:-1].max(), "µs", at_most=most)


def _akpy_takes(loops: Loops) -> Iterator[list[float]]:
    library, watch = load_library(), _Stopwatch()
    drain, render = watch.timing(library.drain), watch.timing(library.render)
    with loops.engine() as engine, mock.patch.multiple(library, drain=drain, render=render):

        def block() -> float:
            engine.render(BLOCK)
            return watch.lap()

        for _ in range(TAKES):
            watch.lap()
            loops.post(engine)
            times = [block() for _ in range(BLOCKS_PER_TAKE - 1)]
            loops.check(engine)
            watch.lap()
            engine.stop_all()
            engine.update()
            yield [*times, block()]
            engine.render(4 * BLOCK)
            engine.update()


def _openal_takes(loops: Loops) -> Iterator[list[float]]:
    watch = _Stopwatch()
    with loops.peer() as peer:
        render = watch.timing(peer.render)

        def block() -> float:
            render(BLOCK)
            return watch.lap()

        for _ in range(TAKES):
            loops.play(peer)
            times = [block() for _ in range(BLOCKS_PER_TAKE - 1)]
            loops.check_peer(peer)
            peer.stop_all()
            yield [*times, block()]
            peer.render(BLOCK)
