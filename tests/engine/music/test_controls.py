"""Starting, pausing, seeking and ending music."""

import gc

import numpy as np
import pytest

from tests.engine.music.sheet import TURN, Sheet, assert_same, frames_of, moods, perform
from tests.rig import DECLICK, RATE, dc, hear, largest_step, noise, play

A, B, C = (noise(frames, seed=seed) / 2 for seed, frames in enumerate([RATE, RATE, 5000]))
SHEET = Sheet(200 * TURN)
put, rise, fall = SHEET.put, SHEET.rise, SHEET.fall

TEXT = """
state_group mood { calm, tense }
bus band
sound ping "c.wav"
segment a "a.wav" { bus = band, cue x = 0.3 s }
segment b "b.wav"
playlist song { a, b, loop = forever }
playlist late { a, initial_delay = 100 ms }
music_switch score by mood { case calm: song, case tense: b, transition any -> any { at = next_beat } }
sequence medley { ping, a, ping, playlist { b, a }, continuous = true }
blend pair { a, playlist { b, loop = 2 } }
event pair { play pair }
event go { play song }
event a { play a }
event score { play score }
event ping { play ping }
event late { play late { delay = 50 ms, fade = 100 ms } }
event medley { play medley }
event stop_song { stop song { fade = 100 ms } }
event stop_later { stop song { delay = 100 ms } }
event stop_a { stop a }
event stop_band { stop bus band }
event pause_a { pause a }
event resume_a { resume a }
event pause_all { pause all { fade = 100 ms } }
event resume_all { resume all { fade = 100 ms } }
event break { break song }
event break_score { break score }
event seek_half { seek song { to = 50 % } }
event seek_cue { seek song { to = 0.2 s, to_marker = true } }
"""
SONG = put(A, 0, 2 * RATE, 4 * RATE) + put(B, RATE, 3 * RATE)


@pytest.fixture
def engine(make_engine):
    return make_engine(TEXT, a=A, b=B, c=C)


def posts(engine, **turns):
    return {TURN * turn: lambda event=event: engine.post_event(event) for event, turn in turns.items()}


@pytest.mark.parametrize("event", ["go", "score"])
def test_music_starts_at_a_frame(engine, event):
    beats = []
    assert_same(play(engine, SHEET.frames, event, at=7777, on_beat=beats.append), put(SONG, 7777))
    assert frames_of(beats)[:3] == [7777, 31_777, 55_777]


def test_music_follows_a_sound_and_a_sound_follows_music(engine):
    engine.post_event("ping", after=engine.post_event("a", after=engine.post_event("ping")))
    assert_same(hear(engine, SHEET.frames), put(C, 0, 53_000) + put(A, 5000))


def test_a_switch_that_has_yet_to_start_follows_its_group(engine):
    engine.post_event("score", at=20_000)
    assert_same(perform(engine, SHEET.frames, moods(engine, tense=5)), put(B, 20_000))


def test_delays_add_up_and_the_fade_of_a_play_starts_after_them(engine):
    assert_same(play(engine, SHEET.frames, "late"), put(A, 7200) * rise(7200, 4800))


def test_music_plays_in_ordinary_containers(engine):
    beats = []
    expected = put(C, 0, 53_000) + put(A, 5000, 106_000) + put(B, 58_000)
    assert_same(play(engine, SHEET.frames, "medley", on_beat=beats.append), expected)
    assert frames_of(beats) == [5000, 29_000, 58_000, 82_000, 106_000, 130_000]
    assert engine.stats().instances == 0


def test_each_piece_of_music_in_a_blend_has_its_own_clock(engine):
    engine.post_event("pair")
    heard = perform(engine, SHEET.frames, posts(engine, stop_a=9))
    assert_same(heard, put(A, 0) * fall(9 * TURN + DECLICK) + put(B, 0, RATE))


