"""Makes the mixer's record for one run of a modulator."""

import math
from ctypes import addressof

from akpy.engine.picking import draw
from akpy.engine.values import Value
from akpy.mixer import levels
from akpy.mixer.host import MixerHost
from akpy.mixer.levels import Form, Stops
from akpy.mixer.records import Track
from akpy.model.modulators import Envelope, Lfo, Modulator, ModulatorScope
from akpy.model.objects import FOREVER

# Salts.
_FREQUENCY, _PHASE = 1, 2


class ModulatorValue(Value):
    __slots__ = ("record",)

    def __init__(self, modulator: Modulator, clock: Track | None, rate: int, seed: int) -> None:
        super().__init__()
        self.record = record = _record_of(modulator, rate, seed >> 1)
        record.seed = seed >> 1
        record.track = addressof(clock) if clock else 0
        record.clock_memory = clock
        self.cell.modulator = addressof(record)  # type: ignore[assignment]
        self.cell.modulator_memory = record

    def revise(self, mixer: MixerHost, old: Modulator, new: Modulator, rate: int) -> None:
        """Take new settings, and run on."""
        before, after = (_record_of(each, rate, self.record.seed) for each in (old, new))
        fields = {name: getattr(after, name) for name, *_ in after._fields_}
        mixer.patch(self.record, **{name: x for name, x in fields.items() if x != getattr(before, name)})


def _record_of(modulator: Modulator, rate: int, seed: int) -> levels.Modulator:
    if isinstance(modulator, Lfo):
        frequency = modulator.frequency + modulator.frequency_spread * draw(seed, _FREQUENCY, 0)
        return levels.Modulator(
            form=Form[modulator.wave.name],
            period=rate / frequency if frequency else math.inf,
            level=modulator.depth,
            phase=(modulator.phase + modulator.phase_spread * draw(seed, _PHASE, 0)) % 1,
            width=modulator.pulse_width,
            attack=modulator.attack * rate,
        )
    stops = Stops.VOICE if modulator.scope is ModulatorScope.SOUND else Stops.TRACK
    if isinstance(modulator, Envelope):
        held = math.inf if modulator.sustain_time is None else modulator.sustain_time
        return levels.Modulator(
            form=Form.ENVELOPE,
            level=modulator.sustain,
            attack=modulator.attack * rate,
            decay=modulator.decay * rate,
            release=modulator.release * rate,
            released_at=(modulator.attack + modulator.decay + held) * rate,
            stops=stops * modulator.stops,
        )
    return levels.Modulator(
        form=Form.TIMER,
        period=modulator.duration * rate,
        attack=modulator.delay * rate,
        cycles=math.inf if modulator.loop == FOREVER else modulator.loop,
        stops=stops * modulator.stops,
    )
