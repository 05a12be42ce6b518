"""All that is known while a project is read."""

from collections import Counter
from collections.abc import Callable, Container, Iterable
from pathlib import Path
from typing import NamedTuple

from attrs import Factory, frozen

from akpy.dsl.graphs.drafts import DraftGraph
from akpy.dsl.names import Names, Resolver
from akpy.dsl.notes import Notes
from akpy.dsl.paths import Files
from akpy.dsl.report import Report
from akpy.dsl.syntax import Token
from akpy.model.effects import Effect
from akpy.model.events import Event
from akpy.model.modulators import Modulator
from akpy.model.objects import AudioObject
from akpy.model.project import DEFAULT_BANK, MASTER_BUS, BankListing, Bus
from akpy.model.space import Attenuation, Muffling
from akpy.model.syncs import GroupRef, Parameter, StateGroup, SwitchGroup


@frozen
class Draft:
    """An effect as it is written, before the place where it runs has given it defaults."""

    parts: tuple[Effect, ...]  # an equaliser has one for each band
    given: frozenset[str] = frozenset()  # the properties that stand in the text


class Tally(NamedTuple):
    """What counts towards the limits of a whole project."""

    globbed_files: int = 0
    copied_nodes: int = 0


@frozen
class Rest:
    """What is known of the declarations that are not read, where only an excerpt is."""

    banks: tuple[BankListing, ...] = ()  # those that stay as they are
    listed: Container[int] = ()  # the IDs of the events that any bank lists
    cues: Iterable[str] = ()
    tally: Tally = Factory(Tally)  # no less than theirs


class Context:
    def __init__(self, folder: Path, notes: Notes | None = None, rest: Rest | None = None) -> None:
        self.rest = rest or Rest()
        self.report = Report(notes)
        self.resolve = Resolver(self.report)
        self.files = Files(folder, self.report)

        self.parameters: Names[Parameter] = self.resolve.new_space("parameter")
        self.modulators: Names[Modulator] = self.resolve.new_space("modulator")
        self.switch_groups: Names[SwitchGroup] = self.resolve.new_space("switch group")
        self.state_groups: Names[StateGroup] = self.resolve.new_space("state group")
        self.triggers: Names[str] = self.resolve.new_space("trigger")
        self.cues: Names[None] = Names("cue", self.report)
        self.languages: Names[None] = self.resolve.new_space("language")
        self.effects: Names[Draft] = self.resolve.new_space("effect")
        self.attenuations: Names[Attenuation] = self.resolve.new_space("attenuation")
        self.buses: Names[Bus] = self.resolve.new_space("bus", MASTER_BUS)
        self.objects: Names[AudioObject] = self.resolve.new_space("audio object")
        self.events: Names[Event] = self.resolve.new_space("event")
        self.banks: Names[BankListing] = self.resolve.new_space("bank", DEFAULT_BANK)

        #: The values of each group that has any.
        self.values: dict[GroupRef, Names[None]] = {}
        #: Where each audio object is declared, by key; for a sound, its path. So are cues and nodes.
        self.origins: dict[str, Token] = {}
        #: Where a container uses an object by name, by the keys of both.
        self.uses: dict[tuple[str, str], Token] = {}
        #: Where a bus sends to another, and where an event posts another, by the names of both.
        self.sends: dict[tuple[str, str], Token] = {}
        self.posts: dict[tuple[str, str], Token] = {}
        #: What the project says of obstruction and occlusion, under those words.
        self.mufflings: dict[str, Muffling] = {}
        #: The music of which an error has left children or cues unread, by key.
        self.incomplete: set[str] = set()
        #: The statements of each graph, by key.
        self.graphs: dict[str, DraftGraph] = {}
        #: How many nodes have been copied from graphs into those that use them.
        self.copied_nodes = self.rest.tally.copied_nodes
        #: Checks that need definitions which may not have been read yet. Each may raise `Fault`.
        self.deferred: list[Callable[[], None]] = []
        #: How often each key has been asked for, to tell unnamed siblings apart.
        self.key_counts: Counter[str] = Counter()
