"""What an engine has loaded, as plain data for the studio."""

from typing import Any

from akpy.bank.contents import played_by, reached_from
from akpy.engine.catalog import Catalog, LoadedEvent, event_playing
from akpy.engine.properties import amplitude
from akpy.model.objects import Sound, is_named, label_of
from akpy.model.space import Attenuation

_CURVE_STEPS = 48


def inventory(catalog: Catalog) -> dict[str, Any]:
    """Names that begin with a backtick are made up by akpy, and left out."""
    init, banks = catalog.init, list(catalog.banks.values())
    playable = {key for bank in banks for key in bank.playable_keys()}
    objects = {key: each for bank in banks for key, each in bank.bank.objects.items()}
    metered = {effect.parameter for bus in init.buses for effect in bus.effects}
    return {
        "events": sorted({name for bank in banks for name in bank.events if not name.startswith("`")}),
        "objects": [
            {
                "key": key,
                "type": type(each).__name__,
                "label": label_of(each) if isinstance(each, Sound) else key if is_named(key) else "",
                "parent": each.parent,
                "isPlayable": key in playable,
            }
            for key, each in objects.items()
        ],
        "parameters": [
            {
                "name": each.name,
                "low": each.minimum,
                "high": each.maximum,
                "default": each.default,
                "follows": each.builtin.value if each.builtin else "meter" if each.name in metered else None,
            }
            for each in init.parameters
        ],
        "switches": [
            {"name": each.name, "values": list(dict.fromkeys(each.values)), "follows": each.parameter}
            for each in init.switch_groups
        ],
        "states": [{"name": each.name, "values": each.values} for each in init.state_groups],
        "triggers": init.triggers,
        "buses": [
            {"name": bus.name, "parent": bus.parent, "isAuxiliary": bus.is_auxiliary} for bus in init.buses
        ],
    }


def playing_object(catalog: Catalog, key: str) -> LoadedEvent:
    """Make up an event that plays an object of a loaded bank, also one that has no name."""
    banks = list(catalog.banks.values())
    found = next((bank for bank in banks if key in bank.bank.objects and key in bank.playable_keys()), None)
    return event_playing(key, found) if found else catalog.event_for_object(key)


def attenuations_of(catalog: Catalog, event: LoadedEvent) -> list[dict[str, Any]]:
    """Return the attenuations that a post may use, each with its gain at even steps out to its reach."""
    bank, events = event.bank, [event.definition]
    for each in events:
        events += [bank.events[name] for name in each.posted if bank.events[name] not in events]
    played = played_by(events)
    names = {bank.path_to(key).inherited.get("attenuation") for key in played}
    names |= {bank.bank.objects[key].attenuation for key in reached_from(played, bank.bank.objects)}
    return [
        {"name": each.name, "reach": each.max_distance, "gains": _gains(each)}
        for each in catalog.init.attenuations
        if each.name in names
    ]


def _gains(attenuation: Attenuation) -> list[float]:
    points, gains = attenuation.volume, []
    for step in range(_CURVE_STEPS + 1):
        x = attenuation.max_distance * step / _CURVE_STEPS
        before, after = [p for p in points if p.x <= x], [p for p in points if p.x > x]
        if before and after:
            left, right = before[-1], after[0]
            share = left.shape.progress((x - left.x) / (right.x - left.x))
            gains.append(amplitude(left.y) + (amplitude(right.y) - amplitude(left.y)) * share)
        else:
            gains.append(amplitude((before[-1:] or after)[0].y) if points else 1.0)
    return gains
