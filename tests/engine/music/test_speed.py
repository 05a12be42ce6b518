"""Playback speed changes tempo and pitch together, and everything stays in step."""

import numpy as np
import pytest

from tests.engine.music.sheet import TURN, assert_same, click, frames_of, moods, perform
from tests.rig import RATE, Wav, fit_tone, hear, largest_step, noise, play, tone

SYNCS = "state_group mood { calm, tense }\nparameter danger { range = 0..100 }\nevent go { play song }\n"
BY_DANGER = "speed by danger { 0: 100 %, 100: 200 % }"


def test_speeds_multiply_and_scale_pitch_beats_and_length(make_engine):
    text = SYNCS + 'playlist song { speed = 200 %, "a.wav" { speed = 75 % }, loop = 2 }'
    beats, ends = [], []
    heard = play(make_engine(text, a=tone(RATE)), 70_000, on_beat=beats.append, on_end=ends.append)
    assert fit_tone(heard[200:63_000], 720)[0] == pytest.approx(0.5, abs=1e-3)
    assert frames_of(beats) == [0, 16_000, 32_000, 48_000]
    assert frames_of(ends) == pytest.approx([64_000], abs=1)


def test_music_ignores_the_pitch_that_it_inherits(make_engine):
    text = SYNCS + 'group all { pitch = 7 st, segment song "a.wav" }'
    assert_same(play(make_engine(text, a=noise(9000)), 9000), noise(9000))


@pytest.mark.parametrize("block_size", [64, 1024])
def test_each_segment_has_its_own_speed(make_engine, block_size):
    text = SYNCS + 'playlist song { "a.wav", "a.wav" { speed = 200 % }, "a.wav" { speed = 50 % }, "a.wav" }'
    entries = []
    play(make_engine(text, a=tone(9000), block_size=block_size), RATE, on_entry=entries.append)
    # Up to 256 frames pass at the old speed.
    assert np.diff(frames_of(entries)) * [1, 2, 0.5] == pytest.approx([9000] * 3, abs=384)


def test_a_state_changes_the_speed(make_engine):
    text = SYNCS + 'playlist song { "a.wav", loop = forever, when mood is tense { speed = 200 % } }'
    engine, beats = make_engine(text, a=tone(RATE)), []
    engine.post_event("go", on_beat=beats.append)
    heard = perform(engine, 4 * RATE, moods(engine, tense=30))
    assert np.diff(frames_of(beats))[[0, -2, -1]] == pytest.approx([24_000, 12_000, 12_000], abs=1)
    assert np.abs(fit_tone(heard[-RATE:], 960)[1]).max() < 1e-3


@pytest.mark.parametrize("turn", [0, 9])
def test_a_post_has_a_speed_of_its_own(make_engine, turn):
    engine = make_engine(SYNCS + f'playlist song {{ "a.wav", loop = forever, {BY_DANGER} }}', a=tone(RATE))
    own, other = [], []
    playing = engine.post_event("go", on_beat=own.append)
    engine.post_event("go", on_beat=other.append)
    perform(engine, 3 * RATE, {turn * TURN: lambda: playing.set_rtpc("danger", 100)})
    assert (set(np.diff(frames_of(own[1:]))), set(np.diff(frames_of(other)))) == ({12_000}, {24_000})


@pytest.mark.parametrize("rate", [44_100, RATE])
def test_under_a_moving_speed_clicks_stay_on_their_beats(make_engine, rate):
    text = SYNCS + f'playlist song {{ "a.wav", loop = forever, {BY_DANGER} }}'
    engine, beats, parts = make_engine(text, a=Wav(np.tile(click(rate // 2), 3), rate)), [], []
    engine.post_event("go", on_beat=beats.append)
    for danger in np.random.default_rng(0).uniform(0, 100, 40):
        engine.set_rtpc("danger", danger, over=0.1)
        parts.append(hear(engine, 12 * TURN))
    heard = np.concatenate(parts)
    assert len(beats) > 25
    for frame in frames_of(beats)[1:]:
        assert heard[frame - 100 : frame + 100].argmax() == pytest.approx(100, abs=1)


def test_under_a_moving_speed_tracks_cancel_and_segments_join(make_engine):
    pieces = 'track { "b.wav", "b.wav" { at = 100 ms } }'
    text = (
        SYNCS
        + f'playlist song {{ segment {{ track {{ "a.wav" }}, {pieces} }}, loop = forever, {BY_DANGER} }}'
    )
    left, right = np.outer(tone(9600), [1, 0]), np.outer(tone(4800), [0, 1])
    engine = make_engine(text, a=left, b=right, channels=2)
    engine.set_rtpc("danger", 100, over=2)
    heard = play(engine, 3 * RATE)[200:]
    assert_same(heard[:, 0], heard[:, 1], 1e-3)
    assert largest_step(heard) < 0.064


def test_a_transition_lands_on_the_bar_although_the_speed_changes_meanwhile(make_engine):
    cases = 'case calm: segment "a.wav", case tense: segment "b.wav", transition any -> any { at = next_bar }'
    text = SYNCS + f"music_switch song by mood {{ {cases}, {BY_DANGER} }}"
    engine, entries = make_engine(text, a=np.zeros(3 * RATE), b=click(RATE)), []
    engine.post_event("go", on_entry=entries.append)
    script = moods(engine, tense=5) | {10 * TURN: lambda: engine.set_rtpc("danger", 100)}
    heard = perform(engine, 2 * RATE, script)
    assert entries[1].frame == pytest.approx(10 * TURN + (96_000 - 10 * TURN) / 2, abs=256)
    assert heard.argmax() == pytest.approx(entries[1].frame, abs=1)
