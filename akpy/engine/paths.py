"""A loaded bank, and the paths through its containers along which objects are reached."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from akpy.bank.contents import played_by, reached_from
from akpy.bank.residence import loops
from akpy.engine.clips import Clip
from akpy.engine.differences import rearranged
from akpy.engine.picking import mix
from akpy.engine.properties import Node, Recipe
from akpy.engine.scopes import Scope
from akpy.engine.syncs import Reads, Syncs
from akpy.mixer.levels import Level
from akpy.model.events import Target, TargetKind
from akpy.model.graphs import Graph
from akpy.model.ids import get_id
from akpy.model.media import Media, media_key
from akpy.model.mixing import Limit
from akpy.model.music import Music, MusicObject, MusicSwitch, MusicTrack, Playlist
from akpy.model.objects import (
    AudioObject,
    BlendContainer,
    Group,
    Layer,
    RandomContainer,
    SequenceContainer,
    Silence,
    Sound,
    SwitchContainer,
    children_of,
)
from akpy.model.project import MASTER_BUS, Bank
from akpy.model.properties import Properties, highest_pitch

if TYPE_CHECKING:
    from akpy.graph.program import Program

_INHERITED = (
    *("attenuation", "sends", "game_sends", "effects"),
    *("priority", "distance_priority", "when_inaudible", "comeback"),
)
_NO_PROPERTIES = Properties()


def _inputs_of(definition: AudioObject) -> set[str]:
    all_properties = (
        definition.properties,
        definition.dry_properties,
        *(send.properties for send in definition.sends or ()),
        *(layer.properties for layer in getattr(definition, "layers", ())),
    )
    knobs = (knob for effect in definition.effects or () for knob in effect.knobs)
    names = {curve.parameter for properties in all_properties for curve in properties.curves}
    return names | {knob.parameter for knob in knobs if knob.parameter}


class Path:
    """An object, under the containers that led to it. All that it inherits is worked out once."""

    def __init__(
        self, definition: AudioObject, recipe: Recipe, clip: Clip | None, parent: Path | None
    ) -> None:
        #: Cleared when the bank is unloaded, as a node in a scope keeps this path's media in memory.
        self.shares_nodes = True
        #: Whether a reload has removed it, or made something else of it.
        self.is_stale = False
        self.define(definition, recipe, clip, parent)

    def define(self, definition: AudioObject, recipe: Recipe, clip: Clip | None, parent: Path | None) -> None:
        self.definition = definition
        self.clip = clip
        self.parent = parent
        self.salt = mix(0, get_id(definition.key))
        self.depth: int = parent.depth + 1 if parent else 0
        self.keys: frozenset[str] = (parent.keys if parent else frozenset()) | {definition.key}
        self.line: tuple[str, ...] = (*(parent.line if parent else ()), definition.key)
        self.bus: str = definition.bus or (parent.bus if parent else MASTER_BUS)
        above = parent.highest_pitch if parent else 0.0
        self.highest_pitch: float = highest_pitch(definition.properties) + above
        self.fastest = 2 ** max(-10.0, min(self.highest_pitch / 12, 10.0))
        self.plays_on_own_track = isinstance(definition, BlendContainer | Silence | Music | Graph) or (
            isinstance(definition, SwitchContainer) and definition.continuous
        )
        self.is_music: bool = isinstance(definition, MusicObject) or bool(parent and parent.is_music)
        self.has_delay = definition.initial_delay.high > 0
        self.inherits_delay: bool = bool(parent and (parent.has_delay or parent.inherits_delay))
        #: The random ranges of the whole path: depth of the owner, salt, level, low and high.
        self.ranges: list[tuple[int, int, Level, float, float]] = [
            *(parent.ranges if parent else ()),
            *((self.depth, mix(self.salt, level), level, low, high) for level, low, high in recipe.ranges),
        ]
        self.target = Target(TargetKind.OBJECT, definition.key)
        #: For each of `_INHERITED`, what the nearest object that has it says.
        self.inherited: dict[str, Any] = dict(parent.inherited) if parent else {}
        self.inherited |= {name: own for name in _INHERITED if (own := getattr(definition, name)) is not None}
        self.effects_owner: Target = (
            parent.effects_owner if parent and definition.effects is None else self.target
        )
        #: What the whole path says of the volume of the dry path, outermost first.
        self.dry_properties: tuple[Properties, ...] = parent.dry_properties if parent else ()
        if definition.dry_properties != _NO_PROPERTIES:
            self.dry_properties += (definition.dry_properties,)
        #: Nearest first.
        self.limits: list[tuple[Target, Limit]] = [
            *([(self.target, definition.limit)] if definition.limit else ()),
            *(parent.limits if parent and not definition.ignores_parent_limits else ()),
        ]
        #: The parameters and modulators that feed the curves of the whole path.
        self.inputs: frozenset[str] = (parent.inputs if parent else frozenset()) | _inputs_of(definition)
        self._recipe = recipe

    def node_in(self, syncs: Syncs, scope: Scope) -> Node:
        node = scope.nodes.get(self)
        if node is None:
            parent = self.parent.node_in(syncs, scope) if self.parent else None
            node = self._recipe.make_node(syncs, scope, parent, self.target)
            if self.shares_nodes:
                scope.nodes[self] = node
        return node


class LoadedBank:
    """Makes paths and clips when they are first played, so that loading costs no more than reading."""

    def __init__(self, bank: Bank, paged_clips: Mapping[str, Clip], sample_rate: int, channels: int) -> None:
        self.bank = bank
        #: Counts an engine's loads of banks, from 1.
        self.load = 0
        self.paged_clips = paged_clips
        self._paths: dict[tuple[Path | None, str], Path] = {}
        self._format = sample_rate, channels
        self._parts: dict[str, tuple[Recipe, Clip | None]] = {}
        self._declared: dict[str, Path] = {}
        self._loops: dict[str, bool] = {}
        self._shares_nodes = True
        self._choices: dict[tuple[Path, tuple[str, ...]], tuple[Path | None, Reads]] = {}
        self._private: dict[str, bool] = {}
        self.events = {event.name: event for event in bank.events}
        #: The objects of which the last reload changed more than what passes down the hierarchy.
        self.rearranged: set[str] = set()
        #: For graphs: by key, their programs and the sounds that they loop; by event, those that it plays.
        self.programs: dict[str, Program] = {}
        self.looped_clips: dict[str, Clip] = {}
        self.event_graphs: dict[str, list[Graph]] = {}

    def path_to(self, key: str) -> Path:
        """Return the path of an object that is played by name: that of its declaration."""
        path = self._declared.get(key)
        if path is None:
            parent = self.bank.objects[key].parent
            path = self._declared[key] = self.child_of(None if parent is None else self.path_to(parent), key)
        return path

    def layer_of(self, blend: Path, index: int, layer: Layer) -> Path:
        """Return the path of a blend's child, under a group that holds the curves of its track."""
        group = _group_of(blend.definition.key, index, layer)
        return self.child_of(self.child_of(blend, group.key, group), layer.child)

    def chosen(self, switch: Path, values: tuple[str, ...]) -> tuple[Path | None, Reads]:
        """Return what a switch container plays when its groups have `values`, and those by group."""
        try:
            return self._choices[switch, values]
        except KeyError:
            assert isinstance(switch.definition, SwitchContainer | MusicSwitch)
            key = switch.definition.choose(values)
            reads = dict(zip(switch.definition.groups, values, strict=True))
            self._choices[switch, values] = None if key is None else self.child_of(switch, key), reads
            return self._choices[switch, values]

    def needs_own_scope(self, key: str, private_inputs: Container[str]) -> bool:
        """Say whether a play of the object may use music, graphs, `private_inputs` or effects with curves."""
        if key not in self._private:
            keys = reached_from([key], self.bank.objects) | self.path_to(key).keys
            definitions = [self.bank.objects[each] for each in keys]
            self._private[key] = any(
                isinstance(definition, Music | Graph)
                or any(name in private_inputs for name in _inputs_of(definition))
                or any(knob.parameter for effect in definition.effects or () for knob in effect.knobs)
                for definition in definitions
            )
        return self._private[key]

    def child_of(self, parent: Path | None, key: str, made_up: AudioObject | None = None) -> Path:
        path = self._paths.get((parent, key))
        if path is None:
            definition = made_up or self.bank.objects[key]
            path = self._paths[parent, key] = Path(definition, *self._parts_of(definition), parent)
            path.shares_nodes = self._shares_nodes
        return path

    def revise(self, new: LoadedBank) -> set[Path]:
        """Become `new`, in place, so that what plays keeps its paths. Return those with new random ranges."""
        old_paths, old_parts, lent = self._paths, self._parts, set(self._declared.values())
        self.rearranged = rearranged(self.bank, new.bank)
        self.bank, self.paged_clips, self.events = new.bank, new.paged_clips, new.events
        self.programs, self.looped_clips, self.event_graphs = new.programs, new.looped_clips, {}
        self._paths, self._parts, self._declared = {}, {}, {}
        self._loops, self._choices, self._private = {}, {}, {}
        for key, (_, clip) in old_parts.items():
            sound = self.bank.objects.get(key)
            media = isinstance(sound, Sound) and self.bank.media.get(media_key(sound.file, sound.storage))
            if clip and media and isinstance(sound, Sound) and clip.plays(sound, media):
                self._parts[key] = Recipe(sound.properties), clip

        redrawn = set()
        # A parent was made before its children.
        for (parent, key), path in old_paths.items():
            definition = self._definition_under(parent, key)
            if definition and path in lent and _is_lender(self.bank, parent, definition.parent):
                parent = None if definition.parent is None else self.path_to(definition.parent)
            if (
                not definition
                or _kind_of(definition) != _kind_of(path.definition)
                or (parent and parent.is_stale)
            ):
                path.is_stale = True
            else:
                ranges = path.ranges
                path.define(definition, *self._parts_of(definition), parent)
                self._paths[parent, key] = path
                redrawn |= {path} if path.ranges != ranges else set()
        return redrawn

    def playable_keys(self) -> set[str]:
        """Return all that the events can reach, which leaves out parents that only lend properties."""
        keys = reached_from(played_by(self.bank.events), self.bank.objects)
        return {key for key in keys if not isinstance(self.bank.objects[key], MusicTrack)}

    def forget_nodes(self, scopes: Iterable[Scope]) -> None:
        """Drop this bank's paths from `scopes`, and keep what still plays from putting them back."""
        self._shares_nodes = False
        for path in self._paths.values():
            path.shares_nodes = False
        for scope in scopes:
            for path in [path for path in scope.nodes if not path.shares_nodes]:
                del scope.nodes[path]

    def can_loop(self, key: str) -> bool:
        """Say whether the object, or anything under it, repeats or lives until it is stopped."""
        if key not in self._loops:
            definition = self.bank.objects.get(key)
            if definition is None:
                return False
            if isinstance(definition, Sound):
                repeats = loops(definition)
            elif isinstance(definition, SwitchContainer | BlendContainer):
                repeats = definition.continuous
            elif isinstance(definition, RandomContainer | SequenceContainer):
                repeats = definition.continuous is not None and definition.continuous.loop != 1
            elif isinstance(definition, Playlist):
                repeats = any(each.loop != 1 for each in definition.entries) or definition.loop != 1
            else:
                repeats = isinstance(definition, MusicSwitch | Graph)
            self._loops[key] = repeats or any(map(self.can_loop, children_of(definition)))
        return self._loops[key]

    def _parts_of(self, definition: AudioObject) -> tuple[Recipe, Clip | None]:
        if definition.key not in self._parts:
            self._parts[definition.key] = Recipe(definition.properties), self._clip_of(definition)
        return self._parts[definition.key]

    def _definition_under(self, parent: Path | None, key: str) -> AudioObject | None:
        if parent and isinstance(blend := parent.definition, BlendContainer):
            groups = (_group_of(blend.key, index, layer) for index, layer in enumerate(blend.layers))
            return next((group for group in groups if group.key == key), self.bank.objects.get(key))
        return self.bank.objects.get(key)

    def _clip_of(self, definition: AudioObject) -> Clip | None:
        if isinstance(definition, Sound) and definition.file:
            media = self.bank.media_of(definition)
            if isinstance(media, Media):
                return Clip(definition, media, *self._format)
        return self.paged_clips.get(definition.key)


def _group_of(blend: str, index: int, layer: Layer) -> Group:
    return Group(key=f"{blend}`{index}", properties=layer.properties)


def _kind_of(definition: AudioObject) -> tuple[type, bool, bool]:
    """What decides the kind of track that plays it."""
    return (
        type(definition),
        bool(getattr(definition, "continuous", None)),
        getattr(definition, "file", "") == "",
    )


def _is_lender(bank: Bank, old: Path | None, new: str | None) -> bool:
    """Say whether an object has only moved from one group to another, which changes what it inherits."""
    was_group = old is None or isinstance(old.definition, Group)
    return was_group and (new is None or isinstance(bank.objects[new], Group))
