"""What the graphs read, what their probes give back, and the keys."""

from collections.abc import Sequence

import numpy as np
import pygame

import akpy

from ...window.camera import HEIGHT, WIDTH
from ...window.overlay import AMBER, FAINT, INK, PANEL, TRACK, WATER
from ..game import REACH, Game
from ..level import MATERIALS
from .map import WIDTH as MAP_WIDTH

_LEFT, _RIGHT = MAP_WIDTH + 26, WIDTH - 26
_SCOPE_HEIGHT, _SCOPE = 62, "#15181c"
_KEYS = (
    ("Arrows", "walk, turn"),
    ("Space", "fire"),
    ("M", "MADDER"),
    ("C", "comrade fires"),
    ("S", "slow motion"),
    ("Esc", "quit"),
)


class Panel:
    def __init__(self, game: Game) -> None:
        self._game, self._font = game, pygame.Font(size=20)

    def draw(self, screen: pygame.Surface) -> None:
        self._screen, game = screen, self._game
        screen.fill(PANEL, (MAP_WIDTH, 0, WIDTH - MAP_WIDTH, HEIGHT))
        self._draw_walls(26)
        self._row("TAIL", game.journal.last_tail, 166)
        self._row("TIME SCALE", f"{game.time_scale:.2f}", 192)
        readings = game.journal.readings[_LEFT - _RIGHT :]
        rates = [reading.rate_of_fire for reading in readings]
        self._draw_probe("rate_of_fire", rates, 236, (560, 720), ".0f", AMBER)
        self._draw_probe("wind", [reading.wind for reading in readings], 346, (0, 0.05), ".3f", WATER)
        self._text("Edit the .ak files, save, and listen.", _LEFT, 470, FAINT)
        self._row("RELOADS", str(game.engine.reloads), 496)
        self._draw_keys(548)

    def _draw_walls(self, top: int) -> None:
        madder = self._game.madder
        self._row("MADDER", "on" if madder.enabled else "off", top, INK if madder.enabled else AMBER)
        for row, side in enumerate(("front", "right", "back", "left"), 1):
            y = top + 4 + 24 * row
            self._text(side, _LEFT, y, INK)
            self._screen.fill(TRACK, (_LEFT + 136, y + 4, 130, 6))
            if wall := madder.walls.get(side):
                colour = MATERIALS[wall.material]
                self._text(wall.material, _LEFT + 58, y, colour)
                self._screen.fill(colour, (_LEFT + 136, y + 4, round(130 * wall.distance / REACH), 6))
                self._row("", f"{wall.distance:.1f} m", y)
            else:
                self._text("open", _LEFT + 58, y, FAINT)

    def _draw_probe(
        self,
        name: str,
        probes: Sequence[akpy.ProbeInfo | None],
        top: int,
        span: tuple[float, float],
        form: str,
        colour: str,
    ) -> None:
        """A column is a frame. Its band, from minimum to maximum, holds the steps that no frame saw."""
        scope = pygame.Rect(_LEFT, top + 22, _RIGHT - _LEFT, _SCOPE_HEIGHT)
        self._screen.fill(_SCOPE, scope)
        seen = {x: probe for x, probe in enumerate(probes, scope.right - len(probes)) if probe}
        levels = np.array([(probe.minimum, probe.value, probe.maximum) for probe in seen.values()])
        rows = np.interp(levels, span, (scope.bottom - 2, scope.top)).astype(int).tolist()
        band, line = pygame.Color(_SCOPE).lerp(colour, 0.45), pygame.Color(colour)
        for x, (lowest, latest, highest) in zip(seen, rows, strict=True):
            self._screen.fill(band, (x, highest, 1, lowest - highest + 1))
            self._screen.fill(line, (x, latest, 1, 2))
        extent = f"{levels.min():{form}} to {levels.max():{form}}" if seen else ""
        self._row(f"PROBE  {name}", extent, top, colour)

    def _draw_keys(self, top: int) -> None:
        for index, (key, meaning) in enumerate(_KEYS):
            row, column = divmod(index, 2)
            cap = self._text(key, _LEFT + 6 + 180 * column, top + 30 * row, INK).inflate(12, 8)
            pygame.draw.rect(self._screen, FAINT, cap, 1, border_radius=4)
            self._text(meaning, cap.right + 7, top + 30 * row, FAINT)

    def _row(self, label: str, value: str, y: int, colour: str = INK) -> None:
        self._text(label, _LEFT, y, FAINT)
        self._text(value, _RIGHT - self._font.size(value)[0], y, colour)

    def _text(self, text: str, x: int, y: int, colour: str) -> pygame.Rect:
        return self._screen.blit(self._font.render(text, True, colour), (x, y))
