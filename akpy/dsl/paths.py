"""Finds the audio files that paths and globs stand for, in the same way on every system."""

import os
import posixpath
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from attrs import frozen

from akpy.dsl.report import Fault, Report
from akpy.dsl.syntax import Token

AUDIO_SUFFIXES = (
    *(".wav", ".wave", ".bwf", ".rf64", ".aif", ".aiff", ".aifc"),
    *(".flac", ".ogg", ".oga", ".opus", ".mp3"),
)

_ABSOLUTE = re.compile(r"/|~/|[A-Za-z]:/")
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
WILDCARD = re.compile(r"[*?\[]")
#: A missing file is looked for in this many subfolders, as a project may miss thousands.
_MOST_SEARCHED = 20


@frozen
class Listing:
    """The files of a folder, or its subfolders, as they are spelled on disk."""

    folded: list[str]  # sorted, and without letter case
    names: list[str]

    def starting_with(self, stem: str) -> list[str]:
        """Search by halves: one folder may hold a whole game's audio, and be asked thousands of times."""
        first = bisect_left(self.folded, stem)
        return self.names[first : bisect_left(self.folded, stem + "\U0010ffff", first)]

    def named(self, name: str) -> list[str]:
        folded = folded_name(name)
        return self.names[bisect_left(self.folded, folded) : bisect_right(self.folded, folded)]


class _Match(NamedTuple):
    path: str
    differs_in_case: bool = False


class Files:
    """Reads each folder once. All paths are relative to the project's folder, with forward slashes."""

    def __init__(self, folder: Path, report: Report) -> None:
        self._root = folder
        self._report = report
        self._listings: dict[str, tuple[Listing, Listing]] = {}
        self._homes: dict[str, str] = {}

    def find(self, token: Token) -> list[str]:
        """Return the files, at least one and in natural order, that a path in a source file stands for."""
        written = token.text.replace("\\", "/")
        if not written.strip():
            raise Fault(token, "this path is empty; name an audio file")
        if _ABSOLUTE.match(written):
            raise Fault(token, f"{token} would only work on one machine; write it relative to this .ak file")

        matches = [_Match(self._home_of(token))]
        *folders, name = posixpath.normpath(written).split("/")
        for part in folders:
            matches = self._step(token, matches, part, is_file=False)
        matches = self._step(token, matches, name, is_file=True)

        if odd := next((match.path for match in matches if match.differs_in_case), None):
            message = f'{token} differs in letter case from the file "{odd}"; spell both the same way'
            self._report.warning(token, message)
        paths = sorted({match.path for match in matches}, key=natural_order)
        if any(map(_UNDECODED_BYTE.search, paths)):
            raise Fault(token, f"{token} matches a file whose name is not valid Unicode; rename the file")
        return paths

    def _home_of(self, token: Token) -> str:
        path = token.source.path
        if path not in self._homes:
            self._homes[path] = Path(path).parent.relative_to(self._root).as_posix()
        return self._homes[path]

    def _step(self, token: Token, starts: list[_Match], part: str, *, is_file: bool) -> list[_Match]:
        matches = [
            _Match(posixpath.normpath(f"{start.path}/{name}"), start.differs_in_case or differs)
            for start in starts
            for name, differs in self._entries(start.path, part, is_file)
        ]
        if not matches:
            raise Fault(token, self._explain(token, starts[0].path, part, is_file))
        return list(dict.fromkeys(matches))

    def _entries(self, folder: str, part: str, is_file: bool) -> list[tuple[str, bool]]:
        """Return the names in `folder` that `part` stands for, each with whether its case differs."""
        if part == ".." and not is_file:
            return [(part, False)]
        if part == "**" and not is_file:
            return [(path, False) for path in self._tree(folder)]
        listing = self._listing(folder, is_file)
        # A real name comes first, so that "take [1].wav" is not read as a glob.
        if names := listing.named(part):
            exact = [name for name in names if _composed(name) == part]
            return [(min(exact or names), not exact)]
        if not WILDCARD.search(part):
            return []
        stem = WILDCARD.split(folded_name(part))[0]
        names = [name for name in listing.starting_with(stem) if not name.startswith(".")]
        if is_file and part.endswith("*"):
            names = [name for name in names if name.lower().endswith(AUDIO_SUFFIXES)]
        return _glob(names, part.replace("[", "[[]")) or _glob(names, part)

    def _tree(self, folder: str) -> Iterator[str]:
        top = self._root / folder
        for path, subfolders, _ in os.walk(top):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            yield Path(path).relative_to(top).as_posix()

    def _listing(self, folder: str, is_file: bool) -> Listing:
        if folder not in self._listings:
            self._listings[folder] = list_folder(self._root / folder)
        return self._listings[folder][is_file]

    def _explain(self, token: Token, folder: str, part: str, is_file: bool) -> str:
        if is_file and (part in (".", "..") or self._listing(folder, False).named(part)):
            return f"{token} is a folder; name a file in it, or all of them with /*.wav"
        where = "the project's folder" if folder == "." else f'"{folder}"'
        if "*" in part or "?" in part:
            return f"{token} matches no file; check the pattern against what is in {where}"
        missing = f'cannot find {token}: {where} has no {"file" if is_file else "folder"} "{part}"'
        for subfolder in self._listing(folder, False).names[:_MOST_SEARCHED]:
            below = posixpath.normpath(f"{folder}/{subfolder}")
            if not subfolder.startswith(".") and self._listing(below, is_file).named(part):
                return f'{missing}; did you mean "{subfolder}/{part}"?'
        match = self._report.nearest(part, self._listing(folder, is_file).names)
        if match and match.split() == part.split():
            return f'{missing}; the spaces differ (one may be non-breaking), so write "{match}"'
        cure = f'did you mean "{match}"?' if match else "paths are relative to the .ak file that names them"
        return f"{missing}; {cure}"


def list_folder(folder: Path) -> tuple[Listing, Listing]:
    """Return the subfolders and the files. A folder that cannot be read counts as empty."""
    try:
        with os.scandir(folder) as entries:
            found = sorted((folded_name(entry.name), entry.name, _is_folder(entry)) for entry in entries)
    except OSError:
        found = []
    folders, files = Listing([], []), Listing([], [])
    for folded, name, is_folder in found:
        listing = folders if is_folder else files
        listing.folded.append(folded)
        listing.names.append(name)
    return folders, files


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def _glob(names: list[str], pattern: str) -> list[tuple[str, bool]]:
    matching = (name for name in names if fnmatchcase(folded_name(name), folded_name(pattern)))
    return [(name, not fnmatchcase(_composed(name), pattern)) for name in matching]


def folded_name(name: str) -> str:
    return _composed(name).casefold()


def _composed(name: str) -> str:
    # macOS stores an accent apart from its letter, and source text is always composed.
    return unicodedata.normalize("NFC", name)


def natural_order(path: str) -> tuple[list[str | int], str]:
    parts = re.split("([0-9]+)", folded_name(path))
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path
