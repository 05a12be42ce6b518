"""The scene change: sound carries on through a load, and then everything changes on one sample."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import akpy
from playdead.character import Character
from playdead.data import Scene
from playdead.library import library_of
from playdead.names import Index
from playdead.reloading import Follower


class SceneChange(Follower):
    """Takes a `world` from one savepoint to the next. `character` dies and respawns with it."""

    def __init__(self, engine: akpy.Engine, world: str, *, character: Character | None = None) -> None:
        if not isinstance(engine, akpy.Engine):
            raise akpy.AkError(f"a scene change needs the akpy.Engine, not {engine!r}")
        if not isinstance(character, Character | None):
            raise akpy.AkError(f"character must be a playdead.Character, not {character!r}")
        super().__init__(engine)
        self._character = character
        self._savepoints = Index[tuple[str, Scene]]("savepoint")
        self._take_world(world)
        self._scene: Scene | None = None
        self._is_changing = False
        #: All events are posted on this, except the character's death.
        self.game_object = engine.game_object(self._world.name)

    @property
    def scene(self) -> str | None:
        """None before the first change, and after one whose load raised."""
        return self._scene.name if self._scene else None

    def death(self) -> None:
        """Post the death event, to be heard at once."""
        self._follow()
        if self._character:
            self._character.die()
        if self._world.death:
            self._attempt((self._character or self).game_object.post_event, self._world.death)
        self._commit()

    def prepare_spawn(self, savepoint: str) -> None:
        """Post `prepare_spawn_<savepoint>`, to be heard at once. Call this as the fade-out starts."""
        self._follow()
        self._post([f"prepare_spawn_{self._savepoints[savepoint][0]}"])
        self._commit()

    @contextmanager
    def spawn(self, savepoint: str, position: Sequence[float] | None = None) -> Iterator[None]:
        """Hold all commands while the body loads the level, and let them take effect together.

        If the body raises, the old scene still ends, and the new one does not start.
        """
        self._follow()
        savepoint, scene = self._savepoints[savepoint]
        if self._is_changing:
            raise akpy.AkError("a scene change is already under way; leave its `with` block first")
        events = *scene.start, *self._world.start, f"spawn_{savepoint}"
        borrowed = [event for event in events if event in scene.borrowed]
        self._check_loaded(borrowed)
        self._engine.pause_updates()
        self._is_changing = True
        try:
            self._end_scene()
            try:
                for bank in scene.banks:
                    self._attempt(self._engine.load_bank, bank)
                yield
                # Again, as the old scene or the body may have unloaded their bank.
                self._check_loaded(borrowed)
            except BaseException:
                self._unload(scene)
                raise
            self._scene = scene
            if self._character:
                self._character.spawn(position, scene=scene.name)
            self._post(events)
        finally:
            self._is_changing = False
            self._engine.resume_updates()

    def _revise(self) -> None:
        self._take_world(self._world.name)

    def _take_world(self, name: str) -> None:
        self._world = world = library_of(self._engine).worlds[name]
        self._savepoints.revise((name, (name, scene)) for scene in world.scenes for name in scene.savepoints)

    def _check_loaded(self, events: Iterable[str]) -> None:
        for event in events:
            self._attempt(self._look_up, event)

    def _look_up(self, event: str) -> None:
        if not self.game_object.has_event(event):
            # It fails, in the engine's own words and by its policy for errors.
            self.game_object.post_event(event)

    def _end_scene(self) -> None:
        scene, self._scene = self._scene, None
        if self._character:
            self._character.die()
        if scene:
            # A reload may have changed its events, but not the banks that it loaded.
            self._post(library_of(self._engine).scenes[scene.name].stop)
            self._unload(scene)

    def _post(self, events: Iterable[str]) -> None:
        for event in events:
            self._attempt(self.game_object.post_event, event)

    def _unload(self, scene: Scene) -> None:
        for bank in scene.banks:
            self._attempt(self._engine.unload_bank, bank)

    def _commit(self) -> None:
        """Unlike `update()`, this runs no callbacks in the middle of the game's frame."""
        self._engine.pause_updates()
        self._engine.resume_updates()
