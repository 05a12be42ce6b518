import numpy as np
import pytest
from scipy import signal

from akpy.builder import build, check
from tests.builder.projects import load, make_project
from tests.rig import RATE, largest_step, rms


def audio_of(folder, properties):
    text = f"tone beep {{ {properties} }}\nevent go {{ play beep }}"
    build(make_project(folder / "p", text, {}), folder / "out")
    (media,) = load(folder / "out", "main").media.values()
    return media.samples[0], media.info


def test_a_sine_has_its_frequency_and_length(tmp_path):
    samples, info = audio_of(tmp_path, "frequency = 440 Hz, duration = 0.5 s")
    assert (info.rate, info.speakers) == (RATE, ("FC",))
    np.testing.assert_allclose(samples, np.sin(2 * np.pi * 440 * np.arange(24_000) / RATE), atol=1e-6)


@pytest.mark.parametrize(
    ("wave", "ideal"),
    [
        ("square", signal.square),
        ("triangle", lambda angle: signal.sawtooth(angle + np.pi / 2, 0.5)),
        ("saw_up", lambda angle: signal.sawtooth(angle + np.pi)),
        ("saw_down", lambda angle: -signal.sawtooth(angle + np.pi)),
    ],
)
def test_a_wave_has_its_shape_and_no_aliases(tmp_path, wave, ideal):
    samples, _ = audio_of(tmp_path, f"wave = {wave}, frequency = 97 Hz")
    assert np.corrcoef(samples, ideal(2 * np.pi * 97 * np.arange(RATE) / RATE))[0, 1] > 0.997
    assert 0.99 < np.abs(samples).max() <= 1
    spectrum = np.abs(np.fft.rfft(samples.astype(np.float64)))
    assert np.delete(spectrum, np.s_[::97]).max() < 1e-6 * spectrum.max()


@pytest.mark.parametrize(("hz", "seconds"), [(55, 0.1), (9973.3, 0.013), (440.5, 1)])
def test_the_loop_of_a_tone_is_whole_cycles(tmp_path, hz, seconds):
    samples, info = audio_of(tmp_path, f"frequency = {hz} Hz, duration = {seconds} s, loop = forever")
    assert len(samples) == round(seconds * RATE)
    loop = samples[slice(*info.loop)]
    cycles = int(hz * seconds)
    assert len(loop) == round(cycles * RATE / hz)
    wanted = np.sin(2 * np.pi * cycles * np.arange(3 * len(loop)) / len(loop))
    np.testing.assert_allclose(np.tile(loop, 3), wanted, atol=1e-6)
    assert largest_step(np.tile(loop, 3)) < 1.001 * 2 * np.pi * hz / RATE


def test_a_loop_of_less_than_a_cycle_gets_a_warning(tmp_path):
    text = "tone hum { frequency = 5 Hz, duration = 0.1 s, loop = forever }"
    (warning,) = check(make_project(tmp_path, text, {}))
    assert "the tone is shorter than one cycle" in warning.message


def test_noise_is_white_and_the_same_in_every_build(tmp_path):
    samples, _ = audio_of(tmp_path / "a", "wave = noise")
    assert np.array_equal(samples, audio_of(tmp_path / "b", "wave = noise")[0])
    assert rms(samples) == pytest.approx(3**-0.5, rel=0.02)
    assert abs(np.corrcoef(samples[1:], samples[:-1])[0, 1]) < 0.02


@pytest.mark.parametrize(("wave", "slope"), [("pink_noise", -3.01), ("red_noise", -6.02)])
def test_coloured_noise_has_its_slope_and_no_seam(tmp_path, wave, slope):
    samples, _ = audio_of(tmp_path, f"wave = {wave}, duration = 4 s")
    hertz, power = signal.welch(samples, RATE, nperseg=4096)
    assert np.polyfit(np.log2(hertz[8:-1]), 10 * np.log10(power[8:-1]), 1)[0] == pytest.approx(slope, abs=0.1)
    assert np.abs(samples).max() == 1
    assert abs(samples[0] - samples[-1]) < 3 * rms(np.diff(samples))


def test_a_pulse_is_high_for_its_width(tmp_path):
    samples, _ = audio_of(tmp_path, "wave = square, pulse_width = 20 %, frequency = 97 Hz")
    assert np.corrcoef(samples, signal.square(2 * np.pi * 97 * np.arange(RATE) / RATE, 0.2))[0, 1] > 0.995
    assert abs(samples.mean()) < 1e-6


@pytest.mark.parametrize(("sweep", "method"), [("linear", "linear"), ("octaves", "logarithmic")])
@pytest.mark.parametrize(("start", "end"), [(100, 1234), (901.5, 55)])
def test_a_sweep_follows_its_scale_and_loops_over_whole_cycles(tmp_path, sweep, method, start, end):
    samples, info = audio_of(tmp_path, f"frequency = {start} Hz, end_frequency = {end} Hz, sweep = {sweep}")
    wanted = signal.chirp(np.arange(RATE) / RATE, start, 1, end, method, phi=-90)
    assert np.abs(samples - wanted).max() < 0.1
    last = info.loop[1] - 1
    assert RATE - last < RATE / end * 1.2
    assert samples[last] == pytest.approx(-np.sin(2 * np.pi * end / RATE), rel=0.1)


def test_a_swept_saw_keeps_its_harmonics_and_folds_none_back(tmp_path):
    samples, _ = audio_of(tmp_path, "wave = saw_up, frequency = 2 kHz, end_frequency = 8 kHz, duration = 4 s")
    for seconds in 0.5, 2, 3.5:
        piece = samples[int(seconds * RATE) - 512 :][:1024]
        spectrum = np.abs(np.fft.rfft(piece * np.kaiser(1024, 12)))
        harmonic = np.fft.rfftfreq(1024, 1 / RATE) / (2000 * 4 ** (seconds / 4))
        assert spectrum[np.abs(harmonic - 2) < 0.1].max() == pytest.approx(spectrum.max() / 2, rel=0.15)
        assert spectrum[np.abs(harmonic - np.round(harmonic)) > 0.25].max() < 1e-3 * spectrum.max()


def test_tones_that_differ_in_any_way_have_audio_of_their_own(tmp_path):
    kinds = ["wave = noise", "wave = red_noise", "wave = square", "wave = square, pulse_width = 9 %"]
    kinds += ["wave = sine", "end_frequency = 9 Hz", "end_frequency = 9 Hz, sweep = linear"]
    text = f"blend all {{ {', '.join(f'tone {{ {kind} }}' for kind in kinds)} }}\nevent go {{ play all }}"
    build(make_project(tmp_path / "p", text, {}), tmp_path / "out")
    assert len({media.samples.tobytes() for media in load(tmp_path / "out", "main").media.values()}) == len(
        kinds
    )


@pytest.mark.parametrize(
    ("properties", "message"),
    [
        ("pulse_width = 20 %", "add 'wave = square'"),
        ("sweep = linear", "add 'end_frequency = '"),
        ("wave = pink_noise, end_frequency = 1 kHz", "noise has no frequency"),
    ],
)
def test_what_would_not_be_heard_is_an_error(tmp_path, properties, message):
    (error,) = check(make_project(tmp_path, f"tone t {{ {properties} }}\nevent go {{ play t }}", {}))
    assert message in error.message
