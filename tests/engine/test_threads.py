"""Several threads call one engine at once, and Python switches between them as often as it can."""

import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import akpy
from akpy.engine.containers import RunTrack
from benchmarks.remains import remains
from benchmarks.sink import wait_until
from tests.device.listening import run_until
from tests.rig import build_project, noise, open_engine

TEXT = """
parameter p
switch_group ground { grass, metal }
sound hum "long.wav" { loop = forever, stream = true, pitch by p { 0: 0 st, 100: 3 st } }
switch step by ground { case grass: "a.wav", case metal: "b.wav" }
sequence run { step, continuous = true, loop = 3, delay { time = 5 ms } }
segment tune "a.wav"
external line
event line { play line }
sequence endless { "a.wav", continuous = true, loop = forever }
event endless { play endless }
event hum { play hum }
event run { play run }
event tune { play tune }
bank one { hum, run }
bank two { run, tune, line, endless }
"""


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    audio = {"a": noise(900), "b": noise(500), "long": noise(200_000)}
    return build_project(tmp_path_factory.mktemp("threads"), TEXT, **audio)


@pytest.fixture(autouse=True)
def _restless_threads(caplog):
    interval, threads = sys.getswitchinterval(), set(threading.enumerate())
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(interval)
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
    wait_until(lambda: set(threading.enumerate()) <= threads, "the engine's threads to end", 5)


class Callers:
    """They share their game objects and their posts."""

    def __init__(self, engine):
        self.engine, self.things = engine, [engine.game_object() for _ in range(3)]
        self.posts, self.ends, self.loads, self.loaded = [], [], [], []
        self.posts.append(engine.post_event("run", on_end=self.ends.append))

    def call(self, seed, count):
        dice = random.Random(seed)
        for _ in range(count):
            try:
                self._call(dice)
            except akpy.AkError as error:
                if "closed" in str(error):
                    return
                assert "is not loaded" in str(error)

    def _call(self, dice):
        engine, thing, post = self.engine, dice.choice(self.things), dice.choice(self.posts[-5:])
        event, bank = dice.choice(["hum", "run", "run", "tune"]), dice.choice(["one", "two"])
        calls = [
            *[lambda: self.posts.append(thing.post_event(event, on_end=self.ends.append))] * 4,
            lambda: self.posts.append(engine.game_object().post_event(event, on_end=self.ends.append)),
            lambda: dice.choice([thing, post, engine]).set_rtpc("p", dice.uniform(0, 100), 0.01),
            lambda: thing.set_switch("ground", dice.choice(["grass", "metal"])),
            lambda: (thing.set_position((1, 2, 3)), engine.set_positions(self.things, [(3, 2, 1)] * 3)),
            lambda: (post.position(), post.paused, post.segment(), engine.stats()),
            lambda: (thing.get_rtpc("p"), thing.get_switch("ground"), thing.has_event(event)),
            lambda: dice.choice([post.stop, post.pause, post.resume, lambda: post.seek(0.005)])(),
            *[engine.update] * 2,
            lambda: (engine.pause_updates(), engine.resume_updates()),
            lambda: engine.load_bank(bank),
            lambda: self.loads.append(engine.load_bank(bank, on_loaded=self.loaded.append)),
            lambda: engine.unload_bank(bank),
            lambda: engine.render(300) if engine._core.offline else time.sleep(0.001),
        ]
        dice.choice(calls)()

    def assert_each_callback_came_once(self):
        assert sorted(end.playing_id for end in self.ends) == sorted(post.id for post in self.posts)
        assert len(self.loaded) == len(self.loads)


@pytest.mark.parametrize("options", [{}, {"offline": False, "device": "none"}], ids=["offline", "live"])
@pytest.mark.parametrize("is_captured", [False, True])
def test_calls_of_every_kind_from_four_threads_lose_nothing(banks, tmp_path, options, is_captured):
    with open_engine(banks, capture=tmp_path / "run.akcap" if is_captured else None, **options) as engine:
        callers = Callers(engine)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(callers.call, range(4), [400] * 4))
        run_until(engine, lambda: len(callers.loaded) == len(callers.loads))
        engine.stop_all()
        for bank in ("one", "two"):
            engine.unload_bank(bank)
        run_until(engine, lambda: (options or engine.render(4800).size) and not any(remains(engine).values()))
        engine.update()
        callers.assert_each_callback_came_once()


@pytest.mark.parametrize("options", [{}, {"offline": False, "device": "none"}], ids=["offline", "live"])
def test_a_call_that_races_with_close_is_refused_or_gets_its_callback(banks, options):
    for seed in range(20):
        engine = open_engine(banks, **options)
        callers = Callers(engine)
        with ThreadPoolExecutor(5) as pool:
            calling = pool.map(callers.call, range(3 * seed, 3 * seed + 3), [10**6] * 3)
            time.sleep(0.002 * (seed % 5))
            closing = [pool.submit(engine.close) for _ in range(2)]
            list(calling), [each.result() for each in closing]
        callers.assert_each_callback_came_once()
        assert engine.stats().instances == 0


@pytest.mark.parametrize(
    "call",
    [
        lambda engine: engine.post_event("run", on_end=id),
        lambda engine: engine.load_bank("two", on_loaded=id),
        lambda engine: engine.load_bank("three", on_loaded=id),
        lambda engine: engine.render(256),
        lambda engine: engine.record_output("late.wav"),
    ],
    ids=["post", "load", "unknown load", "render", "record"],
)
def test_a_call_is_refused_if_the_engine_closes_just_after_it_has_looked(banks, call, tmp_path, monkeypatch):
    def close_on_the_way(frame, event, argument):
        if event == "call" and frame.f_code.co_qualname in (
            "Instance.__init__",
            "Loader.start",
            "Director.render",
            "Monitor.record",
        ):
            sys.setprofile(None)
            closer.start()
            closer.join()

    monkeypatch.chdir(tmp_path)
    engine = open_engine(banks, on_error=id)
    closer = threading.Thread(target=engine.close)
    sys.setprofile(close_on_the_way)
    try:
        with pytest.raises(akpy.AkError, match="closed"):
            call(engine)
    finally:
        sys.setprofile(None)


def test_a_fault_is_passed_on_once_though_another_thread_takes_it_first(banks):
    def update_meanwhile(frame, event, argument):
        if event == "c_call" and argument.__name__ == "popleft" and argument.__self__ is engine._core.faults:
            sys.setprofile(None)
            other.start()
            other.join()

    errors = []
    with open_engine(banks, on_error=errors.append) as engine:
        other = threading.Thread(target=engine.update)
        engine.post_event("line")
        sys.setprofile(update_meanwhile)
        try:
            engine.update()
        finally:
            sys.setprofile(None)
    assert other.ident and ["was given no audio" in str(error) for error in errors] == [True]


def test_a_dropped_engine_that_is_freed_in_the_middle_of_a_turn_closes_without_a_fault(banks, monkeypatch):
    def drop_and_plan(*arguments):
        held.clear()
        plan(*arguments)

    plan, held = RunTrack._add_step, [open_engine(banks, offline=False, device="none")]
    held[0].post_event("endless")
    held[0].update()
    core = held[0]._core
    director = core.runner._thread
    monkeypatch.setattr(RunTrack, "_add_step", drop_and_plan)
    director.join(5)
    wait_until(lambda: not core.director.stage.instances, "the engine to close", 5)
