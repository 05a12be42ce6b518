"""The lines of the result. It puts the comments and blank lines back among the code that is written on it."""

from collections import deque
from collections.abc import Iterator
from itertools import groupby

from attrs import define

from akpy.dsl.formatting.original import Comment, Original, width

WIDTH = 110
INDENT = 4
_GAP = 2  # the least between code and its comment

_Run = list[tuple[str, Comment]]


@define
class Line:
    code: str
    #: What trails the code. Without code, it goes on from the trailing comment above.
    comment: Comment | None = None


class Page:
    """A `source` is the number of a line in the original."""

    def __init__(self, original: Original) -> None:
        self.original = original
        self._lines: list[Line] = []
        self._comments = deque(original.comments.items())
        #: The line that gets the trailing comment of each source.
        self._heirs: dict[int, Line] = {}
        self._source = 0  # the latest that has been written from
        self._is_at_top = True  # of the file or a block, where no blank line is kept

    @property
    def line(self) -> Line:
        return self._lines[-1]

    def fits(self, text: str) -> bool:
        return width(self.line.code + text) <= WIDTH

    def has_comment(self, start: int, end: int) -> bool:
        return any(source in self.original.comments for source in range(start, end))

    def start(self, source: int, indent: int) -> None:
        """Begin a line, below the comments that come before `source`."""
        self._place_comments(source, indent)
        self._keep_blank_line(source)
        self._lines.append(Line(" " * indent))

    def write(self, text: str, source: int) -> None:
        self.line.code += text
        self._heirs[source], self._source = self.line, source
        self._is_at_top = text.endswith(("{", "("))

    def close(self, bracket: str, source: int, indent: int) -> None:
        """Write a closing bracket on a line of its own. The comments before it belong inside."""
        self._place_comments(source, indent + INDENT)
        self._lines.append(Line(" " * indent))
        heir = self._heirs.get(source)
        self.write(bracket, source)
        self._heirs[source] = heir or self.line

    def give_comment(self, source: int, line: Line) -> None:
        self._heirs[source] = line

    def finish(self) -> Iterator[str]:
        self._place_comments(len(self.original.lines) + 1, 0)
        for has_comment, lines in groupby(self._lines, key=lambda line: line.comment is not None):
            if has_comment:
                for run in _runs([(line.code, line.comment) for line in lines if line.comment]):
                    yield from _aligned(run)
            else:
                yield from (line.code for line in lines)

    def _place_comments(self, before: int, indent: int) -> None:
        while self._comments and self._comments[0][0] < before:
            source, comment = self._comments.popleft()
            if source in self._heirs:
                self._heirs[source].comment = comment
                continue
            above = self.line.comment if self._lines and self._source == source - 1 else None
            if above and above.column == comment.column > indent:
                self._lines.append(Line("", comment))
            else:
                self._keep_blank_line(source)
                self._lines.append(Line(" " * indent + comment.text))
            self._source, self._is_at_top = source, False

    def _keep_blank_line(self, source: int) -> None:
        if not self._is_at_top and any(map(self.original.is_blank, range(self._source + 1, source))):
            self._lines.append(Line(""))


def _runs(neighbours: _Run) -> Iterator[_Run]:
    """Split them wherever one column would push a comment over the edge that is otherwise within it."""
    run: _Run = []
    column = longest = 0
    for code, comment in neighbours:
        if code:
            start = width(code) + _GAP
            length = width(comment.text) if start + width(comment.text) <= WIDTH else 0
            column, longest = max(column, start), max(longest, length)
            if longest and column + longest > WIDTH:
                yield run
                run, column, longest = [], start, length
        run.append((code, comment))
    yield run


def _aligned(run: _Run) -> Iterator[str]:
    """A column that the author has chosen for all of them stays, as it may be that of others nearby."""
    column = max(width(code) for code, _ in run) + _GAP
    chosen = {comment.column for _, comment in run}
    if len(chosen) == 1 and all(_gist(code) == _gist(comment.code) for code, comment in run):
        column = max(column, *chosen)
    for code, comment in run:
        yield code + " " * (column - width(code)) + comment.text


def _gist(code: str) -> str:
    """Return what stays the same in a line that is neither broken nor joined."""
    return "".join(code.lower().replace(",", " ").split())
