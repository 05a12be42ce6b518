"""The scene of about a minute. It has the same controls as a player, and goes by what happens."""

from collections.abc import Iterator

from ..body import Controls
from ..story import until
from .game import Game
from .level import GAP, LEDGE, POND

_STAND, _CROUCH = Controls(), Controls(crouch=True)
_SNEAK, _WALK, _JOG, _RUN = (Controls(1, gait) for gait in ("sneak", "walk", "jog", "run"))


def scene(game: Game) -> Iterator[Controls]:
    boy, guard, stage, hold = game.boy, game.guard, game.journal.stage, game.hold

    def go_to(x: float, controls: Controls) -> Iterator[Controls]:
        return until(lambda: boy.x >= x, controls)

    def leap(controls: Controls) -> Iterator[Controls]:
        yield from until(lambda: boy.is_airborne, controls._replace(jump=True))
        yield from until(lambda: not boy.is_airborne, controls)

    stage("idle", "He has crawled through the fence, and listens")
    yield from hold(2.5, _STAND)
    stage("sneak", "He sneaks")
    yield from hold(2.8, _SNEAK)
    stage("walk", "He walks")
    yield from go_to(6.0, _WALK)
    stage("run", "He runs, and his breath finds the beat of his feet")
    yield from go_to(GAP.start - 2.2, _RUN)
    stage("brake", "He brakes at a gap")
    yield from hold(1.6, _STAND)

    stage("jump", "He jumps it, holding his breath, and lands softly")
    yield from go_to(GAP.start - 0.4, _JOG)
    yield from leap(_JOG)
    yield from hold(0.8, _STAND)
    stage("drop", "He jumps off the ledge, and lands hard")
    yield from go_to(LEDGE.end - 0.3, _WALK)
    yield from leap(_WALK)
    yield from go_to(POND.start, _WALK)

    stage("wade", "He wades through cold water")
    yield from go_to(POND.end, _WALK)
    stage("dry off", "He drips on the concrete")
    yield from until(lambda: boy.animation == "push", _WALK)
    stage("push", "He pushes a crate")
    yield from until(lambda: guard.is_a_threat, _WALK)

    stage("guard", "A guard comes out")
    yield from hold(1.6, _STAND)
    stage("hide", "He hides behind the crate")
    yield from until(lambda: not guard.is_a_threat, _CROUCH)
    stage("relief", "The guard gives up")
    yield from hold(2.0, _CROUCH)
    yield from hold(1.5, _STAND)

    stage("caught", "He climbs the crate and bolts, and the guard hears him")
    yield from leap(_WALK)
    yield from until(lambda: guard.is_a_threat, _JOG)
    yield from until(lambda: game.is_loading, _STAND)
    yield from until(lambda: not game.is_loading, _STAND)
    yield from hold(3.0, _STAND)
