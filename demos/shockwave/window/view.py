"""The picture of the game. All that the machine does is drawn from the position of the music."""

import math

import pygame

import akpy

from ...window.camera import Camera
from ...window.figures import BOY, draw_figure
from ...window.paint import Lens
from ...window.poses import Lungs, Poser
from ..game import Game
from .bridge import Bridge
from .hall import Hall

_SWELL = akpy.get_id("swell")
_DOOR_SECONDS = 0.12


class View:
    def __init__(self, game: Game) -> None:
        self.camera = Camera()
        self._game = game
        self._hall, self._bridge, self._lens = Hall(), Bridge(), Lens()
        self._poser, self._lungs = Poser(), Lungs()
        self._door_drop = 0.0

    def draw(self, screen: pygame.Surface) -> None:
        game, boy = self._game, self._game.boy
        self.camera.follow(complex(boy.x + 2.6), math.inf if game.darkness == 1 else game.dt)
        since = game.music.seconds_from_blast()
        since = math.inf if since is None or since < 0 else since
        shaken = Camera()
        shaken.centre = self.camera.centre + _shake(since)
        self._door_drop = min(self._door_drop + game.dt / _DOOR_SECONDS, 1.0) if game.is_door_shut else 0.0

        self._hall.draw(screen, shaken, _charge(game.music.playing.segment()), since)
        self._bridge.draw(screen, shaken, self._door_drop)
        self._lungs.update(game.character.voice, game.dt)
        place, pose = shaken.pixel(complex(boy.x, boy.y)), self._poser.pose(game.character.animation, game.dt)
        draw_figure(screen, place, BOY, pose, facing=boy.facing, fullness=self._lungs.fullness)
        self._lens.draw(screen, game.darkness)


def _charge(segment: akpy.SegmentInfo | None) -> float:
    """Return how far the swell has come, from its cue to the end of its segment."""
    if not segment:
        return 0.0
    start = next((cue.position for cue in segment.cues if cue.id == _SWELL), math.inf)
    if segment.position <= start:
        return 0.0
    return min((segment.position - start) / (segment.duration - start), 1.0)


def _shake(since: float) -> complex:
    if since > 2:
        return 0j
    return 0.1 * math.exp(-since / 0.2) * complex(math.sin(47 * since), math.cos(61 * since))
