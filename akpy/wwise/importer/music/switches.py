"""Music switch containers."""

from collections.abc import Iterator

from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.music.containers import Container
from akpy.wwise.importer.music.outline import cases_of
from akpy.wwise.importer.syncs import group_name
from akpy.wwise.importer.text import Entry, setting, spelt

_WEIGHTED = 1


def music_switch(context: Context, item: Item) -> Entry:
    container = Container(context, item)
    groups = [group_name(context, group) for group in cases_of(context, item)[0]]
    if item.choice("Mode") == _WEIGHTED:
        context.report.approximate(item, "the best match plays, and not a random one of the matching paths")
    for entry in item.listed("Entries"):
        entry.skip("Weight")
    head = f"music_switch {context.name(item)} by {' / '.join(groups) or _idle_group(context, item)}"
    settings = [] if item.flag("ContinuePlay", True) else [setting("restart", True)]
    return container.declaration(head, settings, _cases(container))


def _idle_group(context: Context, item: Item) -> str:
    """A music switch of akpy's needs a group to follow."""
    name = context.names.fresh("switch", f"{context.names.of(item)}_group")
    note = f"In Wwise, {item.name} follows no group."
    context.hoist(Entry(f"switch_group {spelt(name)}", [Entry("None")], comments=[note]))
    return f"switch {spelt(name)}" if context.names.is_taken("state", name) else spelt(name)


def _cases(container: Container) -> Iterator[Entry]:
    context = container.context
    groups, cases = cases_of(context, container.item)
    # Between paths with as many wildcards, the one that is exact in an earlier group wins.
    patterns = sorted(filter(any, cases), key=lambda pattern: [value is None for value in pattern])
    rows: dict[object, list[tuple[Item | None, ...]]] = {}
    for pattern in patterns:
        rows.setdefault(cases[pattern] if len(groups) == 1 else pattern, []).append(pattern)
    for alike in rows.values():
        paths = (" / ".join(context.name(each) if each else "any" for each in pattern) for pattern in alike)
        yield _case(container, f"case {' or '.join(paths)}", cases[alike[0]])
    yield _case(container, "else", cases.get((None,) * len(groups)))


def _case(container: Container, label: str, child: Item | None) -> Entry:
    entry = container.use(child) if child else Entry("nothing")
    entry.head = f"{label}: {entry.head}"
    return entry
