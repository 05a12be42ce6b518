"""How the boy moves. He tells `playdead.Character` what he does, and the project decides how that sounds."""

from typing import NamedTuple

import playdead

from .journal import Journal


class Controls(NamedTuple):
    """What the player, or the script, asks of him in one frame. `direction` is -1, 0 or 1."""

    direction: int = 0
    gait: str = "walk"
    jump: bool = False
    crouch: bool = False

    @property
    def pace(self) -> str:
        return "sneak" if self.crouch else self.gait


#: Metres a second, for each animation that carries him along.
SPEEDS = {"sneak": 0.6, "walk": 1.4, "jog": 2.8, "run": 4.0, "sprint": 5.0, "wade": 0.9, "push": 0.6}

_ACCELERATION, _GRAVITY, _JUMP_SPEED = 9.0, 15.0, 5.3
_HALF_WIDTH, _STEP_HEIGHT = 0.15, 0.25

#: The speeds of fall that make an impact of 0 and of 1.
_SOFTEST, _HARDEST = 4.0, 9.5


class Body:
    """He is on flat ground between `ends`. A level with more to it overrides the last three methods."""

    def __init__(self, character: playdead.Character, journal: Journal, ends: tuple[float, float]) -> None:
        self.character, self.ends = character, ends
        self._journal = journal
        self.reset(0.0)

    def reset(self, x: float) -> None:
        self.x, self.y, self.facing = x, self._support_at(x), 1
        self.is_airborne = False
        self._speed = self._rise = 0.0
        # For how long he cannot act, and for how long the animation should play on if he does not.
        self._stunned = self._settling = 0.0

    @property
    def animation(self) -> str:
        return self.character.animation.name or "idle"

    def update(self, controls: Controls, dt: float) -> None:
        self._stunned -= dt
        self._settling -= dt
        self.character.voice.engagement = self._act(controls, dt)
        self._move(dt)
        self._touch_ground()
        self.character.set_position((self.x, self.y))
        self.character.update(dt)

    def _act(self, controls: Controls, dt: float) -> str:
        """Choose the animation and the speed, and return how he is engaged."""
        if not self.character.is_alive:
            self._play("death")
            self._approach(0.0, dt)
        elif self.is_airborne:
            if controls.direction and self._speed * controls.direction < SPEEDS["walk"]:
                self._approach(controls.direction * SPEEDS["walk"], dt)
        elif self._stunned > 0:
            self._approach(0.0, dt)
        elif controls.jump:
            self._jump(controls.direction)
        elif controls.direction:
            self.facing = controls.direction
            return self._advance(controls, dt)
        else:
            self._rest(controls.crouch, dt)
        return "none"

    def _go(self, gait: str, crouch: bool, dt: float) -> None:
        if self._is_blocked(self.x + 0.1 * self.facing, self.facing):
            self._rest(crouch, dt)
        else:
            self._play(gait)
            self._approach(self.facing * SPEEDS[gait], dt)

    def _rest(self, crouch: bool, dt: float) -> None:
        if self.animation in ("walk", "jog", "run", "sprint"):
            self._play("stop")
            self._settling = abs(self._speed) / _ACCELERATION + 0.15
        elif self._settling <= 0:
            self._play("hide" if crouch else "idle")
        self._approach(0.0, dt)

    def _jump(self, direction: int) -> None:
        self.facing = direction or self.facing
        self._leave_ground("jump_forward" if direction else "jump_up", _JUMP_SPEED)
        self._journal.trace.add("jump", animation=self.animation)

    def _leave_ground(self, animation: str, rise: float) -> None:
        self.is_airborne, self._rise = True, rise
        if self.character.is_alive:
            self._play(animation)
            self.character.voice.jump()

    def _land(self) -> None:
        self.is_airborne = False
        if self.character.is_alive:
            impact = min(max((-self._rise - _SOFTEST) / (_HARDEST - _SOFTEST), 0.0), 1.0)
            is_hard = impact > 0.6
            self._play("land_hard" if is_hard else "land_soft")
            self._stunned, self._settling = (0.9, 0.9) if is_hard else (0.15, 0.33)
            self.character.voice.land(impact)
            self._journal.land(impact)

    def _move(self, dt: float) -> None:
        x = self.x + self._speed * dt
        if self._is_blocked(x, 1 if self._speed > 0 else -1):
            self._speed = 0.0
        else:
            self.x = x
        support = self._support_at(self.x)
        if self.is_airborne:
            self.y += (self._rise - _GRAVITY * dt / 2) * dt
            self._rise -= _GRAVITY * dt
            if self.y <= support and self._rise < 0:
                self.y = support
                self._land()
        elif support < self.y - _STEP_HEIGHT:
            self._leave_ground("fall", 0.0)
        else:
            self.y = support

    def _is_blocked(self, x: float, direction: int) -> bool:
        front = x + direction * _HALF_WIDTH
        return not self.ends[0] < front < self.ends[1] or self._support_at(front) > self.y + _STEP_HEIGHT

    def _approach(self, speed: float, dt: float) -> None:
        most = _ACCELERATION * dt
        self._speed += min(max(speed - self._speed, -most), most)

    def _play(self, animation: str) -> None:
        # Only gaits blend: any other animation's first event must sound, however soon it comes again.
        self.character.animation.play(animation, blend=0.15 if animation in SPEEDS else 0.0)

    def _advance(self, controls: Controls, dt: float) -> str:
        """Go the way that he faces, and return how he is engaged."""
        self._go(controls.pace, controls.pace == "sneak", dt)
        return "none"

    def _support_at(self, x: float) -> float:
        return 0.0

    def _touch_ground(self) -> None:
        self.character.layer = "air" if self.is_airborne else "ground"
