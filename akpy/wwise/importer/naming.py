"""The name that each object has in the `.ak` files."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

from akpy.dsl.names import MAX_NAME_LENGTH
from akpy.model.ids import get_id
from akpy.wwise.importer import kinds
from akpy.wwise.importer.items import Item, is_listed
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


class Names:
    """Wwise's names need differ only among siblings, and akpy's within a whole name space."""

    def __init__(self, report: Report, first: Iterable[Item]) -> None:
        """`first` get their names now, in their order. Others get theirs when they are first asked for."""
        self._report = report
        self._given: dict[Item, str] = {}
        self._taken: dict[str, set[int]] = defaultdict(set)
        for space, words in _RESERVED.items():
            self._taken[space].update(map(get_id, words))
        for item in first:
            self.of(item)

    def of(self, item: Item) -> str:
        if item not in self._given:
            space = space_of(item)
            holder = item.holder
            own = item.name or (f"{holder.name}_{item.kind}" if holder else item.kind)
            with_holder = (
                [f"{holder.name}_{own}"] if holder and item.name and holder.name not in ("", own) else []
            )
            if item.kind in _PRIVATE and not is_listed(item):
                owner = next((above.name for above in item.ancestors() if above.name), "")
                own, with_holder = f"{owner}_{_PRIVATE[item.kind]}", []
            name = self._given[item] = self.fresh(space, own, *with_holder)
            is_known = space in _KNOWN_TO_THE_GAME or item.kind in kinds.VALUES
            if name != item.name and is_known and item.kind not in kinds.MODULATORS:
                self._report.approximate(item, f"it is named '{name}', as akpy cannot give it its own name")
        return self._given[item]

    def fresh(self, space: str, *wishes: str) -> str:
        """Take the first of `wishes` that is free, or else the first with a number."""
        clean = [cleaned(wish) for wish in wishes]
        numbered = (f"{clean[0]}_{n}" for n in count(2))
        taken = self._taken[space]
        name = next((n for n in clean if get_id(n) not in taken), None) or next(
            n for n in numbered if get_id(n) not in taken
        )
        taken.add(get_id(name))
        return name

    def is_taken(self, space: str, name: str) -> bool:
        return get_id(name) in self._taken[space]


def space_of(item: Item) -> str:
    group = item.holder if item.kind in kinds.VALUES else None
    return group.guid if group else kinds.SPACES.get(item.kind, "object")


def cleaned(name: str) -> str:
    """Leave room for a number."""
    kept = "".join(char if char.isprintable() and char != "`" else "_" for char in name)
    return kept[: MAX_NAME_LENGTH - 8] if kept.strip() else "unnamed"
