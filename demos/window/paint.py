"""Pictures that are worked out for each pixel."""

import numpy as np
import pygame
from numpy.typing import NDArray

from .camera import SIZE


def surface_of(pixels: NDArray[np.float64]) -> pygame.Surface:
    """Dither an array of (x, y, colour), as smooth greys would show bands."""
    grain = np.random.default_rng(0).random((*pixels.shape[:2], 1))
    return pygame.surfarray.make_surface(np.clip(pixels + grain, 0, 255).astype(np.uint8)).convert()


def grid(size: tuple[int, int] = SIZE) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return x and y from 0 to 1, shaped to broadcast over (x, y, colour)."""
    return np.linspace(0, 1, size[0])[:, None, None], np.linspace(0, 1, size[1])[None, :, None]


class Lens:
    """Darkens the corners of the picture, and fades it out."""

    def __init__(self) -> None:
        x, y = grid()
        self._vignette = surface_of(np.full(3, 255.0) * (1 - 1.25 * (x - 0.5) ** 2 - 0.9 * (y - 0.55) ** 2))
        self._black = pygame.Surface(SIZE)

    def draw(self, screen: pygame.Surface, darkness: float) -> None:
        screen.blit(self._vignette, special_flags=pygame.BLEND_RGB_MULT)
        if darkness:
            self._black.set_alpha(round(255 * darkness))
            screen.blit(self._black)
