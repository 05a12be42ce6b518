"""Files that stay open, so that what they hold outlives their name."""

import os
import threading
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedReader
from typing import IO, cast

from attrs import frozen

from akpy.model.media import InFile


class HeldFile:
    """It closes with its last user, which may be a voice. Any thread may call it."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._lock = threading.Lock()
        self.close = weakref.finalize(self, file.close)

    @contextmanager
    def at(self, offset: int) -> Iterator[BufferedReader]:
        """Lend the file. Streams wait meanwhile, so take one sound's audio at most."""
        with self._lock:
            self._file.seek(offset)
            yield cast(BufferedReader, self._file)

    def read(self, offset: int, size: int) -> bytes:
        with self.at(offset) as file:
            return file.read(size)

    def append(self, data: Iterable[bytes | memoryview]) -> int:
        """Return where the data begin."""
        with self._lock:
            offset = self._file.seek(0, os.SEEK_END)
            self._file.writelines(data)
            self._file.flush()
            return offset


@frozen
class InHeldFile(InFile):
    file: HeldFile
