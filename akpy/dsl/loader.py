"""Loads a project: finds its files, parses them, declares every name, and then reads every declaration."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from attrs import frozen

from akpy.dsl.context import Context
from akpy.dsl.disk import Disk, RememberedFiles
from akpy.dsl.extensions.loading import Checked, Extensions
from akpy.dsl.kinds import WORDS, read_declarations
from akpy.dsl.parser import parse
from akpy.dsl.report import Report
from akpy.dsl.source import NotTextError
from akpy.dsl.syntax import Item
from akpy.model.errors import Diagnostic, Place
from akpy.model.project import Project


@frozen
class Loaded:
    #: With errors, this is only what was understood: its sounds can be checked, but it cannot be built.
    project: Project
    diagnostics: tuple[Diagnostic, ...]  # in order of place
    places: Mapping[str, Place]  # where each object is declared, by key; for a sound, its path
    extensions: tuple[Checked, ...] = ()


def load_project(folder: Path, disk: Disk | None = None) -> Loaded:
    """Read every `.ak` file under `folder`. Audio files are looked for, but not opened.

    Faults in the files become diagnostics. `AkError` is raised only when there is no project at all.
    `disk` is what earlier loads have read of the same folder.
    """
    folder = Path(folder)
    disk = disk or Disk(folder)
    context = Context(folder)
    context.files = RememberedFiles(disk, context.report)
    with collector_paused():
        items = [item for path in disk.sources() for item in _read_source(disk, path, context.report)]
        extensions = Extensions(context, WORDS)
        project = read_declarations(context, extensions.take(items))
        checked = extensions.read()
        places = {key: origin.place for key, origin in context.origins.items()}
    return Loaded(project, context.report.finish(), places, checked)


def _read_source(disk: Disk, path: Path, report: Report) -> tuple[Item, ...]:
    try:
        document = parse(str(path), disk.text(path))
    except (OSError, NotTextError) as error:
        message = f"cannot read this file: {error.strerror}" if isinstance(error, OSError) else str(error)
        report.add([Diagnostic("error", message, Place(str(path), 1, 1, ""))])
        report.lacks_a_file = True
        return ()
    report.add(document.diagnostics)
    return document.items


@contextmanager
def collector_paused() -> Iterator[None]:
    """Loading makes many small objects that all stay alive, and searching them for cycles takes long."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
