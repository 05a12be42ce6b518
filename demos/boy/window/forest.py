"""The distance: sky, light, and rows of trees that fade into the fog."""

import cmath
import math
import random

import numpy as np
import pygame

from ...window.camera import HEIGHT, HORIZON, PIXELS_PER_METRE, Camera
from ...window.paint import grid, surface_of

_FOG = np.array([150.0, 160.0, 167.0])
_NIGHT = np.array([24.0, 28.0, 33.0])

#: A row of trees repeats after this many pixels, and has this many to spare as the camera goes down.
_TILE, _SPARE = 1700, 170

#: From far to near: how fast a row passes, its trees, and its blur in pixels.
_ROWS = ((0.12, 30, 3), (0.25, 17, 2), (0.42, 9, 1), (0.62, 4, 1))


class Forest:
    def __init__(self) -> None:
        chance = random.Random(4)
        self._sky = _sky()
        self._rows = [(nearness, _row(nearness, trees, blur, chance)) for nearness, trees, blur in _ROWS]
        self._shafts = _shafts()

    def draw(self, screen: pygame.Surface, camera: Camera) -> None:
        screen.blit(self._sky)
        for nearness, row in self._rows:
            shift = camera.centre * nearness * PIXELS_PER_METRE
            x, y = -(round(shift.real) % _TILE), min(max(round(shift.imag), -_SPARE), 0)
            screen.blit(row, (x, y))
            screen.blit(row, (x + _TILE, y))
        screen.blit(self._shafts, special_flags=pygame.BLEND_RGB_ADD)


def _sky() -> pygame.Surface:
    x, y = grid()
    glow = np.exp(-(((x - 0.62) / 0.42) ** 2) - ((y - 0.3) / 0.55) ** 2)
    return surface_of(_FOG * (0.66 + 0.62 * glow))


def _shafts() -> pygame.Surface:
    x, y = grid()
    slant = x + 0.33 * y
    shafts = ((0.6, 0.035, 20), (0.7, 0.014, 14), (0.79, 0.05, 22), (0.92, 0.02, 10))
    light = np.sum([power * np.exp(-(((slant - at) / width) ** 2)) for at, width, power in shafts], axis=0)
    return surface_of(light * np.clip(1.15 - 1.3 * y, 0, 1) * np.array([1.0, 1.0, 0.94]))


def _row(nearness: float, trees: int, blur: int, chance: random.Random) -> pygame.Surface:
    height, ground = HEIGHT + _SPARE, HORIZON - 95 * (0.75 - nearness)
    # Drawn as a mask, with a margin on both sides so that the blur leaves no seam.
    mask = pygame.Surface((_TILE + 40, height))
    for index in range(trees):
        x, seed = (index + chance.uniform(0.1, 0.9)) * _TILE / trees, chance.random()
        for lap in (-_TILE, 0, _TILE):
            _tree(mask, complex(x + lap, ground + 25), 4 + 46 * nearness, random.Random(seed))
    swell = chance.uniform(0, math.tau)
    turns = [(x, math.tau * x / _TILE + swell) for x in range(0, _TILE + 41, 10)]
    hills = [(x, ground + 9 * math.sin(2 * turn) + 4 * math.sin(7 * turn)) for x, turn in turns]
    pygame.draw.polygon(mask, "white", [*hills, (_TILE + 40, height), (0, height)])

    row = pygame.Surface((_TILE, height), pygame.SRCALPHA)
    y = grid(row.size)[1] * height
    mist = 0.42 * np.exp(-(((y - ground - 15) / 120) ** 2))
    pygame.surfarray.pixels3d(row)[:] = _FOG + (_NIGHT - _FOG) * (0.16 + 1.15 * nearness) * (1 - mist)
    pygame.surfarray.pixels_alpha(row)[:] = pygame.surfarray.array_red(pygame.transform.box_blur(mask, blur))[
        20:-20
    ]
    return row.convert_alpha()


def _tree(mask: pygame.Surface, foot: complex, girth: float, chance: random.Random) -> None:
    girth *= chance.uniform(0.6, 1.15)
    trunk = cmath.rect(foot.imag + 20, -math.pi / 2 + chance.gauss(0, 0.025))
    _taper(mask, foot, girth, foot + trunk, 0.6 * girth)
    _taper(mask, foot, 1.7 * girth, foot + 0.13 * trunk, 0.85 * girth)
    for _ in range(chance.randint(5, 9)):
        angle = -math.pi / 2 + chance.choice((-1, 1)) * chance.uniform(0.8, 1.45)
        bough = cmath.rect(chance.uniform(10, 22) + 1.1 * girth, angle)
        _branch(mask, foot + chance.uniform(0.42, 1) * trunk, bough, 0.2 * girth, chance)


def _branch(mask: pygame.Surface, root: complex, bough: complex, girth: float, chance: random.Random) -> None:
    _taper(mask, root, girth, root + bough, 0.62 * girth)
    if girth > 1:
        for turn in chance.sample((-0.55, -0.15, 0.2, 0.5), chance.randint(1, 2)):
            _branch(mask, root + bough, bough * cmath.rect(0.75, turn), 0.62 * girth, chance)


def _taper(mask: pygame.Surface, start: complex, width: float, end: complex, end_width: float) -> None:
    across = 0.5j * (end - start) / abs(end - start)
    corners = (
        start + across * width,
        end + across * end_width,
        end - across * end_width,
        start - across * width,
    )
    pygame.draw.polygon(mask, "white", [(corner.real, corner.imag) for corner in corners])
