"""The events that a bank must hold for the sake of those that it lists."""

from collections.abc import Iterable, Mapping

from akpy.model.events import Event, Play, with_posted
from akpy.model.graphs import Graph
from akpy.model.objects import AudioObject, children_of


def with_all_posted(
    names: Iterable[str], events: Mapping[str, Event], objects: Mapping[str, AudioObject]
) -> tuple[str, ...]:
    """Return `names`, and after them the events that they and their graphs post, however indirectly."""
    found = list(with_posted(names, events))
    known, seen = set(found), set[str]()
    for name in found:
        waiting = [action.target for action in events[name].actions if isinstance(action, Play)]
        for key in waiting:
            if key in seen or key not in objects:
                continue
            seen.add(key)
            if isinstance(graph := objects[key], Graph):
                found += (
                    each for each in with_posted(dict.fromkeys(graph.posted), events) if each not in known
                )
                known.update(found[len(known) :])
            else:
                waiting += children_of(objects[key])
    return tuple(found)
