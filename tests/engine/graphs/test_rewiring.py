"""A playing graph takes over an edited program."""

import numpy as np
import pytest

from akpy.engine.graphs.track import graphs_in
from tests.engine.reload.desk import Desk
from tests.rig import dc, fit_tone, largest_step, play, tone

SOUNDS = {"a": tone(4800), "b": tone(4800, 240), "tick": dc(1)}
HUM = 'let hum = wave("a.wav", loop: true, gain: 0.5 + sine_lfo(2 Hz, 0.25))'


def project(body):
    return f"bus low {{ volume = -6.0206 dB }}\ngraph g {{\n{body}\n}}\nevent go {{ play g }}"


@pytest.fixture
def edit(tmp_path, make_engine):
    """Give `edit(before, after)`: the samples round a save, the wirings left, and the samples without it."""

    def run(before, after, **changed):
        desk = Desk(tmp_path / "desk", project(before), **SOUNDS)
        with desk.engine:
            first = desk.play(5120, at=50)
            desk.save(project(after), **changed)
            samples = np.concatenate([first, desk.hear(10_240)])
            (track,) = graphs_in(desk.playing._instance.tracks)
            return samples, len(track.wirings), play(make_engine(project(before), **SOUNDS), 15_360, at=50)

    return run


def test_an_edit_elsewhere_changes_no_sample(edit):
    body = f'{HUM}\nlet shot = wave("tick.wav", timer(70 ms), delay: 50 ms)\noutput(oscillator().sine, 0.1)'
    samples, _, unedited = edit(body, f"let extra = sine_lfo(9), probe(extra)\n{body}")
    assert np.abs(samples - unedited).max() < 0.006
    assert np.abs(samples - unedited)[5500:].max() < 1e-6


@pytest.mark.parametrize("setting", ["volume = -6.0206 dB", "bus = low"])
def test_a_loop_takes_new_wires_and_properties_in_its_stride(edit, setting):
    samples, _, unedited = edit(HUM, f"{setting}\n" + HUM.replace("0.5 +", "2 * 0.25 +"))
    assert np.abs(samples - unedited / 2)[5400:].max() < 1e-5 and largest_step(samples) < 0.025


def test_the_voices_of_a_wave_that_is_gone_fade(edit):
    samples, wirings, _ = edit(HUM, "output x = time")
    assert largest_step(samples) < 0.025 and not samples[5120 + 256 :].any() and wirings == 1


def test_a_loop_whose_audio_changed_crossfades(edit):
    body = 'let hum = wave("a.wav", loop: true)'
    samples, wirings, _ = edit(body, body, a=SOUNDS["b"])
    amplitude, rest = fit_tone(samples[5400:], 240)
    assert amplitude == pytest.approx(0.5) and np.abs(rest).max() < 1e-5
    assert largest_step(samples) < 0.036 and wirings == 1


@pytest.mark.parametrize(("before", "after"), [(0, 0.5), (0.5, 0), (0.5, 0.1)])
def test_a_signal_comes_goes_and_changes_without_a_click(edit, before, after):
    def body(level):
        return "let osc = oscillator(100 Hz)\n" + (
            f"output(osc.sine, {level})" if level else 'probe("t", time)'
        )

    samples, _, _ = edit(body(before), body(after))
    assert (
        fit_tone(samples[6000:], 100)[0] == pytest.approx(after, abs=1e-3) and largest_step(samples) < 0.009
    )


def test_a_save_that_leaves_the_graph_alone_changes_nothing(edit):
    body = f"{HUM}\noutput(oscillator().sine, 0.1)"
    samples, _, unedited = edit(body, f"{body} }}\nevent other {{ stop all")
    assert np.array_equal(samples, unedited)


def test_effects_that_are_added_reach_its_loops_and_its_signal(edit):
    body = 'let hum = wave("a.wav", loop: true)\noutput(oscillator(240 Hz).sine, 0.25)'
    samples, _, _ = edit(body, f"distortion {{ mode = hard, drive = 0 dB, gain = -20 dB }}\n{body}")
    assert [fit_tone(samples[6000:10_800], hz)[0] for hz in (480, 240)] == pytest.approx(
        [0.05, 0.025], rel=0.01
    )
    assert largest_step(samples) < 0.045
