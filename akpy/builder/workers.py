"""Work on all cores. Threads suffice, because reading, hashing and decoding let go of the GIL."""

import os
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_FEWEST_BATCHES = 256


@contextmanager
def in_parallel(work: Callable[[T], R], items: Iterable[T]) -> Iterator[Iterator[R]]:
    """Give the results in order. Leaving early, as on Ctrl-C, drops the work that has not begun."""
    pool = ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="akpy-build")
    try:
        yield pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)


class Batch(NamedTuple, Generic[T]):
    items: list[T]
    largest: int


def in_batches(items: Collection[T], size_of: Callable[[T], int], most: int) -> Iterator[Batch[T]]:
    """Handing out a small job costs as much as doing it. The largest go first, so that none ends alone."""
    sized = sorted(((size_of(item), item) for item in items), key=lambda pair: -pair[0])
    longest = len(items) // _FEWEST_BATCHES
    start = 0
    while start < len(sized):
        largest = sized[start][0]
        end = start + max(min(most // max(largest, 1), longest), 1)
        yield Batch([item for _, item in sized[start:end]], largest)
        start = end


class MemoryBudget:
    """Makes workers wait for each other, so that memory does not grow with the number of cores."""

    def __init__(self, total_bytes: int) -> None:
        self._total = self._free = total_bytes
        self._changed = threading.Condition()

    @contextmanager
    def reserve(self, size: int) -> Iterator[None]:
        """A job that is larger than the whole budget runs alone."""
        size = min(size, self._total)
        with self._changed:
            self._changed.wait_for(lambda: self._free >= size)
            self._free -= size
        try:
            yield
        finally:
            with self._changed:
                self._free += size
                self._changed.notify_all()
