"""The names that a game can use: the game syncs and buses of Init, and the events of the loaded banks."""

import itertools
import threading
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from attrs import define, field

from akpy.bank.editions import Edition, bank_path
from akpy.bank.faults import blaming
from akpy.engine.paths import LoadedBank
from akpy.engine.streams.library import AudioLibrary
from akpy.model.errors import AkError, nearest
from akpy.model.events import Event, Play
from akpy.model.ids import get_id
from akpy.model.interrupts import Uninterrupted
from akpy.model.objects import is_named
from akpy.model.project import INIT_BANK, Init
from akpy.model.syncs import StateGroup, SwitchGroup

T = TypeVar("T")
Name = str | int

_MOST_LISTED = 8


class UnknownNameError(AkError):
    """A shipped game can have these reported instead of raised."""


@define
class LoadedEvent:
    definition: Event
    bank: LoadedBank
    #: Its one action, if that is a play which nothing can hold back.
    sole_play: Play | None = field(init=False)

    def __attrs_post_init__(self) -> None:
        event = self.definition
        play = event.actions[0] if len(event.actions) == 1 and not (event.cooldown or event.limit) else None
        self.sole_play = play if isinstance(play, Play) and play.probability == 1 else None


class Reading(NamedTuple):
    bank: LoadedBank
    edition: Edition
    language: str | None


#: For each loaded bank, what a new edition has in its place.
Successors = dict[LoadedBank, LoadedBank | None]


class Names(Generic[T]):
    """Finds things of one kind by name, in any letter case, or by ID."""

    def __init__(self, kind: str, things: Iterable[tuple[str, T]], uses: "Names[str] | None" = None) -> None:
        """`uses` says how to use the names of other kinds that are easily taken for this one."""
        self._kind, self._uses = kind, uses
        self._by_name = dict(things)
        self._by_id = {get_id(name): thing for name, thing in self._by_name.items()}

    def get(self, name: Name) -> T | None:
        if isinstance(name, str):
            found = self._by_name.get(name)
            return self._by_id.get(get_id(unicodedata.normalize("NFC", name))) if found is None else found
        if not hasattr(name, "__index__"):
            raise AkError(f"the {self._kind} must be given as a name or an ID, not as {name!r}")
        return self._by_id.get(int(name))

    def __getitem__(self, name: Name) -> T:
        found = self.get(name)
        if found is not None:
            return found
        if self._uses and (use := self._uses.get(name)):
            cure = use
        elif isinstance(name, str) and (guess := nearest(name, self._by_name)):
            cure = f"did you mean {guess!r}?"
        elif 0 < len(self._by_name) <= _MOST_LISTED:
            cure = "use one of " + ", ".join(map(repr, self._by_name))
        else:
            cure = "declare it in the project and build the banks again"
        raise UnknownNameError(f"unknown {self._kind} {name!r}; {cure}")


