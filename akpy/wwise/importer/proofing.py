"""Checks the text as `akpy check` will, and takes out what akpy refuses.

Real projects hold combinations that no converter foresaw. Each then costs one entry and a line in the
report, and not the whole import.
"""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath

from akpy.builder import check
from akpy.dsl import load_project
from akpy.dsl.source import MAX_SOURCE_BYTES
from akpy.model.errors import AkError, Diagnostic
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.text import Entry, line_by_line

Files = dict[PurePosixPath, list[Entry]]


def proof(context: Context, files: Files, folder: Path) -> None:
    """`folder` holds the audio. The `.ak` files are left there as drafts."""
    # The text alone is much quicker to check than all its audio.
    checks: list[Callable[[Path], Iterable[Diagnostic]]] = [
        lambda path: load_project(path).diagnostics,
        check,
    ]
    for find_faults in checks:
        while True:
            owners = _write_drafts(files, folder)
            faults = {
                owners[Path(fault.place.path)][fault.place.line - 1]: fault.message
                for fault in reversed(list(find_faults(folder)))
                if fault.severity == "error"
            }
            if not faults:
                break
            for entries in files.values():
                entries[:] = _without(entries, faults, context, context.project.settings)


def _write_drafts(files: Files, folder: Path) -> dict[Path, list[Entry]]:
    """Return the entry of each line."""
    owners = {}
    for file, entries in files.items():
        lines = list(line_by_line(entries))
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        if (folder / file).write_bytes("".join(f"{line}\n" for line, _ in lines).encode()) > MAX_SOURCE_BYTES:
            raise AkError(f"{file} would be over {MAX_SOURCE_BYTES >> 20} MiB; split its work unit in Wwise")
        owners[folder / file] = [entry for _, entry in lines]
    return owners


def _without(
    entries: list[Entry], faults: dict[Entry, str], context: Context, owner: Item
) -> Iterator[Entry]:
    for entry in entries:
        if entry not in faults:
            entry.body = list(_without(entry.body, faults, context, next(iter(entry.origins), owner)))
            yield entry
            continue
        reason = f"akpy refuses `{entry.head.partition(' {')[0]}`: {faults[entry]}"
        for item in entry.origins:
            context.report.leave_out(item, reason)
        if not entry.origins:
            context.report.leave_out_part(owner, reason)
