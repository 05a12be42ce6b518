"""Calls the compiled callback as PortAudio would, with made-up times."""

import ctypes

import numpy as np
import pytest

from akpy.mixer.port import PortHost, StreamTimes
from tests.device.fake import CALLBACK
from tests.rig import DECLICK, RATE, Wav, decibels, fit_tone, noise, rms, tone

CONTINUE = 0
INPUT_OVERFLOW, OUTPUT_UNDERFLOW = 2, 4


class Device:
    """Plays an engine, and holds 50 ms."""

    def __init__(self, engine, rate):
        mixer = engine._core.director.mixer
        self.engine, self.heard, self._channels = engine, [], mixer.state.channels
        self.port = PortHost(mixer, rate, range(self._channels))
        self.port.state.patience, self.port.state.level = 0.05, DECLICK
        self.port.attach()
        self._callback = CALLBACK(mixer.library.callback)

    def call(self, time, flags=0, frames=256):
        self.heard.append(samples := np.full((frames, self._channels), np.nan, np.float32))
        times = None if time is None else ctypes.byref(StreamTimes(current=time))
        return self._callback(None, samples.ctypes.data, frames, times, flags, self.port.address)

    def play(self, *counts):
        for frames in counts:
            self.call(None, frames=frames)
        return np.concatenate(self.heard).squeeze()


@pytest.fixture
def make_device(make_engine):
    def make(signal, rate=RATE, **options):
        engine = make_engine('sound s "s.wav"\nevent go { play s }', s=signal, **options)
        engine.post_event("go")
        engine.update()
        return Device(engine, rate)

    return make


@pytest.mark.known_fault
@pytest.mark.parametrize(
    ("calls", "underruns"),
    [
        ([(100.0, 0), (100.005, 0), (100.054, 0)], 0),
        ([(100.0, 0), (100.051, 0), (100.056, 0), (101.0, 0)], 2),
        ([(100.0, 0), (100.005, OUTPUT_UNDERFLOW), (100.01, INPUT_OVERFLOW)], 1),
        ([(100.0, 0), (101.0, OUTPUT_UNDERFLOW)], 1),
        ([(0.0, 0), (0.0, 0), (None, 0), (None, OUTPUT_UNDERFLOW)], 1),
    ],
    ids=["in time", "late", "flagged", "late and flagged", "no clock"],
)
def test_late_and_flagged_callbacks_are_counted(make_device, calls, underruns):
    device = make_device(noise(2000))
    assert {device.call(*call) for call in calls} == {CONTINUE}
    assert device.engine.stats().underruns == underruns


def test_a_device_may_ask_for_any_count_of_frames(make_device):
    assert np.array_equal(make_device(noise(2000)).play(441, 1, 1024, 534), noise(2000))


def test_a_device_that_has_been_detached_is_silent_and_does_not_run_the_mixer(make_device):
    device = make_device(noise(2000))
    device.play(256)
    device.port.detach()
    assert not device.play(256)[256:].any()
    assert device.engine.frame == 256


@pytest.mark.parametrize(
    ("engine_rate", "device_rate", "hz"),
    [
        (48_000, 44_100, 480),
        (48_000, 44_100, 8_000),
        (48_000, 44_100, 19_500),
        (44_100, 48_000, 19_500),
        (48_000, 192_000, 15_000),
        (48_000, 16_000, 7_000),
        (192_000, 8_000, 3_000),
    ],
)
def test_a_tone_keeps_its_pitch_and_level_at_another_rate(make_device, engine_rate, device_rate, hz):
    signal = Wav(tone(engine_rate // 2, hz, engine_rate), engine_rate)
    if engine_rate > RATE:
        signal = tone(RATE // 2, hz)
    device = make_device(signal, device_rate, sample_rate=engine_rate)
    amplitude, rest = fit_tone(device.play(device_rate // 4)[1000:], hz, device_rate)
    assert decibels(amplitude / 0.5) == pytest.approx(0, abs=0.01)
    assert decibels(rms(rest) / amplitude) < -90
    assert device.engine.frame == pytest.approx(engine_rate / 4, abs=256)


@pytest.mark.parametrize(("device_rate", "hz"), [(44_100, 22_200), (44_100, 23_500), (16_000, 8_100)])
def test_what_the_device_cannot_carry_does_not_fold_back(make_device, device_rate, hz):
    heard = make_device(tone(RATE // 2, hz), device_rate).play(device_rate // 4)
    assert decibels(np.abs(heard[1000:]).max() / 0.5) < -85


def test_converted_channels_stay_apart_however_the_device_splits_its_calls(make_device):
    signal = np.column_stack([tone(4000), tone(4000, 1000)])
    whole = make_device(signal, 44_100, channels=2).play(2000)
    assert np.array_equal(make_device(signal, 44_100, channels=2).play(441, 1, 1024, 534), whole)
    for channel, hz in enumerate((480, 1000)):
        assert np.abs(fit_tone(whole[200:, channel], hz, 44_100)[1]).max() < 1e-5
