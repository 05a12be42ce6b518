"""A sound that is decoded while it plays gives the samples that it would give from memory."""

import numpy as np
import pytest

from tests.rig import RATE, Wav, build_project, hear, noise, open_engine, play

MARKERS = [(0, "first"), (47_999, "edge"), (300_001, "late"), (9 * RATE - 1, "last")]
LONG = Wav(noise(9 * RATE, 2), subtype="PCM_16", markers=MARKERS)
DEEP = Wav(noise(300_000, seed=1), rate=44_100, subtype="PCM_24")

WAYS = {
    "memory": "codec = pcm",
    "stream": "stream = true",
    "compressed": "codec = flac",
    "compressed stream": "codec = flac, stream = true",
}

PROJECT = """
parameter speed { range = 0..1 }
parameter level { range = 0..1, default = 1 }
group all {
    %s
    sound plain "long.wav"
    sound deep "deep.wav" { loop = 2 }
    sound trimmed "long.wav" { trim = 4.1 s .. 8.3 s, fade_in = 1 s, fade_out = 2 s }
    sound looped "long.wav" { loop = 3, loop_region = 4.5 s .. 6.25 s }
    sound tight "long.wav" { loop = 900, loop_region = 4.999 s .. 5.001 s }
    sound blended "long.wav" { loop = 2, loop_region = 3.9 s .. 8.5 s, loop_crossfade = 1.2 s }
    sound wrapped "long.wav" { loop = forever, loop_crossfade = 3.5 s }
    sound endless "long.wav" { loop = forever, loop_end = 5 s }
    sound offset "long.wav" { start_offset = 4 s .. 8 s, loop = forever }
    sound pitched "long.wav" { pitch = 3 st }
    sound racing "long.wav" { pitch = 36 st, loop = forever }
    sound gliding "long.wav" { loop = forever, pitch by speed { 0: -12 st, 1: 30 st } }
    sequence chain {
        continuous = true, pitch = 1 st
        "long.wav" { trim = 5 s .. 9 s }, "long.wav" { trim = 6 s .. 6.001 s }
        "long.wav" { trim_start = 4 s }
    }
    sequence mingled { "long.wav", "deep.wav", continuous = true, crossfade = 1 s }
    group hidden {
        volume by level { 0: -96 dB, 1: 0 dB }
        sound elapsing "long.wav" { loop = forever, start_offset = 3.5 s .. 4 s }
        sound restarting "long.wav" { loop = forever, start_offset = 3.5 s .. 4 s, comeback = beginning }
        sound resuming "long.wav" { loop = forever, comeback = resume }
    }
}
event out { break endless }
"""
SOUNDS = ["plain", "deep", "trimmed", "looped", "tight", "blended", "wrapped", "endless", "offset"]
SOUNDS += ["pitched", "racing", "chain", "mingled"]
VIRTUAL = ["elapsing", "restarting", "resuming"]
EVENTS = "".join(f"event {name} {{ play {name} }}\n" for name in [*SOUNDS, *VIRTUAL, "gliding"])


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("streams")
    return {
        way: build_project(folder / way, PROJECT % storage + EVENTS, long=LONG, deep=DEEP)
        for way, storage in WAYS.items()
    }


@pytest.fixture
def same(banks):
    """Give `same(event, *steps)`. A step is seconds to hear, or a function of the engine and the post."""

    def run(way, event, steps, options):
        calls, heard = [], []
        with open_engine(banks[way], **{"channels": 2, **options}) as engine:
            post = engine.post_event(
                event, on_start=calls.append, on_marker=calls.append, on_end=calls.append
            )
            for step in steps:
                if callable(step):
                    step(engine, post)
                else:
                    heard.append(hear(engine, round(step * engine.sample_rate)))
                    calls.append(post.position())
            assert engine.stats().starved == 0
        return np.concatenate(heard), calls

    def compare(event, *steps, **options):
        wanted, calls = run("memory", event, steps, options)
        assert wanted.any()
        for way in list(WAYS)[1:]:
            heard, their_calls = run(way, event, steps, options)
            assert np.array_equal(heard, wanted), way
            assert their_calls == calls, way
        return wanted

    return compare


