"""Groups inside containers, and the children that the cases of a switch share."""

import numpy as np
import pytest

from tests.capture.runs import replayed
from tests.dsl.projects import check_fault
from tests.engine.reload.desk import Desk
from tests.rig import dc, hear, plateaus, play, runs, steps

HALF = "volume = -6.0206 dB"
HELD = 'group { sound a "a.wav", sound b "b.wav", sound c "c.wav" }'


def test_a_sequence_plays_only_what_it_names_and_its_volume_counts_once(make_engine):
    text = f"sequence s {{ {HALF}, continuous = true, {HELD}, a, b, a }}\nevent go {{ play s }}"
    engine = make_engine(text, **steps(1000))
    assert runs(play(engine, 4000)) == [(0.05, 1000), (0.1, 1000), (0.05, 1000), (0, 1000)]


@pytest.mark.parametrize("opening", ["random s { a", "blend s { a", "switch s by g { else: a"])
def test_an_event_plays_a_held_object_under_its_container(make_engine, opening):
    text = f"switch_group g {{ x }}\n{opening}, {HALF}, {HELD} }}\nevent go {{ play s }}"
    engine = make_engine(text + "\nevent spare { play c }\nevent halt { stop s }", **steps(1000))
    assert plateaus(play(engine, 2048)) == [0.05, 0]
    assert plateaus(play(engine, 256, "spare")) == [0.2]
    assert not play(engine, 700, "halt")[300:].any()


@pytest.mark.parametrize("opening", ["playlist s { a", "music_switch s by g { else: a"])
def test_held_music_inherits_tempo_and_volume(make_engine, opening):
    held = 'group { segment a "a.wav", segment c "c.wav" { exit = 1 beat } }'
    text = f"switch_group g {{ x }}\n{opening}, {HALF}, tempo = 400 bpm, {held} }}"
    engine = make_engine(text + "\nevent go { play s }\nevent spare { play c }", **steps(1000))
    assert plateaus(play(engine, 2048)) == [0.05, 0]
    ends = []
    assert plateaus(play(engine, 8000, "spare", on_end=ends.append)) == [0.2, 0]
    assert ends[0].frame - 2048 == 7200


def switch(body):
    cases = "case x: a and b, case y: b and c, else: c"
    return f"state_group g {{ x, y, z }}\nswitch s by g {{ {HELD}, {cases}, {body} }}\nevent go {{ play s }}"


def test_the_children_of_a_case_play_together(make_engine):
    engine = make_engine(switch(HALF), **steps(1000))
    assert plateaus(play(engine, 2048)) == [0.15, 0]
    engine.set_state("g", "y")
    assert plateaus(play(engine, 2048)) == [0.3, 0]


@pytest.mark.parametrize(("child", "place"), [("", 1024), ("child b { restart = true }", 0)])
def test_a_child_of_both_cases_carries_on_unless_it_restarts(make_engine, child, place):
    ramp = np.arange(8000) / 20_000
    engine = make_engine(switch(f"continuous = true, {child}"), a=dc(8000, 0.1), b=ramp, c=dc(8000, 0.3))
    assert play(engine, 1024) == pytest.approx(0.1 + ramp[:1024], abs=1e-6)
    engine.set_state("g", "x")
    engine.set_state("g", "y")
    assert hear(engine, 2048)[300:] == pytest.approx(0.3 + ramp[place + 300 : place + 2048], abs=1e-6)


def test_a_child_has_its_own_fades_and_the_others_those_of_the_switch(make_engine):
    body = "continuous = true, fade_in = 20 ms, fade_out = 10 ms, child a { fade_out = 40 ms }"
    engine = make_engine(switch(body), **steps(8000))
    play(engine, 1024)
    engine.set_state("g", "y")
    frames = np.arange(2500)
    expected = 0.1 * np.maximum(1 - frames / 1920, 0) + 0.2 + 0.4 * np.minimum(frames / 960, 1)
    assert hear(engine, 2500) == pytest.approx(expected, abs=2e-3)


def test_a_reload_changes_a_case_and_leaves_its_other_children_playing(tmp_path):
    ramp = np.arange(8000) / 20_000
    text = switch("continuous = true, child b { restart = true }")
    desk = Desk(tmp_path / "desk", text, a=dc(8000, 0.1), b=ramp, c=dc(8000, 0.3))
    with desk.engine:
        desk.play(1024)
        desk.edit("a and b", "c and b")
        assert desk.hear(1024)[300:] == pytest.approx(0.3 + ramp[1324:2048], abs=1e-6)


def test_a_capture_replays_shared_children_and_random_seeks(make_engine, tmp_path):
    text = switch("continuous = true").replace("play s", "play s, seek s { to = 10 % .. 50 % }")
    signals = {name: level * np.arange(8000) / 8000 for name, level in steps(8000).items()}
    engine = make_engine(text, capture=tmp_path / "run.akcap", **signals)
    first = play(engine, 1024)
    engine.set_state("g", "y")
    heard = np.concatenate([first, hear(engine, 1024)])
    engine.close()
    assert heard[300] > 0.03
    assert np.array_equal(replayed(tmp_path / "run.akcap")[0][:2048, 0], heard)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("else: a and §a", "adds nothing"),
        ("else: a and §nothing", "adds nothing"),
        ('else: a and §"b.wav"', "joins only names"),
        ("else: a, §child a { restart = true }", "add 'continuous = true'"),
        ("continuous = true, else: a, child §b { }", "no case of this switch plays 'b'"),
        ("continuous = true, else: a, child a { }, child §a { }", "already has"),
        ("else: a and §s", "contains itself"),
    ],
)
def test_faults_in_a_switch(tmp_path, body, message):
    check_fault(tmp_path, f"switch_group g {{ x }}\nswitch s by g {{ {HELD}, {body} }}", message)
