"""Checks the graph of audio objects for cycles, and for too great a depth or width."""

from akpy.dsl.context import Context
from akpy.dsl.report import route
from akpy.model.objects import (
    MAX_AT_ONCE,
    MAX_DEPTH,
    BlendContainer,
    Group,
    children_of,
    is_named,
    sounds_at_once,
)


def check_hierarchy(context: Context) -> dict[str, int]:
    """Return how many sounds each object starts at once.

    It walks with a stack of its own, since a chain of uses by name can be longer than Python's.
    """
    objects = context.objects.definitions
    groups = {key for key, each in objects.items() if isinstance(each, Group)}
    playable = objects.keys() - groups
    children = {key: [c for c in children_of(each) if c in playable] for key, each in objects.items()}
    # A group adds to the depth of what is declared in it, and so does a container around the group.
    for key, each in objects.items():
        if each.parent in groups or (key in groups and each.parent in children):
            children[each.parent].append(key)
    widths: dict[str, int] = {}
    heights: dict[str, int] = {}
    for root in sorted(objects):
        path = {} if root in heights else {root: iter(children[root])}
        while path:
            key = next(reversed(path))
            child = next(path[key], None)
            if child is None:
                del path[key]
                heights[key] = 1 + max((heights.get(each, 0) for each in children[key]), default=0)
                if heights[key] == MAX_DEPTH + 1:
                    message = (
                        f"objects nest more than {MAX_DEPTH} deep from here down; flatten the containers"
                    )
                    context.report.error(context.origins[key], message)
                widths[key] = _width(context, key, [widths.get(each, 1) for each in children[key]])
            elif child in path:
                keys = list(path)
                _report_cycle(context, keys[keys.index(child) :])
            elif child not in heights:
                path[child] = iter(children[child])
    return widths


def _width(context: Context, key: str, of_children: list[int]) -> int:
    width = sounds_at_once(context.objects.definitions[key], of_children)
    if width > MAX_AT_ONCE >= max(of_children, default=0):
        is_blend = isinstance(context.objects.definitions[key], BlendContainer)
        cause = f"this blend starts {width} sounds at once" if is_blend else f"this music has {width} clips"
        message = f"{cause}; keep to {MAX_AT_ONCE}"
        context.report.error(context.origins[key], message)
    return width


def _report_cycle(context: Context, cycle: list[str]) -> None:
    # Braces alone cannot make a cycle, so one of its steps is a use by name.
    steps = zip(cycle, [*cycle[1:], cycle[0]], strict=True)
    step = [step for step in steps if step in context.uses][-1]
    start = cycle.index(step[1])
    names = [key for key in (*cycle[start:], *cycle[: start + 1]) if is_named(key)]
    context.report.error(
        context.uses[step], f"'{step[1]}' contains itself, in a cycle: {route(names)}; remove one use"
    )
