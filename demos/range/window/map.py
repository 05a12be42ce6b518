"""The range from above, with MADDER's rays and what has just sounded."""

import cmath
import math

import numpy as np
import pygame

from ...window.camera import HEIGHT
from ...window.overlay import AMBER, FAINT, INK, WATER
from ...window.paint import grid, surface_of
from .. import level
from ..game import Game, Shooter
from .ground import GRASS, PAVING, paint_ground, pixel, rectangle

WIDTH = 770

_BEYOND, _MISS = "#0f1311", "#39463f"
_CALLS = {"song": INK, "wings": WATER, "alarm": AMBER}


class Map:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._canvas = pygame.Surface((WIDTH, HEIGHT))
        self._ground = paint_ground()
        x, y = grid((WIDTH, HEIGHT))
        self._vignette = surface_of(np.full(3, 255.0) * (1 - 0.9 * (x - 0.5) ** 2 - 0.9 * (y - 0.5) ** 2))

    def draw(self, screen: pygame.Surface) -> None:
        self._shift = self._canvas.get_rect().center - pixel(self._game.player.place)
        self._canvas.fill(_BEYOND)
        self._canvas.blit(self._ground, self._shift)
        self._draw_birds()
        self._draw_rays()
        self._draw_solids()
        self._draw_nearest()
        self._draw_shooter(self._game.comrade, cmath.rect(1, 2.1), AMBER)
        self._draw_shooter(self._game.player, self._game.facing, INK)
        self._canvas.blit(self._vignette, special_flags=pygame.BLEND_RGB_MULT)
        screen.blit(self._canvas)

    def _draw_birds(self) -> None:
        """There are only bushes to see, and a ring spreads from each call."""
        for number, perch in enumerate(level.PERCHES):
            for call, colour in _CALLS.items():
                if glow := self._glow((number, call), 0.9):
                    shade = pygame.Color(GRASS).lerp(colour, glow)
                    pygame.draw.aacircle(self._canvas, shade, self._pixel(perch), 46 - 40 * glow, 1)

    def _draw_rays(self) -> None:
        for ray in self._game.madder.rays:
            start, end = (self._pixel(complex(x, z)) for x, _, z in (ray.origin, ray.end))
            colour = pygame.Color(PAVING).lerp(level.MATERIALS[ray.material], 0.4) if ray.material else _MISS
            pygame.draw.aaline(self._canvas, colour, start, end)

    def _draw_solids(self) -> None:
        for area, material in level.SOLIDS:
            colour, box = level.MATERIALS[material], rectangle(area).move(self._shift)
            fill = pygame.Color(PAVING).lerp(colour, 0.18 + 0.4 * self._glow(material, 0.45))
            pygame.draw.rect(self._canvas, fill, box)
            pygame.draw.rect(self._canvas, pygame.Color(PAVING).lerp(colour, 0.75), box, 1)

    def _draw_nearest(self) -> None:
        """Mark the hit of each quadrant, which is where its reaction comes from."""
        game = self._game
        for side, wall in game.madder.walls.items():
            if side != "nearest":
                hit = game.player.place + game.facing * cmath.rect(wall.distance, -math.radians(wall.angle))
                colour, end = level.MATERIALS[wall.material], self._pixel(hit)
                pygame.draw.aaline(self._canvas, colour, self._pixel(game.player.place), end, 2)
                pygame.draw.aacircle(self._canvas, colour, end, 4)
                if glow := self._glow(wall.material, 0.45):
                    pygame.draw.aacircle(self._canvas, colour, end, 22 - 14 * glow, 1)

    def _draw_shooter(self, shooter: Shooter, facing: complex, colour: str) -> None:
        def at(offset: complex) -> pygame.Vector2:
            return self._pixel(shooter.place + facing * offset)

        if self._glow(shooter.name, 0.05):
            flash = [at(offset) for offset in (0.95, 1.2 + 0.2j, 1.9, 1.2 - 0.2j)]
            pygame.draw.polygon(self._canvas, "#fff1c4", flash)
        pygame.draw.aaline(self._canvas, FAINT, at(0), at(0.9), 3)
        pygame.draw.aacircle(self._canvas, colour, at(0), 8)

    def _glow(self, thing: object, seconds: float) -> float:
        """Return 1 as a thing is heard, which falls to 0 in `seconds`."""
        journal = self._game.journal
        return max(1 - (journal.now - journal.heard.get(thing, -math.inf)) / seconds, 0.0)

    def _pixel(self, point: complex) -> pygame.Vector2:
        return pixel(point) + self._shift
