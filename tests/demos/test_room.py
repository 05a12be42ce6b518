"""The scene's mix, on samples: reverbs, the wind, ducking, places and the limiter."""

from contextlib import contextmanager

import numpy as np
import pytest
import soundfile
from scipy.signal import resample_poly, welch

from demos.body import Controls
from demos.boy.level import POND, YARD, ZONES
from demos.boy.room import REVERBS, Room
from demos.running import perform
from tests.cli import command
from tests.demos.playing import offline_game, place
from tests.rig import CENTRE, RATE, decibels, hear, open_engine, rms
from tests.shared import ROOT

LOOK_AHEAD = 240
PARTS = ("voice", "foley", "world", "ambience", *REVERBS)


def level(samples):
    return decibels(rms(samples))


def silence(engine, *buses):
    for bus in buses:
        engine.bus(bus).set_volume(0)


@contextmanager
def only(banks, *heard):
    """Give a game of which only some buses are heard, and a function that plays on and returns the sound."""
    with offline_game(banks) as (game, output):
        silence(output.engine, *(bus for bus in PARTS if bus not in heard))

        def hold(seconds, **controls):
            perform(game, [Controls(**controls)] * round(60 * seconds), output)
            return output.samples()[-round(seconds * RATE) :]

        yield game, hold


def landing_at(banks, x, *silent):
    with open_engine(banks, channels=2) as engine:
        silence(engine, *silent)
        boy = engine.game_object()
        Room(engine).surround(boy, x)
        boy.post_event("land_soft")
        return hear(engine, 2 * RATE)


def reverb_at(banks, x, reverb):
    others = (other for other in REVERBS if other != reverb)
    return landing_at(banks, x, *others) - landing_at(banks, x, *REVERBS)


@pytest.mark.parametrize(("x", "decay"), [(3, 0.9), (65, 2.4), (80, 1.4)])
def test_a_landing_rings_for_as_long_as_its_zone_says(banks, x, decay):
    sound = landing_at(banks, x)
    hertz, early = welch(sound[28_800:48_000], RATE, axis=0)
    late = welch(sound[57_600:76_800], RATE, axis=0)[1]
    low = (hertz > 150) & (hertz < 600)
    assert 10 * np.log10(early[low].sum() / late[low].sum()) == pytest.approx(60 * 0.6 / decay, rel=0.2)


@pytest.mark.parametrize("zone", ZONES, ids=lambda zone: zone.name)
def test_every_zone_has_a_reverb_that_stays_under_the_direct_sound(banks, zone):
    middle = (zone.start + zone.end) / 2
    dry = landing_at(banks, middle, *REVERBS)
    assert -30 < level(landing_at(banks, middle) - dry) - level(dry) < -8


def test_the_reverbs_of_two_zones_cross_over_three_metres(banks):
    places = POND.end + np.array([-2, -1, 0, 1, 2])
    hollow, yard = (np.array([rms(reverb_at(banks, x, bus)) for x in places]) for bus in ("hollow", "yard"))
    assert hollow / hollow[0] == pytest.approx([1, 5 / 6, 1 / 2, 1 / 6, 0], abs=0.01)
    assert yard / yard[-1] == pytest.approx([0, 1 / 6, 1 / 2, 5 / 6, 1], abs=0.01)


@pytest.mark.parametrize("part", ["voice", "foley"])
def test_the_boy_takes_the_reverb_of_where_he_walks(banks, part):
    sounds = []
    for reverbs in ((), ("trees", "hollow"), ("yard",)):
        with only(banks, part, *reverbs) as (game, hold):
            place(game, YARD.start + 2)
            sounds.append(hold(1.5, direction=1))
    dry, elsewhere, yard = sounds
    assert rms(elsewhere - dry) < 1e-6
    assert level(yard - dry) > level(dry) - 25


def test_the_wind_streams_its_file_round_the_loop_from_little_memory(banks):
    source, rate = soundfile.read(ROOT / "authoring/boy/audio/world/wind.flac")
    expected = resample_poly(np.tile(source, 2), RATE, rate) * CENTRE * 10 ** (-13 / 20)
    with open_engine(banks, channels=2) as engine:
        at_rest = engine.stats().media_bytes
        engine.post_event("play_wind")
        heard = hear(engine, 47 * RATE)[LOOK_AHEAD:, 0]
        assert engine.stats().streams == 1
        assert engine.stats().media_bytes - at_rest < len(source) * 2 / 4
    for second in (2, 20, 44.5):
        span = slice(round(second * RATE), round((second + 1) * RATE))
        assert level(heard[span] - expected[span]) < level(expected[span]) - 15


