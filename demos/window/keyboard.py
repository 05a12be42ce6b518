"""The keys that are held, and those that have just been pressed."""

import pygame


class Keyboard:
    def __init__(self) -> None:
        self.held: set[int] = set()

    def read(self) -> list[int] | None:
        """Return the keys pressed since the last call, in order, or None if the player leaves."""
        pressed = []
        for event in pygame.event.get():
            if event.type == pygame.QUIT or (event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE):
                return None
            if event.type == pygame.KEYUP:
                self.held.discard(event.key)
            elif event.type == pygame.KEYDOWN:
                self.held.add(event.key)
                pressed.append(event.key)
        return pressed
