"""The events that a bank must hold for the sake of those that it lists."""

from collections.abc import Iterable, Mapping

from akpy.model.events import Event, Play, with_posted
from akpy.model.graphs import Graph
from akpy.model.music import Segment
from akpy.model.objects import AudioObject, children_of


def with_all_posted(
    names: Iterable[str], events: Mapping[str, Event], objects: Mapping[str, AudioObject]
) -> tuple[str, ...]:
    """Return `names`, and after them all events that they, their graphs and their segments come to post."""
    found = list(with_posted(names, events))
    known, seen = set(found), set[str]()
    for name in found:
        waiting = [action.target for action in events[name].actions if isinstance(action, Play)]
        for key in waiting:
            if key in seen or key not in objects:
                continue
            seen.add(key)
            definition = objects[key]
            if isinstance(definition, Graph | Segment):
                posted = dict.fromkeys(each for each in definition.posted if each in events)
                found += (each for each in with_posted(posted, events) if each not in known)
                known.update(found[len(known) :])
            if not isinstance(definition, Graph):
                waiting += children_of(definition)
    return tuple(found)
