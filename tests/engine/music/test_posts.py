"""Segments that post events. Each post plays one sample, so the output shows its frame."""

import numpy as np
import pytest

import akpy
from tests.capture.runs import replayed
from tests.dsl.projects import check_fault
from tests.engine.reload.desk import Desk
from tests.rig import build_project, dc, hear, play

TICK = 'sound tick "tick.wav"\nevent tick { play tick }\n'
POSTS = "post tick, post tick { at = 1 ms }, post tick { at = 50 ms }, post tick { at = 51 ms }"
SEGMENT = f"{TICK}segment s {{ exit = 100 ms, {POSTS} }}\n"
FRAMES = np.array([0, 48, 2400, 2448])


def ticks(samples):
    assert set(np.round(samples[samples != 0], 4)) <= {0.5}
    return np.flatnonzero(samples).tolist()


@pytest.mark.parametrize("block_size", [64, 256, 1024])
def test_each_pass_posts_on_the_exact_frames(make_engine, block_size):
    text = SEGMENT + "playlist p { s, loop = 3 }\nevent go { play p }"
    engine = make_engine(text, tick=dc(1), block_size=block_size)
    assert ticks(play(engine, 20_000)) == [*FRAMES, *FRAMES + 4800, *FRAMES + 9600]
    assert engine.stats().instances == 0


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("event go { play s { delay = 2 ms } }", 96),
        ("event go { play s { delay = 1 s } }", 48_000),
        ("blend b { s }\nevent go { play b, stop tick }", 0),
    ],
)
def test_posts_count_from_the_start_of_the_music(make_engine, text, start):
    assert ticks(play(make_engine(SEGMENT + text, tick=dc(1)), start + 5000)) == list(FRAMES + start)


@pytest.mark.parametrize(
    "text",
    [
        "sequence q { silence { duration = 100 ms }, s, continuous = true }",
        "blend q { s, initial_delay = 100 ms }",
    ],
)
def test_music_that_waits_its_turn_does_not_post_early(make_engine, text):
    engine = make_engine(f"{SEGMENT}{text}\nevent go {{ play q }}", tick=dc(1))
    samples = play(engine, 10_000)
    heard = np.flatnonzero(samples).tolist()
    assert samples.sum() == 2
    assert 4800 <= heard[0] <= 4800 + 256
    assert heard[-2:] == [7200, 7248]


def test_posts_follow_the_speed_and_a_pause(make_engine):
    posts = "post tick { at = 1 beat }, post tick { at = 3 beats }"
    text = (
        f"{TICK}segment s {{ tempo = 300 bpm, speed = 200 %, exit = 1 bar, {posts} }}\nevent go {{ play s }}"
    )
    engine = make_engine(text, tick=dc(1))
    playing = engine.post_event("go")
    assert ticks(hear(engine, 5120)) == [4800]
    playing.pause()
    assert ticks(hear(engine, 25_600)) == []
    playing.resume()
    assert ticks(hear(engine, 12_000)) == [14_400 - 5120]


def test_a_stop_or_a_transition_leaves_the_later_posts_out(make_engine):
    switch = "music_switch m by g { case on: s, case off: nothing, transition any -> any { at = immediate } }"
    text = f"{SEGMENT}state_group g {{ on, off }}\n{switch}\nevent go {{ play m }}"
    engine = make_engine(text, tick=dc(1))
    assert ticks(play(engine, 1024)) == [0, 48]
    engine.set_state("g", "off")
    assert ticks(hear(engine, 5120)) == []
    engine.set_state("g", "on")
    assert ticks(hear(engine, 1024)) == [0, 48]
    engine.stop_all(fade=1.0)
    assert ticks(hear(engine, 5120)) == []


def test_a_stinger_posts(make_engine):
    text = SEGMENT + "trigger t\nsegment bed { exit = 2 s, stinger t: s { at = next_beat } }"
    engine = make_engine(text + "\nevent go { play bed, trigger t { delay = 100 ms } }", tick=dc(1))
    assert ticks(play(engine, 30_000)) == list(FRAMES + 24_000)


def test_a_bank_holds_what_its_segments_post(tmp_path):
    banks = build_project(tmp_path, SEGMENT + "event go { play s }\nbank music { go }", tick=dc(1))
    with akpy.Engine(banks, offline=True, channels=1) as engine:
        engine.load_bank("music")
        assert ticks(play(engine, 5000)) == list(FRAMES)


def test_a_segment_may_start_itself_again(make_engine):
    text = TICK + "segment s { exit = 200 ms, post tick, post go { at = 200 ms } }\nevent go { play s }"
    assert ticks(play(make_engine(text, tick=dc(1)), 40_000)) == list(range(0, 40_000, 9600))


def test_posts_that_run_away_are_cut_off(make_engine):
    errors = []
    engine = make_engine(
        "segment s { exit = 10 ms, post go, post go }\nevent go { play s }", on_error=errors.append
    )
    play(engine, 2000)
    assert ["segment `s`: it posts `go` without end" in str(error) for error in errors] == [True]
    assert engine.stats().instances == 0


def test_a_reload_moves_a_post_and_repeats_none(tmp_path):
    desk = Desk(tmp_path / "desk", SEGMENT + "event go { play s }", tick=dc(1))
    with desk.engine:
        assert ticks(desk.play(2304)) == [0, 48]
        desk.edit("51 ms }", "51 ms }, post tick { at = 80 ms }")
        assert ticks(desk.hear(3000)) == [2400 - 2304, 2448 - 2304, 3840 - 2304]


def test_a_capture_replays_the_posts(make_engine, tmp_path):
    text = SEGMENT + "playlist p { s, loop = 2 }\nevent go { play p }"
    engine = make_engine(text, tick=dc(1), capture=tmp_path / "run.akcap")
    play(engine, 10_240)
    engine.close()
    assert ticks(replayed(tmp_path / "run.akcap")[0][:, 0]) == [*FRAMES, *FRAMES + 4800]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("post §other", "no event named"),
        ("post e { at = §2 s }", "the post of 'e', at 2 s, lies after the exit"),
        ("post e §= 1 s", "write 'post event_name"),
    ],
)
def test_faults_in_posts(tmp_path, body, message):
    check_fault(tmp_path, f"segment s {{ exit = 1 s, {body} }}\nevent e {{ play s }}", message)


def test_a_post_after_the_audio_is_an_error(tmp_path):
    with pytest.raises(akpy.AkError, match="the post of 'tick', at 1 s, lies after the audio's end"):
        build_project(tmp_path, TICK + 'segment s "tick.wav" { post tick { at = 1 s } }', tick=dc(4800))
