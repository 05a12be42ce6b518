"""The scripted scene, on its trace and its samples."""

import io
import json
from contextlib import redirect_stdout
from itertools import groupby, pairwise

import numpy as np
import pytest
import soundfile

import akpy
from demos import output as demo_output
from demos.boy import game as boy_game
from demos.boy.script import scene
from demos.running import perform
from tests.demos.playing import fields, offline_game, run
from tests.rig import RATE, decibels, rms

STAGES = [
    *("idle", "sneak", "walk", "run", "brake", "jump", "drop", "wade", "dry off", "push"),
    *("guard", "hide", "relief", "caught", "death", "reload", "respawn"),
]


class Performance:
    def __init__(self, banks, folder, **options):
        self.folder = folder
        with redirect_stdout(io.StringIO()) as terminal:
            run(banks, out=folder / "boy.wav", trace=folder / "boy.json", **options)
        self.terminal = terminal.getvalue()
        self.samples = soundfile.read(folder / "boy.wav")[0]
        self.trace = json.loads((folder / "boy.json").read_text(encoding="utf-8"))

    def span(self, stage):
        starts = [entry["time"] for entry in self.all("stage")] + [len(self.samples) / RATE]
        return starts[STAGES.index(stage)], starts[STAGES.index(stage) + 1]

    def all(self, kind, stage=None):
        start, end = self.span(stage) if stage else (0, np.inf)
        return [entry for entry in self.trace if entry["kind"] == kind and start <= entry["time"] < end]

    def between(self, start, end):
        return self.samples[round(start * RATE) : round(end * RATE)]


@pytest.fixture(scope="module")
def show(banks, tmp_path_factory):
    return Performance(banks, tmp_path_factory.mktemp("show"))


def test_the_stages_come_in_order_and_take_about_a_minute(show):
    assert [stage["name"] for stage in show.all("stage")] == STAGES
    assert 55 < len(show.samples) / RATE < 70
    for stage in ("sneak", "walk", "run"):
        assert {step["gait"] for step in show.all("footstep", stage)} == {stage}
    assert [entry["sound"] for entry in show.all("foley", "brake")] == ["brake"]
    assert show.all("breath", "push")[-1]["action"] == "engaged_active"
    assert show.all("direction", "hide")[0]["name"] == "guard.hiding"


def test_the_trace_is_in_order_and_has_each_kind_with_its_fields(show):
    assert [entry["time"] for entry in show.trace] == sorted(entry["time"] for entry in show.trace)
    assert {entry["kind"]: " ".join(list(entry)[2:]) for entry in show.trace} == {
        "footstep": "foot gait sound wetness",
        "foley": "key sound wetness",
        "breath": "direction frame duration action emotion intensity",
        "jump": "animation",
        "land": "impact",
        "direction": "source name",
        "scene": "step savepoint",
        "guard": "state",
        "stage": "name",
    }
    assert all(breath["time"] == breath["frame"] / RATE for breath in show.all("breath"))


def test_the_breath_locks_to_the_right_foot_in_the_run(show):
    breaths = np.array([breath["time"] for breath in show.all("breath")])
    rights = [step["time"] for step in show.all("footstep", "run") if step["foot"] == "right"]
    distances = [np.abs(breaths - right).min() for right in rights]
    assert len(rights) > 15 and distances[0] > 0.05
    assert max(distances[-10:]) < 0.025


def test_he_holds_his_breath_in_the_air_and_lands_soft_and_then_hard(show):
    levels = []
    for stage, sound in (("jump", "land_soft"), ("drop", "land_hard")):
        (jump,), (land,) = show.all("jump", stage), show.all("land", stage)
        breaths = show.all("breath", stage)
        assert "exhale" not in [b["direction"] for b in breaths if jump["time"] < b["time"] < land["time"]]
        assert next(b["action"] for b in breaths if b["time"] >= land["time"]) == "land"
        assert sound in [entry["sound"] for entry in show.all("foley", stage)]
        levels.append(decibels(rms(show.between(land["time"], land["time"] + 0.3))))
    assert levels[1] > levels[0] + 3


def test_he_is_soaked_in_the_pond_and_dries_on_the_concrete(show):
    (pond, bank), dry_in = show.span("wade"), 8.0
    steps = show.all("footstep")
    assert {step["wetness"] for step in steps if step["time"] < pond} == {0}
    drying = [step for step in steps if step["time"] > bank]
    for step in drying:
        assert step["wetness"] == pytest.approx(max(1 - (step["time"] - bank) / dry_in, 0), abs=0.02)
    assert drying[0]["wetness"] > 0.9 and drying[-1]["wetness"] == 0


