"""The level itself, painted once: earth and grass, the fence, and the yard's wall."""

import random

import numpy as np
import pygame

from ...window.camera import PIXELS_PER_METRE, Camera
from ...window.paint import grid, surface_of
from ..level import DOOR, FIELD, GAP, POND, WAY_OUT, WOODS, YARD, floor_at, zone_at

_LEFT, _RIGHT, _TOP, _BOTTOM = WOODS.start - 8, YARD.end + 8, 4.0, -6.0
_EARTH, _CONCRETE, _PROP = (15, 17, 20), (62, 68, 74), (30, 34, 39)
_WALL = np.array([84.0, 92.0, 99.0])
_WALL_START, _WALL_HEIGHT = YARD.start + 3.5, 6.0


class Ground:
    def __init__(self) -> None:
        self._picture = pygame.Surface(_pixel(_RIGHT, _BOTTOM), pygame.SRCALPHA)
        chance = random.Random(2)
        self._paint_wall(chance)
        self._paint_fence()
        self._paint_poles()
        self._paint_gap()
        self._paint_plants(chance)
        outline = [_pixel(x, floor_at(x)) for x in np.arange(_LEFT, _RIGHT, 0.01).tolist()]
        pygame.draw.polygon(
            self._picture, _EARTH, [*outline, _pixel(_RIGHT, _BOTTOM), _pixel(_LEFT, _BOTTOM)]
        )
        self._box(_CONCRETE, YARD.start, YARD.height, _RIGHT - YARD.start, -0.03)
        self._box(_PROP, YARD.start, YARD.height - 0.03, _RIGHT - YARD.start, -0.12)

    def draw(self, screen: pygame.Surface, camera: Camera) -> None:
        screen.blit(self._picture, camera.pixel(complex(_LEFT, _TOP)))

    def _paint_fence(self) -> None:
        x = WOODS.start
        for post in (x, x - 2.2, x - 4.4, x - 6.6):
            self._box(_EARTH, post - 0.04, 0, 0.08, 2.6)
            self._line(_EARTH, post, 2.6, post + 0.3, 2.95, 4)
        for height in (2.55, 2.72, 2.87):
            self._line(_EARTH, _LEFT, height, x + height - 2.6, height, 1)
        self._picture.set_clip(pygame.Rect(0, 0, *_pixel(x, 0)))
        for start in np.arange(_LEFT - 2.5, x + 2.5, 0.16).tolist():
            self._line(_PROP, start, 0, start + 2.5, 2.5, 1)
            self._line(_PROP, start, 0, start - 2.5, 2.5, 1)
        self._picture.set_clip(None)

    def _paint_poles(self) -> None:
        poles = np.arange(FIELD.start + 3, FIELD.end, 11.0).tolist()
        for x in poles:
            self._box(_PROP, x - 0.06, 0, 0.12, 3.9)
            self._box(_PROP, x - 0.5, 3.55, 1.0, 0.07)
        for x in poles[:-1]:
            for side in (-0.45, 0.45):
                wire = [_pixel(x + side + 11 * t, 3.62 - 2.4 * t * (1 - t)) for t in np.linspace(0, 1, 30)]
                pygame.draw.aalines(self._picture, _PROP, False, wire)

    def _paint_gap(self) -> None:
        for depth in np.arange(0, 5, 0.02).tolist():
            shade = round(7 + 72 * 0.45**depth)
            self._box((shade, shade + 5, shade + 10), GAP.start, -depth, GAP.end - GAP.start, -0.04)

    def _paint_plants(self, chance: random.Random) -> None:
        for _ in range(900):
            x = chance.uniform(_LEFT, YARD.start - 0.2)
            zone = zone_at(x)
            if zone is POND and POND.start + 0.9 < x < POND.end - 0.9:
                continue
            tallest = 1.1 if zone is POND else chance.choice((0.1, 0.12, 0.16, 0.36))
            for _ in range(6):
                height = chance.uniform(0.3, 1) * tallest
                tip = x + chance.gauss(0.1, 0.3) * min(height, 0.4)
                self._line(_EARTH, x, floor_at(x), tip, floor_at(x) + height, 1)

    def _paint_wall(self, chance: random.Random) -> None:
        floor, width = YARD.height, _RIGHT - _WALL_START
        size = round(width * PIXELS_PER_METRE), round(_WALL_HEIGHT * PIXELS_PER_METRE)
        across, down = grid(size)
        x, height = _WALL_START + across * width, (1 - down) * _WALL_HEIGHT
        stains = np.interp(across, np.linspace(0, 1, 170), [chance.random() for _ in range(170)])
        light = 0.9 - 0.085 * height - 0.07 * stains * down
        lamps = (_WALL_START + 4, DOOR, WAY_OUT)
        for lamp in lamps:
            below = np.maximum(3.3 - height, 1e-3)
            light = light + 0.8 * np.exp(-(((x - lamp) / (0.12 + 0.55 * below)) ** 2) - below / 4) * (
                height < 3.3
            )
        self._picture.blit(surface_of(_WALL * light), _pixel(_WALL_START, floor + _WALL_HEIGHT))

        for seam in np.arange(_WALL_START, _RIGHT, 3.05).tolist():
            self._box((46, 51, 57), seam, floor, 0.025, _WALL_HEIGHT)
            for pane in range(4):
                self._box((72, 81, 89), seam + 0.55 + 0.5 * pane, floor + 4.0, 0.45, 0.6)
        self._box(_PROP, _WALL_START, floor + 3.55, width, 0.07)
        self._box(_PROP, _WALL_START, floor, 0.14, _WALL_HEIGHT)
        for lamp in lamps:
            self._box(_EARTH, lamp - 0.2, floor + 3.3, 0.4, 0.1)
            self._box((235, 238, 232), lamp - 0.13, floor + 3.26, 0.26, 0.04)
        for door, colour in ((DOOR, _EARTH), (WAY_OUT + 0.4, (214, 220, 220))):
            self._box(_PROP, door - 0.63, floor, 1.26, 2.33)
            self._box(colour, door - 0.55, floor, 1.1, 2.25)

    def _box(self, colour: tuple[int, int, int], x: float, y: float, width: float, height: float) -> None:
        size = round(width * PIXELS_PER_METRE), round(abs(height) * PIXELS_PER_METRE)
        self._picture.fill(colour, (_pixel(x, max(y, y + height)), size))

    def _line(
        self, colour: tuple[int, int, int], x: float, y: float, to_x: float, to_y: float, width: int
    ) -> None:
        if width == 1:
            pygame.draw.aaline(self._picture, colour, _pixel(x, y), _pixel(to_x, to_y))
        else:
            pygame.draw.line(self._picture, colour, _pixel(x, y), _pixel(to_x, to_y), width)


def _pixel(x: float, y: float) -> tuple[int, int]:
    return round((x - _LEFT) * PIXELS_PER_METRE), round((_TOP - y) * PIXELS_PER_METRE)
