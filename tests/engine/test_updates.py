"""When commands take effect, and what happens if the director fails."""

import gc
import warnings

import numpy as np
import pytest

from akpy.engine.containers import RunTrack
from akpy.engine.paths import LoadedBank
from akpy.engine.tracks import Item
from tests.engine.stress import render_without_director
from tests.rig import RATE, hear, plateaus, play, runs, steps

TEXT = """
sound a "a.wav"
sound b "b.wav" { loop = forever }
sound c "c.wav"
sequence run { a, c, continuous = true, loop = forever }
event a { play a }
event b { play b }
event run { play run }
event three { play a, play a, play c }
"""


@pytest.fixture
def engine(make_engine):
    return make_engine(TEXT, **steps(100))


def test_commands_wait_for_update_and_then_for_the_first_block_not_yet_mixed(engine):
    engine.post_event("a")
    assert not engine.render(300).any()
    assert engine.frame == 512
    assert runs(play(engine, 312, "b")) == [(0, 212), (0.3, 100)]


@pytest.mark.parametrize("frames", [0, 1, 257])
def test_render_gives_any_count_of_frames(make_engine, frames):
    samples = make_engine(TEXT, **steps(100), channels=2).render(np.int64(frames))
    assert (samples.shape, samples.dtype) == ((frames, 2), np.float32)


@pytest.mark.parametrize("is_enabled", [True, False])
def test_a_large_batch_holds_the_collector_off_and_leaves_it_as_it_was(engine, monkeypatch, is_enabled):
    seen, path_to = set(), LoadedBank.path_to
    monkeypatch.setattr(LoadedBank, "path_to", lambda *given: seen.add(gc.isenabled()) or path_to(*given))
    for _ in range(200):
        engine.post_event("a")
    try:
        gc.enable() if is_enabled else gc.disable()
        engine.update()
        assert (seen, gc.isenabled()) == ({False}, is_enabled)
    finally:
        gc.enable()


def test_a_pause_of_updates_commits_then_holds_and_nests(engine):
    ends = []
    engine.post_event("a", on_end=ends.append)
    engine.post_event("b")
    engine.pause_updates()
    engine.pause_updates()
    engine.stop_all()
    assert plateaus(hear(engine, 256)) == [0.3, 0.2]
    assert len(ends) == 1
    engine.resume_updates()
    assert hear(engine, 256) == pytest.approx(0.2)
    engine.resume_updates()
    assert not engine.render(512)[256:].any()
    engine.resume_updates()
    assert play(engine, 100, "a") == pytest.approx(0.1)


def test_containers_play_on_while_updates_are_paused_and_there_is_no_warning(engine):
    engine.post_event("run")
    engine.pause_updates()
    engine.post_event("a")
    with warnings.catch_warnings(action="error"):
        assert hear(engine, 5 * RATE).all()


def test_commands_left_waiting_for_a_second_give_one_warning(engine):
    with warnings.catch_warnings(action="error"):
        engine.render(2 * RATE)
        for _ in range(3):
            engine.post_event("a")
            engine.render(RATE - 512)
            engine.update()
    engine.post_event("a")
    with pytest.warns(RuntimeWarning, match=r"update\(\)") as caught:
        for _ in range(30):
            engine.render(RATE // 10)
    assert [warning.filename for warning in caught] == [__file__]


def test_an_overfull_ring_of_notices_loses_no_start_and_no_end(engine):
    starts, ends = [], []
    posts = [
        engine.post_event("a", at=16 * n, on_start=starts.append, on_end=ends.append) for n in range(6000)
    ]
    engine.update()
    render_without_director(engine, 100_000)
    assert engine._core.director.mixer.state.first_unsent
    hear(engine, 1024)
    assert [start.frame for start in starts] == [16 * n for n in range(6000)]
    assert [(end.playing_id, end.frame) for end in ends] == [
        (post.id, 16 * n + 100) for n, post in enumerate(posts)
    ]


def fail_once(monkeypatch, owner, name, error, when=lambda *_: True):
    original = getattr(owner, name)

    def failing(*arguments):
        if when(*arguments):
            monkeypatch.setattr(owner, name, original)
            raise error
        return original(*arguments)

    monkeypatch.setattr(owner, name, failing)


@pytest.mark.parametrize("fault", ["post", "top_up", "notice"])
def test_a_fault_in_the_director_is_logged_and_costs_no_other_command(engine, monkeypatch, caplog, fault):
    owner, name, when = {
        "post": (LoadedBank, "path_to", lambda _, key: key == "c"),
        "top_up": (RunTrack, "top_up", lambda _: True),
        "notice": (Item, "notice", lambda *_: True),
    }[fault]
    fail_once(monkeypatch, owner, name, MemoryError("no room"), when)
    ends = []
    failing = engine.post_event("run" if fault == "top_up" else "three", on_end=ends.append)
    engine.post_event("b", after=failing)
    assert hear(engine, 1024)[100:] == pytest.approx(0.2)
    assert [end.playing_id for end in ends] == [failing.id]
    assert engine.stats().instances == len(engine._core.director.stage.subjects) == 1
    assert "no room" in caplog.text
    caplog.clear()


def test_ctrl_c_passes_through_update_and_the_other_commands_keep(engine, monkeypatch):
    fail_once(monkeypatch, LoadedBank, "path_to", KeyboardInterrupt(), lambda _, key: key == "c")
    posts = [engine.post_event(event) for event in ("a", "three", "b")]
    with pytest.raises(KeyboardInterrupt):
        engine.update()
    assert plateaus(hear(engine, 256)) == [0.3, 0.2]
    assert [post.done for post in posts] == [True, True, False]
