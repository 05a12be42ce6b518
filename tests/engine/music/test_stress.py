"""Random play, stalls, and the ways in which audio is stored."""

import gc

import numpy as np
import pytest

from akpy.engine.tracks import Track
from tests.device.listening import run_until
from tests.engine.music.sheet import TURN, Sheet, assert_same, frames_of, moods, perform
from tests.rig import RATE, Wav, build_project, free_voice_slots, hear, largest_step, noise, open_engine, tone

TEXT = """
state_group mood { calm, tense, dead, quiet }
switch_group place { forest, cave }
parameter danger { range = 0..100 }
trigger hit
group band {
    STORAGE
    segment a "a.wav" { entry = 50 ms, exit = 450 ms, cue x = 100 ms, cue y = 450 ms }
    segment b "b.wav" { cue x = 0 s, cue y = 200 ms }
    segment c {
        exit = 700 ms, cue x = 333 ms
        switch track by place { case cave: "c.wav", at = next_beat, fade_in = 30 ms, fade_out = 80 ms }
        random track { "a.wav", "b.wav" { at = 99 ms, volume over time { 0 s: -9 dB, 1 s: 0 dB } }, nothing }
    }
    segment v "b.wav" { entry = 20 ms, exit = 100 ms }
    segment long "long.wav" { cue x = 2.5 s }
}
music_switch score by mood {
    tempo = 333 bpm, SPEED
    case calm: playlist song {
        a, playlist { b, c, order = random }, loop = forever
        transition a -> b { fade_out = 40 ms, fade_in = 60 ms }
        transition c -> a { via v, pre_entry = false }
    }
    case tense: music_switch inner by place {
        case forest: playlist { long, c }, case cave: playlist { c, loop = forever }
        transition any -> any { at = immediate, into = same_time }
    }
    case dead: b
    else: nothing
    transition any -> any { at = next_beat, post_exit = false }
    transition any -> song { at = next_cue, into = last_exit, fade_in = 300 ms, fade_in_offset = -100 ms }
    transition song -> inner { at = next_bar, into = cue, via v { fade_out = 30 ms } }
    transition inner -> nothing { at = immediate, fade_out = 500 ms, fade_out_offset = 400 ms }
    transition song -> b { at = next_named_cue x, fade_out = 600 ms }
    stinger hit: a { at = next_beat }
}
sequence medley { b, playlist { a, c }, score, continuous = true }
event go { play score }
event medley { play medley }
event break { break score }
event stop { stop song { fade = 200 ms } }
event pause { pause all { fade = 50 ms }, resume all { delay = 120 ms } }
"""
STEADY, HURRIED = "volume = 0 dB", "speed by danger { 0: 50 %, 100: 200 % }"


def swell(frames, rate=RATE):
    """It starts and ends in silence, so every step in a mix is the engine's."""
    edge = np.minimum(np.arange(frames), np.arange(frames)[::-1])
    return Wav(0.25 * np.minimum(edge / 500, 1) * (0.9 + tone(frames, 31, amplitude=0.1)), rate, "PCM_16")


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    built = {}

    def of(storage="codec = pcm", speed=STEADY):
        if (storage, speed) not in built:
            text = TEXT.replace("STORAGE", storage).replace("SPEED", speed)
            audio = {
                "a": swell(24_000),
                "b": swell(15_000, 44_100),
                "c": swell(36_000),
                "long": swell(6 * RATE),
            }
            built[storage, speed] = build_project(tmp_path_factory.mktemp("stress"), text, **audio)
        return built[storage, speed]

    return of


def improvise(engine, seed, turns, pieces=1):
    """Return what is heard and the callbacks, once every post has been stopped."""
    random, parts, calls, ends = np.random.default_rng(seed), [], [], []
    kinds = dict.fromkeys(["on_entry", "on_beat", "on_cue", "on_exit"], calls.append)
    posts = []
    for _ in range(turns):
        if not posts or posts[-1].done:
            posts.append(
                engine.post_event(random.choice(["go", "go", "medley"]), on_end=ends.append, **kinds)
            )
        playing, roll = posts[-1], random.integers(100)
        if roll < 30:
            engine.set_state("mood", random.choice(["calm", "calm", "tense", "tense", "dead", "quiet"]))
        elif roll < 45:
            engine.set_switch("place", random.choice(["forest", "cave"]))
        elif roll < 55:
            engine.post_trigger("hit")
        elif roll < 65:
            playing.seek(random.choice([0, 0.1, 0.3, 0.69, 4, 99]))
        elif roll < 70:
            playing.pause()
        elif roll < 85:
            playing.resume()
        elif roll < 95:
            engine.set_rtpc("danger", random.uniform(0, 100), over=random.choice([0, 0.2]))
        else:
            engine.post_event(random.choice(["break", "stop", "pause"]))
        frames = 256 * random.choice([0, 1, 2, 10, 30, 100])
        parts += [hear(engine, len(piece)) for piece in np.array_split(np.arange(frames), pieces)]
        playing.segment()
    engine.stop_all()
    parts.append(hear(engine, RATE))
    assert [end.playing_id for end in ends] == [playing.id for playing in posts]
    return np.concatenate(parts), calls


