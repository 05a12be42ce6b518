"""Holds the bytes of a live capture until the studio asks for them."""

import itertools
from collections import deque

from akpy.engine import arguments
from akpy.engine.capturing.listening import start_listening, stop_listening
from akpy.engine.core import Core
from akpy.model.errors import AkError

#: A capture cannot have holes, so one that has run this far ahead of its reader ends.
_MOST_WAITING_BYTES = 1 << 25
_MOST_FEEDS = 4


class _Feed:
    """One thread puts, and another takes."""

    def __init__(self) -> None:
        self._chunks: deque[bytes] = deque()
        self._put = self._taken = 0
        self.has_overflowed = False

    def put(self, chunk: bytes) -> None:
        self.has_overflowed |= self._put - self._taken + len(chunk) > _MOST_WAITING_BYTES
        if not self.has_overflowed:
            self._put += len(chunk)
            self._chunks.append(chunk)

    def take(self) -> bytes:
        data = b"".join([self._chunks.popleft() for _ in range(len(self._chunks))])
        self._taken += len(data)
        return data


class Feeds:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._feeds: dict[int, _Feed] = {}
        self._numbers = itertools.count(1)

    def start_capture(self) -> int:
        if len(self._feeds) >= _MOST_FEEDS:
            raise AkError(f"the engine is profiled {_MOST_FEEDS} times already; stop one of those")
        feed, number = _Feed(), next(self._numbers)
        start_listening(self._core, feed.put)
        self._feeds[number] = feed
        return number

    def read_capture(self, number: int) -> tuple[bool, bytes]:
        """Return whether more will come, and the bytes since the last call."""
        feed = self._feeds.get(_checked(number))
        if feed is None:
            return False, b""
        if feed.has_overflowed:
            self.stop_capture(number)
        return number in self._feeds, feed.take()

    def stop_capture(self, number: int) -> None:
        if feed := self._feeds.pop(_checked(number), None):
            stop_listening(self._core, feed.put)

    def close(self) -> None:
        for number in list(self._feeds):
            self.stop_capture(number)


def _checked(number: int) -> int:
    return arguments.whole_number(number, "a capture's number", 0, 2**62)
