"""Lays out `.ak` text in one style. It needs the syntax alone, and so serves every extension too."""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from akpy.dsl.formatting.blocks import write_file
from akpy.dsl.formatting.original import Original
from akpy.dsl.formatting.page import Page
from akpy.dsl.graphs.tree import StatementToken
from akpy.dsl.source import LINE_END
from akpy.dsl.syntax import CLOSE, COMMA, NEWLINE, NUMBER, OPEN, Item, Token
from akpy.dsl.values import digits_and_unit
from akpy.model.collector import collector_paused
from akpy.model.errors import Diagnostic, ProjectError

_MARK = "\ufeff"


def format_text(text: str, path: str = "<text>") -> str:
    """Return `text` formatted, with its own kind of line end. `path` only names it in errors.

    Raises `ProjectError` if the text does not parse.
    """
    mark = _MARK if text.startswith(_MARK) else ""
    line_end = Counter(LINE_END.findall(text) or ["\n"]).most_common(1)[0][0]
    with collector_paused():
        original = Original(text.removeprefix(mark), path)
        page = Page(original)
        write_file(page)
        formatted = "".join(line + line_end for line in page.finish())
        if mark + formatted != text:
            _check_same(original, formatted)
    return mark + formatted


def _check_same(old: Original, text: str) -> None:
    """Read the result again, since a line break in the wrong place could change what the text says."""
    try:
        new = Original(text, old.source.path)
    except ProjectError:
        raise _refusal(old, None) from None
    for before, after in zip_longest(_meaning(old.items), _meaning(new.items)):
        if not before or not after or before[1:] != after[1:]:
            raise _refusal(old, before and before[0])
    if [each.text for each in old.comments.values()] != [each.text for each in new.comments.values()]:
        raise _refusal(old, None)


def _meaning(items: tuple[Item, ...]) -> Iterator[tuple[Token, str, str]]:
    """Yield the type and text of each token, with one comma after each item however it is ended."""
    for item in items:
        for outer in (*item.head, item.link, *item.tail) if item.link else item.head:
            for token in outer.tokens if isinstance(outer, StatementToken) else (outer,):
                if token.type == NUMBER and (parts := digits_and_unit(token.text)):
                    yield token, NUMBER, " ".join(parts).lower()
                elif token.type != NEWLINE:
                    yield token, token.type, token.text
        if item.block is not None:
            yield item.first, OPEN, ""
            yield from _meaning(item.block)
            yield item.first, CLOSE, ""
        yield item.first, COMMA, ""


def _refusal(original: Original, token: Token | None) -> ProjectError:
    place = token.place if token else original.source.place(1, 1)
    message = "formatting would change what this text means; put names like 'graph' or 'done' in backticks"
    return ProjectError([Diagnostic("error", message, place)])
