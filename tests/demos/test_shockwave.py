"""The shockwave's scene, rendered once, and what a player can do that its script does not."""

import json
import shutil
from contextlib import closing
from itertools import islice

import numpy as np
import pytest
import soundfile
from scipy.signal import butter, correlate, resample_poly, sosfilt

import akpy
from demos import shockwave
from demos.body import Controls
from demos.running import perform
from demos.shockwave.game import Game
from demos.shockwave.level import DOOR, WAY_OUT
from demos.shockwave.script import scene
from tests.demos.playing import fields, offline_game, place, run
from tests.rig import RATE, decibels
from tests.shared import ROOT


@pytest.fixture(scope="session")
def banks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("banks")
    assert akpy.build(ROOT / "authoring" / "shockwave", folder).warnings == ()
    return folder


class Show:
    def __init__(self, banks, folder):
        self.plot = folder / "s.png"
        run(banks, shockwave, out=folder / "s.wav", trace=folder / "s.json", plot=self.plot)
        self.samples = soundfile.read(folder / "s.wav")[0]
        self.mono = self.samples.mean(axis=1)
        self.trace = json.loads((folder / "s.json").read_text(encoding="utf-8"))

    def entries(self, kind, **wanted):
        return [row for row in self.trace if row["kind"] == kind and wanted.items() <= row.items()]

    def times(self, kind, **wanted):
        return [row["time"] for row in self.entries(kind, **wanted)]

    def part(self, start, end):
        return self.mono[round(start * RATE) : round(end * RATE)]


@pytest.fixture(scope="session")
def show(banks, tmp_path_factory):
    pytest.importorskip("matplotlib")
    return Show(banks, tmp_path_factory.mktemp("shockwave"))


def hold(game, output, seconds, *controls):
    perform(game, [Controls(*controls)] * round(60 * seconds), output)


def test_the_blasts_are_six_seconds_apart_also_through_the_death(show):
    assert show.times("blast") == show.times("cue", name="blast") == [6, 12, 18, 24, 30, 36]
    assert show.times("blast", boy="exposed") == [18]
    assert show.times("death") == [pytest.approx(18, abs=0.05)]
    assert show.times("scene", step="load")[1] < 24 < show.times("scene", step="spawn")[1]


def test_each_blast_sounds_on_its_cue(show):
    """The limiter looks 5 ms ahead, and the blast takes 2 ms to rise."""
    for time in show.times("blast"):
        level = np.abs(show.part(time - 0.015, time + 0.1))
        onset = np.argmax(level > 0.45 * level.max()) / RATE - 0.015
        assert 0.005 <= onset < 0.012, time


def test_the_music_swells_into_a_blast(show):
    """This band lies above the drone and below the breath."""
    band = sosfilt(butter(4, (270, 600), "bandpass", fs=RATE, output="sos"), show.part(0, 6))
    levels = band[3 * RATE :].reshape(3, -1).std(axis=1)
    assert min(np.diff(decibels(levels))) > 4


def test_he_holds_his_breath_through_a_blast_in_cover_and_then_gasps(show):
    breaths = show.entries("breath")
    for time in show.times("blast", boy="sheltered"):
        before = [breath for breath in breaths if breath["time"] < time][-1]
        after = breaths[breaths.index(before) + 1]
        assert before["direction"] == "inhale" and before["time"] + before["duration"] < time
        assert (after["direction"], after["action"]) == ("exhale", "land")
        assert after["time"] == pytest.approx(time + 0.4, abs=0.06)


def test_safety_moves_the_score_on_at_the_next_bar(show):
    assert 36 < show.times("safety")[0] < 39
    sections = [(row["name"], row["time"]) for row in show.entries("section")]
    assert sections == [("approach", 0), ("waves", 6), ("door", 39), ("shelter", 42)]
    assert show.times("bar") == list(range(0, 52, 3))


def test_the_score_turns_from_minor_to_major(show):
    def major_over_minor(start):
        spectrum = np.abs(np.fft.rfft(show.part(start, start + 1) * np.hanning(RATE)))
        return decibels(spectrum[366:375].max() / spectrum[345:354].max())

    assert major_over_minor(8) < -10 and major_over_minor(44) > 10


