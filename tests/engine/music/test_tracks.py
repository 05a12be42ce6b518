"""Tracks and their clips, and layering. Beats are 24,000 frames long."""

import itertools

import numpy as np
import pytest

from tests.engine.music.sheet import TURN, Sheet, assert_same, click, clicks_in, frames_of, moods, perform
from tests.rig import DECLICK, RATE, dc, hear, largest_step, noise, plateaus, play, rms, steps

A, B, C = (noise(RATE, seed=seed) / 2 for seed in range(3))
SHEET = Sheet(140 * TURN)
put, rise, fall = SHEET.put, SHEET.rise, SHEET.fall


@pytest.fixture
def segment(make_engine):
    def make(body, loop=1, more="", **signals):
        text = f"""
        state_group mood {{ calm, tense, dead }}
        parameter danger {{ range = 0..100 }}
        playlist song {{ tempo = 120 bpm, loop = {loop}, segment {{ {body} }} }}
        event go {{ play song }}
        {more}
        """
        return make_engine(text, **{"a": A, "b": B, "c": C} | signals)

    return make


def test_tracks_and_clips_play_together_each_at_its_place(segment):
    engine = segment(
        'track { "a.wav" { at = 1 bar }, "b.wav" { at = 10 ms } }, track { "c.wav" { at = 1 beat } }'
    )
    assert_same(play(engine, SHEET.frames), put(A, 96_000) + put(B, 480) + put(C, 24_000))


def test_a_clip_is_trimmed_faded_and_looped(segment):
    trim = "trim_start = 100 ms, trim_end = 300 ms, loop = 3, fade_in = 50 ms, fade_out = 100 ms"
    heard = play(segment(f'track {{ "a.wav" {{ at = 1 s, {trim} }} }}'), SHEET.frames)
    expected = put(np.tile(A[4800:14_400], 3), RATE) * rise(RATE, 2400) * fall(76_800, 4800)
    assert_same(heard, expected, 2e-4)


def test_automation_follows_the_clip_on_each_play(segment):
    curve = "volume over time { 0 s: -96 dB, 1 beat: 0 dB }"
    heard = play(segment(f'track {{ "a.wav" {{ at = 250 ms, {curve} }} }}', 2, a=dc(RATE)), SHEET.frames)
    expected = sum(put(dc(RATE), start) * rise(start, 24_000) for start in (12_000, 72_000))
    assert_same(heard, expected, 0.012)
    assert largest_step(heard[:59_000]) < 1e-3


def test_a_posts_own_parameter_reaches_switch_tracks_and_spares_automation(segment):
    curve = "volume over time { 0 s: -96 dB, 1 s: 0 dB }"
    body = f'track {{ "a.wav" {{ {curve} }} }}, switch track by risk {{ case high: "b.wav", at = next_beat }}'
    engine = segment(body, more="switch_group risk by danger { 0: low, 50: high }", a=dc(RATE))
    playing = engine.post_event("go")
    heard = perform(engine, SHEET.frames, {9 * TURN: lambda: playing.set_rtpc("danger", 80)})
    assert_same(heard, put(dc(RATE), 0) * rise(0, RATE) + put(B, 0) * rise(24_000 - DECLICK), 0.006)


