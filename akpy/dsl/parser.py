"""From the bytes of a file to its syntax tree, going on after every syntax error."""

from collections.abc import Iterator
from functools import cache
from importlib import resources
from typing import Any, cast

import lark
from attrs import frozen

from akpy.dsl.braces import pair_braces
from akpy.dsl.scanner import Line, Scanner
from akpy.dsl.source import decode
from akpy.dsl.syntax import CLOSE, COMMA, FAULT, LINK, NEWLINE, OPEN, Item, Phrase, Token
from akpy.model.errors import Diagnostic

_ITEM_ENDERS = (NEWLINE, COMMA, CLOSE)


@frozen
class Document:
    items: tuple[Item, ...]
    diagnostics: tuple[Diagnostic, ...]


#: One entry for each path, so that watching a file through many saves takes no more memory.
_latest: dict[str, tuple[bytes, Document]] = {}


def parse(path: str, data: bytes) -> Document:
    """Return the tree of a file, which is shared between calls while its content stays the same."""
    known = _latest.get(path)
    if known is None or known[0] != data:
        known = _latest[path] = data, parse_anew(path, data)
    return known[1]


def parse_anew(path: str, data: bytes) -> Document:
    source, diagnostics = decode(path, data)
    grammar, scanner = _language()
    lines = pair_braces(scanner.scan(source, diagnostics), diagnostics)
    parser = grammar.parse_interactive("")
    for token in _completed(_joined(lines), diagnostics):
        # The parser asks a token only for its type, so ours can go in and come out in the tree.
        parser.feed_token(cast("lark.Token", token))
    return Document(parser.feed_token(lark.Token("$END", "")), tuple(diagnostics))


@cache
def _language() -> tuple[lark.Lark, Scanner]:
    text = resources.files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    grammar = lark.Lark(text, parser="lalr", lexer="basic", transformer=_TreeBuilder())
    return grammar, Scanner(grammar)


class _TreeBuilder(lark.Transformer[Token, tuple[Item, ...]]):
    def start(self, children: list[Item | Token]) -> tuple[Item, ...]:
        return tuple(child for child in children if isinstance(child, Item))

    block = start

    def phrase(self, children: list[Token]) -> Phrase:
        return tuple(children)

    def item(self, children: list[Any]) -> Item:
        head, link, tail, block = children
        tokens = (*head, link, *tail) if link else head
        if any(token.type == FAULT for token in tokens):
            for token in tokens:
                token.muted = True
        return Item(head, link, tail or (), block)


def _joined(lines: list[Line]) -> Iterator[Token]:
    for index, line in enumerate(lines, 1):
        yield from line
        if index == len(lines) or not _continues(line, lines[index]):
            yield line[-1].stand_in(NEWLINE)


def _continues(line: Line, following: Line) -> bool:
    """Say whether the next line is no item of its own: a block, or the value that a link waits for."""
    if following[0].type == OPEN:
        return True
    if line[-1].type != LINK:
        return False
    return next((token.type for token in following if token.type in (LINK, OPEN, COMMA)), None) != LINK


def _completed(tokens: Iterator[Token], errors: list[Diagnostic]) -> Iterator[Token]:
    """Put in what the grammar would miss. An LALR parser cannot resume once it has refused a token."""
    item: list[Token] = []  # since the last separator or `{`
    for token in tokens:
        mended = [token]
        if error := _objection(item, token):
            if not token.muted and all(seen.type != FAULT for seen in item):
                errors.append(error)
            mended = _in_place_of(token, after_block=bool(item) and item[-1].type == CLOSE)
        for each in mended:
            if each.type in (NEWLINE, COMMA, OPEN):
                item.clear()
            else:
                item.append(each)
            yield each


def _objection(item: list[Token], token: Token) -> Diagnostic | None:
    if not item:
        return token.error(f"expected a name before {token}") if token.type in (LINK, OPEN) else None
    previous = item[-1]
    if previous.type == CLOSE and token.type not in _ITEM_ENDERS:
        return token.error(f"expected a comma or a new line before {token}")
    if previous.type == LINK and token.type in (LINK, OPEN, *_ITEM_ENDERS):
        return previous.error(f"expected a value after {previous}")
    if token.type == LINK and any(seen.type == LINK for seen in item):
        if item[-2].type == LINK:
            return token.error(f"unexpected {token}; an item holds only one '=' or ':'")
        return previous.error(f"expected a comma or a new line before {previous}")
    return None


def _in_place_of(token: Token, *, after_block: bool) -> list[Token]:
    separator = [token.stand_in(COMMA)] if after_block else []
    if token.type == LINK:
        return [*separator, token.stand_in(FAULT)]
    if after_block and token.type != OPEN:
        return [*separator, token]
    return [*separator, token.stand_in(FAULT), token]
