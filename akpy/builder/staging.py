"""The hidden folder of a build. It holds all that is needed to go back, also after the build is killed."""

import filecmp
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
_ADDED = "added"  # an empty file for each that had no forerunner
_KEPT = "kept"  # the name of `SWAPPING` before and after the swap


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
        # A file that cannot be put back must not hide the fault that called for it.
        with suppress(OSError):
            _remove(staging)


def swap(new: Path, written: Collection[Path], removed: Collection[Path]) -> None:
    """Rename the new files over the old, so that none is ever missing, unless its name changes in case.

    From before the first rename until after the last, `SWAPPING` holds every file that changes.
    """
    kept, added = new.with_name(_KEPT), new.with_name(_ADDED)
    kept.mkdir()
    added.mkdir()
    for path in (*written, *removed):
        if path.exists():
            _keep(path, kept / path.name)
        else:
            (added / path.name).touch()
    swapping = kept.rename(new.with_name(SWAPPING))
    spellings = {path.name for path in new.parent.parent.iterdir()}
    for path in written:
        # A rename over a name that differs only in case may keep that name, which Linux would not find.
        if path.name not in spellings and path.exists():
            path.unlink()
        (new / path.name).replace(path)
    for path in removed:
        path.replace(new / path.name)
    swapping.rename(kept)


def undo_killed_builds(out: Path) -> None:
    """Raise `OSError` if an old file cannot be put back, as it would hide the one of any later build."""
    for staging in out.glob(f"{STAGING_PREFIX}*"):
        if not _is_in_use(staging / _LOCK):
            # Another build may be doing the same.
            with suppress(FileNotFoundError):
                _remove(staging)


def _remove(staging: Path) -> None:
    """Undo a swap that has not ended. While that fails the folder stays, and engines load the old files."""
    if (swapping := staging / SWAPPING).is_dir():
        for mark in staging.glob(f"{_ADDED}/*"):
            with suppress(OSError):
                staging.with_name(mark.name).unlink()
        for old in list(swapping.iterdir()):
            _put_back(old, staging.with_name(old.name))
        # Windows does not delete the backup of a file that is open or read-only.
        swapping.rename(staging / _KEPT)
    shutil.rmtree(staging, ignore_errors=True)


def _put_back(old: Path, path: Path) -> None:
    try:
        old.replace(path)
    except OSError:
        # The file that stopped the swap is still the old one.
        if not (path.exists() and filecmp.cmp(old, path)):
            raise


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
