"""The kinds of declaration. A new kind is a reader and a row of `KINDS`."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any

from attrs import frozen

from akpy.dsl.context import Context
from akpy.dsl.graphs.reader import wire_graphs
from akpy.dsl.kinds import banks, buses, effects, events, languages, modulators, objects, space, syncs
from akpy.dsl.kinds.hierarchy import check_hierarchy
from akpy.dsl.kinds.music.segments import declare_cues
from akpy.dsl.kinds.node import name_of
from akpy.dsl.names import Names, expect_end, expect_name
from akpy.dsl.report import Fault, a, listed
from akpy.dsl.syntax import Item, Token
from akpy.model.project import Init, Project
from akpy.model.space import Muffling


@frozen
class Kind:
    space: Callable[[Context], Names[Any]]
    #: Reads a declaration whose second token is its name, and defines it in the name space.
    read: Callable[[Context, Item], object]
    #: Yields the names that are declared inside a declaration, in the same name space.
    inner_names: Callable[[Item], Iterable[Token]] = lambda item: ()


#: In the order of reading, so that each kind can look into the definitions of those above it.
KINDS = {
    "parameter": Kind(attrgetter("parameters"), syncs.read_parameter),
    **dict.fromkeys(modulators.WORDS, Kind(attrgetter("modulators"), modulators.read_modulator)),
    "switch_group": Kind(attrgetter("switch_groups"), syncs.read_switch_group),
    "state_group": Kind(attrgetter("state_groups"), syncs.read_state_group),
    "trigger": Kind(attrgetter("triggers"), syncs.read_trigger),
    **dict.fromkeys(effects.WORDS, Kind(attrgetter("effects"), effects.read_shared_effect)),
    "attenuation": Kind(attrgetter("attenuations"), space.read_attenuation),
    **dict.fromkeys(buses.WORDS, Kind(attrgetter("buses"), buses.read_bus, buses.inner_names)),
    **dict.fromkeys(objects.READERS, Kind(attrgetter("objects"), objects.read_object, objects.inner_names)),
    "event": Kind(attrgetter("events"), events.read_event),
    "bank": Kind(attrgetter("banks"), banks.read_bank),
}

#: What a project says once at most, and without a name.
_SETTINGS: dict[str, Callable[[Context, Item], None]] = {
    "languages": languages.read_languages,
    "obstruction": space.read_muffling,
    "occlusion": space.read_muffling,
}

WORDS = (*KINDS, *_SETTINGS)


def read_declarations(context: Context, items: list[Item]) -> Project:
    declarations: dict[str, list[Item]] = {word: [] for word in KINDS}
    settings: dict[str, Token] = {}
    for item in items:
        with context.report:
            if item.word(0) in _SETTINGS:
                _read_setting(context, item, settings.setdefault(item.word(0), item.first))
            else:
                declaration = _declare(context, item)
                declarations[declaration.word(0)].append(declaration)
            continue
        context.report.excuse(item.tokens())
    declare_cues(context, [item for word in objects.READERS for item in declarations[word]])
    for word, kind in KINDS.items():
        for item in declarations[word]:
            with context.report:
                kind.read(context, item)
    wire_graphs(context)
    for check in context.deferred:
        with context.report:
            check()
    buses.check_routes(context)
    events.check_posts(context, check_hierarchy(context))
    return _assemble(context)


def _read_setting(context: Context, item: Item, first: Token) -> None:
    if first is not item.first:
        where = f"{first.source.path}:{first.line}"
        raise Fault(
            item.first, f"{item.first} is already declared at {where}; a project has one, so join them"
        )
    if item.link:
        raise Fault(item.link, f"unexpected {item.link}; write '{first.text} {{ items }}'")
    with context.report:
        expect_end(item.head, 1)
    _SETTINGS[item.word(0)](context, item)


def _declare(context: Context, item: Item) -> Item:
    first, kind = item.first, KINDS.get(item.word(0))
    if item.link and (kind is None or len(item.head) == 1):
        raise Fault(first, f"{first} stands outside any declaration; move it between the braces of one")
    if kind is None:
        expected = (
            f"expected {listed(WORDS, most=len(WORDS))}, or else a 'use' line for the extension that has it"
        )
        # A far-fetched guess would hide that the word is an extension's, as `character` is.
        alike = [word for word in WORDS if word.startswith(first.text[:1].lower())]
        cure = context.report.suggest(first.text, alike, expected)
        raise Fault(first, f"{first} is not a kind of declaration; {cure}")
    if len(item.head) < 2 or (item.word(1) == "by" and not name_of(item)):
        raise Fault(first, f"expected a name after {first}")
    space = kind.space(context)
    expect_name(item.head[1], a(space.noun))
    if item.link:
        context.report.error(item.link, f"unexpected {item.link}; write '{first.text} name {{ items }}'")
        item = Item((*item.head, *item.tail), block=item.block)
    if first.muted:
        context.report.excuse(item.head)
    for name in (item.head[1], *kind.inner_names(item)):
        space.declare(name)
    return item


def _assemble(context: Context) -> Project:
    """Put everything in order of name, so that the project does not depend on how it is split into files."""
    init = Init(
        switch_groups=tuple(context.switch_groups.in_order()),
        state_groups=tuple(context.state_groups.in_order()),
        parameters=tuple(context.parameters.in_order()),
        buses=buses.in_order(context),
        banks=banks.in_order(context),
        attenuations=tuple(context.attenuations.in_order()),
        modulators=tuple(context.modulators.in_order()),
        obstruction=context.mufflings.get("obstruction", Muffling()),
        occlusion=context.mufflings.get("occlusion", Muffling()),
        languages=tuple(context.languages.declarations),
        triggers=tuple(context.triggers.in_order()),
    )
    return Project(
        init,
        dict(sorted(context.objects.definitions.items())),
        {event.name: event for event in context.events.in_order()},
    )
