"""The boy sneaks, runs, wades, hides, dies and returns: by a script, or by the keyboard."""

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


run = Demo("boy", Journal, Game, scene, _window, _plotter, fade_seconds=0.5).run
