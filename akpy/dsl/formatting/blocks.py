"""Lays out items and their blocks. The author's line breaks stay, and more are added where a line is long."""

from collections.abc import Iterator
from itertools import groupby, zip_longest

from attrs import frozen

from akpy.dsl.formatting.original import Original, width
from akpy.dsl.formatting.page import INDENT, WIDTH, Page
from akpy.dsl.formatting.spelling import as_written, phrase_text
from akpy.dsl.formatting.statements import Statement
from akpy.dsl.graphs.tree import StatementToken
from akpy.dsl.syntax import CLOSE, NUMBER, OPEN, Item, split


@frozen(eq=False)
class _Entry:
    """An item, spelt out, with the lines that it had."""

    item: Item
    head: str  # with the link
    tail: str
    statement: Statement | None
    heading_end: int
    block: "_Block | None"

    @property
    def start(self) -> int:
        return self.item.first.line

    @property
    def end(self) -> int:
        return self.block.end if self.block else self.heading_end

    @property
    def flat(self) -> str:
        return " ".join(filter(None, (self.head, self.tail, self.block.flat if self.block else "")))

    @property
    def is_value(self) -> bool:
        """Whether it is a lone name or path, or a point of a curve. These fill lines as words do."""
        item = self.item
        if self.block or self.statement:
            return False
        return item.is_linked_by(":") and item.first.type == NUMBER if item.link else len(item.head) == 1

    @property
    def is_table_row(self) -> bool:
        head = self.item.head
        return len(head) > 1 and head[0].word == head[-1].word == "|" and not (self.tail or self.block)


@frozen
class _Block:
    start: int
    entries: list[_Entry]
    end: int

    @property
    def flat(self) -> str:
        return f"{{ {', '.join(entry.flat for entry in self.entries)} }}" if self.entries else "{}"


def write_file(page: Page) -> None:
    braces = iter(page.original.braces)
    _write_entries(page, [_entry(page.original, item, braces) for item in page.original.items], 0)


def _entry(original: Original, item: Item, braces: Iterator[int]) -> _Entry:
    statement, last = None, (item.tail or item.head)[-1]
    if isinstance(item.first, StatementToken):
        statement = Statement(original, item.first)
        head, last = statement.flat, item.first.tokens[-1]
        for token in item.first.tokens:
            if token.type in (OPEN, CLOSE):
                next(braces)
    else:
        head = phrase_text(original, item.head, may_name=item.link is None)
    if item.link:
        head += ":" if item.is_linked_by(":") else " ="
    block = None
    if item.block is not None:
        block = _Block(next(braces), [_entry(original, each, braces) for each in item.block], next(braces))
    return _Entry(item, head, phrase_text(original, item.tail), statement, last.line, block)


def _write_entries(page: Page, entries: list[_Entry], indent: int, *, is_unfolded: bool = False) -> None:
    table = _table(page.original, [entry for entry in entries if entry.is_table_row])
    for row in _rows(entries):
        for line in _lines(row, WIDTH - indent, is_unfolded=is_unfolded):
            first = line[0]
            page.start(first.start, indent)
            if first in table:
                page.write(table[first], first.start)
            elif len(line) > 1:
                page.write(", ".join(entry.flat for entry in line), first.start)
            else:
                _write_entry(page, first, indent)


def _rows(entries: list[_Entry]) -> list[list[_Entry]]:
    """Group the entries that shared a line, and lay wholly on it."""
    rows: list[list[_Entry]] = []
    for entry in entries:
        if rows and rows[-1][0].start == entry.end and not (entry.is_table_row or rows[-1][0].is_table_row):
            rows[-1].append(entry)
        else:
            rows.append([entry])
    return rows


def _lines(row: list[_Entry], room: int, *, is_unfolded: bool) -> Iterator[list[_Entry]]:
    """Break a row that is too long, or whose block was: values fill lines, and all else gets its own."""
    if len(row) == 1 or (not is_unfolded and width(", ".join(entry.flat for entry in row)) <= room):
        yield row
        return
    for are_values, entries in groupby(row, key=lambda entry: entry.is_value):
        line: list[_Entry] = []
        used = 0
        for entry in entries:
            if line and not (are_values and used + width(entry.flat) <= room):
                yield line
                line, used = [], 0
            line.append(entry)
            used += width(entry.flat) + len(", ")
        yield line


def _write_entry(page: Page, entry: _Entry, indent: int) -> None:
    if entry.statement:
        entry.statement.write(page, indent)
    else:
        page.write(entry.head, entry.start)
    if entry.tail:
        rest = entry.tail + (" {" if entry.block else "")
        is_better_below = not page.fits(f" {rest}") and indent + INDENT + width(rest) <= WIDTH
        if entry.heading_end > entry.start or is_better_below:
            indent += INDENT
            page.start(entry.heading_end, indent)
            page.write(entry.tail, entry.heading_end)
        else:
            page.write(f" {entry.tail}", entry.start)
    if entry.block:
        # Braces right after a statement would be read as a part of it.
        if entry.statement or page.has_comment(entry.heading_end, entry.block.start):
            page.start(entry.block.start, indent)
        else:
            page.write(" ", entry.heading_end)
        _write_block(page, entry.block, indent)


def _write_block(page: Page, block: _Block, indent: int) -> None:
    is_empty = not block.entries and not page.has_comment(block.start, block.end)
    if is_empty or (block.start == block.end and page.fits(block.flat)):
        page.write(block.flat, block.end)
        return
    page.write("{", block.start)
    heading = page.line
    _write_entries(page, block.entries, indent + INDENT, is_unfolded=block.start == block.end)
    page.close("}", block.end, indent)
    if block.start == block.end:
        page.give_comment(block.end, heading)


def _table(original: Original, rows: list[_Entry]) -> dict[_Entry, str]:
    """Return the text of each row, with the cells in columns."""
    phrases = (split(row.item.head, "|")[1:-1] for row in rows)
    cells = [[" ".join(as_written(original, token) for token in cell) for cell in row] for row in phrases]
    widths = [max(map(width, column)) for column in zip_longest(*cells, fillvalue="")]

    def padded(texts: list[str]) -> Iterator[str]:
        return (text + " " * (room - width(text)) for text, room in zip(texts, widths, strict=False))

    return {row: f"| {' | '.join(padded(texts))} |" for row, texts in zip(rows, cells, strict=True)}
