"""Keeps Python's collector of cycles out of work that makes many small objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes no garbage with cycles, as searching for them takes long."""
    if not gc.isenabled():
        # Whoever turned it off, maybe on another thread, turns it on again.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
