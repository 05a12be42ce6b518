"""Band-limited resampling: each frame of output is a window of the source times a row of weights."""

from collections.abc import Callable
from typing import Any

from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.vectors import HALF, Ints, Vec, load, multiply_ints, store_int_sums, store_sums
from akpy.mixer.layout import Ptr, f32, i16
from akpy.mixer.state import LANES, PHASE_BITS, Band, Mixer

_PHASE_SHIFT = 32 - PHASE_BITS
_HALF_PHASE = 1 << _PHASE_SHIFT - 1  # added to a position, so that it rounds to the nearest row
_PHASE_MASK = (1 << PHASE_BITS) - 1


@kernel
def band_for(mixer: Mixer, step: int) -> Band:
    index = 0
    while step > mixer.bands[index].top:
        index += 1
    return mixer.bands[index]


@kernel
def position_after(position: int, step: int, bend: int, frames: int) -> int:
    """Return the position `frames` on, where the step grows by `bend` after each frame."""
    return position + frames * step + frames * (frames - 1) // 2 * bend


@kernel
def frames_until(position: int, step: int, bend: int, goal: int, most: int) -> int:
    """Return the first frame whose position is at or past `goal`, or `most` if that is earlier."""
    if position_after(position, step, bend, most) < goal:
        return most
    low, high = 0, most
    while low < high:
        middle = (low + high) >> 1
        if position_after(position, step, bend, middle) < goal:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def products(window: Ptr[f32], rows: Ptr[f32], taps: int, position: int) -> Vec:
    samples = window + (position >> 32)
    weights = rows + (position >> _PHASE_SHIFT & _PHASE_MASK) * taps
    total = load(samples) * load(weights)
    for tap in range(LANES, taps, LANES):
        total += load(samples + tap) * load(weights + tap)
    return total


@kernel
def int_products(window: Ptr[i16], rows: Ptr[i16], taps: int, position: int) -> Ints:
    return multiply_ints(window, position >> 32, rows, (position >> _PHASE_SHIFT & _PHASE_MASK) * taps)


def _convolver(multiply: Callable[..., Any], store: Callable[..., None]) -> Callable[..., None]:
    def convolve(
        target: Ptr[f32], frames: int, window: Any, rows: Any, taps: int, fraction: int, step: int, bend: int
    ) -> None:
        at = fraction + _HALF_PHASE
        for frame in range(0, frames, HALF):
            a = multiply(window, rows, taps, at)
            at, step = at + step, step + bend
            b = multiply(window, rows, taps, at)
            at, step = at + step, step + bend
            c = multiply(window, rows, taps, at)
            at, step = at + step, step + bend
            d = multiply(window, rows, taps, at)
            at, step = at + step, step + bend
            e = multiply(window, rows, taps, at)
            at, step = at + step, step + bend
            f = multiply(window, rows, taps, at)
            at, step = at + step, step + bend
            g = multiply(window, rows, taps, at)
            at, step = at + step, step + bend
            h = multiply(window, rows, taps, at)
            at, step = at + step, step + bend
            store(target + frame, a, b, c, d, e, f, g, h)

    return kernel(convolve)


convolve = _convolver(products, store_sums)
convolve_ints = _convolver(int_products, store_int_sums)


@kernel
def resample(
    target: Ptr[f32], frames: int, window: Ptr[f32], band: Band, fraction: int, step: int, bend: int
) -> None:
    """Write `frames`, rounded up to 8. `window` starts `taps / 2 - 1` frames before the position."""
    # Once inlined, the constant arguments give the commonest cases loops of their own.
    if band.taps != LANES:
        convolve(target, frames, window, band.rows, band.taps, fraction, step, bend)
    elif bend:
        convolve(target, frames, window, band.rows, LANES, fraction, step, bend)
    else:
        convolve(target, frames, window, band.rows, LANES, fraction, step, 0)


@kernel
def resample_ints(
    target: Ptr[f32], frames: int, window: Ptr[i16], band: Band, fraction: int, step: int, bend: int
) -> None:
    """As `resample`, for 16 taps, straight from 16-bit media: half the loads, and nothing to convert."""
    if bend:
        convolve_ints(target, frames, window, band.int_rows, LANES, fraction, step, bend)
    else:
        convolve_ints(target, frames, window, band.int_rows, LANES, fraction, step, 0)
