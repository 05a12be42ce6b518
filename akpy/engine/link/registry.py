"""The notes by which the studio finds the games of the same user on this machine."""

import json
import os
import secrets
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from akpy.native.folder import cache_folder

#: A game touches its note this often, so that one which crashed soon drops off the list.
RENEWAL_SECONDS = 2.0
_STALE_SECONDS = 10.0
_FORGOTTEN_SECONDS = 3600.0
_LARGEST_NOTE = 1 << 14


class Game(NamedTuple):
    id: str
    name: str
    pid: int
    banks: str
    address: str  # with the token


class Note:
    """Only this user can read it. On Windows the folder of the user's profile sees to that."""

    def __init__(self, name: str, banks: Path, address: str) -> None:
        self._path = _folder() / f"{secrets.token_hex(8)}.json"
        self._text = json.dumps([name, os.getpid(), str(banks), address]).encode()

    def renew(self) -> None:
        try:
            os.utime(self._path)
        except FileNotFoundError:
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with open(self._path, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(self._text)

    def remove(self) -> None:
        with suppress(OSError):
            self._path.unlink()


def games() -> list[Game]:
    found = []
    for path in sorted(_folder().glob("*.json")):
        with suppress(OSError, ValueError, RecursionError):
            status = path.lstat()
            if sys.platform != "win32" and status.st_uid != os.getuid():
                continue
            age = time.time() - status.st_mtime
            if age > _FORGOTTEN_SECONDS:
                path.unlink()
            elif age < _STALE_SECONDS and 0 < status.st_size <= _LARGEST_NOTE:
                match json.loads(path.read_bytes()):
                    case [str(name), int(pid), str(banks), str(address)]:
                        found.append(Game(path.stem, name, pid, banks, address))
    return found


def _folder() -> Path:
    return cache_folder() / "games"
