"""A tool's mutes and solos. They change what is heard, and not which voices play, duck or yield."""

from collections.abc import Iterable

from akpy.engine.buses import Buses
from akpy.engine.monitoring.labels import Label, Labels
from akpy.mixer.host import MixerHost
from akpy.mixer.taps import Hearing
from akpy.model.events import Target, TargetKind


class Mutes:
    """Goes by names, so it holds through reloads and for banks that are loaded later. A mute beats a solo."""

    def __init__(self, mixer: MixerHost, buses: Buses) -> None:
        self._mixer, self._buses = mixer, buses
        self.muted: frozenset[Target] = frozenset()
        self.soloed: frozenset[Target] = frozenset()
        self.labels = Labels(self.hearing_of)

    def set(self, muted: Iterable[Target], soloed: Iterable[Target]) -> None:
        """A command of the director: mute and solo these objects and buses, and no others."""
        self.muted, self.soloed = frozenset(muted), frozenset(soloed)
        self._send()

    def apply(self) -> None:
        """Follow buses that a reload has replaced."""
        if self.muted or self.soloed:
            self._send()

    def hearing_of(self, label: Label) -> Hearing:
        if not (self.muted or self.soloed):
            return Hearing.HEARD
        targets = {
            *(Target(TargetKind.OBJECT, key) for key in label.path),
            *(Target(TargetKind.BUS, name) for name in label.buses),
        }
        if targets & self.muted:
            return Hearing.MUTED
        return Hearing.SIDELINED if self.soloed and not targets & self.soloed else Hearing.HEARD

    def _send(self) -> None:
        mixer, buses = self._mixer, self._buses
        for label, tag in self.labels.tags.items():
            mixer.patch(tag, hearing=self.hearing_of(label))
        muted, soloed = _bus_names(self.muted), _bus_names(self.soloed)
        senders = self._senders_to(soloed)
        for name, line in buses.lines.items():
            if buses.has(name):
                mixer.patch(
                    buses.strands[name].record,
                    is_muted=name in muted,
                    is_soloed=not (soloed | senders).isdisjoint(line),
                    is_withheld=name in senders and senders.isdisjoint(line[1:]),
                    # So that its voices look at their tags again.
                    voice_revision=-1,
                )

    def _senders_to(self, soloed: frozenset[str]) -> frozenset[str]:
        """Return the buses that have to play on, unheard, because they send to a soloed one.

        One that may carry something soloed has to be heard, so it is not among them.
        """
        if len(soloed) < len(self.soloed):
            return frozenset()
        lines = self._buses.lines
        carriers = {above for name in soloed for above in lines.get(name, ())}
        return frozenset(
            name
            for name, bus in self._buses.definitions.items()
            if name not in carriers
            and soloed.isdisjoint(lines[name])
            and any(not soloed.isdisjoint(lines[send.bus]) for send in bus.sends)
        )


def _bus_names(targets: Iterable[Target]) -> frozenset[str]:
    return frozenset(target.name for target in targets if target.kind is TargetKind.BUS)
