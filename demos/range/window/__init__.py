"""`--play`: the range from above, under the keyboard."""

from ...window.window import open_screen
from .window import RangeWindow


def open_window() -> RangeWindow:
    return RangeWindow(open_screen("The range"))
