"""A world of flat walls, for MADDER's rays."""

import numpy as np

#: For each `axes`: right, ahead and up.
BASES = {
    "y_up": ((1, 0, 0), (0, 0, 1), (0, 1, 0)),
    "z_up": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "screen": ((1, 0, 0), (0, -1, 0), (0, 0, -1)),
}


def caster(axes="y_up", **walls):
    """Return a ray cast for walls given as `side=(distance from the origin, material)`."""
    right, ahead, up = map(np.array, BASES[axes])
    normals = {"front": ahead, "right": right, "back": -ahead, "left": -right, "top": up}

    def cast(origin, direction, max_distance):
        hits = [
            ((distance - normals[side] @ origin) / approach, material)
            for side, (distance, material) in walls.items()
            if (approach := normals[side] @ direction) > 1e-9
        ]
        return min((hit for hit in hits if hit[0] <= max_distance), default=None)

    return cast


def sweep(madder):
    for _ in range(9):
        madder.update()
    return madder
