"""Game syncs: parameters, switch groups, state groups and triggers."""

from typing import Any

from akpy.dsl.context import Context
from akpy.dsl.fields import Block, Table, expect_bare, expect_plain_heading, read_block, refuse_others
from akpy.dsl.names import Names, expect_name
from akpy.dsl.report import Fault, a
from akpy.dsl.syntax import WORD, Item, Phrase, Token
from akpy.dsl.values import PLAIN, TIME, Axis, choice, member
from akpy.model.properties import Range
from akpy.model.syncs import (
    Builtin,
    GroupKind,
    GroupRef,
    Parameter,
    Smoothing,
    StateGroup,
    StateTransition,
    SwitchGroup,
)

_PARAMETER = Table(
    "parameter",
    {
        "range": PLAIN.span,
        "default": PLAIN.fixed,
        "smoothing": choice({"slew": Smoothing.SLEW, "filter": Smoothing.FILTER}),
        "rise": TIME.between(0.001, TIME.high).fixed,
        "fall": TIME.between(0.001, TIME.high).fixed,
        "builtin": member(Builtin),
    },
)
_BUILTIN_RANGES = {
    Builtin.DISTANCE: Range(0, 10_000),
    Builtin.AZIMUTH: Range(-180, 180),
    Builtin.ELEVATION: Range(-90, 90),
    Builtin.EMITTER_CONE: Range(0, 180),
    Builtin.LISTENER_CONE: Range(0, 180),
    Builtin.OBSTRUCTION: Range(0, 1),
    Builtin.OCCLUSION: Range(0, 1),
}
_SWITCH_GROUP = Table("switch group", {}, {"default": "a group starts at its first value"})
_STATE_GROUP = Table("state group", {"transition": TIME.fixed}, _SWITCH_GROUP.cures)


def read_parameter(context: Context, item: Item) -> None:
    name = item.head[1]
    expect_plain_heading(context, item)
    block = read_block(context, item.items, _PARAMETER)
    refuse_others(block, _PARAMETER, "'name = value', as in 'range = 0..100'")
    block.at_most_one("builtin", "smoothing")
    builtin = block.values.get("builtin")
    span = _BUILTIN_RANGES[builtin] if builtin else Range(0, 100)
    # Where the range had an error, the widest one keeps every use of the parameter from failing too.
    if block.failed & {"range", "builtin"}:
        span = Range(PLAIN.low, PLAIN.high)
    span = block.values.get("range", span)
    default = block.values.get("default", min(max(span.low, 0.0), span.high) if builtin else span.low)
    parameter = Parameter(name.text, span.low, span.high, default, builtin=builtin, **_smoothing(block, span))
    if cure := outside(parameter, default):
        context.report.error(block.tokens["default"], f"the default {cure}")
    context.parameters.define(name, parameter)


def _smoothing(block: Block, span: Range) -> dict[str, Any]:
    block.require("smoothing", "add 'smoothing = slew' or 'smoothing = filter'", "rise", "fall")
    times = block.pick("rise", "fall")
    if "smoothing" in block.values and not times and not block.failed & {"rise", "fall"}:
        message = "'smoothing' has no effect here; add the time to 'rise' or to 'fall', as in 'rise = 1 s'"
        block.context.report.error(block.tokens["smoothing"], message)
    if block.values.get("smoothing") is Smoothing.SLEW:
        times = {name: (span.high - span.low) / seconds for name, seconds in times.items()}
    return block.pick("smoothing") | times


def outside(parameter: Parameter, value: float) -> str | None:
    """Return the end of a message if `value` is one that `parameter` cannot take."""
    if parameter.minimum <= value <= parameter.maximum:
        return None
    span = f"{parameter.minimum:g} .. {parameter.maximum:g}"
    return f"{value:g} is outside the range of '{parameter.name}', {span}; change it or widen the range"


def read_positions(
    context: Context, parameter: str | None, items: list[Item], axis: Axis = PLAIN
) -> list[tuple[float, Item]]:
    """Read the rising numbers before the colons of `{ 0: ..., 30: ... }`."""
    rows: list[tuple[float, Item]] = []
    definition = context.parameters.definitions.get(parameter or "")
    for item in items:
        with context.report:
            if not item.is_linked_by(":") or item.block is not None:
                raise Fault(item.first, "expected a value of the parameter, a colon, and what holds there")
            position = axis.fixed(context, item.head)
            if rows and position <= rows[-1][0]:
                message = (
                    f"the numbers must rise, and {position:g} follows {rows[-1][0]:g}; put them in order"
                )
                context.report.error(item.first, message)
            elif definition and (cure := outside(definition, position)):
                context.report.warning(item.first, cure)
            rows.append((position, item))
            continue
        context.report.excuse(item.tail)
    return rows


def read_trigger(context: Context, item: Item) -> None:
    name = item.head[1]
    context.triggers.define(name, name.text)
    expect_plain_heading(context, item)
    if item.items:
        cure = f"music answers it with 'stinger {name.text}: segment_name'"
        raise Fault(item.items[0].first, f"a trigger has nothing but its name; {cure}")


