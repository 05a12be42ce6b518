"""What a player can do that the script does not."""

import random

import pytest

from demos.body import Controls
from demos.boy.level import GAP, floor_at
from demos.running import perform
from tests.demos.playing import fields, offline_game, place


@pytest.fixture
def game(banks):
    with offline_game(banks) as (game, output):
        game.hold = lambda seconds, *controls: perform(
            game, [Controls(*controls)] * round(60 * seconds), output
        )
        yield game


def test_the_gap_kills_him_and_he_returns_at_the_fence(game):
    place(game, GAP.start - 0.5)
    game.hold(1.5, 1, "walk")
    assert not game.character.is_alive
    game.hold(4.5)
    assert game.character.is_alive and game.boy.x == 0


def test_he_can_sneak_past_the_guard_and_out(game):
    place(game, 88.0)
    game.hold(14, 1, "sneak")
    assert fields(game, "guard", "state") == []
    assert fields(game, "scene", "step")[2:] == ["prepare_spawn", "load", "spawn"]
    assert game.boy.x < 1


def test_the_guard_hears_him_walk_and_he_returns_at_the_pond(game):
    place(game, 81.5)
    game.hold(0.5, 1, "walk")
    game.hold(7)
    assert fields(game, "scene", "step")[2:] == ["death", "prepare_spawn", "load", "spawn"]
    assert (game.boy.x, game.guard.state) == (69, "inside")


def test_the_crate_moves_both_ways_but_only_so_far(game):
    place(game, 75.5)
    game.hold(7, -1, "run")
    assert game.crate.x == pytest.approx(71, abs=0.02)
    assert game.character.voice.engagement == "passive"


def test_random_keys_and_uneven_frames_never_put_him_under_the_ground(banks):
    chance = random.Random(1)
    with offline_game(banks) as (game, output):
        for start in (-1.0, 56.0, 59.0, 67.0, 73.0, 76.5):
            place(game, start)
            for _ in range(20):
                gait = chance.choice(["sneak", "walk", "jog", "run", "sprint"])
                controls = Controls(chance.randint(-1, 1), gait, chance.random() < 0.3, chance.random() < 0.2)
                for _ in range(8):
                    game.update(controls, chance.uniform(0, 0.1))
                    output.end_frame()
                    assert game.boy.y >= floor_at(game.boy.x) - 0.25


def test_leaving_during_a_load_frees_the_engine(banks):
    with offline_game(banks) as (game, output):
        place(game, GAP.start + 0.5)
        while not game.is_loading:
            game.update(Controls(), output.end_frame())
        game.close()
        output.fade_out(0.5)
        assert output.engine.stats().real_voices == 0
