"""What a file declares, by its text alone, so that it is known also where there are errors."""

from collections.abc import Callable, Iterable, Iterator

from attrs import frozen

from akpy.dsl.graphs import tree
from akpy.dsl.kinds import KINDS, WORDS
from akpy.dsl.kinds.music.forms import cue_names
from akpy.dsl.splicing import tokens_of
from akpy.dsl.syntax import Item, Token

#: The kind of the entries in a switch group or a state group.
VALUE = "value"


@frozen
class Entry:
    kind: str  # the word that declares it
    name: Token
    item: Item
    inner: tuple["Entry", ...] = ()

    @property
    def last(self) -> Token:
        """The braces that close after it are not in the tree."""
        return max(tokens_of(self.item), key=lambda token: (token.line, token.column))

    def with_inner(self) -> Iterator["Entry"]:
        yield self
        for entry in self.inner:
            yield from entry.with_inner()


def outline(items: Iterable[Item]) -> Iterator[Entry]:
    for item in items:
        word, name = item.word(0), item.head[:2][-1]
        if not word or word == "use" or not name.is_name or item.link:
            continue
        if word in ("switch_group", "state_group"):
            inner = _values(item)
        elif word in KINDS:
            names = {*KINDS[word].inner_names(item), *cue_names([item])}
            inner = _inner(item, names.__contains__)
        else:
            inner = iter(()) if word in WORDS else _of_extension(item)
        if name is not item.first or word in WORDS:
            yield Entry(word, name, item, tuple(inner))


def _values(group: Item) -> Iterator[Entry]:
    for row in group.items:
        phrase = row.tail if row.is_linked_by(":") else () if row.link else row.head
        if len(phrase) == 1 and phrase[0].is_name:
            yield Entry(VALUE, phrase[0], row)


def _inner(outer: Item, is_declared: Callable[[Token], bool]) -> Iterator[Entry]:
    for item in outer.items:
        tokens = (*item.head, *item.tail)
        if isinstance(item.first, tree.StatementToken):
            if isinstance(wire := item.first.statement, tree.Let | tree.Input | tree.Output):
                yield Entry(wire.first.word, wire.name, item)
        elif name := next(filter(is_declared, tokens), None):
            yield Entry(tokens[tokens.index(name) - 1].word, name, item, tuple(_inner(item, is_declared)))
        else:
            yield from _inner(item, is_declared)


def _of_extension(outer: Item) -> Iterator[Entry]:
    for item in outer.items:
        if len(item.head) == 2 and item.word(0) and item.head[1].is_name and not item.link:
            yield Entry(item.word(0), item.head[1], item, tuple(_of_extension(item)))
