"""Collects records until they are made into a chunk."""

import threading
from typing import Any

from akpy.capture import chunks
from akpy.capture.kinds import KINDS, dtype_of

PACKERS = {kind.name: kind.layout.pack for kind in KINDS}
DTYPES = {kind.name: dtype_of(kind.fields) for kind in KINDS}


class Names(dict[str, int]):
    """Numbers each name when it is first asked for."""

    def __init__(self) -> None:
        super().__init__({"": 0})
        self.in_order = [""]
        # Reentrant, as the collector may run a finalizer that writes a record.
        self._lock = threading.RLock()

    def __missing__(self, name: str) -> int:
        with self._lock:
            if name not in self:
                self.in_order.append(name)
                self[name] = len(self.in_order) - 1
            return self[name]


class Sheet:
    """Any thread may add to it, and never waits for the one that takes a chunk."""

    def __init__(self, names: Names | None = None) -> None:
        self.names = names or Names()
        #: For each kind, its rows as `PACKERS` gives them, or several at a time as `DTYPES` do.
        self.rows: dict[str, list[bytes]] = {kind.name: [] for kind in KINDS}
        self._details: list[Any] = []
        self._details_lock = threading.RLock()
        self._details_taken = self._names_taken = 0

    def put(self, kind: str, *fields: float | str) -> None:
        """Add a row. Strings stand for their names."""
        names = self.names
        self.rows[kind].append(PACKERS[kind](*[names[f] if isinstance(f, str) else f for f in fields]))

    def details(self, value: object) -> int:
        """Return the index for a field of that type. `value` is written later, so it must not change."""
        with self._details_lock:
            self._details.append(value)
            return self._details_taken + len(self._details) - 1

    def take(self) -> list[bytes]:
        """Return sections with all that is new. Only one thread at a time may call it."""
        sections = []
        for tag, (kind, rows) in enumerate(self.rows.items()):
            if count := len(rows):
                sections.append(chunks.pack_rows(tag, b"".join(rows[:count]), DTYPES[kind].itemsize))
                del rows[:count]
        with self._details_lock:
            first, details, self._details = self._details_taken, self._details, []
            self._details_taken += len(details)
        if details:
            sections.append(chunks.pack_values(chunks.DETAILS, first, details))
        if names := self.names.in_order[self._names_taken :]:
            sections.append(chunks.pack_values(chunks.NAMES, self._names_taken, names))
            self._names_taken += len(names)
        return sections
