"""Runs a chain of effects: moves their knobs, fades their bypass, and lets them sleep once silent."""

from akpy.mixer.chains import MAX_KNOBS, STATE_SIZE, TANK_SIZE, Chain, Effect, Kind
from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.effects.colour import distort, echo
from akpy.mixer.kernels.effects.dynamics import compress, limit, meter, show_level
from akpy.mixer.kernels.effects.equaliser import equalise
from akpy.mixer.kernels.effects.modulation import amplify, draw_waves, flange, tremble
from akpy.mixer.kernels.effects.reverb import reverberate
from akpy.mixer.kernels.effects.shifter import shift
from akpy.mixer.kernels.tree import read_cell, refresh
from akpy.mixer.kernels.vectors import load, store
from akpy.mixer.layout import Ptr, f32
from akpy.mixer.levels import Level
from akpy.mixer.state import LANES, ROW, Mixer

_ADDITIVE = int(Level.PITCH)

#: -120 dB and +80 dB.
_QUIET, _RUNAWAY = 1e-6, 1e4


@kernel
def count_above(rows: Ptr[f32], channels: int, frames: int, level: f32) -> int:
    """Count the samples that are louder than `level`, or NaN."""
    count = 0
    for channel in range(channels):
        row = rows + channel * ROW
        for frame in range(frames):
            count += not abs(row[frame]) <= level
    return count


@kernel
def forget(effect: Effect) -> None:
    for index in range(STATE_SIZE):
        effect.state[index] = 0.0
    for index in range(TANK_SIZE):
        effect.tank[index] = 0.0
    for index in range(effect.line_count):
        samples = effect.lines[index].samples
        for frame in range(effect.lines[index].length):
            samples[frame] = 0.0


@kernel
def forget_all(chain: Chain) -> None:
    for index in range(chain.count):
        forget(chain.effects[index])


@kernel
def move_knobs(mixer: Mixer, effect: Effect) -> None:
    effect.has_moved = False
    for index in range(MAX_KNOBS):
        knob = effect.knobs[index]
        knob.start = knob.end
        if knob.node:
            refresh(mixer, knob.node)
            target = knob.target = max(knob.low, min(knob.node.total[_ADDITIVE], knob.high))
            share = min(mixer.frames / knob.lag, 1.0)
            is_near = abs(target - knob.end) < 1e-6 * (knob.high - knob.low)
            effect.has_moved |= target != knob.end
            knob.end = knob.end + (target - knob.end) * share if effect.is_primed and not is_near else target
            if not effect.is_primed:
                knob.start = target


@kernel
def run_effect(mixer: Mixer, chain: Chain, effect: Effect, rows: Ptr[f32]) -> bool:
    """Return whether the effect must go on running even in silence."""
    kind, channels = effect.kind, chain.channels
    if kind == Kind.EQ:
        equalise(mixer, effect, rows, channels)
    elif kind == Kind.COMPRESSOR:
        compress(mixer, effect, rows, channels)
        return effect.state[1] > 1e-3
    elif kind == Kind.LIMITER:
        limit(mixer, effect, rows, channels)
        return effect.state[1] > 1e-4
    elif kind == Kind.DELAY:
        echo(mixer, effect, rows, channels)
    elif kind == Kind.DISTORTION:
        distort(mixer, effect, rows, channels)
    elif kind == Kind.REVERB:
        reverberate(mixer, chain, effect, rows)
    elif kind == Kind.METER:
        return meter(mixer, effect, rows, channels)
    elif kind == Kind.GAIN:
        amplify(mixer, effect, rows, channels)
    elif kind == Kind.PITCH_SHIFTER:
        shift(mixer, effect, rows, channels)
    else:
        draw_waves(mixer, effect, rows, channels)
        if kind == Kind.FLANGER:
            flange(mixer, effect, rows, channels)
        else:
            tremble(mixer, rows, channels)
    return False


@kernel
def run_switchable(mixer: Mixer, chain: Chain, effect: Effect, rows: Ptr[f32]) -> bool:
    frames, dry = mixer.frames, mixer.dry_rows
    # The two fades differ, so one cannot turn into the other half way.
    if effect.share == effect.is_on or not effect.is_primed:
        bypass = read_cell(mixer, effect.bypass, mixer.now + frames - 1)
        if bypass < 0.0 and effect.bypass_node:
            refresh(mixer, effect.bypass_node)
            bypass = effect.bypass_node.total[_ADDITIVE]
        effect.is_on = bypass < 0.5
    is_on = effect.is_on
    if not effect.is_primed:
        effect.share = 1.0 if is_on else 0.0
    start = effect.share
    change = frames / mixer.declick
    end = effect.share = min(start + change, 1.0) if is_on else max(start - change, 0.0)
    move_knobs(mixer, effect)
    effect.is_primed = True
    if start == end:
        return run_effect(mixer, chain, effect, rows) if is_on else False

    for channel in range(chain.channels):
        for frame in range(channel * ROW, channel * ROW + frames, LANES):
            store(dry + frame, load(rows + frame))
    # What goes into a line is faded in too, or the switch would come out of it later as a click.
    has_lines = effect.line_count > 0
    for channel in range(chain.channels if is_on and has_lines else 0):
        for frame in range(frames):
            rows[channel * ROW + frame] *= start + (end - start) * (frame + 1) / frames
    run_effect(mixer, chain, effect, rows)
    for channel in range(chain.channels):
        for frame in range(frames):
            at, share = channel * ROW + frame, start + (end - start) * (frame + 1) / frames
            rows[at] = rows[at] * (1.0 if is_on and has_lines else share) + dry[at] * (1.0 - share)
    if end == 0.0:
        forget(effect)
        if effect.output:
            show_level(mixer, effect, effect.low)
    return True


@kernel
def run_chain(mixer: Mixer, chain: Chain, rows: Ptr[f32]) -> None:
    """Process one slice. `chain.is_awake` then says whether a tail may follow."""
    frames, channels = mixer.frames, chain.channels
    is_busy = count_above(rows, channels, frames, _QUIET) > 0
    if not chain.is_awake:
        if not is_busy and not count_above(rows, channels, frames, 0.0):
            return
        for index in range(chain.count):
            chain.effects[index].is_primed = False
    for index in range(chain.count):
        is_busy |= run_switchable(mixer, chain, chain.effects[index], rows)

    if count_above(rows, channels, frames, _RUNAWAY):
        mixer.contained += 1
        forget_all(chain)
        for frame in range(channels * ROW):
            rows[frame] = 0.0
    is_busy = is_busy or count_above(rows, channels, frames, _QUIET) > 0
    chain.quiet = 0 if is_busy else chain.quiet + frames
    if chain.is_awake and chain.quiet > chain.reach:
        # A line may still be full behind a `wet` that is turned down, and must not play that next time.
        forget_all(chain)
    chain.is_awake = chain.quiet <= chain.reach
