"""Shapes, curves and ramps."""

from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.layout import Ptr, f32
from akpy.mixer.levels import SHAPE_STEPS, Curve, Ramp


@kernel
def shaped(shape: Ptr[float], t: float) -> float:
    """Return the share of the way that `shape` has covered at `t`, which is clamped to 0..1."""
    if not t > 0.0:
        return 0.0
    if t >= 1.0:
        return 1.0
    if not shape:
        return t
    index = int(t * SHAPE_STEPS)
    return shape[index] + (shape[index + 1] - shape[index]) * (t * SHAPE_STEPS - index)


@kernel
def curve_at(curve: Curve, x: float, otherwise: float) -> float:
    """Return the curve's value at `x`, or `otherwise` if it has no knots."""
    if not curve.count:
        return otherwise
    knots, index = curve.knots, 0
    while index + 1 < curve.count and x >= knots[index + 1].x:
        index += 1
    left = knots[index]
    if index + 1 == curve.count:
        return left.y
    right = knots[index + 1]
    return left.y + (right.y - left.y) * shaped(left.shape, (x - left.x) / (right.x - left.x))


@kernel
def is_over(ramp: Ramp, time: float) -> bool:
    return time >= ramp.begins + ramp.frames


@kernel
def value_at(ramp: Ramp, time: float) -> float:
    if is_over(ramp, time):
        return ramp.end
    return ramp.start + (ramp.end - ramp.start) * shaped(ramp.shape, (time - ramp.begins) / ramp.frames)


@kernel
def aim(ramp: Ramp, start: float, end: float, begins: float, frames: float, shape: Ptr[float]) -> None:
    ramp.start = start
    ramp.end = end
    ramp.begins = begins
    ramp.frames = frames
    ramp.shape = shape


@kernel
def is_flat(dip: Ramp, time: float) -> bool:
    """Say whether a dip leaves all sound from `time` on alone."""
    return dip.end == 0.0 and (dip.frames == 0.0 or is_over(dip, time))


@kernel
def apply_dip(envelope: Ptr[f32], frames: int, dip: Ramp, time: float, speed: float) -> None:
    """Multiply each frame by 1 less `value_at` its time, in a loop that needs no division."""
    if is_flat(dip, time):
        return
    start, end, shape = dip.start, dip.end, dip.shape
    begins, ends, pace = dip.begins, dip.begins + dip.frames, 1.0 / dip.frames
    for frame in range(frames):
        now = time + frame * speed
        value = start + (end - start) * shaped(shape, (now - begins) * pace)
        envelope[frame] *= 1.0 - (end if now >= ends else value)
