"""Tells which of the files and folders that were read have changed since.

The system's notifications name most changes at once. A slow round of all the files finds the others, as on
a network drive, and a faster one takes over where there are no notifications at all.
"""

import math
import os
import stat
import threading
import time
from collections import deque
from pathlib import Path
from typing import NamedTuple

# How often notifications are looked for, and how often all else is done.
_STEP_MS = 12
_TICK_MS = 45

# How many files the round takes at each step. Each look costs a turn of the GIL behind a busy game.
_ROUND_WHILE_NOTIFIED = 8
_ROUND_WITHOUT_WAITING = 64
_ROUND_WHEN_DEAF = 500

# Two writes can get the same time if they are this close.
FINE_GRAIN_NS = 16_000_000
_COARSE_GRAIN_NS = 2_000_000_000


def grain_of(modified_ns: int) -> int:
    """A time of whole seconds is taken to come from a file system that keeps no finer ones."""
    return FINE_GRAIN_NS if modified_ns % 10**9 else _COARSE_GRAIN_NS


class Stamp(NamedTuple):
    inode: int
    is_folder: bool
    size: int
    modified_ns: int
    changed_ns: int

    @classmethod
    def of(cls, path: Path) -> "Stamp | None":
        try:
            found = path.stat()
        except (OSError, ValueError):
            return None
        is_folder = stat.S_ISDIR(found.st_mode)
        return cls(found.st_ino, is_folder, found.st_size, found.st_mtime_ns, found.st_ctime_ns)

    @property
    def is_young(self) -> bool:
        """Say whether a further write might leave the stamp as it is."""
        return abs(time.time_ns() - self.modified_ns) < grain_of(self.modified_ns)


class _Notifier:
    def __init__(self, folders: list[str], recursive: bool) -> None:
        self.is_deaf = False
        try:
            # Its documented lower layer: `watchfiles.watch` would log every look, and starts only later.
            from watchfiles._rust_notify import RustNotify

            self._notify = RustNotify(folders, False, False, 0, recursive, True)
        except (ImportError, OSError, RuntimeError, ValueError):
            self.is_deaf = True

    def take(self, wait_ms: int = 0, closed: threading.Event | None = None) -> set[str]:
        if self.is_deaf:
            if closed:
                closed.wait(wait_ms / 1000)
            return set()
        try:
            found = self._notify.watch(0, min(max(wait_ms, 1), _STEP_MS), max(wait_ms, 1), closed)
        except (OSError, RuntimeError):
            self.close()
            return set()
        if found == "signal":
            raise KeyboardInterrupt
        return set() if isinstance(found, str) else {path for _, path in found}

    def close(self) -> None:
        if not self.is_deaf:
            self.is_deaf = True
            self._notify.close()


