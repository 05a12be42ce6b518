"""Loads a project: finds its files, parses them, declares every name, and then reads every declaration."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from attrs import field, frozen

from akpy.dsl.context import Context, Rest, Tally
from akpy.dsl.disk import Disk, RememberedFiles
from akpy.dsl.extensions.loading import Checked, Extensions
from akpy.dsl.kinds import WORDS, read_declarations
from akpy.dsl.memory import Memory
from akpy.dsl.notes import Notes
from akpy.dsl.parser import Document, parse
from akpy.dsl.report import Report
from akpy.dsl.source import NotTextError
from akpy.dsl.splicing import Splicer
from akpy.dsl.syntax import Item
from akpy.model.collector import collector_paused
from akpy.model.errors import Diagnostic, Place, has_errors
from akpy.model.project import Project

_Parser = Callable[[Path, bytes], Document]


@frozen
class Loaded:
    #: With errors, this is only what was understood: its sounds can be checked, but it cannot be built.
    project: Project
    diagnostics: tuple[Diagnostic, ...]  # in order of place
    places: Mapping[str, Place]  # where each object is declared, by key; for a sound, its path
    extensions: tuple[Checked, ...] = ()
    tally: Tally = field(factory=Tally, eq=False)  # a `Reloader` counts only what it reads again


def load_project(folder: Path) -> Loaded:
    """Read every `.ak` file under `folder`. Audio files are looked for, but not opened.

    Faults in the files become diagnostics. `AkError` is raised only when there is no project at all.
    """
    return load_from(Disk(Path(folder)), lambda path, data: parse(str(path), data))


class Reloader:
    """Loads one project again and again, in a time that depends mostly on what has changed."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._splicers: dict[Path, Splicer] = {}
        self._memory = Memory()

    def load(self, notes: Notes | None = None, again: Iterable[Item] = ()) -> Loaded:
        """Return what `load_project` would. Refresh the disk first.

        `notes` get every declared name, but the rest only of what is read: what has changed, and `again`.
        """
        self._memory.reopen(again)
        if self._disk.moved:
            self._memory.forget_paths(self._disk.moved)
            self._disk.moved = set()
        return load_from(self._disk, self.parsed, self._memory, notes)

    def parsed(self, path: Path, data: bytes) -> Document:
        """Its tokens may move at the next load."""
        if path not in self._splicers:
            self._splicers[path] = Splicer(str(path))
        return self._splicers[path].parse(data)


def load_from(
    disk: Disk,
    parser: _Parser,
    memory: Memory | None = None,
    notes: Notes | None = None,
    rest: Rest | None = None,
) -> Loaded:
    context = Context(disk.folder, notes, rest)
    files = context.files = RememberedFiles(disk, context.report, context.rest.tally.globbed_files)
    with collector_paused():
        items = [item for path in disk.sources() for item in _read_source(disk, path, parser, context.report)]
        unread = memory.recall(context, items) if memory else items
        extensions = Extensions(context, WORDS)
        project = read_declarations(context, extensions.take(unread))
        checked = extensions.read()
        places = {key: origin.place for key, origin in context.origins.items()}
        diagnostics = context.report.finish()
        if memory and not has_errors(diagnostics):
            memory.learn(context, diagnostics)
    return Loaded(project, diagnostics, places, checked, Tally(files.globbed, context.copied_nodes))


def _read_source(disk: Disk, path: Path, parser: _Parser, report: Report) -> tuple[Item, ...]:
    try:
        document = parser(path, disk.text(path))
    except (OSError, NotTextError) as error:
        message = f"cannot read this file: {error.strerror}" if isinstance(error, OSError) else str(error)
        report.add([Diagnostic("error", message, Place(str(path), 1, 1, ""))])
        report.lacks_a_file = True
        return ()
    report.add(document.diagnostics)
    return document.items
