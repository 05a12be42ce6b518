"""A whole project, and the two kinds of bank that it is built into.

Every reference is spelled as its declaration is, so names compare with `==`.
"""

import graphlib
from collections.abc import Iterator, Mapping, Sequence

from attrs import frozen

from akpy.model.effects import Effect
from akpy.model.events import Event
from akpy.model.media import Media, PackedMedia, media_key
from akpy.model.mixing import Duck, Hdr, Limit, Send
from akpy.model.modulators import Modulator
from akpy.model.objects import AudioObject, Sound
from akpy.model.properties import Properties
from akpy.model.space import Attenuation, Muffling
from akpy.model.syncs import Parameter, StateGroup, SwitchGroup

MASTER_BUS = "master"
DEFAULT_BANK = "main"
INIT_BANK = "Init"


@frozen
class Bus:
    """Only the master has no parent. A bus has no random range."""

    name: str
    parent: str | None
    properties: Properties = Properties()  # only volume, which acts on the mix, after the effects
    #: Volume, pitch and filters that act on each voice below the bus, and so before its sends.
    voice_properties: Properties = Properties()
    is_auxiliary: bool = False  # only such a bus takes sends
    sends: tuple[Send, ...] = ()  # of the mix, after its volume
    effects: tuple[Effect, ...] = ()
    ducks: tuple[Duck, ...] = ()  # never of itself or of a bus above it
    hdr: Hdr | None = None  # never under another bus that has it
    limit: Limit | None = None
    dry_properties: Properties = Properties()  # only volume, on the way to the parent and not to the sends


@frozen
class BankListing:
    """The events of a bank. An event may be in several banks."""

    name: str
    events: tuple[str, ...]


@frozen
class Attachment:
    """The data of an extension. Only the extension knows what its `version` and `json` mean."""

    name: str  # in lower case
    version: int
    json: str


@frozen
class Init:
    """What all banks share. The master is the first bus, and a parent stands before its children."""

    switch_groups: tuple[SwitchGroup, ...] = ()
    state_groups: tuple[StateGroup, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    buses: tuple[Bus, ...] = (Bus(MASTER_BUS, None),)
    banks: tuple[BankListing, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    attenuations: tuple[Attenuation, ...] = ()
    modulators: tuple[Modulator, ...] = ()
    obstruction: Muffling = Muffling()
    occlusion: Muffling = Muffling()
    languages: tuple[str, ...] = ()  # the first is that of `Sound.file`
    triggers: tuple[str, ...] = ()


def buses_above(name: str, buses: Mapping[str, Bus]) -> Iterator[str]:
    """Yield the parent of a bus, then that one's, and so on."""
    while name in buses and (parent := buses[name].parent) is not None:
        yield (name := parent)


def mixing_order(buses: Sequence[Bus]) -> list[str]:
    """Return the buses' names, each before all that it feeds, or raise `graphlib.CycleError`."""
    order: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for bus in buses:
        order.add(bus.name)
        for fed in (bus.parent, *(send.bus for send in bus.sends)):
            if fed is not None:
                order.add(fed, bus.name)
    return list(order.static_order())


@frozen
class Project:
    init: Init
    objects: Mapping[str, AudioObject]
    events: Mapping[str, Event]


@frozen
class Bank:
    """Events, all that they can play, and the declaring parents of what they play by name.

    Such a parent is there for its properties and bus, so its other children may be absent.
    """

    name: str
    events: tuple[Event, ...]
    objects: Mapping[str, AudioObject]
    media: Mapping[str, Media | PackedMedia]  # by `media_key`

    def media_of(self, sound: Sound) -> Media | PackedMedia:
        return self.media[media_key(sound.file, sound.storage)]
