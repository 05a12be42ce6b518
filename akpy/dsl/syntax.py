"""The syntax tree, which is the same for every kind of declaration."""

from collections.abc import Iterator

from attrs import define, frozen

from akpy.dsl.source import Source
from akpy.model.errors import Diagnostic, Place

# The types of token, as the grammar names them.
WORD = "WORD"
QUOTED = "QUOTED"
STRING = "STRING"
NUMBER = "NUMBER"
SYMBOL = "SYMBOL"
LINK = "LINK"
OPEN = "OPEN"
CLOSE = "CLOSE"
COMMA = "COMMA"
NEWLINE = "NEWLINE"
STATEMENT = "STATEMENT"
FAULT = "FAULT"


@define(eq=False)
class Token:
    type: str
    text: str  # without its quotes or backticks
    source: Source
    line: int
    column: int
    #: Set on the phrases around a syntax error, where any further error would only follow from it.
    muted: bool = False

    @property
    def word(self) -> str:
        """What to compare with the language's own words and symbols. A name in backticks is none of them."""
        return self.text.lower() if self.type in (WORD, SYMBOL, LINK) else ""

    @property
    def is_name(self) -> bool:
        return self.type in (WORD, QUOTED)

    @property
    def end_column(self) -> int:
        """The column just past it, with its quotes or backticks."""
        return self.column + len(self.text) + 2 * (self.type in (STRING, QUOTED))

    @property
    def place(self) -> Place:
        return self.source.place(self.line, self.column)

    def stand_in(self, type_: str, text: str = "") -> "Token":
        """Return a token in the same place, to mend the text with."""
        return Token(type_, text, self.source, self.line, self.column)

    def error(self, message: str) -> Diagnostic:
        return Diagnostic("error", message, self.place)

    def __str__(self) -> str:
        return f'"{self.text}"' if self.type == STRING else f"'{self.text}'"


Phrase = tuple[Token, ...]


@frozen(eq=False)
class Item:
    """`head`, then perhaps `=` or `:` with a `tail`, then perhaps a block. A link always has a tail."""

    head: Phrase
    link: Token | None = None
    tail: Phrase = ()
    block: tuple["Item", ...] | None = None

    @property
    def first(self) -> Token:
        return self.head[0]

    @property
    def items(self) -> tuple["Item", ...]:
        return self.block or ()

    @property
    def linked(self) -> "Item":
        """What follows the link, as an item of its own."""
        return Item(self.tail, block=self.block)

    def is_linked_by(self, symbol: str) -> bool:
        return self.link is not None and self.link.text == symbol

    def word(self, index: int) -> str:
        return self.head[index].word if index < len(self.head) else ""

    def tokens(self) -> Iterator[Token]:
        yield from self.head
        yield from self.tail
        for item in self.items:
            yield from item.tokens()


def split(phrase: Phrase, symbol: str) -> list[Phrase]:
    """Return the parts of `phrase` between one symbol and the next, empty ones too."""
    parts: list[list[Token]] = [[]]
    for token in phrase:
        if token.word == symbol:
            parts.append([])
        else:
            parts[-1].append(token)
    return [tuple(part) for part in parts]
