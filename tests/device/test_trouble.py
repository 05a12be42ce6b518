import json
import os
import signal
import subprocess
import sys
import time

import pytest

from akpy.mixer.native import load_library
from benchmarks.sink import wait_until
from tests.device.listening import best_of_three
from tests.rig import CENTRE, build_project, fit_tone, tone
from tests.shared import ROOT

pytestmark = pytest.mark.device

PROJECT = """
sound loop "s.wav" { loop = forever }
sound once "s.wav"
event go { play loop }
event once { play once }
"""

GAMES = "-m", "tests.device.games"


@pytest.fixture
def launch(sink, tmp_path):
    """Give `launch(*arguments)`, which runs Python on those and the banks, and returns once it plays."""
    banks, children = build_project(tmp_path, PROJECT, s=tone(4800)), []
    load_library()

    def launch(*arguments, after=()):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, *arguments, banks, *after]
        child = subprocess.Popen(command, cwd=ROOT, env=os.environ | sink.environment, text=True, **pipes)
        children.append(child)
        assert child.stdout.readline().lower().startswith("playing")
        return child

    yield launch
    for child in children:
        child.kill()
        child.communicate()


def let_finish(child):
    out, err = child.communicate("\n", timeout=90)
    assert child.returncode == 0, err
    return json.loads(out), err


@pytest.mark.parametrize("fate", ["SIGKILL", "SIGSTOP"])
def test_a_server_that_dies_or_hangs_is_reported_once_and_the_game_runs_on(sink, launch, fate):
    child = launch(*GAMES, "be_interrupted")
    sink.signal(getattr(signal, fate))
    findings, _ = let_finish(child)
    (error,) = findings["errors"]
    assert error.startswith("the audio device has stopped")
    assert findings["done"]


@pytest.mark.parametrize("fate", ["SIGKILL", "SIGSTOP"])
def test_a_game_can_exit_just_after_its_server_has_died_or_hung(sink, launch, fate):
    child = launch(*GAMES, "just_exit")
    sink.signal(getattr(signal, fate))
    findings, err = let_finish(child)
    assert findings == {"real_voices": 1}
    assert "Traceback" not in err


@best_of_three
def test_the_tone_returns_with_a_server_that_now_runs_at_another_rate(sink, launch):
    child = launch(*GAMES, "outlast_the_server")
    sink.stop()
    assert child.stdout.readline() == "lost\n"
    sink.start(rate=44_100)
    with sink.recording() as recorded:
        wait_until(lambda: recorded()[:-22_050].any(), "the sound to return")
    findings, _ = let_finish(child)
    amplitude, rest = fit_tone(recorded()[-11_025:, 0], 480, 44_100)
    assert amplitude == pytest.approx(0.5 * CENTRE, abs=1e-3)
    assert abs(rest).max() < 1e-4
    assert findings["errors"] == 1


def test_games_exit_cleanly_with_a_loop_playing_and_no_close_call(launch):
    for child in [launch(*GAMES, "just_exit") for _ in range(4)]:
        findings, err = let_finish(child)
        # ALSA itself speaks up when the other games keep the sound server waiting.
        complaints = [line for line in err.splitlines() if not line.endswith("underrun occurred")]
        assert (findings, complaints) == ({"real_voices": 1}, [])


def test_a_stall_of_the_whole_process_is_counted_and_is_no_loss(launch):
    child = launch(*GAMES, "be_interrupted")
    child.send_signal(signal.SIGSTOP)
    time.sleep(0.5)
    child.send_signal(signal.SIGCONT)
    findings, _ = let_finish(child)
    assert findings["underruns"] >= 1
    assert findings["errors"] == []


def test_akpy_play_goes_on_until_ctrl_c(launch):
    child = launch("-m", "akpy", "play", after=["go"])
    with pytest.raises(subprocess.TimeoutExpired):
        child.wait(1)
    child.send_signal(signal.SIGINT)
    assert (*child.communicate(timeout=60), child.returncode) == ("Stopped.\n", "", 0)


def test_akpy_play_ends_when_the_device_is_lost(sink, launch):
    child = launch("-m", "akpy", "play", after=["go"])
    sink.stop()
    _, err = child.communicate(timeout=60)
    assert child.returncode == 1
    assert "error: the audio device has stopped" in err
