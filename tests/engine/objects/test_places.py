"""Markers in the text, and seeks that choose where a play starts."""

import numpy as np
import pytest

from tests.dsl.projects import check_fault
from tests.engine.reload.desk import Desk
from tests.rig import Wav, dc, hear, largest_step, play

RAMP = 0.25 + np.arange(9600) / 20_000


@pytest.mark.parametrize(
    ("option", "heard"),
    [("", [(480, "in"), (1000, "own"), (1440, "in")]), ("file_markers = false", [(480, "in"), (1440, "in")])],
)
def test_written_markers_are_reported_on_their_frames(make_engine, option, heard):
    marks = "marker in = 40 ms, marker in = 20 ms, marker cut = 5 ms, marker late = 9 s"
    text = f'sound a "a.wav" {{ trim_start = 10 ms, {marks}, {option} }}\nevent go {{ play a }}'
    engine, markers = make_engine(text, a=Wav(dc(4800), markers=[(1480, "own")])), []
    play(engine, 5000, on_marker=markers.append)
    assert [(each.frame, each.name) for each in markers] == heard


def test_a_reload_gives_a_playing_sound_a_marker(tmp_path):
    desk = Desk(tmp_path / "desk", 'sound a "a.wav" { loop = 1 }\nevent go { play a }', a=dc(4800))
    with desk.engine:
        markers = []
        desk.play(512, on_marker=markers.append)
        desk.edit("loop = 1", "marker new = 50 ms")
        desk.hear(4096)
        assert [(each.frame, each.name) for each in markers] == [(2400, "new")]


def test_a_seek_goes_to_a_written_marker(make_engine):
    text = (
        'sound a "a.wav" { marker m = 100 ms }\nevent go { play a, seek a { to = 80 ms, to_marker = true } }'
    )
    assert play(make_engine(text, a=RAMP), 1000)[300:] == pytest.approx(RAMP[5100:5800], abs=1e-6)


@pytest.mark.parametrize("to", ["25 % .. 75 %", "50 ms .. 150 ms"])
@pytest.mark.parametrize("kind", ["random x { a }", "blend x { a }", "sequence x { a, continuous = true }"])
def test_a_loop_starts_at_a_random_place_with_no_click(make_engine, to, kind):
    text = f'sound a "a.wav" {{ loop = forever }}\n{kind}\nevent go {{ play x, seek x {{ to = {to} }} }}'
    engine, starts = make_engine(text, a=RAMP), []
    for _ in range(12):
        samples = play(engine, 1024)
        starts.append(start := round((float(samples[500]) - 0.25) * 20_000) - 500)
        assert samples[300:] == pytest.approx(RAMP[start + 300 : start + 1024], abs=1e-6)
        assert largest_step(np.append(0, samples)) < 0.005
        engine.stop_all()
        hear(engine, 512)
    assert 2400 <= min(starts) < 4000
    assert 5600 < max(starts) <= 7200


def test_a_resume_can_end_all_pauses(make_engine):
    text = """
        sound a "a.wav" { loop = forever }
        event go { play a }
        event hold { pause a, pause a, pause a }
        event one { resume a }
        event every { resume a { all_pauses = true } }
    """
    engine = make_engine(text, a=dc(1000))
    levels = [play(engine, 1024, event)[-1] for event in ("go", "hold", "one", "every", "hold", "every")]
    assert levels == [0.5, 0, 0, 0.5, 0, 0.5]


@pytest.mark.parametrize(
    ("body", "message"),
    [("§marker = 1 s", "name the marker"), ("§marker m { }", "a form such as"), ("marker m = §1", "a unit")],
)
def test_faults_in_markers(tmp_path, body, message):
    check_fault(tmp_path, f'sound a "a.wav" {{ {body} }}', message)
