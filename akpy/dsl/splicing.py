"""Parses again only the declarations that an edit has touched. The others stay the same objects."""

from akpy.dsl.graphs.tree import StatementToken
from akpy.dsl.parser import Document, parse_anew
from akpy.dsl.source import Source, decode
from akpy.dsl.syntax import Item, Token


class Splicer:
    """For one file. It moves the tokens that it keeps, so only its latest document is valid."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._data: bytes | None = None
        self._document = Document((), ())
        #: The last text that had no fault, and each of its items with all its tokens.
        self._lines: tuple[str, ...] = ()
        self._items: dict[Item, list[Token]] = {}

    def parse(self, data: bytes) -> Document:
        if data != self._data:
            source, warnings = decode(self._path, data)
            spliced = None if warnings else self._splice(source)
            self._data, self._document = data, spliced or parse_anew(self._path, data)
        return self._document

    def _splice(self, source: Source) -> Document | None:
        """Return None if the new part has a fault, which only the whole file can explain."""
        old, new, items = self._lines, source.lines, list(self._items)
        same_start = _common(old, new)
        same_end = _common(old[same_start:][::-1], new[same_start:][::-1])
        # Where the text can be cut: at an item that starts a line. The first edited line may continue one.
        cuts = [(index, item.first.line - 1) for index, item in enumerate(items) if item.first.column == 1]
        first, start = max((cut for cut in cuts if cut[1] < same_start), default=(0, 0))
        last, end = min(
            (cut for cut in cuts if cut[1] >= len(old) - same_end), default=(len(items), len(old))
        )
        shift = len(new) - len(old)

        middle = parse_anew(self._path, "\n".join(new[start : end + shift]).encode())
        if middle.diagnostics:
            return None
        parts = (
            ({item: self._items[item] for item in items[:first]}, 0),
            ({item: tokens_of(item) for item in middle.items}, start),
            ({item: self._items[item] for item in items[last:]}, shift),
        )
        self._lines, self._items = new, {}
        for part, lines_down in parts:
            self._items.update(part)
            for tokens in part.values():
                for token in tokens:
                    token.source = source
                    token.line += lines_down
        return Document(tuple(self._items), ())


def tokens_of(item: Item) -> list[Token]:
    tokens = [*item.head, item.link, *item.tail] if item.link else [*item.head]
    for token in tuple(tokens):
        if isinstance(token, StatementToken):
            tokens += token.tokens
    for inner in item.items:
        tokens += tokens_of(inner)
    return tokens


def _common(old: tuple[str, ...], new: tuple[str, ...]) -> int:
    """Count the lines that both start with."""
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(old), len(new)))
