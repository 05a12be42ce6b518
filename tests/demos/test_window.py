import json
from contextlib import closing
from itertools import islice

import numpy as np
import pytest

import akpy
from demos.body import SPEEDS, Controls
from demos.running import perform
from tests.demos.playing import fields, offline_game, place, run

pygame = pytest.importorskip("pygame")

from demos.boy.window import open_window  # noqa: E402
from demos.window.poses import Lungs, pose_of  # noqa: E402


def press(*keys, kind=pygame.KEYDOWN):
    for key in keys:
        pygame.event.post(pygame.Event(kind, key=key))


def count(window, colour):
    return pygame.mask.from_threshold(window.screen, colour, (1, 1, 1)).count()


def test_the_keys_steer_him_and_the_picture_follows(banks, dummy_video):
    with closing(open_window()) as window, offline_game(banks) as (game, output):
        moves = window.steer(game)

        def play(frames):
            for controls in islice(moves, frames):
                game.update(controls, 1 / 15)
                output.end_frame()

        press(pygame.K_2, pygame.K_RIGHT)
        play(16)
        press(pygame.K_5)
        play(10)
        press(pygame.K_RIGHT, kind=pygame.KEYUP)
        press(pygame.K_SPACE)
        play(16)
        gaits = fields(game, "footstep", "gait")
        assert (gaits[0], gaits[-1]) == ("walk", "sprint") and game.boy.x > 3
        assert fields(game, "jump", "animation") == ["jump_up"]
        red, green, _ = pygame.surfarray.array3d(window.screen)[:, :440].astype(int).transpose(2, 0, 1)
        assert 200 < (red > 2 * green).sum() < 1500

        with_overlay = count(window, "#f0c36a")
        press(pygame.K_TAB)
        play(2)
        assert count(window, "#f0c36a") < with_overlay / 3

        press(pygame.K_TAB)
        place(game, 82.0)
        press(pygame.K_LEFT)
        play(80)
        assert game.is_loading and "searching" in fields(game, "guard", "state")
        assert count(window, "black") > 0.9 * window.screen.width * window.screen.height
        press(pygame.K_ESCAPE)
        assert list(moves) == []


def test_it_plays_without_an_audio_device(banks, dummy_video, no_device, tmp_path, monkeypatch, capsys):
    events = iter(
        [[pygame.Event(pygame.KEYDOWN, key=pygame.K_RIGHT)], *[[]] * 30, [pygame.Event(pygame.QUIT)]]
    )
    monkeypatch.setattr(pygame.event, "get", lambda: next(events))
    monkeypatch.chdir(tmp_path)
    run(banks, play=True, trace=tmp_path / "boy.json")
    assert "without sound" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["boy.json"]
    assert {"footstep", "breath"} <= {row["kind"] for row in json.loads((tmp_path / "boy.json").read_text())}


def test_with_no_display_it_says_so(banks, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "none-such")
    with pytest.raises(akpy.AkError, match="cannot open a window"):
        run(banks, play=True)

    monkeypatch.delenv("SDL_VIDEODRIVER")
    monkeypatch.setattr(pygame.display, "init", lambda: None)
    monkeypatch.setattr(pygame.display, "get_driver", lambda: "offscreen")
    with pytest.raises(akpy.AkError, match="there is no display"):
        run(banks, play=True)


@pytest.mark.parametrize("gait", SPEEDS)
def test_a_foot_comes_down_on_its_footstep_and_does_not_slide(banks, gait):
    with offline_game(banks) as (game, _):
        animation, steps, places = game.character.animation, [], []
        animation.listeners.append(lambda event: event.foot and steps.append((len(places), event.foot)))
        animation.play(gait)
        for tick in range(240):
            animation.update(1 / 120)
            pose = pose_of(gait, animation.phase + 1e-9)
            places.append({"right": pose.right_foot, "left": pose.left_foot, "x": SPEEDS[gait] * tick / 120})
    assert len(steps) >= 3
    for tick, foot in steps[1:3]:
        before, down, later = (
            places[index][foot] + places[index]["x"] for index in (tick - 2, tick, tick + 12)
        )
        assert before.imag > 0 == down.imag == later.imag
        assert later.real == pytest.approx(down.real, abs=0.01)


def test_the_chest_swells_through_an_inhale_and_sinks_through_an_exhale(banks):
    lungs, fullness = Lungs(), []
    with offline_game(banks) as (game, output):

        def stand():
            for _ in range(360):
                yield Controls()
                lungs.update(game.character.voice, 1 / 60)
                fullness.append(lungs.fullness)

        perform(game, stand(), output)
    starts = np.round(60 * np.array(fields(game, "breath", "time"))).astype(int)
    changes = np.diff(np.array(fullness)[starts])
    assert len(changes) >= 3 and min(changes[::2]) > 0.4 and max(changes[1::2]) < -0.4
