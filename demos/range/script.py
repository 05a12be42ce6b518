"""The scene of about a minute. It has the same controls as a player."""

import cmath
from collections.abc import Iterator

from . import level
from .game import Controls, Game

_STAND, _FIRE, _COMRADE = Controls(), Controls(fire=True), Controls(comrade_fires=True)
_SWITCH, _SLOW = Controls(switch_madder=True), Controls(slow_motion=True)

#: How long a trigger is held for one round, and for a burst.
_TAP, _BURST = 0.04, 0.7


def scene(game: Game) -> Iterator[Controls]:
    stage = game.journal.stage

    def hold(seconds: float, controls: Controls = _STAND) -> Iterator[Controls]:
        end = game.time + seconds
        while game.time < end:
            yield controls

    def fire(seconds: float, then_wait: float, controls: Controls = _FIRE) -> Iterator[Controls]:
        yield from hold(seconds, controls)
        yield from hold(then_wait)

    def turn_to(way: complex) -> float:
        return min(max(3 * cmath.phase(game.facing / way), -1.0), 1.0)

    def go(*places: complex) -> Iterator[Controls]:
        """He ends facing north, and waits for the rays to go round."""
        for place in places:
            while abs(way := place - game.player.place) > 0.2:
                turn = turn_to(way)
                yield Controls(walk=1 - abs(turn), turn=turn)
        while abs(turn := turn_to(1j)) > 0.05:
            yield Controls(turn=turn)
        yield from hold(0.3)

    stage("field", "An open field, with wind and birds")
    yield from hold(4.0)
    stage("rifle", "One round scatters the birds. A burst has a longer tail")
    yield from fire(_TAP, 2.2)
    yield from fire(1.2, 2.2)
    stage("comrade", "A comrade fires the same graph, 16 m away")
    yield from fire(0.25, 0.7, _COMRADE)
    yield from fire(_BURST, 1.0, _COMRADE)
    stage("birds return", "All is quiet, and the birds come back")
    yield from hold(3.5)
    yield from go(level.OFF_THE_WALL)

    stage("wall", "A concrete wall sheds grit: late and faint from 8 m, and then from 2 m")
    yield from fire(_TAP, 1.2)
    yield from go(level.BY_THE_WALL)
    yield from fire(_TAP, 1.0)
    yield from fire(_BURST, 0.6)
    yield from go(2.2 + 41.5j, level.YARD)

    stage("yard", "A fence to the left, glass to the right, metal ahead and wood behind")
    yield from fire(_TAP, 1.4)
    yield from fire(_BURST, 1.8)
    if game.madder.enabled:
        stage("no MADDER", "The same burst with MADDER off")
        yield _SWITCH
        yield from fire(_BURST, 2.2)
        yield _SWITCH
    stage("slow motion", "Slow motion stretches the graphs' time")
    yield from hold(0.6, _SLOW)
    yield from hold(2.0, _SLOW._replace(fire=True))
    yield from hold(1.6, _SLOW)
    yield from go(2.4 + 45.5j, level.INDOORS)

    stage("room", "A concrete room, where brass rings on the floor")
    yield from fire(_TAP, 1.7)
    yield from fire(1.2, 2.0)
