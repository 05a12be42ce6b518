"""Replaces a source file that the user's editor may be saving too."""

import os
import shutil
import stat
import tempfile
from collections.abc import Callable
from pathlib import Path

from akpy.model.errors import AkError


def save(file: Path, data: bytes, name: str, expect_unchanged: Callable[[], None]) -> None:
    """Write the file in one step, with the permissions that it has. `name` stands for it in errors."""
    # Version control often locks a file this way, and a rename would not notice.
    if file.exists() and not file.stat().st_mode & stat.S_IWUSR:
        raise AkError(f"{name} is read-only; check it out, or make it writable")
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".akpy-") as scratch:
        fresh = Path(scratch, "text")
        with fresh.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, fresh)
        # As late as possible: no system can compare and replace in one step.
        expect_unchanged()
        fresh.replace(file)
