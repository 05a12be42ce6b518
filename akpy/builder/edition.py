"""The banks of a project as they would be built, without their files."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from akpy.bank.contents import Contents, contents_of, files_of, needed_by, played_by
from akpy.bank.editions import Resident
from akpy.bank.faults import Damage, blaming, require
from akpy.bank.media import Entry, Table, array_of
from akpy.bank.reader import assemble
from akpy.bank.rules.bank import check_bank
from akpy.bank.rules.init import check_init
from akpy.builder.store import Store
from akpy.model.errors import AkError
from akpy.model.events import Event
from akpy.model.media import media_keys
from akpy.model.objects import Sound, children_of
from akpy.model.project import Bank, Init, Project


@frozen
class Draft:
    """A bank that has passed the reader's rules. Its entries have no offsets yet."""

    contents: Contents
    entries: Mapping[str, Entry]  # by `media_key`


@frozen(eq=False)
class ProjectEdition:
    folder: Path
    init: Init
    banks: Mapping[str, Draft]
    store: Store

    def read(self, name: str, resident: Resident, language: str | None = None) -> Bank:
        if name not in self.banks:
            raise AkError(f"the project {self.folder} has no bank {name!r}; declare it")
        draft, place = self.banks[name], self.store.place
        with blaming(self.folder):
            return assemble(
                draft.contents, draft.entries, self.folder, self._samples, place, resident, language
            )

    def _samples(self, entry: Entry) -> NDArray[Any]:
        samples, place = np.empty(*array_of(entry)), self.store.place(entry)
        with place.file.at(place.offset) as file:
            require(file.readinto(samples.data.cast("B")) == entry.size, "its scratch file has shrunk")
        return samples


def next_edition(last: ProjectEdition, project: Project, entries: Mapping[str, Entry]) -> ProjectEdition:
    """Return `last` itself if nothing differs. Raise `Damage` for what no bank may hold."""
    init = project.init
    if init is not last.init:
        check_init(init)
    banks = {}
    for listing in init.banks:
        contents, old = contents_of(project, listing), last.banks.get(listing.name)
        draft = Draft(contents, {key: entries[key] for key in sorted(media_keys(contents.objects))})
        if old == draft:
            draft = last.banks[listing.name]
        elif not (old and _passes(_touched(old, draft), init)):
            _check(draft, init)
        banks[listing.name] = draft
    if init is last.init and banks == last.banks:
        return last
    return ProjectEdition(last.folder, init, banks, last.store)


def _check(draft: Draft, init: Init) -> None:
    check_bank(draft.contents, Table(tuple(draft.entries.values())).by_file(), init)


def _passes(draft: Draft, init: Init) -> bool:
    try:
        _check(draft, init)
    except Damage:
        return False
    return True


def _touched(old: Draft, new: Draft) -> Draft:
    """Return a bank of only those events that lead to something new. The others have passed before."""
    objects = {item.key: item for item in new.contents.objects}
    known = set(map(id, (*old.contents.objects, *old.contents.events)))
    files = {entry.file for key, entry in new.entries.items() if old.entries.get(key) is not entry}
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
    contents = evolve(new.contents, events=tuple(events.values()), objects=kept)
    return Draft(contents, {key: new.entries[key] for key in media_keys(kept)})
