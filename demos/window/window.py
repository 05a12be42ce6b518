"""The window and the keyboard."""

import os
from collections.abc import Callable, Iterator
from typing import Generic, Protocol, TypeVar

import pygame

# The original pygame lacks this name, and much else that the window uses.
from pygame import IS_CE  # noqa: F401

import akpy

from ..body import Controls
from ..story import Story
from .camera import SIZE, Camera
from .keyboard import Keyboard
from .overlay import Overlay

G = TypeVar("G", bound=Story)

_GAITS = {pygame.K_1: "sneak", pygame.K_2: "walk", pygame.K_3: "jog", pygame.K_4: "run", pygame.K_5: "sprint"}


def open_screen(title: str) -> pygame.Surface:
    # Not pygame.init(): its mixer would open the audio device too.
    try:
        pygame.display.init()
        pygame.font.init()
        # With no display, SDL falls back on a driver that shows nothing.
        if pygame.display.get_driver() in ("offscreen", "dummy") and not os.getenv("SDL_VIDEODRIVER"):
            raise pygame.error("there is no display")
        screen = pygame.display.set_mode(SIZE)
    except pygame.error as error:
        pygame.quit()
        raise akpy.AkError(
            f"--play cannot open a window ({error}); run it on a desktop, or leave out --play"
        ) from None
    pygame.display.set_caption(title)
    return screen


class View(Protocol):
    camera: Camera

    def draw(self, screen: pygame.Surface) -> None: ...


class Window(Generic[G]):
    def __init__(self, title: str, view: Callable[[G], View], overlay: Callable[[G], Overlay]) -> None:
        self.screen = open_screen(title)
        self._make_view, self._make_overlay = view, overlay
        self._keyboard = Keyboard()
        self._gait = "run"

    def close(self) -> None:
        pygame.quit()

    def steer(self, game: G) -> Iterator[Controls]:
        """Yield the keyboard's controls and draw the game, until the player leaves."""
        view, self._overlay = self._make_view(game), self._make_overlay(game)
        while controls := self._read_keys():
            yield controls
            view.draw(self.screen)
            self._overlay.draw(self.screen, view.camera, self._gait)
            pygame.display.flip()

    def _read_keys(self) -> Controls | None:
        if (pressed := self._keyboard.read()) is None:
            return None
        for key in pressed:
            self._gait = _GAITS.get(key, self._gait)
            self._overlay.is_shown ^= key == pygame.K_TAB
        jump, held = pygame.K_SPACE in pressed or pygame.K_UP in pressed, self._keyboard.held
        direction = (pygame.K_RIGHT in held) - (pygame.K_LEFT in held)
        return Controls(direction, self._gait, jump, crouch=pygame.K_DOWN in held)
