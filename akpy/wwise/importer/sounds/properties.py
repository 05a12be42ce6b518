"""What all audio objects share."""

from collections.abc import Iterator

from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import HIGHPASS, LOWPASS, PITCH, SECONDS, VOLUME, Quantity, rtpc_curves
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.mixing.effects import effects_of
from akpy.wwise.importer.mixing.positioning import positioning_of
from akpy.wwise.importer.mixing.routing import routing_of
from akpy.wwise.importer.silence import volume_quantities
from akpy.wwise.importer.sounds.storage import storage_of
from akpy.wwise.importer.sounds.voices import voices_of
from akpy.wwise.importer.states import Quantities, custom_states, offsets
from akpy.wwise.importer.text import Entry, setting

_VOLUMES = "Volume", "MakeUpGain"
_FILTERS = {"Lowpass": ("lowpass", LOWPASS), "Highpass": ("highpass", HIGHPASS)}


def common(context: Context, item: Item, *, is_music: bool = False) -> list[Entry]:
    return [*playback_of(context, item, is_music=is_music), *storage_of(context, item)]


def playback_of(context: Context, item: Item, *, is_music: bool = False, gain: float = 0.0) -> list[Entry]:
    """Return all but the storage. `gain` is what a sound's source adds, in dB."""
    item.skip("Weight")  # it matters only to a random container, which reads it
    low, high = (sum(ends) + gain for ends in zip(*map(item.spread, _VOLUMES), strict=True))
    fixed, moving = volume_quantities(context, item, _VOLUMES, high)
    quantities = {**quantities_of(context, item), **dict.fromkeys(_VOLUMES, ("volume", moving))}
    if is_music:
        del quantities["Pitch"]
        item.skip("Pitch")
    return [
        *ranged("volume", fixed, low, high),
        *([] if is_music else _timing(item)),
        *_filters(context, item),
        *routing_of(context, item),
        *positioning_of(context, item),
        *voices_of(context, item, is_music=is_music),
        *curves_of(context, item, quantities),
        *offsets(context, item, quantities),
        *effects_of(context, item),
    ]


def quantities_of(context: Context, item: Item) -> Quantities:
    """Return what curves and states can move. They move a filter from the sum of its fixed values."""
    chain = [item, *item.holders()] if _filters_add(context) else []
    return {
        **dict.fromkeys(_VOLUMES, ("volume", VOLUME)),
        "Pitch": ("pitch", PITCH),
        **{
            wwise: (name, quantity.plus(sum(each.number(wwise) for each in chain)))
            for wwise, (name, quantity) in _FILTERS.items()
        },
    }


def curves_of(context: Context, item: Item, quantities: Quantities) -> list[Entry]:
    curves: dict[str, Entry] = {}
    for wwise, (name, quantity) in quantities.items():
        for entry in rtpc_curves(context, item, wwise, name, quantity):
            if curves.setdefault(entry.head.rpartition("{")[0], entry) is not entry:
                context.report.leave_out(
                    entry.origins[0], "another curve joins the same parameter and property"
                )
    return list(curves.values())


def ranged(name: str, quantity: Quantity, low: float, high: float) -> list[Entry]:
    """Leave out a value that changes nothing."""
    written = quantity.range(low, high)
    return [setting(name, written)] if written != quantity.written(0) else []


def _timing(item: Item) -> Iterator[Entry]:
    yield from ranged("pitch", PITCH, *item.spread("Pitch"))
    yield from ranged("initial_delay", SECONDS, *item.spread("InitialDelay"))


def _filters(context: Context, item: Item) -> Iterator[Entry]:
    """akpy keeps the most closed of several filters, so each object gets the sum down to itself."""
    for wwise, (name, plain) in _FILTERS.items():
        if item.spread(wwise) != (0, 0) and _filters_add(context):
            yield from ranged(name, plain, *(_total(item, wwise) + each for each in item.randomizer(wwise)))
        else:
            yield from ranged(name, plain, *item.spread(wwise))
        if _filters_add(context) and not _adds_exactly(item, wwise):
            context.report.approximate(
                item, "its filter follows the most closed of several changing values, which Wwise adds"
            )


def _total(item: Item, wwise: str) -> float:
    return sum(each.number(wwise) for each in (item, *item.holders()))


def _adds_exactly(item: Item, wwise: str) -> bool:
    own = _changes(item, wwise)
    if not own and not item.number(wwise):
        return True
    opens = item.spread(wwise)[0] < 0 and any(each.number(wwise) for each in item.holders())
    return own <= 1 and not opens and not any(_changes(each, wwise) for each in item.holders())


def _changes(item: Item, wwise: str) -> int:
    """Count the randomizer, curves and state groups that change a property."""
    groups = {state.holder for state, values in custom_states(item) if values.number(wwise)}
    return (item.randomizer(wwise) != (0, 0)) + len(item.rtpcs(wwise)) + len(groups)


def _filters_add(context: Context) -> bool:
    """A project may choose that the highest value holds instead, as in akpy."""
    return not context.project.settings.choice("FilterBehavior")
