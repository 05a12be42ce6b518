"""The Audition view. All that its page calls is served by `studio.player`, which other views share."""

from akpy.studio.core import Studio


def attach(studio: Studio) -> None:
    pass
