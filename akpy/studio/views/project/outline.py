"""The tree of all that a project declares."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from akpy.dsl.kinds import buses, effects, modulators, objects
from akpy.dsl.paths import natural_order
from akpy.model import music
from akpy.model import objects as model
from akpy.model.events import Play
from akpy.model.graphs import Graph
from akpy.model.objects import AudioObject, Sound, children_of, is_named
from akpy.model.project import MASTER_BUS
from akpy.studio.core import Json
from akpy.studio.workspace import Snapshot

_SECTIONS = {
    "Events": ("event",),
    "Objects": (),
    "Music": ("segment", "playlist", "music_switch"),
    "Graphs": ("graph",),
    "Buses": buses.WORDS,
    "Game syncs": ("parameter", "switch_group", "state_group", "trigger"),
    "Modulators": tuple(modulators.WORDS),
    "Attenuations": ("attenuation", "obstruction", "occlusion"),
    "Effects": tuple(effects.WORDS),
    "Banks": ("bank", "languages"),
    "Extensions": (),
    "Files": ("file",),
}
_SECTION_OF = {kind: section for section, kinds in _SECTIONS.items() for kind in kinds}

#: The kinds that share their names with others.
_SPACES = {
    **dict.fromkeys(objects.READERS, "object"),
    **dict.fromkeys(buses.WORDS, "bus"),
    **dict.fromkeys(effects.WORDS, "effect"),
    **dict.fromkeys(modulators.WORDS, "parameter"),
}

_KINDS: dict[type, str] = {
    model.Silence: "silence",
    model.Group: "group",
    model.RandomContainer: "random",
    model.SequenceContainer: "sequence",
    model.SwitchContainer: "switch",
    model.BlendContainer: "blend",
    music.Segment: "segment",
    music.Playlist: "playlist",
    music.MusicSwitch: "music_switch",
    music.MusicTrack: "track",
    Graph: "graph",
}


class Node(NamedTuple):
    space: str
    name: str  # of an object, its key
    kind: str
    label: str
    parent: str  # an id
    #: The file, line and column that declare it. The master bus and the main bank need none.
    place: tuple[str, int, int] | None = None

    @property
    def id(self) -> str:
        return f"{self.space}:{self.name}"

    def shown(self) -> Json:
        is_playable = self.space in ("event", "object") and self.kind not in ("group", "track")
        return {
            "id": self.id,
            "space": self.space,
            "name": self.name,
            "kind": self.kind,
            "label": self.label,
            "isPlayable": is_playable,
        }


class Outline:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.objects = snapshot, snapshot.project.objects
        self.nodes: dict[str, Node] = {}
        for node in (*self._objects(), *self._others()):
            self.nodes.setdefault(node.id, node)

    def rows(self) -> list[Json]:
        """Return the sections and the nodes, each followed by what is in it."""
        inside = defaultdict(list)
        for node in self.nodes.values():
            is_known = node.parent in self.nodes or node.parent in _SECTIONS
            inside[node.parent if is_known else _SECTION_OF.get(node.kind, "Objects")].append(node)

        def under(parent: str, depth: int) -> Iterator[Json]:
            for node in sorted(inside.pop(parent, ()), key=self._order_in(parent)):
                yield node.shown() | {"depth": depth}
                if node.id in inside:
                    yield from under(node.id, depth + 1)

        rows = []
        for section in filter(inside.__contains__, _SECTIONS):
            rows += [{"id": section, "kind": "section", "label": section, "depth": 0}, *under(section, 1)]
        return rows

    @cached_property
    def users(self) -> dict[str, list[str]]:
        """For each object, the ids of the containers and the events that play it directly."""
        users = defaultdict(list)
        for key, definition in self.objects.items():
            for child in children_of(definition):
                users[child].append(f"object:{key}")
        for event in self.snapshot.project.events.values():
            for action in event.actions:
                if isinstance(action, Play):
                    users[action.target].append(f"event:{event.name}")
        return dict(users)

    @cached_property
    def origins(self) -> set[tuple[str, int, int] | None]:
        return {node.place for node in self.nodes.values()}

    def _order_in(self, parent: str) -> Callable[[Node], Any]:
        """A container's children stand as it lists them, and all else by name."""
        definition = self.objects.get(parent.removeprefix("object:")) if parent in self.nodes else None
        seats = {key: seat for seat, key in enumerate(children_of(definition))} if definition else {}
        return lambda node: (
            (seats[node.name],) if node.name in seats else (len(seats), natural_order(node.label))
        )

    def _objects(self) -> Iterator[Node]:
        places, root = self.snapshot.loaded.places, self.snapshot.root
        paths = {str(root / path): path for path in self.snapshot.documents}
        for key, definition in self.objects.items():
            kind, place = _kind_of(definition), places.get(key)
            parent = f"object:{definition.parent}" if definition.parent else _SECTION_OF.get(kind, "Objects")
            where = (paths[place.path], place.line, place.column) if place else None
            yield Node("object", key, kind, _label_of(definition, kind), parent, where)

    def _others(self) -> Iterator[Node]:
        """These come from the text, so they include an object that an error has kept out of the project."""
        for kind, name, path, line, column, bus in self.snapshot.declarations:
            space = _SPACES.get(kind, kind)
            parent = _SECTION_OF.get(kind, "Objects" if space == "object" else "Extensions")
            if space == "bus" and name.lower() != MASTER_BUS:
                parent = f"bus:{bus or MASTER_BUS}"
            yield Node(space, name, kind, name, parent, (path, line, column))
        init = self.snapshot.project.init
        yield Node("bus", init.buses[0].name, "bus", init.buses[0].name, "Buses")
        yield from (Node("bank", bank.name, "bank", bank.name, "Banks") for bank in init.banks)
        yield from (
            Node("file", path, "file", path, "Files", (path, 1, 1)) for path in self.snapshot.documents
        )


def _kind_of(definition: AudioObject) -> str:
    if isinstance(definition, Sound):
        return "tone" if definition.tone else "sound" if definition.file else "external"
    return _KINDS[type(definition)]


def _label_of(definition: AudioObject, kind: str) -> str:
    if is_named(definition.key):
        return definition.key
    return definition.file.rpartition("/")[2] if isinstance(definition, Sound) and kind == "sound" else kind