def test_the_wind_is_a_vorbis_stream(banks, capsys):
    assert "wind" in command.akpy(capsys, "inspect", banks / "boy.bnk", "--stream", "--codec", "vorbis")[1]


@pytest.mark.parametrize(("bus", "depth"), [("ambience", -8), ("world", -4)])
def test_a_cry_ducks_the_rest_until_it_is_over(banks, bus, depth):
    sounds = []
    for cries in (False, True):
        with open_engine(banks, channels=2) as engine:
            silence(engine, "boy")
            engine.post_event({"ambience": "play_wind", "world": "play_crate"}[bus])
            hear(engine, 2 * RATE)
            if cries:
                engine.post_event("death")
            sounds.append(hear(engine, 3 * RATE).reshape(60, -1))
    ducked = np.array([level(under) - level(alone) for alone, under in zip(*sounds, strict=True)])
    assert ducked.min() == pytest.approx(depth, abs=0.2)
    assert ducked[-1] == pytest.approx(0, abs=0.01)


def test_the_wind_gives_way_to_panting_more_than_to_calm_breath(banks):
    levels = {}
    for breath in ("none", "calm", "panting"):
        with only(banks, "ambience") as (game, hold):
            if breath == "none":
                game.character.voice.stop()
            elif breath == "panting":
                game.character.director.apply("caught")
            levels[breath] = level(hold(4)[2 * RATE :])
    assert -3 < levels["calm"] - levels["none"] < -0.2
    assert levels["panting"] - levels["none"] < -5


def torch_from(banks, metres_to_the_right):
    with open_engine(banks, channels=2) as engine:
        Room(engine).listen_at(80, 0)
        engine.post_event("guard_torch", position=(80 + metres_to_the_right, 0))
        return hear(engine, RATE)


def test_the_guard_is_quieter_from_afar_and_on_his_own_side(banks):
    # From the camera these are 4 m and 8 m away.
    near, right, left = (torch_from(banks, x) for x in (0, 48**0.5, -(48**0.5)))
    assert level(right) - level(near) == pytest.approx(-5, abs=0.1)
    assert near[:, 0] == pytest.approx(near[:, 1], abs=1e-6)
    assert level(right[:, 1]) > level(right[:, 0]) + 6
    assert left == pytest.approx(right[:, ::-1], abs=1e-6)
    assert not torch_from(banks, 50).any()


@pytest.mark.parametrize("side", [-1, 1])
def test_the_crate_scrapes_on_the_side_where_he_pushes_it(banks, side):
    with only(banks, "world") as (game, hold):
        place(game, game.crate.x - 0.9 * side)
        left, right = hold(1, direction=side).T
    assert 1 < side * (level(right) - level(left)) < 6


def test_the_guard_is_muffled_for_as_long_as_the_boy_hides(banks):
    spectra = []
    for first, then in ((False, False), (True, True), (True, False)):
        with only(banks, "world") as (game, hold):
            game.character.voice.stop()
            place(game, game.crate.x - 1)
            hold(0.5, crouch=first)
            hold(0.5, crouch=then)
            game.guard.come_out()
            hertz, power = welch(hold(1.5, crouch=then)[:, 1], RATE, nperseg=2048)
        spectra.append(10 * np.log10([power[hertz < 200].sum(), power[hertz > 3000].sum()]))
    standing, hiding, risen = spectra
    # His own rustle moves the random numbers on, so the guard's takes differ a little.
    assert hiding[0] - standing[0] == pytest.approx(-4, abs=1)
    assert hiding[1] - standing[1] < -25
    assert risen == pytest.approx(standing, abs=1)


def test_a_pile_of_sounds_stays_under_the_ceiling(banks):
    with open_engine(banks, channels=2) as engine:
        for _ in range(40):
            engine.post_event("death")
        assert decibels(np.abs(hear(engine, RATE)).max()) == pytest.approx(-1, abs=0.05)
        assert engine.stats().clipped == 0
