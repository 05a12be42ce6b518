"""Follows docs/tutorial.md from an empty folder."""

from collections import defaultdict
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

import akpy
from tests.system.test_docs import blocks_of, empty_folder, run_commands, run_python, text_of  # noqa: F401

FIRST_STEPS, GAME = text_of("docs/tutorial.md").split("## A pygame game")

pytestmark = pytest.mark.usefixtures("empty_folder")


def author(capsys, text):
    for kind, code in blocks_of(text):
        if kind == "sh":
            run_commands(capsys, code)
        elif kind == "ak":
            with Path("sounds/sounds.ak").open("a") as source:
                source.write(code)


def test_the_first_steps_work(capsys):
    author(capsys, FIRST_STEPS)
    run_python(FIRST_STEPS)
    assert capsys.readouterr().out == "the coin has rung out\n"


def test_the_game_passes_the_fountain_changes_its_music_and_pauses(capsys, monkeypatch):
    run_commands(capsys, "akpy new sounds")
    author(capsys, GAME)
    names, frames = {}, []

    def tick(rate):
        frames.append(names["engine"].render(48_000 // rate))
        if len(frames) in (270, 330):
            pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_ESCAPE))
        if len(frames) == 360:
            pygame.event.post(pygame.event.Event(pygame.QUIT))

    def held():
        return defaultdict(bool, {pygame.K_RIGHT: len(frames) < 220, pygame.K_DOWN: True})

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(akpy, "Engine", partial(akpy.Engine, offline=True, seed=1))
    monkeypatch.setattr(pygame.time, "Clock", lambda: SimpleNamespace(tick=tick))
    monkeypatch.setattr(pygame.key, "get_pressed", held)
    try:
        exec(dict(blocks_of(GAME))["python"], names)
    finally:
        pygame.quit()

    (left_before, right_before), (left_after, right_after) = (
        np.concatenate(part).std(axis=0) for part in (frames[65:75], frames[250:270])
    )
    assert right_before > 1.5 * left_before
    assert left_after > 1.5 * right_after
    segments = [beat.segment for beat in names["beats"]]
    assert set(segments[:8]) == {segments[0]} != {segments[8]}
    assert np.any(frames[270:275])
    assert not np.any(frames[310:330])
    assert np.any(frames[331])
