"""What an extension reads its declarations with: the project's names, and the report of the run."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import cached_property, partial
from typing import Any

from akpy.dsl import fields, names, syntax
from akpy.dsl.context import Context
from akpy.dsl.extensions.text import Item, Phrase
from akpy.dsl.kinds import banks
from akpy.dsl.report import a
from akpy.model.syncs import GroupKind, GroupRef


class Names:
    """A name space. Names ignore letter case, and come back as they were declared."""

    def __init__(self, context: Context, space: names.Names[Any]) -> None:
        self._context, self._space = context, space

    def __iter__(self) -> Iterator[str]:
        return iter(self._space.spellings.values())

    def declare(self, phrase: Phrase) -> str:
        """Add a name. A second declaration of it is reported."""
        token = phrase._name(a(self._space.noun))
        self._space.declare(token)
        return self._space.spellings[token.text.lower()]

    def find(self, phrase: Phrase) -> str:
        """Return the name that `phrase` refers to, or raise a fault that suggests the nearest."""
        return self._context.resolve.one(self._space, phrase._name(a(self._space.noun)))

    def get(self, name: str) -> str | None:
        notes = self._context.report.notes
        if notes and notes.last_name and notes.last_name.text is name:
            self._space.refer(notes.last_name)
        return self._space.spellings.get(name.lower())


class Block:
    """The properties between a pair of braces, and the items there that are no properties."""

    def __init__(self, block: fields.Block, table: fields.Table, items: Iterable[Item]) -> None:
        self._block, self._table = block, table
        others = set(block.others)
        self.values: Mapping[str, Any] = block.values
        self.others = tuple(item for item in items if item._item in others)
        #: The name of each property in the text, also where its value had an error.
        self.places: Mapping[str, Phrase] = {
            name: Phrase(block.context, (token,), token) for name, token in block.tokens.items()
        }

    def lacks(self, name: str) -> bool:
        """Say whether a property was left out. One that had an error, or was misspelt, was not."""
        return name not in self.values and name not in self._block.failed

    def refuse(self, items: Iterable[Item], expected: str = "'name = value'") -> None:
        """Report items that have no place in this block."""
        for item in items:
            fields.refuse(self._block.context, item._item, self._table, expected)


class Checker:
    """The project, once all of akpy's own declarations have been read."""

    def __init__(self, context: Context) -> None:
        self._context = context
        kept = context.rest.banks
        self.events = _with_unread(context, context.events, (event for bank in kept for event in bank.events))
        self.banks = _with_unread(context, context.banks, (bank.name for bank in kept))
        self.parameters = Names(context, context.parameters)
        self.switch_groups = Names(context, context.switch_groups)
        self.state_groups = Names(context, context.state_groups)
        self.cues = _with_unread(context, context.cues, context.rest.cues)

    @property
    def has_errors(self) -> bool:
        return self._context.report.has_errors

    @cached_property
    def events_by_bank(self) -> Mapping[str, tuple[str, ...]]:
        return {listing.name: listing.events for listing in banks.in_order(self._context)}

    def attempt(self) -> AbstractContextManager[None, bool]:
        """Return a context manager that reports a fault, after which the reading goes on."""
        return self._context.report

    def names(self, noun: str) -> Names:
        """Return a new name space, for things that messages call `noun`."""
        return Names(self._context, names.Names(noun, self._context.report))

    def switches(self, group: str) -> Names:
        return self._values(GroupRef(GroupKind.SWITCH, group))

    def states(self, group: str) -> Names:
        return self._values(GroupRef(GroupKind.STATE, group))

    def range_of(self, parameter: str) -> tuple[float, float]:
        definition = self._context.parameters.definitions[parameter]
        return definition.minimum, definition.maximum

    def can_drop(self, event: str) -> bool:
        """Say whether the event has a cooldown or a limit, by which a post of it may be dropped."""
        definition = self._context.events.definitions.get(event)
        return definition is not None and bool(definition.cooldown or definition.limit)

    def driver_of(self, switch_group: str) -> str | None:
        """Return the parameter that a switch group follows. Such a group cannot be set."""
        return self._context.switch_groups.definitions[switch_group].parameter

    def block(
        self,
        noun: str,
        items: Collection[Item],
        readers: Mapping[str, Callable[[Phrase], object]],
        repeatable: Collection[str] = (),
    ) -> Block:
        """Read each `name = value` with the reader of that name. A repeatable one gives a tuple."""
        adapted = {name: partial(_read_with, reader) for name, reader in readers.items()}
        table = fields.Table(noun, adapted, repeatable=frozenset(repeatable), is_extensions=True)
        block = fields.read_block(self._context, tuple(item._item for item in items), table)
        return Block(block, table, items)

    def _values(self, group: GroupRef) -> Names:
        values = self._context.values.get(group)
        return Names(self._context, values or names.Names(f"value of '{group.name}'", self._context.report))


def _with_unread(context: Context, space: names.Names[Any], unread: Iterable[str]) -> Names:
    """A build may read only a part of the project, so these are put in an order that does not show which."""
    space.spellings = dict(sorted(({name.lower(): name for name in unread} | space.spellings).items()))
    return Names(context, space)


def _read_with(reader: Callable[[Phrase], object], context: Context, tokens: syntax.Phrase) -> object:
    return reader(Phrase(context, tokens, tokens[0]))
