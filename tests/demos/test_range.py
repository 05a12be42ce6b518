"""The range's scene, rendered once, and single bursts with one bus left sounding."""

import json
import shutil
import sys
import time
from contextlib import closing, contextmanager
from itertools import combinations, islice

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner
from scipy.signal import butter, sosfilt

import akpy
from akpy.cli.demo import demo
from demos import range as the_range
from demos.output import Output
from demos.range import level
from demos.range.game import Controls, Game
from demos.range.journal import RangeLog
from demos.range.script import scene
from demos.running import perform
from tests.authoring.measures import centroid_hz, octaves_db, rms_db
from tests.demos.playing import fields, run
from tests.rig import RATE
from tests.shared import ROOT

PROJECT = ROOT / "authoring" / "range"
BUSES = ("guns", "tails", "reactions", "birds", "wind", "feet")
STAND, FIRE = Controls(), Controls(fire=True)

#: The look-ahead of the master's limiter, in frames.
LATENCY = 240


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("banks")
    assert akpy.build(PROJECT, folder).warnings == ()
    return folder


class Show:
    def __init__(self, banks, folder):
        self.plot = folder / "r.png"
        run(banks, the_range, out=folder / "r.wav", trace=folder / "r.json", plot=self.plot)
        self.samples = soundfile.read(folder / "r.wav")[0]
        self.trace = json.loads((folder / "r.json").read_text(encoding="utf-8"))

    def entries(self, kind, stage=None, **wanted):
        rows, now_in = [], None
        for row in self.trace:
            now_in = row["name"] if row["kind"] == "stage" else now_in
            if row["kind"] == kind and stage in (None, now_in) and wanted.items() <= row.items():
                rows.append(row)
        return rows

    def times(self, kind, stage=None, **wanted):
        return np.array([row["time"] for row in self.entries(kind, stage, **wanted)])

    def part(self, start, seconds):
        return self.samples[round(start * RATE) : round((start + seconds) * RATE)]


@pytest.fixture(scope="module")
def show(banks, tmp_path_factory):
    return Show(banks, tmp_path_factory.mktemp("show"))


@contextmanager
def offline_game(banks, *, solo=BUSES, seed=1, watch=False, **options):
    with Output(banks, out=None, seed=seed, fallback=None, offline=True, watch=watch) as output:
        for bus in set(BUSES) - set(solo):
            output.engine.bus(bus).set_volume(0)
        with closing(Game(output.engine, RangeLog(output.engine), **options)) as game:
            yield game, output


def burst(banks, bus, place=0j, *, frames=2, then=60, **options):
    """Return what one bus makes of a burst, from its first round on."""
    with offline_game(banks, solo=[bus], **options) as (game, output):
        game.player.place = place
        perform(game, [STAND] * 30 + [FIRE] * frames + [STAND] * then, output)
    return output.samples()[round(fields(game, "shot", "time")[0] * RATE) + LATENCY :]


def band_db(samples, low_hz, high_hz):
    return rms_db(sosfilt(butter(4, (low_hz, high_hz), "bandpass", fs=RATE, output="sos"), samples, axis=0))


def onset(samples):
    level = np.abs(samples).max(axis=1)
    return np.argmax(level > 0.02 * level.max()) / RATE


def test_the_scene_goes_through_its_stages_and_draws_them(show):
    assert [row["name"] for row in show.entries("stage")] == [
        *("field", "rifle", "comrade", "birds return", "wall", "yard", "no MADDER", "slow motion", "room")
    ]
    assert 50 < len(show.samples) / RATE < 70
    assert show.plot.read_bytes().startswith(b"\x89PNG")


def test_it_does_not_clip_and_ends_in_silence(show):
    assert 0.5 < np.abs(show.samples).max() < 0.9
    assert not show.samples[-1000:].any()


def test_only_a_shot_is_sudden(show):
    """Nothing else has much above 19 kHz, where a click would show."""
    top = sosfilt(butter(10, 19_000, "highpass", fs=RATE, output="sos"), show.samples, axis=0)
    for shot in show.times("shot", shooter="player"):
        top[round(shot * RATE) : round((shot + 0.1) * RATE)] = 0
    assert np.abs(top).max() < 0.0012


def test_the_same_seed_gives_the_same_samples(banks, show):
    def opening(seed):
        with offline_game(banks, seed=seed) as (game, output):
            perform(game, islice(scene(game), 8 * 60), output)
        return output.samples()

    assert np.abs(opening(1) - show.part(0, 8)).max() < 2**-22
    assert np.abs(opening(2) - show.part(0, 8)).max() > 0.1


def test_the_rate_of_fire_varies_a_little_and_follows_neither_frames_nor_blocks(show):
    frames = np.round(np.diff(show.times("shot", "rifle")[1:]) * RATE)
    rates = 60 * RATE / frames
    assert len(rates) > 10 and rates.min() > 640 * 0.92 and rates.max() < 640 * 1.09
    assert rates.std() > 6
    assert len(set(frames % 32)) > 5


