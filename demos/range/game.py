"""The game moves, pulls triggers and casts rays. It times no shot, chooses no tail and scares no bird."""

import cmath
from functools import partial
from typing import NamedTuple

import akpy

from . import level
from .journal import RangeLog

REACH = 12.0
SLOW_MOTION = 0.3

#: Metres and radians a second.
SPEED, TURNING = 3.4, 3.0
_RADIUS, _STRIDE = 0.35, 1.2

#: The time scale changes by this much in a second.
_EASING = 2.5


class Controls(NamedTuple):
    """`walk` is forwards and `turn` to the right, from -1 to 1. The switch lasts one frame."""

    walk: float = 0.0
    turn: float = 0.0
    fire: bool = False
    comrade_fires: bool = False
    slow_motion: bool = False
    switch_madder: bool = False


class Shooter:
    def __init__(self, engine: akpy.Engine, journal: RangeLog, name: str, place: complex) -> None:
        self.name, self.place = name, place
        self.object = engine.game_object(name)
        self.object.set_position(level.in_space(place))
        #: The post of `fire`, while the trigger is held.
        self.burst: akpy.Playing | None = None
        self._journal = journal

    def hold_trigger(self, is_held: bool) -> None:
        if is_held and not self.burst:
            self.burst = self.object.post_event("fire", on_start=partial(self._journal.rifle, self.name))
        elif self.burst and not is_held:
            self.burst.stop()
            self.burst = None


class Game:
    def __init__(self, engine: akpy.Engine, journal: RangeLog, *, madder: bool = True) -> None:
        engine.load_bank("range")
        self.engine, self.journal = engine, journal
        self.time = self.dt = 0.0
        self.time_scale, self.facing = 1.0, 1j
        self.player = Shooter(engine, journal, "player", level.START)
        self.player.object.set_first_person(True)
        self.comrade = Shooter(engine, journal, "comrade", level.COMRADE)
        self.madder = akpy.Madder(engine, level.cast_ray, max_distance=REACH)
        self._switch_madder(madder)
        self._weather = engine.post_event("weather")
        for index, perch in enumerate(level.PERCHES):
            bird = engine.game_object("bird")
            bird.set_position(level.in_space(perch))
            bird.post_event("perch", on_start=partial(journal.bird, index))
        self._walked, self._is_slow = 0.0, False

    def update(self, controls: Controls, dt: float) -> None:
        self.time, self.dt = self.time + dt, dt
        self._scale_time(controls.slow_motion)
        self._move(controls, dt * self.time_scale)
        if controls.switch_madder:
            self._switch_madder(not self.madder.enabled)
        self._look_around()
        self.player.hold_trigger(controls.fire)
        self.comrade.hold_trigger(controls.comrade_fires)
        burst = self.player.burst or self.comrade.burst
        self.journal.take_reading(self._weather.probe("wind"), burst.probe("rate_of_fire") if burst else None)

    def close(self) -> None:
        self.player.hold_trigger(False)
        self.comrade.hold_trigger(False)

    def _scale_time(self, is_slow: bool) -> None:
        if is_slow != self._is_slow:
            self._is_slow = is_slow
            self.journal.note("slow_motion", "on" if is_slow else "off", on=is_slow)
        goal, most = SLOW_MOTION if is_slow else 1.0, _EASING * self.dt
        if self.time_scale != goal:
            self.time_scale = min(max(goal, self.time_scale - most), self.time_scale + most)
            self.engine.set_time_scale(self.time_scale)
            self.engine.set_rtpc("speed", self.time_scale, over=self.dt)

    def _move(self, controls: Controls, dt: float) -> None:
        player, before = self.player, self.player.place
        self.facing *= cmath.rect(1, -controls.turn * TURNING * dt)
        step = self.facing * controls.walk * SPEED * dt
        # One axis at a time, so that he slides along a wall.
        for part in (step.real, step.imag * 1j):
            if level.is_free(player.place + part, _RADIUS):
                player.place += part
        for body in (player.object, self.engine.listener):
            body.set_position(level.in_space(player.place), front=level.in_space(self.facing))
        self._walked += abs(player.place - before)
        if self._walked > _STRIDE:
            self._walked -= _STRIDE
            player.object.set_switch("ground", "concrete" if level.PAVING.holds(player.place) else "dirt")
            player.object.post_event("step")

    def _switch_madder(self, is_on: bool) -> None:
        self.madder.enabled = is_on
        self.journal.note("madder", "on" if is_on else "off", on=is_on)

    def _look_around(self) -> None:
        is_inside = level.ROOM.holds(self.player.place)
        if is_inside != self.madder.inside:
            self.madder.inside = is_inside
            self.engine.set_rtpc("indoors", is_inside, over=0.4)
        self.madder.update()
