"""Renames, and tries the result on the checker before it is offered."""

import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

from lsprotocol import types

from akpy.dsl.notes import Symbol
from akpy.dsl.report import a
from akpy.dsl.source import LINE_END
from akpy.dsl.splicing import tokens_of
from akpy.dsl.syntax import Token
from akpy.lsp.navigation import Mentions, studied_at
from akpy.lsp.project import Project, path_of
from akpy.lsp.text import spelled
from akpy.model.errors import AkError, Diagnostic


def renamable(project: Project, path: Path, offset: int) -> Token | None:
    found = studied_at(project, path, offset)
    symbol = found[1].symbols.get(found[0]) if found else None
    if symbol and symbol.is_built_in:
        raise AkError(f"'{symbol.name}' is the language's own name for this {symbol.noun}, so it stays")
    return found[0] if found and symbol else None


def rename(project: Project, path: Path, offset: int, typed: str) -> dict[Path, list[types.TextEdit]]:
    """Raise `AkError` unless the project means the same afterwards."""
    token, new = renamable(project, path, offset), _name_in(typed)
    if token is None:
        raise AkError("there is no name here that the project declares; put the cursor on one")
    before = Mentions.of(project, token.text, new)
    _expect_all_understood(before, token)
    spans: dict[Path, list[tuple[int, int]]] = defaultdict(list)
    for each in before.like(token):
        spans[path_of(each)].append(project.text(path_of(each)).span(each))
    # Trying a text moves the tokens.
    places = [f"{path_of(each).name}:{each.line}" for each in before.items]

    objection = None
    # In backticks, a name cannot be taken for a word of the language.
    for written in dict.fromkeys((spelled(new), f"`{new}`")):
        texts = {file: _replaced(project.text(file).raw, spans[file], written) for file in spans}
        with project.supposing(texts):
            objection = _objection(before, Mentions.of(project, token.text, new), places)
        if objection is None:
            return {
                file: [types.TextEdit(project.text(file).range(*span), written) for span in spans[file]]
                for file in spans
            }
    raise AkError(f"cannot rename {token} to '{new}': {objection}")


def _name_in(typed: str) -> str:
    name = unicodedata.normalize("NFC", typed).strip()
    if len(name) > 1 and name[0] == name[-1] == "`":
        name = name[1:-1]
    if not name.strip() or "`" in name or "\0" in name or LINE_END.search(name):
        raise AkError("a name is one line of text, with no backtick in it; type another")
    return name


def _expect_all_understood(mentions: Mentions, token: Token) -> None:
    """An error may have kept the checker from a use of the name, which would then be left behind."""
    errors = [each.place for each in mentions.diagnostics if each.severity == "error"]
    for each, item in mentions.items.items() if errors else ():
        if each not in mentions.symbols and each.text.lower() == token.text.lower():
            lines = range(item.first.line, tokens_of(item)[-1].line + 1)
            for place in errors:
                if place.path == each.source.path and place.line in lines:
                    where = f"{path_of(each).name}:{place.line}"
                    raise AkError(f"the error at {where} may hide a use of {token}; mend it first")


def _replaced(text: str, spans: list[tuple[int, int]], written: str) -> str:
    starts, ends = zip(*spans, strict=True)
    return written.join(text[start:end] for start, end in zip((0, *ends), (*starts, None), strict=True))


def _objection(before: Mentions, after: Mentions, places: list[str]) -> str | None:
    known = Counter(map(_where, before.diagnostics))
    for diagnostic in sorted(after.diagnostics, key=lambda each: each.severity):
        known[_where(diagnostic)] -= 1
        if known[_where(diagnostic)] < 0:
            where = f"{Path(diagnostic.place.path).name}:{diagnostic.place.line}"
            return f"it would bring {a(diagnostic.severity)} at {where}: {diagnostic.message}"
    for place, old, new in zip(places, _kinship(before), _kinship(after), strict=False):
        if old != new:
            return f"the name at {place} would then mean something else; choose another"
    return None if len(before.items) == len(after.items) else "it would join the word beside it; add a space"


def _where(diagnostic: Diagnostic) -> tuple[str, int, str]:
    return diagnostic.place.path, diagnostic.place.line, diagnostic.severity


def _kinship(mentions: Mentions) -> list[int | None]:
    """Return for each mention the index of the first that stands for the same thing."""
    firsts: dict[Symbol, int] = {}
    symbols = map(mentions.symbols.get, mentions.items)
    return [firsts.setdefault(each, index) if each else None for index, each in enumerate(symbols)]
