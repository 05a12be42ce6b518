"""What belongs to the whole game, to one game object, to one post, or to one sound."""

from __future__ import annotations

import weakref
from collections.abc import Iterator
from typing import TYPE_CHECKING

from akpy.engine.emitters import Emitter
from akpy.engine.values import Value
from akpy.mixer.levels import Level
from akpy.mixer.records import Track
from akpy.mixer.routes import Limit
from akpy.mixer.templates import Deck
from akpy.model.events import Target
from akpy.model.modulators import ModulatorScope
from akpy.model.syncs import GroupRef

if TYPE_CHECKING:
    from akpy.engine.instances import Instance
    from akpy.engine.paths import Path
    from akpy.engine.picking import History
    from akpy.engine.properties import Node


class Scope:
    """A post has a scope of its own only if something in it differs from its game object's."""

    #: For captures: the name of a game object, and the ID of a post.
    label, playing = "", 0

    def __init__(self, kind: ModulatorScope, parent: Scope | None, emitter: Emitter | None = None) -> None:
        self.kind, self.parent = kind, parent
        #: That of its game object, by which a capture knows it.
        self.number: int = parent.number if parent else 0
        is_own = parent is None or kind is ModulatorScope.OBJECT
        self.emitter: Emitter = emitter or (Emitter() if is_own or not parent else parent.emitter)
        self.switches: dict[str, str] = {} if is_own or not parent else parent.switches
        self.values: dict[str, Value] = {}  # of parameters and modulators
        self.nodes: dict[Path, Node] = {}
        #: The track by whose clock its modulators run.
        self.clock: Track | None = None

        # Only the game and game objects use these.
        self.instances: dict[int, Instance] = {}
        self.histories: dict[str, History] = {}
        self.decks: dict[str, Deck] = {}  # the histories of what graphs pick from
        #: For graphs: by a group and each of its values, 1 while the group has that, and else 0.
        self.tests: dict[GroupRef, dict[str, Value]] = {}
        self.limits: dict[Target, Limit] = {}
        self.last_posts: dict[str, int] = {}
        #: What set and mute actions have added to each target. A level of None is the mute.
        self.adjustments: dict[Target, dict[Level | None, Value]] = {}
        #: What bypass actions have said, by target and effect, and the cells that follow that.
        self.bypassed: dict[tuple[Target, str | None], bool] = {}
        self.bypass_cells: dict[tuple[Target, str, bool | None], Value] = {}

        self._children: weakref.WeakSet[Scope] | None = None
        if parent:
            parent._children = parent._children or weakref.WeakSet()
            parent._children.add(self)

    @property
    def child_count(self) -> int:
        return len(self._children or ())

    def first_person(self) -> Value:
        return self.values.setdefault("`first person", Value())

    def line(self) -> Iterator[Scope]:
        """Yield this scope, and then those above it."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def family(self) -> list[Scope]:
        """Return this scope and all below it."""
        return [self, *(scope for child in self._children or () for scope in child.family())]

    def nearest(self, kind: ModulatorScope) -> Scope:
        """Return the scope of that kind, or for a bus, which has no other, the game's."""
        return next(scope for scope in self.line() if scope.kind is kind or not scope.parent)
