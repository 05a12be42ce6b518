"""Seek, post, the resets of parameters and playlists, and the cooldowns and limits of events."""

import numpy as np
import pytest

from tests.rig import RATE, Wav, dc, hear, largest_step, play, runs, steps

RAMP = np.arange(RATE) / RATE
SEEKING = """
bus sfx
envelope e {{ attack = 0 s, release = 0 s }}
sound s "s.wav" {{ bus = sfx, volume by e {{ 0: -96 dB, 1: 0 dB }}, {own} }}
event go {{ play s }}
event act {{ {action} }}
"""


def seeking(make_engine, action, own=""):
    signal = Wav(RAMP, markers=[(10_000, "one"), (30_000, "two")])
    return make_engine(SEEKING.format(action=action, own=own), s=signal)


@pytest.mark.parametrize(
    ("action", "own", "frame"),
    [
        ("seek s { to = 500 ms }", "", 24_000),
        ("seek s { to = 500 ms }", "trim_start = 100 ms", 28_800),
        ("seek bus sfx { to = 25 % }", "", 12_000),
        ("seek all { to = 75 % }", "loop = 2", 24_000),
        ("seek s { to = 75 % }", "loop = forever", 36_000),
        ("seek s { to = 500 ms, to_marker = true }", "", 30_000),
        ("seek s { to = 10 %, to_marker = true }", "trim_start = 100 ms", 10_000),
        ("seek all { to = 500 ms, except = bus sfx }", "", 512),
    ],
)
def test_a_seek_lands_on_its_frame_without_a_click(make_engine, action, own, frame):
    engine = seeking(make_engine, action, own)
    before, after = play(engine, 512), play(engine, 1024, "act")
    assert after[256:] == pytest.approx(RAMP[frame + 256 : frame + 1024])
    assert largest_step(np.concatenate([before, after])) < 0.01


def test_a_seek_after_a_play_in_one_event_sets_where_it_starts(make_engine):
    engine = seeking(make_engine, "play s, seek s { to = 50 % }")
    assert play(engine, 512, "act") == pytest.approx(
        RAMP[24_000:24_512] * np.minimum(np.arange(512) / 256, 1), abs=1e-6
    )


def test_a_delayed_seek_comes_at_most_a_block_early(make_engine):
    engine = seeking(make_engine, "play s, seek s { to = 50 %, delay = 100 ms }")
    early = play(engine, 6000, "act")[-1] * RATE - (24_000 + 5999 - 4800)
    assert -0.1 < early < 256.1


@pytest.mark.parametrize(
    ("action", "is_done"),
    [
        ("seek s { to = 2 s }", False),
        ("seek s { to = 2 s, scope = global }", True),
        ("release s", False),
        ("release bus sfx { scope = global, delay = 10 ms }", True),
        ("release all { scope = global, except = s }", False),
    ],
)
def test_a_release_or_a_seek_past_the_end_stops_what_is_in_its_scope(make_engine, action, is_done):
    engine = seeking(make_engine, action)
    playing = engine.game_object().post_event("go")
    hear(engine, 512)
    play(engine, 1536, "act")
    assert playing.done == is_done


def test_a_posted_event_is_part_of_the_post(make_engine):
    text = """
    sound a "a.wav"
    sound b "b.wav"
    event inner { play b { delay = 5 ms } }
    event go { play a, post inner { delay = 10 ms } }
    bank only_outer { go }
    """
    engine, ends = make_engine(text, **steps(100)), []
    assert runs(play(engine, 1024, on_end=ends.append)) == [(0.1, 100), (0, 620), (0.2, 100), (0, 204)]
    assert [end.frame for end in ends] == [820]
    playing = engine.post_event("go")
    hear(engine, 256)
    playing.stop()
    assert not hear(engine, 1024).any()


def test_reset_parameter_removes_the_value_of_its_scope(make_engine):
    text = """
    parameter p { default = 10 }
    sound s "s.wav" { loop = forever, volume by p { 0: -96 dB, 100: 0 dB } }
    event go { play s, set p = 80, set p = 40 { scope = global } }
    event own { reset parameter p { delay = 20 ms } }
    event shared { reset parameter p { scope = global } }
    """
    engine = make_engine(text, s=dc(100, 1.0))
    assert play(engine, 512) == pytest.approx(0.8)
    assert play(engine, 2048, "own")[[500, -1]] == pytest.approx([0.8, 0.4])
    assert play(engine, 512, "shared")[-1] == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("history", "scope", "levels"),
    [("global", "", [0.1, 0.2]), ("object", "", [0.1, 0.2]), ("object", "scope = global", [0.1, 0.1])],
)
def test_reset_playlist_starts_a_sequence_again(make_engine, history, scope, levels):
    text = f"""
    sequence x {{ "a.wav", "b.wav", "c.wav", scope = {history} }}
    event go {{ play x }}
    event again {{ reset playlist x {{ {scope} }} }}
    """
    engine = make_engine(text, **steps(100))
    players = engine.game_object(), engine.game_object()

    def first_samples():
        return [(player.post_event("go"), hear(engine, 256)[0])[1] for player in players]

    first_samples()
    players[0].post_event("again")
    assert first_samples() == pytest.approx(levels)


@pytest.mark.parametrize("event", ["bark", "outer"])
@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("cooldown = 32 ms", [1, 0, 0, 1, 0, 0]),
        ("cooldown = 32 ms, scope = object", [2, 0, 0, 2, 0, 0]),
        ("limit = 3", [2, 1, 0, 0, 2, 1]),
        ("limit = 1, scope = object", [2, 0, 0, 0, 2, 0]),
    ],
)
def test_posts_within_a_cooldown_or_over_a_limit_are_dropped(make_engine, event, rule, expected):
    text = f'sound s "s.wav"\nevent bark {{ play s, {rule} }}\nevent outer {{ post bark }}'
    engine, starts, ends = make_engine(text, s=dc(2000, 0.1)), [], []
    dogs = engine.game_object(), engine.game_object()
    for _ in expected:
        for dog in dogs:
            dog.post_event(event, on_start=starts.append, on_end=ends.append)
        hear(engine, 512)
    hear(engine, 2048)
    assert np.bincount([start.frame // 512 for start in starts], minlength=6).tolist() == expected
    assert len(ends) == 12
