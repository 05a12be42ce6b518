import math

import numpy as np
import pytest

import akpy
from tests.rig import build_project, dc, hear, open_engine, play

TEXT = """
switch_group surface { grass, metal }
state_group mood { calm, tense }
parameter wetness { default = 100 }
switch_group gait by wetness { 0: dry, 50: wet }
bus music
sound s "s.wav" { loop = forever, bus = music, volume by wetness { 0: -96 dB, 100: 0 dB } }
event footstep { play s }
bank forest { footstep }
"""

UNKNOWN_NAMES = {
    "footstep": lambda engine: engine.post_event("footstp"),
    "forest": lambda engine: engine.load_bank("forrest"),
    "forest'": lambda engine: engine.unload_bank("fores"),
    "surface": lambda engine: engine.set_switch("surfac", "grass"),
    "metal": lambda engine: engine.set_switch("surface", "metl"),
    "mood": lambda engine: engine.get_state("moood"),
    "tense": lambda engine: engine.set_state("mood", "tens"),
    "wetness": lambda engine: engine.set_rtpc("wetnes", 0),
    "wetness'": lambda engine: engine.game_object().get_rtpc("wettness"),
    "music": lambda engine: engine.bus("musik").set_volume(0),
}

TAKES_A_NUMBER = [
    lambda engine, _, bad: engine.set_rtpc("wetness", bad),
    lambda engine, _, bad: engine.set_rtpc("wetness", 0, over=bad),
    lambda engine, _, bad: engine.game_object().set_position((0, bad, 0)),
    lambda engine, _, bad: engine.listener.set_position(bad),
    lambda engine, _, bad: engine.bus("music").set_volume(bad),
    lambda engine, _, bad: engine.post_event("footstep", at=bad),
    lambda engine, _, bad: engine.stop_all(bad),
    lambda engine, _, bad: engine.render(bad),
    lambda _, playing, bad: playing.stop(bad),
    lambda _, playing, bad: playing.seek(bad),
    lambda _, playing, bad: playing.set_rtpc("wetness", bad),
]


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    return build_project(tmp_path_factory.mktemp("bad_input"), TEXT, s=dc(100))


@pytest.fixture
def engine(banks):
    with open_engine(banks) as engine:
        yield engine


@pytest.mark.parametrize("meant", UNKNOWN_NAMES)
def test_an_unknown_name_raises_at_the_call_and_suggests_the_nearest(engine, meant):
    with pytest.raises(akpy.AkError, match=f"did you mean '{meant}"):
        UNKNOWN_NAMES[meant](engine)


@pytest.mark.parametrize(
    ("call", "cure"),
    [
        (lambda engine: engine.set_switch("mood", "tense"), "a state group, .* engine.set_state"),
        (lambda engine: engine.set_state("Surface", "metal"), "a switch group, .* set_switch"),
        (lambda engine: engine.set_switch("wetness", 3), "a parameter, .* set_rtpc"),
        (lambda engine: engine.set_rtpc("music", 0.5), "a bus, .*set_volume"),
        (lambda engine: engine.game_object().set_position(10, 20), "as one argument"),
        (lambda engine: engine.listener.set_position(1.0, 2.0, 3.0), "as one argument"),
    ],
)
def test_the_wrong_call_names_the_right_one(engine, call, cure):
    with pytest.raises(akpy.AkError, match=cure):
        call(engine)


def test_assigning_a_volume_to_a_bus_does_not_pass_silently(engine):
    with pytest.raises(AttributeError):
        engine.bus("music").volume = 0.5


def test_a_bank_in_place_of_its_folder_is_explained(banks):
    with pytest.raises(akpy.AkError, match=r"forest\.bnk is a file; give the folder"):
        open_engine(banks / "forest.bnk")


def test_on_error_gets_each_unknown_name_once_and_sound_plays_on(banks):
    errors = []
    with open_engine(banks, on_error=errors.append) as engine:
        engine.post_event("footstep")
        for call in [*UNKNOWN_NAMES.values()] * 2:
            call(engine)
        assert hear(engine, 1024) == pytest.approx(0.5)
    assert len(errors) == len(UNKNOWN_NAMES)
    assert all(isinstance(error, akpy.AkError) for error in errors)


def test_with_on_error_a_failed_post_returns_a_finished_handle(banks):
    with open_engine(banks, on_error=lambda _: None) as engine:
        ends = []
        failed = engine.post_event("nope", on_end=ends.append)
        failed.stop()
        failed.seek(1)
        assert (failed.id, failed.done, failed.paused, failed.position()) == (0, True, False, 0)
        assert play(engine, 100, "footstep", after=failed) == pytest.approx(0.5)
        assert ends == [akpy.EndInfo(0, 0)]


