import numpy as np
import pytest

from tests.engine.mix.desk import BLOCK_SIZES, click_in, gain, on_bus, on_sound
from tests.rig import RATE, Wav, dc, decibels, fit_tone, hear, noise, play, rms, tone

SECONDS = np.arange(RATE // 2) / RATE


def pitch_of(samples, rate=RATE):
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), 1 << 20))
    peak = spectrum.argmax()
    below, top, above = spectrum[peak - 1 : peak + 2]
    return (peak + (above - below) / (4 * top - 2 * (above + below))) * rate / (1 << 20)


@pytest.mark.parametrize(
    ("hz", "semitones", "rate"),
    [
        (55, 7, RATE),
        (440, -24, RATE),
        (440, 24, RATE),
        (997, 0.5, RATE),
        (3001, -5, 96_000),
        (233, 12, 22_050),
    ],
)
def test_a_shifted_tone_has_its_pitch_and_level_and_little_else(make_engine, hz, semitones, rate):
    text = on_bus(f"pitch_shifter {{ pitch = {semitones} st }}")
    engine = make_engine(text, s=Wav(tone(rate, hz, rate), rate), sample_rate=rate)
    samples = play(engine, rate)[rate // 5 :]
    heard = pitch_of(samples, rate)
    assert abs(1200 * np.log2(heard / hz) - 100 * semitones) < 2
    amplitude, rest = fit_tone(samples, heard, rate)
    assert amplitude == pytest.approx(0.5, rel=0.01)
    assert decibels(rms(rest) / rms(samples)) < -40


def test_shifted_noise_keeps_its_power_and_its_length(make_engine):
    samples = play(make_engine(on_sound("pitch_shifter { pitch = -12 st }"), s=noise(RATE)), 2 * RATE)
    assert abs(decibels(rms(samples[4800:RATE]) / rms(noise(RATE)))) < 0.5
    assert RATE < np.flatnonzero(samples)[-1] < 1.09 * RATE


def test_a_harmony_has_both_notes_in_channels_that_cancel(make_engine):
    source = tone(RATE, 400)[:, None] * [1, -1]
    text = on_sound("pitch_shifter { pitch = 12 st, wet = -6 dB, dry = 0 dB }")
    left, right = play(make_engine(text, s=source, channels=2), RATE)[9600:].T
    assert [fit_tone(left, hz)[0] for hz in (400, 800)] == pytest.approx([0.5, 0.5 * gain(-6)], rel=0.01)
    assert np.abs(left + right).max() < 1e-6


@pytest.mark.parametrize(
    ("mode", "wave"),
    [
        ("sine", lambda cycles: 0.5 - 0.5 * np.cos(2 * np.pi * cycles)),
        ("triangle", lambda cycles: 2 * np.abs(cycles - np.round(cycles))),
    ],
)
def test_a_tremolo_follows_its_wave_with_each_channel_behind_the_last(make_engine, mode, wave):
    text = on_sound(f"tremolo {{ mode = {mode}, frequency = 7 Hz, depth = 80 %, spread = 45 deg }}")
    samples = play(make_engine(text, s=np.full((len(SECONDS), 8), 0.5), channels=8), len(SECONDS))
    assert np.abs(samples - 0.5 * (1 - 0.8 * wave(7 * SECONDS[:, None] - np.arange(8) / 8))).max() < 1e-6


def test_a_square_tremolo_gates_without_a_click(make_engine):
    text = on_bus("tremolo { mode = square, frequency = 10 Hz, depth = 100 % }")
    samples = play(make_engine(text, s=dc(RATE)), 9600)
    assert samples[1350:3450] == pytest.approx(0, abs=1e-7)
    assert samples[3750:5850] == pytest.approx(0.5)
    assert click_in(samples) < 1e-3


@pytest.mark.parametrize("effect", ["tremolo", "flanger"])
def test_a_new_spread_is_reached_without_a_click(make_engine, effect):
    text = "parameter p { range = 0..1 }\n" + on_bus(f"{effect} {{ spread by p {{ 0: 0 deg, 1: 180 deg }} }}")
    engine = make_engine(text, s=tone(RATE), channels=2)
    before = play(engine, 8192)
    engine.set_rtpc("p", 1)
    after = hear(engine, 16_384)
    assert np.array_equal(*before.T)
    assert rms(after[:, 0] - after[:, 1]) > 0.02
    assert click_in(np.concatenate([before, after])[1000:, 1]) < 1e-3


def test_a_flanger_adds_a_copy_whose_delay_swings_about_its_time(make_engine):
    text = on_bus("flanger { time = 20 ms, depth = 25 %, frequency = 3 Hz, wet = -6 dB, dry = 0 dB }")
    samples = play(make_engine(text, s=np.roll(tone(RATE, 480), -25)), len(SECONDS))
    delay = 0.02 * (1 - 0.25 * np.cos(2 * np.pi * 3 * SECONDS))
    wanted = 0.5 * (
        np.cos(2 * np.pi * 480 * SECONDS) + gain(-6) * np.cos(2 * np.pi * 480 * (SECONDS - delay))
    )
    assert np.abs(samples - wanted)[1300:].max() < 1e-5


def test_a_flanger_feeds_back_and_rings_out(make_engine):
    text = on_sound("flanger { time = 10 ms, depth = 0 %, feedback = -50 %, wet = 0 dB, dry = -96 dB }")
    samples = play(make_engine(text, s=dc(100)), RATE)
    assert samples[50:2400:480] == pytest.approx([0, 0.5, -0.25, 0.125, -0.0625])
    assert not samples[RATE // 2 :].any()


@pytest.mark.parametrize("place", [on_bus, on_sound])
@pytest.mark.parametrize(
    "effect", ["pitch_shifter { pitch = 17 st }", "pitch_shifter { pitch = -7 st }", "flanger", "tremolo"]
)
def test_the_block_size_changes_no_sample(make_engine, place, effect):
    source = np.concatenate([np.zeros(333), noise(9000), np.zeros(700), noise(9000)])
    first, *others = (
        play(make_engine(place(effect), s=source, block_size=size), 24_576) for size in BLOCK_SIZES
    )
    assert rms(first) > 0.1
    assert all(np.abs(first - other).max() < 1e-6 for other in others)