def test_the_knell_falls_on_the_beat_after_his_death(show):
    toll, rate = soundfile.read(ROOT / "authoring/shockwave/audio/toll.flac")
    slope = np.diff(resample_poly(toll[:rate], RATE, rate))
    likeness = correlate(np.diff(show.part(18.4, 20.4)), slope, "valid")
    assert 18.4 + np.argmax(likeness) / RATE == pytest.approx(18.75 + 0.005, abs=0.0002)


def test_nothing_clips_clicks_or_drops_out(show):
    assert 0.5 < np.abs(show.samples).max() < 0.9
    # No recording reaches above 16 kHz, and a click would.
    top = sosfilt(butter(10, 19_000, "highpass", fs=RATE, output="sos"), show.samples, axis=0)
    assert np.abs(top).max() < 0.001
    assert show.part(0.5, 51.5).reshape(-1, 2400).std(axis=1).min() > 0.003
    assert np.abs(show.samples[-100:]).max() < 1e-4


def test_the_same_seed_gives_the_same_samples(show, banks):
    with offline_game(banks, Game) as (game, output):
        perform(game, islice(scene(game), 60 * 26), output)
    assert np.abs(output.samples() - show.samples[: 26 * RATE]).max() < 2**-22


def test_the_plot_marks_the_blasts(show):
    from matplotlib.image import imread

    amber = np.abs(imread(show.plot)[:, :1100, :3] * 255 - (0xF0, 0xC3, 0x6A)).max(axis=2) < 1
    assert np.count_nonzero(np.diff(amber.any(axis=0).astype(int)) == 1) in (6, 7)


def test_the_game_follows_the_tempo_of_the_score(tmp_path):
    shutil.copytree(ROOT / "authoring" / "shockwave", tmp_path / "project")
    shutil.copytree(ROOT / "authoring" / "boy" / "audio", tmp_path / "boy" / "audio")
    score = tmp_path / "project" / "score.ak"
    score.write_text(score.read_text(encoding="utf-8").replace("80 bpm", "192 bpm"), encoding="utf-8")
    akpy.build(tmp_path / "project", tmp_path / "banks")
    with offline_game(tmp_path / "banks", Game) as (game, output):
        hold(game, output, 5.2, 1, "walk")
    assert fields(game, "blast", "time") == [2.5, 5]
    assert fields(game, "death", "time") == [pytest.approx(2.5, abs=0.05)]


def test_safety_late_in_the_swell_turns_the_blast_into_the_door_and_the_way_out_starts_again(banks):
    with offline_game(banks, Game) as (game, output):
        hold(game, output, 11.5)
        place(game, DOOR + 1)
        hold(game, output, 2, -1, "run")
        assert game.is_door_shut and game.boy.x > DOOR
        place(game, WAY_OUT + 0.1)
        hold(game, output, 8)
    assert fields(game, "blast", "time") == [6]
    assert fields(game, "section", "name") == ["approach", "waves", "door", "shelter", "approach"]
    assert fields(game, "section", "time")[2] == 12
    assert (game.boy.x, game.is_safe, game.is_door_shut) == (0, False, False)


def test_the_window_lights_up_with_the_swell_and_the_keys_steer_him(banks, dummy_video):
    pygame = pytest.importorskip("pygame")
    from demos.shockwave.window import open_window

    with closing(open_window()) as window, offline_game(banks, Game) as (game, output):
        moves, brightness = window.steer(game), []
        for seconds in (2.5, 3.3, 0.25, 2.0):
            hold(game, output, seconds)
            perform(game, islice(moves, 2), output)
            brightness.append(pygame.transform.average_color(window.screen, (500, 100, 400, 300))[0])
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_RIGHT))
        perform(game, islice(moves, 10), output)
    calm, swell, blast, after = brightness
    assert min(swell, blast) > 1.2 * max(calm, after)
    assert game.boy.x > 0
