"""Random draws, and the picks of random and sequence containers.

A draw is a hash of where and when it is made, so no order of threads can change it. A history is
an immutable value, so a pick that is cancelled can put the old one back.
"""

import bisect
import functools
import itertools
import math
from collections.abc import Sequence

from attrs import define

from akpy.model.objects import FOREVER, Continuous, RandomContainer, SequenceContainer

_MASK = (1 << 64) - 1


def mix(seed: int, number: int) -> int:
    """Hash two integers to 64 bits, with the finaliser of SplitMix64."""
    x = (seed + (number + 1) * 0x9E3779B97F4A7C15) & _MASK
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    x = (x ^ x >> 27) * 0x94D049BB133111EB & _MASK
    return x ^ x >> 31


def draw(seed: int, salt: int, count: int) -> float:
    """Return a number from 0 up to 1. `salt` names the object and the purpose."""
    return (mix(seed ^ salt, count) >> 11) * 2.0**-53


@define
class History:
    """Never changed. It is not frozen only because that would slow each pick."""

    position: int = 0  # of a sequence: the picks so far
    recent: tuple[int, ...] = ()  # of a random container: the picks to avoid
    pool: tuple[int, ...] = ()  # of a shuffled one: the children that are left


def pick_at_random(container: RandomContainer, history: History, share: float) -> tuple[int, History]:
    """Return the index of the child that `share`, from 0 up to 1, falls on, and the new history."""
    weights, avoided = container.weights, container.avoid_repeat
    count = len(weights)
    candidates = _candidates(count, history.recent, history.pool)
    if weights.count(weights[0]) == count:
        choice = candidates[math.floor(share * len(candidates))]
    else:
        sums = list(itertools.accumulate([weights[index] for index in candidates]))
        choice = candidates[min(bisect.bisect_right(sums, share * sums[-1]), len(sums) - 1)]
    if avoided >= count:
        avoided = count - 1
    recent = (*history.recent, choice)[-avoided:] if avoided > 1 else (choice,) * avoided
    if not container.shuffle:
        return choice, History(0, recent)
    rest = list(history.pool or range(count))
    rest.remove(choice)
    return choice, History(0, recent, tuple(rest))


@functools.lru_cache(maxsize=512)
def _candidates(count: int, recent: tuple[int, ...], pool: tuple[int, ...]) -> Sequence[int]:
    left = pool or range(count)
    return tuple(itertools.filterfalse(recent.__contains__, left)) or left


def pick_in_sequence(container: SequenceContainer, history: History) -> tuple[int, History]:
    count = len(container.children)
    if container.ping_pong and count > 1:
        index = count - 1 - abs(history.position % (2 * count - 2) - (count - 1))
    else:
        index = history.position % count
    return index, History(history.position + 1)


def picks_in_one_play(
    container: RandomContainer | SequenceContainer, continuous: Continuous, history: History
) -> float:
    """Return how many items a continuous container plays, starting from `history`."""
    count = len(container.children)
    if continuous.loop == FOREVER:
        return math.inf
    if isinstance(container, RandomContainer):
        return count * continuous.loop
    if container.ping_pong and count > 1:
        # Each pass goes the other way, and the item at the turn plays once.
        first_pass = count - 1 - (history.position - 1) % (count - 1) if history.position else count
        return first_pass + (count - 1) * (continuous.loop - 1)
    return count * continuous.loop - history.position % count
