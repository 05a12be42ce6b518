"""The scene of about a minute. It has the same controls as a player, and goes by the music."""

from collections.abc import Iterator

import playdead

from ..body import Controls
from ..story import until
from .game import Game
from .level import COVERS

_STAND, _CROUCH = Controls(), Controls(crouch=True)
_WALK, _RUN, _SPRINT = (Controls(1, gait) for gait in ("walk", "run", "sprint"))

#: He starts to brake this far from the middle of a cover.
_BRAKING = 1.0


def scene(game: Game) -> Iterator[Controls]:
    boy, music, stage, hold = game.boy, game.music, game.journal.stage, game.hold
    _, second, third, fourth = (cover.x - _BRAKING for cover in COVERS)

    def crouch_until(time: float) -> Iterator[Controls]:
        """Wait for the next time that the music is so far past a blast."""
        wait = playdead.MusicWait(music.playing, time=time, timeout=15)
        return until(lambda: wait.update(game.dt), _CROUCH)

    def go_to(x: float, controls: Controls) -> Iterator[Controls]:
        return until(lambda: boy.x >= x or not game.character.is_alive, controls)

    stage("listen", "He waits behind a steel plate. Something is drawing breath")
    yield from hold(3.5, _STAND)
    yield from crouch_until(0.9)
    stage("run", "The blast has passed, and he runs for the next cover")
    yield from go_to(second, _RUN)
    stage("brace", "He holds his breath as the music swells")
    yield from crouch_until(1.0)
    stage("hesitate", "He waits too long")
    yield from crouch_until(3.4)
    yield from go_to(third, _RUN)
    yield from until(lambda: game.is_loading, _STAND)
    yield from until(lambda: not game.is_loading, _STAND)

    yield from crouch_until(1.0)
    yield from go_to(third, _RUN)
    yield from crouch_until(0.5)
    stage("sprint", "The widest gap needs a sprint")
    yield from go_to(fourth, _SPRINT)
    yield from crouch_until(0.5)
    stage("door", "He makes for the door")
    yield from until(lambda: game.is_safe, _RUN)
    yield from until(lambda: game.is_door_shut, _STAND)
    stage("safe", "The door shuts on the bar, and the score moves on")
    yield from hold(5.0, _STAND)
    yield from hold(4.0, _WALK)
    yield from hold(4.0, _STAND)
