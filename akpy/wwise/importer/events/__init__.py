"""Events, their actions, and banks."""

from akpy.wwise.importer.context import Context, Converter
from akpy.wwise.importer.events.actions import actions_of
from akpy.wwise.importer.events.banks import bank
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.text import Entry, declaration


def _event(context: Context, event: Item) -> Entry:
    actions = [entry for item in filter(context.has, event.members) for entry in actions_of(context, item)]
    return declaration(event, f"event {context.name(event)}", actions)


CONVERTERS: dict[str, Converter] = {"Event": _event, "SoundBank": bank}
