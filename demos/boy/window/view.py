"""The picture of the game, from the back to the front."""

import math

import numpy as np
import pygame

import playdead

from ...window.camera import PIXELS_PER_METRE, Camera
from ...window.figures import BOY, GUARD, draw_figure
from ...window.paint import Lens, grid, surface_of
from ...window.poses import SPINE, Lungs, Poser
from .. import crate
from ..game import Game
from ..guard import SIGHT
from ..level import DOOR, LEDGE, POND, YARD, floor_at
from .forest import Forest
from .ground import Ground

_RIPPLE_SECONDS = 1.2


class View:
    def __init__(self, game: Game) -> None:
        self._game = game
        game.character.animation.listeners.append(self._show_event)
        self.camera = Camera()
        self.lungs = Lungs()
        self._forest, self._ground = Forest(), Ground()
        self._boy, self._guard = Poser(), Poser()
        self._beams = {1: (beam := _beam()), -1: pygame.transform.flip(beam, True, False)}
        self._lens = Lens()
        #: When and where each foot has come down in the water.
        self._ripples: list[tuple[float, float]] = []
        self._time = 0.0

    def _show_event(self, event: playdead.AnimationEventInfo) -> None:
        game = self._game
        if event.layer == "water" and event.sound:
            self._ripples = [*self._ripples[-5:], (game.time, game.boy.x + 0.2 * game.boy.facing)]

    def draw(self, screen: pygame.Surface) -> None:
        game = self._game
        dt, self._time = game.time - self._time, game.time
        self._aim(game, dt)
        self._forest.draw(screen, self.camera)
        self._ground.draw(screen, self.camera)
        self._draw_guard(screen, game, dt)
        self._draw_crate(screen, game.crate.x)
        boy = game.boy
        self.lungs.update(game.character.voice, dt)
        place, pose = self.camera.pixel(complex(boy.x, boy.y)), self._boy.pose(game.character.animation, dt)
        draw_figure(screen, place, BOY, pose, facing=boy.facing, fullness=self.lungs.fullness)
        self._draw_water(screen)
        self._lens.draw(screen, game.darkness)

    def _aim(self, game: Game, dt: float) -> None:
        boy, guard = game.boy, game.guard
        x = boy.x + 1.8 * boy.facing
        if guard.state != "inside" and abs(guard.x - boy.x) < SIGHT:
            x = (boy.x + guard.x) / 2
        # It follows him down the drop, but not into the gap.
        y = YARD.height if boy.x > LEDGE.end else LEDGE.height
        self.camera.follow(complex(x, y), math.inf if game.darkness == 1 else dt)

    def _draw_guard(self, screen: pygame.Surface, game: Game, dt: float) -> None:
        guard = game.guard
        if guard.state == "inside":
            return
        feet, pose = complex(guard.x, YARD.height), self._guard.pose(guard.animation, dt)
        if guard.state == "searching":
            hand = (pose.hip + SPINE * pose.spine + pose.right_hand) * GUARD.scale
            self._draw_beam(screen, feet + complex(guard.facing * hand.real, hand.imag), game)
        opacity = min(max((DOOR - guard.x) / 0.4, 0.0), 1.0)
        draw_figure(screen, self.camera.pixel(feet), GUARD, pose, facing=guard.facing, opacity=opacity)

    def _draw_beam(self, screen: pygame.Surface, torch: complex, game: Game) -> None:
        facing = game.guard.facing
        beam = self._beams[facing].copy()
        area = beam.get_rect(**{"midleft" if facing > 0 else "midright": self.camera.pixel(torch)})
        if (game.crate.x - torch.real) * facing > 0:
            top = complex(game.crate.x, YARD.height + crate.SIZE)
            far = top + (top - torch) * SIGHT / abs(top - torch)
            corners = [self.camera.pixel(point) for point in (top - 3j, top, far, far - 3j)]
            pygame.draw.polygon(beam, "black", [(x - area.x, y - area.y) for x, y in corners])
        above_ground = 0, 0, area.width, self.camera.pixel(YARD.height * 1j)[1] + 3 - area.y
        screen.blit(beam, area, above_ground, pygame.BLEND_RGB_ADD)

    def _draw_crate(self, screen: pygame.Surface, x: float) -> None:
        side = round(crate.SIZE * PIXELS_PER_METRE)
        box = pygame.Rect(
            self.camera.pixel(complex(x - crate.SIZE / 2, YARD.height + crate.SIZE)), (side, side)
        )
        inner = box.inflate(-16, -16)
        screen.fill((22, 25, 29), box.clip(screen.get_rect()))
        pygame.draw.rect(screen, (36, 40, 45), inner)
        pygame.draw.line(screen, (22, 25, 29), inner.bottomleft, inner.topright, 10)

    def _draw_water(self, screen: pygame.Surface) -> None:
        left, top = self.camera.pixel(complex(POND.start, POND.height))
        shore = np.linspace(POND.start, POND.end, 61).tolist()
        bed = [self.camera.pixel(complex(x, floor_at(x))) for x in shore]
        water = pygame.Surface((bed[-1][0] - left, round(POND.depth * PIXELS_PER_METRE) + 1), pygame.SRCALPHA)
        pygame.draw.polygon(water, (52, 64, 74, 190), [(x - left, y - top) for x, y in bed])
        pygame.draw.line(water, (190, 202, 208, 170), (0, 0), (water.width, 0))
        screen.blit(water, (left, top))
        for began, x in self._ripples:
            if (age := (self._time - began) / _RIPPLE_SECONDS) < 1:
                ring = pygame.Surface((16 + 110 * age, 5 + 9 * age), pygame.SRCALPHA)
                pygame.draw.ellipse(ring, (215, 225, 230, round(200 * (1 - age))), ring.get_rect(), 1)
                screen.blit(ring, ring.get_rect(center=self.camera.pixel(complex(x, POND.height))))


def _beam() -> pygame.Surface:
    """A torch's light, shining to the right from the middle of the left edge."""
    x, y = grid((round(SIGHT * PIXELS_PER_METRE), 4 * PIXELS_PER_METRE))
    cone = np.exp(-(((y - 0.5 - 0.08 * x) / (0.008 + 0.33 * x)) ** 4))
    return surface_of(cone * (1 - x**3) * (60 + 130 * np.exp(-5 * x)) * np.array([1.0, 0.98, 0.88]))