def test_the_guard_takes_him_through_three_emotions(show):
    breaths = [breath for stage in ("guard", "hide", "relief") for breath in show.all("breath", stage)]
    emotions = [emotion for emotion, _ in groupby(breath["emotion"] for breath in breaths)]
    assert emotions == ["frantic", "afraid", "relieved"]


def test_the_wind_blows_on_through_the_load(show):
    start, end = show.span("reload")
    assert end - start == pytest.approx(2, abs=0.05)
    assert show.all("breath", "reload") == []
    windows = show.between(start, start + 2).reshape(-1, 2 * 240)
    assert decibels(min(rms(window) for window in windows)) > -70


def test_the_scene_changes_on_one_sample(banks, show, tmp_path, monkeypatch):
    steps = show.all("scene")
    assert [step["step"] for step in steps] == ["load", "spawn", "death", "prepare_spawn", "load", "spawn"]
    frame = round(steps[-1]["time"] * RATE)
    assert show.all("breath", "respawn")[0]["frame"] == frame

    monkeypatch.setattr(boy_game, "LOAD_SECONDS", 2.5)
    still_loading = Performance(banks, tmp_path).samples[: len(show.samples)]
    first_difference = (still_loading != show.samples).any(axis=1).argmax()
    # The limiter looks 5 ms ahead. The new sounds rise from zero, and the file has 24 bits.
    assert 0 <= first_difference - frame - 240 < 16


def test_the_scene_change_unloads_and_loads_the_scenes_bank(banks, monkeypatch):
    calls = []
    for method in ("load_bank", "unload_bank"):

        def spy(engine, bank, method=method, real=getattr(akpy.Engine, method)):  # noqa: B008
            calls.append(f"{method} {bank}")
            real(engine, bank)

        monkeypatch.setattr(akpy.Engine, method, spy)
    monkeypatch.setattr(demo_output, "FRAME_RATE", 20)
    with offline_game(banks) as (game, output):
        perform(game, scene(game), output)
    assert calls == ["load_bank boy", "load_bank yard", "unload_bank yard", "load_bank yard"]
    assert fields(game, "stage", "name") == STAGES


def test_the_sound_has_headroom_no_gap_and_a_silent_end(show):
    assert 0.2 < np.abs(show.samples).max() < 0.8
    sounding = np.flatnonzero(show.samples.any(axis=1))
    assert np.diff(sounding[sounding < len(show.samples) - RATE // 4]).max() < 16
    assert not show.samples[-RATE // 20 :].any()
    assert sorted(path.name for path in show.folder.iterdir()) == ["boy.json", "boy.wav"]


def test_a_pipe_gets_a_plain_line_for_each_breath(show):
    lines = [line.split() for line in show.terminal.splitlines() if "hale " in line]
    assert [line[2:4] for line in lines] == [[b["direction"], b["emotion"]] for b in show.all("breath")]
    assert all(float(a[0]) <= float(b[0]) for a, b in pairwise(lines))
    assert "rhythmic, phase error" in show.terminal


def test_without_a_device_the_same_sound_goes_into_a_file(
    banks, show, no_device, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    run(banks)
    assert "Writing boy.wav instead" in capsys.readouterr().err
    assert (tmp_path / "boy.wav").read_bytes() == (show.folder / "boy.wav").read_bytes()


def test_the_plot_shows_every_stage_and_emotion_and_needs_no_device(banks, tmp_path, monkeypatch):
    figure = pytest.importorskip("matplotlib.figure")
    from matplotlib.colors import to_rgb
    from matplotlib.image import imread

    from demos.journal import EMOTIONS

    labels, save = [], figure.Figure.savefig

    def spy(self, *arguments, **options):
        labels.extend(text.get_text() for text in self.axes[0].texts)
        save(self, *arguments, **options)

    monkeypatch.setattr(figure.Figure, "savefig", spy)
    monkeypatch.chdir(tmp_path)
    run(banks, plot=tmp_path / "boy.png")
    assert labels == STAGES
    assert [path.name for path in tmp_path.iterdir()] == ["boy.png"]
    below_the_legend = imread("boy.png")[100:, :, :3]
    for colour in EMOTIONS.values():
        assert (np.abs(below_the_legend - to_rgb(colour)).max(axis=2) < 0.004).sum() > 500
