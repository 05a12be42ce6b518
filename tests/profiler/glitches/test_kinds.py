"""What is a glitch, and what is not."""

import numpy as np
import pytest
from scipy.signal import chirp, sawtooth, square

from tests.profiler.glitches.signals import RATE, found, tone, wind

TIME = np.arange(2 * RATE) / RATE
NOISE = np.random.default_rng(0).normal(0, 0.15, len(TIME))
SINCE_BEAT = np.arange(len(TIME)) % 9600 / RATE

in_any_sound = pytest.mark.parametrize("make", [tone, wind, lambda: tone(43, level=0.02)])


@in_any_sound
@pytest.mark.parametrize("frames", [16, 256, 4800, 20_000])
def test_a_run_of_zeros_is_one_dropout(tmp_path, make, frames):
    samples = make()
    samples[50_001 : 50_001 + frames] = 0
    assert found(tmp_path, samples) == [("dropout", 50_001, frames)]


@in_any_sound
def test_a_held_sample_is_a_dropout(tmp_path, make):
    samples = make()
    samples[50_000:50_256] = samples[50_000]
    assert found(tmp_path, samples) == [("dropout", 50_000, 256)]


@pytest.mark.parametrize("steps", [1, 8])
def test_a_dropout_is_found_under_dither(tmp_path, steps):
    samples = tone()
    samples[50_000:50_256] = 0
    samples += np.random.default_rng(0).triangular(-steps, 0, steps, len(samples)) / 2**15
    assert found(tmp_path, samples, "PCM_16") == [("dropout", 50_000, 256)]


def test_each_dropout_of_a_stutter_is_found(tmp_path):
    samples, starts = wind(), range(20_000, 40_000, 2048)
    for start in starts:
        samples[start : start + 1024] = 0
    assert found(tmp_path, samples) == [("dropout", start, 1024) for start in starts]


@in_any_sound
@pytest.mark.parametrize("frames", [1, 3, 12])
def test_stray_samples_are_a_click(tmp_path, make, frames):
    samples = make()
    samples[50_000 : 50_000 + frames] += 0.1
    assert found(tmp_path, samples) == [("click", 50_000, frames)]


def test_a_skip_in_a_tone_is_a_click(tmp_path):
    assert found(tmp_path, np.delete(tone(), range(50_000, 50_130))) == [("click", 50_000, 1)]


def test_a_tone_cut_off_in_mid_wave_is_a_click(tmp_path):
    assert found(tmp_path, tone() * (np.arange(2 * RATE) < 48_027)) == [("click", 48_027, 1)]


@pytest.mark.parametrize("make", [wind, lambda: tone(43, level=0.02), lambda: tone(441.3)])
@pytest.mark.parametrize(("block", "times"), [(128, 1), (441, 1), (512, 6), (4096, 1)])
def test_a_block_played_again_is_one_repeat(tmp_path, make, block, times):
    samples = make()
    samples[50_000 : 50_000 + block * times] = np.tile(samples[50_000 - block : 50_000], times)
    assert found(tmp_path, samples) == [("repeat", 50_000, block * times)]


def test_a_stale_buffer_is_a_repeat(tmp_path):
    samples = wind()
    samples[50_000:50_256] = samples[50_000 - 768 : 50_000 - 512]
    assert found(tmp_path, samples) == [("repeat", 50_000, 256)]


@pytest.mark.parametrize("subtype", ["FLOAT", "PCM_16"])
@pytest.mark.parametrize("ceiling", [1, 0.25])
def test_flat_tops_are_one_stretch_of_clipping(tmp_path, ceiling, subtype):
    loud = tone(100, level=2) * np.hanning(2 * RATE)
    first, *_, last = np.flatnonzero(np.abs(loud) >= 1)
    ((kind, frame, frames),) = found(tmp_path, ceiling * loud.clip(-1, 1), subtype)
    assert kind == "clipping"
    assert (frame, frame + frames) == pytest.approx((first, last), abs=1500)


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, 1e30, 1.01])
def test_a_sample_beyond_full_scale_is_clipping(tmp_path, value):
    samples = wind()
    samples[50_000:50_100] = value
    assert found(tmp_path, samples) == [("clipping", 50_000, 100)]


INNOCENT = {
    "silence": 0 * TIME,
    "noise": NOISE,
    "low tone at full scale": tone(20, level=1),
    "faint tone": tone(50, level=0.001),
    "tone of a whole number of frames": tone(375),
    "sweep": 0.5 * chirp(TIME, 20, 2, 20_000, "log"),
    "sawtooth": 0.5 * sawtooth(2 * np.pi * 55 * TIME),
    "square": 0.5 * square(2 * np.pi * 110 * TIME),
    "pulses": 0.25 + 0.25 * square(2 * np.pi * 110 * TIME, 0.2),
    "beeps": tone(1000) * (SINCE_BEAT < 0.1),
    "notes": 0.5 * np.sin(2 * np.pi * np.where(TIME % 0.4 < 0.2, 400, 500) * TIME),
    "short rests with fades": tone() * np.clip(np.minimum(SINCE_BEAT, 0.18 - SINCE_BEAT) * 200, 0, 1),
    "bursts of noise": NOISE * (SINCE_BEAT < 0.1),
    "shots": NOISE * np.exp(-60 * SINCE_BEAT) * (SINCE_BEAT < 0.15),
    "one shot over and over": np.tile(NOISE[:4800] * np.exp(-40 * TIME[:4800]), 20) * (TIME % 1 < 0.4),
    "drum": 0.8 * np.cos(2 * np.pi * 60 * SINCE_BEAT) * np.exp(-50 * SINCE_BEAT),
    "drum over a tone": tone(220) + 0.4 * np.sin(2 * np.pi * 90 * SINCE_BEAT) * np.exp(-50 * SINCE_BEAT),
    "loop": np.tile(NOISE[:2400], 40),
    "loop with fades": np.tile(NOISE[:2400], 40) * np.clip(50 * np.minimum(TIME % 1, 0.4 - TIME % 1), 0, 1),
}


@pytest.mark.parametrize("subtype", ["FLOAT", "PCM_16", "PCM_U8"])
@pytest.mark.parametrize("name", INNOCENT)
def test_these_are_no_glitches(tmp_path, name, subtype):
    assert found(tmp_path, INNOCENT[name], subtype) == []
