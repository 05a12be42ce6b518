"""What the boy does on this level alone: he wades, and he pushes, climbs and hides behind the crate."""

import playdead

from ..body import SPEEDS, Body, Controls
from ..journal import Journal
from .crate import Crate
from .level import WOODS, YARD, floor_at, zone_at

_REACH = 0.5


class Boy(Body):
    def __init__(self, character: playdead.Character, crate: Crate, journal: Journal) -> None:
        self._crate = crate
        super().__init__(character, journal, (WOODS.start, YARD.end))

    @property
    def is_quiet(self) -> bool:
        return self.animation in ("idle", "sneak", "hide")

    @property
    def is_in_cover(self) -> bool:
        return self.animation in ("hide", "sneak") and 0 < self._crate.gap_from(self.x, 1) < 1.0

    def _advance(self, controls: Controls, dt: float) -> str:
        if 0 < self._crate.gap_from(self.x, self.facing) < _REACH and not controls.crouch:
            return self._push(dt)
        self._go("wade" if zone_at(self.x).depth else controls.pace, controls.pace == "sneak", dt)
        return "none"

    def _push(self, dt: float) -> str:
        if not self._crate.can_move(self.facing):
            self._rest(False, dt)
            return "passive"
        self._play("push")
        self._speed = self.facing * SPEEDS["push"]
        self._crate.x += self._speed * dt
        # If he has come too near, he backs off to arm's length.
        slack = 0.9 * _REACH - self._crate.gap_from(self.x, self.facing)
        self.x -= self.facing * min(max(slack, 0.0), dt)
        return "active"

    def _support_at(self, x: float) -> float:
        top = self._crate.height_at(x)
        return floor_at(x) if top is None else top

    def _touch_ground(self) -> None:
        zone = zone_at(self.x)
        self.character.surface = zone.surface
        self.character.layer = "air" if self.is_airborne else "water" if zone.depth else "ground"
