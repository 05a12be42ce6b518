"""Sets the mixer up with a project's buses, and the output's speakers."""

from ctypes import addressof

from akpy.engine.routing import AZIMUTHS, sides_of
from akpy.engine.strands import Strand
from akpy.engine.syncs import Syncs
from akpy.engine.values import Value
from akpy.mixer.levels import Level
from akpy.mixer.protocol import Op
from akpy.mixer.space import Reference
from akpy.mixer.state import Speaker
from akpy.model.project import MASTER_BUS, Bus, Init, buses_above, mixing_order


class Buses:
    """The name of a bus that a reload has removed stays, and stands for the master."""

    def __init__(self, syncs: Syncs, init: Init) -> None:
        self._syncs = syncs
        self.definitions: dict[str, Bus] = {}
        self.strands: dict[str, Strand] = {}
        self.addresses: dict[str, int] = {}
        #: For each bus, itself and then its ancestors.
        self.lines: dict[str, tuple[str, ...]] = {}
        #: It lies above the master, so that a master that is replaced can ring out beside the new one.
        self._output = Strand(syncs, Bus("", None), None, [])
        self._live: dict[str, Strand] = {}
        self._ringing: list[Strand] = []
        self._table: object = None
        self._sliders: dict[str, float] = {}
        self._duck_gains: dict[str, dict[str, Value]] = {}
        self.revise(init)

        state = syncs.mixer.state
        state.sides = tuple(sides_of(state.channels))  # type: ignore[assignment]
        speakers = sorted((azimuth, output) for output, azimuth in AZIMUTHS[state.channels].items())
        state.speakers = tuple(Speaker(output, azimuth) for azimuth, output in speakers)  # type: ignore[assignment]
        state.speaker_count = len(speakers)

    def set_slider(self, name: str, volume: float) -> None:
        self._sliders[name] = volume
        if name in self._live:
            self._syncs.mixer.send(Op.SLIDE, self._live[name].record, value=volume)

    def revise(self, init: Init) -> None:
        """Take these buses. Sounds that play have to be routed anew, and adjustments added again."""
        mixer, old = self._syncs.mixer, self._live
        definitions = {bus.name: bus for bus in init.buses}
        self._live = live = {}
        for name in reversed(mixing_order(init.buses)):
            live[name] = self._strand_for(definitions[name], old.get(name))
        for bus in init.buses:
            live[bus.name].set_levels(bus, live[bus.parent].voice_node if bus.parent else None)
        for bus in init.buses:
            for duck in bus.ducks:
                gain = self._duck_gains[bus.name][duck.bus]
                live[duck.bus].node.add_term(mixer, Level.GAIN, gain, in_decibels=False)

        replaced = [strand for name, strand in old.items() if live.get(name) is not strand]
        for strand in replaced:
            mixer.patch(strand.record, duck_count=0, is_replaced=True)
            strand.replaced_at = self._syncs.now
        mixer.keep((self._ringing, self._table))
        self._ringing = replaced + _still_needed(self._ringing, self._syncs.now)
        strands = [self._output, *live.values(), *self._ringing]
        self._table = table = (Reference * len(strands))(*(Reference(each.address) for each in strands))
        has_hdr = any(strand.hdr for strand in strands)
        mixer.patch(mixer.state, buses=addressof(table), bus_count=len(strands), has_hdr=has_hdr)

        self.definitions = {name: Bus(name, MASTER_BUS) for name in self.definitions} | definitions
        self.strands = {name: live.get(name, live[MASTER_BUS]) for name in self.definitions}
        self.addresses = {name: strand.address for name, strand in self.strands.items()}
        self.lines = {name: (name, *buses_above(name, self.definitions)) for name in self.definitions}

    def has(self, name: str) -> bool:
        return name in self._live

    def _strand_for(self, bus: Bus, old: Strand | None) -> Strand:
        parent = self._live[bus.parent] if bus.parent else self._output
        sent_to = [self._live[send.bus] for send in bus.sends]
        if old and old.suits(bus, [parent, *sent_to]):
            return old
        strand = Strand(self._syncs, bus, parent, sent_to)
        strand.record.slider = self._sliders.get(bus.name, 1.0)
        known = self._duck_gains.get(bus.name, {})
        gains = self._duck_gains[bus.name] = {
            duck.bus: known.get(duck.bus) or Value(1.0) for duck in bus.ducks
        }
        # A duck moves when it finds itself on the wrong side, so this has it go on from where the gain is.
        strand.set_ducks(gains, is_down=bool(old and not old.record.voice_count))
        if bus.hdr and strand.hdr and old and old.hdr:
            strand.hdr.top = old.hdr.top
        return strand


def _still_needed(strands: list[Strand], now: int) -> list[Strand]:
    """Leave out those that are silent, unless a later one feeds them.

    A sound can start on one until the mixer has heard of its replacement. A paused voice is not counted
    on its bus, but points to it until the next block has been mixed.
    """
    needed: list[Strand] = []
    for strand in reversed(strands):
        is_recent = strand.replaced_at == now or not strand.record.is_replaced
        if is_recent or not strand.is_idle or any(strand in other.fed for other in needed):
            needed.append(strand)
    return needed[::-1]
