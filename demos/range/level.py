"""The ground plan, and the ray cast that MADDER is given. A point is x + zj in metres, and north is 1j."""

import math
from typing import NamedTuple

Vector = tuple[float, float, float]

#: One colour for each material, in the plot and the window.
MATERIALS = {
    "fence": "#7ccb9b",
    "glass": "#4fc3dd",
    "metal": "#ee6a5b",
    "wood": "#f0c36a",
    "concrete": "#aab2bd",
}


class Area(NamedTuple):
    west: float
    south: float
    east: float
    north: float

    def holds(self, point: complex, margin: float = 0.0) -> bool:
        is_across = self.west - margin <= point.real <= self.east + margin
        return is_across and self.south - margin <= point.imag <= self.north + margin

    def distance_along(self, origin: complex, direction: complex) -> float:
        """Return how far a ray goes before it enters, which is infinite if it never does."""
        enters, leaves = 0.0, math.inf
        for at, way, low, high in (
            (origin.real, direction.real, self.west, self.east),
            (origin.imag, direction.imag, self.south, self.north),
        ):
            if way:
                first, second = sorted(((low - at) / way, (high - at) / way))
                enters, leaves = max(enters, first), min(leaves, second)
            elif not low <= at <= high:
                return math.inf
        return enters if enters <= leaves else math.inf


class Solid(NamedTuple):
    area: Area
    material: str


GROUNDS = Area(-22, -15, 22, 72)
PAVING = Area(-4.5, 37.5, 9, 63.5)
ROOM = Area(-2, 54, 7, 62)

SOLIDS = (
    Solid(Area(4, 19, 4.5, 30), "concrete"),
    # The yard.
    Solid(Area(-3.15, 39, -3, 47), "fence"),
    Solid(Area(3.5, 39.5, 7.5, 46.5), "glass"),
    Solid(Area(-2, 38.8, 1, 40), "wood"),
    Solid(Area(-3.6, 47, 1.5, 49.4), "metal"),
    # The room, with a doorway to the south.
    Solid(Area(-2.4, 53.6, 1.5, 54), "concrete"),
    Solid(Area(3.3, 53.6, 7.4, 54), "concrete"),
    Solid(Area(-2.4, 54, -2, 62), "concrete"),
    Solid(Area(7, 54, 7.4, 62), "concrete"),
    Solid(Area(-2.4, 62, 7.4, 62.4), "concrete"),
)

START, COMRADE = 0j, -13 + 9j
PERCHES = (8 + 7j, -7 + 14j, 10 + 15j)

#: Where the script fires.
OFF_THE_WALL, BY_THE_WALL, YARD, INDOORS = -4 + 23j, 2.2 + 26j, 43j, 2.4 + 57.5j


def cast_ray(origin: Vector, direction: Vector, reach: float) -> tuple[float, str] | None:
    start, way = complex(origin[0], origin[2]), complex(direction[0], direction[2])
    distance, material = min((solid.area.distance_along(start, way), solid.material) for solid in SOLIDS)
    return (distance, material) if distance <= reach else None


def is_free(point: complex, radius: float) -> bool:
    return GROUNDS.holds(point, -radius) and not any(solid.area.holds(point, radius) for solid in SOLIDS)


def in_space(point: complex) -> Vector:
    return point.real, 0.0, point.imag
