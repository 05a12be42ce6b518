import gc
import random

import numpy as np
import pytest

from benchmarks.endurance.game import Game
from benchmarks.endurance.project import SIGNALS, project_text
from benchmarks.remains import remains
from tests.engine.stress import lag_behind, render_without_director
from tests.rig import hear


def assert_nothing_is_left(game):
    game.wind_down()
    assert sorted(end.playing_id for end in game.ends) == [post.id for post in game.posts]
    assert {name: count for name, count in remains(game.engine).items() if count} == {}
    assert game.engine.stats().contained == 0


@pytest.fixture
def _no_cycle_collector():
    gc.disable()
    yield
    gc.enable()


@pytest.mark.usefixtures("_no_cycle_collector")
@pytest.mark.parametrize(
    ("seed", "operations", "block_size"), [(1, 10_000, 256), (9, 2000, 64), (2, 2000, 1024)]
)
def test_random_play_leaks_nothing(make_engine, seed, operations, block_size):
    # The longest run loads banks too often to decode them each time.
    text = project_text(seed, "stream = true" if operations > 2000 else None)
    engine = make_engine(text, **SIGNALS, channels=2, max_voices=12, block_size=block_size)
    peaks = []
    game = Game(engine, seed, lambda frames: peaks.append(np.abs(engine.render(frames)).max(initial=0)))
    game.run(operations)
    assert_nothing_is_left(game)
    assert 0.1 < np.max(peaks) < 50

    for bank in ("b0", "b1", "main"):
        engine.load_bank(bank)
    engine.post_event("plain")
    assert hear(engine, 4800).any()


@pytest.mark.parametrize("seed", [3, 4, 5])
def test_random_play_leaks_nothing_when_the_mixer_runs_ahead_of_the_director(make_engine, seed):
    engine = make_engine(project_text(seed), **SIGNALS, channels=2, max_voices=12)
    lag_behind(engine, random.Random(seed))
    game = Game(engine, seed, lambda frames: render_without_director(engine, frames))
    game.run(1200)
    assert_nothing_is_left(game)


def record(make_engine, seed, piece):
    engine = make_engine(project_text(6, "codec = flac"), **SIGNALS, channels=2, seed=seed)
    pieces = []

    def advance(frames):
        pieces.extend(engine.render(min(piece, frames - done)) for done in range(0, frames, piece))

    game = Game(engine, 6, advance)
    game.run(700)
    return np.concatenate(pieces), game.ends, game.others


def test_the_same_seed_and_calls_give_the_same_samples_however_render_is_split(make_engine):
    whole, ends, others = record(make_engine, 1, 10**6)
    assert whole.any()
    for piece in (37, 256):
        split, *callbacks = record(make_engine, 1, piece)
        assert np.array_equal(split, whole)
        assert callbacks == [ends, others]
    assert not np.array_equal(record(make_engine, 2, 10**6)[0], whole)


def test_random_play_sounds_the_same_streamed_as_from_memory(make_engine):
    results = []
    for storage in ("stream = true", "stream = false"):
        text = project_text(7, storage)
        engine, pieces = make_engine(text, **SIGNALS, channels=2, max_voices=12), []
        game = Game(engine, 7, lambda frames, engine=engine, keep=pieces.append: keep(engine.render(frames)))
        game.run(800)
        results.append((np.concatenate(pieces), game.ends, game.others))
    (streamed, *callbacks), (resident, *resident_callbacks) = results
    assert resident.any()
    assert np.abs(streamed - resident).max() < 1e-5
    assert callbacks == resident_callbacks


def test_random_play_among_napping_voices_leaks_nothing(make_engine):
    engine = make_engine(project_text(8, "stream = true"), **SIGNALS, channels=2, max_voices=12)
    game = Game(engine, 8, engine.render)
    for _ in range(3):
        for _ in range(1300 - engine.stats().virtual_voices):
            engine.post_event("unheard")
        game.run(150)
    assert_nothing_is_left(game)
