"""Game objects and banks that go away while they sound."""

import gc
import weakref

import pytest

import akpy
from tests.rig import DECLICK, RATE, hear, largest_step, plateaus, play, steps

TEXT = """
sound once "a.wav"
sound hum "b.wav" { loop = forever }
sequence long { "a.wav" { loop = 50 }, "a.wav" { loop = 50 }, "c.wav", continuous = true, loop = forever }
event once { play once }
event hum { play hum }
event both { play once, play hum }
event shared { play long }
bank one { once, both, shared }
bank two { hum, shared }
"""
FILE_BYTES = 4 * 4800


@pytest.fixture
def engine(make_engine):
    engine = make_engine(TEXT, **steps(4800))
    gc.disable()
    yield engine
    gc.enable()


@pytest.mark.known_fault
def test_closing_a_game_object_lets_its_one_shots_finish_and_stops_its_loops(engine):
    thing = engine.game_object("door")
    for event in ("both", "hum", "shared"):
        thing.post_event(event)
    engine.post_event("hum")
    hear(engine, 256)
    thing.close()
    assert plateaus(hear(engine, 6000)) == [0.3, 0.2]
    assert engine.stats().instances == 1
    with pytest.raises(akpy.AkError, match="'door' is closed"):
        thing.post_event("once")


def test_a_dropped_game_object_plays_on_and_is_freed_once_silent(engine):
    thing = engine.game_object()
    playing, scope = thing.post_event("hum"), weakref.ref(thing._scope)
    del thing
    assert hear(engine, 10_240) == pytest.approx(0.2)
    playing.stop()
    hear(engine, 512)
    assert scope() is None


def test_stop_all_on_a_game_object_spares_the_others(engine):
    thing = engine.game_object()
    thing.post_event("hum")
    play(engine, 256, "hum")
    thing.stop_all(fade=0.01)
    assert hear(engine, 1000)[[0, 240, 480, 999]] == pytest.approx([0.4, 0.3, 0.2, 0.2])


def test_media_is_loaded_once_and_stays_while_any_bank_has_it(engine):
    engine.load_bank("one")
    assert engine.stats().media_bytes == 3 * FILE_BYTES
    play(engine, 256, "hum")
    engine.unload_bank("one")
    assert hear(engine, 1024) == pytest.approx(0.2)
    assert engine.stats().media_bytes == 3 * FILE_BYTES


@pytest.mark.known_fault
def test_unloading_stops_a_banks_sounds_and_frees_its_media_only_afterwards(engine):
    posts = [engine.post_event(event) for event in ("both", "hum", "shared")]
    posts.append(engine.post_event("once", at=RATE))
    hear(engine, 256)
    engine.unload_bank("one")
    engine.unload_bank("two")
    engine.update()
    assert engine.stats().media_bytes > 0
    samples = hear(engine, 1024)
    assert samples[0] == pytest.approx(0.6)
    assert largest_step(samples) < 0.01
    assert not samples[DECLICK:].any()
    assert all(post.done for post in posts)
    assert engine.stats().media_bytes == engine.stats().instances == 0


@pytest.mark.parametrize(("first", "last"), [("one", "two"), ("two", "one")])
def test_an_event_of_two_banks_plays_until_both_are_unloaded(engine, first, last):
    play(engine, 256, "shared")
    engine.unload_bank(first)
    assert plateaus(hear(engine, 12 * RATE)) == [0.1, 0.4, 0.1]
    assert play(engine, 256, "shared") == pytest.approx(0.2)
    engine.unload_bank(last)
    assert not hear(engine, 1024)[DECLICK:].any()
    assert engine.stats().media_bytes == 0


def test_a_bank_can_be_loaded_again_in_the_frame_of_its_unloading(engine):
    old = engine.post_event("both")
    hear(engine, 256)
    engine.unload_bank("one")
    with pytest.raises(akpy.AkError, match=r"load_bank\('one'\)"):
        engine.post_event("once")
    engine.load_bank("One.bnk")
    assert play(engine, 1024, "once")[DECLICK:] == pytest.approx(0.1)
    assert old.done


def test_a_bank_that_fails_to_load_harms_no_sound(engine, tmp_path):
    engine.unload_bank("one")
    play(engine, 256, "hum")
    (bank,) = tmp_path.rglob("one.bnk")
    cut_off = bank.read_bytes()[:100]
    bank.unlink()
    bank.write_bytes(cut_off)
    with pytest.raises(akpy.AkError, match=r"one\.bnk"):
        engine.load_bank("one")
    assert hear(engine, 1024) == pytest.approx(0.2)
