"""What all parts of one import share."""

from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from akpy.wwise.importer import kinds
from akpy.wwise.importer.items import FOLDERS, Item, is_listed
from akpy.wwise.importer.naming import Names, space_of
from akpy.wwise.importer.project import Project, has_own_file
from akpy.wwise.importer.report import Report
from akpy.wwise.importer.selection import Selection
from akpy.wwise.importer.text import Entry, comment, spelt

#: Gives the declaration of one object, with all that is inside it.
Converter = Callable[["Context", Item], Entry | None]

_T = TypeVar("_T")


class Context:
    def __init__(self, project: Project, converters: Mapping[str, Converter]) -> None:
        self.project = project
        self.report = Report()
        self._converters = converters
        self.selection = Selection(project)
        self.names = Names(self.report, self._named_first())
        #: The file that is being written, within the output folder.
        self.file = PurePosixPath()
        #: The other files of the output: each is a copy of a file in the project, or these bytes.
        self.assets: dict[PurePosixPath, Path | bytes] = {}
        #: What is added to an object's braces once all has been converted.
        self.additions: dict[Item, list[Entry]] = {}
        #: The written names of what the import has declared on its own, each under its maker's key.
        self.invented: dict[str, str] = {}
        self._hoisted: list[Entry] = []
        self._private: set[Item] = set()
        self._singles: dict[object, Any] = {}

    def single(self, make: Callable[["Context"], _T]) -> _T:
        """Return what `make` gives, which is called only once in an import."""
        if make not in self._singles:
            self._singles[make] = make(self)
        made: _T = self._singles[make]
        return made

    def has(self, item: Item | None) -> bool:
        """Say whether an object is to be in the output, so that others may name it."""
        return item is not None and self.selection.has(item)

    def name(self, item: Item) -> str:
        """Return an object's name as it is written, in backticks if need be."""
        return spelt(self.names.of(item))

    def qualified(self, item: Item, *rivals: str) -> str:
        """Put the kind before the name if one of the name spaces `rivals` has it too, as in `state mood`."""
        space, name = space_of(item), self.names.of(item)
        is_shared = any(self.names.is_taken(rival, name) for rival in rivals if rival != space)
        return f"{space} {spelt(name)}" if is_shared else spelt(name)

    def convert(self, item: Item) -> Entry | None:
        if not self.has(item) or item.kind not in self._converters:
            return None
        return self._converters[item.kind](self, item)

    def contents(self, item: Item) -> list[Entry]:
        """Convert the children of a work unit, folder, group or bus. A folder becomes a heading."""
        entries: list[Entry] = []
        for child in item.children:
            if child.kind not in FOLDERS:
                entry = self.convert(child)
                if child.holder is None:
                    entries += self._hoisted
                    self._hoisted = []
                entries += [entry] if entry else []
            elif not has_own_file(child) and (inner := self.contents(child)):
                entries += [comment(f"--- {_folder_path(child)} ---\n{child.notes}"), *inner]
        return entries

    def shared(self, item: Item) -> str:
        """Return the name of an object that akpy declares outside all braces, such as an attenuation.

        Wwise may keep it privately in the object that uses it. It is then declared just before that.
        """
        if not is_listed(item) and item not in self._private:
            self._private.add(item)
            self.hoist(self.convert(item))
        return self.name(item)

    def hoist(self, entry: Entry | None) -> None:
        """Put a declaration before the outermost one that is being converted."""
        self._hoisted += [entry] if entry else []

    def _named_first(self) -> list[Item]:
        """Of objects that share a name, one that an event aims at keeps it."""
        named = kinds.SPACES.keys() | kinds.VALUES
        listed = [item for item in self.project.items if item.kind in named and is_listed(item)]
        return sorted(filter(self.has, listed), key=lambda item: not self._is_called_for(item))

    def _is_called_for(self, item: Item) -> bool:
        by_event = any(referrer.kind == "Action" for referrer in self.project.referrers(item))
        return by_event or item.kind == "GameParameter"


def _folder_path(folder: Item) -> str:
    above = [item.name for item in folder.ancestors() if item.kind == "Folder"]
    return " / ".join([*reversed(above), folder.name])
