"""The actions that leave a lasting change on an object or a bus."""

from collections.abc import Callable

from akpy.model.curves import Point
from akpy.wwise.importer import curves, kinds, text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.events.options import Impossible, exceptions_of, fade_of, scope_of, target_name
from akpy.wwise.importer.events.orders import Order, slots_of
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.mixing.effects import effect_names
from akpy.wwise.importer.text import Entry, setting, spelt

#: Wwise's name for each, its quantity, and the values that an action can give it.
_PROPERTIES = {
    "volume": ("Volume", curves.VOLUME, (-96, 96)),
    "pitch": ("Pitch", curves.PITCH, (-4800, 4800)),
    "lowpass": ("Lowpass", curves.LOWPASS, (0, 100)),
    "highpass": ("Highpass", curves.HIGHPASS, (0, 100)),
}
_FILTERS = ("lowpass", "highpass")


def middle_of(context: Context, order: Order, name: str) -> float:
    low, high = order.action.spread(name)
    if low != high:
        context.report.approximate(order.action, "its value is the middle of its random range")
    return (low + high) / 2


def _change(context: Context, order: Order, target: Item) -> list[Entry]:
    verb, word = order.verb.split()[0], order.verb.split()[-1]
    name = target_name(context, target)
    wwise, quantity, _ = _PROPERTIES[word]
    value = middle_of(context, order, wwise) if verb == "set" else 0
    is_relative = verb == "set" and order.is_relative
    if is_relative and word != "volume" and (word in _FILTERS or target.kind in kinds.BUSES):
        context.report.approximate(
            order.action, "it replaces the last action's value, and does not add to it"
        )
        is_relative = False
    if target.kind in kinds.BUSES and word != "volume":
        return [_through_parameter(context, order, target, word, value)]
    if word == "pitch" and target.kind not in kinds.SOUNDS:
        raise Impossible("music has no pitch")
    if target.kind in kinds.BUSES and "bus" not in order.verb:
        context.report.approximate(order.action, "it changes the bus's volume, so its voices' sends stay")
    if word in _FILTERS:
        quantity = quantity.plus(_authored(target, wwise))
    head = f"{verb} {word} {name}" + (f" = {quantity.written(value)}" if verb == "set" else "")
    body = [*fade_of(context, order), *([setting("relative", True)] if is_relative else [])]
    return [Entry(head, [*body, *([] if target.kind in kinds.BUSES else scope_of(order))])]


def _authored(target: Item, wwise: str) -> float:
    """Wwise adds an action's filter to those of the object and all above it, and akpy takes one of them."""
    return sum(item.number(wwise) for item in (target, *target.holders()))


def _through_parameter(context: Context, order: Order, bus: Item, word: str, value: float) -> Entry:
    """akpy's actions change only the volume of a bus. For the rest, the bus gets a curve."""
    wwise, quantity, (low, high) = _PROPERTIES[word]
    key = f"{bus.guid} {word}"
    if key not in context.invented:
        name = context.invented[key] = spelt(context.names.fresh("parameter", f"{bus.name} {word}"))
        body = [setting("range", f"{low}..{high}"), setting("default", "0")]
        context.hoist(Entry(f"parameter {name}", body, comments=[f"The {word} that events give the bus."]))
        quantity = quantity.plus(_authored(bus, wwise)) if word in _FILTERS else quantity
        points = curves.written_points([Point(low, low), Point(high, high)], quantity, (low, high))
        context.additions.setdefault(bus, []).append(Entry(f"{word} by {name} {points}"))
    if not order.is_global and order.verb.startswith("set"):
        context.report.approximate(order.action, "it changes the bus for all game objects")
    head = f"set parameter {context.invented[key]} = {text.number(min(max(value, low), high))}"
    return Entry(head, [*fade_of(context, order), setting("scope", "global")])


def _reset_all(context: Context, order: Order) -> list[Entry]:
    word = order.verb.split()[-1]
    if word == "volume":
        context.report.approximate(order.action, "it resets the volumes of objects and of buses alike")
    scope = [setting("scope", "global")] if "bus" in order.verb else scope_of(order)
    return [Entry(f"reset {word} all", [*fade_of(context, order), *scope, *exceptions_of(context, order)])]


def _bypass(context: Context, order: Order, target: Item) -> list[Entry]:
    head, slots = f"{order.verb} {target_name(context, target)}", slots_of(order.action)
    chosen = [name for slot, name in effect_names(context, target).items() if slots is None or slot in slots]
    if not chosen:
        raise Impossible("its target has no such effect in akpy")
    effects = [[]] if slots is None else [[setting("effect", name)] for name in chosen]
    return [
        Entry(head, [*each, *([] if target.kind in kinds.BUSES else scope_of(order))]) for each in effects
    ]


def _reset_all_bypasses(context: Context, order: Order) -> list[Entry]:
    raise Impossible("akpy resets a bypass on one target at a time")


_WORDS = (*_PROPERTIES, "bus volume")

WRITERS: dict[str, Callable[[Context, Order, Item], list[Entry]]] = {
    **{f"{verb} {word}": _change for verb in ("set", "reset") for word in _WORDS},
    **dict.fromkeys(("bypass", "unbypass", "reset bypass"), _bypass),
}
FOR_ALL: dict[str, Callable[[Context, Order], list[Entry]]] = {
    **{f"reset {word}": _reset_all for word in _WORDS},
    "reset bypass": _reset_all_bypasses,
}
