"""From the level's metres to the window's pixels. A point is a complex number, x + yj."""

import math

SIZE = WIDTH, HEIGHT = 1152, 648
PIXELS_PER_METRE = 88

#: The row at which the camera's own height is drawn.
HORIZON = 440


class Camera:
    def __init__(self) -> None:
        self.centre = 0j

    def follow(self, target: complex, dt: float) -> None:
        self.centre += (target - self.centre) * (1 - math.exp(-3 * dt))

    def pixel(self, point: complex) -> tuple[int, int]:
        # Rounded apart, so that things which stand still do not jitter against each other.
        x = round(point.real * PIXELS_PER_METRE) - round(self.centre.real * PIXELS_PER_METRE)
        y = round(point.imag * PIXELS_PER_METRE) - round(self.centre.imag * PIXELS_PER_METRE)
        return WIDTH // 2 + x, HORIZON - y
