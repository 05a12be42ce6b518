"""Steady 16-bit voices take a short way through the mixer. Float audio never does, so it is the reference."""

import numpy as np
import pytest

from tests.rig import Wav, hear, noise, play

_PROJECT = """
parameter p
aux_bus far {{ volume = -3 dB }}
sound s "s.wav" {{ {} }}
event go {{ play s }}
event rise {{ play s {{ fade = 30 ms }} }}
event halt {{ stop s {{ fade = 30 ms }} }}
event hold {{ pause s {{ fade = 30 ms }} }}
"""


@pytest.fixture
def both_ways(make_engine):
    def make(properties, source_channels=None, **options):
        ints = (noise(9000, source_channels) * 32768).astype(np.int16)
        text, options = _PROJECT.format(properties), {"channels": 2, **options}
        return [make_engine(text, s=s, **options) for s in (Wav(ints, subtype="PCM_16"), ints / 32768)]

    return make


def assert_same(short, long):
    assert np.abs(long).max() > 0.1
    np.testing.assert_allclose(short, long, rtol=0, atol=1e-6)


@pytest.mark.parametrize("source_channels", [None, 2])
@pytest.mark.parametrize(
    "properties",
    [
        "volume = -3 dB",
        "pitch = 2 st",
        "lowpass = 3 kHz",
        "pitch = -5 st, highpass = 300 Hz",
        "pitch = 7 st",
        "pitch = 1 st, loop = forever",
        "fade_in = 30 ms",
        "fade_out = 30 ms",
        "send far = -6 dB",
        "delay { time = 10 ms }",
    ],
)
def test_a_16_bit_sound_gives_the_samples_of_its_float_copy(both_ways, properties, source_channels):
    assert_same(*(play(engine, 14_000) for engine in both_ways(properties, source_channels)))


@pytest.mark.parametrize(
    "options", [{"channels": 1}, {"channels": 6, "source_channels": 6}, {"block_size": 48}]
)
def test_so_it_does_with_any_output(both_ways, options):
    assert_same(*(play(engine, 4000) for engine in both_ways("pitch = 2 st", **options)))


@pytest.mark.parametrize(
    "curve",
    [
        "volume by p { 0: 0 dB, 100: -20 dB }",
        "pitch by p { 0: 0 st, 100: 2 st }",
        "lowpass by p { 0: 20 kHz, 100: 1 kHz }",
    ],
)
def test_so_it_does_while_a_property_moves(both_ways, curve):
    def changed(engine):
        play(engine, 1024)
        engine.set_rtpc("p", 100)
        return hear(engine, 2048)

    assert_same(*map(changed, both_ways(curve)))


@pytest.mark.parametrize("events", [("rise", "halt"), ("go", "hold")])
def test_so_it_does_through_the_fades_of_actions(both_ways, events):
    assert_same(*(np.concatenate([play(engine, 3072, each) for each in events]) for engine in both_ways("")))


def test_a_steady_16_bit_sound_reports_its_marker_on_its_frame(both_ways):
    engine, frames = both_ways("marker knock = 100 ms")[0], []
    play(engine, 9000, on_marker=lambda marker: frames.append(marker.frame))
    assert frames == [4800]
