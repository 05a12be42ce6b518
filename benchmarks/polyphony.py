"""What a voice costs through the public `render`, from a few dozen of them to thousands."""

import contextlib
from collections.abc import Iterator

from benchmarks.figures import Figure
from benchmarks.loops import BLOCK, COST, Loops, costs
from benchmarks.mixing import CASES

COUNTS = (64, 256, 1024, 4096)


def measure() -> Iterator[Figure]:
    for name, is_pitched, is_filtered, _ in CASES:
        with contextlib.ExitStack() as stack:
            players = [
                (stack.enter_context(Loops(n, is_pitched, is_filtered).playing()), n) for n in (1, *COUNTS)
            ]
            first, *means = costs(players)
        yield Figure(f"{name}: a call with one voice", first * BLOCK / 1e3, "µs")
        for count, mean in zip(COUNTS, means, strict=True):
            yield Figure(f"{name}: {count:,} voices", mean, COST)
        # The first voice bears the cost of the call itself, which would flatter the large counts.
        further = [(count * mean - first) / (count - 1) for count, mean in zip(COUNTS, means, strict=True)]
        spread = max(further) / min(further)
        yield Figure(f"{name}: a further voice at its dearest", spread, "times its cheapest", at_most=1.5)
