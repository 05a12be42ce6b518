"""Puts things after what they depend on."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T", bound=Hashable)
W = TypeVar("W")


def in_order(
    things: Iterable[T], needs: Callable[[T], Iterable[tuple[T, W]]], on_cycle: Callable[[list[T], W], None]
) -> list[T]:
    """`needs` gives each dependency with the way to it. A way that closes a cycle goes to `on_cycle`.

    It walks with a stack of its own, since a chain can be longer than Python's.
    """
    done: dict[T, None] = {}
    for root in things:
        path = {} if root in done else {root: iter(needs(root))}
        while path:
            last = next(reversed(path))
            step = next(path[last], None)
            if step is None:
                del path[last]
                done[last] = None
            elif step[0] in path:
                trail = list(path)
                on_cycle(trail[trail.index(step[0]) :], step[1])
            elif step[0] not in done:
                path[step[0]] = iter(needs(step[0]))
    return list(done)