def test_each_round_is_heard_on_the_frame_of_its_entry(show):
    for shot in show.times("shot", "rifle"):
        start = shot + LATENCY / RATE
        before, after = (band_db(show.part(at, 0.003), 9000, 15_000) for at in (start - 0.003, start))
        assert after > before + 15


def test_slow_motion_slows_the_rifle_and_lowers_it(show):
    usual, slow = show.times("shot", "yard")[1:], show.times("shot", "slow motion")
    assert np.diff(slow).mean() == pytest.approx(60 / 640 / 0.3, rel=0.08)
    high, low = (band_db(show.part(shots[0], 0.04), 13_000, 16_000) for shots in (usual, slow))
    assert low < high - 15


def test_the_comrade_is_duller_and_quieter_and_to_the_left(show):
    own, other = (show.part(show.times("shot", shooter=who)[0], 0.07) for who in ("player", "comrade"))
    assert {row["sound"] for row in show.entries("shot", "comrade")} == {"far"}
    assert 4 < rms_db(own) - rms_db(other) < 15
    assert band_db(own, 8000, 15_000) > band_db(other, 8000, 15_000) + 25
    assert rms_db(other[:, 0]) > rms_db(other[:, 1]) + 6


def test_the_place_and_the_rounds_choose_the_tail(show):
    def tails(stage):
        return [f"{row['place']} {row['length']}" for row in show.entries("tail", stage)]

    assert tails("rifle") == ["open short", "open long"]
    assert tails("wall") == ["open short", "wall short", "wall long"]
    assert tails("room") == ["inside short", "inside long"]


def test_the_tails_sound_different(banks):
    field, wall, room, long = (
        burst(banks, "tails", place, frames=frames, then=120).mean(axis=1)[-2 * RATE :]
        for place, frames in ((0j, 2), (level.BY_THE_WALL, 2), (level.INDOORS, 2), (0j, 45))
    )
    assert rms_db(field[RATE:]) > rms_db(wall[RATE:]) + 12
    assert rms_db(long[RATE:]) > rms_db(field[RATE:]) + 4
    assert centroid_hz(wall, RATE) > 1.4 * centroid_hz(field, RATE)
    assert band_db(room, 50, 180) > band_db(wall, 50, 180) + 4


@pytest.fixture
def alone(banks, monkeypatch):
    """Give the reaction of a level that is one small plate."""

    def reaction(material, at):
        plate = level.Area(at.real - 0.2, at.imag - 0.2, at.real + 0.2, at.imag + 0.2)
        monkeypatch.setattr(level, "SOLIDS", [level.Solid(plate, material)])
        return burst(banks, "reactions", then=40)

    return reaction


def test_each_material_has_its_own_sound_and_none_is_an_echo(banks, alone):
    sounds = {material: alone(material, 3j) for material in level.MATERIALS} | {"shot": burst(banks, "guns")}
    spectra = {name: octaves_db(x.mean(axis=1), RATE, 125, 7).clip(-30) for name, x in sounds.items()}
    for one, other in combinations(spectra, 2):
        assert np.abs(spectra[one] - spectra[other]).max() > 8, (one, other)


def test_a_reaction_is_later_and_quieter_with_distance(alone):
    near, far = alone("glass", 2.2j), alone("glass", 8.2j)
    assert onset(near) == pytest.approx(2 * 2 / 343, abs=0.001)
    assert onset(far) == pytest.approx(2 * 8 / 343, abs=0.001)
    assert rms_db(near) - rms_db(far) == pytest.approx(12, abs=0.5)


def test_in_the_yard_the_fence_is_left_the_glass_right_and_the_metal_ahead(banks):
    left, right = burst(banks, "reactions", level.YARD).T
    assert band_db(left, 8500, 11_000) > band_db(right, 8500, 11_000) + 10
    assert band_db(right, 1820, 1920) > band_db(left, 1820, 1920) + 8
    assert band_db(left, 130, 280) == pytest.approx(band_db(right, 130, 280), abs=2)


def test_every_round_in_the_yard_stirs_all_four_materials(show):
    shots = show.times("shot", "yard")
    for material, metres in (("wood", 3), ("fence", 3), ("glass", 3.5), ("metal", 4)):
        delays = show.times("reaction", "yard", material=material) - shots
        assert delays == pytest.approx(2 * metres / 343, abs=0.0015)


def test_nothing_reacts_in_the_field_or_with_madder_off(banks, show):
    assert not burst(banks, "reactions").any()
    assert not burst(banks, "reactions", level.YARD, madder=False).any()
    assert show.entries("reaction", "rifle") == show.entries("reaction", "no MADDER") == []
    on, off = (show.part(show.times("shot", stage)[-1] + 0.15, 0.3) for stage in ("yard", "no MADDER"))
    assert band_db(on, 8000, 11_000) > band_db(off, 8000, 11_000) + 15


