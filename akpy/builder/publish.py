"""Putting a build's files in place, all of them or none."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from akpy.bank.media import PIECE_BYTES
from akpy.builder.audio import Progress
from akpy.builder.staging import staging_in, swap
from akpy.builder.workers import in_parallel


def publish(
    out: Path, files: Mapping[Path, Iterable[bytes]], dropped: Iterable[Path], progress: Progress
) -> tuple[Path, ...]:
    """Write `files` into `out` and remove `dropped`. Return those that were there to be removed."""
    # Where letter case is ignored, a bank that was renamed only in case is its own successor.
    removed = tuple(path for path in dropped if path.is_file() and not _is_among(path, files))
    if not files and not removed:
        return ()
    with staging_in(out) as new:
        progress("Writing banks", 0, len(files))
        with in_parallel(lambda path: _write(new / path.name, files[path]), files) as written:
            for done, _ in enumerate(written, 1):
                progress("Writing banks", done, len(files))
        swap(new, files, removed)
    return removed


def _write(path: Path, content: Iterable[bytes]) -> None:
    with path.open("wb", buffering=PIECE_BYTES) as file:
        file.writelines(content)
        file.flush()
        # Without this a power cut can keep the rename and lose the data.
        os.fsync(file.fileno())


def _is_among(path: Path, others: Iterable[Path]) -> bool:
    return any(other.exists() and other.samefile(path) for other in others)
