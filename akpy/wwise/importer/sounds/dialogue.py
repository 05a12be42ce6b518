"""Dialogue events: a switch on several groups, and an event that plays it."""

from attrs import frozen

from akpy.wwise.importer import kinds, syncs, text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.sounds.children import PLAYABLE
from akpy.wwise.importer.sounds.properties import playback_of
from akpy.wwise.importer.sounds.switches import GROUPS
from akpy.wwise.importer.text import Entry, declaration, setting, spelt

_MOST_GROUPS = 16


@frozen
class _Line:
    target: Item | None
    probability: float


@frozen
class _Tree:
    name: str  # of the switch
    groups: list[Item]
    lines: dict[tuple[Item, ...], _Line]  # by path, in which a group stands for any of its values
    #: An object inherits from the container that reaches it, so the switch stands in the group of its lines.
    home: Item | None


class _Trees:
    def __init__(self, context: Context) -> None:
        events = (
            item for item in context.project.items if item.kind == "DialogueEvent" and context.has(item)
        )
        self.by_event = {event: tree for event in events if (tree := _read(context, event))}
        self.by_home: dict[Item | None, list[_Tree]] = {}
        for tree in self.by_event.values():
            self.by_home.setdefault(tree.home, []).append(tree)


def dialogue_event(context: Context, item: Item) -> Entry:
    tree, head = context.single(_Trees).by_event.get(item), f"event {context.name(item)}"
    if tree is None:
        return declaration(item, f"{head} {{}}")
    context.report.approximate(item, "the game sets its groups and posts it, in place of resolving a path")
    if item.choice("Mode"):
        context.report.approximate(item, "the best match plays, and not one of all matches by weight")
    if tree.home is None:
        context.hoist(_switch(context, tree))
    probability = _probability(item)
    options = [setting("probability", text.percent(probability))] if probability < 100 else []
    return declaration(item, head, [Entry(f"play {tree.name}", options)])


def switches_in(context: Context, group: Item) -> list[Entry]:
    """Return the switches of the dialogue events whose lines are in an actor-mixer."""
    return [_switch(context, tree) for tree in context.single(_Trees).by_home.get(group, ())]


def _read(context: Context, event: Item) -> _Tree | None:
    groups = _slots(event.at("ArgumentList/ArgumentRef") + event.listed("Arguments"), "Argument")
    is_whole = all(group.kind in GROUPS and context.has(group) for group in groups)
    if not is_whole or len(set(groups)) != len(groups) or len(groups) > _MOST_GROUPS:
        context.report.leave_out(event, f"it needs at most {_MOST_GROUPS} groups, all in the project")
        return None
    older = [Item(event.project, element, event) for element in event.element.all("EntryList/Entry")]
    lines: dict[tuple[Item, ...], _Line] = {}
    for entry in older + event.listed("Entries"):
        path = _slots(entry.at("Path/PathElementRef") + entry.listed("EntryPath"), "EntryPathObject")
        line = _Line(_target(context, entry), _probability(entry))
        entry.skip("Weight")
        is_valid = len(path) == len(groups) and all(
            context.has(value) and group in (value, value.holder)
            for value, group in zip(path, groups, strict=True)
        )
        if is_valid:
            lines.setdefault(tuple(path), line)
        else:
            context.report.leave_out_part(
                event, "a path names a value that is not in the project", entry.element
            )
    above = [list(line.target.holders()) for line in lines.values() if line.target]
    shared = (each for each in (above[0] if above else ()) if all(each in chain for chain in above))
    home = next((each for each in shared if each.kind == "ActorMixer"), None)
    return _Tree(spelt(context.names.fresh("object", event.name, f"{event.name}_lines")), groups, lines, home)


def _slots(items: list[Item], reference: str) -> list[Item]:
    """Since Wwise 2025, each entry of a list is an object that points at what is meant."""
    return [each.reference(reference) or each if each.kind.endswith("Slot") else each for each in items]


def _target(context: Context, entry: Item) -> Item | None:
    choices = {each.get("Platform"): each for each in entry.element.all("AudioNodeInfo/*")}
    older = choices.get(context.project.platform) or choices.get("Linked") or choices.get("")
    target = entry.reference("AudioNode") or (context.project.meant_by(older) if older else None)
    return target if target and target.kind in PLAYABLE | kinds.MUSIC and context.has(target) else None


def _probability(item: Item) -> float:
    return min(max(item.number("Probability", 100), 0), 100)


def _switch(context: Context, tree: _Tree) -> Entry:
    fallback = _child(context, tree.lines.get(tuple(tree.groups), _Line(None, 0)), tree.home)
    if not tree.groups:
        return Entry(f"random {tree.name}", [fallback])
    rows = []
    for path, line in tree.lines.items():
        if list(path) != tree.groups:
            values = " / ".join("any" if value.kind in GROUPS else context.name(value) for value in path)
            child = _child(context, line, tree.home)
            rows.append(Entry(f"case {values}: {child.head}", child.body))
    groups = " / ".join(syncs.group_name(context, group) for group in tree.groups)
    return Entry(f"switch {tree.name} by {groups}", [*rows, Entry(f"else: {fallback.head}", fallback.body)])


def _child(context: Context, line: _Line, home: Item | None) -> Entry:
    if line.target is None or line.probability < 0.001:
        return Entry("nothing")
    entry = Entry(context.name(line.target))
    for holder in line.target.holders():
        if holder is home:
            break
        if own := playback_of(context, holder, is_music=holder.kind in kinds.MUSIC):
            entry = Entry("blend", [*own, entry])
    if line.probability > 99.999:
        return entry
    entry.body.insert(0, setting("weight", text.number(line.probability)))
    rest = Entry("nothing", [setting("weight", text.number(100 - line.probability))])
    return Entry("random", [setting("avoid_repeat", "0"), entry, rest])
