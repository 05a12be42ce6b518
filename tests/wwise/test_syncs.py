"""Parameters, switches and states. The sound's level is the parameter's value."""

import pytest

from akpy import wwise
from akpy.wwise import AkOut
from akpy.wwise import AkSoundEngine as Ak
from tests.rig import SHAPES, dc, steps
from tests.wwise.listening import hear, level

PROJECT = """
parameter gain { range = 0..1, default = 0.5 }
parameter slow { range = 0..1, smoothing = slew, rise = 10 s }
switch_group surface { grass, metal }
state_group mood { calm, tense }
sound one "one.wav" { loop = forever, volume by gain { 0: -96 dB, 1: 0 dB } }
sound slow "one.wav" { loop = forever, volume by slow { 0: -96 dB, 1: 0 dB } }
switch step by surface / mood { case grass / calm: "a.wav", case metal / calm: "b.wav", else: "c.wav" }
event one { play one }
event slow { play slow }
event step { play step }
"""


@pytest.fixture(autouse=True)
def engine(start):
    return start(PROJECT, one=dc(4096, 1.0), **steps(1024))


def test_a_value_is_the_posts_the_game_objects_the_global_one_or_the_default():
    playing = Ak.PostEvent("one", "boy")
    assert (level(), Ak.GetRTPCValue("gain", "boy", playing)) == (0.5, (1, 0.5, wwise.RTPCValue_Default))
    Ak.SetRTPCValue("gain", 0.1)
    assert (level(), Ak.GetRTPCValue("gain", "boy", playing)) == (0.1, (1, 0.1, wwise.RTPCValue_Global))
    Ak.SetRTPCValue("gain", 0.2, "boy")
    assert (level(), Ak.GetRTPCValue("gain", "boy")) == (0.2, (1, 0.2, wwise.RTPCValue_GameObject))
    Ak.SetRTPCValueByPlayingID("gain", 0.3, playing)
    assert (level(), Ak.GetRTPCValue("gain", "boy", playing)) == (0.3, (1, 0.3, wwise.RTPCValue_PlayingID))
    value, whose = AkOut(), AkOut(wwise.RTPCValue_Global)
    assert (Ak.GetRTPCValue("gain", "boy", playing, value, whose), value.value, whose.value) == (1, 0.1, 1)


@pytest.mark.parametrize("by_playing_id", [False, True])
def test_a_value_glides_along_a_curve(by_playing_id):
    playing = Ak.PostEvent("one", "boy")
    hear(1024)
    setter, whom = (Ak.SetRTPCValueByPlayingID, playing) if by_playing_id else (Ak.SetRTPCValue, "boy")
    assert setter("gain", 1, whom, 2000, wwise.AkCurveInterpolation_Exp3) == 1
    assert hear(96_000)[24_000::24_000] * 2 - 1 == pytest.approx(SHAPES["exp3"], abs=0.01)


def test_interpolation_can_be_bypassed():
    Ak.PostEvent("slow", "boy")
    Ak.SetRTPCValue("slow", 0.8, "boy")
    assert hear(48_000)[-1] == pytest.approx(0.1, abs=0.002)
    Ak.SetRTPCValue("slow", 0.8, "boy", bypassInterpolation=True)
    assert level() == 0.8


@pytest.mark.parametrize(("ms", "halfway"), [(0, 0.5), (400, 0.7)])
def test_after_a_reset_the_global_value_holds_again(ms, halfway):
    Ak.SetRTPCValue("gain", 0.9, "boy")
    Ak.PostEvent("one", "boy")
    hear(1024)
    Ak.ResetRTPCValue("gain", "boy", ms)
    assert hear(19_200)[9600] == pytest.approx(halfway, abs=0.01)
    Ak.SetRTPCValue("gain", 0.1)
    assert level() == 0.1


def test_a_set_ends_a_reset_that_glides():
    Ak.PostEvent("one", "boy")
    Ak.ResetRTPCValue("gain", "boy", 10)
    Ak.SetRTPCValue("gain", 0.5, "boy")
    Ak.SetRTPCValue("gain", 0.1)
    assert [level(), level()] == [0.5, 0.5]


def test_switches_and_states_are_read_in_the_order_of_the_calls():
    Ak.PostEvent("step", "boy")
    Ak.SetSwitch("surface", "metal", "boy")
    Ak.PostEvent("step", "boy")
    Ak.SetState(Ak.GetIDFromString("mood"), Ak.GetIDFromString("tense"))
    Ak.PostEvent("step", "boy")
    assert level() == 0.7
    assert Ak.GetSwitch("surface", "boy") == (1, Ak.GetIDFromString("metal"))
    assert Ak.GetState("mood") == (1, Ak.GetIDFromString("tense"))
