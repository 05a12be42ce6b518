"""Which objects are the author's, and which of those are in the game."""

from pathlib import PurePosixPath

from akpy.wwise.importer import kinds
from akpy.wwise.importer.items import FOLDERS, Item
from akpy.wwise.importer.project import Project


class Selection:
    def __init__(self, project: Project) -> None:
        self._tops = {item: _top_of(item) for item in project.items}
        self._used = self._presets_in_use(project)
        self._excluded: set[Item] = set()
        for item in project.items:
            older = [each.text for each in item.element.all("ExcludedPlatformList/Platform")]
            if not item.flag("Inclusion", True) or project.platform in older:
                self._excluded.add(item)
            for element in (each for setting in item.of_other_platforms() for each in setting.walk()):
                element.is_read = True
                if private := project.declared_at(element):
                    self._excluded.add(private)

    def has(self, item: Item) -> bool:
        return self.is_authored(item) and not self.is_excluded(item)

    def is_authored(self, item: Item) -> bool:
        """The presets that ship with Wwise count only where the project uses them."""
        top = self._tops.get(item, item)
        return top.kind not in kinds.TOOLS and (top in self._used or not _is_preset(top))

    def is_excluded(self, item: Item) -> bool:
        """Say whether the author has left it out of the chosen platform."""
        return item in self._excluded or not self._excluded.isdisjoint(item.ancestors())

    def _presets_in_use(self, project: Project) -> set[Item]:
        needs: dict[Item, set[Item]] = {}
        for item, top in self._tops.items():
            if _is_preset(top):
                for referrer in project.referrers(item):
                    needs.setdefault(self._tops.get(referrer, referrer), set()).add(top)
        waiting = [
            top for top in needs if not _is_preset(top) and top.kind not in {"SoundBank", *kinds.TOOLS}
        ]
        used: set[Item] = set()
        while waiting:
            new = needs.get(waiting.pop(), set()) - used
            used |= new
            waiting += new
        return used


def _top_of(item: Item) -> Item:
    """Return the outermost object round `item` that is no folder."""
    return next((each for each in reversed([item, *item.ancestors()]) if each.kind not in FOLDERS), item)


def _is_preset(item: Item) -> bool:
    path = PurePosixPath(item.element.file)
    return path.name.startswith("Factory ") or path.parts[0] == "Presets"
