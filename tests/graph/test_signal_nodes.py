"""The nodes that run for every frame, on their samples."""

import numpy as np
import pytest
from scipy import signal

from tests.graph.wiring import NEVER, Instance, Wiring, pin

RATE = 48000


def render(wiring, wire, steps=375, **inputs):
    return Instance(wiring.graph(out=wire)).run(steps, **inputs)["out"]


def oscillator(shape, frequency):
    wiring = Wiring()
    return render(wiring, pin(wiring.add("oscillator", frequency=frequency), shape))


def power_db(samples, low, high):
    frequencies, density = signal.welch(samples, RATE, nperseg=4096)
    return 10 * np.log10(density[(frequencies >= low) & (frequencies < high)].mean())


@pytest.mark.parametrize("frequency", [440.0, -440.0])
def test_a_sine_is_a_sine(frequency):
    expected = np.sin(2 * np.pi * frequency * np.arange(2 * RATE) / RATE)
    assert np.abs(oscillator("sine", frequency) - expected).max() < 1e-6


@pytest.mark.parametrize(
    ("shape", "harmonics", "naive"),
    [
        ("saw", [2 / np.pi, -1 / np.pi, 2 / 3 / np.pi], lambda angle: signal.sawtooth(angle + np.pi)),
        ("square", [4 / np.pi, 0, 4 / 3 / np.pi], signal.square),
        (
            "triangle",
            [8 / np.pi**2, 0, -8 / 9 / np.pi**2],
            lambda angle: signal.sawtooth(angle + np.pi / 2, 0.5),
        ),
    ],
)
def test_a_waveform_has_its_harmonics_and_little_aliasing(shape, harmonics, naive):
    def aliasing_db(samples):
        spectrum = np.abs(np.fft.rfft(samples[:RATE]))[:8000]
        spectrum[::1237] = 0
        return 20 * np.log10(np.linalg.norm(spectrum))

    sines = -np.fft.rfft(oscillator(shape, 100.0)[:RATE]).imag * 2 / RATE
    assert sines[[100, 200, 300]] == pytest.approx(harmonics, abs=1e-3)
    plain = naive(2 * np.pi * 1237 * np.arange(RATE) / RATE)
    assert aliasing_db(oscillator(shape, 1237.0)) < aliasing_db(plain) - 25


def test_a_trigger_resets_an_oscillator_on_its_frame():
    wiring = Wiring()
    tone = wiring.add("oscillator", frequency=100.0, reset=wiring.input("reset", NEVER))
    samples = render(wiring, tone, 3, reset={1: 45})
    assert samples[300:600] == pytest.approx(samples[:300], abs=1e-6)


@pytest.mark.parametrize(("colour", "db_an_octave"), [("white", 0), ("pink", -3), ("brown", -6)])
def test_noise_has_its_slope_and_stays_in_range(colour, db_an_octave):
    wiring = Wiring()
    samples = render(wiring, pin(wiring.add("noise"), colour))
    slope = (power_db(samples, 3200, 6400) - power_db(samples, 200, 400)) / 4
    assert slope == pytest.approx(db_an_octave, abs=0.3)
    assert 0.5 < np.abs(samples).max() <= 1


@pytest.mark.parametrize("band", ["lowpass", "highpass", "bandpass"])
@pytest.mark.parametrize("cutoff", [200.0, 12000.0])
def test_a_filter_equals_its_analogue_model(band, cutoff):
    wiring = Wiring()
    noise = wiring.add("noise")
    filtered = pin(wiring.add("filter", signal=noise, cutoff=cutoff, q=2.0), band)
    result = Instance(wiring.graph(dry=noise, wet=filtered)).run(20)
    omega = 2 * np.tan(np.pi * cutoff / RATE)
    numerator = {"lowpass": [omega**2], "highpass": [1, 0, 0], "bandpass": [omega / 2, 0]}[band]
    expected = signal.lfilter(*signal.bilinear(numerator, [1, omega / 2, omega**2]), result["dry"])
    assert np.abs(result["wet"] - expected).max() < 1e-5


def test_a_filter_stays_bounded_when_its_cutoff_jumps_on_every_frame():
    wiring = Wiring()
    cutoff = wiring.add("multiply", a=wiring.add("noise"), b=40000.0)
    instance = Instance(
        wiring.graph(out=wiring.add("filter", signal=wiring.add("noise"), cutoff=cutoff, q=100.0))
    )
    assert 0.5 < np.abs(instance.run(375)["out"]).max() < 200
    assert instance.header.fault == 0


def test_a_number_glides_into_a_signal_over_one_step():
    wiring = Wiring()
    samples = render(wiring, wiring.add("gain", signal=0.5, gain=wiring.input("x", 0.0)), 3, x=[1, 0, 0])
    assert samples == pytest.approx(np.interp(np.arange(768), [255, 511], [0.5, 0]))


def test_mix_saturate_and_peak():
    wiring = Wiring()
    tone = wiring.add("oscillator", frequency=187.5)
    outputs = {
        "tone": tone,
        "mix": wiring.add("mix", a=tone, b=tone, d=0.25),
        "soft": wiring.add("saturate", signal=tone, drive=5.0),
        "peak": wiring.add("peak", signal=wiring.add("gain", signal=tone, gain=wiring.input("x", 0.0))),
    }
    result = Instance(wiring.graph(**outputs)).run(3, x=[0.5, 0.25, 0.25])
    assert result["mix"] == pytest.approx(2 * result["tone"] + 0.25, abs=1e-6)
    assert result["soft"] == pytest.approx(np.tanh(5 * result["tone"]), abs=0.025)
    assert result["peak"][[0, 2]] == pytest.approx([0.5, 0.25])


def test_outputs_are_limited_and_add_up_in_one_port():
    wiring = Wiring()
    for level in (0.25, 0.5, 1e30):
        wiring.add("output", signal=level, gain=0.5)
    instance = Instance(wiring.graph())
    instance.step()
    assert set(instance.port("output").samples) == {16.375}


def test_a_virtual_graph_makes_only_the_signals_that_its_control_nodes_need():
    wiring = Wiring()
    wiring.add("output", signal=wiring.add("noise"))
    instance = Instance(wiring.graph(level=wiring.add("peak", signal=wiring.add("oscillator"))))
    instance.header.is_virtual = True
    assert instance.step()["level"] == pytest.approx(1, abs=1e-3)
    assert not any(instance.port("output").samples)
