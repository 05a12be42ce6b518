"""Wetness: how much water a character carries."""

import akpy
from playdead.checks import frame_time
from playdead.library import Part

#: While drying, the parameter is sent once for each such step, and not in every frame.
_STEP = 0.02


class Wetness(Part):
    """Rises at once to what the water or the surface brings, and falls at a steady rate."""

    def __init__(self, game_object: akpy.GameObject, character: str) -> None:
        super().__init__(game_object, character)
        self._drying = self._role.data.drying
        self._surface: str | None = None
        self._in_water = False
        self._floor = 0.0
        self._find_floor()
        self._value = self._sent = self._floor
        self._send()

    @property
    def value(self) -> float:
        """From 0, dry, to 1."""
        return self._value

    @property
    def in_water(self) -> bool:
        return self._in_water

    @in_water.setter
    def in_water(self, in_water: bool) -> None:
        self._follow()
        self._in_water = in_water
        self._soak()

    @property
    def surface(self) -> str | None:
        return self._surface

    @surface.setter
    def surface(self, surface: str) -> None:
        self._follow()
        self._surface, _ = self._role.surfaces[surface]
        self._soak()

    def update(self, dt: float) -> None:
        self._follow()
        self._pass(frame_time(dt))

    def play_layer(self) -> None:
        """Post the wet layer, unless the character is dry."""
        self._follow()
        if self._value and self._drying.event:
            self._attempt(self._game_object.post_event, self._drying.event)

    def reset(self) -> None:
        """Dry off at once, as far as the place allows."""
        self._follow()
        self._value = self._floor
        self._send()

    def _pass(self, seconds: float) -> None:
        if self._value > self._floor:
            self._value -= seconds / self._drying.seconds
            if self._value <= self._floor:
                self._value = self._floor
                self._send()
            elif self._sent - self._value >= _STEP:
                self._send()

    def _revise(self) -> None:
        super()._revise()
        old, self._drying = self._drying.parameter, self._role.data.drying
        if old and old != self._drying.parameter and self._game_object.has_rtpc(old):
            self._attempt(self._game_object.reset_rtpc, old)
        self._find_floor()
        self._value = max(self._value, self._floor)
        self._send()

    def _find_floor(self) -> None:
        level = 0.0
        if surface := self._surface or next(iter(self._role.data.surfaces), None):
            self._surface, level = self._role.surfaces[surface]
        self._floor = 1.0 if self._in_water else level

    def _soak(self) -> None:
        self._find_floor()
        if self._floor > self._value:
            self.reset()

    def _send(self) -> None:
        self._sent = self._value
        if self._drying.parameter:
            low, high = self._drying.span
            self._attempt(
                self._game_object.set_rtpc, self._drying.parameter, low + (high - low) * self._value
            )
