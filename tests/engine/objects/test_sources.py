"""Silence, tones and external sounds."""

import sys

import numpy as np
import pytest

import akpy
from tests.rig import RATE, Wav, dc, fit_tone, hear, noise, play, runs, steps, tone

EXTERNAL = "external line\nevent go { play line }"


def test_silence_takes_its_time_alone_and_in_a_sequence(make_engine):
    text = """
    silence gap { duration = 10 ms }
    sequence x { "a.wav", gap, "b.wav", gap, continuous = true }
    event go { play x }
    event rest { play gap }
    """
    engine, ends = make_engine(text, **steps(100)), []
    engine.post_event("rest", on_end=ends.append)
    assert runs(play(engine, 2048, on_end=ends.append))[:-1] == [(0.1, 100), (0, 480), (0.2, 100)]
    assert [end.frame for end in ends] == [480, 1160]


def test_silence_waits_through_a_pause(make_engine):
    engine, ends = make_engine("silence gap { duration = 20 ms }\nevent go { play gap }"), []
    playing = engine.post_event("go", on_end=ends.append)
    hear(engine, 512)
    playing.pause()
    hear(engine, 2048)
    playing.resume()
    hear(engine, 1024)
    assert [end.frame for end in ends] == [960 + 2048]


@pytest.mark.parametrize(
    ("wave", "second", "third"),
    [("sine", 0, 0), ("triangle", 0, 1 / 9), ("square", 0, 1 / 3), ("saw_up", 1 / 2, 1 / 3)],
)
def test_a_tone_has_the_length_and_the_harmonics_of_its_wave(make_engine, wave, second, third):
    text = f"tone t {{ wave = {wave}, frequency = 500 Hz, duration = 100 ms }}\nevent go {{ play t }}"
    samples = play(make_engine(text), 5120)
    first, *others = (fit_tone(samples[:4800], hz)[0] for hz in (500, 1000, 1500))
    assert np.array(others) / first == pytest.approx([second, third], abs=0.01)
    assert 0.8 < np.abs(samples).max() <= 1
    assert not samples[4800:].any()


@pytest.mark.parametrize(("dtype", "scale"), [(np.float64, 1), (np.float32, 1), (np.int16, 32768)])
def test_an_array_plays_unchanged_and_is_copied_at_the_post(make_engine, dtype, scale):
    engine, given = make_engine(EXTERNAL, channels=2), (noise(300, 2) * scale).astype(dtype)
    expected = given / scale
    engine.post_event("go", sources={"LINE": given})
    given[:] = 0
    assert np.array_equal(hear(engine, 300), expected)


def test_a_source_may_have_a_rate_of_its_own_or_be_a_file(make_engine, tmp_path):
    engine, slow = make_engine(EXTERNAL), tone(2400, rate=24_000)
    Wav(slow, rate=24_000).write(path := tmp_path / "line.wav")
    for source in ((slow, 24_000), path, str(path)):
        samples = play(engine, 5120, sources={"line": source})
        assert samples[100:4700] == pytest.approx(tone(4800)[100:4700], abs=1e-3)


def test_a_file_of_a_high_rate_plays_in_a_game_without_scipy(make_engine, tmp_path, monkeypatch):
    engine = make_engine(EXTERNAL)
    monkeypatch.setitem(sys.modules, "akpy.bank.audio.resample", None)
    Wav(tone(9600, rate=96_000), rate=96_000).write(path := tmp_path / "line.wav")
    samples = play(engine, 5120, sources={"line": path})
    assert samples[100:4700] == pytest.approx(tone(4800)[100:4700], abs=1e-3)
    Wav(dc(100), rate=384_000).write(path)
    with pytest.raises(akpy.AkError, match=r"line\.wav: its rate is over 192,000 Hz"):
        engine.post_event("go", sources={"line": path})


def test_each_post_has_its_own_audio_with_the_authored_loop_and_fades(make_engine):
    engine = make_engine("external line { loop = 3, fade_in = 1 ms }\nevent go { play line }")
    engine.post_event("go", sources={"line": dc(100, 0.1)})
    samples = play(engine, 1024, sources={"line": dc(200, 0.2)})
    assert samples[:48] == pytest.approx(0.3 * np.arange(48) / 48, abs=1e-6)
    assert runs(samples[48:]) == [(0.3, 252), (0.2, 300), (0, 424)]


@pytest.mark.parametrize(
    ("sources", "message"),
    [
        ([1], "must be a dict"),
        ({"lime": dc(9)}, "did you mean 'line'"),
        ({"line": None}, "its shape"),
        ({"line": dc(0)}, "its shape"),
        ({"line": np.zeros((2, 100))}, "its shape"),
        ({"line": [[0.1], [0.1, 0.2]]}, "cannot be used"),
        ({"line": np.arange(9)}, "give int16"),
        ({"line": dc(9, np.nan)}, "NaN"),
        ({"line": (dc(9), 0)}, "its rate"),
        ({"line": "no such file.wav"}, "no such file.wav"),
        ({"line": "a\0b"}, "cannot be used"),
        ({"line": __file__}, "cannot be used"),
    ],
)
def test_a_bad_source_raises_at_the_post(make_engine, sources, message):
    with pytest.raises(akpy.AkError, match=message):
        make_engine(EXTERNAL).post_event("go", sources=sources)


def test_a_bad_source_goes_to_on_error_and_the_post_is_done(make_engine):
    errors = []
    assert make_engine(EXTERNAL, on_error=errors.append).post_event("go", sources={"line": None}).done
    assert "'line' cannot be used" in str(errors[0])


def test_a_missing_source_is_reported_once_and_is_a_short_silence(make_engine, caplog):
    text = 'sequence x { external line, "a.wav", continuous = true, loop = forever }\nevent go { play x }'
    samples = play(make_engine(text, a=dc(100)), RATE // 10)
    assert runs(samples)[:4] == [(0, 480), (0.5, 100)] * 2
    assert ["was given no audio" in message for message in caplog.messages] == [True]
    caplog.clear()
