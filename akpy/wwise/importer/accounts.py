"""Counts what came across, and reports whatever no converter took up."""

from collections import Counter
from collections.abc import Iterable, Iterator

from attrs import Factory, frozen

from akpy.wwise.importer import kinds
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import FOLDERS, Item, is_listed
from akpy.wwise.importer.markup import Element
from akpy.wwise.importer.text import Entry

_SETTINGS = {"Property", "Reference", "ObjectList"}
_LISTS = {"PropertyList", "ReferenceList", "ObjectLists", "ChildrenList"}

#: These are for Wwise's windows and its own bookkeeping.
_SILENT = {"Color", "OverrideColor", "Comment", "MediaIDList", "ConvertedFileIDList"}

_REASONS = {
    "MusicClipMidi": "akpy plays no MIDI",
    "MotionBus": "akpy has no motion output",
    "AcousticTexture": "akpy has no acoustic textures",
}


@frozen
class Counts:
    """Each is by Wwise's kind of object."""

    imported: Counter[str] = Factory(Counter)
    left_out: Counter[str] = Factory(Counter)
    #: These three are in neither of the first two.
    excluded: Counter[str] = Factory(Counter)
    third_party: Counter[str] = Factory(Counter)
    dangling: Counter[str] = Factory(Counter)

    @property
    def total(self) -> int:
        return self.imported.total() + self.left_out.total()

    @property
    def share(self) -> float:
        return self.imported.total() / self.total if self.total else 1.0


def settle(context: Context, entries: Iterable[Entry]) -> Counts:
    report, selection = context.report, context.selection
    written = {item for top in entries for entry in top.walk() for item in entry.origins} - report.lost
    counts = Counts()
    for item in filter(selection.is_authored, context.project.items):
        if not _is_counted(item):
            continue
        above = next(filter(_is_counted, item.ancestors()), None)
        if selection.is_excluded(item):
            counts.excluded[item.kind] += 1
            if not (above and selection.is_excluded(above)):
                report.leave_out(
                    item, f"the project excludes it from the platform {context.project.platform}"
                )
        elif item in written:
            (counts.dangling if item in report.dangling else counts.imported)[item.kind] += 1
            for element, what in _unread(item.element, context):
                report.leave_out_part(item, f"akpy has nothing for {what}", element)
        else:
            (counts.third_party if _is_third_party(item) else counts.left_out)[item.kind] += 1
            if item not in report.lost:
                report.leave_out(item, _reason(item, above is not None and above not in written))
    for stub in context.project.missing_units():
        reason = f"the file of the work unit '{stub.get('Name')}' is not in the project"
        report.leave_out_part(context.project.owner_of(stub), reason, stub)
    return counts


def _is_counted(item: Item) -> bool:
    """A kind that is new to the importer counts too, if it stands in the hierarchy."""
    if item.kind in kinds.VALUES:
        return is_listed(item)  # up to Wwise 2018, an object's offsets for a state are a `State` too
    return item.kind in kinds.COUNTED or (item.kind not in FOLDERS and is_listed(item) and not item.holder)


def _is_third_party(item: Item) -> bool:
    plugins = [item, *(child for child in item.children if child.kind == "SourcePlugin")]
    owners = [*plugins, *item.ancestors()]
    return any(each.element.get("CompanyID") not in ("", "0") for each in owners)


def _reason(item: Item, is_orphan: bool) -> str:
    if is_orphan:
        return "the object that it belongs to is left out"
    if item.kind == "RTPC":
        driven = next((each for each in _above(item.element) if each.tag == "Property"), None)
        return f"akpy has no curve for {driven.get('Name') if driven else item.text('PropertyName')} there"
    return _REASONS.get(item.kind, f"akpy has nothing for a {item.kind} there")


def _above(element: Element) -> Iterator[Element]:
    while element.parent:
        yield (element := element.parent)


def _unread(element: Element, context: Context) -> Iterator[tuple[Element, str]]:
    """Give the settings of an object and of its parts that were not read, each with its description."""
    for child in element.children:
        part = context.project.declared_at(child)
        if (part and (_is_counted(part) or part.kind in FOLDERS)) or child.tag in _SILENT:
            continue
        name = child.get("Name")
        if child.is_read or child.tag in _LISTS:
            yield from _unread(child, context)
        elif child.tag == "ModifierList":
            if any(each.flag("Enabled") for each in context.project.at(child, "ModifierInfo/Modifier")):
                yield child, f"a randomizer on {element.get('Name')}"
        elif name not in _SILENT and _says_something(child, context):
            yield child, name if child.tag in _SETTINGS else child.tag


def _says_something(element: Element, context: Context) -> bool:
    """An empty list does not, nor one of objects that are counted for themselves."""
    part = context.project.declared_at(element)
    if part and _is_counted(part):
        return False
    has_value = bool(element.text or element.get("Value")) or element.tag.endswith("Ref")
    return has_value or any(_says_something(child, context) for child in element.children)
