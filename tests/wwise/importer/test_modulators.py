import numpy as np
import pytest

from tests.rig import RATE, dc, play
from tests.wwise.importer.wwu import curve, event, item, ref, sound


def following(modulator):
    refs = {"ControlInput": modulator, "Curve": curve((0, -200), (1, 0), flags=3)}
    return {"RTPC": [item("RTPC", refs=refs, PropertyName="Volume")]}


@pytest.fixture
def run_of(imported, engine_of):
    def render(modulator, *shared):
        things = *shared, sound("a", lists=following(modulator)), event("go", "a")
        return play(engine_of(imported(*things, a=dc(RATE * 2, 1.0))), RATE)

    return render


def at(samples, *seconds):
    return pytest.approx([samples[round(each * RATE)] for each in seconds], abs=0.03)


def test_a_shared_lfo_has_its_wave_rate_width_and_depth(run_of):
    lfo = item("ModulatorLfo", "wobble", LfoWaveform=2, LfoFrequency=2, LfoPWM=20, LfoDepth=50)
    assert at(run_of(ref("wobble"), lfo), 0.05, 0.2, 0.55, 0.7) == [0.75, 0.25, 0.75, 0.25]


def test_a_private_envelope_releases_itself_and_stops_the_sound(run_of):
    times = {"EnvelopeAttackTime": 0.4, "EnvelopeDecayTime": 0.1, "EnvelopeReleaseTime": 0.1}
    sustain = {"EnvelopeSustainLevel": 40, "EnvelopeAutoRelease": True, "EnvelopeSustainTime": 0.2}
    heard = run_of(item("ModulatorEnvelope", **times, **sustain))
    assert at(heard, 0.2, 0.6) == [0.5, 0.4]
    assert not heard[round(0.85 * RATE) :].any()


def test_a_time_modulator_has_its_rate_and_loops(run_of):
    heard = run_of(item("ModulatorTime", TimeModDuration=0.8, TimeModPlaybackRate=2, TimeModLoops=2))
    assert at(heard, 0.2, 0.6) == [0.5, 0.5]
    assert np.flatnonzero(heard)[-1] / RATE == pytest.approx(0.8, abs=0.02)


def test_what_akpy_lacks_is_reported(imported):
    bus = item("Bus", "sfx", lists=following(item("ModulatorEnvelope", EnvelopeAttackCurve=20)))
    report = imported(bus, item("ModulatorLfo", "fast", LfoFrequency=400)).report
    assert "bus cannot follow an envelope" in report and "50 Hz at most" in report