def read_switch_group(context: Context, item: Item) -> None:
    name = item.head[1]
    if item.word(2) == "by" or any(row.is_linked_by(":") for row in item.items):
        context.switch_groups.define(name, _read_driven_group(context, item))
        return
    expect_plain_heading(context, item)
    values = _declare_values(
        context, item, GroupKind.SWITCH, read_block(context, item.items, _SWITCH_GROUP).others
    )
    context.switch_groups.define(name, SwitchGroup(name.text, tuple(values.declarations)))


def _read_driven_group(context: Context, item: Item) -> SwitchGroup:
    name, parameter = item.head[1], None
    with context.report:
        if item.word(2) != "by" or len(item.head) < 4:
            raise Fault(
                name, f"expected the parameter that drives it: 'switch_group {name.text} by parameter'"
            )
        parameter = read_parameter_name(context, item.head[3:])
    rows = read_positions(context, parameter, list(item.items))
    # A value may hold in several stretches, so only its first row declares it.
    firsts: dict[str | Item, Item] = {}
    for _, row in rows:
        is_name = len(row.tail) == 1 and row.tail[0].is_name
        firsts.setdefault(row.tail[0].text.lower() if is_name else row, row.linked)
    values = _declare_values(context, item, GroupKind.SWITCH, list(firsts.values()))
    for row in item.items:
        if not row.link:
            context.report.excuse(row.head)
    if not item.items:
        return SwitchGroup(name.text, tuple(values.declarations))
    steps = {position: value for position, row in rows if (value := values.refer(row.tail[0]))}
    return SwitchGroup(name.text, tuple(steps.values()), parameter, tuple(steps))


def read_state_group(context: Context, item: Item) -> None:
    name = item.head[1]
    expect_plain_heading(context, item)
    block = read_block(context, item.items, _STATE_GROUP)
    rules = [row for row in block.others if len(row.head) > 1 and row.word(0) == "transition"]
    values = _declare_values(
        context, item, GroupKind.STATE, [row for row in block.others if row not in rules]
    )
    transitions: dict[tuple[str | None, str | None], StateTransition] = {}
    for row in rules:
        with context.report:
            rule = _read_transition(context, row, values)
            if transitions.setdefault((rule.source, rule.destination), rule) is not rule:
                raise Fault(row.first, "there is already a transition between these states; keep one")
    seconds = {"seconds": block.values["transition"]} if "transition" in block.values else {}
    group = StateGroup(
        name.text, tuple(values.declarations), transitions=tuple(transitions.values()), **seconds
    )
    context.state_groups.define(name, group)


def _read_transition(context: Context, item: Item, values: Names[None]) -> StateTransition:
    if len(item.head) != 4 or item.word(2) != "->" or not item.is_linked_by("=") or item.block is not None:
        raise Fault(item.first, "expected a rule such as 'transition calm -> any = 500 ms'")
    source, destination = (
        None if values.means_built_in(token, "any") else context.resolve.one(values, token, "any")
        for token in item.head[1::2]
    )
    if source is not None and source == destination:
        raise Fault(item.head[3], f"a state never changes to itself; name another one than '{source}'")
    return StateTransition(source, destination, TIME.fixed(context, item.tail))


def _declare_values(context: Context, group: Item, kind: GroupKind, items: list[Item]) -> Names[None]:
    name = group.head[1]
    values: Names[None] = Names(f"value of {name}", context.report)
    for item in items:
        with context.report:
            token = expect_name(item.first, a(kind.value))
            expect_bare(item)
            values.declare(token)
            continue
        context.report.excuse(item.tokens())
    if not items and not any(row.is_linked_by(":") or not row.link for row in group.items):
        message = f"the {kind.value} group {name} has no values, so it is always 'none'; list them in braces"
        context.report.warning(name, message)
        values.declare(name.stand_in(WORD, "none"))
    if values.declarations and group_spaces(context)[kind.value].is_declared_by(name):
        context.values[GroupRef(kind, name.text)] = values
    return values


def group_spaces(context: Context) -> dict[str, Names[Any]]:
    return {GroupKind.SWITCH.value: context.switch_groups, GroupKind.STATE.value: context.state_groups}


def read_parameter_name(context: Context, phrase: Phrase) -> str:
    return context.resolve.among({"parameter": context.parameters}, phrase)[1]


def expect_settable(context: Context, parameter: str, token: Token) -> None:
    if builtin := context.parameters.definitions[parameter].builtin:
        cause = f"the engine sets '{parameter}', as it has 'builtin = {builtin.value}'"
        raise Fault(token, f"{cause}; use another parameter")


def read_value_name(context: Context, group: GroupRef, token: Token, *built_in: str) -> str:
    if group not in context.values:
        raise Fault(token)
    return context.resolve.one(context.values[group], token, *built_in)
