"""The pitch shifter: a head reads a delay line at another speed, and is spliced back when it has drifted.

Each splice goes to where the waveform is most alike, so that a note keeps its phase and its level.
Each line holds its ring twice over, so that no read has to wrap. Delays are in frames times `ONE`.
"""

import math

from akpy.mixer.chains import SHIFTER_SLACK, Effect
from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.effects.knobs import advance, gain_step, silent_frames, start_gain
from akpy.mixer.kernels.resampler import band_for, convolve, position_after
from akpy.mixer.kernels.vectors import load, splat, store
from akpy.mixer.layout import Ptr, f32
from akpy.mixer.state import LANES, ONE, ROW, Mixer

_PITCH, _WINDOW, _WET, _DRY = range(4)

#: In the state: the delays of the head and of the one that fades out, and the rest and the match of the fade.
_HEAD, _OLD_HEAD, _FADING, _LIKENESS = range(4)

#: The resampler looks up to 32 frames ahead, and a fade may start and end a few frames late.
_NEAREST, _MARGIN = 40, 56

#: These bound the work of a splice. The search covers a whole period of 40 Hz.
_SEARCH_SECONDS, _MOST_COMPARED = 0.025, 1024


@kernel
def likeness(mixer: Mixer, effect: Effect, channels: int, first: int, second: int, frames: int) -> float:
    """Return the correlation, from -1 to 1, of two stretches of the lines."""
    shared = ours = theirs = splat(0.0)
    for channel in range(channels):
        samples = effect.lines[channel].samples
        for frame in range(0, frames - LANES + 1, LANES):
            a, b = load(samples + (first + frame)), load(samples + (second + frame))
            shared, ours, theirs = shared + a * b, ours + a * a, theirs + b * b
    sums = mixer.tile
    store(sums, shared)
    store(sums + LANES, ours)
    store(sums + 2 * LANES, theirs)
    product = power = other_power = 0.0
    for lane in range(LANES):
        product += sums[lane]
        power += sums[LANES + lane]
        other_power += sums[2 * LANES + lane]
    return product / math.sqrt(power * other_power + 1e-30)


@kernel
def splice(mixer: Mixer, effect: Effect, channels: int, at: int, half: int, direction: int) -> None:
    """Start a fade to a head that is between `half` and twice as many frames further back, or on."""
    state, size = effect.state, effect.lines[0].length >> 1
    here, frames = at - (int(state[_HEAD]) >> 32), min(half, _MOST_COMPARED)
    best, best_jump = -2.0, half
    for jump in range(2 * half - min(half, int(_SEARCH_SECONDS * mixer.sample_rate)), 2 * half):
        match = likeness(mixer, effect, channels, here % size, (here - direction * jump) % size, frames)
        if match > best:
            best, best_jump = match, jump
    state[_OLD_HEAD], state[_FADING], state[_LIKENESS] = state[_HEAD], half * ONE, max(best, 0.0)
    state[_HEAD] += direction * best_jump * ONE


@kernel
def read_head(
    mixer: Mixer, effect: Effect, channels: int, head: int, at: int, frames: int, step: int, bend: int
) -> None:
    """Read each channel into a row of `mixer.effect_rows`, where the two heads take turns."""
    size, delay = effect.lines[0].length >> 1, int(effect.state[head])
    later = position_after(delay, ONE - step, -bend, frames)
    if later < _NEAREST * ONE or later > (size - 2 * ROW) * ONE:
        # Only a leap of the pitch brings it to an end of the line. It waits there for its splice.
        later, step, bend = delay, ONE, 0
    band, position = band_for(mixer, max(step, step + bend * frames)), at * ONE - delay
    start = ((position >> 32) + 1 - band.taps // 2) % size
    for channel in range(channels):
        row, window = mixer.effect_rows + (2 * channel + head) * ROW, effect.lines[channel].samples + start
        convolve(row, frames, window, band.rows, band.taps, position & ONE - 1, step, bend)
    effect.state[head] = later


@kernel
def blend_heads(
    mixer: Mixer,
    effect: Effect,
    rows: Ptr[f32],
    channels: int,
    start: int,
    end: int,
    left: float,
    fall: float,
) -> None:
    """`left` is the old head's share. The less alike the two are, the more a fade must be lifted."""
    wet, wet_step = start_gain(effect.knobs[_WET]), gain_step(mixer, effect.knobs[_WET])
    dry, dry_step = start_gain(effect.knobs[_DRY]), gain_step(mixer, effect.knobs[_DRY])
    unlike = 2.0 - 2.0 * effect.state[_LIKENESS]
    for frame in range(start, end):
        t = left - fall * (frame - start)
        old = t * t * (3.0 - 2.0 * t)
        gain = (wet + wet_step * (frame + 1)) / math.sqrt(1.0 - unlike * old * (1.0 - old))
        for channel in range(channels):
            heads, at = mixer.effect_rows + (2 * channel * ROW + frame - start), channel * ROW + frame
            shifted = heads[0] + (heads[ROW] - heads[0]) * old if left else heads[0]
            rows[at] = rows[at] * (dry + dry_step * (frame + 1)) + shifted * gain


@kernel
def shift(mixer: Mixer, effect: Effect, rows: Ptr[f32], channels: int) -> None:
    state, frames, size = effect.state, mixer.frames, effect.lines[0].length >> 1
    cursor, half = effect.lines[0].cursor, (size - SHIFTER_SLACK) >> 2
    for channel in range(channels):
        samples, at = effect.lines[channel].samples, cursor % size
        for frame in range(frames):
            samples[at] = samples[at + size] = rows[channel * ROW + frame]
            at = at + 1 if at + 1 < size else 0
    advance(effect.lines[0], frames)

    # The head sets out with the first sound, wherever in a slice that comes.
    done = 0 if state[_HEAD] else silent_frames(rows, channels, frames)
    if not state[_HEAD] and done < frames:
        state[_HEAD] = (_MARGIN + 2 * half) * ONE
    first_step = int(2.0 ** (effect.knobs[_PITCH].start / 12.0) * ONE)
    bend = (int(2.0 ** (effect.knobs[_PITCH].end / 12.0) * ONE) - first_step) // frames
    while done < frames:
        step = first_step + bend * done
        direction, drift = 1 if step > ONE else -1, max(abs(step - ONE), 1)
        room = half * ONE + direction * (int(state[_HEAD]) - (_MARGIN + 2 * half) * ONE)
        if room <= 0 and not state[_FADING]:
            splice(mixer, effect, channels, cursor + done, half, direction)
        # A fade is over before its old head has drifted by `half`.
        fading, pace = int(state[_FADING]), max(drift, ONE)
        run = min((fading - 1) // pace + 1 if fading else (room - 1) // drift + 1, frames - done)
        for head in range(2 if fading else 1):
            read_head(mixer, effect, channels, head, cursor + done, run, step, bend)
        fall = pace / (half * ONE) if fading else 0.0
        blend_heads(mixer, effect, rows, channels, done, done + run, fading / (half * ONE), fall)
        state[_FADING] = max(fading - run * pace, 0)
        done += run
