"""What states do to buses, sends and effects.

The package `sounds` builds on this one, so its reader of states is imported only when it is called.
"""

from collections.abc import Callable, Mapping

from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import Quantity
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.text import Entry, setting


def offsets(context: Context, item: Item, quantities: Mapping[str, tuple[str, Quantity]]) -> list[Entry]:
    from akpy.wwise.importer.sounds import states

    return states.offsets(context, item, quantities)


def values_in_states(
    context: Context, item: Item, wwise: str, name: str, read: Callable[[Item], str | bool]
) -> list[Entry]:
    """Return a `when` block for each state that has the property `wwise`, with what `read` makes of it."""
    from akpy.wwise.importer.sounds.states import custom_states

    blocks = {
        state: Entry(f"when {context.name(group)} is {context.name(state)}", [setting(name, read(values))])
        for state, values in custom_states(item)
        if state.kind == "State" and context.has(state) and (group := state.holder) and values.has(wwise)
    }
    return list(blocks.values())