def test_an_lfo_runs_on_across_segments(segment):
    more = "lfo wobble { frequency = 3 Hz }"
    body = 'track { "a.wav", volume by wobble { 0: -96 dB, 1: 0 dB } }'
    whole, pieces = segment(body, 1, more, a=dc(RATE)), segment(body, 4, more, a=dc(RATE // 4))
    heard = play(pieces, RATE)
    assert np.ptp(heard) > 0.45
    assert_same(heard, play(whole, RATE), 0.03)


def test_filters_and_pan_are_automated(segment):
    curves = "lowpass over time { 0 s: 100 Hz, 0.5 s: 20 kHz }, pan over time { 0 s: -100 %, 0.5 s: 100 % }"
    heard = play(segment(f'track {{ "a.wav" {{ {curves} }} }}', channels=2), RATE)
    assert rms(heard[:1000, 1]) * 5 < rms(heard[:1000, 0]) < rms(A) / 5
    assert (rms(heard[30_000:, 0]), rms(heard[30_000:, 1])) == pytest.approx((0, rms(A)), abs=0.02)


def test_a_clip_that_is_cut_into_is_where_its_loop_fade_and_automation_would_be(segment):
    clip = '"a.wav" { loop = 2, fade_in = 1.5 s, volume over time { 0 s: 0 dB, 2 s: -12 dB } }'
    engine = segment(f"track {{ {clip} }}")
    whole = play(engine, 100 * TURN)
    engine.post_event("go").seek(1.2)
    assert_same(hear(engine, 30_000)[DECLICK:], whole[57_600 + DECLICK : 87_600], 1e-3)


def takes_of(engine, count):
    return [round(level * 10) for level in clicks_in(play(engine, 960 * count)).values()]


CLICKS = {name: click(960, level) for name, level in zip("abc", (0.1, 0.2, 0.4), strict=True)}


def test_a_sequence_track_takes_turns(segment):
    engine = segment('sequence track { "a.wav", take { "b.wav", "c.wav" }, nothing }', "forever", **CLICKS)
    assert clicks_in(play(engine, 4800)) == {0: 0.1, 960: 0.6, 2880: 0.1, 3840: 0.6}


def test_a_random_track_never_repeats_a_take(segment):
    takes = takes_of(segment('random track { "a.wav", "b.wav", "c.wav" }', "forever", **CLICKS), 100)
    assert set(itertools.pairwise(takes)) == set(itertools.permutations([1, 2, 4], 2))


@pytest.mark.parametrize(("at", "sync"), [("immediate", 9 * TURN + DECLICK), ("next_beat", 24_000)])
def test_a_switch_track_changes_its_take_in_place(segment, at, sync):
    engine = segment(f'switch track by mood {{ case calm: "a.wav", case tense: "b.wav", at = {at} }}', 2)
    engine.post_event("go")
    expected = put(A, 0) * fall(sync) + put(B, 0, RATE) * rise(sync - DECLICK)
    assert_same(perform(engine, SHEET.frames, moods(engine, tense=9)), expected)


def test_a_switch_track_crossfades_over_the_end_of_its_segment(segment):
    fades = "at = next_beat, fade_in = 750 ms, fade_out = 750 ms, fade_out_offset = 750 ms"
    engine = segment(f'switch track by mood {{ case calm: "a.wav", case tense: "b.wav", {fades} }}', 2)
    engine.post_event("go")
    expected = put(A, 0, RATE) * fall(60_000, 36_000) + put(B, 0, RATE) * rise(24_000, 36_000)
    assert_same(perform(engine, SHEET.frames, moods(engine, tense=9)), expected, 1e-3)


def test_a_switch_track_comes_in_from_nothing_and_goes_again(segment):
    engine = segment('switch track by mood { case tense: "b.wav", else: nothing, at = next_beat }', 3)
    engine.post_event("go")
    expected = put(B, 0, RATE) * rise(24_000 - DECLICK) * fall(72_000)
    assert_same(perform(engine, SHEET.frames, moods(engine, tense=9, dead=50)), expected)


def test_a_switch_track_that_is_all_of_its_segment_comes_in_at_once(segment):
    engine = segment('switch track by mood { case tense: "b.wav", case dead: "c.wav" }')
    engine.post_event("go")
    expected = put(B, 0) * rise(9 * TURN) * fall(20 * TURN + DECLICK) + put(C, 0) * rise(20 * TURN)
    assert_same(perform(engine, SHEET.frames, moods(engine, tense=9, dead=20)), expected)


def test_a_switch_track_that_is_changed_back_in_time_plays_on(segment):
    engine = segment('switch track by mood { case calm: "a.wav", case tense: "b.wav", at = next_beat }', 2)
    engine.post_event("go")
    assert_same(perform(engine, SHEET.frames, moods(engine, tense=9, calm=15)), put(A, 0, RATE))


def test_a_switch_track_starts_with_the_take_of_its_commit(segment):
    engine = segment('switch track by mood { case calm: "a.wav", case tense: "b.wav", at = next_beat }')
    ends = []
    engine.post_event("go", on_end=ends.append)
    engine.set_state("mood", "tense")
    assert_same(hear(engine, SHEET.frames), put(B, 0))
    assert frames_of(ends) == [RATE]


def test_parameters_states_and_mutes_layer_tracks(segment):
    body = """
        track drums { "a.wav" }
        track { "b.wav", volume by danger { 0: -96 dB, 100: 0 dB } }
        track { "c.wav", when mood is calm { volume = -96 dB } }
    """
    engine = segment(body, "forever", "event hush { mute drums }", **steps(2 * RATE))
    engine.post_event("go")
    script = {
        20 * TURN: lambda: engine.set_rtpc("danger", 100),
        100 * TURN: lambda: engine.post_event("hush"),
    }
    heard = perform(engine, SHEET.frames, script | moods(engine, tense=30))
    assert plateaus(heard, 8000) == [0.1, 0.3, 0.7, 0.6]
    assert largest_step(heard) < 0.01


@pytest.mark.parametrize("inaudible", ["virtual", "kill"])
@pytest.mark.parametrize("stream", ["false", "true"])
def test_a_layer_keeps_time_while_it_is_virtual(segment, stream, inaudible):
    track = f"volume by danger {{ 0: -96 dB, 100: 0 dB }}, stream = {stream}, when_inaudible = {inaudible}"
    engine = segment(f'track {{ "a.wav", {track} }}', 3)
    play(engine, 60 * TURN)
    assert (engine.stats().real_voices, engine.stats().virtual_voices) == (0, inaudible == "virtual")
    engine.set_rtpc("danger", 100)
    heard, expected = hear(engine, 80 * TURN), put(A, *[RATE] * (inaudible == "virtual"), 2 * RATE)
    assert_same(heard[TURN:], expected[61 * TURN :])


@pytest.mark.parametrize("block_size", [64, 256, 1024])
@pytest.mark.parametrize("change", ["state", "jump"])
def test_a_level_that_moves_has_no_step_where_segments_meet(make_engine, block_size, change):
    text = """
        state_group mood { calm, tense }
        parameter level { range = 0..1, default = 1 }
        segment a { track { "a.wav", when mood is tense { volume = -96 dB } } }
        segment b { track { "a.wav", when mood is tense { volume = -96 dB } } }
        playlist song { a, b, loop = forever, volume by level { 0: -12 dB, 1: 0 dB } }
        event go { play song }"""
    engine = make_engine(text, a=dc(1024 + 20, 0.4), block_size=block_size)
    first = play(engine, 1024)
    engine.set_state("mood", "tense") if change == "state" else engine.set_rtpc("level", 0)
    heard = np.concatenate([first, hear(engine, 9600)])
    assert heard[-1] < 0.11 and largest_step(heard) < (0.0005 if change == "state" else 0.01)
