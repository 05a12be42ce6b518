"""Keeps Ctrl-C out of work that must not be left half done."""

import importlib
from signal import SIGINT
from typing import Any

# `signal` wraps these calls in conversions to enums, which take ten times as long as the calls.
_signal: Any = importlib.import_module("_signal")


class Uninterrupted:
    """Within it a Ctrl-C waits, and is raised at the end. A second one passes at once, in case of a hang."""

    __slots__ = ("_handler", "_pending")

    def __enter__(self) -> None:
        self._handler = None
        self._pending: tuple[Any, ...] = ()
        handler = _signal.getsignal(SIGINT)
        if callable(handler) and type(handler) is not Uninterrupted:
            self._handler = handler
            try:
                _signal.signal(SIGINT, self)
            except ValueError:  # This is not the main thread, so no signal is raised here.
                self._handler = None

    def __call__(self, *arguments: Any) -> None:
        self._pending = () if self._pending else arguments
        if self._handler and not self._pending:
            self._handler(*arguments)

    def __exit__(self, *exception: object) -> None:
        if self._handler:
            _signal.signal(SIGINT, self._handler)
            if self._pending:
                self._handler(*self._pending)
