"""Lays out a statement of a graph. Its tokens all stay, and only the space between them changes."""

from collections.abc import Iterator
from itertools import pairwise

from attrs import astuple

from akpy.dsl.formatting.original import Original, width
from akpy.dsl.formatting.page import INDENT, WIDTH, Page
from akpy.dsl.formatting.spelling import spelt
from akpy.dsl.graphs import tree
from akpy.dsl.graphs.statements import LEVELS
from akpy.dsl.syntax import CLOSE, COMMA, NEWLINE, OPEN, Token

#: Further right than this, arguments go below their call instead of below one another.
_DEEPEST_HANG = WIDTH // 2
_FIRST_WORDS = ("let", "input", "output", "done")


class Statement:
    """Tokens go by their index, and a line break by that of the token after it."""

    def __init__(self, original: Original, statement: tree.StatementToken) -> None:
        self._tokens = tokens = [token for token in statement.tokens if token.type != NEWLINE]
        self._words = [spelt(original, token) for token in tokens]
        prefixes, self._operators = _roles(statement.statement)
        self._gaps = ["", *(_gap(left, right, prefixes) for left, right in pairwise(tokens))]
        #: The brackets that are open before each token, and the end of each bracket.
        self._around: list[tuple[int, ...]] = []
        self._ends: dict[int, int] = {}
        opened: list[int] = []
        for index, token in enumerate(tokens):
            self._around.append(tuple(opened))
            if token.type == OPEN or token.word == "(":
                opened.append(index)
            elif token.type == CLOSE or token.word == ")":
                self._ends[opened.pop()] = index
        self.flat = "".join(gap + word for gap, word in zip(self._gaps, self._words, strict=True))

    def write(self, page: Page, indent: int) -> None:
        tokens = self._tokens
        breaks = {index for index in range(1, len(tokens)) if tokens[index].line > tokens[index - 1].line}
        while True:
            indents, columns = self._laid_out(breaks, indent)
            lines = list(pairwise([*indents, len(tokens)]))
            wanted = (self._breaks_in(start, end, columns) for start, end in lines)
            if not (more := self._around_curves(breaks) or next(filter(None, wanted), set[int]())):
                break
            breaks |= more
        for start, end in lines:
            for index in range(start, end):
                word, source = self._words[index], tokens[index].line
                if index > start or index == 0:
                    page.write(self._gaps[index] + word, source)
                elif index in self._ends.values():
                    page.close(word, source, indents[start])
                else:
                    page.start(source, indents[start])
                    page.write(word, source)

    def _laid_out(self, breaks: set[int], indent: int) -> tuple[dict[int, int], list[int]]:
        """Return the indentation of each line by its first token, and the column just past each token."""
        indents = {0: indent}
        columns: list[int] = []
        margins: list[int] = []  # the indentation of each token's line
        column = margin = indent
        for index, word in enumerate(self._words):
            if index in breaks:
                bracket = self._around[index][-1] if self._around[index] else None
                if bracket is None:
                    margin = indent + INDENT
                elif self._ends[bracket] == index:
                    margin = margins[bracket]
                else:
                    margin = margins[bracket] + INDENT if bracket + 1 in breaks else columns[bracket]
                column = indents[index] = margin
            else:
                column += len(self._gaps[index])
            column += width(word)
            columns.append(column)
            margins.append(margin)
        return indents, columns

    def _around_curves(self, breaks: set[int]) -> set[int]:
        """Return the breaks that a curve of several lines still lacks, to look like any other block."""
        return {
            index
            for start, end in self._ends.items()
            if self._tokens[start].type == OPEN and any(start < each <= end for each in breaks)
            for index in (start + 1, end)
        } - breaks

    def _breaks_in(self, start: int, end: int, columns: list[int]) -> set[int]:
        """Return where to break a line if it is too long: as far out as can be, and then as late."""
        if columns[end - 1] <= WIDTH:
            return set()
        places = [
            (len(self._around[index]), level, -index)
            for index in range(start + 1, end)
            if columns[index - 1] <= WIDTH and (level := self._level(index)) is not None
        ]
        if places:
            index = -min(places)[2]
            bracket = self._around[index][-1] if self._around[index] else -1
            if bracket < start or (self._tokens[bracket].word == "(" and columns[bracket] <= _DEEPEST_HANG):
                return {index}
        else:
            brackets = (each for each in range(start, end - 1) if self._ends.get(each, 0) > each + 1)
            if (bracket := next(brackets, -1)) < 0:
                return set()
        return {bracket + 1, self._ends[bracket]}

    def _level(self, index: int) -> int | None:
        """Return how tightly the token is bound to the one before it, or None if they must share a line."""
        previous, token = self._tokens[index - 1 : index + 1]
        if previous.type == COMMA:
            return 0
        if previous not in self._operators:
            return None
        # After a bare `and`, the scanner takes a line that looks like a statement for one.
        is_call = index + 1 < len(self._tokens) and self._tokens[index + 1].word == "("
        if previous.is_name and not self._around[index] and (is_call or token.word in _FIRST_WORDS):
            return None
        return LEVELS[previous.word]


def _roles(statement: tree.Part) -> tuple[set[Token], set[Token]]:
    """Return the signs and the names of calls, which no space follows, and the operators between values."""
    prefixes, operators = set(), set()
    for part in _parts(statement):
        if isinstance(part, tree.Operation) and len(part.operands) == 2:
            operators.add(part.operator)
        elif isinstance(part, tree.Operation) and not part.operator.is_name:
            prefixes.add(part.operator)
        elif isinstance(part, tree.Call) or (isinstance(part, tree.Number) and part.first is not part.last):
            prefixes.add(part.first)
    return prefixes, operators


def _parts(node: object) -> Iterator[tree.Part]:
    if isinstance(node, tree.Part):
        yield node
        node = astuple(node, recurse=False)
    if isinstance(node, tuple):
        for each in node:
            yield from _parts(each)


def _gap(left: Token, right: Token, prefixes: set[Token]) -> str:
    is_tight = left in prefixes or left.word in ("(", ".") or right.word in (")", ".", ":")
    return "" if is_tight or right.type == COMMA or (left.type, right.type) == (OPEN, CLOSE) else " "
