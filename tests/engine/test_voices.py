"""The limit on voices."""

import numpy as np
import pytest

from tests.rig import RATE, dc, free_voice_slots, hear, largest_step, play, steps

TEXT = """
parameter p
sound a "a.wav" { loop = forever }
sound b "b.wav" { loop = forever }
sound c "c.wav" { loop = forever, volume by p { 0: 0 dB, 100: -96 dB } }
event a { play a }
event b { play b }
event c { play c }
"""


def counts(engine):
    stats = engine.stats()
    return stats.real_voices, stats.virtual_voices, stats.stolen_voices


def test_the_oldest_voice_goes_virtual_without_a_click_and_returns(make_engine):
    engine = make_engine(TEXT, **{**steps(100), "a": dc(100), "c": dc(100, 0.0)}, max_voices=2)
    oldest = engine.post_event("a")
    before = play(engine, 256, "b")
    newest = engine.post_event("c")
    samples = hear(engine, 1024)
    assert largest_step(np.concatenate([before, samples])) < 0.01
    assert samples[256:] == pytest.approx(0.2)
    assert not oldest.done
    assert counts(engine) == (2, 1, 0)

    newest.stop()
    after = hear(engine, 1024)
    assert largest_step(np.concatenate([samples, after])) < 0.01
    assert after[512:] == pytest.approx(0.7)
    assert counts(engine) == (2, 0, 0)


@pytest.mark.known_fault
@pytest.mark.parametrize("posts", [100, 3000])
def test_sounds_over_the_limit_are_never_heard_late(make_engine, posts):
    engine, ends = (
        make_engine('sound s "s.wav"\nevent go { play s }', s=dc(RATE // 2, 0.01), max_voices=16),
        [],
    )
    for _ in range(posts):
        engine.post_event("go", on_end=ends.append)
    samples = hear(engine, 28_800)
    assert samples[:24_000] == pytest.approx(0.16, abs=1e-6)
    assert not samples[24_000:].any()
    assert counts(engine) == (0, 0, 0)
    assert len(ends) == posts
    mixer = engine._core.director.mixer
    assert free_voice_slots(mixer) == mixer.voice_slots


def test_silent_and_paused_voices_come_on_top_of_the_limit(make_engine):
    engine = make_engine(TEXT, **steps(100), max_voices=1)
    engine.set_rtpc("p", 100)
    engine.post_event("c")
    paused = engine.post_event("b")
    hear(engine, 256)
    paused.pause()
    hear(engine, 512)
    assert play(engine, 1024, "a") == pytest.approx(0.1)
    assert counts(engine) == (1, 2, 0)


def test_a_silent_voice_keeps_time_and_comes_back_in_its_place(make_engine):
    ramp = np.arange(RATE) / RATE
    engine = make_engine(TEXT, **{**steps(100), "c": ramp})
    engine.set_rtpc("p", 100)
    assert not play(engine, 10_240, "c").any()
    engine.set_rtpc("p", 0)
    samples = hear(engine, 1024)
    assert samples[256:] == pytest.approx(ramp[10_496:11_264])
    assert largest_step(np.pad(samples, (1, 0))) < 0.001


def test_a_sound_that_follows_another_needs_no_second_voice(make_engine):
    engine = make_engine('sound s "s.wav"\nevent go { play s }', s=dc(300), max_voices=1)
    samples = play(engine, 600, after=engine.post_event("go"))
    assert samples == pytest.approx(0.5)
    assert engine.stats().stolen_voices == 0
