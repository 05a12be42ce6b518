"""The report, as Markdown."""

from collections import Counter
from collections.abc import Iterator

from akpy.wwise.importer import kinds
from akpy.wwise.importer.accounts import Counts
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item, is_listed, named_above
from akpy.wwise.importer.report import Note, Outcome


def headline(counts: Counts) -> str:
    share = int(counts.share * 1000) / 10  # never rounded up to 100
    return f"{counts.imported.total():,} of {counts.total:,} objects and actions came across ({share:g} %)."


def report_text(context: Context, counts: Counts) -> str:
    return "".join(f"{line}\n" for line in _lines(context, counts))


def _lines(context: Context, counts: Counts) -> Iterator[str]:
    project = context.project
    version = f" {project.version}" if project.version else ""
    yield f"# The import of {project.settings.name}"
    yield ""
    yield f"From Wwise{version}, for the platform {project.platform}. {headline(counts)}"
    yield ""
    yield "| Kind | Came across | Left out |"
    yield "|---|---:|---:|"
    for kind in sorted(counts.imported | counts.left_out):
        yield f"| {kind} | {counts.imported[kind]:,} | {counts.left_out[kind]:,} |"
    yield from _aside("Not counted, as the project itself excludes them", counts.excluded)
    yield from _aside("Not counted, as they need plug-ins of other makers", counts.third_party)
    yield from _aside("Not counted, as their targets are not in the project", counts.dangling)

    for outcome in Outcome:
        by_reason: dict[str, list[Note]] = {}
        for note in context.report.notes:
            if note.outcome is outcome:
                by_reason.setdefault(note.reason, []).append(note)
        if by_reason:
            yield from ("", f"## {outcome.value}")
        for reason, notes in sorted(by_reason.items(), key=lambda pair: (-len(pair[1]), pair[0])):
            yield from ("", f"{reason if reason.startswith('akpy') else reason[0].upper() + reason[1:]}:", "")
            for note in sorted(notes, key=lambda note: (note.element.file, note.element.line)):
                audio = f": `{note.audio}`" if note.audio else ""
                yield f"- `{note.element.file}:{note.element.line}` {_label(note.item)}{audio}"


def _aside(heading: str, counted: Counter[str]) -> Iterator[str]:
    if counted:
        yield ""
        yield f"{heading}: {', '.join(f'{count:,} {kind}' for kind, count in sorted(counted.items()))}."


def _label(item: Item) -> str:
    """A part of an object is known by that object. Wwise names a private one after its kind."""
    owner = named_above(item)
    is_part = not item.name or not is_listed(item) or item.kind not in kinds.COUNTED
    if not (owner and is_part):
        return f"{item.kind} {item.name}".strip()
    name = item.name.removesuffix(" (Custom)")
    is_telling = name and name != owner.name and name.replace(" ", "") != item.kind
    return f"{item.kind}{f' {name}' if is_telling else ''} of {owner.kind} {owner.name}"
