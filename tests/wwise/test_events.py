"""Posting, and acting on what was posted."""

import numpy as np
import pytest

from akpy import wwise
from akpy.wwise import AkExternalSourceInfo, AkOut
from akpy.wwise import AkSoundEngine as Ak
from tests.rig import SHAPES, Wav, dc, steps
from tests.wwise.listening import Calls, hear, level

STOP, PAUSE, RESUME, BREAK, RELEASE = range(5)

LOOPS = """
sound a "a.wav" { loop = forever }
sound b "b.wav" { loop = forever }
event a { play a }
event also_a { play a }
event b { play b }
event both { post a, play b }
"""


@pytest.fixture
def loops(start):
    return start(LOOPS, **steps(4096, "ab"))


@pytest.fixture
def ramp(start):
    """A sound of a second, whose samples say how far into it they are."""
    signal = Wav(np.arange(48_000) / 48_000, markers=[(12_000, "first"), (36_000, "second")])
    return start('sound ramp "ramp.wav"\nevent ramp { play ramp }', ramp=signal)


def test_nothing_applies_until_render_audio_and_then_in_order(loops):
    assert Ak.PostEvent("a", "boy") == 1
    assert not loops.render(512).any()
    Ak.StopAll()
    assert Ak.PostEvent(Ak.GetIDFromString("B"), "boy") == 2
    assert hear(512) == pytest.approx(0.2)


def test_an_action_on_an_event_reaches_its_targets_whoever_played_them(loops):
    for event, go in ("also_a", "boy"), ("b", "boy"), ("a", "dog"):
        Ak.PostEvent(event, go)
    assert level() == 0.4
    assert Ak.ExecuteActionOnEvent("a", STOP, "boy") == 1
    assert level() == 0.3
    Ak.ExecuteActionOnEvent("both", PAUSE)
    assert level() == 0
    Ak.ExecuteActionOnEvent("a", RESUME, wwise.AK_INVALID_GAME_OBJECT)
    assert level() == 0.1


def test_an_action_on_an_event_can_be_kept_to_one_post(loops):
    first, _ = Ak.PostEvent("both", "boy"), Ak.PostEvent("both", "boy")
    Ak.ExecuteActionOnEvent("b", STOP, "dog", playingID=first)
    assert level() == 0.6
    Ak.ExecuteActionOnEvent("b", STOP, "boy", playingID=first)
    assert level() == 0.4
    Ak.StopAll("dog")
    assert level() == 0.4
    Ak.StopAll("boy")
    assert level() == 0


@pytest.mark.parametrize("by_event", [False, True])
def test_fades_follow_their_curve_over_milliseconds(loops, by_event):
    playing = Ak.PostEvent("a")
    hear(512)
    for action, curve, shape in (PAUSE, 8, "exp3"), (RESUME, 0, "log3"), (STOP, 5, "s_curve"):
        if by_event:
            Ak.ExecuteActionOnEvent("a", action, None, 400, curve)
        else:
            Ak.ExecuteActionOnPlayingID(action, playing, 400, curve)
        gains = hear(20_480)[[4800, 9600, 14_400]] / 0.1
        assert (gains if action == RESUME else 1 - gains) == pytest.approx(SHAPES[shape], abs=0.005)
    assert Ak.StopPlayingID(playing) == wwise.AK_PlayingIDNotFound


def test_a_post_of_akpys_own_can_be_stopped_by_its_id(loops):
    playing = loops.post_event("a")
    assert level() == 0.1
    assert Ak.StopPlayingID(playing.id, 100, wwise.AkCurveInterpolation_Exp1) == 1
    assert hear(5120)[2400] == pytest.approx(0.1 * (1 - 0.375), abs=1e-3)
    assert playing.done


def test_a_break_ends_the_loop_with_its_pass(loops):
    playing = Ak.PostEvent("a")
    Ak.PostEvent("b")
    hear(1024)
    Ak.ExecuteActionOnPlayingID(BREAK, playing)
    assert hear(4096)[[3071, 3072]] == pytest.approx([0.3, 0.2])


def test_an_envelope_is_released(start):
    text = """
    envelope swell { attack = 0 s, release = 100 ms }
    sound a "a.wav" { loop = forever, volume by swell { 0: -96 dB, 1: 0 dB } }
    event a { play a }
    """
    start(text, a=dc(4096))
    Ak.PostEvent("a", "boy")
    hear(1024)
    Ak.ExecuteActionOnEvent("a", RELEASE, "boy")
    assert hear(6144)[[2400, 6000]] == pytest.approx([0.25, 0], abs=0.04)