class Catalog:
    def __init__(self, folder: Path, edition: Edition, sample_rate: int, channels: int) -> None:
        self.folder = folder
        self.format = sample_rate, channels
        #: For the banks that are loaded from now on. None is the first.
        self.language: str | None = None
        self._lock = threading.RLock()
        self.audio = AudioLibrary(sample_rate, channels)
        self.banks: dict[str, LoadedBank] = {}
        #: How each of those was read.
        self._readings: dict[str, Reading] = {}
        #: The loaded events, by their declared name and by ID.
        self._events: dict[Name, LoadedEvent] = {}
        self._loads = itertools.count(1)
        #: Are told of each bank before its events can be posted, and of all banks after a reload.
        self.on_load: Callable[[Reading], None] | None = None
        self.on_reload: Callable[[Iterable[Reading]], None] | None = None
        self._adopt(edition)

    def _adopt(self, edition: Edition) -> None:
        self._edition = edition
        self.init = init = edition.init
        uses = Names("name", _uses_of(init))
        self.parameters = Names("parameter", ((p.name, p) for p in init.parameters), uses)
        self.buses = Names("bus", ((bus.name, bus.name) for bus in init.buses), uses)
        self.auxiliary_buses = Names(
            "auxiliary bus", ((b.name, b.name) for b in init.buses if b.is_auxiliary)
        )
        self.switch_groups = Names(
            "switch group", ((g.name, (g, _values_of(g))) for g in init.switch_groups), uses
        )
        self.state_groups = Names(
            "state group", ((g.name, (g, _values_of(g))) for g in init.state_groups), uses
        )
        self.triggers = Names("trigger", ((trigger, trigger) for trigger in init.triggers))
        self.languages = Names("language", ((language, language) for language in init.languages))
        self._listings = Names("bank", ((listing.name, listing) for listing in init.banks))
        self._homes = Names(
            "event", ((event, bank.name) for bank in init.banks[::-1] for event in bank.events)
        )

    def event(self, name: Name) -> LoadedEvent:
        try:
            return self._events[name]
        except (KeyError, TypeError):
            home = self._homes[name]
        found = self._events.get(
            get_id(unicodedata.normalize("NFC", name)) if isinstance(name, str) else name
        )
        if found is None:
            raise UnknownNameError(f"the event {name!r} is not loaded; call load_bank({home!r}) first")
        return found

    def home_of(self, event: Name) -> str:
        """Return a bank that has the event."""
        return self._homes[event]

    def readings(self) -> list[Reading]:
        return list(self._readings.values())

    def load(self, name: Name) -> None:
        if loaded := self.read(name, self.language, check=lambda: None):
            self.add(loaded)

    def read(self, name: Name, language: str | None, check: Callable[[], None]) -> Reading | None:
        """Do the slow part of a load, on any thread, unless the bank is loaded. `check` may break it off."""
        bank_name = self.bank_name(name)
        if bank_name is None or bank_name in self.banks:
            return None
        return self._read(self._edition, bank_name, language, check)

    def add(self, reading: Reading) -> None:
        name = reading.bank.bank.name
        with self._lock, Uninterrupted():
            if reading.edition is not self._edition and self._listings.get(name):
                reading = self._read(self._edition, name, reading.language)
            if reading.edition is self._edition and name not in self.banks:
                reading.bank.load = next(self._loads)
                if on_load := self.on_load:
                    on_load(reading)
                self.banks[name], self._readings[name] = reading.bank, reading
                self._offer(reading.bank)

    def read_again(self, edition: Edition, known: Mapping[str, Reading]) -> dict[str, Reading]:
        """Read from `edition` the loaded banks that it still has, but for those `known`. On any thread."""
        names, readings = {listing.name for listing in edition.init.banks}, dict(known)
        for name, old in list(self._readings.items()):
            if name in names and (name not in known or known[name].language != old.language):
                readings[name] = self._read(edition, name, old.language)
        return readings

    @contextmanager
    def revising(self, edition: Edition, known: Mapping[str, Reading]) -> Iterator[Successors]:
        """Go over to `edition`. Within, each loaded bank is to become its successor, or to stop."""
        with self._lock:
            readings = self.read_again(edition, known)
            yield {old: readings[name].bank if name in readings else None for name, old in self.banks.items()}
            self._adopt(edition)
            self.banks = {name: bank for name, bank in self.banks.items() if name in readings}
            self._readings = {name: readings[name]._replace(bank=bank) for name, bank in self.banks.items()}
            self._events = {name: each for name, each in self._events.items() if str(name).startswith("`")}
            for loaded in self.banks.values():
                self._offer(loaded)
            if self.on_reload:
                self.on_reload(self.readings())

    def unload(self, name: Name) -> tuple[LoadedBank, frozenset[str]] | None:
        """Take a bank's events off the list. Return it, with those of them that no other bank has."""
        bank_name = self.bank_name(name)
        with self._lock:
            loaded = self.banks.pop(bank_name, None) if bank_name else None
            if loaded is None:
                return None
            del self._readings[loaded.bank.name]
            orphans = {event.name for event in loaded.bank.events}
            for other in self.banks.values():
                if shared := orphans.intersection(self._listings[other.bank.name].events):
                    orphans -= shared
                    self._offer(other)
            for event in orphans:
                del self._events[event], self._events[get_id(event)]
            return loaded, frozenset(orphans)

    def event_for_object(self, name: str) -> LoadedEvent:
        """Make up an event that plays a named object of a loaded bank."""
        banks = list(self.banks.values())
        playable = ((key, (key, bank)) for bank in banks for key in bank.playable_keys() if is_named(key))
        return event_playing(*Names("event or audio object", playable)[name])

    def offer_object(self, name: str) -> str:
        """Let that event be posted, and return its name."""
        event = self.event_for_object(name)
        self._events[event.definition.name] = event
        return event.definition.name

    def clear(self) -> None:
        with self._lock:
            self.banks.clear()
            self._readings.clear()
            self._events.clear()

    def bank_name(self, name: Name) -> str | None:
        """Return the declared name, or None for Init, which is always loaded."""
        if isinstance(name, str) and name.lower().endswith(".bnk") and not self._listings.get(name):
            name = name[: -len(".bnk")]
        if (get_id(name) if isinstance(name, str) else name) == get_id(INIT_BANK):
            return None
        return self._listings[name].name

    def _read(
        self, edition: Edition, name: str, language: str | None, check: Callable[[], None] = lambda: None
    ) -> Reading:
        path = bank_path(self.folder, name)
        bank = edition.read(name, self.audio.resident, language)
        if bank.name != name:
            raise AkError(f"{path} holds the bank {bank.name!r}; build the banks again")
        with blaming(path):
            return Reading(self.audio.unpack(bank, check, self.banks.get(name)), edition, language)

    def _offer(self, loaded: LoadedBank) -> None:
        for event in loaded.bank.events:
            self._events[event.name] = self._events[get_id(event.name)] = LoadedEvent(event, loaded)


def event_playing(key: str, bank: LoadedBank) -> LoadedEvent:
    """No declared name begins with a backtick."""
    return LoadedEvent(Event(f"`{key}", (Play(target=key),)), bank)


def _uses_of(init: Init) -> Iterator[tuple[str, str]]:
    for things, kind, call in (
        (init.buses, "bus", "engine.bus(name).set_volume"),
        (init.parameters, "parameter", "set_rtpc"),
        (init.state_groups, "state group", "engine.set_state"),
        (init.switch_groups, "switch group", "set_switch"),
    ):
        yield from ((thing.name, f"that is a {kind}, which is set with {call}") for thing in things)


def _values_of(group: SwitchGroup | StateGroup) -> Names[str]:
    return Names(f"value of {group.name!r},", ((value, value) for value in group.values))
