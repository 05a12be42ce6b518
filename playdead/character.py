"""A character: all the systems, tied together on one game object."""

from collections.abc import Callable, Sequence

import akpy
from playdead.checks import frame_time
from playdead.direction.director import Direction, VoiceDirector
from playdead.foley.animation import AnimationEventInfo, AnimationEvents
from playdead.foley.matrix import Matrix
from playdead.foley.wetness import Wetness
from playdead.library import Part, library_of
from playdead.reloading import say_once
from playdead.voice import Breath, VoiceSequencer


class Character(Part):
    """The `character` of the project that is called `name`. It starts to breathe at `spawn()`."""

    def __init__(
        self,
        game_object: akpy.GameObject,
        name: str,
        *,
        on_event: Callable[[AnimationEventInfo], object] | None = None,
        on_breath: Callable[[Breath], object] | None = None,
        on_direction: Callable[[Direction], object] | None = None,
    ) -> None:
        super().__init__(game_object, name)
        self._on_breath, self._on_direction = on_breath, on_direction
        self._voice: VoiceSequencer | None = None
        self._director: VoiceDirector | None = None
        self._scene: str | None = None
        self._find_voice()
        self.game_object = game_object
        self.matrix = Matrix(game_object, name)
        self.wetness = Wetness(game_object, name)
        self.animation = AnimationEvents(
            game_object, name, matrix=self.matrix, wetness=self.wetness, voice=self._voice, on_event=on_event
        )
        self._is_alive = False

    @property
    def voice(self) -> VoiceSequencer:
        self._follow()
        if self._voice is None:
            raise self._no_voice()
        return self._voice

    @property
    def director(self) -> VoiceDirector:
        self._follow()
        if self._director is None:
            raise self._no_voice()
        return self._director

    @property
    def is_alive(self) -> bool:
        return self._is_alive

    @property
    def layer(self) -> str:
        """Ground, water or air. It filters the animation events, and water soaks."""
        return self.animation.layer

    @layer.setter
    def layer(self, layer: str) -> None:
        self.animation.layer = layer
        self.wetness.in_water = self.animation.layer == "water"

    @property
    def surface(self) -> str | None:
        """What is underfoot. It sets the switch, and a wet one soaks."""
        return self.wetness.surface

    @surface.setter
    def surface(self, surface: str) -> None:
        if surface != self.wetness.surface:
            self.wetness.surface = surface
            self._send_surface()

    def set_position(self, position: Sequence[float], *, teleport: bool = False) -> None:
        """Move the game object, and while alive pass through the trigger boxes."""
        self.game_object.set_position(position)
        if self._is_alive and self._director:
            self._director.set_position(position, teleport=teleport)

    def update(self, dt: float) -> None:
        """Call once in each frame, before `engine.update()`."""
        self._follow()
        seconds = frame_time(dt)
        self.wetness._pass(seconds)
        self.animation._pass(seconds)
        if self._voice and self._director:
            self._director._pass(seconds)
            self._voice.update(dt)

    def spawn(self, position: Sequence[float] | None = None, *, scene: str | None = None) -> None:
        """Start a new life: rested, dry, on the ground, with no animation and no previous key."""
        # First, so that a wrong argument leaves the old life as it is.
        scene = None if scene is None else library_of(self._engine).scenes[scene].name
        if position is not None:
            self.game_object.set_position(position)
        self.die()
        self.animation.stop()
        self._follow()
        self.matrix.reset()
        self.layer = "ground"
        if surfaces := self._role.data.surfaces:
            self.surface = surfaces[0]
        self.wetness.reset()
        self._is_alive, self._scene = True, scene
        if self._voice and self._director:
            self._director.scene = scene
            self._voice.reset()
            self._director.reset()
            if position is not None:
                self._director.set_position(position, teleport=True)
        if self._voice:
            self._voice.start()

    def die(self) -> None:
        """Stop breathing, and stop triggering boxes. Animation events go on, for the fall."""
        self._is_alive = False
        if self._voice:
            self._voice.stop()

    def _revise(self) -> None:
        super()._revise()
        data = self._role.data
        self.wetness._follow()
        self._send_surface()
        self.animation._follow()
        if self._director:
            self._director._follow()
            if not data.voice:
                say_once(self._engine, f"a reload has removed the voice of {data.name!r}; it keeps its last")
            return
        self._find_voice()
        self.animation._voice = self._voice
        if self._is_alive and self._voice:
            self.director.scene = self._scene
            self._voice.start()

    def _find_voice(self) -> None:
        game_object, name = self._game_object, self._role.data.name
        if event := self._role.data.voice:
            self._voice = voice = VoiceSequencer(game_object, event, on_breath=self._on_breath)
            self._director = VoiceDirector(game_object, name, voice=voice, on_direction=self._on_direction)

    def _send_surface(self) -> None:
        group, surface = self._role.data.surface_group, self.wetness.surface
        if group and surface and surface in self.game_object.switch_values(group):
            self._attempt(self.game_object.set_switch, group, surface)

    def _no_voice(self) -> akpy.AkError:
        return akpy.AkError(
            f"the character {self._role.data.name!r} has no voice; give it 'voice = an_event'"
        )