@pytest.mark.parametrize(
    ("event", "gain"),
    [
        ("stop_song", fall(9 * TURN + 4800, 4800)),
        ("stop_later", fall(9 * TURN + 4800 + DECLICK)),
        ("stop_a", fall(9 * TURN + DECLICK)),
        ("stop_band", fall(9 * TURN + DECLICK)),
        ("break", np.arange(SHEET.frames) < RATE),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_action_on_any_part_of_what_plays_ends_all_of_it(engine, event, gain):
    ends, beats = [], []
    engine.post_event("go", on_end=ends.append, on_beat=beats.append)
    assert_same(perform(engine, SHEET.frames, posts(engine, **{event: 9})), SONG * gain)
    assert frames_of(ends) == [np.count_nonzero(gain)]
    assert beats[-1].frame < ends[0].frame


def test_an_action_on_a_segment_that_is_only_planned_does_nothing(engine):
    engine.post_event("go")
    assert_same(perform(engine, SHEET.frames, posts(engine, stop_a=60)), SONG)


def test_a_stop_fades_on_into_the_next_segment(engine):
    engine.post_event("go")
    assert_same(
        perform(engine, SHEET.frames, posts(engine, stop_song=45)), SONG * fall(45 * TURN + 4800, 4800)
    )


def test_a_break_drops_a_pending_transition(engine):
    playing = engine.post_event("score")
    heard = perform(engine, SHEET.frames, moods(engine, tense=3) | posts(engine, break_score=9))
    assert_same(heard, put(A, 0))
    assert playing.done


@pytest.mark.parametrize("by_action", [True, False])
def test_a_pause_shifts_sound_and_beats_by_exactly_its_length(engine, by_action):
    beats = []
    playing = engine.post_event("go", on_beat=beats.append)
    script = {30 * TURN: playing.pause, 100 * TURN: playing.resume}
    heard = perform(engine, SHEET.frames, posts(engine, pause_a=30, resume_a=100) if by_action else script)
    shift = 70 * TURN - DECLICK
    assert_same(heard, SONG * fall(30 * TURN + DECLICK) + put(SONG, shift) * rise(100 * TURN))
    assert frames_of(beats)[:5] == [0, 24_000, *(24_000 * beat + shift for beat in (2, 3, 4))]


@pytest.mark.parametrize("block_size", [64, 256, 1024])
def test_many_pauses_leave_the_beats_on_the_audio(make_engine, block_size):
    engine, beats, parts = make_engine(TEXT, a=A, b=B, c=C, block_size=block_size), [], []
    playing, random = engine.post_event("go", on_entry=beats.append), np.random.default_rng(2)
    for call in range(60):
        if call % 4 < 2:
            (playing.resume if call % 2 else playing.pause)()
        else:
            engine.post_event("resume_all" if call % 2 else "pause_all")
        parts.append(hear(engine, block_size * random.integers(1, 12_000 // block_size)))
    heard = np.concatenate([*parts, hear(engine, 3 * RATE)])
    assert_same(heard[beats[-2].frame : beats[-1].frame], A if beats[-2].segment == "a" else B)


def test_a_change_made_in_a_pause_lands_on_the_beat_after_it(engine):
    playing = engine.post_event("score")
    script = {9 * TURN: playing.pause, 50 * TURN: playing.resume} | moods(engine, tense=30)
    shift = 41 * TURN - DECLICK
    after = put(A, shift) * rise(50 * TURN) * fall(24_000 + shift) + put(B, 24_000 + shift)
    assert_same(perform(engine, SHEET.frames, script), put(A, 0) * fall(9 * TURN + DECLICK) + after)


def test_music_that_is_paused_as_it_is_posted_starts_whole(engine):
    playing = engine.post_event("go")
    playing.pause()
    assert_same(perform(engine, SHEET.frames, {9 * TURN: playing.resume}), put(SONG, 9 * TURN))


@pytest.mark.parametrize(
    ("how", "to"), [(0.1, 4800), (0.9, 43_200), ("seek_half", 24_000), ("seek_cue", 14_400)]
)
def test_a_seek_moves_within_the_segment_and_the_playlist_carries_on(engine, how, to):
    playing, now = engine.post_event("go"), 9 * TURN
    script = posts(engine, **{how: 9}) if isinstance(how, str) else {now: lambda: playing.seek(how)}
    expected = SONG * fall(now + DECLICK) + put(SONG, now - to) * rise(now)
    assert_same(perform(engine, SHEET.frames, script)[:150_000], expected[:150_000])


def test_a_seek_in_the_commit_of_the_post_starts_there(engine):
    beats = []
    engine.post_event("go", on_beat=beats.append).seek(0.25)
    assert_same(hear(engine, SHEET.frames)[:150_000], (put(SONG, -12_000) * rise(0))[:150_000])
    assert frames_of(beats)[:2] == [12_000, 36_000]


def test_a_seek_past_the_exit_goes_on_to_the_next_segment(engine):
    playing, now = engine.post_event("go"), 9 * TURN
    expected = SONG * fall(now + DECLICK) + put(SONG[RATE:], now)
    assert_same(perform(engine, SHEET.frames, {now: lambda: playing.seek(99)})[:150_000], expected[:150_000])


def test_a_seek_in_a_pause_is_heard_after_it_without_the_old_place(engine):
    playing = engine.post_event("go")
    script = {9 * TURN: playing.pause, 20 * TURN: lambda: playing.seek(0.5), 30 * TURN: playing.resume}
    heard = perform(engine, SHEET.frames, script)
    assert_same(
        heard[30 * TURN + DECLICK : 150_000], SONG[24_000 + DECLICK :][: 150_000 - 30 * TURN - DECLICK]
    )


def test_a_pending_transition_is_planned_again_after_a_seek(engine):
    playing, now = engine.post_event("score"), 9 * TURN
    heard = perform(engine, SHEET.frames, moods(engine, tense=3) | {now: lambda: playing.seek(0.4)})
    moved = put(A, now - 19_200) * rise(now) * fall(now + 4800)
    assert_same(heard, put(A, 0) * fall(now + DECLICK) + moved + put(B, now + 4800))


def test_no_control_clicks(make_engine):
    engine, parts = make_engine(TEXT, a=dc(RATE), b=dc(RATE), c=C, block_size=64), []
    playing, random = engine.post_event("go"), np.random.default_rng(3)
    parts.append(hear(engine, TURN))
    for call in [playing.pause, playing.resume, None, None, playing.pause, None, playing.resume] * 30:
        call() if call else playing.seek(random.uniform(0, 0.999))
        parts.append(hear(engine, 64 * random.choice([0, 1, 2, 5, 50])))
    playing.stop()
    assert largest_step(np.concatenate([*parts, hear(engine, TURN)])) < 0.01


@pytest.mark.known_fault
@pytest.mark.parametrize("event", ["go", "score", "medley"])
@pytest.mark.parametrize("stream", ["", ", stream = true"])
def test_unloading_ends_music_and_frees_its_audio(make_engine, event, stream):
    text = TEXT.replace("bus = band", "bus = band" + stream)
    engine, ends = make_engine(text, a=dc(3 * RATE), b=dc(RATE), c=dc(5000)), []
    gc.disable()
    try:
        playing = engine.post_event(event, on_end=ends.append)
        heard = perform(engine, RATE, {20 * TURN: lambda: engine.unload_bank("main")})
        hear(engine, RATE)
        stats = engine.stats()
    finally:
        gc.enable()
    assert largest_step(heard) < 0.01
    assert (stats.instances, stats.media_bytes, stats.streams, len(ends), playing.segment()) == (
        0,
        0,
        0,
        1,
        None,
    )


def test_closing_a_game_object_stops_endless_music_and_lets_a_segment_finish(engine):
    band = engine.game_object()
    for event in ("go", "score", "a"):
        band.post_event(event)
    heard = perform(engine, SHEET.frames, {9 * TURN: band.close})
    assert_same(heard, put(A, 0) * (1 + 2 * fall(9 * TURN + DECLICK)))
    assert engine.stats().instances == 0
