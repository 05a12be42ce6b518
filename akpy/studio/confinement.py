"""Keeps all writing within the project's folder, and all reading too, but for audio that was allowed."""

import errno
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from akpy.dsl.disk import Disk
from akpy.dsl.paths import AUDIO_SUFFIXES, Listing, folded_name
from akpy.model.errors import AkError

OUTSIDE = "lies outside the project's folder, where the studio does not go; move it into the project"
AUDIO_OUTSIDE = f"{OUTSIDE}, or allow its folder with 'akpy studio --audio FOLDER'"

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


def _real_folder(folder: Path, role: str) -> Path:
    real = Path(os.path.realpath(folder))
    if not real.is_dir():
        cause = "is a file; give the folder that holds it" if real.exists() else "does not exist"
        raise AkError(f"the {role} folder {folder} {cause}")
    return real


class Bounds:
    """What may be read: all in the project, and the audio files in the further folders that were allowed."""

    def __init__(self, folder: Path, audio_folders: Iterable[Path] = ()) -> None:
        self.root = _real_folder(folder, "project")
        given = list(audio_folders)
        self._audio_folders = [_real_folder(each, "audio") for each in given]
        # A path in the project spells a folder as the user does, which may be through a link.
        self._ends = [self.root, *self._audio_folders, *(Path(os.path.abspath(each)) for each in given)]  # noqa: PTH100

    def has(self, path: Path) -> bool:
        """Say whether `path` leads into the project or one of the further folders."""
        real = Path(os.path.realpath(path))
        return real.is_relative_to(self.root) or self.is_allowed(real)

    def has_audio(self, path: Path) -> bool:
        real = Path(os.path.realpath(path))
        return real.is_relative_to(self.root) or (self.is_allowed(real) and _is_audio(real.name))

    def is_allowed(self, real: Path) -> bool:
        """Say whether a real path is in one of the further folders."""
        return any(map(real.is_relative_to, self._audio_folders))

    def ways_from(self, real: Path) -> set[str]:
        """Return the subfolders of a folder outside that lead to what may be read, without looking in it."""
        below = (end for end in self._ends if real in end.parents)
        return {end.relative_to(real).parts[0] for end in below}


class ConfinedDisk(Disk):
    """To it, a folder outside the project holds only what `bounds` allow, and so no source file."""

    def __init__(self, bounds: Bounds, before_reading: Callable[[Path], None]) -> None:
        super().__init__(bounds.root, before_reading)
        self._bounds = bounds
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
            real = Path(os.path.realpath(folder))
            if not self._bounds.is_allowed(real):
                return _listing_of(self._bounds.ways_from(real)), _listing_of(())
            subfolders, files = super().listing(folder)
            self._listings[folder] = subfolders, _listing_of(filter(_is_audio, files.names))
        return super().listing(folder)

    def links_out(self) -> list[Path]:
        """Return the project's links to folders that are not read, and which a build would search."""
        found, waiting = [], [self.folder]
        while waiting:
            for folder in self.subfolders(waiting.pop()):
                if not folder.is_symlink():
                    waiting.append(folder)
                elif not self._bounds.has(folder):
                    found.append(folder)
        return found


def _is_audio(name: str) -> bool:
    return name.lower().endswith(AUDIO_SUFFIXES)


def _listing_of(names: Iterable[str]) -> Listing:
    ordered = sorted(names, key=lambda name: (folded_name(name), name))
    return Listing(list(map(folded_name, ordered)), ordered)
