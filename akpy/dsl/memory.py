"""What the declarations of audio objects and events meant at the last load, to save reading them again.

A declaration keeps its meaning while its text stands, and no name in that text has changed its own. All that
it left in the `Context` is found by the tokens that lie there, and put into the next one.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from attrs import Factory, define

from akpy.dsl.context import Context
from akpy.dsl.disk import may_mean
from akpy.dsl.graphs.drafts import DraftGraph
from akpy.dsl.kinds import KINDS, WORDS, buses, objects
from akpy.dsl.names import Names
from akpy.dsl.splicing import tokens_of
from akpy.dsl.syntax import STRING, Item, Token
from akpy.graph.registry import known_nodes
from akpy.model.errors import Diagnostic
from akpy.model.ids import get_id

#: The kinds that leave nothing in the context but names, definitions, tokens in a dict, and deferred
#: checks of the form `partial(check, context, ..., token)`. A graph also leaves its draft, for
#: the graphs that copy it. Others are read at every load.
_REMEMBERED = {
    "sound",
    "tone",
    "external",
    "silence",
    "random",
    "sequence",
    "switch",
    "blend",
    "group",
    "graph",
    "event",
}
_OTHER_OBJECTS = objects.READERS.keys() - _REMEMBERED

#: These can change what any text means.
_SETTINGS = {"use", *WORDS} - KINDS.keys()


@define
class _Meaning:
    #: Each starts with the attribute of the context that it belongs in.
    names: list[tuple[str, Token]] = Factory(list)
    entries: list[tuple[str, Any, Token]] = Factory(list)
    definitions: list[tuple[str, str, Any]] = Factory(list)
    checks: list[partial[None]] = Factory(list)
    graphs: list[DraftGraph] = Factory(list)


class _Declaration:
    def __init__(self, item: Item) -> None:
        self.word = item.word(0)
        self.tokens = tokens_of(item)
        # Not its own first word, or an event named `sound` would reach every sound.
        self.mentions = {token.text.lower() for token in self.tokens[1:]}
        self.paths = [token.text for token in self.tokens if token.type == STRING]
        names = (*item.head[1:2], *KINDS[self.word].inner_names(item)) if self.word in KINDS else ()
        self.declares = {name.text.lower() for name in names}
        self.ids = set(map(get_id, self.declares))
        self.buses = set(_buses_in(item)) if self.word in buses.WORDS else set()
        self.meaning: _Meaning | None = None


class Memory:
    def __init__(self) -> None:
        self._known: dict[Item, _Declaration] = {}
        self._nodes = known_nodes()

    def forget_paths(self, names: set[str]) -> None:
        """For when files or folders of these names have come or gone."""
        known = self._known.values()
        self._forget([each for each in known if any(may_mean(path, names) for path in each.paths)], set())

    def reopen(self, items: Iterable[Item]) -> None:
        """Have these read again. They will mean what they did, so what depends on them can stay."""
        for item in self._known.keys() & items:
            self._known[item].meaning = None

    def recall(self, context: Context, items: Sequence[Item]) -> list[Item]:
        """Put what is known into `context`, and return the items that have to be read."""
        old = self._known
        known = self._known = {item: old.get(item) or _Declaration(item) for item in items}
        gone = [old[item] for item in old.keys() - known.keys()]
        come = [known[item] for item in known.keys() - old.keys()]
        before, after = ({bus for each in side for bus in each.buses} for side in (gone, come))
        is_all = any(each.word in _SETTINGS for each in gone + come)
        # Of two names with one ID the later gets the blame, so both are declared in the order of the text.
        ids = {number for each in come for number in each.ids}
        changed = [each for each in known.values() if is_all or not ids.isdisjoint(each.ids)]
        self._forget(changed + gone + come, {name.lower() for _, name in before ^ after})

        if self._nodes != (nodes := known_nodes()):
            self._nodes = nodes
            self._forget([each for each in known.values() if "graph" in (each.word, *each.mentions)], set())

        fields = vars(context)
        for each in known.values():
            if meaning := each.meaning:
                for field, token in meaning.names:
                    fields[field].declare(token)
                for field, key, token in meaning.entries:
                    fields[field][key] = token
                for field, key, definition in meaning.definitions:
                    fields[field].definitions[key] = definition
                for graph in meaning.graphs:
                    context.graphs[graph.key] = graph
                for check in meaning.checks:
                    context.deferred.append(partial(check.func, context, *check.args, **check.keywords))
        return [item for item, each in known.items() if not each.meaning]

    def learn(self, context: Context, warnings: Iterable[Diagnostic]) -> None:
        """Keep what was read into `context`, which has no errors."""
        warned = {(warning.place.path, warning.place.line) for warning in warnings}
        owners: dict[Token, _Meaning] = {}
        for item, each in self._known.items():
            if each.meaning or each.word not in _REMEMBERED or each.mentions & _OTHER_OBJECTS:
                continue
            is_own = KINDS[each.word].space(context).is_declared_by(item.head[1])  # not an extension's
            if is_own and warned.isdisjoint((token.source.path, token.line) for token in each.tokens):
                each.meaning = _Meaning()
                owners.update(dict.fromkeys(each.tokens, each.meaning))

        for field, value in vars(context).items():
            if isinstance(value, Names):
                for token in owners.keys() & value.declarations.values():
                    owners[token].names.append((field, token))
            elif isinstance(value, dict):
                for key, token in value.items():
                    if isinstance(token, Token) and token in owners:
                        owners[token].entries.append((field, key, token))
        for field, tokens in (("objects", context.origins), ("events", context.events.declarations)):
            definitions = getattr(context, field).definitions
            for key, token in tokens.items():
                if token in owners and key in definitions:  # the node of a graph has only a place
                    owners[token].definitions.append((field, key, definitions[key]))
        for graph in context.graphs.values():
            if graph.token in owners:
                owners[graph.token].graphs.append(graph)
        for check in context.deferred:
            if isinstance(check, partial) and check.args[0] is context:
                owner = next((owners[a] for a in check.args if isinstance(a, Token) and a in owners), None)
                if owner:
                    owner.checks.append(partial(check.func, *check.args[1:], **check.keywords))

    def _forget(self, changed: list[_Declaration], names: set[str]) -> None:
        """Forget what `changed` meant, and all that mentions one of their names or of `names`, and so on."""
        standing = set(self._known.values())
        while changed:
            standing.difference_update(changed)
            # An object asks only whether its bus exists and is auxiliary, and mixing edits buses all day.
            for_events = {name for each in changed for name in each.declares}
            names |= {name for each in changed if not each.buses for name in each.declares}
            for_events |= names
            for each in changed:
                each.meaning = None
            changed = [
                each
                for each in standing
                if not each.mentions.isdisjoint(for_events if each.word == "event" else names)
            ]


def _buses_in(item: Item) -> Iterator[tuple[str, str]]:
    if item.word(0) in buses.WORDS and len(item.head) > 1:
        yield item.word(0), item.head[1].text
    for inner in item.items:
        yield from _buses_in(inner)
