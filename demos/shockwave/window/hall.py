"""The distance: a hall too large to see the end of, and in it the machine that makes the blast."""

import math
import random

import numpy as np
import pygame

from ...window.camera import HEIGHT, HORIZON, PIXELS_PER_METRE, SIZE, WIDTH, Camera
from ...window.paint import grid, surface_of

#: The pixel of the machine's mouth, which is too far off to move.
SOURCE = 700, 250

_HAZE, _NIGHT = np.array([128.0, 136.0, 142.0]), np.array([20.0, 23.0, 28.0])
_LIGHT = np.array([1.0, 0.93, 0.8])

#: From far to near: how fast a row of piers passes, and the pixels from one to the next.
_ROWS = ((0.07, 170), (0.17, 330), (0.36, 690))

#: The seconds from the blast until its front has left the picture.
_FRONT_SECONDS = 0.4


class Hall:
    def __init__(self) -> None:
        x, y = grid()
        distance = np.hypot(x * WIDTH - SOURCE[0], y * HEIGHT - SOURCE[1])
        self._air = surface_of(_HAZE * (0.5 + 0.6 * np.exp(-((distance / 430) ** 2))))
        self._air.blit(_machine())
        self._lit = surface_of(_LIGHT * (210 * np.exp(-distance / 45) + 95 * np.exp(-distance / 330)))
        self._lit.blit(self._air, special_flags=pygame.BLEND_RGB_ADD)
        self._rows = [(nearness, _bay(nearness, width)) for nearness, width in _ROWS]
        chance = random.Random(1)
        self._motes = [(chance.uniform(0, math.tau), chance.uniform(90, 720)) for _ in range(150)]

    def draw(self, screen: pygame.Surface, camera: Camera, charge: float, since: float) -> None:
        """`charge` rises from 0 to 1 through the swell, and `since` is the seconds since the blast."""
        screen.blit(self._air)
        self._lit.set_alpha(round(255 * max(0.12 + 0.88 * charge**2, math.exp(-since / 0.5))))
        screen.blit(self._lit)
        for nearness, bay in self._rows:
            shift = round(camera.centre.real * nearness * PIXELS_PER_METRE) % bay.width
            screen.fblits((bay, (x, 0)) for x in range(-shift, WIDTH, bay.width))
        self._draw_dust(screen, charge, since)
        if since < _FRONT_SECONDS:
            _draw_front(screen, since / _FRONT_SECONDS)

    def _draw_dust(self, screen: pygame.Surface, charge: float, since: float) -> None:
        """The swell draws it in, and the blast throws it out."""
        thrown = math.exp(-since / 0.25)
        reach, streak = 1 - 0.45 * max(charge**2, thrown), 0.003 + 0.03 * charge**3 + 0.25 * thrown
        for angle, radius in self._motes:
            way = pygame.Vector2(radius * reach, 0).rotate_rad(angle)
            pygame.draw.aaline(screen, (176, 178, 174), way + SOURCE, way * (1 + streak) + SOURCE)


def _draw_front(screen: pygame.Surface, share: float) -> None:
    """A ring of light that is sharp outside and trails off inside."""
    ring, radius = pygame.Surface(SIZE), 120 + 800 * share**0.8
    for step in range(24):
        colour = (_LIGHT * 130 * (1 - share**2) * 0.86**step).astype(int).tolist()
        pygame.draw.circle(ring, colour, SOURCE, radius * (1 - step / 70), math.ceil(radius / 70) + 1)
    screen.blit(ring, special_flags=pygame.BLEND_RGB_ADD)


def _machine() -> pygame.Surface:
    picture, steel = pygame.Surface(SIZE, pygame.SRCALPHA), (104, 111, 117)
    picture.fill((*steel, 0))
    x, y = SOURCE
    pygame.draw.polygon(picture, steel, [(x - 50, y + 90), (x + 50, y + 90), (x + 130, 440), (x - 130, 440)])
    for radius, width in ((120, 20), (78, 8), (42, 10)):
        pygame.draw.circle(picture, steel, SOURCE, radius, width)
    for spoke in range(12):
        way = pygame.Vector2(1, 0).rotate(30 * spoke + 15)
        pygame.draw.line(picture, steel, 40 * way + SOURCE, 134 * way + SOURCE, 7)
    return pygame.transform.box_blur(picture, 2)


def _bay(nearness: float, width: int) -> pygame.Surface:
    """One pier, and the truss that leads to the next."""
    mask, girth = pygame.Surface((width, HEIGHT)), round(6 + 130 * nearness)
    top, depth, floor = round(120 - 330 * nearness), round(10 + 110 * nearness), HORIZON - 70 + 190 * nearness
    mask.fill("white", (width // 2 - girth // 2, 0, girth, HEIGHT))
    mask.fill("white", (0, floor, width, HEIGHT))
    for y in (top, top + depth):
        mask.fill("white", (0, y, width, 2 + girth // 8))
    zigzag = [(width * step / 10, top + depth * (step % 2)) for step in range(11)]
    pygame.draw.lines(mask, "white", False, zigzag, 1 + girth // 12)
    bay = pygame.Surface(mask.size, pygame.SRCALPHA)
    mist = 0.4 * np.exp(-(((grid(bay.size)[1] * HEIGHT - floor) / 130) ** 2))
    pygame.surfarray.pixels3d(bay)[:] = 0.8 * _HAZE + (_NIGHT - _HAZE) * (0.1 + 1.3 * nearness) * (1 - mist)
    alpha = pygame.surfarray.array_red(pygame.transform.box_blur(mask, 1))
    pygame.surfarray.pixels_alpha(bay)[:] = alpha * min(0.4 + 2.5 * nearness, 1)
    return bay.convert_alpha()
