"""The hidden folder of a build. It holds all that is needed to go back, also after the build is killed."""

import secrets
import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from akpy.bank.editions import STAGING_PREFIX, SWAPPING

if sys.platform != "win32":
    import fcntl

_LOCK = "lock"


@contextmanager
def staging_in(out: Path) -> Iterator[Path]:
    """Give an empty folder for the new files, which `swap` takes."""
    staging = out / f"{STAGING_PREFIX}{secrets.token_hex(4)}"
    try:
        (staging / "new").mkdir(parents=True)
        with (staging / _LOCK).open("wb") as lock:
            # Some network disks have no locks.
            with suppress(OSError):
                _hold(lock)
            yield staging / "new"
    finally:
        _remove(staging)


def swap(new: Path, written: Collection[Path], removed: Collection[Path]) -> None:
    """Rename the new files over the old, so that none is ever missing.

    From before the first rename until after the last, `SWAPPING` holds every file that changes.
    """
    kept, added = new.with_name("kept"), [path for path in written if not path.exists()]
    kept.mkdir()
    for path in (*written, *removed):
        if path not in added:
            _keep(path, kept / path.name)
    swapping = kept.rename(new.with_name(SWAPPING))
    try:
        for path in written:
            (new / path.name).replace(path)
        for path in removed:
            path.replace(new / path.name)
    except BaseException:
        for path in added:
            with suppress(OSError):
                path.unlink()
        raise
    swapping.rename(kept)


def undo_killed_builds(out: Path) -> None:
    for staging in out.glob(f"{STAGING_PREFIX}*"):
        if not _is_in_use(staging / _LOCK):
            _remove(staging)


def _remove(staging: Path) -> None:
    """A file that cannot be put back must not hide the fault that called for it."""
    for old in list(staging.glob(f"{SWAPPING}/*")):
        with suppress(OSError):
            old.replace(staging.with_name(old.name))
    shutil.rmtree(staging, ignore_errors=True)


def _keep(path: Path, backup: Path) -> None:
    try:
        backup.hardlink_to(path)
    except OSError:
        shutil.copy2(path, backup)


def _hold(lock: IO[bytes]) -> None:
    """The system lets go however the process ends. On Windows it is enough that the file is open."""
    if sys.platform != "win32":
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _is_in_use(lock: Path) -> bool:
    try:
        with lock.open("r+b") as file:
            _hold(file)
        lock.unlink()
    except OSError as error:
        return isinstance(error, BlockingIOError | PermissionError)
    return False
