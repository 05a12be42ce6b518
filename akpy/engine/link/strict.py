"""Keeps the studio's slips from reaching the game's `on_error`."""

from typing import Any

from akpy.engine.core import Core
from akpy.model.errors import AkError


class _Strict(Core):
    def __init__(self, core: Core) -> None:
        self._shared = core

    def __getattr__(self, name: str) -> Any:
        return getattr(self._shared, name)

    def report(self, error: AkError) -> None:
        raise error from None


def strict(core: Core) -> Core:
    """Return a view of `core` in which a wrong name always raises."""
    return _Strict(core)
