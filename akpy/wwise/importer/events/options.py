"""What all actions share: their options, and the names of what they act on."""

from collections.abc import Iterable, Iterator

from akpy.wwise.importer import kinds
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import SECONDS, fade
from akpy.wwise.importer.events.orders import Order
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.text import Entry, setting

_RISING = ("play", "resume", "unmute")
_FALLING = ("stop", "pause", "mute")


class Impossible(Exception):
    """An action cannot be imported. The message is the reason, for the report."""


def target_name(context: Context, target: Item) -> str:
    if target.kind not in kinds.SOUNDS | kinds.MUSIC | kinds.BUSES | {"MusicTrack"}:
        raise Impossible(f"akpy cannot aim this action at a {target.kind}")
    return context.qualified(target, "object", "bus")


def delay_of(order: Order) -> Iterator[Entry]:
    low, high = order.action.spread("Delay")
    if high > 0:
        yield setting("delay", SECONDS.range(low, high))


def fade_of(context: Context, order: Order) -> Iterator[Entry]:
    action = order.action
    low, high = (max(time, 0) for time in action.spread("FadeTime"))
    if low != high:
        context.report.approximate(action, "its fade takes the middle of its random range")
    # Wwise keeps a curve for each direction, whichever the action uses.
    shapes = {way: action.choice(f"Fade{way}Curve", action.choice("FadeCurve", 4)) for way in ("In", "Out")}
    is_falling = order.verb in _FALLING or (order.verb not in _RISING and not action.has("FadeInCurve"))
    if high > 0:
        yield setting("fade", fade((low + high) / 2, shapes["Out" if is_falling else "In"]))


def scope_of(order: Order) -> Iterator[Entry]:
    if order.is_global:
        yield setting("scope", "global")


def exceptions_of(context: Context, order: Order) -> Iterator[Entry]:
    spared: Iterable[Item | None] = map(context.project.meant_by, order.pointers) if order.is_for_all else ()
    yield from (
        setting("except", target_name(context, item)) for item in spared if item and context.has(item)
    )
