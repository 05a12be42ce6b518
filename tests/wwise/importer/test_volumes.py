"""Volumes that start in silence, and curves that do not fit their parameter."""

import pytest

from akpy.builder import check
from tests.rig import RATE, dc, decibels, hear
from tests.wwise.importer.test_buses import in_state, master, on
from tests.wwise.importer.wwu import action, event, item, ref, rtpc, sound

STEADY = dc(RATE, 0.5)
SYNCS = (
    item("StateGroup", "mood", item("State", "None"), item("State", "tense"), DefaultTransitionTime=0),
    item("GameParameter", "p", InitialValue=0),
)
SET_BUS_VOLUME, SET_VOLUME = 11, 12


def rising(wwise, top):
    return {"RTPC": [rtpc(wwise, "p", (0, 0), (100, top), flags=3)]}


@pytest.mark.parametrize(
    ("things", "actions"),
    [
        ([sound("a", Volume=-96, more=in_state("tense", Volume=90))], []),
        ([sound("a", Volume=-200, more=in_state("tense", Volume=194))], []),
        ([sound("a", Volume=-108, lists=rising("Volume", 102))], []),
        ([sound("a", Volume=-96)], [action("a", SET_VOLUME, Volume=90)]),
        ([item("ActorMixer", "above", sound("a", Volume=-96), more=in_state("tense", Volume=90))], []),
        ([master(item("Bus", "b", BusVolume=-96, more=in_state("tense", BusVolume=90))), on("b")], []),
        ([master(item("Bus", "b", BusVolume=-96)), on("b")], [action("b", SET_BUS_VOLUME, Volume=90)]),
        (
            [
                master(item("AuxBus", "x"), item("Bus", "b", BusVolume=-96)),
                on(
                    "b",
                    refs={"UserAuxSend0": ref("x")},
                    lists=rising("UserAuxSendVolume0", 90),
                    UserAuxSendVolume0=-96,
                ),
            ],
            [],
        ),
    ],
    ids=["state", "deep state", "curve", "action", "state above", "bus state", "bus action", "send"],
)
def test_a_volume_is_raised_from_silence(imported, engine_of, things, actions):
    engine = engine_of(imported(*SYNCS, *things, event("go", "a"), event("raise", *actions), a=STEADY))
    poster = engine.game_object()
    poster.post_event("go")
    assert abs(hear(engine, 2400)).max() < 1e-4
    poster.post_event("raise")
    engine.set_state("mood", "tense")
    engine.set_rtpc("p", 100)
    assert decibels(hear(engine, 4800)[-1] / 0.5) == pytest.approx(-6, abs=0.05)


def test_a_volume_that_nothing_raises_stays_silence(imported):
    assert "volume = -96 dB" in imported(sound("a", Volume=-108), a=STEADY).text


@pytest.mark.parametrize(
    ("points", "levels"),
    [
        (((-100, -18), (200, 0)), (-12, -9, -6)),
        (((-100, -12, "Constant"), (50, -6), (100, -6), (100, -3)), (-12, -6, -3)),
        (((150, -4), (200, 0)), (-4, -4, -4)),
    ],
    ids=["longer", "a step at the end", "all beyond"],
)
def test_a_curve_is_cut_to_the_range_of_its_parameter(imported, engine_of, points, levels):
    played = sound("a", lists={"RTPC": [rtpc("Volume", "p", *points)]})
    result = imported(*SYNCS, played, event("go", "a"), a=STEADY)
    assert not list(check(result.folder))
    engine = engine_of(result)
    engine.post_event("go")
    for value, level in zip((0, 50, 100), levels, strict=True):
        engine.set_rtpc("p", value)
        assert decibels(hear(engine, 2400)[-1] / 0.5) == pytest.approx(level, abs=0.2)
