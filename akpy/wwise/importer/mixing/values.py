"""Values with their curves."""

from collections.abc import Callable

from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import Quantity, rtpc_curve
from akpy.wwise.importer.inheritance import inherited_from
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.text import Entry, setting

_STARTING_WITH_A_SOUND = ("ModulatorEnvelope", "ModulatorTime")


def changed(name: str, value: str | bool, default: str | bool) -> list[Entry]:
    return [setting(name, value)] if value != default else []


def starts_with_a_sound(rtpc: Item) -> bool:
    driver = rtpc.reference("ControlInput")
    return driver is not None and driver.kind in _STARTING_WITH_A_SOUND


def curves(
    context: Context, rtpcs: list[Item], name: str, quantity: Quantity, *, on_bus: bool = False
) -> list[Entry]:
    """Return the curves of one property, without those that akpy cannot have there."""
    entries: dict[Item | None, Entry] = {}
    for rtpc in rtpcs:
        driver = rtpc.reference("ControlInput")
        if on_bus and starts_with_a_sound(rtpc):
            context.report.leave_out(rtpc, "a bus cannot follow an envelope or a time modulator")
        elif driver in entries:
            context.report.leave_out(rtpc, "the property already has a curve by that parameter")
        elif entry := rtpc_curve(context, rtpc, name, quantity):
            entries[driver] = entry
    return list(entries.values())


def in_place_of_inherited(
    context: Context,
    item: Item,
    flag: str,
    name: str,
    quantity: Quantity,
    read: Callable[[Item], tuple[float, list[Item]]],
) -> list[Entry]:
    """Convert a value that replaces the parent's in Wwise, and adds to it in akpy.

    `read` gives an object's value and its RTPCs.
    """
    value, rtpcs = read(item)
    above = inherited_from(item, flag)
    inherited, inherited_rtpcs = read(above) if above else (0.0, [])
    if inherited_rtpcs:
        context.report.approximate(item, f"it still follows the curves of `{name}` that it overrides")
    fixed = changed(name, quantity.written(value - inherited), quantity.written(0))
    return fixed + curves(context, rtpcs, name, quantity)
