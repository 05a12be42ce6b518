"""Music callbacks and the position, at 120 bpm: a beat is 24,000 frames."""

import pytest

from akpy import wwise
from akpy.wwise import AkCallbackType, AkSegmentInfo
from akpy.wwise import AkSoundEngine as Ak
from tests.rig import steps
from tests.wwise.listening import Calls, hear

SCORE = """
state_group mood { calm, tense, dead }
trigger hit
segment calm "a.wav" {
    tempo = 120 bpm, exit = 2 bars, grid = 3 beats, grid_offset = 1 beat, cue `my cue` = 1250 ms
}
segment tense "b.wav" { tempo = 60 bpm, exit = 1 bar }
segment brass "c.wav"
music_switch score by mood {
    case calm: playlist { calm, loop = forever }
    case tense: tense
    else: nothing
    transition any -> any { at = next_bar }
    stinger hit: brass { at = next_beat }
}
event score { play score }
"""


@pytest.fixture
def calls(start):
    start(SCORE, **steps(4800))
    return Calls()


def test_each_flag_fires_on_its_own_frames(calls):
    Ak.PostEvent("score", "boy", wwise.AK_MusicSyncAll | wwise.AK_MusicPlayStarted, calls)
    hear(200_000)
    assert calls.frames_of(wwise.AK_MusicPlayStarted) == [0]
    assert calls.frames_of(wwise.AK_MusicSyncEntry) == [0, 192_000]
    assert calls.frames_of(wwise.AK_MusicSyncBar) == [0, 96_000, 192_000]
    assert calls.frames_of(wwise.AK_MusicSyncBeat) == list(range(0, 200_000, 24_000))
    assert calls.frames_of(wwise.AK_MusicSyncGrid) == [24_000, 96_000, 168_000]
    assert calls.frames_of(wwise.AK_MusicSyncUserCue) == [60_000]
    assert calls.frames_of(wwise.AK_MusicSyncExit) == [192_000]
    assert calls.frames_of(wwise.AK_MusicSyncPoint) == []


def test_a_user_cue_is_known_by_name_and_by_hash(calls):
    Ak.PostEvent("score", "boy", int(AkCallbackType.AK_MusicSyncUserCue), calls, "crumb")
    hear(61_000)
    [(cookie, kind, info)] = calls
    assert (cookie, kind, info.musicSyncType) == ("crumb", 0x2000, 0x2000)
    assert info.pszUserCueName == info.userCueName == "my cue"
    assert info.cueHash == Ak.GetIDFromString("my cue")
    assert info.segmentInfo == AkSegmentInfo(1250, 0, 4000, 0, 0, 0.5, 2.0, 1.5, 0.5)
    assert info.segmentInfo_fBarDuration == 2.0


def test_a_sync_point_comes_with_each_transition_that_is_heard(calls):
    Ak.PostEvent("score", "boy", wwise.AK_MusicSyncPoint, calls)
    hear(1024)
    for state in "dead", "tense":
        Ak.SetState("mood", state)
        hear(1024)
    assert hear(100_000)[96_000 - 3072] == pytest.approx(0.2)
    Ak.SetState("mood", "dead")
    hear(200_000)
    assert [(info.frame, info.segmentInfo.fBeatDuration) for *_, info in calls] == [(96_000, 1), (288_000, 0)]


def test_the_position_follows_a_seek_which_is_announced(calls):
    flags = AkCallbackType.AK_EnableGetMusicPlayPosition | wwise.AK_MusicPlayStarted
    playing, info = Ak.PostEvent(Ak.GetIDFromString("score"), "boy", flags, calls), AkSegmentInfo()
    hear(19_200)
    assert Ak.GetPlayingSegmentInfo(playing, info, True) == 1
    assert (info.iCurrentPosition, info.iActiveDuration) == (400, 4000)
    Ak.SeekOnEvent("score", "boy", 0.5)
    hear(19_200)
    assert Ak.GetPlayingSegmentInfo(playing)[1].iCurrentPosition == pytest.approx(2400, abs=6)
    assert [info.segmentInfo.iCurrentPosition for *_, info in calls] == [0, 2000]
    Ak.SetState("mood", "dead")
    hear(96_000)
    assert (Ak.GetPlayingSegmentInfo(playing, info), info) == (1, AkSegmentInfo())


def test_a_trigger_reaches_its_game_object_or_all(calls):
    Ak.PostEvent("score", "boy")
    hear(12_000)
    for go, heard in ("dog", 0), ("boy", 0.4), (wwise.AK_INVALID_GAME_OBJECT, 0.4):
        assert Ak.PostTrigger("hit", go) == 1
        assert hear(24_000)[13_000] == pytest.approx(heard)
