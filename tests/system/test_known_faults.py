"""Faults that other engines have shipped. `pytest -m known_fault` adds those that stand by their feature."""

import numpy as np
import pytest

import akpy
from akpy.bank.audio import sndfile
from akpy.bank.audio.decoding import decode
from benchmarks.silence import IMPULSE, PROJECT
from tests.bank.audio_files import chunk, encoded, fmt, riff, wav
from tests.rig import RATE, Wav, dc, hear, largest_step, noise, open_engine, play, tone

pytestmark = pytest.mark.known_fault


def looping(folder, data):
    (folder / "s.snd").write_bytes(data)
    (folder / "test.ak").write_text('sound s "s.snd" { loop = forever }\nevent go { play s }')
    akpy.build(folder, folder / "banks")
    return open_engine(folder / "banks")


def test_a_tagged_mp3_loops_every_48000_frames(tmp_path):
    with looping(tmp_path, encoded(tone(RATE), "MP3")) as engine:
        passes = play(engine, 3 * RATE).reshape(3, RATE)
    assert (passes == passes[0]).all()
    assert np.abs(passes[0] - tone(RATE)).max() < 0.05


def test_a_decoder_that_delivers_less_than_it_declares_wraps_where_it_ends(tmp_path, monkeypatch):
    class Short(sndfile._Sequential):
        left = 47_000

        def read(self, out):
            assert self.frames == RATE
            block = super().read(out=out)[: self.left]
            self.left -= len(block)
            return block

    monkeypatch.setattr(sndfile, "_Sequential", Short)
    with looping(tmp_path, encoded(tone(RATE), "MP3")) as engine:
        passes = play(engine, 3 * 47_000).reshape(3, 47_000)
    assert (passes == passes[0]).all()
    assert np.abs(passes[0] - tone(47_000)).max() < 0.05


def test_the_first_10000_bytes_of_an_ogg_give_what_decodes():
    data = encoded(noise(4 * RATE), "OGG", "VORBIS")
    part, flaws = decode(data[:10_000])
    assert flaws.incomplete
    assert 0 < part.info.frames < RATE
    assert np.array_equal(part.samples, decode(data)[0].samples[:, : part.info.frames])


@pytest.mark.parametrize(
    "data",
    [riff(fmt(codec=0x1234), chunk(b"data", bytes(100))), b"", wav(dc(100))[:30]],
    ids=["unknown codec", "empty", "cut-off header"],
)
def test_an_unreadable_file_is_named_and_what_plays_carries_on(make_engine, tmp_path, data):
    text = 'sound s "s.wav"\nexternal line\nevent go { play s }\nevent say { play line }'
    engine = make_engine(text, s=tone(4800))
    before = play(engine, 1024)
    (tmp_path / "odd.wav").write_bytes(data)
    with pytest.raises(akpy.AkError, match=r"odd\.wav"):
        engine.post_event("say", sources={"line": tmp_path / "odd.wav"})
    assert np.concatenate([before, hear(engine, 3776)]) == pytest.approx(tone(4800), abs=1e-6)


def test_a_graph_that_divides_0_by_0_leaves_a_sibling_bus_alone(make_engine, caplog):
    text = """parameter zero
    bus one
    bus other
    graph broken { bus = one, output(noise().white, gain: zero / zero), wave("s.wav", gain: zero / zero) }
    sound s "s.wav" { bus = other }
    event go { play s, play broken }"""
    assert play(make_engine(text, s=tone(4800)), 4800) == pytest.approx(tone(4800), abs=1e-6)
    assert "broken" in caplog.text
    caplog.clear()


def test_a_tail_through_filter_delay_and_reverb_never_turns_denormal(make_engine):
    """`python -m benchmarks silence` has the times."""
    engine = make_engine(PROJECT, **{"0": Wav(IMPULSE, subtype="PCM_16")})
    samples = np.abs(play(engine, 120 * RATE))
    assert engine.stats().real_voices == 1
    assert samples[:RATE].max() > 0.01
    assert samples[samples > 0].min() >= np.finfo(np.float32).smallest_normal
    assert not samples[-RATE:].any()


def test_a_voice_that_is_killed_for_another_is_silent_within_20_ms(make_engine):
    text = """parameter p { range = 0..1 }
    sound s "s.wav" { loop = forever, limit = 1, pan by p { 0: -100 %, 1: 100 % } }
    event go { play s }"""
    engine = make_engine(text, s=dc(100), channels=2)
    before = play(engine, 1024)
    thief = engine.game_object()
    thief.set_rtpc("p", 1)
    thief.post_event("go")
    left, right = np.concatenate([before, hear(engine, 2048)]).T
    assert (left[0], right[-1]) == pytest.approx((0.5, 0.5))
    assert largest_step(left) < 0.01
    assert not left[1024 + 960 :].any()
