"""MADDER: finds the surfaces round the listener with the game's own rays, for graphs to make them sound."""

import math
from collections.abc import Callable
from typing import NamedTuple

from akpy.engine import arguments
from akpy.engine.emitters import Vector
from akpy.engine.engine import Engine
from akpy.engine.graphs.surroundings import QUADRANTS, Wall
from akpy.model.errors import AkError

CastRay = Callable[[Vector, Vector, float], tuple[float, str] | None]

#: The directions in each quadrant. An odd number has one along each axis, and none on a border.
_SWEEP = 9
_DIRECTIONS = len(QUADRANTS) * _SWEEP

_REACH_METRES = 30.0

#: For each `axes`: the game's direction that is ahead at the start, and the one that leads to a ceiling.
_AHEAD_AND_UP: dict[str, tuple[Vector, Vector | None]] = {
    "y_up": ((0.0, 0.0, 1.0), (0.0, 1.0, 0.0)),
    "z_up": ((0.0, 1.0, 0.0), (0.0, 0.0, 1.0)),
    "screen": ((0.0, -1.0, 0.0), None),
}


class Ray(NamedTuple):
    """In the game's axes and units. One that hit nothing has its full length, and no material."""

    origin: Vector
    direction: Vector
    distance: float
    material: str | None

    @property
    def end(self) -> Vector:
        x, y, z = (at + self.distance * way for at, way in zip(self.origin, self.direction, strict=True))
        return x, y, z


class Madder:
    """Sweeps `cast_ray(origin, direction, max_distance)` round the listener. An engine needs only one.

    The function returns the distance and the material's name of what it hits, or None.
    """

    def __init__(
        self,
        engine: Engine,
        cast_ray: CastRay,
        *,
        max_distance: float | None = None,
        rays_per_update: int = 4,
    ) -> None:
        if not isinstance(engine, Engine):
            raise AkError(f"engine must be an akpy.Engine, not {engine!r}")
        if not callable(cast_ray):
            raise AkError(f"cast_ray must be a function of origin, direction and distance, not {cast_ray!r}")
        reach = _REACH_METRES * engine.units_per_metre if max_distance is None else max_distance
        self._reach = arguments.number(reach, "max_distance", 1e-9, 1e12)
        self._rays_per_update = arguments.whole_number(rays_per_update, "rays_per_update", 1, _DIRECTIONS)
        self._engine, self._cast_ray = engine, cast_ray
        self._ahead, self._up = _AHEAD_AND_UP[engine._core.director.space.axes]
        #: While it is false, no ray is cast and graphs find an open field.
        self.enabled = True
        #: What the game says of whether the listener is indoors. With None, a ray upwards decides.
        self.inside: bool | None = None
        self._turn = 0
        self._swept: dict[int, Ray] = {}
        self._upwards: Ray | None = None
        self._walls: dict[str, Wall] = {}

    @property
    def rays(self) -> list[Ray]:
        """The latest ray in each direction."""
        return [*self._swept.values(), *([self._upwards] if self._upwards else [])]

    @property
    def walls(self) -> dict[str, Wall]:
        """The closest hits: `nearest`, `front`, `right`, `back` and `left`. An open side is left out."""
        return dict(self._walls)

    @property
    def is_inside(self) -> bool:
        """What graphs are told: `inside`, or else whether the last ray upwards hit."""
        if self.inside is not None:
            return bool(self.inside)
        return self._upwards is not None and self._upwards.material is not None

    def update(self) -> None:
        """Cast the next rays. Call it once in a game frame, after moving the listener."""
        core, origin = self._engine._core, self._engine.listener.position
        core.check_open()
        if self.enabled:
            for _ in range(self._rays_per_update):
                self._sweep(origin)
        else:
            self._turn, self._swept, self._upwards = 0, {}, None
        self._walls = self._nearest_walls(origin)
        metres = 1 / self._engine.units_per_metre
        walls = {side: wall._replace(distance=wall.distance * metres) for side, wall in self._walls.items()}
        core.send(core.director.stage.graphs.surroundings.set, walls, self.is_inside)

    def _sweep(self, origin: Vector) -> None:
        """Cast one ray. The quadrants take turns, so that each has a sweep of its own."""
        step, quadrant = divmod(self._turn, len(QUADRANTS))
        if self._turn == 0:
            self._upwards = self._cast(origin, self._up) if self._up and self.inside is None else None
        angle = math.tau * (quadrant * _SWEEP + step - _SWEEP // 2) / _DIRECTIONS
        right, ahead = round(math.sin(angle), 15), round(math.cos(angle), 15)
        self._swept[self._turn] = self._cast(origin, (right, ahead * self._ahead[1], ahead * self._ahead[2]))
        self._turn = (self._turn + 1) % _DIRECTIONS

    def _cast(self, origin: Vector, direction: Vector) -> Ray:
        call = f"the ray cast from {origin} along {direction}"
        try:
            hit = self._cast_ray(origin, direction, self._reach)
        except Exception as error:
            raise AkError(f"{call} raised {error!r}") from error
        if hit is None:
            return Ray(origin, direction, self._reach, None)
        if not (isinstance(hit, tuple | list) and len(hit) == 2 and isinstance(hit[1], str) and hit[1]):
            raise AkError(f"{call} returned {hit!r}; return (distance, material name), or None for a miss")
        distance = arguments.number(hit[0], f"the distance of {call}", 0)
        return Ray(origin, direction, min(distance, self._reach), hit[1] if distance <= self._reach else None)

    def _nearest_walls(self, origin: Vector) -> dict[str, Wall]:
        """Hits are kept as points of the world, so that they hold while the listener walks and turns."""
        walls: dict[str, Wall] = {}
        heading = self._heading()
        for ray in self._swept.values():
            if ray.material is None:
                continue
            offset = [end - at for end, at in zip(ray.end, origin, strict=True)]
            distance = math.hypot(*offset)
            x, y, z = offset if distance else ray.direction
            bearing = math.degrees(math.atan2(x, y * self._ahead[1] + z * self._ahead[2]))
            angle = math.remainder(bearing - heading, 360)
            for side in ("nearest", QUADRANTS[round(angle / 90) % len(QUADRANTS)]):
                if distance <= (walls[side].distance if side in walls else self._reach):
                    walls[side] = Wall(distance, angle, ray.material)
        return walls

    def _heading(self) -> float:
        """Return the degrees by which the listener has turned to the right."""
        listener, ahead = self._engine.listener, 2 if self._up else 1
        front, right = listener._ahead, listener._right
        if math.hypot(front[0], front[ahead]) > 1e-6:
            return math.degrees(math.atan2(front[0], front[ahead]))
        return math.degrees(math.atan2(-right[ahead], right[0]))
