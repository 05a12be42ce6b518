"""Music playlist containers."""

from collections.abc import Iterator

from akpy.wwise.importer import text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.music.containers import Container
from akpy.wwise.importer.music.outline import held_by, is_group, root_of, segment_of
from akpy.wwise.importer.text import Entry, setting

_STEP, _RANDOM = 1, 2  # the bits of a group's mode
_USUAL_WEIGHT = 50
_MOST_LOOPS, _MOST_AVOIDED = 32_767, 999


def playlist(context: Context, item: Item) -> Entry:
    container, root = Container(context, item), root_of(item)
    head = f"playlist {context.name(item)}"
    if root is None:
        return container.declaration(head, [], [])
    root.skip("Weight")
    if not is_group(root):
        return container.declaration(head, [], _rows(container, [root], is_random=False))
    return container.declaration(head, _order(root), _contents(container, root))


def _order(group: Item) -> Iterator[Entry]:
    mode = group.choice("PlayMode")
    shuffles, avoided = not group.choice("NormalOrShuffle", 1), group.choice("RandomAvoidRepeatingCount", 1)
    if mode & _RANDOM:
        yield setting("order", "random")
        if shuffles:
            yield setting("shuffle", True)
        if avoided != 1:
            yield setting("avoid_repeat", str(min(max(avoided, 0), _MOST_AVOIDED)))
    if mode & _STEP:
        yield setting("step", True)
    yield from _loop(group)


def _loop(row: Item) -> Iterator[Entry]:
    if (count := row.choice("LoopCount", 1)) != 1:
        yield setting("loop", str(min(count, _MOST_LOOPS)) if count > 0 else "forever")


def _contents(container: Container, group: Item) -> list[Entry]:
    return list(_rows(container, group.children, is_random=bool(group.choice("PlayMode") & _RANDOM)))


def _rows(container: Container, rows: list[Item], *, is_random: bool) -> Iterator[Entry]:
    weights = [min(max(row.number("Weight", _USUAL_WEIGHT) / _USUAL_WEIGHT, 0.001), 1e6) for row in rows]
    is_weighted = is_random and len(set(weights)) > 1
    for row, weight in zip(rows, weights, strict=True):
        entry = _group(container, row) if is_group(row) else _segment(container, row)
        if entry:
            if is_weighted and weight != 1:
                entry.body.insert(0, setting("weight", text.number(weight, 5)))
            yield entry


def _group(container: Container, group: Item) -> Entry | None:
    order, contents = list(_order(group)), _contents(container, group)
    return Entry("playlist", order + contents, comments=group.notes.splitlines()) if contents else None


def _segment(container: Container, row: Item) -> Entry | None:
    context = container.context
    row.skip("PlayMode", "NormalOrShuffle", "RandomAvoidRepeatingCount")
    segment, loop = segment_of(context, row), list(_loop(row))
    if not segment or segment not in held_by(context, container.item):
        context.report.leave_out_part(container.item, "an item's segment is not in the playlist", row.element)
        return None
    entry = container.use(segment)
    entry.body[:0] = loop
    return entry
