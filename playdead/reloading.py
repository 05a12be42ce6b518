"""What all that follows a hot reload has in common."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

import akpy

_logger = logging.getLogger("akpy")
_said: WeakKeyDictionary[akpy.Engine, set[str]] = WeakKeyDictionary()


def say_once(engine: akpy.Engine, message: str) -> None:
    said = _said.setdefault(engine, set())
    if message not in said:
        said.add(message)
        _logger.warning("%s", message)


def leave_out(engine: akpy.Engine, error: akpy.AkError) -> None:
    say_once(engine, f"after a reload, playdead leaves this out: {error}")


class Follower(ABC):
    """Takes up a reload when it is next used."""

    def __init__(self, engine: akpy.Engine) -> None:
        self._engine, self._reloads = engine, engine.reloads

    def _follow(self) -> None:
        if self._reloads != self._engine.reloads:
            self._reloads = self._engine.reloads
            self._revise()

    @abstractmethod
    def _revise(self) -> None:
        """Go over to the project as it is now, and keep what is going on."""

    def _attempt(self, call: Callable[..., object], *values: Any) -> bool:
        """Make a call with a name that a reload may have removed, and return whether it worked."""
        try:
            call(*values)
        except akpy.AkError as error:
            if not self._reloads:
                raise
            leave_out(self._engine, error)
            return False
        return True
