"""The outline of a file and the search of a project, in the protocol's terms."""

import re
from collections.abc import Iterator

from lsprotocol import types
from lsprotocol.types import SymbolKind

from akpy.dsl.kinds import buses
from akpy.lsp.outline import VALUE, Entry, outline
from akpy.lsp.project import Project
from akpy.lsp.text import Text, abbreviates

_KINDS = {
    "event": SymbolKind.Event,
    "bank": SymbolKind.Package,
    "graph": SymbolKind.Function,
    "group": SymbolKind.Namespace,
    VALUE: SymbolKind.EnumMember,
    **dict.fromkeys(("switch_group", "state_group"), SymbolKind.Enum),
    **dict.fromkeys(("parameter", "let", "input", "output"), SymbolKind.Variable),
    **dict.fromkeys(buses.WORDS, SymbolKind.Module),
}


def kind_of(entry: Entry) -> SymbolKind:
    return _KINDS.get(entry.kind, SymbolKind.Object)


def label_of(entry: Entry) -> str:
    """Editors refuse a blank one."""
    return entry.name.text if entry.name.text.strip() else "``"


def document_symbol(text: Text, entry: Entry) -> types.DocumentSymbol:
    inner = [document_symbol(text, each) for each in entry.inner]
    first, last = entry.item.first, entry.last
    start, end = text.offset(first.line, first.column), text.span(last)[1]
    # The tree has no braces, so take in as many as are still open.
    marks = re.sub(r'"[^"\n]*"|`[^`\n]*`|#.*', "", text.raw[start:end])
    for _ in range(marks.count("{") - marks.count("}")):
        brace = re.compile(r"(?:[\s,]|#.*+|\{\s*\})*+\}").match(text.raw, end)
        end = brace.end() if brace else end
    return types.DocumentSymbol(
        label_of(entry),
        kind_of(entry),
        text.range(start, end),
        text.range_of(entry.name),
        entry.kind,
        children=inner,
    )


def search(project: Project, query: str) -> Iterator[tuple[Entry, str | None]]:
    """Yield the entries that match, each with the name of the declaration around it."""
    for path in project.disk.sources():
        for outermost in outline(project.items(path)):
            for entry in outermost.with_inner():
                if abbreviates(query, entry.name.text):
                    yield entry, None if entry is outermost else outermost.name.text
