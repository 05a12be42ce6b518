"""An engine's playdead data, indexed once for all its characters, and kept up with its reloads."""

from weakref import WeakKeyDictionary

import akpy
from playdead import checks
from playdead.data import (
    VERSION,
    Animation,
    CharacterData,
    Column,
    Configuration,
    Data,
    Machine,
    Scene,
    World,
)
from playdead.names import Index
from playdead.reloading import Follower, say_once


class Role:
    """One character's data. The indexes keep what a reload has removed."""

    def __init__(self, data: CharacterData) -> None:
        self.animations = Index[Animation]("animation")
        self.columns = Index[tuple[Column, dict[str, str | None]]]("matrix key")
        #: Each with the wetness that it brings.
        self.surfaces = Index[tuple[str, float]]("surface")
        self.configurations = Index[Configuration]("configuration")
        self.machines = Index[Machine]("state machine")
        self.signals = Index[str]("signal")
        self.revise(data)

    def revise(self, data: CharacterData) -> None:
        self.data = data
        levels = dict(data.drying.surfaces)
        rules = (rule for machine in data.machines for state in machine.states for rule in state.transitions)
        self.animations.revise((each.name, each) for each in data.animations)
        self.columns.revise((each.key, (each, dict(each.cells))) for each in data.matrix)
        self.surfaces.revise((name, (name, levels.get(name, 0.0))) for name in data.surfaces)
        self.configurations.revise((each.name, each) for each in data.configurations)
        self.machines.revise((each.name, each) for each in data.machines)
        self.signals.revise((rule.signal, rule.signal) for rule in rules if rule.signal)


class Library:
    def __init__(self, data: Data, reloads: int) -> None:
        self.reloads = reloads
        self.roles = Index[Role]("character")
        self.worlds = Index[World]("world")
        self.scenes = Index[Scene]("scene")
        self.revise(data)

    def revise(self, data: Data) -> None:
        self.roles.revise([(each.name, self._role(each)) for each in data.characters])
        self.worlds.revise((world.name, world) for world in data.worlds)
        self.scenes.revise((scene.name, scene) for world in data.worlds for scene in world.scenes)

    def _role(self, data: CharacterData) -> Role:
        if role := self.roles.last_known(data.name):
            role.revise(data)
        return role or Role(data)


_libraries: WeakKeyDictionary[akpy.Engine, Library] = WeakKeyDictionary()


def library_of(engine: akpy.Engine) -> Library:
    library = _libraries.get(engine)
    if library is None:
        library = _libraries[engine] = Library(_read(engine), engine.reloads)
    elif library.reloads != engine.reloads:
        library.reloads = engine.reloads
        try:
            library.revise(_read(engine))
        except akpy.AkError as error:
            say_once(engine, f"playdead keeps its last good data: {error}")
    return library


def _read(engine: akpy.Engine) -> Data:
    return engine.extension_data("playdead").read(Data, VERSION)


class Part(Follower):
    """Something of a character's that goes by its data."""

    def __init__(self, game_object: akpy.GameObject, character: str) -> None:
        checks.game_object(game_object)
        super().__init__(game_object.engine)
        self._game_object = game_object
        self._role = library_of(self._engine).roles[character]

    def _revise(self) -> None:
        self._role = library_of(self._engine).roles[self._role.data.name]
