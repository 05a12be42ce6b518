"""A Wwise project: its settings, its work units, and every object by its GUID."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from akpy.model.errors import AkError
from akpy.wwise.importer.items import FOLDERS, Item, is_object, parse_number
from akpy.wwise.importer.markup import Element, read_markup

MAX_OBJECT_DEPTH = 100
OLDEST_SCHEMA = 70  # of Wwise 2015

_WITHOUT_WORK_UNITS = {"originals", "generatedsoundbanks"}


class Project:
    """Nothing in the project's folder is ever written, and nothing outside it is read."""

    def __init__(self, path: Path, platform: str | None = None) -> None:
        path = _project_file(path)
        self.folder = path.parent
        self._real_folder = Path(os.path.realpath(self.folder))
        self._declared: dict[Element, Item] = {}
        self._by_guid: dict[str, Item] = {}
        self._pointers: dict[str, list[Element]] = {}

        document = self._read(path)
        settings = document.first("ProjectInfo/Project")
        if settings is None:
            raise AkError(f"{path} holds no Wwise project; give the .wproj file that Wwise saved")
        self.version = document.get("WwiseVersion").removeprefix("v")
        self.platform = _choose_platform(settings, platform, path)
        self.settings = Item(self, settings, None)

        tops = (unit for file in self._files() for unit in self._units_in(file))
        #: The top object of each file.
        self.units = [self._declare(unit) for unit in tops]
        if not self.units:
            raise AkError(f"{self.folder} holds no work units; copy the folders that belong to its .wproj")
        self._nest()

    @property
    def items(self) -> list[Item]:
        """Every object, private ones too, in the order of the files."""
        return list(self._declared.values())

    def declared_at(self, element: Element) -> Item | None:
        """The stub of a nested work unit gives that unit."""
        return self._by_guid.get(_guid(element)) if _is_stub(element) else self._declared.get(element)

    def meant_by(self, element: Element) -> Item | None:
        """Return the object that an element declares or points at."""
        return self._declared.get(element) or self._by_guid.get(_guid(element))

    def at(self, element: Element, path: str) -> list[Item]:
        """Return the objects that are meant by the elements at `path` below `element`."""
        return [item for each in element.all(path) if (item := self.meant_by(each))]

    def owner_of(self, element: Element) -> Item:
        """Return the object that an element of a work unit is, or is part of."""
        while element not in self._declared and element.parent:
            element = element.parent
        return self._declared.get(element, self.settings)

    def referrers(self, item: Item) -> list[Item]:
        """Return the objects that point at `item`, once for each time that they do."""
        return [self.owner_of(element) for element in self._pointers.get(item.guid, ())]

    def missing_units(self) -> list[Element]:
        """Return the stubs of nested work units whose files are not there."""
        stubs = (each for elements in self._pointers.values() for each in elements if _is_stub(each))
        return [stub for stub in stubs if not self.declared_at(stub)]

    def number(self, text: str, element: Element) -> float:
        return parse_number(text, self.place(element))

    def place(self, element: Element) -> str:
        return f"{self.folder / element.file}:{element.line}"

    def is_inside(self, path: Path) -> bool:
        """Say whether `path` is in the project's folder, also once links are followed."""
        return Path(os.path.realpath(path)).is_relative_to(self._real_folder)

    def _files(self) -> Iterator[Path]:
        for folder, inner, names in os.walk(self.folder):
            is_top = Path(folder) == self.folder
            if not is_top and any(name.lower().endswith(".wproj") for name in names):
                inner.clear()  # another project, such as a backup
                continue
            skipped = _WITHOUT_WORK_UNITS if is_top else set()
            inner[:] = sorted(name for name in inner if name[0] != "." and name.lower() not in skipped)
            for name in inner:
                self._refuse_outside(Path(folder, name))
            yield from (Path(folder, n) for n in sorted(names) if n.lower().endswith(".wwu") and n[0] != ".")

    def _refuse_outside(self, path: Path) -> None:
        if not self.is_inside(path):
            raise AkError(f"{path} is a link that leads outside the project; put a copy in its place")

    def _read(self, path: Path) -> Element:
        self._refuse_outside(path)
        if not path.is_file():
            raise AkError(f"{path} is not a file; remove it, or restore it from version control")
        file = path.relative_to(self.folder).as_posix()
        if any(unicodedata.category(char) in ("Cc", "Cs") for char in file):
            raise AkError(f"the name {file!r} in {self.folder} is not plain UTF-8 text; rename the file")
        root = read_markup(path, file)
        if root.tag != "WwiseDocument":
            raise AkError(f"{path} is XML, but not a document of Wwise's; move it out of the project")
        return root

    def _units_in(self, path: Path) -> list[Element]:
        tops = self._read(path).all("*/*")
        if stray := next((top for top in tops if top.tag != "WorkUnit" and is_object(top)), None):
            raise AkError(
                f"{self.place(stray)}: this {stray.tag} is in no WorkUnit, as in Wwise long before 2015; "
                "open and save the project in a later Wwise"
            )
        return [top for top in tops if top.tag == "WorkUnit"]

    def _declare(self, top: Element) -> Item:
        owners: dict[Element | None, Item | None] = {top.parent: None}
        for element in top.walk():
            owner = owners[element] = owners[element.parent]
            if element is top or (is_object(element) and not _is_stub(element)):
                item = owners[element] = self._declared[element] = Item(self, element, owner)
                self._by_guid.setdefault(item.guid, item)
            elif guid := _guid(element):
                self._pointers.setdefault(guid, []).append(element)
        return self._declared[top]

    def _nest(self) -> None:
        for unit in self.units:
            stub = next(filter(_is_stub, self._pointers.get(unit.guid, ())), None)
            if stub and self.declared_at(stub) is unit:
                owner = self.owner_of(stub)
                if unit is not owner and unit not in owner.ancestors():
                    unit.parent = owner
        for item in self._declared.values():
            if any(depth == MAX_OBJECT_DEPTH for depth, _ in enumerate(item.ancestors())):
                raise AkError(
                    f"{self.place(item.element)}: objects are nested more than {MAX_OBJECT_DEPTH} deep; "
                    "flatten the hierarchy in Wwise"
                )


def has_own_file(item: Item) -> bool:
    """A work unit inside a bus or a container has none, as only braces can pass properties on."""
    return item.kind == "WorkUnit" and all(above.kind in FOLDERS for above in item.ancestors())


def _guid(element: Element) -> str:
    return element.get("ID").upper()


def _is_stub(element: Element) -> bool:
    return element.tag == "WorkUnit" and element.get("PersistMode") == "Reference"


def _project_file(path: Path) -> Path:
    if path.is_dir():
        found = sorted(each for each in path.iterdir() if each.suffix.lower() == ".wproj")
        if len(found) != 1:
            raise AkError(f"{path} holds {len(found) or 'no'} .wproj files; name the project's own")
        return found[0]
    if not path.exists():
        raise AkError(f"{path} does not exist; name a Wwise project's .wproj file")
    if path.suffix.lower() != ".wproj":
        raise AkError(f"{path} is no Wwise project; name its .wproj file (Wwise's banks cannot be imported)")
    return path


def _choose_platform(settings: Element, wanted: str | None, path: Path) -> str:
    names = [platform.get("Name") for platform in settings.all("Platforms/Platform")]
    spellings = {name.lower(): name for name in names}
    if wanted is None:
        return spellings.get("windows", names[0] if names else "Windows")
    if wanted.lower() not in spellings:
        raise AkError(f"{path} has no platform named {wanted!r}; use one of: {', '.join(names) or 'none'}")
    return spellings[wanted.lower()]
