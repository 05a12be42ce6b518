"""What a voice costs through the public `render`, from a few dozen of them to thousands."""

import contextlib
from collections.abc import Iterator

from benchmarks.figures import Figure
from benchmarks.loops import COST, VOICES, Loops, costs
from benchmarks.mixing import CASES

COUNTS = (64, 256, 1024, 4096)


def measure() -> Iterator[Figure]:
    for name, is_pitched, is_filtered, _ in CASES:
        with contextlib.ExitStack() as stack:
            players = [(stack.enter_context(Loops(n, is_pitched, is_filtered).playing()), n) for n in COUNTS]
            by_count = dict(zip(COUNTS, costs(players), strict=True))
        for count, cost in by_count.items():
            yield Figure(f"{name}: {count:,} voices", cost, COST)
        spread = max(by_count.values()) / by_count[VOICES]
        yield Figure(f"{name}: the dearest", spread, f"times that at {VOICES}", at_most=1.5)
