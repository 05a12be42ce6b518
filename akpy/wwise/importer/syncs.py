"""Game syncs: switch groups, state groups, game parameters and triggers."""

from collections.abc import Iterator

from akpy.model.curves import Point
from akpy.wwise.importer import text
from akpy.wwise.importer.context import Context, Converter
from akpy.wwise.importer.curves import SECONDS, parameter_range, points_of, scale_of
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.text import Entry, declaration, setting

_SLEW, _FILTER = 1, 2

_BUILT_INS = dict(
    enumerate(
        ("distance", "azimuth", "elevation", "emitter_cone", "obstruction", "occlusion", "listener_cone"), 1
    )
)


def values_of(context: Context, group: Item) -> list[Item]:
    return [value for value in group.members if context.has(value)]


def unset_value(context: Context, group: Item) -> str:
    """Return the value that a group has until the game sets it, as it is written.

    akpy starts at a group's first value. Wwise starts a state group at its state None, and a switch group at
    no value at all, for which each container plays its own default. So a switch group gets a first value for
    that. One that a parameter drives has it only where its curve gives no switch.
    """
    none = _none_state(context, group)
    if none:
        return context.name(none)
    names = {value.name.lower() for value in group.members}
    return next(name for name in ("None", "Unset", f"Unset_{len(names)}") if name.lower() not in names)


def has_unset_value(context: Context, group: Item) -> bool:
    """Say whether `unset_value` is among the group's values, so that a case may name it."""
    driver = _driver_of(context, group)
    return not driver or any(not entry.origins for entry in _steps(context, group, *driver))


def group_name(context: Context, group: Item) -> str:
    """Return a group's name for a place where both kinds of group fit."""
    return context.qualified(group, "switch", "state")


def _none_state(context: Context, group: Item) -> Item | None:
    states = (value for value in values_of(context, group) if value.kind == "State")
    return next((state for state in states if state.name == "None"), None)


def _values(context: Context, group: Item) -> list[Entry]:
    none, unset = _none_state(context, group), unset_value(context, group)
    values = sorted(values_of(context, group), key=lambda value: value is not none)
    added = [Entry(unset)] if not none else []
    return added + [declaration(value, context.name(value)) for value in values]


def _switch_group(context: Context, group: Item) -> Entry:
    head = f"switch_group {context.name(group)}"
    driver = _driver_of(context, group)
    if driver:
        return declaration(group, f"{head} by {context.shared(driver[0])}", _steps(context, group, *driver))
    if group.flag("UseGameParameter"):
        context.report.leave_out_part(group, "the parameter that drives it is not in the project")
    group.skip("SwitchOnRTPC")
    return declaration(group, head, _values(context, group))


def _driver_of(context: Context, group: Item) -> tuple[Item, list[Point]] | None:
    if group.flag("UseGameParameter"):
        for parameter in filter(context.has, group.at("SwitchOnRTPC/GameParameterRef")):
            for curve in group.at("SwitchOnRTPC/Curve"):
                curve.skip("Flags")
                if points := points_of(curve):
                    return parameter, points
    return None


def _steps(context: Context, group: Item, parameter: Item, points: list[Point]) -> list[Entry]:
    """The curve counts the switches from 1, and 0 is none of them."""
    values = dict(enumerate(group.members, 1))
    scale = scale_of(parameter)
    steps: list[tuple[float, Item | None]] = []
    for x, y in {round(point.x * scale, 5): round(point.y) for point in points}.items():
        value = values[y] if context.has(values.get(y)) else None
        if not steps or steps[-1][1] is not value:
            steps.append((x, value))
    # Cases may name a switch that the curve never gives, so it is declared out of the parameter's reach.
    beyond = max(steps[-1][0], parameter_range(parameter)[1])
    unreached = [value for value in values_of(context, group) if all(value is not step[1] for step in steps)]
    steps += [(beyond + number, value) for number, value in enumerate(unreached, 1)]
    return [
        declaration(value, f"{text.number(x, 5)}: {context.name(value)}")
        if value
        else Entry(f"{text.number(x, 5)}: {unset_value(context, group)}")
        for x, value in steps
    ]


def _state_group(context: Context, group: Item) -> Entry:
    body = _values(context, group)
    if (usual := group.number("DefaultTransitionTime", 1)) != 1:
        body.append(setting("transition", SECONDS.written(usual)))
    return declaration(group, f"state_group {context.name(group)}", [*body, *_transitions(context, group)])


def _transitions(context: Context, group: Item) -> list[Entry]:
    """A rule for one way holds over the way back of a rule for both."""
    times: dict[tuple[Item, Item], str] = {}
    for rule in group.element.all("TransitionList/Transition"):
        ends = list(
            filter(context.has, group.project.at(rule, "StartState") + group.project.at(rule, "EndState"))
        )
        if len(ends) != 2:
            context.report.leave_out_part(
                group, "a transition names a state that is not in the project", rule
            )
            continue
        time = SECONDS.written(group.project.number(rule.text_of("Time") or "1", rule))
        start, end = ends
        times[start, end] = time
        if rule.text_of("IsShared").lower() == "true":
            times.setdefault((end, start), time)
    return [
        setting(f"transition {context.name(start)} -> {context.name(end)}", time)
        for (start, end), time in times.items()
    ]


def _parameter(context: Context, parameter: Item) -> Entry:
    parameter.skip("SimulationValue")
    low, high = parameter_range(parameter)
    default = min(max(parameter.number("InitialValue", 50) * scale_of(parameter), low), high)
    measure = parameter.choice("BindToBuiltInParam")
    body = [setting("builtin", _BUILT_INS[measure])] if measure in _BUILT_INS else []
    if (low, high) != (0, 100) or body:
        body.append(setting("range", f"{text.number(low, 5)}..{text.number(high, 5)}"))
    if default != (0 if measure in _BUILT_INS else low):
        body.append(setting("default", text.number(default, 5)))
    smoothing = list(_smoothing(parameter, high - low))
    if measure not in _BUILT_INS:
        body += smoothing
    elif smoothing:
        context.report.leave_out_part(parameter, "akpy does not smooth a built-in parameter")
    if measure and measure not in _BUILT_INS:
        context.report.approximate(
            parameter, "akpy does not measure what it is bound to, so the game must set it"
        )
    return declaration(parameter, f"parameter {context.name(parameter)}", body)


def _smoothing(parameter: Item, span: float) -> Iterator[Entry]:
    rates = [parameter.number(f"SlewRate{way}", 50) for way in ("Up", "Down")]
    times = [parameter.number(f"FilterTime{way}") for way in ("Up", "Down")]
    kind = parameter.choice("RTPCRamping")
    if kind == _SLEW:
        times = [span / rate if rate > 0 else 0 for rate in rates]
    if kind in (_SLEW, _FILTER) and max(times) > 0:
        yield setting("smoothing", "slew" if kind == _SLEW else "filter")
        ways = zip(("rise", "fall"), times, strict=True)
        yield from (setting(way, SECONDS.written(time)) for way, time in ways if time > 0)


def _trigger(context: Context, trigger: Item) -> Entry:
    return declaration(trigger, f"trigger {context.name(trigger)}")


CONVERTERS: dict[str, Converter] = {
    "SwitchGroup": _switch_group,
    "StateGroup": _state_group,
    "GameParameter": _parameter,
    "Trigger": _trigger,
}
