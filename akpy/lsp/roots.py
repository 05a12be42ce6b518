"""Which folder is the project of a file. No file marks one, so it is told by where the `.ak` files lie."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from akpy.dsl.parser import parse_anew
from akpy.dsl.paths import list_folder
from akpy.dsl.source import NotTextError, read_source
from akpy.dsl.splicing import tokens_of
from akpy.lsp.outline import outline


def root_of(path: Path, workspaces: Iterable[Path]) -> Path:
    """Return the folder of the file's project, or the file itself if it is to be read alone."""
    if not _is_source(path.name) or _is_shared(path.parent):
        return path
    root = path.parent
    top = max(
        (each for each in workspaces if each in path.parents), key=lambda each: len(each.parts), default=None
    )
    for folder in root.parents:
        # A project does not read its hidden folders.
        if _is_shared(folder) or path.relative_to(folder).parts[0].startswith("."):
            break
        if top and not folder.is_relative_to(top):
            break
        if holds_sources(folder) or (top and _is_one_project(folder)):
            root = folder
        elif not top:
            break
    return root


def holds_sources(folder: Path) -> bool:
    return not _is_shared(folder) and any(map(_is_source, list_folder(folder)[1].names))


def _is_source(name: str) -> bool:
    return name.lower().endswith(".ak") and not name.startswith(".")


def _is_shared(folder: Path) -> bool:
    """Such a folder holds all sorts of things, and far too many to read."""
    return folder in (folder.parent, Path.home(), Path(tempfile.gettempdir()))


def _is_one_project(folder: Path) -> bool:
    """Say whether its subfolders take more names from each other than they declare twice."""
    names = (name for name in list_folder(folder)[0].names if not name.startswith("."))
    parts = [files for name in names if (files := list(_sources_under(folder / name)))]
    if len(parts) < 2:
        return False
    declared: Counter[tuple[str, str]] = Counter()
    foreign: set[str] = set()
    for files in parts:
        own, used = _names_in(files)
        declared.update(own)
        foreign |= used - {name for _, name in own}
    return len(foreign & {name for _, name in declared}) > sum(count > 1 for count in declared.values())


def _sources_under(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        is_environment = "pyvenv.cfg" in files
        folders[:] = [] if is_environment else [name for name in folders if not name.startswith(".")]
        yield from (Path(parent, name) for name in files if _is_source(name))


def _names_in(files: list[Path]) -> tuple[set[tuple[str, str]], set[str]]:
    """Return the kind and name of what they declare, and all their words."""
    declared, used = set(), set()
    for path in files:
        with suppress(OSError, NotTextError):
            items = parse_anew(str(path), read_source(path)).items
            entries = (each for entry in outline(items) for each in entry.with_inner())
            declared |= {(each.kind, each.name.text.lower()) for each in entries}
            used |= {token.text.lower() for item in items for token in tokens_of(item) if token.is_name}
    return declared, used
