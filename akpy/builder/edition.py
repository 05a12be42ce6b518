"""The banks of a project as they would be built, without their files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from akpy.bank.contents import contents_of
from akpy.bank.drafts import Draft, check_draft
from akpy.bank.editions import Resident
from akpy.bank.faults import blaming, require
from akpy.bank.media import Entry, array_of
from akpy.bank.reader import assemble
from akpy.bank.rules.init import check_init
from akpy.builder.store import Store
from akpy.model.errors import AkError
from akpy.model.media import media_keys
from akpy.model.project import Bank, Init, Project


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
        else:
            check_draft(draft, init, old)
        banks[listing.name] = draft
    if init is last.init and banks == last.banks:
        return last
    return ProjectEdition(last.folder, init, banks, last.store)