def test_every_name_may_be_an_id(banks):
    with akpy.Engine(banks, offline=True, channels=1) as engine:
        engine.load_bank(akpy.get_id("forest"))
        engine.set_state(akpy.get_id("mood"), akpy.get_id("tense"))
        engine.set_rtpc(akpy.get_id("wetness"), 50)
        engine.bus(akpy.get_id("music")).set_volume(0.5)
        assert play(engine, 100, np.uint32(akpy.get_id("FootStep"))) == pytest.approx(0.125)
        assert engine.get_state("mood") == "tense"


@pytest.mark.parametrize(
    "bad", [math.nan, math.inf, -math.inf, 10**400, "1", [1], 1j, np.zeros(4)], ids=lambda bad: str(bad)[:9]
)
def test_what_is_no_finite_number_is_refused_and_harms_no_sound(engine, bad):
    playing = engine.post_event("footstep")
    for call in TAKES_A_NUMBER:
        with pytest.raises(akpy.AkError, match="must be"):
            call(engine, playing, bad)
    assert hear(engine, 1024) == pytest.approx(0.5)


def test_huge_numbers_are_harmless(engine):
    playing = engine.post_event("footstep")
    engine.post_event("footstep", at=1e300)
    playing.seek(1e300)
    engine.set_rtpc("wetness", -1e300, over=1e300)
    hear(engine, 256)
    engine.stop_all(1e300)
    assert hear(engine, 1024) == pytest.approx(0.5)


@pytest.mark.parametrize("bad", [None, 1.5, ["footstep"], b"footstep", "", 12, "\udc80"], ids=ascii)
def test_what_is_no_name_is_refused(engine, bad):
    for call in (engine.post_event, engine.load_bank, engine.unload_bank, engine.bus, engine.get_rtpc):
        with pytest.raises(akpy.AkError, match=r"unknown|a name or an ID"):
            call(bad)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda engine: engine.bus("music").set_volume(1.5), "from 0 to 1"),
        (lambda engine: engine.stop_all(-1), "at least 0"),
        (lambda engine: engine.render(-1), "from 0"),
        (lambda engine: engine.render(1.5), "whole number"),
        (lambda engine: engine.post_event("footstep", on_end="print"), "function"),
        (lambda engine: engine.post_event("footstep", after=1), "post_event"),
        (lambda engine: engine.post_event("footstep").wait(), "offline"),
        (lambda engine: engine.set_switch("gait", "wet"), "set_rtpc"),
    ],
)
def test_a_wrong_call_says_what_is_expected(engine, call, message):
    with pytest.raises(akpy.AkError, match=message):
        call(engine)


def test_after_refuses_a_post_of_another_engine(engine, banks):
    with open_engine(banks) as other, pytest.raises(akpy.AkError, match="this engine"):
        engine.post_event("footstep", after=other.post_event("footstep"))


@pytest.mark.parametrize(
    ("option", "bad"),
    [
        ("banks", None),
        ("sample_rate", 0),
        ("channels", 3),
        ("block_size", 100),
        ("max_voices", 0),
        ("latency", math.nan),
        ("seed", "1"),
        ("on_error", "log"),
    ],
)
def test_a_bad_option_is_named(banks, option, bad):
    with pytest.raises(akpy.AkError, match=f"{option}.* must be"):
        akpy.Engine(**{"banks": banks, "offline": True, option: bad})


@pytest.mark.parametrize(("folder", "message"), [("project", "akpy build"), ("missing", r"Init\.bnk")])
def test_a_folder_without_banks_is_refused(banks, folder, message):
    with pytest.raises(akpy.AkError, match=message):
        akpy.Engine(banks.parent / folder, offline=True)


def test_a_closed_engine_says_so_and_its_handles_are_harmless(engine):
    thing, bus, playing = engine.game_object(), engine.bus("music"), engine.post_event("footstep")
    engine.close()
    for call in (
        engine.update,
        engine.game_object,
        engine.stop_all,
        engine.pause_updates,
        lambda: engine.render(1),
        lambda: engine.load_bank("forest"),
        lambda: engine.set_state("mood", "calm"),
        lambda: thing.post_event("footstep"),
        lambda: bus.set_volume(1),
    ):
        with pytest.raises(akpy.AkError, match="closed"):
            call()
    playing.stop()
    thing.close()
    assert playing.done


@pytest.mark.parametrize("level", [3e38, -4e4])
def test_a_file_that_could_overflow_the_mix_does_not_build(make_engine, level):
    with pytest.raises(akpy.AkError, match=r"s\.wav.*over \+90 dB"):
        make_engine('sound s "s.wav"\nevent go { play s }', s=np.full(100, level))
