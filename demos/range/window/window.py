"""The window and the keyboard."""

from collections.abc import Iterator

import pygame

from ...window.keyboard import Keyboard
from ..game import Controls, Game
from .map import Map
from .panel import Panel


class RangeWindow:
    def __init__(self, screen: pygame.Surface) -> None:
        self.screen = screen
        self._keyboard = Keyboard()

    def close(self) -> None:
        pygame.quit()

    def steer(self, game: Game) -> Iterator[Controls]:
        """Yield the keyboard's controls and draw the game, until the player leaves."""
        views = Map(game), Panel(game)
        while controls := self._read_keys():
            yield controls
            for view in views:
                view.draw(self.screen)
            pygame.display.flip()

    def _read_keys(self) -> Controls | None:
        if (pressed := self._keyboard.read()) is None:
            return None
        # A tap that is over within one frame still counts.
        down = self._keyboard.held.union(pressed)
        return Controls(
            walk=(pygame.K_UP in down) - (pygame.K_DOWN in down),
            turn=(pygame.K_RIGHT in down) - (pygame.K_LEFT in down),
            fire=pygame.K_SPACE in down,
            comrade_fires=pygame.K_c in down,
            slow_motion=pygame.K_s in down,
            switch_madder=pygame.K_m in pressed,
        )
