"""Streams a capture to its file and to listeners, on a thread of its own."""

import contextlib
import logging
import threading
from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from akpy.capture import chunks
from akpy.capture.kinds import KINDS
from akpy.capture.sheet import Sheet
from akpy.model.errors import AkError

#: Is given the bytes of a capture, in order. It must not block.
Listener = Callable[[bytes], object]

#: The seconds between chunks: what a crash can lose, and what someone who watches has to wait.
_PERIOD_SECONDS = 0.9
_WATCHED_PERIOD_SECONDS = 0.1

_LONGEST_CLOSE_SECONDS = 10.0

_logger = logging.getLogger("akpy")


class Writer:
    """Records go into `sheet`. `clock` gives the engine's frame, and `on_fault` hears once of a bad disk."""

    def __init__(
        self,
        path: Path | None,
        header: Mapping[str, Any],
        clock: Callable[[], int],
        on_fault: Callable[[AkError], object],
    ) -> None:
        self.sheet = Sheet()
        self._path, self._clock, self._on_fault = path, clock, on_fault
        self._header = {**header, "kinds": {kind.name: kind.fields for kind in KINDS}}
        self.fault: AkError | None = None
        #: Is called on the thread before each chunk.
        self.on_turn: Callable[[], None] = lambda: None
        try:
            self._file = path.open("wb", buffering=0) if path else None
        except (OSError, ValueError) as error:
            reason, cure = getattr(error, "strerror", error), "name a file in a writable folder"
            raise AkError(f"the capture {path} cannot be written: {reason}; {cure}") from None
        self._store(_beginning(self._header))
        self._asides: deque[tuple[Listener, Sheet]] = deque()
        self._listeners: list[Listener] = []
        self._lock = threading.RLock()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="akpy capture", daemon=True)
        self._thread.start()

    def flush(self) -> None:
        """Write a chunk now, on the caller's thread."""
        with self._lock:
            self.on_turn()
            asides = [self._asides.popleft() for _ in range(len(self._asides))]
            if sections := self.sheet.take():
                self._emit(sections)
            for listener, sheet in asides:
                if listener in self._listeners:
                    listener(chunks.pack_chunk(self._clock(), sheet.take()))

    def tell(self, listener: Listener, sheet: Sheet) -> None:
        """Give one listener a sheet like that of `add_listener`, after the next chunk."""
        self._asides.append((listener, sheet))

    def add_listener(self, listener: Listener, restate: Callable[[], Sheet]) -> None:
        """Give `listener` a capture that begins now. It may wait for the disk, so this is not for the game.

        `restate` returns a sheet that says how things stand, with the names of this one and no details.
        """
        with self._lock:
            self.flush()
            standing = restate()
            listener(
                _beginning({**self._header, "is_joined": True})
                + chunks.pack_chunk(self._clock(), standing.take())
            )
            self._listeners = [*self._listeners, listener]

    def remove_listener(self, listener: Listener) -> bool:
        """Return whether there is now no one to write for."""
        with self._lock:
            self._listeners = [each for each in self._listeners if each != listener]
            return not (self._listeners or self._path)

    def close(self) -> None:
        self._closing.set()
        if threading.current_thread() is not self._thread:
            self._thread.join(_LONGEST_CLOSE_SECONDS)

    def _run(self) -> None:
        while not self._closing.wait(_WATCHED_PERIOD_SECONDS if self._listeners else _PERIOD_SECONDS):
            try:
                self.flush()
            except Exception:
                # Without this thread, records would pile up in memory.
                _logger.exception("akpy failed to write a part of its capture")
        with self._lock:
            self._emit([*self.sheet.take(), chunks.pack_values(chunks.END, 0, [])])
            self._listeners = []
            self._close_file()

    def _emit(self, sections: list[bytes]) -> None:
        chunk = chunks.pack_chunk(self._clock(), sections)
        for listener in self._listeners:
            listener(chunk)
        self._store(chunk)

    def _store(self, data: bytes) -> None:
        rest = memoryview(data)
        try:
            while self._file and rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            self._close_file()
            self.fault = AkError(f"the capture {self._path} ends here: {error.strerror}")
            self._on_fault(self.fault)

    def _close_file(self) -> None:
        file, self._file = self._file, None
        if file:
            with contextlib.suppress(OSError):
                file.close()


def _beginning(header: Mapping[str, Any]) -> bytes:
    section = chunks.pack_values(chunks.HEADER, 0, [header])
    return chunks.SIGNATURE.pack(chunks.MAGIC, chunks.VERSION) + chunks.pack_chunk(0, [section])
