"""Reads the settings of one of Wwise's effects as the knobs of akpy's."""

import math
from collections.abc import Callable, Iterable

from attrs import evolve, frozen

from akpy.model.effects import KNOBS, EffectKind, KnobSpec, Unit
from akpy.wwise.importer import text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import Quantity, amplitude
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.markup import Element
from akpy.wwise.importer.mixing.values import curves
from akpy.wwise.importer.states import values_in_states
from akpy.wwise.importer.text import Entry, setting

#: By the text of each unit.
_QUANTITIES = {
    "dB": Quantity(text.decibels, 0, 0, scale=amplitude, tolerance=0.01),
    "Hz": Quantity(text.hertz, 0, 0),
    "s": Quantity(text.seconds, 0, 0),
    "%": Quantity(lambda share: text.percent(share * 100), 0, 0),
    "st": Quantity(lambda semitones: text.pitch(round(semitones * 100, 1)), 0, 0),
    "deg": Quantity(lambda degrees: f"{text.number(degrees)} deg", 0, 0),
    "": Quantity(text.number, 0, 0),
}

#: Their defaults are others on an auxiliary bus.
_ALWAYS_WRITTEN = ("wet", "dry")


@frozen
class Part:
    """One of akpy's effects. One of Wwise's may take several."""

    kind: str
    body: list[Entry]


def decibels(amplitude: float) -> float:
    return 20 * math.log10(max(amplitude, 1e-5))


def _same(value: float) -> float:
    return value


@frozen
class Plugin:
    """One effect of Wwise's, in the place where it is used."""

    context: Context
    item: Item
    on_bus: bool

    def number(self, wwise: str, default: float = 0.0) -> float:
        """Some defaults have changed with Wwise's version, so those that the project records come first."""
        table = self.context.single(_recorded_defaults).get(self.item.element.get("PluginID"))
        return self.item.number(wwise, table.number(wwise, default) if table else default)

    def approximate(self, reason: str) -> None:
        self.context.report.approximate(self.item, reason)

    def fixed(self, kind: str, name: str, value: float) -> list[Entry]:
        spec = KNOBS[EffectKind(kind)][name]
        quantity = _quantity(spec)
        written = quantity.written(value)
        if written != quantity.spell(value) and not (spec.unit is Unit.DECIBELS and value < spec.low):
            self.approximate(f"its {name} is held to what akpy's {kind} can do")
        is_default = written == quantity.spell(spec.default) and name not in _ALWAYS_WRITTEN
        return [] if is_default else [setting(name, written)]

    def knob(
        self,
        kind: str,
        name: str,
        wwise: str,
        default: float = 0.0,
        convert: Callable[[float], float] = _same,
    ) -> list[Entry]:
        """Return a knob's value, curve and states. Those of a level add to it, and others replace it."""
        spec, value = KNOBS[EffectKind(kind)][name], self.number(wwise, default)
        entries = self.fixed(kind, name, convert(value))
        if spec.is_fixed:
            return entries
        quantity = evolve(_quantity(spec), convert=convert)
        if wwise.endswith(("Level", "Gain", "Threshold")) or wwise.startswith("Gain"):
            quantity = quantity.plus(value)
        rtpcs = self.item.rtpcs(wwise)
        for rtpc in rtpcs[1:]:
            self.context.report.leave_out(rtpc, "a knob of an effect follows only one curve")
        entries += curves(self.context, rtpcs[:1], name, quantity, on_bus=self.on_bus)
        return entries + values_in_states(
            self.context, self.item, wwise, name, lambda values: quantity.written(values.number(wwise))
        )

    def part(self, kind: str, *knobs: Iterable[Entry]) -> Part:
        return Part(kind, [entry for each in knobs for entry in each])

    def output(self, wwise: str) -> list[Part]:
        """Return a gain for the plug-in's output level, if that needs one."""
        body = self.knob("gain", "volume", wwise)
        return [Part("gain", body)] if body else []


def _quantity(spec: KnobSpec) -> Quantity:
    quantity = evolve(_QUANTITIES[spec.unit.value], low=spec.low, high=spec.high)
    return evolve(quantity, scale=math.log2, tolerance=0.1) if spec.unit is Unit.HERTZ else quantity


def _recorded_defaults(context: Context) -> dict[str, Item]:
    def is_table(element: Element) -> bool:
        is_effect = element.get("CompanyID") == "0" and element.get("PluginType") == "3"
        return element.tag == "SharedPropertyList" and is_effect

    project = context.project
    tables = filter(is_table, project.settings.element.walk())
    return {table.get("PluginID"): Item(project, table, None) for table in tables}
