"""A bank's audio as a view of its file, which takes no memory of the process's own.

A mapped file that is overwritten in place would end the process, so a file is mapped only where that cannot
happen unnoticed. A mapped page that is evicted would make the mixer wait for the disk, so a keeper sees
to it that the pages in use stay in memory.
"""

import ctypes
import mmap
import os
import sys
import threading
import time
import weakref
from contextlib import suppress
from io import BufferedReader
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

if sys.platform == "linux":
    from akpy.bank import leases

#: Below this, a mapping saves too little to be worth the open files that it takes.
SMALLEST_BYTES = 1 << 20

_ROUND_SECONDS = 5.0

_Run = tuple[int, int]


class MappedFile(mmap.mmap):
    """It is unmapped with the last of its arrays, which the engine holds while the mixer may read."""

    def __new__(cls, file: BufferedReader) -> "MappedFile":
        return super().__new__(cls, file.fileno(), 0, access=mmap.ACCESS_READ)

    def __init__(self, file: BufferedReader) -> None:
        self._address = self._bytes().ctypes.data
        self._lock = threading.Lock()
        self._arrays: list[tuple[weakref.ref[NDArray[Any]], int, int]] = []
        self._runs: list[_Run] = []  # of the pages that those lie on
        self._has_news = self._is_locked = self._is_detached = False
        self._lease: int | None = None

    def view(self, offset: int, shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any] | None:
        """Return None if the file has been overwritten meanwhile."""
        with self._lock:
            if self._is_detached:
                return None
            array: NDArray[Any] = np.ndarray(shape, dtype, self, offset)
            self._arrays.append((weakref.ref(array), offset, offset + array.nbytes))
            self._has_news = True
            return array

    def keep(self) -> None:
        """Hold the pages that are in use, and let the others go: one shared sound may outlast its bank."""
        with self._lock:
            alive = [each for each in self._arrays if each[0]() is not None]
            if self._has_news or len(alive) < len(self._arrays):
                self._arrays, self._has_news = alive, False
                self._runs = _pages_of(sorted(each[1:] for each in alive), len(self))
                self._pin()
            if not (self._is_locked or self._is_detached):
                # The system evicts what has been unused the longest.
                for start, end in self._runs:
                    self._bytes()[start : end : mmap.PAGESIZE].max()

    def _bytes(self) -> NDArray[np.uint8]:
        return np.frombuffer(self, np.uint8)

    def _pin(self) -> None:
        if sys.platform != "win32":
            for (_, start), (end, _) in pairwise([(0, 0), *self._runs, (len(self), 0)]):
                if start < end:
                    self._call("munlock", start, end)
                    self._call("madvise", start, end, mmap.MADV_DONTNEED)
            self._is_locked = all(self._call("mlock", *run) for run in self._runs)

    def _call(self, function: str, start: int, end: int, *more: int) -> bool:
        place = ctypes.c_void_p(self._address + start), ctypes.c_size_t(end - start)
        return bool(getattr(_LIBC, function)(*place, *more) == 0)

    if sys.platform == "linux":

        def lease(self, file: BufferedReader, thread: int) -> bool:
            descriptor = os.dup(file.fileno())
            weakref.finalize(self, leases.close, descriptor, os.getpid()).atexit = False
            self._lease = descriptor if leases.take(descriptor, thread) else None
            return self._lease is not None

        def make_way(self) -> None:
            """If a writer waits for the file, go on with a copy."""
            if self._lease is not None and leases.is_wanted(self._lease):
                with self._lock, suppress(MemoryError, OSError):
                    runs = _pages_of(
                        sorted(each[1:] for each in self._arrays if each[0]() is not None), len(self)
                    )
                    leases.detach(self._address, len(self), runs)
                    descriptor, self._lease, self._is_detached = self._lease, None, True
                    leases.give_up(descriptor)


class _Keeper:
    """Its thread runs for as long as anything is mapped."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._mappings: list[weakref.ref[MappedFile]] = []
        self._thread: threading.Thread | None = None

    def add(self, mapping: MappedFile) -> int:
        """Return the system's ID of the thread."""
        with self._lock:
            self._mappings.append(weakref.ref(mapping))
            if not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._run, name="akpy keeper", daemon=True)
                self._thread.start()
            return self._thread.native_id or 0

    def _run(self) -> None:
        while self._round():
            if sys.platform == "linux":
                leases.wait_for_a_writer(_ROUND_SECONDS)
            else:
                time.sleep(_ROUND_SECONDS)

    def _round(self) -> bool:
        with self._lock:
            references = self._mappings = [each for each in self._mappings if each() is not None]
            if not references:
                self._thread = None
                return False
        for reference in references:
            if (mapping := reference()) is not None:
                if sys.platform == "linux":
                    mapping.make_way()
                mapping.keep()
        return True


_LIBC = None if sys.platform == "win32" else ctypes.CDLL(None)
_keeper = _Keeper()


def mapping_of(file: BufferedReader, size: int) -> MappedFile | None:
    """Map a file that should have `size` bytes, or return None where it is better read."""
    is_final = getattr(sys, "frozen", False) or not os.access(file.name, os.W_OK)
    if size < SMALLEST_BYTES or not (is_final or sys.platform == "linux"):
        return None
    # The system gives out the lowest free number, and half of them are left to the game.
    if sys.platform != "win32" and 2 * file.fileno() > os.sysconf("SC_OPEN_MAX") > 0:
        return None
    try:
        mapping = MappedFile(file)
        thread = _keeper.add(mapping)
        is_safe = (sys.platform == "linux" and mapping.lease(file, thread)) or is_final
        return mapping if is_safe and len(mapping) == mapping.size() == size else None
    except (OSError, ValueError):
        return None


def _pages_of(stretches: list[_Run], size: int) -> list[_Run]:
    """Widen sorted stretches to whole pages, and join those that meet."""
    runs: list[_Run] = []
    for start, end in stretches:
        start -= start % mmap.PAGESIZE
        if runs and start <= runs[-1][1]:
            start = runs.pop()[0]
        runs.append((start, min(end + -end % mmap.PAGESIZE, size)))
    return runs
