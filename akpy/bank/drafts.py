"""Holding a bank to the rules again after an edit, in a time that depends mostly on the edit."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress

from attrs import evolve, frozen

from akpy.bank.contents import Contents, files_of, needed_by, played_by
from akpy.bank.faults import Damage, require
from akpy.bank.media import Entry, Table
from akpy.bank.rules.bank import check_bank
from akpy.model.events import Event
from akpy.model.media import media_keys
from akpy.model.objects import Sound, children_of
from akpy.model.project import Init


@frozen
class Draft:
    """All of a bank but its samples. The offsets of its entries mean nothing here."""

    contents: Contents
    entries: Mapping[str, Entry]  # by `media_key`


def check_draft(new: Draft, init: Init, old: Draft | None = None) -> None:
    """Raise `Damage`. What is identical in `old`, which has passed, is not checked again."""
    if old:
        with suppress(Damage):
            check_draft(_touched(old, new), init)
            return
    check_bank(new.contents, Table(tuple(new.entries.values())).by_file(), init)


def _differ(old: Entry | None, new: Entry) -> bool:
    """The rules ask only for the shape of the audio."""
    return old is not new and (old is None or old.info != new.info)


def _touched(old: Draft, new: Draft) -> Draft:
    """Return a bank of only those events that lead to something new, or raise `Damage`."""
    objects = {item.key: item for item in new.contents.objects}
    known = set(map(id, (*old.contents.objects, *old.contents.events)))
    files = {entry.file for key, entry in new.entries.items() if _differ(old.entries.get(key), entry)}
    users: dict[str | None, list[str]] = defaultdict(list)
    waiting = []
    for key, item in objects.items():
        if id(item) not in known or (
            files and isinstance(item, Sound) and files.intersection(files_of(item))
        ):
            waiting.append(key)
        for needed in (item.parent, *children_of(item)):
            users[needed].append(key)
    touched = set()
    while waiting:
        touched.add(key := waiting.pop())
        waiting += users.pop(key, ())

    by_name = {event.name: event for event in new.contents.events}
    events: dict[str, Event] = {}
    waiting = [
        name for name, e in by_name.items() if id(e) not in known or touched.intersection(played_by([e]))
    ]
    while waiting:
        if (name := waiting.pop()) in by_name:
            events[name] = by_name.pop(name)
            waiting += events[name].posted
    kept = tuple(objects[key] for key in needed_by(events.values(), objects))
    require(touched <= {item.key for item in kept}, "it holds an object that no event uses")
    contents = evolve(new.contents, events=tuple(events.values()), objects=kept)
    return Draft(contents, {key: new.entries[key] for key in media_keys(kept)})
