"""The list of all sounds. What a sound inherits is that of the objects that it is declared in."""

from collections import defaultdict

from akpy.bank.contents import played_by
from akpy.model.objects import FOREVER, Sound, children_of, is_named
from akpy.model.project import MASTER_BUS, Project
from akpy.model.properties import Property
from akpy.studio.core import Json
from akpy.studio.views.project.outline import Outline


def sound_rows(outline: Outline) -> list[Json]:
    banks = _banks_by_object(outline.snapshot.project)
    return [
        sound_row(outline, sound) | {"banks": ", ".join(banks.get(key, ()))}
        for key, sound in outline.objects.items()
        if isinstance(sound, Sound)
    ]


def sound_row(outline: Outline, sound: Sound) -> Json:
    lineage, snapshot = outline.snapshot.lineage(sound), outline.snapshot
    settings = (setting for each in lineage for setting in each.properties.settings)
    row: Json = {
        "id": f"object:{sound.key}",
        "file": "" if sound.tone else sound.file,
        "container": next((each.key for each in lineage[1:] if is_named(each.key)), ""),
        "codec": sound.storage.codec.value,
        "stream": "yes" if sound.storage.stream else "",
        "loop": "forever" if sound.loop == FOREVER else _passes(sound),
        "bus": next((each.bus for each in lineage if each.bus), MASTER_BUS),
        "volume": sum(each.value.at(0.5) for each in settings if each.property is Property.VOLUME),
    }
    if entry := snapshot.entry_of(sound):
        info = entry.info
        row |= {"seconds": info.frames / info.rate, "channels": len(info.speakers), "rate": info.rate}
        row["bytes"] = snapshot.sizes.get(sound.file)
    return row


def _banks_by_object(project: Project) -> dict[str, list[str]]:
    """Unlike a build, this has to do without the objects and events that have errors."""
    banks: dict[str, list[str]] = defaultdict(list)
    for bank in project.init.banks:
        waiting = played_by(project.events[name] for name in bank.events if name in project.events)
        while waiting:
            key = waiting.pop()
            if key in project.objects and banks[key][-1:] != [bank.name]:
                banks[key].append(bank.name)
                waiting += children_of(project.objects[key])
    return banks


def _passes(sound: Sound) -> str:
    most = sound.loop or 0
    return f"{most - sound.loop_spread} .. {most}" if sound.loop_spread else str(most or "")
