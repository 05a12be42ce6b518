"""`--play`: a window in which the keyboard steers the boy."""

from ...window.window import Window
from ..game import Game
from .overlay import BoyOverlay
from .view import View


def open_window() -> Window[Game]:
    return Window("The boy", View, BoyOverlay)
