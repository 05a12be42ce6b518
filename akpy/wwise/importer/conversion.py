"""From a project's work units to the entries of each `.ak` file."""

from pathlib import PurePosixPath

from akpy.wwise.importer import events, mixing, music, sounds, syncs
from akpy.wwise.importer.context import Context, Converter
from akpy.wwise.importer.project import Project, has_own_file
from akpy.wwise.importer.settings import report_settings
from akpy.wwise.importer.sounds.languages import language_list
from akpy.wwise.importer.text import Entry, comment

CONVERTERS: dict[str, Converter] = {
    **events.CONVERTERS,
    **mixing.CONVERTERS,
    **music.CONVERTERS,
    **sounds.CONVERTERS,
    **syncs.CONVERTERS,
}


def convert(project: Project) -> tuple[Context, dict[PurePosixPath, list[Entry]]]:
    """A work unit with nothing to import gives no file."""
    context = Context(project, CONVERTERS)
    files: dict[PurePosixPath, list[Entry]] = {}
    for unit in filter(has_own_file, project.units):
        context.file = PurePosixPath(unit.element.file).with_suffix(".ak")
        if entries := context.contents(unit):
            files.setdefault(context.file, []).extend(
                [comment(unit.notes), *entries] if unit.notes else entries
            )
    context.file = PurePosixPath(project.settings.element.file).with_suffix(".ak")
    if entries := language_list(context) + mixing.project_settings(context):
        files.setdefault(context.file, []).extend(entries)
    report_settings(context)
    for entry in [entry for entries in files.values() for top in entries for entry in top.walk()]:
        entry.body[:0] = [added for item in entry.origins for added in context.additions.pop(item, ())]
    # A project needs a file, even if it has nothing in it yet.
    return context, files or {PurePosixPath("main.ak"): []}