@pytest.mark.parametrize(
    ("position", "to_marker", "reached"),
    [(1, False, 0.001), (400, False, 0.4), (0.6, False, 0.6), (600, True, 0.75)],
)
def test_a_seek_takes_milliseconds_or_a_share(ramp, position, to_marker, reached):
    Ak.PostEvent("ramp", "boy")
    assert Ak.SeekOnEvent("ramp", "boy", position, to_marker) == 1
    assert hear(1024)[960] == pytest.approx(reached + 0.02, abs=1e-5)


def test_the_play_position_is_there_only_while_the_sound_is(ramp, caplog):
    playing, out = Ak.PostEvent("ramp", "boy", wwise.AK_EnableGetSourcePlayPosition), AkOut()
    assert Ak.GetSourcePlayPosition(playing, out) == wwise.AK_Fail
    hear(19_200)
    assert (Ak.GetSourcePlayPosition(playing, out, True), out.value) == (1, 400)
    assert Ak.GetSourcePlayPosition(playing) == (1, 400)
    hear(48_000)
    assert Ak.GetSourcePlayPosition(playing) == (wwise.AK_Fail, 0)
    assert not caplog.text
    assert Ak.GetSourcePlayPosition(Ak.PostEvent("ramp")) == (wwise.AK_Fail, 0)
    assert "AK_EnableGetSourcePlayPosition" in caplog.text


def test_duration_marker_and_end_come_in_order(start):
    signal = Wav(dc(4800), markers=[(100, "one"), (2400, "two")])
    start('sound a "a.wav" { pitch = -12 st }\nevent go { play a }', a=signal)
    calls, go = Calls(), object()
    playing = Ak.PostEvent(
        "go", go, wwise.AK_EndOfEvent | wwise.AK_Marker | wwise.AK_Duration, calls, "crumb"
    )
    hear(10_240)
    assert [(cookie, kind) for cookie, kind, _ in calls] == [("crumb", kind) for kind in (8, 4, 4, 1)]
    duration, _, marker, end = (info for *_, info in calls)
    assert (duration.fDuration, duration.fEstimatedDuration) == pytest.approx((100, 200))
    assert (marker.uIdentifier, marker.uPosition, marker.strLabel, marker.frame) == (1, 2400, "two", 4800)
    assert (end.gameObjID, end.playingID, end.eventID) == (go, playing, Ak.GetIDFromString("go"))


@pytest.mark.parametrize(("go", "left"), [(7, [None]), (None, [])])
def test_callbacks_are_cancelled_for_an_unregistered_game_object_or_for_all(ramp, go, left):
    calls = Calls()
    Ak.RegisterGameObj(7)
    for each in (7, None):
        Ak.PostEvent("ramp", each, wwise.AK_EndOfEvent, calls, each)
    Ak.UnregisterGameObj(7)
    Ak.CancelEventCallbackGameObject(go)
    Ak.StopAll()
    Ak.RenderAudio()
    ramp.render(1024)
    Ak.RenderAudio()
    assert [cookie for cookie, *_ in calls] == left


def test_callbacks_that_were_cancelled_or_not_asked_for_never_come(ramp):
    calls = Calls()
    posts = [Ak.PostEvent("ramp", go, wwise.AK_EndOfEvent, calls, go) for go in "abcd"]
    Ak.PostEvent("ramp", "e", 0, calls, "e")
    Ak.RenderAudio()
    ramp.render(49_000)
    Ak.CancelEventCallback(posts[0])
    Ak.CancelEventCallbackCookie("b")
    Ak.CancelEventCallbackGameObject("c")
    wwise.AkCallbackManager.PostCallbacks()
    assert [cookie for cookie, *_ in calls] == ["d"]


def test_a_flag_that_never_fires_is_warned_of_once(loops, caplog):
    for _ in range(2):
        Ak.PostEvent("a", None, wwise.AK_Starvation, Calls())
    assert level() == 0.2
    assert caplog.text.count("never calls back with AK_Starvation") == 1


def test_external_sources(start, tmp_path):
    start("external line\nevent say { play line }")
    Wav(dc(1024, 0.25)).write(tmp_path / "line.wav")
    by_file = AkExternalSourceInfo(Ak.GetIDFromString("line"), szFile=tmp_path / "line.wav")
    Ak.PostEvent("say", "boy", 0, None, None, 1, [by_file])
    assert level() == 0.25
    Ak.PostEvent("say", "boy", externals=AkExternalSourceInfo("line", pInMemory=dc(1024)))
    assert level() == 0.5
    assert Ak.PostEvent("say", "boy", externals={"line": tmp_path / "gone.wav"}) == 0
