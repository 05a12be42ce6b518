"""Where samples wait to be written or played: in the old banks, or in a scratch file if newly decoded."""

import tempfile
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from akpy.bank.faults import blaming
from akpy.bank.held import HeldFile, InHeldFile
from akpy.bank.media import PIECE_BYTES, Entry, pieces, verify_samples
from akpy.builder.previous import PreviousBuild
from akpy.model.media import media_key
from akpy.model.storage import Storage


class Store:
    """Any thread may call it. Without `out`, the scratch file is among the system's temporary files."""

    def __init__(self, out: Path | None = None, previous: PreviousBuild | None = None) -> None:
        self._out = out
        self._by_source: dict[str, Entry] = {}
        self._in_banks: dict[bytes, tuple[Path, int, Entry]] = {}
        self._in_scratch: dict[bytes, InHeldFile] = {}
        self._scratch: HeldFile | None = None
        self._lock = threading.Lock()
        for path, survey in previous.intact.items() if previous else ():
            for entry in survey.table.entries:
                self._by_source[_origin(entry.source, entry.storage)] = entry
                self._in_banks[entry.digest] = path, survey.container.media_start, entry

    def close(self) -> None:
        if self._scratch:
            self._scratch.close()

    def made_from(self, source: bytes, storage: Storage) -> Entry | None:
        return self._by_source.get(_origin(source, storage))

    def add(self, entry: Entry, data: Iterable[bytes | memoryview]) -> None:
        with self._lock:
            if entry.digest not in self._in_scratch:
                self._scratch = self._scratch or HeldFile(_scratch_near(self._out))
                self._in_scratch[entry.digest] = InHeldFile(self._scratch.append(data), self._scratch)
            self._by_source[_origin(entry.source, entry.storage)] = entry

    def leave_banks(self) -> None:
        """Copy what is in the old banks, for a store that is to outlast them."""
        for _, _, entry in self._in_banks.values():
            self.add(entry, self.samples(entry))
        self._in_banks.clear()

    def place(self, entry: Entry) -> InHeldFile:
        """Only for what is in no old bank."""
        return self._in_scratch[entry.digest]

    def samples(self, entry: Entry) -> Iterator[bytes]:
        if place := self._in_scratch.get(entry.digest):
            for done in range(0, entry.size, PIECE_BYTES):
                yield place.file.read(place.offset + done, min(PIECE_BYTES, entry.size - done))
            return
        path, media_start, stored = self._in_banks[entry.digest]
        with blaming(path), path.open("rb") as file:
            # Another build may have replaced the bank since it was surveyed.
            verify_samples(file, media_start, stored)
            yield from pieces(file, media_start + stored.offset, stored.size)


def _origin(source: bytes, storage: Storage) -> str:
    return media_key(source.hex(), storage)


def _scratch_near(out: Path | None) -> IO[bytes]:
    """Use the disk of `out`, which may not exist yet. The system's own folder for this is often in memory."""
    folders = (out.absolute(), *out.absolute().parents) if out else ()
    return tempfile.TemporaryFile(dir=next((folder for folder in folders if folder.is_dir()), None))
