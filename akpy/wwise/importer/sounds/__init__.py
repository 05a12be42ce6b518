"""The actor-mixer hierarchy, and dialogue events."""

from akpy.wwise.importer.context import Context, Converter
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.sounds.blends import blend
from akpy.wwise.importer.sounds.dialogue import dialogue_event, switches_in
from akpy.wwise.importer.sounds.lists import random_or_sequence
from akpy.wwise.importer.sounds.properties import common
from akpy.wwise.importer.sounds.sources import sound
from akpy.wwise.importer.sounds.switches import switch
from akpy.wwise.importer.text import Entry, declaration


def _group(context: Context, item: Item) -> Entry:
    body = [*common(context, item), *context.contents(item), *switches_in(context, item)]
    return declaration(item, f"group {context.name(item)}", body)


CONVERTERS: dict[str, Converter] = {
    "ActorMixer": _group,
    "Sound": sound,
    "RandomSequenceContainer": random_or_sequence,
    "SwitchContainer": switch,
    "BlendContainer": blend,
    "DialogueEvent": dialogue_event,
}
