"""Two hours of seeded random play, offline, over every feature: does anything grow, leak or go wrong?

`AKPY_ENDURANCE_MINUTES` and `AKPY_ENDURANCE_SEED` choose another run.
"""

import contextlib
import gc
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.endurance.run import EDITIONS, FEATURES, Run
from benchmarks.figures import Figure
from benchmarks.remains import footprint, open_files, threads
from benchmarks.sink import wait_until

ROUNDS, WARM_UP_ROUNDS = 12, 3

_LINGERING_SECONDS = 7


def measure() -> Iterator[Figure]:
    if sys.platform != "linux":
        print("  skipped, as it reads a process's memory from /proc")
        return
    minutes = float(os.environ.get("AKPY_ENDURANCE_MINUTES", 120))
    yield from endure(60 * minutes, int(os.environ.get("AKPY_ENDURANCE_SEED", 1)))


def endure(
    seconds: float, seed: int, rounds: int = ROUNDS, warm_up: int = WARM_UP_ROUNDS, editions: int = EDITIONS
) -> Iterator[Figure]:
    """Each round ends in the same state, so the footprints after two of them can be compared."""
    old_threads, old_files = threads(), open_files()
    with tempfile.TemporaryDirectory() as folder:
        run, footprints = Run(Path(folder), seed), []
        for number in range(1, rounds + 1):
            run.play_round(seconds * number / rounds, editions)
            footprints.append(footprint())
        run.finish()
    counts, faults, played = run.counts, run.faults, run.seconds
    del run
    # A watcher's threads, and the keeper of mapped banks, end by themselves a little later.
    with contextlib.suppress(TimeoutError):
        wait_until(lambda: threads() <= old_threads, "the threads to end", _LINGERING_SECONDS)
    gc.collect()
    warm, last = footprints[warm_up - 1], footprints[-1]

    yield Figure("audio from each of the two engines", played / 60, "minutes")
    yield Figure("posts", counts["posts"], "")
    yield Figure("memory after the warm-up", warm.resident_bytes / 1e6, "MB")
    yield Figure(
        "growth from there: memory", (last.resident_bytes - warm.resident_bytes) / 1e6, "MB", at_most=5
    )
    yield Figure("growth from there: Python objects", last.objects - warm.objects, "", at_most=2000)
    faults["left: threads"] = len(threads() - old_threads)
    faults["left: open files"] = len(open_files() - old_files)
    for name, count in faults.items():
        yield Figure(name, count, "", at_most=0)
    for name in FEATURES:
        yield Figure(name, counts[name], "", at_least=1)
