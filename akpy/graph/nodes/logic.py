"""Comparisons, logic, and tools for triggers."""

from typing import Annotated, Generic, NamedTuple

from akpy.graph.pins import FEEDBACK, NEVER, ON_START, Control, Level, Scalar, Trigger, Value
from akpy.graph.registry import built_in


@built_in()
def less(a: Scalar, b: Scalar) -> bool:
    return a < b


@built_in()
def less_or_equal(a: Scalar, b: Scalar) -> bool:
    return a <= b


@built_in()
def greater(a: Scalar, b: Scalar) -> bool:
    return a > b


@built_in()
def greater_or_equal(a: Scalar, b: Scalar) -> bool:
    return a >= b


@built_in()
def equal(a: Level, b: Level) -> bool:
    return a == b


@built_in()
def not_equal(a: Level, b: Level) -> bool:
    return a != b


class Comparison(NamedTuple):
    less: bool
    equal: bool
    greater: bool


@built_in(has_default_output=False)
def compare(a: float, b: float) -> Comparison:
    return Comparison(a < b, a == b, a > b)


@built_in()
def and_(a: bool, b: bool) -> bool:
    return a and b


@built_in()
def or_(a: bool, b: bool) -> bool:
    return a or b


@built_in()
def xor(a: bool, b: bool) -> bool:
    return a != b


@built_in()
def not_(value: bool) -> bool:
    return not value


@built_in()
def select(condition: bool, if_true: Value, if_false: Value) -> Value:
    return if_true if condition else if_false


@built_in()
def gate(trigger: Trigger, open: bool) -> Trigger:
    return trigger if open else NEVER


@built_in()
def merge(a: Trigger, b: Trigger) -> Trigger:
    return min(a, b) if a and b else a + b


class Flag:
    is_set: bool = False


@built_in()
def rising_edge(value: bool, *, state: Flag) -> Trigger:
    rises = value and not state.is_set
    state.is_set = value
    return rises


@built_in()
def falling_edge(value: bool, *, state: Flag) -> Trigger:
    falls = state.is_set and not value
    state.is_set = value
    return falls


@built_in()
def latch(set: Trigger, reset: Trigger = NEVER, *, state: Flag) -> bool:
    if set or reset:
        state.is_set = set > reset
    return state.is_set


class Held(Generic[Level]):
    value: Level
    has_run: bool = False


@built_in()
def changed(value: Level, *, state: Held[Level]) -> Trigger:
    differs = state.has_run and value != state.value
    state.value, state.has_run = value, True
    return differs


@built_in()
def sample_and_hold(value: Level, trigger: Trigger = ON_START, *, state: Held[Level]) -> Level:
    if trigger or not state.has_run:
        state.value, state.has_run = value, True
    return state.value


@built_in()
def delay(value: Annotated[Control, FEEDBACK], initial: Control = False, *, state: Flag) -> Control:
    has_run, state.is_set = state.is_set, True
    return value if has_run else initial


class Count:
    count: int = 0


@built_in()
def counter(trigger: Trigger, reset: Trigger = NEVER, wrap: int = 0, *, state: Count) -> int:
    if reset:
        state.count = 0
    if trigger and trigger >= reset:
        state.count += 1
    if 0 < wrap <= state.count:
        state.count = 0
    return state.count
