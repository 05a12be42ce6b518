"""A rifle in a field, by a wall, in a yard and in a room. What it sounds like there is decided by graphs."""

from functools import partial
from pathlib import Path

from ..running import Demo, Player, Plotter
from .game import Game
from .journal import RangeLog
from .script import scene


def _window() -> Player[Game]:
    from .window import open_window

    return open_window()


def _plotter() -> Plotter[RangeLog]:
    from .plot import draw_plot

    return draw_plot


_PROJECT = Path(__file__).parents[2] / "authoring" / "range"
_DEMO = Demo("range", RangeLog, Game, scene, _window, _plotter, fade_seconds=1.0, project=_PROJECT)

run = _DEMO.run
run_without_madder = _DEMO._replace(game=partial(Game, madder=False)).run
