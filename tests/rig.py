"""Builds small projects from text and known signals, and plays them offline."""

import itertools

import numpy as np

import akpy
from akpy.mixer.state import Strip, Voice
from benchmarks.remains import length_of_list
from benchmarks.wav import Wav

RATE = 48_000

#: What a mono sound is scaled by in each stereo channel.
CENTRE = np.sqrt(0.5)

#: The frames over which a change with no authored fade is ramped.
DECLICK = 256

#: How much of the way each shape has covered after a quarter, a half and three quarters.
SHAPES = {
    "log3": (0.5781, 0.875, 0.9844),
    "sine": (0.3827, 0.7071, 0.9239),
    "log1": (0.3438, 0.625, 0.8438),
    "inv_s_curve": (0.3536, 0.5, 0.6464),
    "linear": (0.25, 0.5, 0.75),
    "s_curve": (0.1464, 0.5, 0.8536),
    "exp1": (0.1562, 0.375, 0.6562),
    "sine_recip": (0.0761, 0.2929, 0.6173),
    "exp3": (0.0156, 0.125, 0.4219),
    "constant": (0, 0, 0),
}


def tone(frames, hz=480, rate=RATE, amplitude=0.5):
    return amplitude * np.sin(2 * np.pi * hz * np.arange(frames) / rate)


def dc(frames, level=0.5):
    return np.full(frames, level)


def noise(frames, channels=None, seed=0):
    shape = frames if channels is None else (frames, channels)
    return np.random.default_rng(seed).uniform(-0.5, 0.5, shape).astype(np.float32)


def steps(frames, names="abc"):
    """Return signals by name that can be told apart in a mix: `a` holds 0.1, `b` 0.2, `c` 0.4."""
    return {name: dc(frames, 0.1 * 2**index) for index, name in enumerate(names)}


def largest_step(samples):
    return np.abs(np.diff(samples, axis=0)).max()


def decibels(amplitude):
    return 20 * np.log10(amplitude)


def rms(samples):
    return np.sqrt(np.mean(np.square(samples, dtype=np.float64)))


def runs(samples, digits=3):
    """Return (level, length) for each stretch of equal samples."""
    levels = np.round(samples.astype(np.float64), digits) + 0.0
    return [(float(level), len(list(group))) for level, group in itertools.groupby(levels)]


def build_project(folder, text, **signals):
    """Write `text`, and each signal as `NAME.wav`, into `folder`, and return the folder of the banks."""
    project = folder / "project"
    project.mkdir(parents=True, exist_ok=True)
    (project / "test.ak").write_text(text, encoding="utf-8")
    for name, signal in signals.items():
        (signal if isinstance(signal, Wav) else Wav(signal)).write(project / f"{name}.wav")
    akpy.build(project, folder / "banks")
    return folder / "banks"


def open_engine(banks, **options):
    """Return an offline, seeded, mono engine with every bank loaded, unless `options` say otherwise."""
    engine = akpy.Engine(banks, **{"offline": True, "seed": 1, "channels": 1, **options})
    for path in sorted(banks.glob("*.bnk")):
        engine.load_bank(path.stem)
    return engine


def hear(engine, frames):
    """Commit, render, and run the callbacks. Mono comes back as a flat array."""
    engine.update()
    samples = engine.render(frames)
    engine.update()
    return samples[:, 0] if samples.shape[1] == 1 else samples


def play(engine, frames, event="go", **options):
    """Post `event`, and hear what follows."""
    engine.post_event(event, **options)
    return hear(engine, frames)


def fit_tone(samples, hz, rate=RATE):
    """Return the amplitude of the sine at `hz` in `samples`, and all else that they hold."""
    angles = 2 * np.pi * hz * np.arange(len(samples)) / rate
    basis = np.column_stack([np.sin(angles), np.cos(angles)])
    weights = np.linalg.lstsq(basis, samples.astype(np.float64), rcond=None)[0]
    return np.hypot(*weights), samples - basis @ weights


def plateaus(samples, shortest=20):
    """Return the levels that hold for a while, without the ramps between them."""
    return [level for level, length in runs(samples) if length >= shortest]


def free_voice_slots(mixer):
    """Count the slots on the free list of a `MixerHost`."""
    return length_of_list(Voice, mixer.state.free_voices)


def free_strips(mixer):
    return length_of_list(Strip, mixer.state.free_strips)
