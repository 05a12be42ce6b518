"""Ctrl-C, at every kind of moment at which Python can deliver it."""

import gc
import inspect
import signal
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager

import pytest

import akpy
from akpy.engine.catalog import Catalog
from akpy.engine.paths import LoadedBank
from akpy.native.cache import Unit
from benchmarks.remains import remains
from benchmarks.sink import wait_until
from tests.rig import build_project, hear, noise, open_engine

TEXT = """
parameter p
sound hum "a.wav" { loop = forever, stream = true, pitch by p { 0: 0 st, 100: 3 st } }
random run { "a.wav", "b.wav", continuous = true, loop = 3, delay { time = 5 ms } }
event go { play run, play hum, stop hum { delay = 20 ms } }
event once { play run }
bank extra { once }
"""


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    return build_project(tmp_path_factory.mktemp("interruptions"), TEXT, a=noise(300), b=noise(200))


@pytest.fixture(autouse=True)
def _python_handles_ctrl_c(caplog):
    """A shell may start the tests with it ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]


@contextmanager
def ctrl_c_at(moment):
    """Python looks for signals as a function starts and after a call into C. Count those in akpy's code."""
    seen = Counter()

    def count(frame, event, argument):
        # The close of a generator also counts as a call, but nothing could be raised from it.
        is_generator = frame.f_code.co_flags & inspect.CO_GENERATOR
        is_moment = event == "c_return" or (event == "call" and not is_generator)
        # Ctrl-C just before a callback is as Ctrl-C within it: that one is lost.
        is_moment &= frame.f_code.co_name not in ("run_callbacks", "taken_from")
        if is_moment and frame.f_globals.get("__name__", "").startswith("akpy."):
            seen["moments"] += 1
            if seen["moments"] == moment:
                signal.raise_signal(signal.SIGINT)

    sys.setprofile(count)
    try:
        yield seen
    except KeyboardInterrupt:
        seen["raised"] += 1
    finally:
        sys.setprofile(None)
    assert seen["raised"] == (0 < moment <= seen["moments"])


def sweep(trial, trials):
    """Run `trial(moment)`, which returns what `ctrl_c_at` saw, at moments that are spread over all of it."""
    moments = trial(0)["moments"]
    assert sum(trial(1 + moments * index // trials)["raised"] for index in range(trials)) > trials / 2


def test_the_engine_plays_on_and_leaks_nothing_after_ctrl_c_in_an_update_or_a_render(banks):
    def trial(moment):
        ends = {}
        posts = [engine.post_event(event, on_end=ends.setdefault) for event in ("go", "once")]
        engine.set_rtpc("p", moment % 100, over=0.001)
        with ctrl_c_at(moment) as seen:
            engine.update()
            engine.render(1500)
        hear(engine, 12_000)
        assert sorted(end.playing_id for end in ends) == [post.id for post in posts], moment
        return seen

    with open_engine(banks) as engine:
        sweep(trial, 120)
        for bank in ("main", "extra"):
            engine.unload_bank(bank)
        hear(engine, 12_000)
        gc.collect()
        assert not any(remains(engine).values())


@pytest.mark.parametrize("on_loaded", [None, id])
def test_a_bank_is_loaded_or_not_after_ctrl_c_but_never_by_half(banks, on_loaded):
    def trial(moment):
        playing = engine.post_event("once")
        with ctrl_c_at(moment) as seen:
            engine.unload_bank("extra")
            engine.load_bank("extra", on_loaded=on_loaded)
            engine.update()
        engine.unload_bank("extra")
        hear(engine, 512)
        assert playing.done and not engine.game_object().has_event("once"), moment
        engine.load_bank("extra")
        return seen

    with open_engine(banks) as engine:
        sweep(trial, 60)


def test_ctrl_c_in_a_callback_leaves_the_others_to_the_close(banks):
    ends = []
    with pytest.raises(KeyboardInterrupt), open_engine(banks) as engine:
        engine.post_event("once", on_end=lambda _: signal.raise_signal(signal.SIGINT))
        later = engine.post_event("once", at=1000, on_end=ends.append)
        hear(engine, 9000)
    assert [end.playing_id for end in ends] == [later.id]


def test_ctrl_c_while_an_engine_opens_waits_or_closes_leaves_no_thread(banks):
    def trial(moment):
        with ctrl_c_at(moment) as seen, akpy.Engine(banks, device="none") as engine:
            engine.load_bank("main", on_loaded=id)
            engine.load_bank("extra")
            engine.post_event("once").wait(0)
        return seen

    before = set(threading.enumerate())
    sweep(trial, 40)
    gc.collect()
    wait_until(lambda: set(threading.enumerate()) <= before, "the threads to end", 5)


def test_a_close_that_ctrl_c_meets_is_carried_through(banks):
    def trial(moment):
        engine, ends = open_engine(banks), {}
        playing = engine.post_event("go", on_end=ends.setdefault)
        hear(engine, 256)
        with ctrl_c_at(moment) as seen:
            engine.close()
        engine.close()
        assert playing.done and engine.stats().instances == 0, moment
        return seen

    sweep(trial, 30)


def test_a_second_ctrl_c_gets_out_of_an_update_that_hangs(banks, monkeypatch):
    presses = []

    def hang(*_):
        for press in range(9):
            presses.append(press)
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(LoadedBank, "path_to", hang)
    with pytest.raises(KeyboardInterrupt), open_engine(banks) as engine:
        engine.post_event("once")
        engine.update()
    assert presses == [0, 1]


def test_ctrl_c_ends_a_compile_even_if_it_meets_a_finalizer(tmp_path, monkeypatch):
    class Module:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    def compile_slowly(target):
        Module()
        for _ in range(1000):
            time.sleep(0.01)
        return b"code"

    monkeypatch.setenv("AKPY_CACHE_DIR", str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        Unit("slow", "a test", tuple, compile_slowly, seconds=1).code()
    assert gc.isenabled() and not list(tmp_path.iterdir())


def test_ctrl_c_during_a_close_costs_no_end_callback(banks, monkeypatch):
    engine, ends = open_engine(banks), []
    playing = engine.post_event("go", on_end=ends.append)
    hear(engine, 256)
    monkeypatch.setattr(Catalog, "clear", lambda _: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        engine.close()
    assert [end.playing_id for end in ends] == [playing.id]
