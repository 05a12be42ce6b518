"""Keeps all reading and writing within the project's folder."""

import errno
import os
import re
from collections.abc import Callable
from pathlib import Path

from akpy.dsl.disk import Disk
from akpy.dsl.paths import Listing
from akpy.model.errors import AkError

OUTSIDE = "lies outside the project's folder, where the studio does not go; move it into the project"

# Drives, streams, devices, and names that Windows would shorten. They are refused on every system.
_ODD_PART = re.compile(
    r"\.*|.*[\\:\x00-\x1f].*|.*[. ]|(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE | re.DOTALL
)


def is_inside(root: Path, path: Path) -> bool:
    """Say whether `path` leads into `root`, which is a real path, once its links are followed."""
    return Path(os.path.realpath(path)).is_relative_to(root)


def resolve(root: Path, relative: str) -> Path:
    """Return the real file for a path from the page, which is relative and has forward slashes."""
    if not isinstance(relative, str) or any(map(_ODD_PART.fullmatch, relative.split("/"))):
        raise AkError(f"{relative!r} is not a path within the project; use plain names, joined by '/'")
    path = Path(os.path.realpath(root / relative))
    if not path.is_relative_to(root):
        raise AkError(f"{relative} {OUTSIDE}")
    return path


class ConfinedDisk(Disk):
    """To it, a folder outside the project is empty, and a source file there cannot be read."""

    def __init__(self, root: Path, before_reading: Callable[[Path], None]) -> None:
        super().__init__(root, before_reading)
        #: Texts that stand in for those of their files.
        self.drafts: dict[Path, bytes] = {}

    def text(self, path: Path) -> bytes:
        if path in self.drafts:
            return self.drafts[path]
        if path not in self.texts and not is_inside(self.folder, path):
            raise PermissionError(errno.EACCES, f"it {OUTSIDE}")
        return super().text(path)

    def listing(self, folder: Path) -> tuple[Listing, Listing]:
        if folder not in self._listings and not is_inside(self.folder, folder):
            return Listing([], []), Listing([], [])
        return super().listing(folder)
