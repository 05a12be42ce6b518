"""Switch containers."""

from collections import Counter
from collections.abc import Iterator

from akpy.wwise.importer import syncs
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import SECONDS
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.sounds.children import Children
from akpy.wwise.importer.sounds.properties import common
from akpy.wwise.importer.text import Entry, declaration, setting

GROUPS = ("SwitchGroup", "StateGroup")

#: With one of these bare, `sound and wind` would declare a sound named `and`.
_DECLARE = ("sound", "segment", "switch", "music_switch")

_Played = tuple[Item, ...]


def switch(context: Context, item: Item) -> Entry:
    children, own = Children(context, item), common(context, item)
    group = item.reference("SwitchGroupOrStateGroup") or next(iter(item.at("GroupingInfo/GroupRef")), None)
    if not group or group.kind not in GROUPS or not context.has(group):
        if children.all:
            context.report.approximate(
                item, "it follows no group that is in the project, so it plays nothing"
            )
        item.skip("GroupingInfo", "DefaultSwitchOrState", "SwitchBehavior")
        return declaration(item, f"random {context.name(item)}", [*own, Entry("nothing"), *children.held()])

    assigned = _assignments(context, item, group, children)
    is_continuous = item.flag("SwitchBehavior")
    behaviours = _behaviours(item, assigned)
    if not is_continuous:
        behaviours.clear()
    continuous = [setting("continuous", True), *_shared_fades(behaviours)] if is_continuous else []
    cases = _cases(context, item, group, assigned, behaviours)
    children.expect(child for _, played in cases for child in played)
    children.expect(child for child, settings in behaviours.items() if settings)

    rows = [_row(context, " or ".join(values), played, children) for values, played in cases]
    every = len({context.name(value) for value in syncs.values_of(context, group)} | _unset(context, group))
    if sum(len(values) for values, _ in cases) < every or not cases:
        rows.append(Entry("else: nothing"))
    rows += [
        Entry(f"child {context.name(child)}", [setting(name, value) for name, value in settings.items()])
        for child, settings in behaviours.items()
        if settings
    ]
    head = f"switch {context.name(item)} by {syncs.group_name(context, group)}"
    return declaration(item, head, [*continuous, *own, *children.held(), *rows])


def _assignments(context: Context, item: Item, group: Item, children: Children) -> dict[Item, _Played]:
    at, assigned = context.project.at, {}
    for grouping in item.element.all("GroupingInfo/GroupingList/Grouping"):
        played = tuple(dict.fromkeys(children.among(at(grouping, "ItemList/ItemRef"))))
        for value in at(grouping, "SwitchRef"):
            if played and value.holder is group and context.has(value):
                assigned[value] = played
    return assigned


def _behaviours(item: Item, assigned: dict[Item, _Played]) -> dict[Item, dict[str, str]]:
    """Return the settings of each child that is played, as they would hold in continuous play."""
    uses = Counter(child for played in assigned.values() for child in played)
    authored = {
        child: Item(item.project, element, item)
        for element in item.element.all("GroupingInfo/GroupingBehaviorList/GroupingBehavior")
        for child in item.project.at(element, "ItemRef")
    }
    found: dict[Item, dict[str, str]] = {child: {} for child in uses}
    carries_on = set()
    for child, behaviour in authored.items():
        for name, wwise in (("fade_in", "FadeInTime"), ("fade_out", "FadeOutTime")):
            if behaviour.number(wwise) > 0 and child in found:
                found[child][name] = SECONDS.written(behaviour.number(wwise))
        if behaviour.flag("ContinuePlay"):
            carries_on.add(child)
    for child, settings in found.items():
        if uses[child] > 1 and child not in carries_on:
            settings["restart"] = "true"
    return found


def _shared_fades(behaviours: dict[Item, dict[str, str]]) -> Iterator[Entry]:
    """Take a fade that all children have from them, for the switch itself."""
    for name in ("fade_in", "fade_out"):
        values = {settings.get(name) for settings in behaviours.values()}
        if len(values) == 1 and (value := values.pop()):
            for settings in behaviours.values():
                del settings[name]
            yield setting(name, value)


def _cases(
    context: Context,
    item: Item,
    group: Item,
    assigned: dict[Item, _Played],
    behaviours: dict[Item, dict[str, str]],
) -> list[tuple[list[str], _Played]]:
    """Values that play the same children share a case, unless one of those restarts between them."""
    default = item.reference("DefaultSwitchOrState") or next(
        iter(item.at("GroupingInfo/DefaultSwitchRef")), None
    )
    unset = _unset(context, group) - {context.name(value) for value in assigned}
    cases: dict[_Played, tuple[list[str], _Played]] = {}
    for value, played in assigned.items():
        restarts = any("restart" in behaviours.get(child, ()) for child in played)
        values, _ = cases.setdefault((value,) if restarts else played, ([], played))
        values += [context.name(value), *(unset if value is default else ())]
    return list(cases.values())


def _unset(context: Context, group: Item) -> set[str]:
    return {syncs.unset_value(context, group)} if syncs.has_unset_value(context, group) else set()


def _row(context: Context, values: str, played: _Played, children: Children) -> Entry:
    if len(played) == 1:
        entry = children.use(played[0])
    else:
        names = (f"`{name}`" if name.lower() in _DECLARE else name for name in map(context.name, played))
        entry = Entry(" and ".join(names))
    entry.head = f"case {values}: {entry.head}"
    return entry
