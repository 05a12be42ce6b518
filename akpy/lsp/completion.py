"""What may be typed at the cursor. The checker is asked, with the half-typed item made whole."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Kind

from akpy.dsl.fields import Table
from akpy.dsl.graphs.tree import StatementToken
from akpy.dsl.kinds import buses, effects, objects
from akpy.dsl.kinds.music.forms import TRACK_WORDS
from akpy.dsl.kinds.music.times import COUNT_UNITS
from akpy.dsl.notes import CURSOR, Notes
from akpy.dsl.paths import AUDIO_SUFFIXES, list_folder, natural_order
from akpy.dsl.splicing import tokens_of
from akpy.dsl.syntax import Item, Token
from akpy.graph.pins import Unit
from akpy.graph.registry import known_nodes
from akpy.lsp.glossary import explain
from akpy.lsp.hover import signature_text
from akpy.lsp.outline import outline
from akpy.lsp.project import Project
from akpy.lsp.text import abbreviates, spelled
from akpy.model.effects import MODES, EffectKind

TRIGGERS = ('"', "`", "/", ".", "(")

#: With more, the editor gets those that match, and asks again at the next letter.
_MOST_OFFERS = 500

#: A word, its kind, and a few words on it.
_Offer = tuple[str, Kind, str]

_QUOTES_AND_COMMENT = re.compile(r'"[^"]*"?|`[^`]*`?|#.*')
_NUMBER = re.compile(r"(?<!\w)[-+]?(?:(?<!\.)\.)?\d+(?:\.\d+)?(?P<gap> ?)(?P<unit>%|[^\W\d]*)$")
_ITEM_END = re.compile(r"\s*(?:[,}#]|$)")

#: What an item that starts so may still lack before the checker looks at its names.
_ENDINGS = {
    r"case\b[^:]*$": [f"{' / any' * count}: nothing" for count in range(8)],
    r"set\b[^=]*$": [" = 0"],
    r"when\b.*\bis\b": [" { volume = 0 dB }"],
    r"when\b": [" is any { volume = 0 dB }"],
    r"stinger\b[^:]*$": [": nothing"],
    r"transition\b.*->": ["", " = 0 s"],
    r"transition\b[^=]*$": [" -> any", " -> any = 0 s"],
    r"\w+\s+by\b": [" { 0: 0 }"],
    r"(on|at|after)\b[^:=]*$": [": any"],
}

#: The words that start an item other than a property, by the noun of the block.
_MIXING = ("send", "when", "effect", *effects.WORDS)
_FORMS = {
    "bus": (*_MIXING, *buses.WORDS, "duck", "hdr"),
    "auxiliary bus": (*_MIXING, "aux_bus"),
    "equaliser": MODES[EffectKind.EQ],
    "sound": ("language", "marker"),
    "tone": ("marker",),
    "switch": ("child",),
    "blend": ("track",),
    "group": tuple(objects.READERS),
    "segment": ("cue", "post", "stinger", *TRACK_WORDS),
    "track": ("take",),
    "playlist": ("transition", "stinger"),
    "music switch": ("transition", "stinger"),
}


def complete(project: Project, path: Path, offset: int) -> types.CompletionList:
    text = project.text(path)
    line_start, line_end = text.line_around(offset)
    before, after = text.raw[line_start:offset], text.raw[offset:line_end]
    quoted = [
        "",
        *(match[0] for match in _QUOTES_AND_COMMENT.finditer(before) if match.end() == len(before)),
    ][-1]
    if quoted.startswith("#") or (len(quoted) > 1 and quoted[-1] == quoted[0]):
        return types.CompletionList(False, [])

    start, end, form = offset, offset, "{}"
    if quoted.startswith('"'):
        folder, _, name = quoted[1:].replace("\\", "/").rpartition("/")
        offers, start = list(_files(path.parent / folder)), offset - len(name)
    elif not quoted and (number := _NUMBER.search(before)):
        offers = list(_units(project, path, line_start + number.start(), offset + _length(r"\w*", after)))
        start, form = offset - len(number["unit"]), "{}" if number["gap"] or number["unit"] else " {}"
    else:
        start = offset - (len(quoted) or _length(r"\w*", before[::-1]))
        rest = _length(r"(?:[^`,{}]*`)?" if quoted else r"\w*", after)
        offers = _words(project, path, start, offset + rest)
        end, form = (offset + rest, "`{}`") if quoted else (offset, "")

    is_cut = len(offers) > _MOST_OFFERS
    if is_cut:
        typed = text.raw[start:offset].lstrip("`")
        offers = sorted(
            (each for each in offers if abbreviates(typed, each[0])), key=lambda each: len(each[0])
        )
    items, range_ = [], text.range(start, end)
    for word, kind, detail in dict.fromkeys(offers[:_MOST_OFFERS]):
        written = form.format(word) if form else spelled(word)
        if kind is Kind.Property and _ITEM_END.match(after):
            written += " = "
        edit, sought = types.TextEdit(range_, written), written if quoted else word
        items.append(
            types.CompletionItem(word, kind=kind, detail=detail or None, text_edit=edit, filter_text=sought)
        )
    return types.CompletionList(is_cut, items)


def _length(pattern: str, text: str) -> int:
    match = re.match(pattern, text)
    return match.end() if match else 0


def _files(folder: Path) -> Iterator[_Offer]:
    folders, files = list_folder(Path(os.path.normpath(folder)))
    for name in sorted(folders.names, key=natural_order):
        if not name.startswith("."):
            yield f"{name}/", Kind.Folder, ""
    for name in sorted(files.names, key=natural_order):
        if name.lower().endswith(AUDIO_SUFFIXES) and not name.startswith("."):
            yield name, Kind.File, ""


def _ask(project: Project, path: Path, start: int, end: int, ending: str = "") -> tuple[Notes, bool]:
    """Put `CURSOR` from `start` to `end`. Return the notes, and whether it stands in a statement."""
    text = project.text(path)
    line_start, line_end = text.line_around(start)
    head, rest = f"{text.raw[:start]}{CURSOR}{ending}", text.raw[end:line_end].partition("#")[0]
    unclosed = ")" * ((head[line_start:] + rest).count("(") - (head[line_start:] + rest).count(")"))
    closed = re.sub(r"(?=[\s}]*$)", unclosed, rest, count=1)
    # The brackets may as well be closed on a later line.
    for line in dict.fromkeys((rest, closed)):
        with project.supposing({path: head + line + text.raw[line_end:]}):
            found = project.token_at(path, start + 1)
            statement = _statement_with(*found) if found else None
            if line == closed or not (statement and statement.has_error):
                notes, _ = project.study(found[1:] if found else ())
                break
    return notes, statement is not None


def _statement_with(token: Token, item: Item) -> StatementToken | None:
    statements = (each for each in tokens_of(item) if isinstance(each, StatementToken))
    return next((each for each in statements if token in each.tokens), None)


def _units(project: Project, path: Path, start: int, end: int) -> Iterator[_Offer]:
    notes, is_in_statement = _ask(project, path, start, end)
    for quantity in notes.quantities:
        counts = COUNT_UNITS if "bars" in quantity.noun else ()
        yield from ((unit, Kind.Unit, quantity.noun) for unit in (*quantity.units, *counts) if unit)
    yield from ((unit, Kind.Unit, "") for unit in notes.offers if unit in COUNT_UNITS)
    if is_in_statement:
        yield from (
            (unit, Kind.Unit, "") for unit in (*(each.value for each in Unit), "ms", "kHz", "cents", "%")
        )


def _words(project: Project, path: Path, start: int, end: int) -> list[_Offer]:
    text = project.text(path)
    line_start, line_end = text.line_around(start)
    before = _QUOTES_AND_COMMENT.sub("_", text.raw[line_start:start])
    item = re.split("[{,]", before)[-1].lstrip()
    endings = [""]
    if _ITEM_END.match(text.raw[end:line_end]):
        endings = next(
            (each for form, each in _ENDINGS.items() if re.match(form, item, re.IGNORECASE)), endings
        )

    offers: list[_Offer] = []
    for ending in endings:
        notes, is_in_statement = _ask(project, path, start, end, ending)
        if offers := list(_offers(notes, is_in_statement)):
            break
    starts_statement = any(table.noun == "graph" for table in _tables(notes))
    is_called = text.raw[end:line_end].lstrip().startswith("(")
    # Where a constant such as `never` fits, so does any expression.
    if starts_statement or (is_in_statement and (is_called or "never" in notes.offers)):
        calls = list(_calls(project, notes))
        named = {word for word, *_ in calls}
        offers = [each for each in offers if each[1] is not Kind.Variable or each[0] not in named] + calls
    if (
        is_in_statement
        and before.rstrip()[-1:] in ("", "(", ",")
        and not re.match(r"\s*:", text.raw[end:line_end])
    ):
        pins = _ask(project, path, start, end, ": 0")[0].offers
        offers += ((pin, Kind.Field, "input") for pin in pins)
    return offers


def _tables(notes: Notes) -> list[Table]:
    return [table for token, (_, table) in notes.blocks.items() if token.text == CURSOR]


def _offers(notes: Notes, is_in_statement: bool) -> Iterator[_Offer]:
    properties: set[str] = set()
    for token, (block, table) in notes.blocks.items():
        if token.text == CURSOR:
            properties = set(table.readers)
            for name in table.readers:
                if name in table.repeatable or name not in block.tokens:
                    yield name, Kind.Property, explain(table, name)[0]
            forms = (*_FORMS.get(table.noun, ()), *(_MIXING if "sends" in properties else ()))
            words = (*forms, *(word for word in _named_in(notes.expected) if word not in properties))
            yield from ((word, Kind.Keyword, "") for word in words)
    for word, noun in notes.offers.items():
        if noun:
            yield word, Kind.EnumMember if noun.startswith("value of") else Kind.Reference, noun
        elif word not in properties:
            yield word, Kind.Variable if is_in_statement else Kind.Keyword, ""
    for quantity in notes.quantities:
        yield from ((word, Kind.Keyword, "") for word in _named_in(quantity.noun))


def _named_in(expected: str) -> list[str]:
    """Return the first words of the forms that a message lists."""
    quoted = re.findall(r"'([a-z_]+)(?: [^']*|:[^']*)?'", expected)
    listed = re.findall(r"\w+", expected.partition("one of")[2])
    return [word for word in (*quoted, *listed) if word not in ("name", "by")]


def _calls(project: Project, notes: Notes) -> Iterator[_Offer]:
    for name, signature in known_nodes().items():
        yield name, Kind.Function, signature_text(signature)
    for path in project.disk.sources():
        for outermost in outline(project.items(path)):
            graphs = (entry for entry in outermost.with_inner() if entry.kind == "graph")
            yield from ((entry.name.text, Kind.Function, "graph") for entry in graphs)
    if "never" in notes.offers:
        groups = (each for each in notes.symbols.values() if each.noun in ("switch group", "state group"))
        yield from ((each.name, Kind.Reference, each.noun) for each in groups)
