"""The offsets that states give to an object, a bus, a send or an effect."""

from collections.abc import Callable, Iterator, Mapping

from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import HIGHPASS, LOWPASS, Quantity
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.text import Entry, setting

#: akpy's name and quantity for each property of Wwise's. Those that share a name add up.
Quantities = Mapping[str, tuple[str, Quantity]]


def offsets(context: Context, item: Item, quantities: Quantities) -> list[Entry]:
    """Return a `when` block for each state that changes something."""
    blocks: dict[Item, Entry] = {}
    for state, values in custom_states(item):
        group = state.holder
        if state.kind != "State" or not group or not context.has(state):
            context.report.leave_out_part(item, "it follows a state that is not in the project")
            values.skip_all()
        elif body := list(_settings(context, item, values, quantities)):
            blocks[state] = Entry(f"when {context.name(group)} is {context.name(state)}", body)
    return list(blocks.values())


def values_in_states(
    context: Context, item: Item, wwise: str, name: str, read: Callable[[Item], str | bool]
) -> list[Entry]:
    """Return a `when` block for each state that has the property `wwise`, with what `read` makes of it."""
    blocks = {
        state: Entry(f"when {context.name(group)} is {context.name(state)}", [setting(name, read(values))])
        for state, values in custom_states(item)
        if state.kind == "State" and context.has(state) and (group := state.holder) and values.has(wwise)
    }
    return list(blocks.values())


def custom_states(item: Item) -> Iterator[tuple[Item, Item]]:
    """Give each state that `item` follows, with the object that holds its offsets."""
    at = item.project.at
    item.at("StateInfo/StateGroupList/StateGroupInfo/StateGroupRef")
    for custom in item.element.all("StateInfo/CustomStateList/CustomState"):
        for state in at(custom, "StateRef"):
            yield from ((state, values) for values in at(custom, "CustomState") + at(custom, "State"))


def _settings(context: Context, item: Item, values: Item, quantities: Quantities) -> Iterator[Entry]:
    sums = dict.fromkeys(quantities.values(), 0.0)
    for wwise, target in quantities.items():
        sums[target] += values.number(wwise)
    for (name, quantity), value in sums.items():
        if value < 0 and quantity.spell in (LOWPASS.spell, HIGHPASS.spell):
            context.report.leave_out_part(item, "a state cannot open a filter in akpy", values.element)
        elif value:
            yield setting(name, quantity.written(value))
