"""The order of playlists, and the joins between their segments."""

import itertools
from collections import Counter

import numpy as np
import pytest

from tests.engine.music.sheet import Sheet, assert_same, click, clicks_in, frames_of
from tests.rig import RATE, Wav, dc, fit_tone, hear, noise, play, tone

SEGMENTS = "".join(f'segment {name} "{name}.wav"\n' for name in "abcd")
CLICKS = {name: click(960, 0.1 * number) for number, name in enumerate("abcd", 1)}


@pytest.fixture
def order(make_engine):
    def heard(body, count=20):
        engine = make_engine(f"{SEGMENTS} playlist song {{ {body} }}\nevent go {{ play song }}", **CLICKS)
        clicks = clicks_in(play(engine, 960 * count))
        assert list(clicks) == list(range(0, 960 * len(clicks), 960))
        assert engine.stats().instances == ("forever" in body)
        return "".join("abcd"[round(level * 10) - 1] for level in clicks.values())

    return heard


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a, b, c", "abc"),
        ("a, b { loop = 3 }, loop = 2", "abbbabbb"),
        ("a, playlist { b, c, loop = 2 }, d", "abcbcd"),
        ("a, playlist { b, c, d, step = true }, loop = 4", "abacadab"),
        ("a, playlist { b, c, d, step = true, loop = 2 }, loop = 3", "abcadbacd"),
        ("a, b { loop = forever }", "a" + "b" * 19),
        ("playlist { playlist { a, b, step = true }, c, step = true }, d, loop = forever", "adcdbdcd" * 3),
    ],
)
def test_sequences_play_in_order(order, body, expected):
    assert order(body) == expected[:20]


def test_a_shuffled_playlist_plays_each_entry_once_in_each_pass(order):
    heard = order("a, b, c, d, order = random, shuffle = true, loop = 50", 210)
    passes = [heard[start : start + 4] for start in range(0, len(heard), 4)]
    assert ["".join(sorted(each)) for each in passes] == ["abcd"] * 50
    assert len(set(passes)) > 10
    assert all(one != other for one, other in itertools.pairwise(heard))


def test_random_steps_follow_their_weights(order):
    inner = "playlist { b { weight = 3 }, c, order = random, step = true, avoid_repeat = 0 }"
    heard = order(f"a, {inner}, loop = forever", 1000)
    assert heard[::2] == "a" * 500
    assert Counter(heard[1::2]) == pytest.approx({"b": 375, "c": 125}, abs=30)


def test_a_random_playlist_avoids_what_it_has_just_played(order):
    heard = order("a, b, c, d, order = random, avoid_repeat = 2, loop = forever", 200)
    assert all(len(set(heard[start : start + 3])) == 3 for start in range(198))


def test_segments_overlap_and_the_play_ends_with_the_last_post_exit(make_engine):
    text = 'playlist song { "a.wav" { entry = 0.1 s, exit = 0.3 s }, loop = 3 }\nevent go { play song }'
    a, ends = noise(24_000) / 3, []
    assert_same(play(make_engine(text, a=a), RATE, on_end=ends.append), Sheet(RATE).put(a, 0, 9600, 19_200))
    assert frames_of(ends) == [43_200]


def test_the_rules_of_a_playlist_fade_and_bridge(make_engine):
    rules = "transition a -> b { fade_out = 50 ms, fade_in = 100 ms }, transition b -> c { via d }"
    a, b, c, d = (noise(9600, seed=seed) for seed in range(4))
    text = f"{SEGMENTS} playlist song {{ a, b, c, {rules} }}\nevent go {{ play song }}"
    sheet = Sheet(RATE)
    faded = sheet.put(a, 0) * sheet.fall(9600, 2400) + sheet.put(b, 9600) * sheet.rise(9600, 4800)
    expected = faded + sheet.put(d, 19_200) + sheet.put(c, 28_800)
    assert_same(play(make_engine(text, a=a, b=b, c=c, d=d), RATE), expected)


def test_a_silent_segment_takes_its_time(make_engine):
    text = f"{SEGMENTS} playlist song {{ segment {{ exit = 1 s }}, a, segment {{ exit = 1 s }} }}"
    ends = []
    heard = play(make_engine(text + "\nevent go { play song }", **CLICKS), 3 * RATE, on_end=ends.append)
    assert (clicks_in(heard), frames_of(ends)) == ({RATE: 0.1}, [2 * RATE + 960])


def test_an_hour_at_133_bpm_drifts_by_less_than_a_sample(make_engine):
    text = (
        'playlist song { "a.wav" { exit = 1 bar }, tempo = 133 bpm, loop = forever }\nevent go { play song }'
    )
    engine, bars, found = make_engine(text, a=click(100), block_size=4096), [], []
    engine.post_event("go", on_bar=bars.append)
    for minute in range(60):
        found += list(minute * 60 * RATE + np.flatnonzero(hear(engine, 60 * RATE)))
    assert len(found) == 1995
    assert np.abs(found - np.arange(1995) * 240 * RATE / 133).max() <= 0.5
    assert frames_of(bars)[:1995] == found


@pytest.mark.parametrize("block_size", [64, 1024])
@pytest.mark.parametrize(("rate", "speed"), [(RATE, 100), (44_100, 100), (RATE, 130), (44_100, 75)])
def test_a_split_tone_joins_across_segments(make_engine, rate, speed, block_size):
    text = f'playlist song {{ "a.wav", "b.wav", "c.wav", speed = {speed} % }}\nevent go {{ play song }}'
    parts = (Wav(part, rate) for part in np.split(tone(rate, rate=rate), [10_007, 17_320]))
    engine = make_engine(text, **dict(zip("abc", parts, strict=True)), block_size=block_size)
    amplitude, rest = fit_tone(play(engine, 30_000)[200:], 4.8 * speed)
    assert amplitude == pytest.approx(0.5, abs=1e-3)
    assert np.abs(rest).max() < 1e-3


def test_a_container_queues_only_as_many_playlists_as_it_needs(make_engine):
    text = """
        sequence medley { playlist { "a.wav", loop = 100 }, continuous = true, loop = forever }
        event go { play medley }"""
    engine = make_engine(text, a=dc(2400))
    playing = engine.post_event("go")
    assert_same(hear(engine, 4800), dc(4800))
    assert len(playing._instance.root.children) <= 3