@pytest.mark.parametrize("speed", [STEADY, HURRIED])
@pytest.mark.parametrize("seed", range(2))
def test_random_play_never_clicks_or_leaks(banks, seed, speed):
    with open_engine(banks(speed=speed)) as engine:
        director = engine._core.director
        gc.disable()
        try:
            heard, calls = improvise(engine, seed, 250)
            stages = [each.stage for each in gc.get_objects() if issubclass(type(each), Track)]
        finally:
            gc.enable()
        assert not any(stage is director.stage for stage in stages)
        assert (engine.stats().instances, director.stage.subjects, director.stage.listening) == (0, {}, {})
        assert 2 * free_voice_slots(director.mixer) == director.mixer.state.roster_size
    assert largest_step(heard) < 0.01
    assert np.count_nonzero(heard) > len(heard) / 10
    assert frames_of(calls) == sorted(frames_of(calls))


@pytest.mark.parametrize("speed", [STEADY, HURRIED])
def test_samples_do_not_depend_on_how_a_render_is_split(banks, speed):
    with open_engine(banks(speed=speed)) as whole, open_engine(banks(speed=speed)) as split:
        (heard, calls), (expected, expected_calls) = improvise(split, 7, 100, 7), improvise(whole, 7, 100)
    assert_same(heard, expected, 0)
    assert calls == expected_calls


@pytest.mark.parametrize("speed", [STEADY, HURRIED])
@pytest.mark.parametrize("storage", ["stream = true", "codec = flac"])
def test_streamed_and_compressed_music_equals_that_in_memory(banks, storage, speed):
    with open_engine(banks(storage, speed)) as stored, open_engine(banks(speed=speed)) as plain:
        assert_same(improvise(stored, 8, 100)[0], improvise(plain, 8, 100)[0], 1e-6)
        assert stored.stats().starved == 0


SWITCH = """
state_group mood { calm, tense }
music_switch score by mood {
    case calm: playlist { "a.wav", loop = forever }, case tense: playlist { "b.wav", loop = forever }
    transition any -> any { at = next_beat }
}
event go { play score }
"""


def test_live_a_stream_is_given_time_before_it_is_entered_in_its_middle(make_engine):
    text = SWITCH.replace("transition", "stream = true, transition")
    text = text.replace("at = next_beat", "at = immediate, into = named_cue")
    text = text.replace('"b.wav"', '"b.wav" { cue x = 8 s }')
    engine, entries = make_engine(text, a=tone(RATE), b=tone(10 * RATE), offline=False, device="none"), []
    playing = engine.post_event("go", on_entry=entries.append)
    run_until(engine, lambda: entries)
    asked = engine.frame
    engine.set_state("mood", "tense")
    run_until(engine, lambda: playing.position() > 8.1)
    assert entries[-1].frame - asked >= RATE / 4
    assert (entries[-1].position, engine.stats().starved) == (8, 0)


def stall(engine, frames):
    """Mix on with no director, as a device does."""
    mixer, samples = engine._core.director.mixer, np.zeros(frames, np.float32)
    mixer.library.render(mixer.address, samples.ctypes.data, frames, 0)
    return samples


def stall_before_the_commit(engine, monkeypatch, frames):
    mixer, parts = engine._core.director.mixer, []
    commit = type(mixer).commit
    with monkeypatch.context() as patch:
        patch.setattr(type(mixer), "commit", lambda self: (parts.append(stall(engine, frames)), commit(self)))
        engine.update()
    return parts[0]


@pytest.mark.parametrize("rate", [44_100, RATE])
def test_a_plan_that_reaches_the_mixer_late_still_keeps_time(make_engine, monkeypatch, rate):
    audio = {"a": Wav(tone(rate, 50, rate), rate), "b": Wav(tone(rate, 70, rate), rate)}
    late, prompt = make_engine(SWITCH, **audio), make_engine(SWITCH, **audio)
    for engine in (late, prompt):
        engine.post_event("go")
        start = hear(engine, 20 * TURN)
        engine.set_state("mood", "tense")
    heard = np.concatenate(
        [start, stall_before_the_commit(late, monkeypatch, 10 * TURN), hear(late, 2 * RATE)]
    )
    assert largest_step(heard) < 0.01
    assert_same(heard[31 * TURN :], hear(prompt, 2 * RATE + 10 * TURN)[11 * TURN :], 1e-4)


def test_a_change_back_that_comes_too_late_is_made_good(make_engine, monkeypatch):
    engine = make_engine(SWITCH, a=tone(8 * RATE, 50), b=tone(8 * RATE, 70))
    engine.post_event("go")
    start = perform(engine, 20 * TURN, moods(engine, tense=9))
    engine.set_state("mood", "calm")
    heard = np.concatenate(
        [start, stall_before_the_commit(engine, monkeypatch, 10 * TURN), hear(engine, RATE)]
    )
    assert largest_step(heard) < 0.01
    assert_same(heard[40 * TURN :], tone(8 * RATE, 50)[40 * TURN : len(heard)])


def test_music_outlasts_a_short_stall_and_comes_back_in_time_after_a_long_one(make_engine):
    a, beats = noise(RATE), []
    engine, expected = make_engine(SWITCH, a=a, b=a), Sheet(900 * TURN).put(np.tile(a, 20), 0)
    engine.post_event("go", on_beat=beats.append)
    heard = np.concatenate([hear(engine, 40 * TURN), stall(engine, 660 * TURN), hear(engine, 200 * TURN)])
    assert_same(heard[: 40 * TURN + 3 * RATE], expected[: 40 * TURN + 3 * RATE])
    assert_same(heard[701 * TURN :], expected[701 * TURN :])
    assert {frame % 24_000 for frame in frames_of(beats)} == {0}
