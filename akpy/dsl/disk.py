"""What loading a project reads from disk, kept so that the next load reads only what has changed."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from akpy.dsl.paths import AUDIO_SUFFIXES, WILDCARD, Files, Listing, folded_name, list_folder
from akpy.dsl.report import Fault, Report
from akpy.dsl.source import read_source
from akpy.dsl.syntax import Token
from akpy.model.errors import AkError

# What editors and exporters make beside the file that they save.
_TEMPORARY = re.compile(r"[.#].*|.*(~|\.(tmp|temp|bak|swp|part)\b[^/]*)|\d+", re.IGNORECASE)
_LASTING = re.compile(rf"[^.].*({'|'.join(map(re.escape, ('.ak', *AUDIO_SUFFIXES)))})", re.IGNORECASE)

#: For all globs together, since a few lines of them can stand for billions of sounds.
MAX_GLOBBED_FILES = 200_000


class Disk:
    """`before_reading` gets each source file and each folder, so that a watcher knows what to watch."""

    def __init__(self, folder: Path, before_reading: Callable[[Path], None] = lambda path: None) -> None:
        self.folder = folder
        self.texts: dict[Path, bytes] = {}
        #: What each path or glob stands for, by the source file that has it.
        self.found: dict[tuple[str, str], list[str]] = {}
        #: The names of the files and folders that have come or gone, until the next load takes them.
        self.moved: set[str] = set()
        self._before_reading = before_reading
        self._listings: dict[Path, tuple[Listing, Listing]] = {}
        self._sources: list[Path] = []

    def refresh(self, changed: Iterable[Path]) -> bool:
        """Read again what has `changed`. Say whether a load may now come out differently."""
        differs = False
        for path in changed:
            if path in self._listings and (names := self._relist(path)):
                self.moved |= names
                self.found = {key: files for key, files in self.found.items() if not may_mean(key[1], names)}
                self._sources, differs = [], True
            if path in self.texts or path in self._sources:
                old = self.texts.pop(path, None)
                try:
                    differs |= self.text(path) != old
                except OSError:
                    differs = True
        return differs

    def text(self, path: Path) -> bytes:
        if path not in self.texts:
            self._before_reading(path)
            self.texts[path] = read_source(path)
        return self.texts[path]

    def listing(self, folder: Path) -> tuple[Listing, Listing]:
        """Return the subfolders and the files."""
        if folder not in self._listings:
            self._before_reading(folder)
            self._listings[folder] = list_folder(folder)
        return self._listings[folder]

    @property
    def folders(self) -> list[Path]:
        """Those that have been listed."""
        return list(self._listings)

    def subfolders(self, folder: Path) -> list[Path]:
        return [folder / name for name in sorted(self.listing(folder)[0].names) if not name.startswith(".")]

    def sources(self) -> list[Path]:
        self._sources = self._sources or self._find_sources()
        return self._sources

    def _relist(self, folder: Path) -> set[str]:
        """Return the names that have come or gone, but for temporary ones."""
        before, after = self._listings.pop(folder), self.listing(folder)
        folders, files = ({*old.names} ^ {*new.names} for old, new in zip(before, after, strict=True))
        lasting = (name for name in files if _LASTING.fullmatch(name) or not _TEMPORARY.fullmatch(name))
        return {folded_name(name) for name in (*folders, *lasting)}

    def _find_sources(self) -> list[Path]:
        folder = self.folder
        files = list(self._walk())
        if not folder.is_dir():
            is_file = folder.exists()
            cause = "is a file; give the folder that holds the .ak files" if is_file else "does not exist"
            raise AkError(f"the project folder {folder} {cause}")
        sources = sorted((path for path in files if path.suffix.lower() == ".ak"), key=Path.as_posix)
        if not sources:
            cure = f"take the .txt off the name of {files[0]}" if files else "start a project with 'akpy new'"
            raise AkError(f"there is no .ak file in {folder}; {cure}")
        return sources

    def _walk(self) -> Iterator[Path]:
        """Yield what may be a source file. Links are followed, but no folder is read twice."""
        seen: set[str] = set()
        waiting = [self.folder]
        while waiting:
            folder = waiting.pop()
            if (real := os.path.realpath(folder)) not in seen:
                seen.add(real)
                waiting += reversed(self.subfolders(folder))
                for name in self.listing(folder)[1].names:
                    if name.lower().endswith((".ak", ".ak.txt")) and not name.startswith("."):
                        yield folder / name


def may_mean(path: str, names: set[str]) -> bool:
    """Say whether a path or glob, as it is written, may lead through one of `names`."""
    return bool(WILDCARD.search(path)) or not names.isdisjoint(
        folded_name(path).replace("\\", "/").split("/")
    )


class _Warnings(Report):
    """Passes warnings on, and counts them."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.count = 0
        self._report = report

    def warning(self, token: Token, message: str) -> None:
        self.count += 1
        self._report.warning(token, message)


class RememberedFiles(Files):
    def __init__(self, disk: Disk, report: Report, globbed: int = 0) -> None:
        self._warnings = _Warnings(report)
        super().__init__(disk.folder, self._warnings)
        self._disk = disk
        #: How many files all globs have stood for so far.
        self.globbed = globbed

    def find(self, token: Token) -> list[str]:
        if not WILDCARD.search(token.text):
            return self._recall(token)
        if self.globbed > MAX_GLOBBED_FILES:
            raise Fault(token)
        files = self._recall(token)
        self.globbed += len(files)
        if self.globbed > MAX_GLOBBED_FILES:
            cause = f"with {token} the project's globs stand for more than {MAX_GLOBBED_FILES:,} sounds"
            raise Fault(token, f"{cause}; give a container a name, and use that in place of its glob")
        return files

    def _recall(self, token: Token) -> list[str]:
        key = token.source.path, token.text
        if key in self._disk.found:
            return self._disk.found[key]
        count = self._warnings.count
        files = super().find(token)
        if self._warnings.count == count:
            self._disk.found[key] = files
        return files

    def _tree(self, folder: str) -> Iterator[str]:
        top = self._root / folder
        waiting = [top]
        while waiting:
            path = waiting.pop()
            waiting += (each for each in reversed(self._disk.subfolders(path)) if not each.is_symlink())
            yield path.relative_to(top).as_posix()

    def _listing(self, folder: str, is_file: bool) -> Listing:
        if folder not in self._listings:
            self._listings[folder] = self._disk.listing(self._root / folder)
        return self._listings[folder][is_file]
