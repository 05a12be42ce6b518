"""Curves, smoothing and chance."""

import math

from akpy.graph.nodes.arithmetic import sine_of
from akpy.graph.pins import EVERY_STEP, NEVER, Points, Random, Seconds, TimeStep, Trigger
from akpy.graph.registry import built_in
from akpy.model.curves import Shape

_LOG3, _SINE, _LOG1, _INV_S_CURVE, _LINEAR, _S_CURVE, _EXP1, _SINE_RECIP, _EXP3, _ = map(float, Shape)


def _progress(shape: float, t: float) -> float:
    """As `Shape.progress`, which numba cannot compile."""
    if shape == _LINEAR:
        return t
    if shape == _LOG3:
        return 1 - (1 - t) * (1 - t) * (1 - t)
    if shape == _SINE:
        return sine_of(t / 4)
    if shape == _LOG1:
        return t * (3 - t) / 2
    if shape == _INV_S_CURVE:
        return sine_of(t / 2) / 2 if t <= 0.5 else 1 - sine_of(t / 2) / 2
    if shape == _S_CURVE:
        return (1 - sine_of(t / 2 + 0.25)) / 2
    if shape == _EXP1:
        return t * (1 + t) / 2
    if shape == _SINE_RECIP:
        return 1 - sine_of(t / 4 + 0.25)
    return t * t * t if shape == _EXP3 else 0.0


@built_in()
def curve(x: float, *, points: Points) -> float:
    left, last = 1, 3 * int(points[0]) - 2
    while left < last and x >= points[left + 3]:
        left += 3
    if left == last or x <= points[left]:
        return points[left + 1]
    t = (x - points[left]) / (points[left + 3] - points[left])
    return points[left + 1] + (points[left + 4] - points[left + 1]) * _progress(points[left + 2], t)


class Kept:
    value: float = 0.0
    has_run: bool = False


@built_in()
def smooth(value: float, time: Seconds = 0.1, *, state: Kept, step: TimeStep) -> float:
    # It ends on the value itself, so that it neither costs anything at rest nor becomes denormal.
    if state.has_run and time > 0.0 and abs(value - state.value) > 1e-9:
        value += (state.value - value) * math.exp(-step / time)
    state.value, state.has_run = value, True
    return value


@built_in()
def slew(value: float, rise: float = 1.0, fall: float = 1.0, *, state: Kept, step: TimeStep) -> float:
    if state.has_run:
        value = min(max(value, state.value - abs(fall) * step), state.value + abs(rise) * step)
    state.value, state.has_run = value, True
    return value


@built_in()
def random_range(
    low: float = 0.0, high: float = 1.0, trigger: Trigger = EVERY_STEP, *, state: Kept, draw: Random
) -> float:
    if trigger or not state.has_run:
        state.value, state.has_run = draw, True
    return low + (high - low) * state.value


@built_in()
def chance(trigger: Trigger, probability: float = 0.5, *, draw: Random) -> Trigger:
    return trigger if draw < probability else NEVER
