"""Starting, banks, settings, failure and captures."""

import inspect
import itertools
import math
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from akpy import wwise
from akpy.capture.reader import read_capture
from akpy.profiler.replay import Replay
from akpy.wwise import AKRESULT, AkOut
from akpy.wwise import AkSoundEngine as Ak
from tests.rig import build_project, steps
from tests.shared import ROOT
from tests.wwise.listening import Calls, hear, level

PROJECT = """
parameter MyParameter { range = 0..1, default = 1, smoothing = slew, fall = 1 s }
parameter far { builtin = distance }
state_group mood { calm, tense }
attenuation even { volume by distance { 0 m: 0 dB, 100 m: -96 dB } }
sound a "a.wav" { loop = forever, attenuation = even, volume by MyParameter { 0: -96 dB, 1: 0 dB } }
sound quiet "b.wav" { loop = forever, volume = -20 dB, priority = 10 }
random dice { "a.wav", "b.wav", "c.wav", avoid_repeat = 0 }
segment tune "c.wav" { tempo = 400 bpm, exit = 1 bar, grid = 1 beat }
event MySound { play a }
event quiet { play quiet }
event dice { play dice }
event tune { play tune }
bank MySoundBank { MySound, quiet, dice, tune }
"""


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    return build_project(tmp_path_factory.mktemp("wwise"), PROJECT, **steps(1024))


@pytest.fixture(autouse=True)
def _term():
    yield
    Ak.Term()


def begin(banks, **options):
    assert Ak.Init(banks, offline=True, channels=1, **options) == Ak.LoadBank("MySoundBank") == 1


def test_the_calls_of_a_unity_script(banks):
    go = object()
    assert Ak.Init(banks, offline=True, channels=1) == AKRESULT.AK_Success == 1
    assert Ak.LoadBank("Init.bnk", ...) == 1
    assert Ak.LoadBank("MySoundBank.bnk", Ak.AK_DEFAULT_POOL_ID, bank := AkOut()) == 1
    assert bank.value == Ak.GetIDFromString("MySoundBank")
    assert Ak.PostEvent("MySound", go) == 1
    assert Ak.SetRTPCValue("MyParameter", 0.5, go) == 1
    assert hear(48_000)[-1] == pytest.approx(0.05, abs=1e-5)
    assert Ak.LoadBank(bank.value) == Ak.LoadBank("Init") == wwise.AK_BankAlreadyLoaded
    assert Ak.UnloadBank(bank.value, None) == Ak.UnloadBank("MySoundBank.bnk") == 1
    assert (level(), Ak.PostEvent("MySound", go)) == (0, 0)
    assert Ak.GetIDFromString("Master Audio Bus") == 3803692087


def test_starting_and_ending(banks, tmp_path, caplog):
    assert (Ak.IsInitialized(), Ak.RenderAudio(), Ak.PostEvent("MySound")) == (False, 102, 0)
    assert Ak.Init(tmp_path, offline=True) == wwise.AK_FileNotFound
    (tmp_path / "Init.bnk").write_bytes(b"BKHD" + bytes(100))
    assert Ak.Init(tmp_path, offline=True) == wwise.AK_InvalidFile
    assert "a bank of Wwise itself" in caplog.text
    assert Ak.Init() == Ak.Init(banks, colour="red") == wwise.AK_InvalidParameter
    begin(banks)
    assert Ak.Init(banks) == wwise.AK_AlreadyInitialized
    Ak.PostEvent("MySound", None, wwise.AK_EndOfEvent, calls := Calls())
    Ak.Term()
    assert (Ak.IsInitialized(), len(calls)) == (False, 1)


def test_an_engine_that_was_given_plays_on(start):
    engine = start(PROJECT, **steps(1024))
    Ak.PostEvent("MySound")
    Ak.Term()
    engine.update()
    assert engine.render(256) == pytest.approx(0.1)


def test_a_bank_loads_in_the_background(banks):
    Ak.Init(banks, offline=True, channels=1)
    calls, bank = Calls(), Ak.GetIDFromString("MySoundBank")
    Ak.LoadBank("MySoundBank", calls, "first", AkOut())
    Ak.UnloadBank("MySoundBank")
    assert Ak.LoadBank("MySoundBank.bnk", callback=calls, cookie="second") == Ak.LoadBank("gone", calls) == 1
    assert (calls, Ak.PrepareEvent(0, ["MySound"], 1)) == ([], wwise.AK_IDNotFound)
    Ak.RenderAudio()
    assert set(calls) == {
        (bank, None, wwise.AK_Cancelled, "first"),
        (bank, None, wwise.AK_Success, "second"),
        (Ak.GetIDFromString("gone"), None, wwise.AK_FileNotFound, None),
    }
    assert Ak.PrepareEvent(wwise.Preparation_Load, ["MySound"], 1) == Ak.PostEvent("MySound") == 1
    assert level() == 0.1


def test_clearing_the_banks_stops_all_and_resets_states(banks):
    begin(banks)
    Ak.PostEvent("MySound")
    Ak.SetState("mood", "tense")
    assert (level(), Ak.ClearBanks(), level(), Ak.PostEvent("MySound")) == (0.1, 1, 0, 0)
    assert Ak.GetState("mood") == (1, Ak.GetIDFromString("calm"))


def test_the_threshold_and_the_voice_limit_act_on_what_plays(banks):
    begin(banks)
    Ak.PostEvent("MySound")
    Ak.PostEvent("quiet")
    assert level() == 0.12
    for setter, tight, loose in (Ak.SetVolumeThreshold, -10, -96.3), (Ak.SetMaxNumVoicesLimit, 1, 256):
        assert (setter(tight), level(), setter(loose), level()) == (1, 0.1, 1, 0.12)


