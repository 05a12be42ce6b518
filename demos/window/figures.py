"""Draws a body in a pose."""

from typing import NamedTuple

import pygame

from .camera import PIXELS_PER_METRE
from .poses import ARM, LEG, SPINE, Pose, joint

Colour = tuple[int, int, int]

#: pygame's polygons have hard edges, so a figure is drawn this much larger and scaled down.
_OVERSAMPLING = 3

#: The side of the square that holds any pose, and how far below the ground it begins, in the boy's metres.
_SIDE, _MARGIN = 1.9, 0.1


class Look(NamedTuple):
    scale: float
    head: float
    shirt: Colour
    sleeve: Colour
    skin: Colour


BOY = Look(1.0, 0.105, (132, 46, 44), (100, 34, 34), (220, 214, 206))
GUARD = Look(1.5, 0.075, (17, 19, 22), (13, 15, 17), (30, 33, 37))

_DARK, _FAR_LEG = (13, 15, 18), (26, 29, 34)


def draw_figure(
    screen: pygame.Surface,
    place: tuple[int, int],
    look: Look,
    pose: Pose,
    *,
    facing: int,
    fullness: float = 0.0,
    opacity: float = 1.0,
) -> None:
    """`place` is the pixel of the ground below the figure, and `fullness` its lungs', from 0 to 1."""
    side = round(_SIDE * look.scale * PIXELS_PER_METRE)
    sketch = _Sketch(side * _OVERSAMPLING, facing)
    up = pose.spine / abs(pose.spine)
    forward = -1j * up
    neck = pose.hip + up * (SPINE + 0.025 * fullness)
    shoulder, chest = neck - 0.04 * up, pose.hip + 0.27 * up + 0.02 * fullness * forward
    head = neck + (look.head + 0.015) * up + 0.025 * forward

    sketch.arm(shoulder, neck + pose.left_hand, look.sleeve, look.skin)
    sketch.leg(pose.hip, pose.left_foot, _FAR_LEG)
    sketch.leg(pose.hip, pose.right_foot, _DARK)
    girth = 0.088 + 0.034 * fullness
    sketch.limb(look.skin, neck, 0.035, head, 0.035)
    sketch.limb(look.shirt, pose.hip + 0.07 * up, 0.086, chest, girth)
    sketch.limb(look.shirt, chest, girth, shoulder, 0.066)
    sketch.disc(look.skin, head + 0.012 * forward, 0.92 * look.head)
    sketch.disc(_DARK, head + look.head * (0.22 * up - 0.22 * forward), 0.92 * look.head)
    sketch.arm(shoulder, neck + pose.right_hand, look.sleeve, look.skin)

    picture = pygame.transform.smoothscale(sketch.surface, (side, side))
    picture.set_alpha(round(255 * opacity))
    screen.blit(picture, (place[0] - side // 2, place[1] - round(side * (1 - _MARGIN / _SIDE))))


class _Sketch:
    def __init__(self, side: int, facing: int) -> None:
        self.surface = pygame.Surface((side, side), pygame.SRCALPHA)
        self._side, self._facing, self._scale = side, facing, side / _SIDE

    def leg(self, hip: complex, foot: complex, colour: Colour) -> None:
        ankle = foot + 0.035j
        knee = joint(hip, ankle, LEG - 0.035, 1)
        self.limb(colour, hip, 0.075, knee, 0.05)
        self.limb(colour, knee, 0.05, ankle, 0.034)
        # A foot lies flat on the ground, and in the air hangs square to the shin.
        square = 1j * (ankle - knee) / abs(ankle - knee)
        toe = 1 + (square - 1) * min(foot.imag / 0.08, 1.0)
        self.limb(colour, ankle, 0.036, ankle + 0.1 * toe - 0.01j, 0.026)

    def arm(self, shoulder: complex, hand: complex, sleeve: Colour, skin: Colour) -> None:
        elbow = joint(shoulder, hand, ARM - 0.04, -1)
        self.limb(sleeve, shoulder, 0.043, elbow, 0.034)
        self.limb(sleeve, elbow, 0.034, hand, 0.026)
        self.disc(skin, hand, 0.028)

    def limb(self, colour: Colour, start: complex, radius: float, end: complex, end_radius: float) -> None:
        across = 1j * (end - start) / (abs(end - start) or 1)
        near, far = across * radius, across * end_radius
        corners = start + near, end + far, end - far, start - near
        pygame.draw.polygon(self.surface, colour, [self._pixel(corner) for corner in corners])
        self.disc(colour, start, radius)
        self.disc(colour, end, end_radius)

    def disc(self, colour: Colour, centre: complex, radius: float) -> None:
        pygame.draw.circle(self.surface, colour, self._pixel(centre), radius * self._scale)

    def _pixel(self, point: complex) -> tuple[float, float]:
        x = self._side / 2 + self._facing * point.real * self._scale
        return x, self._side - (point.imag + _MARGIN) * self._scale
