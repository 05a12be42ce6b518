"""Waiting for watchers in tests."""

import time


def news(watcher):
    """Return the next edition, or raise the next error."""
    end = time.monotonic() + 20
    while (edition := watcher.poll()) is None:
        assert time.monotonic() < end, "the watcher has noticed nothing"
        watcher.wait(0.1)
    return edition


def stays_quiet(watcher, seconds=0.1):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        watcher.wait(0.02)
        assert watcher.poll() is None
