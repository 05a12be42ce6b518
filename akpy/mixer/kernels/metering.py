"""Measures the levels of buses, the loudness of the output and the time that a block takes."""

import math
from typing import Any

from llvmlite import ir

from akpy.mixer.kernels.dialect import copy, kernel, primitive
from akpy.mixer.kernels.rings import release
from akpy.mixer.kernels.tapping import new_entry, take_census
from akpy.mixer.kernels.vectors import counting, larger, load, splat, store
from akpy.mixer.layout import NULL, Ptr, f32
from akpy.mixer.routes import Bus
from akpy.mixer.state import LANES, ROW, Mixer
from akpy.mixer.taps import Clock, LevelEntry, LoadEntry, PowerEntry, Tape, Weighting

#: Filters are cleared below this, before they sink into denormal numbers, which are slow.
_TINY = 1e-30


def _call(builder: Any, function: Any, *arguments: Any) -> None:
    kind = ir.FunctionType(ir.IntType(32), [argument.type for argument in arguments])
    builder.call(builder.bitcast(function, kind.as_pointer()), arguments)


@primitive(_call)
def call_clock(function: Any, argument: int, words: Ptr[int]) -> None:
    """Call the C function of a `Clock`."""


@kernel
def seconds_now(clock: Clock) -> float:
    call_clock(clock.function, clock.argument, clock.words)
    return clock.words[0] * clock.seconds[0] + clock.words[1] * clock.seconds[1]


@kernel
def meter_bus(mixer: Mixer, bus: Bus, start: float) -> None:
    """Measure the bus's buffer under a gain that moves from `start` to the present one."""
    meter, slope = bus.meter, (bus.gain - start) / mixer.frames
    meter.is_fed = True
    for output in range(mixer.channels):
        highest, sums = load(meter.highest + output * LANES), splat(0.0)
        gain = splat(start) + counting() * splat(slope)
        for frame in range(0, mixer.frames, LANES):
            samples = load(bus.buffer + (output * ROW + frame)) * gain
            highest = larger(samples * samples, highest)
            sums += samples * samples
            gain += splat(slope * LANES)
        store(meter.highest + output * LANES, highest)
        store(meter.sums + output * LANES, load(meter.sums + output * LANES) + sums)


@kernel
def empty_meter(mixer: Mixer, bus: Bus, entry: LevelEntry) -> None:
    """Without an `entry`, what it held is dropped."""
    meter = bus.meter
    for output in range(mixer.channels):
        highest = total = 0.0
        for lane in range(output * LANES, (output + 1) * LANES):
            highest, total = max(highest, meter.highest[lane]), total + meter.sums[lane]
            meter.highest[lane] = meter.sums[lane] = 0.0
        if entry:
            entry.frame, entry.frames, entry.bus = mixer.now, meter.frames, meter.bus
            entry.peak[output], entry.rms[output] = math.sqrt(highest), math.sqrt(total / meter.frames)
    meter.is_fed, meter.frames = False, 0


@kernel
def as_bus(address: Any) -> Bus:
    return address  # type: ignore[no-any-return]


@kernel
def read_meters(mixer: Mixer, is_stale: bool) -> None:
    """While the tape is full a meter goes on adding up, so no peak is lost."""
    for index in range(mixer.bus_count):
        bus = as_bus(mixer.buses[index].to)
        if bus.meter.is_fed:
            bus.meter.frames += mixer.now - mixer.taps.metered_from
            entry = NULL if is_stale else new_entry(mixer.taps.levels)
            if entry or is_stale:
                empty_meter(mixer, bus, entry)
    mixer.taps.metered_from = mixer.now


@kernel
def pass_load(mixer: Mixer, entry: LoadEntry) -> None:
    """Likewise, the worst block is kept until there is room."""
    if entry:
        tally = mixer.taps.load
        copy(entry, tally)
        entry.frame, entry.mean = mixer.now, tally.mean * mixer.block_size / tally.frames
        entry.real_voices, entry.virtual_voices = mixer.real_voices, mixer.virtual_voices
        tally.frames, tally.mean, tally.worst = 0, 0.0, 0.0


@kernel
def pass_power(weighting: Weighting, entry: PowerEntry, frame: int) -> None:
    if entry:
        entry.frame, entry.power = frame, weighting.energy / weighting.step
    weighting.frames, weighting.energy = 0, 0.0


@kernel
def weigh_loudness(mixer: Mixer, block: Ptr[f32]) -> None:
    weighting, channels = mixer.taps.weighting, mixer.channels
    for frame in range(mixer.block_size):
        for channel in range(channels):
            value = block[frame * channels + channel] + 0.0
            for stage in range(2):
                k, memory = weighting.coefficients + 5 * stage, weighting.memory + (4 * channel + 2 * stage)
                result = k[0] * value + memory[0]
                memory[0] = k[1] * value - k[3] * result + memory[1]
                memory[1] = k[2] * value - k[4] * result
                value = result
            weighting.energy += weighting.weights[channel] * value * value
        weighting.frames += 1
        if weighting.frames == weighting.step:
            pass_power(weighting, new_entry(mixer.taps.powers), mixer.now - mixer.block_size + frame + 1)
    for index in range(4 * channels):
        weighting.memory[index] *= abs(weighting.memory[index]) > _TINY


@kernel
def pass_block(mixer: Mixer, head: Ptr[int], samples: Ptr[f32], block: Ptr[f32]) -> None:
    """`head` and `samples` are the same entry."""
    if head:
        head[0] = mixer.now - mixer.block_size
        for index in range(mixer.block_size * mixer.channels):
            samples[2 + index] = block[index]


@kernel
def publish_tape(tape: Tape) -> None:
    if tape:
        release(tape.ring.written, tape.staged)


@kernel
def tap_block(mixer: Mixer, block: Ptr[f32], began: float) -> None:
    """Finish the taps of a block that was begun at the time `began`, if that is not 0."""
    taps = mixer.taps
    if taps.levels and mixer.now - taps.metered_from >= taps.period:
        read_meters(mixer, False)
    if taps.powers:
        weigh_loudness(mixer, block)
    if mixer.now >= taps.next_census:
        take_census(mixer)
    entry = new_entry(taps.output)
    pass_block(mixer, entry, entry, block)
    if began:
        share = (seconds_now(taps.clock) - began) * mixer.sample_rate / mixer.block_size
        taps.load.frames += mixer.block_size
        taps.load.mean += share
        taps.load.worst = max(taps.load.worst, share)
        if taps.load.frames >= taps.period:
            pass_load(mixer, new_entry(taps.loads))
    for tape in (taps.changes, taps.census, taps.levels, taps.loads, taps.powers, taps.output):
        publish_tape(tape)


@kernel
def begin_taps(mixer: Mixer) -> float:
    """Return the time, or 0 if the load is not measured."""
    taps = mixer.taps
    if taps.levels:
        if taps.metered_until != mixer.now:
            read_meters(mixer, True)
        taps.metered_until = mixer.now + mixer.block_size
    return seconds_now(taps.clock) if taps.loads else 0.0
