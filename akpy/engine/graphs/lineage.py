"""Bounds what descends from one post of the game, as graphs post events that play more graphs."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from attrs import Factory, define

from akpy.engine.picking import mix

if TYPE_CHECKING:
    from akpy.engine.instances import Instance

MOST_MEMBERS = 128
MOST_POSTS_A_SECOND = 100

#: A chain of posts is cut after this many, if each follows the one before within so many seconds.
MOST_GENERATIONS = 32
_HASTY_SECONDS = 0.1


@define
class Family:
    seed: int
    last_frame: int
    credit: float = MOST_POSTS_A_SECOND
    posts: int = 0
    members: list[Instance] = Factory(list)


class Lineage(NamedTuple):
    family: Family
    playing_id: int
    born: int
    generation: int

    @classmethod
    def founded_by(cls, playing_id: int, frame: int) -> Lineage:
        return cls(Family(playing_id, frame), playing_id, frame, 0)

    def child_at(self, frame: int, sample_rate: float) -> Lineage | None:
        """Return the lineage of a post at `frame`, or None if that is one too many."""
        family = self.family
        family.members = [member for member in family.members if not member.done]
        earned = max(frame - family.last_frame, 0) / sample_rate * MOST_POSTS_A_SECOND
        family.credit = min(family.credit + earned, MOST_POSTS_A_SECOND)
        family.last_frame = max(frame, family.last_frame)
        generation = self.generation + 1 if frame - self.born < _HASTY_SECONDS * sample_rate else 0
        if family.credit < 1 or len(family.members) >= MOST_MEMBERS or generation > MOST_GENERATIONS:
            return None
        family.credit -= 1
        family.posts += 1
        # Not the game's next ID, or the timing of threads would change the game's random draws.
        return Lineage(family, ~(mix(family.seed, family.posts) >> 1), frame, generation)
