"""Reads the `name = value` items of a block by a table, and leaves the other items to the caller."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from attrs import Factory, define, frozen

from akpy.dsl.context import Context
from akpy.dsl.names import expect_end
from akpy.dsl.notes import CURSOR
from akpy.dsl.report import Fault, a, listed
from akpy.dsl.syntax import Item, Token
from akpy.dsl.values import Reader


@frozen
class Table:
    """The properties of one kind of block."""

    noun: str
    readers: Mapping[str, Reader[Any]]
    #: What to say about a property that is often tried here but belongs elsewhere.
    cures: Mapping[str, str] = Factory(dict)
    #: These may stand several times, and are read as a tuple.
    repeatable: frozenset[str] = frozenset()
    is_extensions: bool = False

    def extended(self, readers: Mapping[str, Reader[Any]]) -> "Table":
        return Table(self.noun, {**self.readers, **readers}, self.cures, self.repeatable)

    def without(self, names: Collection[str], cure: str) -> "Table":
        readers = {name: reader for name, reader in self.readers.items() if name not in names}
        return Table(self.noun, readers, {**self.cures, **dict.fromkeys(names, cure)}, self.repeatable)


@define
class Block:
    context: Context
    values: dict[str, Any] = Factory(dict)
    tokens: dict[str, Token] = Factory(dict)
    #: Properties that the writer seems to have meant, in items that had an error.
    failed: set[str] = Factory(set)
    others: list[Item] = Factory(list)

    def pick(self, *names: str) -> dict[str, Any]:
        """Return those of `names` that are given, so that the model supplies its own defaults."""
        return {name: self.values[name] for name in names if name in self.values}

    def take(self, is_wanted: Callable[[Item], bool]) -> list[Item]:
        """Remove the wanted items from `others`, and return them."""
        taken = [item for item in self.others if is_wanted(item)]
        if taken:
            self.others = [item for item in self.others if not is_wanted(item)]
        return taken

    def take_one(self, word: str) -> Item | None:
        """Take the item `word { ... }`, which may stand once."""
        items = self.take(lambda item: item.word(0) == word and not item.link)
        for item in items:
            with self.context.report:
                if item is not items[0]:
                    line = items[0].first.line
                    raise Fault(item.first, f"{item.first} already stands on line {line}; keep one of them")
                expect_end(item.head, 1)
        return items[0] if items else None

    def require(self, needed: str, cure: str, *dependents: str) -> None:
        """Refuse properties that would do nothing because `needed` is absent or false."""
        if self.values.get(needed, False) is False and needed not in self.failed:
            for name in self.pick(*dependents):
                self.context.report.error(self.tokens[name], f"'{name}' has no effect here; {cure}")

    def at_most_one(self, *names: str) -> None:
        given = [name for name in self.values if name in names]
        for name in given[1:]:
            message = f"'{name}' cannot be combined with '{given[0]}'; keep one of them"
            self.context.report.error(self.tokens[name], message)


def read_block(context: Context, items: tuple[Item, ...], table: Table) -> Block:
    block = Block(context)
    if notes := context.report.notes:
        notes.blocks.update((item.first, (block, table)) for item in items)
    for item in items:
        if item.first.muted:
            block.failed.update(token.word for token in (*item.head, *item.tail))
        if not _is_property(item, table):
            block.others.append(item)
            continue
        with context.report:
            _read_property(block, item, table)
            continue
        block.failed.add(context.report.nearest(item.first.text, table.readers) or "")
    return block


def read_properties(context: Context, item: Item, table: Table) -> Block:
    """Read a block that holds nothing but properties."""
    block = read_block(context, item.items, table)
    refuse_others(block, table)
    return block


def refuse(context: Context, item: Item, table: Table, expected: str) -> None:
    """Report an item that has no place in its block."""
    if item.first.text == CURSOR and (notes := context.report.notes):
        notes.expected = expected
    if item.word(0) in table.readers and not item.link:
        cure = f"a property is written '{item.word(0)} = value'"
    else:
        cure = f"expected {expected}"
    if item.first.column == 1 and len(item.head) > 1:
        cure += ", or a '}' before this line"
    context.report.error(item.first, f"unexpected {item.first} in {a(table.noun)}; {cure}")
    context.report.excuse(item.tokens())


def refuse_others(block: Block, table: Table, expected: str = "'name = value'") -> None:
    for item in block.others:
        refuse(block.context, item, table, expected)


def expect_plain_heading(context: Context, item: Item) -> None:
    """Report what follows `kind name`, without giving up on the block."""
    with context.report:
        expect_end(item.head, 2)


def expect_bare(item: Item) -> None:
    """Refuse all but a single token."""
    expect_end(item.head, 1)
    if item.link or item.block is not None:
        raise Fault(item.first, f"expected only a name here; remove what follows {item.first}")


def _is_property(item: Item, table: Table) -> bool:
    """Tell a property, even one that is written `volume: 0 dB` or `volume 0 dB`, from other items."""
    if item.link:
        return len(item.head) == 1 and (item.link.text == "=" or item.word(0) in table.readers)
    is_phrase = item.block is None and len(item.head) == 2
    return is_phrase and item.word(0) in table.readers


def _read_property(block: Block, item: Item, table: Table) -> None:
    token, name = item.first, item.first.text.lower()
    if name not in table.readers:
        known = f"it takes {listed(table.readers, 'and')}" if table.readers else "remove it"
        cure = table.cures.get(name) or block.context.report.suggest(name, table.readers, known)
        raise Fault(token, f"{a(table.noun)} has no property {token}; {cure}")
    if not item.is_linked_by("="):
        value = " ".join(part.text for part in item.tail or item.head[1:])
        raise Fault(item.link or item.head[1], f"expected '=' after {token}; write '{name} = {value}'")
    if item.block is not None:
        raise Fault(token, f"{token} takes no block; remove the braces after its value")
    first = block.tokens.setdefault(name, token)
    value = table.readers[name](block.context, item.tail)
    if name in table.repeatable:
        block.values[name] = (*block.values.get(name, ()), value)
    elif first is token:
        block.values[name] = value
    else:
        raise Fault(token, f"{token} is already set on line {first.line}; keep one of them")