def test_a_seed_makes_a_run_repeat(banks):
    def rolls(seed):
        begin(banks)
        Ak.SetRandomSeed(seed)
        heard = [Ak.PostEvent("dice") and level() for _ in range(20)]
        Ak.Term()
        return heard

    assert rolls(5) == rolls(5) != rolls(6)


def test_a_suspended_engine_is_silent_until_it_wakes(banks):
    begin(banks)
    Ak.PostEvent("MySound")
    assert (level(), Ak.Suspend(), level(), Ak.WakeupFromSuspend(), level()) == (0.1, 1, 0, 1, 0.1)


def test_render_audio_mixes_offline_into_a_file(banks, tmp_path):
    begin(banks)
    assert Ak.SetOfflineRenderingFrameTime(1 / 144) == Ak.StartOutputCapture(tmp_path / "mix.wav") == 1
    Ak.PostEvent("MySound")
    for _ in range(288):
        Ak.RenderAudio()
    assert Ak.StopOutputCapture() == 1
    assert soundfile.read(tmp_path / "mix.wav")[0] == pytest.approx(np.full(96_000, 0.1))


@pytest.mark.parametrize(
    ("call", "result", "reason"),
    [
        (lambda: Ak.PostEvent("MySond"), 0, "did you mean 'MySound'"),
        (lambda: Ak.PostEvent("MySound", None, 1, "text"), 0, "(cookie, type, info)"),
        (lambda: Ak.LoadBank("Other.bnk"), 66, "unknown bank"),
        (lambda: Ak.SetState("mood", "glad"), 15, "'calm', 'tense'"),
        (lambda: Ak.SetRTPCValue("MyParameter", math.nan), 95, "finite"),
        (lambda: Ak.SetRTPCValue("MyParameter", 1, None, 10, 9), 31, "from 0 to 8"),
        (lambda: Ak.SetRTPCValue("far", 1), 31, "follows the distance"),
        (lambda: Ak.SetObjectPosition("boy", 0, math.inf, 0), 95, "finite"),
        (lambda: Ak.SeekOnEvent("MySound", None, 500.0), 31, "a share of the length"),
        (lambda: Ak.SetScalingFactor("boy", 0), 31, "scaling factor"),
        (lambda: Ak.SetMaxNumVoicesLimit(999), 31, "max_voices=999"),
        (lambda: Ak.SetCurrentLanguage("Elvish"), 22, "unknown language"),
    ],
)
def test_a_failure_is_a_code_and_a_logged_reason(banks, caplog, call, result, reason):
    begin(banks, on_error=pytest.fail)
    assert call() == result
    assert reason in caplog.text


def test_no_argument_makes_a_call_raise_or_the_director_fail(banks, caplog, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    caplog.set_level("CRITICAL", "akpy.wwise")
    begin(banks)
    Ak.PostEvent("MySound")
    values = [None, 1, -2.5, math.nan, 10**400, "MySound", "MyParameter", b"x", [1], {}, np.ones(3), print]
    choose = np.random.default_rng(1).integers
    calls = [
        call
        for name, call in inspect.getmembers(Ak, inspect.isfunction)
        if name not in ("Init", "Term", "ClearBanks")
    ]
    for call, _ in itertools.product(calls, range(80)):
        count = len(inspect.signature(call).parameters)
        call(*(values[index] for index in choose(len(values), size=choose(1, count + 1) if count else 0)))
    assert np.isfinite(hear(1024)).all()
    assert not caplog.text


def test_a_capture_replays_every_command(banks, tmp_path):
    begin(banks, capture=tmp_path / "run.akcap")
    Ak.SetObjectPosition("boy", (0, 0, 50))
    hum = Ak.PostEvent("MySound", "boy")
    calls = [
        lambda: Ak.PostEvent("quiet"),
        lambda: Ak.PostEvent("tune", None, wwise.AK_MusicSyncAll, Calls()),
        lambda: Ak.SeekOnEvent("tune", None, 0.001),
        lambda: Ak.SetScalingFactor("boy", 4),
        lambda: Ak.SetRTPCValue("MyParameter", 0.2, "boy", bypassInterpolation=True),
        lambda: Ak.SetRTPCValue("MyParameter", 0.9, "boy", 15, 8),
        lambda: Ak.SetRTPCValueByPlayingID("MyParameter", 0.5, hum, 15, 0),
        lambda: Ak.ExecuteActionOnPlayingID(1, hum, 15, 1),
        lambda: Ak.ExecuteActionOnPlayingID(2, hum, 15, 7),
        lambda: Ak.ExecuteActionOnEvent("MySound", 1, "boy", 15, 2, hum),
        lambda: Ak.ExecuteActionOnEvent("MySound", 2, None, 15, 6),
        lambda: Ak.SetVolumeThreshold(-15),
        lambda: Ak.SetVolumeThreshold(-80),
        lambda: Ak.SetMaxNumVoicesLimit(1),
        lambda: Ak.StopPlayingID(hum, 15, 3),
        lambda: Ak.SetRandomSeed(4),
        *[lambda: Ak.PostEvent("dice")] * 8,
    ]
    heard = [hear(1024) for call in calls if call()]
    Ak.Term()
    replay = Replay(read_capture(tmp_path / "run.akcap"))
    assert np.array_equal(np.concatenate(list(replay.render()))[:, 0], np.concatenate(heard))
    assert (len(heard), replay.warnings, replay.doubts) == (len(calls), [], [])


def test_the_layer_imports_neither_the_importer_nor_the_compilers():
    heavy = {"akpy.wwise.importer", "lark", "scipy", "numba"}
    code = f"import sys; from akpy.wwise import *; AkSoundEngine; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"
