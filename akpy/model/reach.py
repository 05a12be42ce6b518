"""Follows the references between named things."""

from collections.abc import Callable, Iterable


def reach(names: Iterable[str], referred_to: Callable[[str], Iterable[str]]) -> tuple[str, ...]:
    """Return `names`, and after them the others that they refer to, however indirectly."""
    found = list(names)
    seen = set(found)
    for name in found:
        for other in referred_to(name):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return tuple(found)
