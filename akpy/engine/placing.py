"""The game's calls that say where things are."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from akpy.engine import arguments
from akpy.engine.core import Core
from akpy.engine.emitters import AHEAD, Crowd, Emitter
from akpy.mixer.space import Slot
from akpy.model.errors import AkError

#: Only open game objects have it, so that a crowd is checked at no cost.
_MEMBER = operator.attrgetter("_crowd_member")


class Placed:
    """What game objects and the listener share."""

    def __init__(self, core: Core, emitter: Emitter) -> None:
        self._core, self._emitter = core, emitter

    @property
    def position(self) -> tuple[float, float, float]:
        """What was last set, in the game's axes and units."""
        x, y, z = self._emitter.said.place
        return float(x), float(y), float(z)

    def _move(self, position: Sequence[float], front: NDArray[np.float64] | None) -> None:
        core, emitter = self._core, self._emitter
        place = arguments.position(position)
        core.send(core.director.move, emitter, place)
        emitter.said.put_alone(place)
        if front is not None:
            core.send(core.director.turn, emitter, front)

    def _direction(self, vector: Sequence[float], what: str) -> NDArray[np.float64]:
        if isinstance(vector, int | float):
            cure = "give the coordinates as one argument, as in set_position((x, y))"
            raise AkError(f"{what} must be a direction, not {vector!r}; {cure}")
        return _directions(self._core, np.array([arguments.position(vector, what)]), what)[0]  # type: ignore[no-any-return]


class Listener(Placed):
    """Where the player hears from. It starts at 0, facing forward, and upright."""

    _ahead: Any = AHEAD
    _right: Any = (1.0, 0.0, 0.0)

    def set_position(
        self,
        position: Sequence[float],
        front: Sequence[float] | None = None,
        top: Sequence[float] | None = None,
    ) -> None:
        """Move the listener. Without `front` it faces as before, and with `front` alone it is upright."""
        if front is None and top is None:
            self._move(position, None)
            return
        ahead = np.array(self._ahead) if front is None else self._direction(front, "front")
        if top is None:
            # Upright if it can be. Looking straight up or down, it keeps its right.
            choices = np.cross((0.0, 1.0, 0.0), ahead), np.multiply(self._right, (1, 0, 1)), np.eye(3)[0]
            right = next(choice for choice in choices if np.linalg.norm(choice) > 1e-6)
        else:
            right = np.cross(self._direction(top, "top"), ahead)
            if np.linalg.norm(right) < 1e-6:
                raise AkError(f"top must not lie along front, as {top!r} does")
        right = right / np.linalg.norm(right)
        self._move(position, ahead)
        self._ahead, self._right = ahead, right
        values = dict(enumerate((*np.cross(ahead, right), *right), Slot.TOP))
        self._core.send(self._core.director.store, self._emitter, values)


def set_positions(
    core: Core, objects: Sequence[Placed], positions: ArrayLike, fronts: ArrayLike | None
) -> None:
    crowd = _crowd_of(core, objects)
    emitters = crowd.emitters
    places = arguments.rows(positions, len(emitters), "positions")
    turns = (
        None
        if fronts is None
        else _directions(core, arguments.rows(fronts, len(emitters), "fronts"), "a front")
    )
    core.send(core.director.move_all, crowd, core.director.space.rows_to_metres(places), turns)
    crowd.said.take(places)


def _crowd_of(core: Core, objects: Sequence[Placed]) -> Crowd:
    """A game moves the same few lists in every frame, so what was worked out for them is kept."""
    try:
        emitters = list(map(_MEMBER, objects))
        for crowd in list(core.crowds):
            if crowd.emitters == emitters and len(emitters) == len(objects):
                return crowd
        is_valid = len(emitters) == len(objects) and all(each._core is core for each in objects)
    except (AttributeError, TypeError):
        is_valid = False
    if not is_valid:
        raise AkError("objects must be a list of this engine's game objects, none of them closed")
    core.crowds.append(crowd := Crowd(emitters))
    return crowd


def _directions(core: Core, rows: NDArray[np.float64], what: str) -> NDArray[np.float64]:
    if not rows.any(axis=1).all():
        raise AkError(f"{what} must point somewhere, not be all zeros")
    return core.director.space.to_directions(rows)
