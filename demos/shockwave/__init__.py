"""The boy runs from cover to cover between blasts. The music is the clock, and the game follows it."""

from ..journal import Journal
from ..running import Demo, Player, Plotter
from .game import Game
from .script import scene


def _window() -> Player[Game]:
    from .window import open_window

    return open_window()


def _plotter() -> Plotter[Journal]:
    from .plot import draw_plot

    return draw_plot


run = Demo("shockwave", Journal, Game, scene, _window, _plotter, fade_seconds=2.0).run