def seek(seconds):
    return lambda engine, post: post.seek(seconds)


def set_rtpc(name, value, over=0.0):
    return lambda engine, post: engine.set_rtpc(name, value, over)


def test_a_stream_is_its_file(same):
    heard = same("plain", 10)
    np.testing.assert_allclose(heard[: 9 * RATE], LONG.samples, atol=2**-15)
    assert not heard[9 * RATE :].any()


@pytest.mark.parametrize("event", SOUNDS)
def test_trims_loops_offsets_pitch_and_sequences_are_exact(same, event):
    same(event, 16)


@pytest.mark.parametrize(("rate", "block_size"), [(8000, 8192), (192_000, 16), (44_100, 1024)])
def test_the_fastest_voice_is_kept_fed_at_any_rate_and_block_size(same, rate, block_size):
    same("racing", 400_000 / rate, sample_rate=rate, block_size=block_size)


def test_a_sudden_rise_in_pitch_is_kept_fed(same):
    same("gliding", 7, set_rtpc("speed", 1), 2, set_rtpc("speed", 0.3, over=1), 2)


@pytest.mark.parametrize("event", ["plain", "blended", "pitched"])
def test_seeks_are_exact(same, event):
    same(event, seek(5.5), 0.3, seek(0.2), 0.01, seek(7.999), 0.5, seek(3.9999), 2)


def test_a_break_goes_on_into_the_tail(same):
    heard = same("endless", 9.99, lambda engine, post: engine.post_event("out"), 5)
    np.testing.assert_allclose(heard[10 * RATE : 14 * RATE], LONG.samples[5 * RATE :], atol=2**-15)


def test_a_pause_holds_its_place(same):
    same("plain", 4.5, lambda _, post: post.pause(), 6, seek(7), 1, lambda _, post: post.resume(), 3)


@pytest.mark.parametrize("event", VIRTUAL)
def test_a_virtual_stream_comes_back_on_the_right_sample(same, event):
    heard = same(event, 3.3, set_rtpc("level", 0), 7.5, set_rtpc("level", 1), 4)
    assert not heard[4 * RATE : 10 * RATE].any()
    assert heard[11 * RATE :].any()


def test_the_samples_do_not_depend_on_how_the_render_is_split(banks):
    counts = np.random.default_rng(0).integers(1, 30_000, 40)
    with open_engine(banks["stream"]) as whole, open_engine(banks["stream"]) as split:
        wanted = play(whole, int(counts.sum()), "chain")
        split.post_event("chain")
        split.update()
        assert np.array_equal(np.concatenate([split.render(int(count))[:, 0] for count in counts]), wanted)


@pytest.mark.known_fault
def test_memory_is_bounded_and_all_given_back(make_engine):
    text = 'sequence all { "a.wav", continuous = true, loop = forever, stream = true }\nevent go { play all }'
    engine = make_engine(text, a=Wav(noise(40 * RATE), subtype="PCM_16"))
    second = 2 * RATE
    assert engine.stats().media_bytes == 3 * second
    engine.post_event("go")
    for _ in range(90):
        hear(engine, RATE + 1000)
        assert engine.stats().media_bytes <= 10 * second
    assert engine.stats().streams == 1
    engine.unload_bank("main")
    assert not hear(engine, 2048)[1024:].any()
    stats = engine.stats()
    assert (stats.instances, stats.streams, stats.media_bytes) == (0, 0, 0)


def test_voices_of_one_stream_share_what_is_decoded(banks):
    def memory(posts):
        with open_engine(banks["stream"]) as engine:
            for _ in range(posts):
                engine.post_event("deep")
            hear(engine, 3 * RATE)
            return engine.stats().media_bytes, engine.stats().streams

    assert memory(20) == (memory(1)[0], 20)


def test_stats_may_be_asked_for_just_as_a_stream_is_queued(banks, monkeypatch):
    """On a device, the director's thread queues while the game's asks."""
    with open_engine(banks["stream"]) as engine:
        feeder, counts = engine._core.director.streams, []
        add = feeder.add
        monkeypatch.setattr(
            feeder, "add", lambda *values: (add(*values), counts.append(engine.stats().streams))
        )
        assert play(engine, 256, "plain").any()
        assert counts == [0]
