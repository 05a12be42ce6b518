"""What all audio objects have, and what containers of several kinds share."""

from collections.abc import Sequence

from attrs import frozen

from akpy.model.effects import Effect
from akpy.model.mixing import Comeback, Inaudible, Limit, Send
from akpy.model.properties import Properties, Range


@frozen(kw_only=True)
class BaseObject:
    key: str
    #: The container whose braces hold the declaration. An event that plays this object by name
    #: inherits from there; a container that uses it by name takes the parent's place.
    parent: str | None = None
    bus: str | None = None
    properties: Properties = Properties()
    dry_properties: Properties = Properties()  # only volume, with no random range; the sends do not get it
    initial_delay: Range = Range()
    limit: Limit | None = None
    ignores_parent_limits: bool = False  # those of the objects above, not of buses or the engine

    # Of these, the one nearest to the sound that is not None holds, as for `bus`.
    attenuation: str | None = None  # "" is none, which makes it 2D again
    sends: tuple[Send, ...] | None = None
    game_sends: bool | None = None  # whether it follows its game object's sends; by default not
    effects: tuple[Effect, ...] | None = None
    priority: int | None = None  # 0 to 100
    distance_priority: float | None = None  # added in full at the attenuation's greatest distance
    when_inaudible: Inaudible | None = None
    comeback: Comeback | None = None


@frozen
class Case:
    """`pattern` has the accepted values of each group; none listed is `any`."""

    pattern: tuple[tuple[str, ...], ...]
    child: str | None


def best_match(patterns: Sequence[tuple[tuple[str, ...], ...]], values: Sequence[str]) -> int | None:
    """Return the index of the matching pattern with the fewest `any`, the first among equals."""
    matches = [
        index
        for index, pattern in enumerate(patterns)
        if all(not wanted or value in wanted for wanted, value in zip(pattern, values, strict=True))
    ]
    return min(matches, key=lambda index: patterns[index].count(()), default=None)


def choose(cases: Sequence[Case], otherwise: str | None, values: Sequence[str]) -> str | None:
    index = best_match([case.pattern for case in cases], values)
    return otherwise if index is None else cases[index].child
