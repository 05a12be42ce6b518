"""The rules for values that stand in the Init and in banks alike."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

from akpy.bank.faults import Damage, require
from akpy.model.curves import Fade, Point, Shape
from akpy.model.ids import get_id
from akpy.model.modulators import Lfo
from akpy.model.project import Bus, Init
from akpy.model.properties import LIMITS, Properties, Property, Range
from akpy.model.syncs import GroupKind, GroupRef

# Within these, frames fit the mixer's 64-bit clocks, counts 32 bits, and other numbers a float32.
MAX_SECONDS = 1e9
MAX_COUNT = 2**31 - 1
MAX_NUMBER = 1e30

SHARE = (0.0, 1.0)


class Declared:
    """The names that an Init declares, to check references against."""

    def __init__(self, init: Init) -> None:
        self.buses = {bus.name: bus for bus in init.buses}
        self.attenuations = {attenuation.name for attenuation in init.attenuations}
        self.languages = init.languages
        self._triggers = set(init.triggers)
        self._parameters = {parameter.name: parameter for parameter in init.parameters}
        self._modulators = {modulator.name: modulator for modulator in init.modulators}
        self._groups = {
            GroupKind.SWITCH: {group.name: set(group.values) for group in init.switch_groups},
            GroupKind.STATE: {group.name: set(group.values) for group in init.state_groups},
        }

    def require_bus(self, name: str) -> Bus:
        require(name in self.buses, f"names the unknown bus {name!r}")
        return self.buses[name]

    def require_parameter(self, name: str) -> None:
        require(name in self._parameters, f"names the unknown parameter {name!r}")

    def require_trigger(self, name: str) -> None:
        require(name in self._triggers, f"names the unknown trigger {name!r}")

    def require_settable(self, name: str) -> None:
        self.require_parameter(name)
        require(self._parameters[name].builtin is None, f"sets the built-in parameter {name!r}")

    def require_input(self, name: str, on_bus: bool) -> None:
        """Require what a curve can follow."""
        if name not in self._modulators:
            self.require_parameter(name)
        elif on_bus:
            require(isinstance(self._modulators[name], Lfo), f"follows {name!r}, which needs a sound")

    def require_values(self, kind: GroupKind, group: str, values: Iterable[str]) -> None:
        require(group in self._groups[kind], f"names the unknown {kind.value} group {group!r}")
        for value in values:
            require(value in self._groups[kind][group], f"names the unknown value {value!r} of {group!r}")


@contextmanager
def about(kind: str, name: str) -> Iterator[None]:
    """Put the subject before the faults that are found inside."""
    try:
        yield
    except Damage as damage:
        raise Damage(f"the {kind} {name!r} {damage}") from None


def check_names(kind: str, names: Sequence[str]) -> None:
    require(all(names), f"a name among the {kind} is empty")
    require(len(set(map(get_id, names))) == len(names), f"two {kind} have the same name or ID")


def check_numbers(*numbers: float) -> None:
    require(all(abs(number) <= MAX_NUMBER for number in numbers), "has a number out of range")


def check_within(what: str, limits: tuple[float, float], *values: float | None) -> None:
    low, high = limits
    require(all(value is None or low <= value <= high for value in values), f"has {what} out of range")


def check_points(what: str, limits: tuple[float, float], points: Sequence[Point]) -> None:
    check_rising([point.x for point in points])
    check_within(what, limits, *(point.y for point in points))


def check_rising(numbers: Sequence[float]) -> None:
    check_numbers(*numbers)
    require(all(a < b for a, b in pairwise(numbers)), "has points that do not rise")


def check_count(count: int) -> None:
    require(0 <= count <= MAX_COUNT, "has a count out of range")


def check_seconds(*times: float | None) -> None:
    require(all(time is None or 0 <= time <= MAX_SECONDS for time in times), "has a time out of range")


def check_time_range(times: Range) -> None:
    check_seconds(times.low, times.high)
    require(times.low <= times.high, "has a range that runs backwards")


def check_fades(*fades: Fade) -> None:
    for fade in fades:
        check_seconds(fade.seconds)
        require(fade.shape is not Shape.CONSTANT, "has a fade of constant shape")


def check_properties(properties: Properties, declared: Declared, *, on_bus: bool = False) -> None:
    for setting in properties.settings:
        check_property(setting.property, setting.value.low, setting.value.high)
        require(setting.value.low <= setting.value.high, "has a range that runs backwards")
    kinds = {setting.property for setting in properties.settings}
    require(len(kinds) == len(properties.settings), "sets a property twice")
    for curve in properties.curves:
        declared.require_input(curve.parameter, on_bus)
        require(curve.points, "has a curve with no points")
        check_curve(curve.property, curve.points)
    for offset in properties.offsets:
        declared.require_values(GroupKind.STATE, offset.group, [offset.state])
        check_property(offset.property, offset.value)


def check_cases(
    groups: Sequence[GroupRef], patterns: Sequence[tuple[tuple[str, ...], ...]], declared: Declared
) -> None:
    require(groups, "has no groups")
    for pattern in patterns:
        require(len(pattern) == len(groups), "has a case that does not match its groups")
    for index, group in enumerate(groups):
        declared.require_values(group.kind, group.name, (value for each in patterns for value in each[index]))


def check_undrawn(properties: Properties, allowed: Collection[Property]) -> None:
    """Check the properties of a bus or a send, which take only some kinds and no random range."""
    kinds = {setting.property for setting in properties.settings}
    kinds |= {curve.property for curve in properties.curves}
    kinds |= {offset.property for offset in properties.offsets}
    require(kinds <= set(allowed), f"has a property other than {', '.join(each.value for each in allowed)}")
    require(all(each.value.low == each.value.high for each in properties.settings), "has a random range")


def check_property(kind: Property, *values: float | None) -> None:
    check_within(f"a {kind.value}", LIMITS[kind], *values)


def check_curve(kind: Property, points: Sequence[Point]) -> None:
    check_points(f"a {kind.value}", LIMITS[kind], points)
