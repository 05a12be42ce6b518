"""The time from `update()` to the first sample at the device, which is a null sink with a listener on it.

Most of it is the buffers of PortAudio and the sound server, so a bare callback is timed as a control.
"""

import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import akpy
from benchmarks.figures import Figure
from benchmarks.loops import BLOCK
from benchmarks.projects import RATE, built
from benchmarks.sink import PACKAGES, Sink, missing_tools, running_sink

#: The engine's default, and a low one.
LATENCIES = (0.04, 0.01)
POSTS = 50

_TEXT = 'sound tick "0.wav"\nevent tick { play tick }'
_GAP_SECONDS = 0.15


def measure() -> Iterator[Figure]:
    if missing := missing_tools():
        print(f"  needs {', '.join(missing)} (on Debian: {PACKAGES})")
        return
    with built(_TEXT, [np.full(48, 10_000, np.int16)]) as banks, running_sink() as sink:
        for latency in LATENCIES:
            own, bare = (1e3 * _delays(sink, player, banks, latency) for player in ("akpy", "bare"))
            name = f"latency={latency}"
            yield Figure(f"{name}: the median of {POSTS}", float(np.median(own)), "ms")
            yield Figure(f"{name}: the longest", own.max(), "ms")
            yield Figure(f"{name}: a bare callback's median", float(np.median(bare)), "ms")
            added, block = float(np.median(own) - np.median(bare)), round(1e3 * BLOCK / RATE, 1)
            yield Figure(f"{name}: what akpy adds", added, "ms", at_most=block)


def _delays(sink: Sink, player: str, banks: Path, latency: float) -> NDArray[np.float64]:
    """The game has a process of its own, in which the sink is the default device. They share the clock."""
    command = [sys.executable, "-m", __name__, player, str(banks), str(latency)]
    arrivals = [0.0]
    with (
        sink.listening() as read,
        subprocess.Popen(command, env=os.environ | sink.environment, stdout=subprocess.PIPE) as game,
    ):
        while game.poll() is None:
            if any(read()) and (now := time.monotonic()) > arrivals[-1] + _GAP_SECONDS / 4:
                arrivals.append(now)
        updates = [float(line) for line in game.communicate()[0].split()]
    if not len(updates) == len(arrivals) - 1 == POSTS:
        raise RuntimeError(f"{len(updates)} ticks were posted, and {len(arrivals) - 1} were heard")
    return np.array([arrival - update for update, arrival in zip(updates, arrivals[1:], strict=True)])


def _send_ticks(tick: Callable[[], object]) -> None:
    time.sleep(2)  # for the sound server to settle on its buffer
    for _ in range(POSTS):
        sent = time.monotonic()
        tick()
        # At random, so that the ticks fall anywhere in a block.
        time.sleep(_GAP_SECONDS * random.uniform(1, 1.2))
        print(sent)


def _play_with_akpy(banks: str, latency: float) -> None:
    def tick() -> None:
        engine.post_event("tick")
        engine.update()

    with akpy.Engine(banks, latency=latency, block_size=BLOCK) as engine:
        engine.load_bank("main")
        _send_ticks(tick)


def _play_bare(latency: float) -> None:
    import sounddevice

    waiting: list[float] = []

    def fill(block: NDArray[np.float32], *_: Any) -> None:
        block[:] = waiting.pop() if waiting else 0.0

    with sounddevice.OutputStream(RATE, BLOCK, channels=2, latency=latency, callback=fill):
        _send_ticks(lambda: waiting.append(0.3))


if __name__ == "__main__":
    if sys.argv[1] == "akpy":
        _play_with_akpy(sys.argv[2], float(sys.argv[3]))
    else:
        _play_bare(float(sys.argv[3]))
