"""Loading banks in the background, and in a language."""

import threading
import time

import pytest

import akpy
from akpy.bank import editions
from tests.rig import build_project, dc, hear, play

PROJECT = """
languages { en, de, fr }
sound hello "en.wav" { language de = "de.wav", stream = true }
sound bye "en.wav" { language de = "de.wav" }
event hello { play hello }
event bye { play bye }
bank first { hello }
bank second { bye }
"""


@pytest.fixture
def banks(tmp_path):
    return build_project(tmp_path, PROJECT, en=dc(1000, 0.25), de=dc(1000, 0.5))


@pytest.fixture
def disk(monkeypatch):
    """Holds up every read of a bank in the background until it is set."""
    is_ready, read_bank = threading.Event(), editions.read_bank

    def slowly(*arguments):
        assert threading.current_thread() is threading.main_thread() or is_ready.wait(30)
        return read_bank(*arguments)

    monkeypatch.setattr(editions, "read_bank", slowly)
    yield is_ready
    is_ready.set()


def offline(banks, **options):
    return akpy.Engine(banks, offline=True, channels=1, **options)


def update_until(engine, condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        engine.update()
        time.sleep(0.002)


def test_the_game_runs_on_while_a_bank_loads_and_is_told_in_update(banks, disk):
    calls = []

    def on_loaded(info):
        calls.append((info.bank, info.error, threading.current_thread(), engine.post_event("hello").id))

    with akpy.Engine(banks, device="none") as engine:
        engine.load_bank("FIRST", on_loaded=on_loaded)
        engine.update()
        with pytest.raises(akpy.AkError, match="is not loaded"):
            engine.post_event("hello")
        disk.set()
        update_until(engine, lambda: calls)
        engine.update()
    assert calls == [("first", None, threading.current_thread(), 1)]


def test_offline_the_next_update_waits_and_calls_back_in_order(banks):
    loaded = []
    with offline(banks) as engine:
        for name in ("second", "first", "second", "Init"):
            engine.load_bank(name, on_loaded=loaded.append)
        engine.update()
        assert [(info.bank, info.error) for info in loaded] == [
            (name, None) for name in ("second", "first", "second", "Init")
        ]
        assert play(engine, 256, "hello")[0] == 0.25


def test_a_bank_that_cannot_be_read_is_reported_to_both(banks):
    errors, loaded = [], []
    (banks / "first.bnk").write_bytes(b"")
    with offline(banks, on_error=errors.append) as engine:
        engine.load_bank("first", on_loaded=loaded.append)
        engine.load_bank("frist", on_loaded=loaded.append)
        engine.update()
    assert [str(info.error) for info in loaded] == [str(error) for error in errors[::-1]]
    assert "did you mean 'first'?" in str(errors[0])
    assert "first.bnk is empty" in str(errors[1])


def test_an_unload_cancels_a_load(banks, disk):
    loaded = []
    with offline(banks) as engine:
        engine.load_bank("first", on_loaded=loaded.append)
        engine.unload_bank("first")
        engine.load_bank("second", on_loaded=loaded.append)
        disk.set()
        engine.update()
        assert [info.error and str(info.error) for info in loaded] == [
            "the bank 'first' was unloaded before it had loaded",
            None,
        ]
        assert engine.stats().media_bytes == 4000
        with pytest.raises(akpy.AkError, match="is not loaded"):
            engine.post_event("hello")


def test_a_bank_that_is_loaded_meanwhile_stays(banks, disk):
    loaded = []
    with offline(banks) as engine:
        engine.load_bank("first", on_loaded=loaded.append)
        engine.load_bank("first")
        engine.post_event("hello")
        disk.set()
        assert (hear(engine, 1000) == 0.25).all()
    assert [info.error for info in loaded] == [None]


def test_closing_ends_a_load_and_its_thread(banks):
    loaded = []
    with offline(banks) as engine:
        engine.load_bank("first", on_loaded=loaded.append)
    assert [str(info.error) for info in loaded] == [
        "the engine was closed before the bank 'first' had loaded"
    ]
    assert "akpy loader" not in [thread.name for thread in threading.enumerate()]


def test_on_loaded_must_be_callable(banks):
    with offline(banks) as engine, pytest.raises(akpy.AkError, match="on_loaded"):
        engine.load_bank("first", on_loaded=True)


@pytest.mark.parametrize(
    ("language", "level"), [(None, 0.25), ("DE", 0.5), (akpy.get_id("de"), 0.5), ("fr", 0.25)]
)
def test_a_sound_plays_in_the_engines_language_or_else_in_the_first(banks, language, level):
    with offline(banks, language=language) as engine:
        engine.load_bank("first")
        assert play(engine, 256, "hello")[0] == level


def test_a_new_language_holds_for_the_banks_that_are_loaded_afterwards(banks):
    with offline(banks) as engine:
        engine.load_bank("first", on_loaded=print)
        engine.set_language("de")
        engine.load_bank("second")
        engine.update()
        assert [play(engine, 1024, event)[0] for event in ("hello", "bye")] == [0.25, 0.5]
        engine.unload_bank("first")
        engine.load_bank("first")
        assert play(engine, 1024, "hello")[0] == 0.5


def test_an_unknown_language_is_an_unknown_name(banks):
    with pytest.raises(akpy.AkError, match="unknown language 'japanese'; use one of 'en', 'de', 'fr'"):
        offline(banks, language="japanese")
    errors = []
    with offline(banks, language="japanese", on_error=errors.append) as engine:
        engine.load_bank("first")
        assert (len(errors), play(engine, 256, "hello")[0]) == (1, 0.25)
