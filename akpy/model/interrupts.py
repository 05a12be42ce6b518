"""Keeps Ctrl-C out of work that must not be left half done, and sees that it is never lost."""

import _thread
import importlib
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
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


@contextmanager
def interruptible() -> Iterator[None]:
    """Python drops a Ctrl-C that meets a `__del__`, and a compiler runs many. Within this, it comes again."""

    def repeat(unraisable: Any) -> None:
        if isinstance(unraisable.exc_value, KeyboardInterrupt):
            # Later, as it would be dropped in this hook too.
            threading.Timer(0.05, _thread.interrupt_main).start()
        else:
            hook(unraisable)

    hook, sys.unraisablehook = sys.unraisablehook, repeat
    try:
        yield
    finally:
        sys.unraisablehook = hook
