"""The picture of what never changes: grass, bushes and paving."""

import cmath

import numpy as np
import pygame

from .. import level

PIXELS_PER_METRE = 24

GRASS, PAVING = "#19211c", "#22262b"
_TUFT, _LEAVES, _JOINT, _FLOOR = "#27342b", "#212e26", "#1c2024", "#2b3037"


def pixel(point: complex) -> pygame.Vector2:
    """Count from the north-west corner of the grounds."""
    offset = (point - complex(level.GROUNDS.west, level.GROUNDS.north)) * PIXELS_PER_METRE
    return pygame.Vector2(round(offset.real), round(-offset.imag))


def rectangle(area: level.Area) -> pygame.Rect:
    corner = pixel(complex(area.west, area.north))
    return pygame.Rect(corner, pixel(complex(area.east, area.south)) - corner)


def paint_ground() -> pygame.Surface:
    ground, paving = pygame.Surface(rectangle(level.GROUNDS).size), rectangle(level.PAVING)
    ground.fill(GRASS)
    for x, y in np.random.default_rng(0).integers(0, ground.size, (900, 2)).tolist():
        pygame.draw.lines(ground, _TUFT, False, [(x - 3, y - 4), (x, y), (x + 2, y - 6)])
    for perch in level.PERCHES:
        for leaf in range(5):
            pygame.draw.aacircle(ground, _LEAVES, pixel(perch + cmath.rect(0.6, 1.3 * leaf)), 17)
    ground.fill(PAVING, paving)
    for x in range(paving.left, paving.right, 54):
        ground.fill(_JOINT, (x, paving.top, 1, paving.height))
    for y in range(paving.top, paving.bottom, 52):
        ground.fill(_JOINT, (paving.left, y, paving.width, 1))
    ground.fill(_FLOOR, rectangle(level.ROOM))
    return ground
