"""Cuts text into lines of tokens, and names the cause of each slip of typing."""

import re
import unicodedata
from collections.abc import Callable
from functools import cached_property

import lark

from akpy.dsl.graphs.lexer import GraphFinder, StatementLexer
from akpy.dsl.graphs.statements import parse_statement
from akpy.dsl.paths import AUDIO_SUFFIXES
from akpy.dsl.source import Source
from akpy.dsl.syntax import COMMA, FAULT, NEWLINE, QUOTED, STRING, WORD, Token
from akpy.model.errors import Diagnostic

Line = list[Token]

_IGNORED = "IGNORED"
_UNCLOSED = "UNCLOSED"


class Scanner:
    """Runs the grammar's terminals as one pattern, which is much faster than lark's own lexer."""

    def __init__(self, grammar: lark.Lark) -> None:
        terminals = sorted(grammar.terminals, key=lambda terminal: -terminal.priority)
        self._terminals = {terminal.name: terminal.pattern.to_regexp() for terminal in terminals}
        self._pattern = re.compile("|".join(f"(?P<{name}>{each})" for name, each in self._terminals.items()))
        self._ignored = frozenset(grammar.ignore_tokens)

    @cached_property
    def _statements(self) -> StatementLexer:
        return StatementLexer(self._terminals)

    def scan(self, source: Source, errors: list[Diagnostic]) -> list[Line]:
        """Return the lines that hold tokens. Each slip becomes what was meant, or else a `FAULT`."""
        lines: list[Line] = [[] for _ in source.lines]
        with_slips: set[int] = set()
        whole = "\n".join(source.lines)
        graphs = GraphFinder() if "graph" in whole.lower() else None
        index = line_start = 0
        matches = self._pattern.finditer(whole)
        while match := next(matches, None):
            type_ = match.lastgroup or FAULT
            if type_ in self._ignored:
                continue
            if graphs and graphs.begins_statement(type_, match):
                tokens = self._statements.cut(source, index + 1, match.start() - line_start + 1)
                lines[index].append(parse_statement(tokens, errors))
                line_start += sum(len(line) + 1 for line in source.lines[index : tokens[-1].line - 1])
                index = tokens[-1].line - 1
                matches = self._pattern.finditer(whole, line_start + tokens[-1].end_column - 1)
                continue
            text = match[0][1:-1] if type_ in (STRING, QUOTED) else match[0]
            if type_ != NEWLINE:
                lines[index].append(Token(type_, text, source, index + 1, match.start() - line_start + 1))
            if type_ in _SLIPS:
                with_slips.add(index)
            if "\n" in text:
                index += text.count("\n")
                line_start = match.start() + text.rindex("\n") + 1
        for index in with_slips:
            _mend(lines[index], errors)
        return [line for line in lines if line]


def _mend(line: Line, errors: list[Diagnostic]) -> None:
    if any(token.type == _UNCLOSED for token in line):
        _give_up_on_quotes(line, errors)
        return
    item_has_fault = False
    for token in line:
        if token.type in _SLIPS:
            message = _SLIPS[token.type](token)
            if not item_has_fault:
                errors.append(token.error(message))
        item_has_fault = token.type == FAULT or (item_has_fault and token.type != COMMA)
    line[:] = [token for token in line if token.type != _IGNORED]


def _give_up_on_quotes(line: Line, errors: list[Diagnostic]) -> None:
    """Report one error for the line: any of its quotes may be the one without a partner."""
    unclosed = next(token for token in line if token.type == _UNCLOSED)
    start = next(index for index, token in enumerate(line) if token.type in (STRING, QUOTED, _UNCLOSED))
    errors.append(unclosed.error(_unclosed(unclosed)))
    for token in line[start:]:
        token.muted = True
    for token in line:
        if token.type in _SLIPS:
            token.type = FAULT


def _unclosed(token: Token) -> str:
    mark = "quote" if token.text.startswith('"') else "backtick"
    return f"a {mark} on this line is never closed; add the missing {token.text[0]}"


def _decimal_comma(token: Token) -> str:
    token.type = FAULT
    whole, fraction = token.text.split(",")
    thousands = f" (or {whole}{fraction})" if len(fraction) == 3 else ""
    return (
        f"{token} has a decimal comma; write {whole}.{fraction}{thousands}, "
        "or put a space after the comma if these are two items"
    )


def _joined_words(token: Token) -> str:
    if token.text.lower().endswith(AUDIO_SUFFIXES):
        token.type = FAULT
        return 'a path needs double quotes around it, as in "audio/click.wav"'
    token.type = WORD
    return f"a name with punctuation needs backticks: `{token.text}`"


def _odd_string(token: Token) -> str:
    marks = "single quotes" if token.text[0] == "'" else "curly quotes"
    token.type, token.text = STRING, token.text[1:-1]
    return f"{marks} cannot hold a path; use straight double quotes: {token}"


def _odd_comment(token: Token) -> str:
    token.type = _IGNORED
    return f"a comment starts with '#', not with '{token.text[:2]}'"


def _ellipsis(token: Token) -> str:
    token.type = FAULT
    return "a range has two dots, as in '0 .. 1'"


def _table_rule(token: Token) -> str:
    token.type = _IGNORED
    return "a table needs no line under its first row; remove it, or make it a comment with '#'"


def _stray(token: Token) -> str:
    character = token.text
    if character == ";":
        token.type = COMMA
        return "items are split by commas or new lines, not by semicolons"
    if character in "()[]":
        return f"unexpected {token}; items stand in braces, {{ like this }}"
    if character in "“”„‘’":  # noqa: RUF001
        return f'unexpected curly quote {character}; a path stands between two straight ones, "like this"'
    if character in "-+":
        return f"unexpected {token}; a sign stands right before digits, and a range is written 'low .. high'"
    code = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    shown = token if character.isascii() and character.isprintable() else f"character {code}"
    return f"unexpected {shown}; remove it, or put the name in backticks or the path in double quotes"


#: Each function gives the token the type that it goes on with, and returns the message.
_SLIPS: dict[str, Callable[[Token], str]] = {
    "DECIMAL_COMMA": _decimal_comma,
    "JOINED_WORDS": _joined_words,
    "ODD_STRING": _odd_string,
    "ODD_COMMENT": _odd_comment,
    "ELLIPSIS": _ellipsis,
    "TABLE_RULE": _table_rule,
    _UNCLOSED: _unclosed,
    FAULT: _stray,
}
