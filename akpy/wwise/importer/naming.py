"""The name that each object has in the `.ak` files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count

from akpy.dsl.names import MAX_NAME_LENGTH
from akpy.model.ids import get_id
from akpy.wwise.importer import kinds
from akpy.wwise.importer.items import Item, is_listed, named_above
from akpy.wwise.importer.report import Report

#: A name of the project would override these words of the language, or is taken.
_RESERVED = {
    "object": ("nothing", "all", "any", "none"),
    "bus": ("master", "all"),
    "attenuation": ("none",),
    "effect": ("none",),
    "bank": ("Init",),
}

#: A game calls these by name, so it matters if one cannot keep its own.
_KNOWN_TO_THE_GAME = {"event", "switch", "state", "trigger", "bank", "bus", "parameter"}

#: Wwise calls each private one "... (Custom)", so it is named after its owner and this word.
_PRIVATE = {
    "Attenuation": "attenuation",
    "ModulatorLfo": "lfo",
    "ModulatorEnvelope": "envelope",
    "ModulatorTime": "timer",
}

#: Music often has the name of its container, and then gets this word after it.
_WORDS = {"MusicSegment": "segment", "MusicPlaylistContainer": "playlist"}


class Names:
    """Wwise's names need differ only among siblings, and akpy's within a whole name space."""

    def __init__(self, report: Report, first: Iterable[Item]) -> None:
        """`first` get their names now, in their order. Others get theirs when they are first asked for."""
        self._report = report
        self._given: dict[Item, str] = {}
        self._taken: dict[str, set[int]] = defaultdict(set)
        self._numbers: dict[tuple[str, str], Iterator[int]] = defaultdict(lambda: count(2))
        for space, words in _RESERVED.items():
            self._taken[space].update(map(get_id, words))
        for item in first:
            self.of(item)

    def of(self, item: Item) -> str:
        if item not in self._given:
            space = space_of(item)
            name = self._given[item] = self.fresh(space, *_wishes(item))
            is_known = space in _KNOWN_TO_THE_GAME or item.kind in kinds.VALUES
            if name != item.name and is_known and item.kind not in kinds.MODULATORS:
                self._report.approximate(item, f"it is named '{name}', as akpy cannot give it its own name")
        return self._given[item]

    def fresh(self, space: str, *wishes: str) -> str:
        """Take the first of `wishes` that is free, or else the first with a number."""
        clean = [cleaned(wish) for wish in wishes]
        numbered = (f"{clean[0]}_{n}" for n in self._numbers[space, clean[0]])
        taken = self._taken[space]
        name = next(each for each in chain(clean, numbered) if get_id(each) not in taken)
        taken.add(get_id(name))
        return name

    def is_taken(self, space: str, name: str) -> bool:
        return get_id(name) in self._taken[space]


def _wishes(item: Item) -> list[str]:
    holder = item.holder
    if item.kind in _PRIVATE and not is_listed(item):
        owner = named_above(item)
        return [f"{owner.name if owner else ''}_{_PRIVATE[item.kind]}"]
    if not holder or not holder.name:
        return [item.name or item.kind]
    if not item.name:
        return [f"{holder.name}_{item.kind}"]
    if holder.name != item.name:
        return [item.name, f"{holder.name}_{item.name}"]
    return [item.name, *([f"{item.name}_{_WORDS[item.kind]}"] if item.kind in _WORDS else [])]


def space_of(item: Item) -> str:
    group = item.holder if item.kind in kinds.VALUES else None
    return group.guid if group else kinds.SPACES.get(item.kind, "object")


def cleaned(name: str) -> str:
    """Leave room for a number."""
    kept = "".join(char if char.isprintable() and char != "`" else "_" for char in name)
    return kept[: MAX_NAME_LENGTH - 8] if kept.strip() else "unnamed"
