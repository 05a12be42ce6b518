"""The steps of an import."""

import shutil
from pathlib import Path

from attrs import frozen

from akpy.builder import Progress
from akpy.builder.audio import no_progress
from akpy.dsl.formatting import format_text
from akpy.model.collector import collector_paused
from akpy.wwise.importer.accounts import Counts, settle
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.conversion import convert
from akpy.wwise.importer.output import refuse_unfit, staged
from akpy.wwise.importer.project import Project
from akpy.wwise.importer.proofing import proof
from akpy.wwise.importer.report import Note
from akpy.wwise.importer.summary import report_text
from akpy.wwise.importer.text import lay_out

REPORT = "import-report.md"


@frozen
class Imported:
    files: tuple[Path, ...]  # the `.ak` files
    counts: Counts
    notes: tuple[Note, ...]


def import_project(
    source: Path, out: Path, *, platform: str | None = None, progress: Progress | None = None
) -> Imported:
    """Write the project at `source` into the new or empty folder `out`, with its audio and a report."""
    with collector_paused():
        project = Project(source, platform)
        refuse_unfit(out, project)
        context, files = convert(project)
    with staged(out) as folder:
        _copy_assets(context, folder, progress or no_progress)
        proof(context, files, folder)
        for file, entries in files.items():
            (folder / file).write_bytes(format_text(lay_out(entries), str(file)).encode())
        counts = settle(context, (entry for entries in files.values() for entry in entries))
        (folder / REPORT).write_bytes(report_text(context, counts).encode())
    return Imported(tuple(out / file for file in files), counts, tuple(context.report.notes))


def _copy_assets(context: Context, folder: Path, progress: Progress) -> None:
    for done, (file, content) in enumerate(context.assets.items(), 1):
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            (folder / file).write_bytes(content)
        else:
            shutil.copyfile(content, folder / file)
        progress("Copying audio", done, len(context.assets))
