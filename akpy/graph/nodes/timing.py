"""Nodes that move with time."""

from typing import NamedTuple

from akpy.graph.nodes.arithmetic import fraction, limited, sine_of
from akpy.graph.pins import NEVER, ON_START, Hertz, Seconds, TimeStep, Trigger
from akpy.graph.registry import built_in
from akpy.model.graphs import STEP_FRAMES

#: Rounds to the nearest frame, and a half always up, whatever error has added up.
_HALF = 0.5 + 1e-5


class Phase:
    turns: float = 0.0


@built_in()
def sine_lfo(
    frequency: Hertz = 1.0,
    amplitude: float = 1.0,
    offset: float = 0.0,
    phase: float = 0.0,
    *,
    state: Phase,
    step: TimeStep,
) -> float:
    value = offset + amplitude * sine_of(fraction(state.turns + phase))
    state.turns = fraction(state.turns + frequency * step)
    return value


class Countdown:
    #: Seconds from the step's first frame to the next tick. It keeps the part of a frame, so nothing drifts.
    due: float = 0.0
    is_running: bool = False


class Timer(NamedTuple):
    tick: Trigger
    is_running: bool


def _tick(state: Countdown, start: int, stop: int, interval: float, repeat: bool, step: float) -> int:
    """Fire if the countdown ends in this step, and before the trigger `stop`."""
    if not state.is_running or state.due > step:
        return NEVER
    tick = int(state.due / step * STEP_FRAMES + _HALF) + 1 if state.due > 0.0 else 1
    tick = max(tick, start)  # while time stands still, `due` cannot tell the frame
    if tick > STEP_FRAMES or 0 < stop <= tick:
        return NEVER
    state.due += max(interval, step)
    state.is_running = repeat
    return tick


@built_in()
def timer(
    interval: Seconds,
    start: Trigger = ON_START,
    stop: Trigger = NEVER,
    repeat: bool = True,
    wait_first: bool = False,
    *,
    state: Countdown,
    step: TimeStep,
) -> Timer:
    tick = _tick(state, NEVER, min(start, stop) if start and stop else start + stop, interval, repeat, step)
    if start:
        wait = max(interval, 0.0) if wait_first or not repeat else 0.0
        state.due = (start - 1) * step / STEP_FRAMES + wait
        state.is_running = True
        first = _tick(state, start, stop if stop >= start else NEVER, interval, repeat, step)
        tick = tick if tick else first
    if stop and stop >= start:
        state.is_running = False
    if state.is_running:
        state.due -= step
    return Timer(tick, state.is_running)


_IDLE, _ATTACK, _DECAY, _RELEASE, _OVER = range(5)


class Stage:
    stage: int = _IDLE
    origin: float = 0.0  # the level at which the attack or the release began
    elapsed: float = 0.0


class Envelope(NamedTuple):
    value: float
    done: bool


def _level(state: Stage, attack: float, decay: float, sustain: float, release: float) -> float:
    if state.stage == _ATTACK:
        if state.elapsed < attack:
            return state.origin + (1.0 - state.origin) * state.elapsed / attack
        state.stage = _DECAY
        state.elapsed -= max(attack, 0.0)
    if state.stage == _DECAY:
        return 1.0 + (sustain - 1.0) * state.elapsed / decay if state.elapsed < decay else sustain
    if state.stage == _RELEASE:
        if state.elapsed < release:
            return state.origin * (1.0 - state.elapsed / release)
        state.stage = _OVER
    return 0.0


@built_in()
def envelope(
    start: Trigger = ON_START,
    stop: Trigger = NEVER,
    attack: Seconds = 0.01,
    decay: Seconds = 0.0,
    sustain: float = 1.0,
    release: Seconds = 0.1,
    *,
    state: Stage,
    step: TimeStep,
) -> Envelope:
    """Its value is that at the end of the step, which is where a signal made of it arrives."""
    sustain = limited(sustain, 0.0, 1.0)
    trigger = max(start, stop)
    if start > stop or (stop and (start or state.stage == _ATTACK or state.stage == _DECAY)):
        before = (trigger - 1) * step / STEP_FRAMES
        state.elapsed += before
        state.origin = _level(state, attack, decay, sustain, release)
        state.stage = _ATTACK if start > stop else _RELEASE
        state.elapsed = -before
    state.elapsed += step
    value = _level(state, attack, decay, sustain, release)
    return Envelope(value, state.stage == _OVER or (state.stage == _DECAY and value == 0.0))