class Lookout:
    """One thread at a time uses it. `close` may come from any, and ends a `wait`."""

    def __init__(self, root: Path) -> None:
        self._root = os.path.realpath(root)
        self._stamps: dict[Path, Stamp | None] = {}
        self._round: deque[Path] = deque()
        self._young: set[Path] = set()
        self._changed: set[Path] = set()
        self._has_waited = False

        #: What each path in a notification stands for.
        self._by_name: dict[str, list[Path]] = {}
        self._real_folders: dict[Path, str] = {}
        #: The folders outside the root, each with whether it is listened to yet.
        self._outside: dict[str, bool] = {}
        self._notifiers = {"inside": _Notifier([self._root], recursive=True)}
        self._lock = threading.Lock()
        self.closed = threading.Event()

    def note(self, path: Path) -> None:
        """Call this before reading a file or listing a folder. It need not exist."""
        is_new = path not in self._stamps
        stamp = self._stamps[path] = Stamp.of(path)
        if stamp and stamp.is_young:
            self._young.add(path)
        if is_new:
            self._round.append(path)
            self._name(path, is_folder=bool(stamp and stamp.is_folder))

    def wait(self, timeout: float) -> None:
        """Return once something has changed, or after `timeout` seconds."""
        end = time.monotonic() + timeout
        while not self._changed and (left := end - time.monotonic()) > 0:
            if self.closed.is_set():
                return
            self._look(_ROUND_WHILE_NOTIFIED, math.ceil(min(_TICK_MS, 1000 * left)))
            self._has_waited = True

    def take(self) -> set[Path]:
        """Return what may have changed since the last call."""
        if not self._has_waited:
            self._look(_ROUND_WITHOUT_WAITING)
        self._has_waited = False
        changed, self._changed = self._changed, set()
        return changed

    def take_again(self, paths: set[Path]) -> set[Path]:
        """Like `take`, for when `paths` are the likely ones."""
        for path in paths:
            self._check(path)
        self._look(0)
        changed, self._changed = self._changed, set()
        return changed

    def close(self) -> None:
        self.closed.set()
        with self._lock:
            for notifier in self._notifiers.values():
                notifier.close()

    def _name(self, path: Path, is_folder: bool) -> None:
        if path.parent not in self._real_folders:
            self._real_folders[path.parent] = os.path.realpath(path.parent)
        name = f"{self._real_folders[path.parent].rstrip(os.sep)}{os.sep}{path.name}"
        real = os.path.realpath(path) if is_folder or os.path.islink(name) else name  # noqa: PTH114
        for each in {name, real}:
            self._by_name.setdefault(each, []).append(path)
        folder = real if is_folder else real.rpartition(os.sep)[0]
        if not (folder + os.sep).startswith(self._root + os.sep):
            self._outside.setdefault(folder, False)

    def _look(self, count: int, wait_ms: int = 0) -> None:
        if not all(self._outside.values()):
            self._listen_outside()
        with self._lock:
            names = self._notifiers["inside"].take(wait_ms, self.closed)
            if "outside" in self._notifiers:
                names |= self._notifiers["outside"].take()
        for name in names:
            for path in self._by_name.get(name, ()):
                # Whatever its stamp says: a program may have put the old time back.
                self._changed.add(path)
                self._check(path)
        for folder in {name.rpartition(os.sep)[0] for name in names}:
            for path in self._by_name.get(folder, ()):
                self._check(path)

        aged = {path for path in self._young if not ((stamp := self._stamps[path]) and stamp.is_young)}
        self._young -= aged
        self._changed |= aged

        if count and any(notifier.is_deaf for notifier in self._notifiers.values()):
            count = _ROUND_WHEN_DEAF
        for _ in range(min(count, len(self._round))):
            self._round.rotate(-1)
            self._check(self._round[-1])

    def _check(self, path: Path) -> None:
        old, new = self._stamps[path], Stamp.of(path)
        if new == old:
            return
        self._stamps[path] = new
        self._changed.add(path)
        is_folder = any(stamp and stamp.is_folder for stamp in (old, new))
        if is_folder and not (old and new and old.inode == new.inode):
            self._check_folder(path)

    def _check_folder(self, folder: Path) -> None:
        """A folder has come, gone or been swapped, and no notification names the files in it."""
        real = os.path.realpath(folder)
        if real == self._root:
            self._listen("inside", [real], recursive=True)
        elif real in self._outside:
            self._outside[real] = False
        for path in [path for path in self._stamps if path.parent == folder and path != folder]:
            self._check(path)

    def _listen_outside(self) -> None:
        fresh = {folder for folder, is_heard in self._outside.items() if not is_heard}
        self._outside = dict.fromkeys(self._outside, True)
        self._listen("outside", list(filter(os.path.isdir, self._outside)), recursive=False)
        for name, paths in self._by_name.items():
            if name in fresh or name.rpartition(os.sep)[0] in fresh:
                for path in paths:
                    self._check(path)

    def _listen(self, key: str, folders: list[str], recursive: bool) -> None:
        with self._lock:
            if self.closed.is_set():
                return
            old, self._notifiers[key] = self._notifiers.get(key), _Notifier(folders, recursive)
            if old:
                names = old.take()
                self._changed.update(path for name in names for path in self._by_name.get(name, ()))
                old.close()
