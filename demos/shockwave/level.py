"""The bridge, seen from the side. Lengths are metres. The blast comes from behind it, out of the depth."""

from typing import NamedTuple


class Cover(NamedTuple):
    """A steel plate between the bridge and the blast. Its name is that of its savepoint."""

    name: str
    x: float


COVERS = (Cover("first", 0.0), Cover("second", 14.0), Cover("third", 29.0), Cover("fourth", 49.0))
COVER_WIDTH = 2.4

START, DOOR, WAY_OUT, END = -1.2, 55.0, 68.0, 70.0

#: Just inside the door.
SAFETY = DOOR + 0.6


def cover_at(x: float) -> Cover | None:
    return next((cover for cover in COVERS if abs(x - cover.x) <= COVER_WIDTH / 2), None)
