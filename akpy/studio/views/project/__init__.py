"""The Project view."""

from akpy.studio.core import Studio


def attach(studio: Studio) -> None:
    pass
