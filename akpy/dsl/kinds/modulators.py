"""Modulators: LFOs, envelopes and timers."""

from akpy.dsl.context import Context
from akpy.dsl.fields import Table, expect_plain_heading, read_properties
from akpy.dsl.syntax import Item
from akpy.dsl.values import ANGLE, FREQUENCY, PERCENTAGE, TIME, member, read_flag, read_loop
from akpy.model.modulators import (
    MAX_LFO_HZ,
    MIN_TIMER_SECONDS,
    Envelope,
    Lfo,
    Modulator,
    ModulatorScope,
    Timer,
    Wave,
)

_LFO = Table(
    "low-frequency oscillator",
    {
        "frequency": FREQUENCY.between(0, MAX_LFO_HZ).ranged,
        "depth": PERCENTAGE.fixed,
        "wave": member(Wave),
        "phase": ANGLE.between(-360, 360).ranged,
        "pulse_width": PERCENTAGE.fixed,
        "attack": TIME.fixed,
        "scope": member(ModulatorScope),
    },
)
_ENDING = {"stops": read_flag, "scope": member([ModulatorScope.SOUND, ModulatorScope.PLAYING])}
_ENVELOPE = Table(
    "envelope",
    {
        **dict.fromkeys(("attack", "decay", "release", "sustain_time"), TIME.fixed),
        "sustain": PERCENTAGE.fixed,
        **_ENDING,
    },
)
_TIMER = Table(
    "timer",
    {
        "duration": TIME.between(MIN_TIMER_SECONDS, TIME.high).fixed,
        "loop": read_loop,
        "delay": TIME.fixed,
        **_ENDING,
    },
)

WORDS: dict[str, tuple[type[Modulator], Table]] = {
    "lfo": (Lfo, _LFO),
    "envelope": (Envelope, _ENVELOPE),
    "timer": (Timer, _TIMER),
}


def read_modulator(context: Context, item: Item) -> None:
    name = item.head[1]
    cls, table = WORDS[item.word(0)]
    expect_plain_heading(context, item)
    block = read_properties(context, item, table)
    is_square = block.values.get("wave") is Wave.SQUARE or "wave" in block.failed
    if "pulse_width" in block.values and not is_square:
        message = "'pulse_width' has no effect here; add 'wave = square'"
        context.report.error(block.tokens["pulse_width"], message)
    if rival := context.parameters.with_id_of(name.text):
        cause = f"{name} has the same name or ID as the parameter '{rival}', and a curve may follow either"
        context.report.error(name, f"{cause}; rename one")
    values = dict(block.values)
    if hertz := values.get("frequency"):
        values |= {"frequency": hertz.low, "frequency_spread": hertz.high - hertz.low}
    if degrees := values.get("phase"):
        values |= {"phase": degrees.low / 360 % 1, "phase_spread": (degrees.high - degrees.low) / 360}
    context.modulators.define(name, cls(name.text, **values))
