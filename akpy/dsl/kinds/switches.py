"""Switch containers: a child for each combination of switches and states."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby

from attrs import evolve, frozen

from akpy.dsl.context import Context
from akpy.dsl.fields import Block, Table, read_properties, refuse
from akpy.dsl.kinds.node import Child, Node, object_table
from akpy.dsl.kinds.syncs import group_spaces, read_value_name
from akpy.dsl.names import written
from akpy.dsl.report import Fault
from akpy.dsl.syntax import Item, Phrase, split
from akpy.dsl.values import read_fade, read_flag
from akpy.model.objects import BlendContainer, Case, Layer, Member, SwitchContainer
from akpy.model.syncs import GroupKind, GroupRef

MAX_GROUPS = 16

#: Bounds the search for a silent combination, of which there can be astronomically many.
_MAX_SEARCH_STEPS = 200_000

_Pattern = tuple[tuple[str, ...], ...]
_ChildReader = Callable[[Item], list[str | None]]

_SWITCH = object_table(
    "switch",
    {"continuous": read_flag, "fade_in": read_fade, "fade_out": read_fade},
    loop="loop its children, or put it in a sequence with 'continuous = true' and the loop",
    crossfade="use 'fade_in' and 'fade_out', with 'continuous = true'",
    default="write 'else: child' for the values without a case",
)

_MEMBER = Table("'child' block", {"fade_in": read_fade, "fade_out": read_fade, "restart": read_flag})

#: One of these that is named `and` has the same shape as two children.
_HAVE_ARGUMENTS = "sound", "segment", "switch", "music_switch"


@frozen
class Cases:
    groups: tuple[GroupRef, ...]
    cases: tuple[Case, ...]
    otherwise: str | None
    is_whole: bool  # no error has cost a case


def read_switch(node: Node) -> list[Child]:
    key = node.new_key("switch")
    block = node.read_block(_SWITCH)
    block.require("continuous", "add 'continuous = true'", "fade_in", "fade_out")
    node.take_groups(block, key)
    member_items = block.take(lambda item: item.word(0) == "child" and len(item.head) > 1 and not item.link)
    played: set[str | None] = set()
    found = read_cases(node, block, _SWITCH, partial(_read_children, node, key, played))
    container = SwitchContainer(
        key=key,
        groups=found.groups,
        cases=found.cases,
        otherwise=found.otherwise,
        members=_read_members(block, member_items, played),
        **node.shared,
        **block.pick("continuous", "fade_in", "fade_out"),
    )
    return [node.define(container, node.label)]


def _read_children(node: Node, key: str, played: set[str | None], item: Item) -> list[str | None]:
    """Read what a case plays, and note that in `played`. For `a and b`, that is a blend of them."""
    names = split(item.head, "and")
    is_named_and = item.word(1) == "and" and item.word(0) in _HAVE_ARGUMENTS and len(item.head) > 2
    if len(names) == 1 or not all(names) or (is_named_and and not node.context.objects.find(item.first)):
        keys = [child.key for child in node.children(item, key, {})]
        played.update(keys)
        return keys
    context = node.context
    context.key_counts[stem := f"{key}``and"] += 1
    blend, children = f"{stem}`{context.key_counts[stem]}", []
    for name in names:
        if len(name) > 1 or not name[0].is_name or item.block is not None:
            raise Fault(name[0], "'and' joins only names; declare the children in 'group { ... }'")
        child = node.children(Item(name), blend, {})[0].key
        if child is None or child in children:
            raise Fault(name[0], f"{name[0]} adds nothing to this case; remove it")
        children.append(child)
    played.update(children)
    node.define(
        BlendContainer(key=blend, parent=key, layers=tuple(map(Layer, children)), is_case=True), item.first
    )
    return [blend]


def _read_members(block: Block, items: list[Item], played: set[str | None]) -> tuple[Member, ...]:
    context, members = block.context, dict[str, Member]()
    for item in items:
        with context.report:
            token, own = item.head[-1], read_properties(context, item, _MEMBER)
            child = context.resolve.among({"object": context.objects}, item.head[1:])[1]
            if not block.values.get("continuous") and "continuous" not in block.failed:
                raise Fault(item.first, "'child' has no effect here; add 'continuous = true'")
            if child not in played:
                raise Fault(token, f"no case of this switch plays {token}; add it to one, or remove this")
            if child in members:
                raise Fault(token, f"this switch already has a 'child' block for {token}; join the two")
            restarts = own.values.get("restart", False)
            members[child] = Member(child, restarts=restarts, **own.pick("fade_in", "fade_out"))
    return tuple(members.values())


def read_cases(node: Node, block: Block, table: Table, read: _ChildReader, several: str = "random") -> Cases:
    """Read the groups and the cases of any kind of switch. `several` is what can hold a glob in a case."""
    context, groups = node.context, _read_groups(node)
    cases: list[tuple[Item, Case]] = []
    fallbacks: list[str | None] = []
    for item in _rejoined(context, block.others):
        if item.is_linked_by(":") and item.word(0) == "else" and len(item.head) == 1:
            if fallbacks:
                context.report.error(item.first, "this switch already has an 'else'; keep one")
            fallbacks.append(_read_child(context, item, read, several))
        elif item.is_linked_by(":") and item.word(0) == "case" and len(item.head) > 1:
            child = _read_child(context, item, read, several)
            with context.report:
                cases.append((item, Case(_read_pattern(context, item, groups), child)))
        else:
            refuse(context, item, table, "'case value: child' or 'else: child'")
    if not block.others and not block.failed:
        node.warn_of_emptiness("add 'case value: child' between its braces")

    _check_overlaps(context, cases)
    found = Cases(
        tuple(filter(None, groups)),
        tuple(case for _, case in cases),
        fallbacks[0] if fallbacks else None,
        is_whole=len(cases) + bool(fallbacks) == len(block.others),
    )
    if cases and len(cases) == len(block.others) and not block.failed:
        _check_coverage(node, found)
    return found


def _rejoined(context: Context, items: list[Item]) -> Iterator[Item]:
    """Make one error, and one item again, of `case a, b: child`, which the comma has split."""
    for _, group in groupby(items, key=lambda item: item.first.line):
        start: Item | None = None
        for item in group:
            if start is None and item.word(0) == "case" and not item.link:
                start = item
            elif start is None:
                yield item
            elif item.is_linked_by(":"):
                context.report.error(item.first, "the values of one case are joined by 'or', not by commas")
                yield evolve(item, head=start.head)
                start = None
        if start:
            yield start


def _read_groups(node: Node) -> list[GroupRef | None]:
    """Return the groups after `by`, with None for each one that has an error."""
    context = node.context
    phrases = split(node.arguments[1:], "/")
    if not all(phrases) or node.arguments[0].word != "by":
        context.report.error(node.label, "expected the groups to follow, as in 'by surface' or 'by a / b'")
        return []
    if len(phrases) > MAX_GROUPS:
        context.report.error(node.label, f"a switch follows at most {MAX_GROUPS} groups; nest two switches")
        return []
    groups: list[GroupRef | None] = [None] * len(phrases)
    for index, phrase in enumerate(phrases):
        with context.report:
            word, name = context.resolve.among(group_spaces(context), phrase)
            group = GroupRef(GroupKind(word), name)
            if group in groups:
                raise Fault(phrase[-1], f"this switch already follows '{name}'; name each group once")
            groups[index] = group
    return groups


def _read_child(context: Context, item: Item, read: _ChildReader, several: str) -> str | None:
    with context.report:
        children = read(item.linked)
        if len(children) > 1:
            glob = item.tail[-1]
            cure = f"to play {'one' if several == 'random' else 'all'} of them, write: {several} {{ {glob} }}"
            raise Fault(glob, f"a case has one child, and {glob} matches {len(children)} files; {cure}")
        return children[0]
    return None


def _read_pattern(context: Context, item: Item, groups: list[GroupRef | None]) -> _Pattern:
    parts = split(item.head[1:], "/")
    if not groups:
        raise Fault(item.first)
    if len(parts) != len(groups) or not all(parts):
        form = " / ".join(group.name if group else "..." for group in groups)
        raise Fault(item.head[1], f"expected a value, or 'any', for each group of this switch: {form}")
    pattern = []
    for group, part in zip(groups, parts, strict=True):
        with context.report:
            pattern.append(_read_alternatives(context, group, part))
    if len(pattern) < len(groups):
        raise Fault(item.first)
    return tuple(pattern)


def _read_alternatives(context: Context, group: GroupRef | None, phrase: Phrase) -> tuple[str, ...]:
    """Read `any`, which gives no values, or `a or b or c`."""
    if group is None or group not in context.values:
        raise Fault(phrase[0])
    for token in phrase[1::2]:
        if token.word != "or":
            raise Fault(token, f"unexpected {token}; put 'or' between values and '/' between groups")
    if len(phrase) % 2 == 0:
        raise Fault(phrase[-1], "expected another value after 'or'")
    values = []
    for token in phrase[::2]:
        with context.report:
            if not context.values[group].means_built_in(token, "any"):
                values.append(read_value_name(context, group, token, "any"))
            elif len(phrase) == 1:
                return ()
            else:
                raise Fault(token, "'any' already stands for every value; write it alone")
    if len(values) < len(phrase[::2]):
        raise Fault(phrase[0])
    return tuple(dict.fromkeys(values))


def _check_overlaps(context: Context, cases: list[tuple[Item, Case]]) -> None:
    lines: dict[tuple[frozenset[str], ...], int] = {}
    with_alternatives: list[tuple[frozenset[str], ...]] = []
    for item, case in cases:
        sets = tuple(map(frozenset, case.pattern))
        if sets in lines:
            context.report.error(item.first, f"the same case already stands on line {lines[sets]}; keep one")
            continue
        if wider := next((earlier for earlier in with_alternatives if _hides(earlier, sets)), None):
            message = f"this case never plays, because the one on line {lines[wider]} comes first; swap them"
            context.report.warning(item.first, message)
        lines[sets] = item.first.line
        if any(len(values) > 1 for values in sets):
            with_alternatives.append(sets)


def _hides(earlier: Sequence[frozenset[str]], later: Sequence[frozenset[str]]) -> bool:
    return all(
        narrow <= wide and bool(narrow) == bool(wide) for wide, narrow in zip(earlier, later, strict=True)
    )


def _check_coverage(node: Node, found: Cases) -> None:
    values = [list(node.context.values[group].declarations) for group in found.groups]
    if silent := _find_uncovered(values, [case.pattern for case in found.cases]):
        combination = " / ".join(map(written, silent))
        message = (
            f"{node.label} is silent for '{combination}'; add a case, or 'else: nothing' if that is meant"
        )
        node.context.report.warning(node.label, message)


def _find_uncovered(values: list[list[str]], patterns: list[_Pattern]) -> tuple[str, ...] | None:
    """Choose a value for one group after another, keeping only the cases that still match."""
    pending: list[tuple[tuple[str, ...], list[_Pattern]]] = [((), patterns)]
    steps = 0
    while pending and steps < _MAX_SEARCH_STEPS:
        chosen, matching = pending.pop()
        depth = len(chosen)
        if not matching:
            return (*chosen, *(group[0] for group in values[depth:]))
        if all(any(pattern[depth:]) for pattern in matching):
            steps += len(values[depth]) * len(matching)
            for value in reversed(values[depth]):
                kept = [pattern for pattern in matching if not pattern[depth] or value in pattern[depth]]
                pending.append(((*chosen, value), kept))
    return None