def test_the_birds_scatter_stay_silent_and_come_back(show):
    first, last = show.times("shot")[0], show.times("shot", "comrade")[-1]
    songs, back = show.times("bird", call="song"), show.times("bird", "birds return", call="song")
    assert (songs < first).sum() >= 3 and len(back) >= 3
    assert not ((songs > first + 0.02) & (songs < last + 5.5)).any()
    assert sorted(row["bird"] for row in show.entries("bird", "rifle", call="wings")) == [0, 1, 2]
    singing, gone, returned = (
        band_db(show.part(start, 3), 2500, 5000) for start in (first - 3, last + 2.3, back[-1] - 2.9)
    )
    assert min(singing, returned) > gone + 6


def test_the_wind_gusts_differs_between_the_ears_and_stays_outside(banks):
    with offline_game(banks, solo=["wind"]) as (game, output):
        perform(game, [STAND] * 480, output)
        game.player.place = level.INDOORS
        perform(game, [STAND] * 180, output)
    outside, inside = output.samples()[: 8 * RATE], output.samples()[-RATE:]
    assert np.ptp([band_db(part, 400, 4000) for part in np.split(outside[:, 0], 16)]) > 5
    assert np.corrcoef(outside.T)[0, 1] < 0.5
    assert band_db(inside, 800, 4000) < band_db(outside, 800, 4000) - 10


def test_a_whole_belt_in_the_yard_loses_no_voice(banks, caplog):
    with offline_game(banks) as (game, output):
        game.player.place = level.YARD
        perform(game, [Controls(fire=True, comrade_fires=True)] * 240, output)
        stats = output.engine.stats()
    assert (stats.stolen_voices, stats.clipped, caplog.records) == (0, 0, [])


def test_no_madder_is_for_the_range_alone(banks, tmp_path, monkeypatch):
    assert "only the demo range" in CliRunner().invoke(demo, ["boy", "--no-madder"]).output
    monkeypatch.setattr(sys.modules["akpy.cli.demo"], "is_writable", lambda folder: False)
    files = ["--out", str(tmp_path / "r.wav"), "--trace", str(tmp_path / "r.json")]
    assert CliRunner().invoke(demo, ["range", "--no-madder", *files]).exit_code == 0
    kinds = {row["kind"] for row in json.loads((tmp_path / "r.json").read_text(encoding="utf-8"))}
    assert "shot" in kinds and "reaction" not in kinds


def test_the_keys_walk_fire_and_switch_the_rays_off(banks, dummy_video):
    pygame = pytest.importorskip("pygame")
    from demos.range.window import open_window

    with closing(open_window()) as window, offline_game(banks) as (game, output):
        moves = window.steer(game)

        def hold(key, frames):
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key))
            perform(game, islice(moves, frames), output)
            pygame.event.post(pygame.Event(pygame.KEYUP, key=key))

        def pixels_of(material):
            return pygame.mask.from_threshold(window.screen, level.MATERIALS[material], (1, 1, 1)).count()

        game.player.place = level.YARD
        hold(pygame.K_UP, 12)
        assert game.player.place.imag > level.YARD.imag + 0.5
        hold(pygame.K_SPACE, 10)
        assert set(fields(game, "reaction", "material")) == {"fence", "glass", "metal", "wood"}
        assert pixels_of("metal") > 200
        hold(pygame.K_m, 3)
        assert pixels_of("metal") == 0
        hold(pygame.K_ESCAPE, 1)
        assert list(moves) == []


def test_the_window_plays_the_watched_project(banks, dummy_video, no_device, monkeypatch, capsys):
    pygame = pytest.importorskip("pygame")
    events = iter([[pygame.Event(pygame.KEYDOWN, key=pygame.K_SPACE)], [], [pygame.Event(pygame.QUIT)]])
    monkeypatch.setattr(pygame.event, "get", lambda: next(events))
    run(banks / "unused", the_range, play=True)
    assert f"Watching {PROJECT}" in capsys.readouterr().out


def test_an_edit_changes_the_burst_that_is_playing_even_if_it_drops_a_probe(banks, tmp_path, capsys):
    project = shutil.copytree(PROJECT, tmp_path / "range")
    text = (project / "rifle.ak").read_text(encoding="utf-8")
    with offline_game(project, watch=True) as (game, output):
        perform(game, [FIRE] * 20, output)
        edited = text.replace("60 / pace", "120 / pace").replace("rate_of_fire", "pace")
        (project / "rifle.ak").write_text(edited, encoding="utf-8")
        deadline = time.monotonic() + 30
        while not output.engine.reloads and time.monotonic() < deadline:
            time.sleep(0.02)
            output.engine.update()
        perform(game, [FIRE] * 50, output)
    gaps = np.diff(fields(game, "shot", "time"))
    assert gaps[-1] / gaps[0] == pytest.approx(2, rel=0.1)
    assert "rate_of_fire" in capsys.readouterr().err
