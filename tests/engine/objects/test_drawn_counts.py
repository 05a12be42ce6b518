"""Ranges for the count of a loop, and for the frequency and phase of an LFO."""

import numpy as np
import pytest

from tests.dsl.projects import check_fault
from tests.engine.reload.desk import Desk
from tests.rig import dc, hear, play


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        ('sound x "a.wav" { loop = 1 .. 3 }', {480, 960, 1440}),
        ('sound x "a.wav" { loop = 1 .. 3, loop_region = 2 ms .. 7 ms, stream = true }', {480, 720, 960}),
        ('sequence x { "a.wav", "a.wav", continuous = true, loop = 1 .. 2 }', {960, 1920}),
        ('random x { "a.wav", continuous = true, loop = 2 .. 4 }', {960, 1440, 1920}),
    ],
)
def test_each_play_draws_its_count(make_engine, text, lengths):
    engine = make_engine(text + "\nevent go { play x }", a=dc(480))
    assert {np.count_nonzero(play(engine, 2048)) for _ in range(24)} == lengths


def test_a_seek_counts_with_the_drawn_length(make_engine):
    text = 'sound x "a.wav" { loop = 2 .. 3 }\nevent go { play x, seek x { to = 50 % } }'
    engine = make_engine(text, a=dc(600))
    assert {int(np.flatnonzero(play(engine, 2048))[-1]) + 1 for _ in range(16)} == {600, 900}


def test_a_reload_keeps_the_drawn_count(tmp_path):
    text = 'sound x "a.wav" { loop = 2 .. 30, volume = 0 dB }\nevent go { play x }'
    plain, edited = (Desk(tmp_path / name, text, a=dc(480)) for name in ("plain", "edited"))
    with plain.engine, edited.engine:
        length = np.count_nonzero(plain.play(15_000))
        edited.play(512)
        edited.edit("0 dB", "-6 dB")
        assert 512 + np.count_nonzero(edited.hear(15_000)) == length < 30 * 480


def lfo_engine(make_engine, settings):
    curve = "volume by w { 0: -96 dB, 1: 0 dB }"
    text = f'lfo w {{ {settings} }}\nsound x "a.wav" {{ loop = forever, {curve} }}\nevent go {{ play x }}'
    return make_engine(text, a=dc(480))


def runs_of(engine, frames):
    for _ in range(12):
        yield play(engine, frames) * 2
        engine.stop_all()
        hear(engine, 512)


def test_each_run_of_an_lfo_draws_its_frequency(make_engine):
    engine = lfo_engine(make_engine, "wave = saw_up, frequency = 1 Hz .. 3 Hz")
    hertz = [(run[5900] - run[1100]) * 10 for run in runs_of(engine, 6144)]
    assert 0.99 < min(hertz) < 1.6
    assert 2.4 < max(hertz) < 3.01


def test_each_run_of_an_lfo_draws_its_phase(make_engine):
    engine = lfo_engine(make_engine, "frequency = 0 Hz, phase = -30 deg .. 30 deg")
    levels = [run[-1] for run in runs_of(engine, 1024)]
    assert 0.25 <= min(levels) < 0.4
    assert 0.6 < max(levels) <= 0.75


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('sound x "a.wav" { loop = 2 .. §forever }', "a count at each end"),
        ('sound x "a.wav" { loop = §5 .. 2 }', "from low to high"),
        ('sound x "a.wav" { loop = 1 .. §2.5 }', "a whole number"),
        ('segment s { track { "a.wav" { §loop = 1 .. 2 } } }', "a clip takes no range of loops"),
        ('sound x "a.wav" { loop = 1 .. 2 }\ngraph g { wave(§x) }', "a range of loops"),
    ],
)
def test_faults_in_ranges_of_loops(tmp_path, text, message):
    check_fault(tmp_path, text, message)
