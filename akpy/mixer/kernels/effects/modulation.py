"""Tremolo and flanger, which follow a wave of their own, and plain gain."""

import math

from akpy.mixer.chains import Effect
from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.effects.knobs import advance, flushed, gain_step, silent_frames, start_gain, step_of
from akpy.mixer.layout import Ptr, f32
from akpy.mixer.state import ROW, Mixer

_FREQUENCY, _SPREAD, _DEPTH, _TIME, _FEEDBACK, _WET, _DRY = range(7)
_SINE, _TRIANGLE, _SQUARE = range(3)


@kernel
def amplify(mixer: Mixer, effect: Effect, rows: Ptr[f32], channels: int) -> None:
    gain, step = start_gain(effect.knobs[0]), gain_step(mixer, effect.knobs[0])
    for channel in range(channels):
        for frame in range(mixer.frames):
            rows[channel * ROW + frame] *= gain + step * (frame + 1)


@kernel
def draw_waves(mixer: Mixer, effect: Effect, rows: Ptr[f32], channels: int) -> None:
    """Fill `mixer.effect_rows` with each channel's wave, which swings between 0 and the depth.

    It starts with the first sound in `rows`, and from then on keeps the engine's time. Neither the
    cut of the slices nor the chain's sleep can then shift it.
    """
    knobs, frames = effect.knobs, mixer.frames
    step = 2.0 ** knobs[_FREQUENCY].end / mixer.sample_rate
    if not effect.has_begun:
        effect.clock = mixer.now + silent_frames(rows, channels, frames)
        effect.has_begun = effect.clock < mixer.now + frames
    first = effect.phase + (mixer.now - effect.clock) * step
    if effect.has_begun:
        effect.phase, effect.clock = first - math.floor(first) + frames * step, mixer.now + frames
    steepness = max(0.5 / (step * mixer.declick), 1.0) if effect.mode == _SQUARE else 1.0
    depth_step, spread_step = step_of(mixer, knobs[_DEPTH]), step_of(mixer, knobs[_SPREAD])
    for channel in range(channels):
        wave, lag = mixer.effect_rows + channel * ROW, channel / 360.0
        for frame in range(frames):
            phase = first + frame * step - lag * (knobs[_SPREAD].start + spread_step * (frame + 1))
            height = 1.0 - abs(2.0 * (phase - math.floor(phase)) - 1.0)
            if effect.mode != _TRIANGLE:
                height = 0.5 + 0.5 * math.sin(math.pi * max(-0.5, min((height - 0.5) * steepness, 0.5)))
            wave[frame] = height * (knobs[_DEPTH].start + depth_step * (frame + 1))


@kernel
def tremble(mixer: Mixer, rows: Ptr[f32], channels: int) -> None:
    for channel in range(channels):
        for frame in range(mixer.frames):
            rows[channel * ROW + frame] *= 1.0 - mixer.effect_rows[channel * ROW + frame]


@kernel
def flange(mixer: Mixer, effect: Effect, rows: Ptr[f32], channels: int) -> None:
    """Each line holds its ring twice over, so that the four samples of a cubic lie side by side."""
    knobs, rate = effect.knobs, mixer.sample_rate
    time_step, depth_step = step_of(mixer, knobs[_TIME]), step_of(mixer, knobs[_DEPTH])
    feedback_step = step_of(mixer, knobs[_FEEDBACK])
    wet_step, dry_step = gain_step(mixer, knobs[_WET]), gain_step(mixer, knobs[_DRY])
    for channel in range(channels):
        row, wave, line = rows + channel * ROW, mixer.effect_rows + channel * ROW, effect.lines[channel]
        samples, size = line.samples, line.length >> 1
        at, wet, dry = line.cursor % size, start_gain(knobs[_WET]), start_gain(knobs[_DRY])
        time, depth, feedback = knobs[_TIME].start, knobs[_DEPTH].start, knobs[_FEEDBACK].start
        for frame in range(mixer.frames):
            time, depth, feedback = time + time_step, depth + depth_step, feedback + feedback_step
            wet, dry = wet + wet_step, dry + dry_step
            delay = max(2.0, min(time * rate * (1.0 - depth + 2.0 * wave[frame]), size - 3.0))
            taps, t = samples + (at + size - int(delay) - 2), delay - int(delay)
            d, c, b, a = taps[0], taps[1], taps[2], taps[3]
            curve = 2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)
            delayed = b + 0.5 * t * (c - a + t * curve)
            samples[at] = samples[at + size] = flushed(row[frame] + delayed * feedback)
            row[frame] = row[frame] * dry + delayed * wet
            at = at + 1 if at + 1 < size else 0
        advance(line, mixer.frames)
