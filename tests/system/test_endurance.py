"""A short share of the endurance run, and proof that its checks and those of the live run can fail."""

import sys
import threading

import numpy as np
import pytest

import akpy
from akpy.engine.instances import Instance
from benchmarks.endurance import endure
from benchmarks.live import game, tone
from tests.rig import RATE

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@on_linux
def test_a_short_run_over_every_feature_leaves_nothing_behind():
    figures = list(endure(30, seed=1, rounds=1, warm_up=1, editions=2))
    assert [str(figure) for figure in figures if figure.value > figure.at_most] == []
    heard = [not figure.is_missed for figure in figures if figure.at_least == 1]
    assert sum(heard) > 0.8 * len(heard)


@on_linux
def test_the_run_finds_what_is_planted(monkeypatch, tmp_path):
    def finish_and_leak(instance, stage, frame):
        instance.on_end = None if instance.id == 1 else instance.on_end
        kept.append((instance, np.ones(300_000), [[] for _ in range(900)]))
        finish(instance, stage, frame)

    def render_a_nan(engine, frames):
        if not thread.ident:
            thread.start()
            files.append((tmp_path / "open").open("w"))
        return render(engine, frames) * (np.nan if frames == RATE // 4 else 1)

    finish, render, kept, files, is_over = Instance.finish, akpy.Engine.render, [], [], threading.Event()
    thread = threading.Thread(target=is_over.wait, daemon=True)
    monkeypatch.setattr("benchmarks.endurance._LINGERING_SECONDS", 0)
    monkeypatch.setattr(Instance, "finish", finish_and_leak)
    monkeypatch.setattr(akpy.Engine, "render", render_a_nan)
    figures = list(endure(3, seed=1, rounds=2, warm_up=1, editions=1))
    is_over.set()
    files[0].close()
    assert {figure.name for figure in figures if figure.value > figure.at_most} == {
        "growth from there: memory",
        "growth from there: Python objects",
        "samples that are not finite",
        "posts whose end came other than once",
        "left: handles",
        "left: threads",
        "left: open files",
    }


@pytest.fixture(scope="module")
def live_mix(tmp_path_factory):
    banks = game.build(tmp_path_factory.mktemp("live"))
    with akpy.Engine(banks, offline=True, max_voices=2 * game.VOICES) as engine:
        playing = game.Game(engine)
        return np.concatenate([playing.update() or engine.render(800) for _ in range(90)])[4800:]


def test_the_live_games_mix_is_one_sine(live_mix):
    assert np.abs(live_mix).max() > 0.1
    assert tone.glitches(live_mix) == []


@pytest.mark.parametrize("at", range(RATE - 60, RATE + 60, 17))
def test_any_fault_in_it_is_found(live_mix, at):
    before, after = live_mix[:at], live_mix[at:]
    faults = {
        "gap": (before, np.zeros((256, 2)), after),
        "loss": (before, after[256:]),
        "repeat": (before, before[-256:], after),
        "click of one voice": (before, after[:1] + 0.002, after[1:]),
        "NaN": (before, after[:1] * np.nan, after[1:]),
    }
    for name, parts in faults.items():
        assert tone.glitches(np.concatenate(parts)) == [pytest.approx(at / RATE, abs=1e-3)], name
