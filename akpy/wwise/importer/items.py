"""A Wwise object, read the same way whichever version of Wwise wrote it."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from akpy.model.errors import AkError
from akpy.wwise.importer import kinds
from akpy.wwise.importer.markup import Element

if TYPE_CHECKING:
    from akpy.wwise.importer.project import Project

#: These only sort other objects, and pass nothing on to them.
FOLDERS = frozenset({"Folder", "WorkUnit"})

_SETTING_LISTS = ("PropertyList", "ReferenceList", "ObjectLists")
_LARGEST_NUMBER = 1e12
_RENAMED = {"PropertyContainer": "ActorMixer"}  # by Wwise 2025


def is_object(element: Element) -> bool:
    """An object is declared with a GUID. Other elements have one to point at an object."""
    pointers = ("Ref", "ActiveSource", "StartState", "EndState")
    holder = element.parent.tag if element.parent else ""
    is_pointer = element.tag.endswith(pointers) or holder in ("PluginData", "SetItemParam", "ElementList")
    return element.get("ID").startswith("{") and not is_pointer


def _kind_of(element: Element) -> str:
    """Wwise 2025 wraps each entry of a playlist, a path or a list of groups in a slot, of a plug-in."""
    if element.tag == "PluginInnerObject" and element.get("PluginName").endswith("Slot"):
        return element.get("PluginName")
    return _RENAMED.get(element.tag, element.tag)


class Item:
    """Each method that reads a property, reference or list also marks it as read."""

    def __init__(self, project: "Project", element: Element, parent: "Item | None") -> None:
        self.project = project
        self.element = element
        self.parent = parent
        self.kind = _kind_of(element)
        self.name = element.get("Name")
        self.guid = element.get("ID").upper()

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name!r}>"

    def ancestors(self) -> Iterator["Item"]:
        """From the parent up, folders too."""
        item = self.parent
        while item:
            yield item
            item = item.parent

    def holders(self) -> Iterator["Item"]:
        """From the nearest up, without folders."""
        return (item for item in self.ancestors() if item.kind not in FOLDERS)

    @property
    def holder(self) -> "Item | None":
        """The nearest object above that is no folder: the one that this inherits from."""
        return next(self.holders(), None)

    @cached_property
    def children(self) -> list["Item"]:
        """Folders and nested work units too."""
        found = (self.project.declared_at(element) for element in self.element.all("ChildrenList/*"))
        return [item for item in found if item and item.parent is self]

    @property
    def members(self) -> list["Item"]:
        """The children, with each folder replaced by what is in it."""
        return [
            member
            for child in self.children
            for member in (child.members if child.kind in FOLDERS else [child])
        ]

    @property
    def notes(self) -> str:
        return self.element.text_of("Comment")

    @property
    def schema(self) -> int:
        """The version of the format that its file states, or 0."""
        document = self.element
        while document.parent:
            document = document.parent
        stated = document.get("SchemaVersion")[:9]
        return int(stated) if stated.isdecimal() else 0

    def has(self, name: str) -> bool:
        """Say whether a property has a value. Wwise leaves out those that are at their default."""
        return self._value(name) is not None

    def text(self, name: str, default: str = "") -> str:
        value = self._value(name)
        return default if value is None else value

    def flag(self, name: str, default: bool = False) -> bool:
        value = self._value(name)
        return default if value is None else value.lower() in ("true", "1")

    def number(self, name: str, default: float = 0.0) -> float:
        value = self._value(name)
        return default if value is None else self.project.number(value, self._properties[name])

    def choice(self, name: str, default: int = 0) -> int:
        """Read a count, or one of a property's numbered values."""
        return round(self.number(name, default))

    def randomizer(self, name: str) -> tuple[float, float]:
        """Return the least and the most that is added to a property at each play."""
        element = self._property(name)
        found = element.first("ModifierList/ModifierInfo/Modifier") if element else None
        modifier = self.project.declared_at(found) if found else None
        if modifier is None:
            return 0.0, 0.0
        low, high = sorted((modifier.number("Min"), modifier.number("Max")))
        return (low, high) if modifier.flag("Enabled") else (0.0, 0.0)

    def spread(self, name: str, default: float = 0.0) -> tuple[float, float]:
        """Return the range of a property with its randomizer."""
        value, (low, high) = self.number(name, default), self.randomizer(name)
        return value + low, value + high

    def rtpcs(self, name: str) -> list["Item"]:
        """Return the RTPCs that drive a property."""
        element = self._properties.get(name)
        older = [self.project.declared_at(each) for each in element.all("RTPCList/RTPC")] if element else []
        newer = [rtpc for rtpc in self.listed("RTPC") if rtpc.text("PropertyName") == name]
        return [rtpc for rtpc in older if rtpc] + newer

    def reference(self, name: str) -> "Item | None":
        """Return the object of a named reference, be it shared or private. None too if it is gone."""
        element = self.pointer(name)
        return self.project.meant_by(element) if element else None

    def pointer(self, name: str) -> Element | None:
        """Return the element under a named reference: an `ObjectRef`, or a private object."""
        chosen = self.for_platform(self._named("ReferenceList", name))
        return _inside(chosen) if chosen else None

    def listed(self, name: str) -> list["Item"]:
        """Return the objects of a named `ObjectList`, which Wwise has had since 2021."""
        chosen = self.for_platform(self._named("ObjectLists", name))
        entries = chosen.all("*") if chosen else []
        inner = (_inside(entry) if entry.tag == "Reference" else entry for entry in entries)
        return [item for element in inner if element and (item := self.project.meant_by(element))]

    def of_other_platforms(self) -> Iterator[Element]:
        """Give the references and lists that hold only on platforms other than the chosen one."""
        for settings in (child for child in self.element.children if child.tag in _SETTING_LISTS):
            for name in {each.get("Name") for each in settings.children if each.get("Platform")}:
                rivals = [each for each in settings.children if each.get("Name") == name]
                yield from (each for each in rivals if each is not self.for_platform(rivals))

    def at(self, path: str) -> list["Item"]:
        """Return the objects that are declared, or pointed at, at a path such as `ClipList/MusicClip`."""
        return self.project.at(self.element, path)

    def skip(self, *names: str) -> None:
        """Keep properties, references, lists or tags out of the report, as they change no sound here."""
        for child in self.element.children:
            if child.tag in names:
                _mark_read(child)
            elif child.tag in _SETTING_LISTS:
                for element in child.children:
                    if element.get("Name") in names:
                        _mark_read(element)

    def skip_all(self) -> None:
        _mark_read(self.element)

    @cached_property
    def _properties(self) -> dict[str, Element]:
        lists = (child for child in self.element.children if child.tag == "PropertyList")
        return {element.get("Name"): element for each in lists for element in each.children}

    def _property(self, name: str) -> Element | None:
        if element := self._properties.get(name):
            element.is_read = True
        return element

    def _value(self, name: str) -> str | None:
        element = self._property(name)
        if element is None or "Value" in element.attributes:
            return element.get("Value") if element else None
        chosen = self.for_platform(element.all("ValueList/Value"))
        return chosen.text if chosen else None

    def _named(self, tag: str, name: str) -> list[Element]:
        lists = (child for child in self.element.children if child.tag == tag)
        found = [element for each in lists for element in each.children if element.get("Name") == name]
        for element in found:
            element.is_read = True
        return found

    def for_platform(self, elements: list[Element]) -> Element | None:
        """Of a setting that can differ by platform, take the chosen platform's, or else the linked one."""
        for platform in (self.project.platform, "", "Linked"):
            for element in elements:
                if element.get("Platform") == platform:
                    return element
        return None


def is_listed(item: Item) -> bool:
    """Say whether an object stands in the hierarchy, and is not private to another."""
    return item.element.parent is not None and item.element.parent.tag == "ChildrenList"


def named_above(part: Item) -> Item | None:
    """Return the nearest object above that has a name of its own in the hierarchy."""
    named = (each for each in part.holders() if each.name and each.kind in kinds.SPACES)
    return next(filter(is_listed, named), None)


def _inside(reference: Element) -> Element | None:
    inner = reference.first("*")
    return inner.first("*") if inner and inner.tag in ("Custom", "Local") else inner


def _mark_read(element: Element) -> None:
    for each in element.walk():
        each.is_read = True


def parse_number(text: str, place: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not abs(number) <= _LARGEST_NUMBER:
        raise AkError(f"{place}: {text[:40]!r} is not a number that Wwise writes; mend it")
    return number
