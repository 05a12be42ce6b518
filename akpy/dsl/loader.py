"""Loads a project: finds its files, parses them, declares every name, and then reads every declaration."""

import gc
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from attrs import frozen

from akpy.dsl.context import Context
from akpy.dsl.extensions.loading import Checked, Extensions
from akpy.dsl.kinds import WORDS, read_declarations
from akpy.dsl.parser import parse
from akpy.dsl.report import Report
from akpy.dsl.source import NotTextError
from akpy.dsl.syntax import Item
from akpy.model.errors import AkError, Diagnostic, Place
from akpy.model.project import Project


@frozen
class Loaded:
    #: With errors, this is only what was understood: its sounds can be checked, but it cannot be built.
    project: Project
    diagnostics: tuple[Diagnostic, ...]  # in order of place
    places: Mapping[str, Place]  # where each object is declared, by key; for a sound, its path
    extensions: tuple[Checked, ...] = ()


def load_project(folder: Path) -> Loaded:
    """Read every `.ak` file under `folder`. Audio files are looked for, but not opened.

    Faults in the files become diagnostics. `AkError` is raised only when there is no project at all.
    """
    folder = Path(folder)
    context = Context(folder)
    with _collector_paused():
        items = [item for path in _find_sources(folder) for item in _read_source(path, context.report)]
        extensions = Extensions(context, WORDS)
        project = read_declarations(context, extensions.take(items))
        checked = extensions.read()
        places = {key: origin.place for key, origin in context.origins.items()}
    return Loaded(project, context.report.finish(), places, checked)


def _find_sources(folder: Path) -> list[Path]:
    if not folder.is_dir():
        cause = "is a file; give the folder that holds the .ak files" if folder.exists() else "does not exist"
        raise AkError(f"the project folder {folder} {cause}")
    files = [path for path in _walk(folder) if path.name.lower().endswith((".ak", ".ak.txt"))]
    sources = sorted((path for path in files if path.suffix.lower() == ".ak"), key=Path.as_posix)
    if not sources:
        cure = f"take the .txt off the name of {files[0]}" if files else "start a project with 'akpy new'"
        raise AkError(f"there is no .ak file in {folder}; {cure}")
    return sources


def _walk(folder: Path) -> Iterator[Path]:
    """Yield what may be a source file. Links are followed, but no folder is read twice."""
    seen: set[str] = set()
    for path, subfolders, names in os.walk(folder, followlinks=True):
        real = os.path.realpath(path)
        if real in seen:
            subfolders.clear()
            continue
        seen.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from (Path(path, name) for name in names if ".ak" in name.lower() and not name.startswith("."))


def _read_source(path: Path, report: Report) -> tuple[Item, ...]:
    try:
        document = parse(str(path), path.read_bytes())
    except (OSError, NotTextError) as error:
        message = f"cannot read this file: {error.strerror}" if isinstance(error, OSError) else str(error)
        report.add([Diagnostic("error", message, Place(str(path), 1, 1, ""))])
        report.lacks_a_file = True
        return ()
    report.add(document.diagnostics)
    return document.items


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Loading makes many small objects that all stay alive, and searching them for cycles takes long."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
