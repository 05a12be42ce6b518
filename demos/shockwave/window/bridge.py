"""The level itself, painted once: the deck and its rail, the plates, and the shelter."""

import numpy as np
import pygame

from ...window.camera import PIXELS_PER_METRE, Camera
from ...window.paint import grid, surface_of
from ..level import COVER_WIDTH, COVERS, DOOR, END, START, WAY_OUT

_LEFT, _RIGHT, _TOP, _BOTTOM = START - 9, END + 9, 5.2, -2.6
_BLACK, _STEEL, _DECK = (13, 15, 18), (30, 34, 39), (66, 71, 76)
_PLATE, _WARM = np.array([84.0, 91.0, 98.0]), np.array([112.0, 100.0, 84.0])
_PLATE_HEIGHT, _DOOR_HEIGHT, _WALL = 2.5, 2.4, 0.45

Colour = tuple[int, int, int]


class Bridge:
    def __init__(self) -> None:
        self._picture = pygame.Surface(_pixel(_RIGHT, _BOTTOM), pygame.SRCALPHA)
        self._paint_rail()
        for cover in COVERS:
            self._paint_plate(cover.x - COVER_WIDTH / 2)
        self._box(_STEEL, _LEFT, 0, START - _LEFT, _TOP)
        self._paint_shelter()
        self._box(_BLACK, _LEFT, _BOTTOM, _RIGHT - _LEFT, -_BOTTOM)
        self._box(_DECK, START, -0.16, DOOR - START, 0.16)
        for cover in COVERS:
            self._box(_STEEL, cover.x - COVER_WIDTH / 2, -0.16, COVER_WIDTH, 0.16)

    def draw(self, screen: pygame.Surface, camera: Camera, door_drop: float) -> None:
        """`door_drop` is 0 while the door is open, and 1 once it is shut."""
        screen.blit(self._picture, camera.pixel(complex(_LEFT, _TOP)))
        size = 0.8 * _WALL * PIXELS_PER_METRE, (0.15 + door_drop * (_DOOR_HEIGHT - 0.15)) * PIXELS_PER_METRE
        pygame.draw.rect(screen, _BLACK, (camera.pixel(complex(DOOR - 0.9 * _WALL, _DOOR_HEIGHT)), size))

    def _paint_rail(self) -> None:
        for height in (0.5, 1.0):
            self._box(_STEEL, START, height, DOOR - START, 0.035)
        for x in np.arange(START, DOOR, 1.5).tolist():
            self._box(_STEEL, x, 0, 0.05, 1.0)

    def _paint_plate(self, left: float) -> None:
        across, down = grid(_size(COVER_WIDTH, _PLATE_HEIGHT))
        streaks = np.interp(across, np.linspace(0, 1, 40), np.random.default_rng(round(left) + 2).random(40))
        light = 0.72 + 0.4 * down - 0.12 * streaks * (1 - down)
        self._picture.blit(surface_of(_PLATE * light), _pixel(left, _PLATE_HEIGHT))
        for x in (left, left + COVER_WIDTH / 2 - 0.05, left + COVER_WIDTH - 0.1):
            self._box(_STEEL, x, 0, 0.1, _PLATE_HEIGHT + 0.12)
            for y in np.arange(0.2, _PLATE_HEIGHT, 0.3).tolist():
                pygame.draw.aacircle(self._picture, _DECK, _pixel(x + 0.05, y), 2)
        self._box(_STEEL, left, _PLATE_HEIGHT - 0.1, COVER_WIDTH, 0.1)

    def _paint_shelter(self) -> None:
        width, ceiling = _RIGHT - DOOR, 3.3
        across, down = grid(_size(width, ceiling))
        x, below = DOOR + across * width, down * ceiling
        lamps = (DOOR + 3, DOOR + 8.5)
        light = 0.5 + sum(np.exp(-(((x - lamp) / (0.2 + 0.7 * below)) ** 2) - below / 5) for lamp in lamps)
        self._picture.blit(surface_of(_WARM * light), _pixel(DOOR, ceiling))
        for seam in np.arange(DOOR + 1.6, _RIGHT, 2.75).tolist():
            self._box((38, 35, 31), seam, 0, 0.025, ceiling)
        for lamp in lamps:
            self._box((255, 240, 208), lamp - 0.18, ceiling - 0.05, 0.36, 0.05)
        self._box(_BLACK, DOOR - _WALL, ceiling, width + _WALL, _TOP - ceiling)
        self._box((120, 108, 90), DOOR - _WALL, 0, _WALL, ceiling)
        self._box(_BLACK, DOOR - _WALL, _DOOR_HEIGHT, _WALL, 1.0)
        self._box(_STEEL, WAY_OUT - 0.23, 0, 1.26, 2.33)
        self._box((214, 220, 220), WAY_OUT - 0.15, 0, 1.1, 2.25)

    def _box(self, colour: Colour, x: float, y: float, width: float, height: float) -> None:
        self._picture.fill(colour, (_pixel(x, y + height), _size(width, height)))


def _size(width: float, height: float) -> tuple[int, int]:
    return round(width * PIXELS_PER_METRE), round(height * PIXELS_PER_METRE)


def _pixel(x: float, y: float) -> tuple[int, int]:
    return _size(x - _LEFT, _TOP - y)
