"""Matches the arguments of a call to pins, and reads what else a call can hold."""

from collections.abc import Sequence

from akpy.dsl.context import Context
from akpy.dsl.graphs import tree
from akpy.dsl.graphs.units import common_unit, read_number
from akpy.dsl.report import Fault, listed
from akpy.dsl.syntax import Token
from akpy.dsl.values import read_flag, read_shape
from akpy.graph.pins import Pin
from akpy.model.curves import Point, Shape

REAL_TIME = "real_time"


def bind(
    context: Context, name: Token, pins: Sequence[Pin], arguments: Sequence[tree.Argument]
) -> tuple[list[tuple[Pin, tree.Expression]], tree.Argument | None]:
    """Return the value of each pin that is given or needed, and the argument `real_time` if there is one."""
    report, by_name = context.report, {pin.name.lower(): pin for pin in pins}
    given: dict[str, tree.Argument] = {}
    errors = report.error_count
    for index, argument in enumerate(arguments):
        with report:
            if label := argument.label:
                key = label.text.lower()
                if key not in by_name and key != REAL_TIME:
                    has = f"it has {listed(by_name, 'and')}" if pins else "it has none"
                    cure = report.suggest(key, [*by_name, REAL_TIME], has)
                    raise Fault(label, f"{name} has no input {label}; {cure}")
            elif index and arguments[index - 1].label:
                raise Fault(argument.first, "this value follows a named one, so name it too: 'pin: value'")
            elif index >= len(pins):
                takes = f"takes only {listed(by_name, 'and')}" if pins else "has no inputs"
                raise Fault(argument.first, f"{name} {takes}; remove this value")
            else:
                key = pins[index].name.lower()
            if given.setdefault(key, argument) is not argument:
                raise Fault(argument.first, f"'{key}' is already given in this call; keep one of them")
    missing = [pin.name for key, pin in by_name.items() if pin.default is None and key not in given]
    if missing and report.error_count == errors:
        quoted = listed((f"'{each}'" for each in missing), "and")
        report.error(name, f"{name} needs a value for {quoted}; add '{missing[0]}: ...'")
    values = [
        (pin, given[key].value if key in given else tree.Broken(name, name))
        for key, pin in by_name.items()
        if key in given or pin.default is None
    ]
    return values, None if REAL_TIME in by_name else given.get(REAL_TIME)


def read_real_time(context: Context, argument: tree.Argument | None, *, has_time: bool) -> bool:
    if argument is None:
        return False
    with context.report:
        if not isinstance(argument.value, tree.Name):
            raise Fault(argument.value.first, f"'{REAL_TIME}' is fixed by the build; write true or false")
        if not has_time:
            message = f"'{REAL_TIME}' has no effect here, as this node does not move with time; remove it"
            context.report.warning(argument.first, message)
        return read_flag(context, (argument.value.first,))
    return False


def read_points(context: Context, call: tree.Call) -> tuple[tuple[Point, ...], str | None, str | None]:
    """Return the points of a curve, and the units of its two axes."""
    rows = call.points
    if not rows:
        raise Fault(call.first, f"a curve needs points, as in '{call.first.text}(x) {{ 0: 1, 50: 0 }}'")
    points: list[Point] = []
    for row in rows:
        x, y = read_number(row.x).constant.value, read_number(row.y).constant.value
        if points and x <= points[-1].x:
            raise Fault(
                row.first, f"the numbers must rise, and {x:g} follows {points[-1].x:g}; put them in order"
            )
        points.append(Point(x, y, read_shape(context, (row.shape,)) if row.shape else Shape.LINEAR))
    if shape := rows[-1].shape:
        message = "a shape on the last point has no effect; put it on the point that starts the stretch"
        context.report.warning(shape, message)
    return tuple(points), common_unit([row.x for row in rows]), common_unit([row.y for row in rows])
