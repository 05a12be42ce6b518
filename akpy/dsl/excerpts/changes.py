"""Compares a project's folder with its outline, and parses only the files that differ."""

from collections import Counter
from collections.abc import Container
from functools import partial
from pathlib import Path

from akpy.dsl.disk import Disk, RememberedFiles, may_mean
from akpy.dsl.excerpts.outline import Declaration, Outline, SourceFile, declarations_of, digest_of
from akpy.dsl.parser import Document, parse
from akpy.dsl.paths import folded_name
from akpy.dsl.report import Report
from akpy.dsl.source import Source
from akpy.dsl.syntax import STRING, Token


class Changes:
    """It raises `OSError` or `NotTextError` for a source file that cannot be read."""

    def __init__(self, disk: Disk, last: Outline, same_audio: Container[str]) -> None:
        self._disk, self._same_audio = disk, same_audio
        self._moved = {
            folded_name(name.partition("/")[0])
            for folder, names in last["folders"].items()
            for name in {*names} ^ {*names_in(disk, Path(folder))}
        }
        self.files: dict[str, SourceFile] = {}
        self.parsed: dict[str, Document] = {}
        #: The declarations that have come or gone, or whose audio has changed.
        self.edited: list[Declaration] = []

        before = dict(last["files"])
        for path in disk.sources():
            name, data = str(path), disk.text(path)
            old = before.pop(name, SourceFile(digest="", declarations=[]))
            self.files[name] = old if old["digest"] == digest_of(data) else self._parse(name, data, old)
            self.edited += filter(partial(self._has_other_audio, name), self.files[name]["declarations"])
        self.edited += (each for file in before.values() for each in file["declarations"])

    def _parse(self, name: str, data: bytes, old: SourceFile) -> SourceFile:
        document = self.parsed[name] = parse(name, data)
        declarations = list(declarations_of(document.items, self._find))
        before = {each["digest"]: each for each in old["declarations"]}
        counts = Counter(each["digest"] for each in declarations)
        for each in declarations:
            same = before.pop(each["digest"], None)
            if same and counts[each["digest"]] == 1 and _stands(same, each):
                each["warnings"] = same["warnings"]
            else:
                self.edited.append(each)
        self.edited += before.values()
        return SourceFile(digest="" if document.diagnostics else digest_of(data), declarations=declarations)

    def _has_other_audio(self, name: str, declaration: Declaration) -> bool:
        differs, paths = False, declaration["paths"]
        for path, files in paths.items():
            if self._moved and may_mean(path, self._moved):
                paths[path] = self._find(Token(STRING, path, Source(name, ("",)), 1, 1))
            differs = differs or paths[path] != files or not all(map(self._same_audio.__contains__, files))
        return differs

    def _find(self, token: Token) -> list[str]:
        """Faults are left to the reading."""
        if known := self._disk.found.get((token.source.path, token.text)):
            return known
        report = Report()
        with report:
            return RememberedFiles(self._disk, report).find(token)
        return []


def _stands(old: Declaration, new: Declaration) -> bool:
    """For two with the same text. A warning may name a line, so it does not move with its declaration."""
    has_moved = old["start"][0] != new["start"][0]
    return old["paths"] == new["paths"] and not (has_moved and old["warnings"])


def names_in(disk: Disk, folder: Path) -> list[str]:
    """Subfolders are marked, and links among them apart, as `**` does not follow those."""
    folders, files = disk.listing(folder)
    return [*(f"{name}/{'@' * (folder / name).is_symlink()}" for name in folders.names), *files.names]
