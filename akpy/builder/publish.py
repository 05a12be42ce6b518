"""Putting a build's files in place, all of them or none."""

import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from akpy.bank.media import PIECE_BYTES
from akpy.bank.watching import STAGING_PREFIX, SWAPPING
from akpy.builder.audio import Progress
from akpy.builder.workers import in_parallel

_ABANDONED_AFTER_SECONDS = 3600


def publish(
    out: Path, files: Mapping[Path, Iterable[bytes]], dropped: Iterable[Path], progress: Progress
) -> tuple[Path, ...]:
    """Write `files` into `out` and remove `dropped`. Return those that were there to be removed."""
    _clear_abandoned(out)
    # Where letter case is ignored, a bank that was renamed only in case is its own successor.
    removed = tuple(path for path in dropped if path.is_file() and not _is_among(path, files))
    if not files and not removed:
        return ()
    staging = out / f"{STAGING_PREFIX}{secrets.token_hex(4)}"
    try:
        (staging / "new").mkdir(parents=True)
        progress("Writing banks", 0, len(files))
        with in_parallel(lambda path: _write(staging / "new" / path.name, files[path]), files) as written:
            for done, _ in enumerate(written, 1):
                progress("Writing banks", done, len(files))
        _swap(staging, files, removed)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    return removed


def _write(path: Path, content: Iterable[bytes]) -> None:
    with path.open("wb", buffering=PIECE_BYTES) as file:
        file.writelines(content)
        file.flush()
        # Without this a power cut can keep the rename and lose the data.
        os.fsync(file.fileno())


def _swap(staging: Path, written: Iterable[Path], removed: Iterable[Path]) -> None:
    """Rename the new files over the old, so that none is ever missing, and go back if one step fails."""
    (staging / SWAPPING).mkdir()
    with ExitStack() as undo:
        for path in written:
            backup = staging / SWAPPING / path.name
            if path.exists():
                _keep(path, backup)
                undo.callback(_quietly, backup.replace, path)
            else:
                undo.callback(_quietly, Path.unlink, path)
            (staging / "new" / path.name).replace(path)
        for path in removed:
            backup = staging / SWAPPING / path.name
            undo.callback(_quietly, backup.replace, path)
            path.replace(backup)
        undo.pop_all()


def _keep(path: Path, backup: Path) -> None:
    try:
        backup.hardlink_to(path)
    except OSError:
        shutil.copy2(path, backup)


def _quietly(step: Callable[[Path], object], path: Path) -> None:
    """A step that cannot be undone must not hide the fault that called for undoing it."""
    with suppress(OSError):
        step(path)


def _is_among(path: Path, others: Iterable[Path]) -> bool:
    return any(other.exists() and other.samefile(path) for other in others)


def _clear_abandoned(out: Path) -> None:
    """Remove what a killed build left behind. A young folder may belong to one that still runs."""
    for staging in out.glob(f"{STAGING_PREFIX}*"):
        with suppress(OSError):
            if time.time() - staging.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(staging)
