"""What music tells the game: its beats and cues, and where it is."""

import gc
import time
from pathlib import Path

import numpy as np
import pytest

import akpy
from tests.engine.music.sheet import TURN, frames_of
from tests.rig import DECLICK, RATE, build_project, hear, noise, open_engine, play
from tests.system.children import output_of

TEXT = """
state_group mood { calm, tense }
parameter danger { range = 0..100 }
segment a "a.wav" { meter = 3/4, exit = 3 s, cue Start = 0 s, cue blow = 1.95 s, cue end = 3 s }
segment b "a.wav" {
    tempo = 90 bpm, meter = 6/8, grid = 2 bars, grid_offset = 1 beat, entry = 0.5 s, exit = 2.5 s
}
playlist song { a, loop = forever }
playlist hurried { a, loop = forever, speed by danger { 0: 50 %, 100: 400 % } }
music_switch score by mood {
    case calm: song, case tense: playlist { b, loop = forever }
    transition any -> any { at = next_beat }
}
event go { play song }
event a { play a }
event b { play b }
event hurried { play hurried }
event score { play score }
"""
KINDS = "on_entry", "on_bar", "on_beat", "on_cue", "on_exit"


@pytest.fixture
def make(make_engine):
    return lambda **options: make_engine(TEXT, a=noise(3 * RATE), **options)


