"""One bus of the mixer, with all the memory that it points to."""

from __future__ import annotations

from collections.abc import Mapping
from ctypes import addressof
from operator import attrgetter
from typing import Any

from akpy.engine.effects import Chain
from akpy.engine.properties import NEUTRAL, Node, Recipe, amplitude
from akpy.engine.routing import OUTPUT_LAYOUTS
from akpy.engine.shapes import shape_address
from akpy.engine.syncs import Syncs
from akpy.engine.values import Value
from akpy.mixer import routes
from akpy.mixer.sinc import aligned_zeros
from akpy.mixer.state import ROW
from akpy.mixer.taps import Meter
from akpy.model.effects import EffectKind
from akpy.model.events import Target, TargetKind
from akpy.model.ids import get_id
from akpy.model.mixing import Duck
from akpy.model.project import Bus
from akpy.model.properties import Properties

_build_of = attrgetter("sends", "dry_properties", "effects", "ducks", "hdr")


class Strand:
    """Its levels can be changed while it plays. For any other change, a new one takes over its voices."""

    def __init__(self, syncs: Syncs, bus: Bus, parent: Strand | None, sent_to: list[Strand]) -> None:
        self._syncs, self.definition = syncs, bus
        self.replaced_at: int | None = None
        self.fed = [parent, *sent_to] if parent else sent_to
        channels = syncs.mixer.state.channels
        self._buffer = aligned_zeros(channels * ROW)
        self.node = self.voice_node = Node(None, NEUTRAL)
        self.record: Any = routes.Bus(
            parent=parent.address if parent else 0,
            node=self.node.address,
            voice_node=self.node.address,
            buffer=self._buffer.ctypes.data,
            slider=1.0,
            meter=Meter(get_id(bus.name)),
        )
        self.address: int = addressof(self.record)
        if bus.dry_properties != Properties():
            self._dry = Recipe(bus.dry_properties).make_node(syncs, syncs.game, None)
            self.record.dry.node = self._dry.address  # type: ignore[assignment]
        self._chain = None
        if bus.effects:
            owner = Target(TargetKind.BUS, bus.name)
            self._chain = Chain(syncs, syncs.game, owner, bus.effects, OUTPUT_LAYOUTS[channels])
            self.record.chain = self._chain.address  # type: ignore[assignment]
            self.record.is_metered = any(effect.kind is EffectKind.METER for effect in bus.effects)
        self._sends = [Recipe(send.properties).make_node(syncs, syncs.game, None) for send in bus.sends]
        for slot, (target, node) in enumerate(zip(sent_to, self._sends, strict=True)):
            self.record.sends[slot] = routes.Send(target.address, node.address)
        self.record.send_count = len(bus.sends)
        self.hdr: routes.Hdr | None = parent.hdr if parent else None
        if hdr := bus.hdr:
            self.hdr = routes.Hdr(
                hdr.threshold, 1 - 1 / hdr.ratio, syncs.frames(hdr.release), top=hdr.threshold
            )
        self.record.hdr = addressof(self.hdr) if self.hdr else 0  # type: ignore[assignment]

    @property
    def is_idle(self) -> bool:
        return not (self.record.voice_count or self.record.was_used)

    def suits(self, bus: Bus, fed: list[Strand]) -> bool:
        return _build_of(self.definition) == _build_of(bus) and self.fed == fed

    def set_ducks(self, gains: Mapping[str, Value], is_down: bool) -> None:
        """`gains` is by the ducked bus. Only before the mixer has the record."""
        ducks = [self._duck(duck, gains[duck.bus], is_down) for duck in self.definition.ducks]
        self._ducks = (routes.Duck * len(ducks))(*ducks), gains
        self.record.ducks, self.record.duck_count = addressof(self._ducks[0]), len(ducks)

    def set_levels(self, bus: Bus, above: Node | None) -> None:
        syncs = self._syncs
        syncs.mixer.keep((self.node, self.voice_node))
        self.definition = bus
        self.node = Recipe(bus.properties).make_node(syncs, syncs.game, None)
        self.voice_node = Recipe(bus.voice_properties).make_node(syncs, syncs.game, above)
        syncs.mixer.patch(
            self.record, node=self.node.address, voice_node=self.voice_node.address, voice_revision=-1
        )

    def _duck(self, duck: Duck, gain: Value, is_down: bool) -> routes.Duck:
        frames = self._syncs.frames
        return routes.Duck(
            addressof(gain.cell),
            amplitude(duck.volume),
            *(frames(duck.fade_out.seconds), shape_address(duck.fade_out.shape)),
            *(frames(duck.fade_in.seconds), shape_address(duck.fade_in.shape)),
            frames(duck.recovery),
            is_down,
        )
