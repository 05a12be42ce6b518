"""Volumes that wait in silence for something to raise them.

Wwise adds the decibels, so a state of +96 dB brings in a layer at -96 dB. In akpy that is silence for good.
"""

from collections.abc import Sequence

from attrs import evolve

from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import SILENCE, VOLUME, Quantity, curve_of, points_of
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.states import custom_states

_FAINTEST = evolve(VOLUME, low=SILENCE + 0.01)


def volume_quantities(
    context: Context, item: Item, names: Sequence[str], level: float
) -> tuple[Quantity, Quantity]:
    """Return the quantities of a fixed volume, and of the curves and states that move it.

    `names` are the properties that add up to `level`. What that lies below silence is taken off the latter.
    """
    if level > SILENCE:
        return VOLUME, VOLUME
    own = _raisers(item, names)
    others = _actions(context, item)
    others += sum(_raisers(each, names) + _actions(context, each) for each in item.holders())
    if not own and not others:
        return VOLUME, VOLUME
    if level < SILENCE and (others or own > 1):
        context.report.approximate(item, "its volume lies under -96 dB and is raised, so check its level")
    return _FAINTEST, VOLUME.plus(level - SILENCE)


def _raisers(item: Item, names: Sequence[str]) -> int:
    """Count the state groups and the curves that can raise a volume."""
    groups = {state.holder for state, values in custom_states(item) if sum(map(values.number, names)) > 0}
    return len(groups) + sum(_rises(rtpc) for name in names for rtpc in item.rtpcs(name))


def _rises(rtpc: Item) -> bool:
    curve = curve_of(rtpc)
    return curve is not None and any(point.y > 0 for point in points_of(curve))


def _actions(context: Context, item: Item) -> int:
    """Count the actions that raise a volume."""
    referrers = filter(context.has, context.project.referrers(item))
    return sum(each.kind == "Action" and each.spread("Volume")[1] > 0 for each in referrers)