@pytest.mark.known_fault
@pytest.mark.parametrize("hz", [20, 144])
def test_beats_have_the_same_frames_at_any_rate_of_updates(make, hz):
    engine, beats = make(), []
    engine.post_event("go", on_beat=beats.append)
    for _ in range(20 * hz):
        hear(engine, RATE // hz)
    assert frames_of(beats)[:40] == [24_000 * beat for beat in range(40)]
    assert [(beat.bar, beat.beat) for beat in beats[:7]] == [
        (1, 1),
        (1, 2),
        (1, 3),
        (2, 1),
        (2, 2),
        (2, 3),
        (1, 1),
    ]


def test_callbacks_on_one_frame_come_in_a_fixed_order(make):
    engine, calls = make(), []
    options = {
        kind: lambda info, kind=kind: calls.append((info.frame, kind, info.position)) for kind in KINDS
    }
    play(engine, 3 * RATE + TURN, **options)
    opening = [("on_entry", 0), ("on_bar", 0), ("on_beat", 0), ("on_cue", 0)]
    assert [call[1:] for call in calls if call[0] == 0] == opening
    assert [call[1:] for call in calls if call[0] == 3 * RATE] == [("on_cue", 3), ("on_exit", 3), *opening]


def test_the_order_holds_across_a_transition(make):
    engine, calls = make(), []
    engine.post_event("score", **{kind: lambda info, kind=kind: calls.append((kind, info)) for kind in KINDS})
    hear(engine, 110 * TURN)
    engine.set_state("mood", "tense")
    hear(engine, RATE)
    assert [(kind, info.segment) for kind, info in calls if info.frame == 3 * RATE] == [
        *[(kind, "a") for kind in ("on_cue", "on_exit")],
        *[(kind, "b") for kind in KINDS[:3]],
    ]


def test_cues_carry_their_ids_and_the_end_comes_last(make):
    engine, calls = make(), []
    playing = engine.post_event("a", on_cue=calls.append, on_end=calls.append)
    hear(engine, 4 * RATE)
    assert calls[1] == akpy.CueInfo(93_600, playing.id, "a", "blow", akpy.get_id("blow"), 1.95)
    assert [call.id for call in calls[:3]] == [akpy.get_id(name) for name in ("start", "blow", "end")]
    assert calls[3:] == [akpy.EndInfo(3 * RATE, playing.id)]


def test_beats_count_from_the_entry_in_the_notes_of_the_meter(make):
    beats, bars = [], []
    play(make(), 4 * RATE, "b", on_beat=beats.append, on_bar=bars.append)
    assert (frames_of(beats), frames_of(bars)) == (list(range(24_000, 120_000, 16_000)), [24_000])


def count_garbage(banks):
    """Print what the collector finds after minutes of music, and by how many the objects have grown."""
    engine, counts = open_engine(Path(banks), block_size=1024), []
    playing = engine.post_event("score", **dict.fromkeys(KINDS, lambda info: None))
    hear(engine, RATE)
    gc.collect()
    gc.disable()
    for _ in range(4):
        for turn in range(36):
            engine.set_state("mood", "calm" if turn % 12 < 8 else "tense")
            hear(engine, RATE)
            playing.segment()
        counts.append(len(gc.get_objects()))
    print(gc.collect(), counts[-1] - counts[1])


def test_minutes_of_music_leave_no_garbage(tmp_path):
    # In a process of its own, as the threads of other tests make garbage too.
    code = "import sys, tests.engine.music.test_callbacks as t; t.count_garbage(sys.argv[1])"
    garbage, growth = map(
        int, output_of("-c", code, build_project(tmp_path, TEXT, a=noise(3 * RATE))).split()
    )
    assert garbage == 0 and growth < 100


def test_a_segment_is_described_from_its_pre_entry_on(make):
    engine = make()
    playing = engine.post_event("b")
    assert playing.segment() is None
    hear(engine, 12_000)
    info = playing.segment()
    assert (info.name, info.id, info.count, info.cues, playing.position()) == (
        "b",
        akpy.get_id("b"),
        1,
        (),
        0,
    )
    assert (info.position, info.pre_entry, info.duration, info.post_exit) == (-0.25, 0.5, 2, 0.5)
    lengths = info.beat_duration, info.bar_duration, info.grid_duration, info.grid_offset
    assert lengths == pytest.approx((1 / 3, 2, 4, 1 / 3))
    hear(engine, 3 * RATE)
    assert playing.segment() is None


def test_the_position_is_that_of_the_next_frame_and_the_count_rises_by_one(make):
    engine = make()
    playing = engine.post_event("score")
    for turn in range(1, 100):
        hear(engine, 4000)
        passes, position = divmod(4000 * turn, 3 * RATE)
        assert (playing.segment().count, playing.position()) == (passes + 1, pytest.approx(position / RATE))
    playing.seek(1)
    hear(engine, 4800)
    assert (playing.segment().count, playing.position()) == (4, pytest.approx(1.1, abs=0.006))


def test_the_position_rests_in_a_pause_and_follows_a_seek_there(make):
    engine = make()
    playing = engine.post_event("go")
    hear(engine, 10 * TURN)
    playing.pause()
    hear(engine, 10 * TURN)
    assert playing.position() == (10 * TURN + DECLICK) / RATE
    playing.seek(2)
    hear(engine, TURN)
    assert playing.position() == 2


def test_the_position_never_runs_backwards_as_the_speed_changes(make):
    engine, places, random = make(block_size=1024), [], np.random.default_rng(0)
    playing = engine.post_event("hurried")
    for _ in range(1500):
        engine.set_rtpc("danger", random.uniform(0, 100))
        hear(engine, 100)
        places.append((playing.segment().count, playing.position()))
    assert places == sorted(places)
    assert places[-1][0] > 2


def test_live_the_position_runs_evenly_between_blocks_and_through_a_pause(make):
    engine = make(offline=False, device="none", block_size=2048)
    playing, places = engine.post_event("go"), []

    def watch(seconds):
        engine.update()
        until, first = time.monotonic() + seconds, len(places)
        while time.monotonic() < until:
            places.append(playing.position())
            time.sleep(0.001)
        return places[first:]

    watch(0.2)
    running = watch(0.4)
    playing.pause()
    watch(0.3)
    paused = watch(0.1)
    playing.resume()
    watch(0.3)
    assert places == sorted(places)
    # There are about ten blocks.
    assert len(set(running)) > max(len(running) / 2, 20)
    assert len(set(paused)) == 1
    assert places[-1] > paused[0]
