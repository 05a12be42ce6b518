"""Finds the statements in the braces of a graph, and cuts them into tokens.

They need terminals of their own: elsewhere `a-b` and `f(1,5)` are slips, and `-1` is one token.
"""

import re
from collections.abc import Iterator, Mapping

from akpy.dsl.source import Source
from akpy.dsl.syntax import CLOSE, COMMA, FAULT, LINK, NEWLINE, OPEN, QUOTED, STRING, SYMBOL, WORD, Token

_NAME = r"(?:[^\W\d]\w*+|`[^`\n]*`)"
_GAP = r"[^\S\n]*+"
_DECLARATION = rf"(?:(?:let|input|output)\b{_GAP}[\w`]|done[^\S\n]+when\b)"

#: The last form is a `let` that lacks its first word, which is best explained as a statement.
_STATEMENT = re.compile(rf'{_DECLARATION}|done\b|{_NAME}{_GAP}(?:\(|=[^\n,{{}}#"`]*[(*<>])', re.IGNORECASE)
#: Lines that are never the rest of the statement before them, whatever that has left open.
_FRESH_START = re.compile(
    rf"\s*(?:(?:let|input|output)\b{_GAP}{_NAME}{_GAP}[=:](?!=)|done[^\S\n]+when\b)", re.IGNORECASE
)
_PROPERTY = re.compile(rf"\s*{_NAME}{_GAP}=(?!=)")

_SYMBOLS = r"[<>=!]=|&&|\|\||\*\*|\.\.+|\.(?![0-9])|[-+*/<>():=\u2212\u2013]"
_MINUS_SIGNS = str.maketrans("\u2212\u2013", "--")
_UNFINISHED = frozenset({"=", "+", "-", "*", "/", "<", ">", "<=", ">=", "==", "!=", "and", "or"})
_IGNORED = ("BLANKS", "COMMENT")


class GraphFinder:
    """Follows the ordinary tokens of a file, to know where a statement may begin."""

    def __init__(self) -> None:
        self._blocks = [False]  # whether each open block is a graph's
        self._is_heading = False  # whether the latest phrase starts with `graph`
        self._previous = NEWLINE

    def begins_statement(self, type_: str, match: re.Match[str]) -> bool:
        previous, self._previous = self._previous, type_
        if type_ == OPEN:
            self._blocks.append(self._is_heading)
        elif type_ == CLOSE and len(self._blocks) > 1:
            self._blocks.pop()
        if type_ in (OPEN, CLOSE, COMMA):
            self._is_heading = False
        elif type_ != NEWLINE and previous in (NEWLINE, COMMA, OPEN, LINK):
            if self._is_heading and previous == NEWLINE and _FRESH_START.match(match.string, match.start()):
                self._blocks.append(True)  # its '{' is missing, which `braces` reports
            if self._blocks[-1] and previous != LINK and _STATEMENT.match(match.string, match.start()):
                self._is_heading = False
                return True
            self._is_heading = match[0].lower() == "graph"
        return False


class StatementLexer:
    def __init__(self, terminals: Mapping[str, str]) -> None:
        """`terminals` has the patterns of the grammar, so that names and numbers are the same everywhere."""
        first = {name: terminals[name] for name in (*_IGNORED, "ODD_COMMENT")}
        shared = (WORD, QUOTED, STRING, "NUMBER", OPEN, CLOSE, COMMA, "ODD_STRING", "UNCLOSED", FAULT)
        patterns = first | {SYMBOL: _SYMBOLS} | {name: terminals[name] for name in shared}
        self._pattern = re.compile("|".join(f"(?P<{name}>{each})" for name, each in patterns.items()))

    def cut(self, source: Source, line: int, column: int) -> list[Token]:
        """Return the tokens of the statement that starts there, with `NEWLINE` between its lines."""
        tokens: list[Token] = []
        opened: list[str] = []
        while True:
            for token in self._tokens(source, line, column):
                if _ends(token, opened):
                    return _trimmed(tokens)
                tokens.append(token)
            last = next(token for token in reversed(tokens) if token.type != NEWLINE)
            if line == len(source.lines) or not _continues(last, opened, source.lines[line]):
                return _trimmed(tokens)
            if tokens[-1] is last:
                tokens.append(last.stand_in(NEWLINE))
            line, column = line + 1, 1

    def _tokens(self, source: Source, line: int, column: int) -> Iterator[Token]:
        for match in self._pattern.finditer(source.lines[line - 1], column - 1):
            type_, text = match.lastgroup or FAULT, match[0]
            if type_ in (STRING, QUOTED):
                text = text[1:-1]
            elif type_ == SYMBOL:
                text = text.translate(_MINUS_SIGNS)
            if type_ not in _IGNORED:
                yield Token(type_, text, source, line, match.start() + 1)


def _ends(token: Token, opened: list[str]) -> bool:
    """Keep track of what is open, and say whether `token` belongs to the graph's block again."""
    if token.word == "(" or token.type == OPEN:
        opened.append(token.text)
    elif token.word == ")" and opened[-1:] == ["("]:
        opened.pop()
    elif token.type == CLOSE:
        if "{" not in opened:
            return True
        while opened.pop() != "{":
            pass
    elif token.type == COMMA and not opened:
        around = token.source.lines[token.line - 1][max(token.column - 2, 0) : token.column + 1]
        return not re.fullmatch("[0-9],[0-9]", around)
    return token.type == "ODD_COMMENT" and not opened


def _continues(last: Token, opened: list[str], following: str) -> bool:
    if last.type == "UNCLOSED" and last.text.count(")") >= len(opened):
        return False
    if _FRESH_START.match(following):
        return False
    if last.word == ")" and following.lstrip().startswith("{"):
        return True
    if _PROPERTY.match(following):
        return bool(opened) and last.text in (",", "(")
    return bool(opened) or (
        last.word in _UNFINISHED and not (last.is_name and _STATEMENT.match(following.strip()))
    )


def _trimmed(tokens: list[Token]) -> list[Token]:
    return tokens[:-1] if tokens[-1].type == NEWLINE else tokens
