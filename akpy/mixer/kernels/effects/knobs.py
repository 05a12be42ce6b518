"""What the effects share. Knobs are numbered as in `akpy.model.effects`, and frequencies are in octaves."""

import math

from akpy.mixer.chains import Knob, Line
from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.layout import Ptr, f32
from akpy.mixer.levels import SILENCE_DB
from akpy.mixer.state import ROW, Mixer

NEPERS = math.log(10) / 20

#: Adding this and taking it away again rounds a float that is nearly denormal to zero.
FLUSH = 1e-18


@kernel
def gain_for(decibels: float) -> float:
    return 0.0 if decibels <= SILENCE_DB else math.exp(decibels * NEPERS)


@kernel
def start_gain(knob: Knob) -> float:
    return gain_for(knob.start)


@kernel
def gain_step(mixer: Mixer, knob: Knob) -> float:
    """Return what to add in each frame to the gain of a knob in dB."""
    return 0.0 if knob.start == knob.end else (gain_for(knob.end) - gain_for(knob.start)) / mixer.frames


@kernel
def step_of(mixer: Mixer, knob: Knob) -> float:
    return (knob.end - knob.start) / mixer.frames


@kernel
def retention(mixer: Mixer, seconds: float, frames: int) -> float:
    """Return what is left after `frames` of something that decays with the time constant `seconds`."""
    return math.exp(-frames / (seconds * mixer.sample_rate)) if seconds > 0.0 else 0.0


@kernel
def flushed(value: float) -> float:
    return value if abs(value) > FLUSH else 0.0


@kernel
def peak_at(rows: Ptr[f32], channels: int, frame: int) -> float:
    peak = 0.0
    for channel in range(channels):
        peak = max(peak, abs(rows[channel * ROW + frame]))
    return peak


@kernel
def silent_frames(rows: Ptr[f32], channels: int, frames: int) -> int:
    """Count the frames before the first sound."""
    frame = 0
    while frame < frames and peak_at(rows, channels, frame) == 0.0:
        frame += 1
    return frame


@kernel
def advance(line: Line, frames: int) -> None:
    line.cursor = (line.cursor + frames) % line.length
