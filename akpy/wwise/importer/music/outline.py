"""What holds what in the music, read alike from every schema, and which of it plays."""

from collections.abc import Container, Iterator

from akpy.wwise.importer import kinds
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.markup import Element
from akpy.wwise.importer.music.memory import remembered

SEGMENT, PLAYLIST, SWITCH = "MusicSegment", "MusicPlaylistContainer", "MusicSwitchContainer"

_HELD = {PLAYLIST: {SEGMENT}, SWITCH: kinds.MUSIC}

#: A path of a music switch, and its child. None stands for nothing, or for an object that is gone.
_Route = tuple[list[Item | None], Item | None]


def listed(item: Item, newer: str, older: str, *wanted: str) -> list[Item]:
    """Return the objects of the kinds `wanted`, from an object list or the element that came before it."""
    return [each for each in item.listed(newer) + item.at(f"{older}/*") if each.kind in wanted]


def linked(context: Context, item: Item, newer: str, older: str, wanted: Container[str]) -> Item | None:
    """Return the object of a named reference, or of the element that came before it, if it is imported."""
    found = item.reference(newer) or next(iter(item.at(older)), None)
    return found if found and found.kind in wanted and context.has(found) else None


def music_above(item: Item) -> list[Item]:
    """From the nearest up."""
    return [each for each in item.ancestors() if each.kind in kinds.MUSIC]


@remembered
def held_by(context: Context, container: Item) -> dict[Item, None]:
    """Return the music that is declared in a container, as a set that keeps its order."""
    fitting = _HELD.get(container.kind, ())
    return dict.fromkeys(each for each in container.members if each.kind in fitting and context.has(each))


def root_of(playlist: Item) -> Item | None:
    root = playlist.reference("PlaylistRoot") or next(iter(playlist.at("Playlist/*")), None)
    return root if root and root.parent is playlist else None


def is_group(row: Item) -> bool:
    return row.choice("PlaylistItemType") == 0


def segment_of(context: Context, row: Item) -> Item | None:
    return linked(context, row, "Segment", "SegmentRef", [SEGMENT])


def leaves_of(row: Item) -> Iterator[Item]:
    """Give the rows of a playlist that are segments, from one row down."""
    if is_group(row):
        for child in row.children:
            yield from leaves_of(child)
    else:
        yield row


def _routes_of(switch: Item) -> list[_Route]:
    project = switch.project
    routes = [(_path_of(entry), entry.reference("AudioNode")) for entry in switch.listed("Entries")]
    for element in switch.element.all("EntryList/Entry"):
        by_platform = {each.get("Platform"): each for each in element.all("AudioNodeInfo/AudioNodeRef")}
        node = next((by_platform[p] for p in (project.platform, "Linked", "") if p in by_platform), None)
        path = [project.meant_by(step) for step in element.all("Path/*")]
        routes.append((path, project.meant_by(node) if node else None))
    return routes


def _path_of(entry: Item) -> list[Item | None]:
    steps = (step for each in _lists(entry, "EntryPath") for step in each.all("*"))
    return [_through_slot(entry, step) for step in steps]


def _arguments_of(switch: Item) -> list[Item | None]:
    """Return the groups of a music switch, with None in the place of each that is gone."""
    newer = [step for each in _lists(switch, "Arguments") for step in each.all("*")]
    return [_through_slot(switch, step) for step in newer + switch.element.all("ArgumentList/*")]


def _lists(item: Item, name: str) -> list[Element]:
    """Unlike `Item.listed`, this shows the places of objects that are gone."""
    item.skip(name)
    lists = (each for child in item.element.children if child.tag == "ObjectLists" for each in child.children)
    return [each for each in lists if each.get("Name") == name]


def _through_slot(owner: Item, step: Element) -> Item | None:
    """Return what an entry of a list points at. Since 2025 the pointer is wrapped in an object of its own."""
    pointer = next((each for each in step.walk() if each.tag.endswith("Ref")), None)
    return owner.project.meant_by(pointer) if pointer else None


@remembered
def cases_of(context: Context, switch: Item) -> tuple[list[Item], dict[tuple[Item | None, ...], Item | None]]:
    """Return the groups that a switch follows, and the child for each pattern, in which None is any value."""
    arguments = _arguments_of(switch)
    columns: dict[Item, int] = {}
    for index, group in enumerate(arguments):
        if group and group.kind in ("SwitchGroup", "StateGroup") and context.has(group):
            columns.setdefault(group, index)
        else:
            context.report.leave_out_part(switch, "one of its groups is not in the project")
    cases: dict[tuple[Item | None, ...], Item | None] = {}
    for path, child in _routes_of(switch):
        steps = list(enumerate(zip(path, arguments, strict=False)))
        values = {index: step for index, (step, group) in steps if step is not group}
        if all(
            value and context.has(value) and value.holder and columns.get(value.holder) == index
            for index, value in values.items()
        ):
            pattern = tuple(values.get(index) for index in columns.values())
            cases.setdefault(pattern, child if child in held_by(context, switch) else None)
        else:
            context.report.leave_out_part(switch, "a path names a switch or state that is not in the project")
    return list(columns), cases


@remembered
def played_by(context: Context, container: Item) -> dict[Item, None]:
    """Return the children that a container can come to play, as a set that keeps its order."""
    if container.kind == SWITCH:
        children = list(cases_of(context, container)[1].values())
    else:
        root = root_of(container) if container.kind == PLAYLIST else None
        children = [segment_of(context, row) for row in leaves_of(root)] if root else []
    return dict.fromkeys(child for child in children if child and child in held_by(context, container))


def is_reached(context: Context, item: Item, container: Item) -> bool:
    """Say whether `item` is `container`, or can play as a part of it."""
    while item is not container:
        holder = item.holder
        if holder is None or item not in played_by(context, holder):
            return False
        item = holder
    return True
