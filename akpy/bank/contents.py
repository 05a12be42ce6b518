"""Which part of a project goes into a bank, and what ties that bank to its Init."""

import hashlib
import json
from collections.abc import Iterable, Mapping

from attrs import frozen

from akpy.bank.faults import require
from akpy.model.events import Event, Play
from akpy.model.objects import AudioObject, Sound, children_of
from akpy.model.project import BankListing, Init, Project
from akpy.model.reach import reach


@frozen
class Contents:
    """All of a bank but its audio."""

    name: str
    fingerprint: bytes  # of the Init that it was built with
    events: tuple[Event, ...]
    objects: tuple[AudioObject, ...]

    @property
    def files(self) -> list[str]:
        sounds = [definition for definition in self.objects if isinstance(definition, Sound)]
        return sorted({file for sound in sounds for file in files_of(sound)})


def files_of(sound: Sound) -> list[str]:
    """Return its file in each language. An external sound has none."""
    return [sound.file, *(each.file for each in sound.translations)] if sound.file else []


def contents_of(project: Project, listing: BankListing) -> Contents:
    events = tuple(project.events[name] for name in listing.events)
    objects = tuple(project.objects[key] for key in sorted(needed_by(events, project.objects)))
    return Contents(listing.name, fingerprint(project.init), events, objects)


def fingerprint(init: Init) -> bytes:
    """Digest the names that banks refer to. Values stay out, so that a new mix rewrites only the Init."""
    names: list[object] = [
        sorted([group.name, *sorted(set(group.values))] for group in init.switch_groups),
        sorted([group.name, *sorted(group.values)] for group in init.state_groups),
        sorted(parameter.name for parameter in init.parameters),
        sorted(bus.name for bus in init.buses),
    ]
    rarer = [
        sorted(bus.name for bus in init.buses if bus.is_auxiliary),
        sorted(attenuation.name for attenuation in init.attenuations),
        sorted(modulator.name for modulator in init.modulators),
        list(init.languages),
    ]
    if any(rarer):
        names += rarer
    if init.triggers:
        names.append(sorted(init.triggers))
    return hashlib.sha256(json.dumps(names, separators=(",", ":")).encode()).digest()


def played_by(events: Iterable[Event]) -> list[str]:
    return [action.target for event in events for action in event.actions if isinstance(action, Play)]


def reached_from(keys: Iterable[str], objects: Mapping[str, AudioObject]) -> set[str]:
    """Return `keys`, and the keys of all that those can play."""

    def children(key: str) -> tuple[str, ...]:
        require(key in objects, f"the object {key!r} is missing")
        return children_of(objects[key])

    return set(reach(keys, children))


def needed_by(events: Iterable[Event], objects: Mapping[str, AudioObject]) -> set[str]:
    """Return the keys of all that `events` can play, and of the containers and groups that declare those."""
    needed = reached_from(played_by(events), objects)
    for key in sorted(needed):
        while (parent := objects[key].parent) is not None and parent not in needed:
            require(parent in objects, f"the object {parent!r} is missing")
            needed.add(parent)
            key = parent
    return needed
