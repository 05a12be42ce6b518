import os

import numpy as np
import pytest

from tests.device.listening import bad_frames, best_of_three, from_first_sound, record_game, render_game
from tests.rig import CENTRE, RATE, Wav, build_project, dc, largest_step, noise, tone
from tests.system.children import output_of

pytestmark = pytest.mark.device

LOOP = 'sound s "s.wav" { loop = forever }\nevent go { play s }'
SEQUENCE = """
sequence s { "a.wav", "b.wav", continuous = true, loop = forever, pitch = 3 st }
event go { play s }
"""


@pytest.fixture
def loop(tmp_path):
    return build_project(tmp_path / "loop", LOOP, s=noise(4801, 2))


@pytest.fixture
def pitched_sequence(tmp_path):
    a, b = np.split(tone(22_050, rate=44_100), [10_007])
    return build_project(tmp_path / "sequence", SEQUENCE, a=Wav(a, 44_100), b=Wav(b, 44_100))


@pytest.mark.parametrize("project", ["loop", "pitched_sequence"])
@best_of_three
def test_sound_plays_through_a_two_second_hold_of_the_gil_without_one_bad_sample(sink, request, project):
    banks = request.getfixturevalue(project)
    recorded, findings = record_game(sink, "hold_the_gil", banks)
    assert findings["frames_without_python"] > 1.9 * RATE
    assert bad_frames(recorded, render_game(banks, 2.5)) == 0
    assert findings["underruns"] == 0


@best_of_three
def test_the_checks_notice_a_hold_that_is_none_and_a_dropout_that_is_planted(sink, loop):
    recorded, findings = record_game(sink, "sleep_without_the_gil", loop)
    assert findings["frames_without_python"] < RATE / 2
    expected = np.tile(noise(4801, 2), (10, 1))
    assert bad_frames(recorded, expected) == 0
    assert bad_frames(np.insert(recorded, 48_000, 0, axis=0), expected) == 10
    recorded[1000] = 0
    assert bad_frames(recorded, expected) == 1


@pytest.mark.known_fault
@best_of_three
def test_a_busy_loop_a_full_collection_and_a_short_hold_cause_no_underrun(sink, loop):
    recorded, findings = record_game(sink, "keep_python_busy", loop)
    assert findings["underruns"] == 0
    assert bad_frames(recorded, render_game(loop, 1.6)) == 0


@best_of_three
def test_closing_does_not_click(sink, tmp_path):
    recorded, _ = record_game(sink, "play_briefly", build_project(tmp_path / "dc", LOOP, s=dc(4800)))
    assert (recorded[0, 0], recorded[-1, 0]) == (pytest.approx(0.5 * CENTRE), 0)
    assert largest_step(recorded) < 0.01


@best_of_three
def test_closing_as_a_sound_ends_does_not_cut_it_short(sink, tmp_path):
    banks = build_project(tmp_path, 'sound s "s.wav"\nevent go { play s }', s=noise(9000, 2))
    recorded, _ = record_game(sink, "close_as_the_sound_ends", banks)
    assert bad_frames(recorded, noise(9000, 2)) == 0


@best_of_three
def test_akpy_play_sounds_on_the_device(sink, tmp_path):
    build_project(tmp_path, 'sound s "s.wav"', s=noise(4000, 2))
    with sink.recording() as recorded:
        arguments = "play", tmp_path / "project", "s", "--repeat", 3, "--every", 0.1
        output_of("-m", "akpy", *arguments, environment=sink.environment)
    expected = np.tile(np.pad(noise(4000, 2), ((0, 800), (0, 0))), (3, 1))
    assert bad_frames(from_first_sound(recorded()), expected) == 0


@best_of_three
def test_a_suspension_frees_the_device_without_a_click_and_the_audio_thread_stays_pinned(sink, tmp_path):
    recorded, findings = record_game(sink, "lose_focus", build_project(tmp_path, LOOP, s=dc(4800)))
    streams, pinned = zip(*findings["looks"], strict=True)
    assert streams == (1, 0, 1)
    assert pinned == (1, 0, 1) or len(os.sched_getaffinity(0)) == 1
    assert np.count_nonzero(np.diff(recorded[:, 0] > 0.1)) == 3
    assert largest_step(recorded) < 0.01


def test_each_channel_of_seven_point_one_reaches_its_speaker(sink, tmp_path):
    as_in_wav = "front-left front-right front-center lfe rear-left rear-right side-left side-right"
    sink.stop()
    sink.start(speakers=as_in_wav.split())
    levels = np.arange(1, 9) / 16
    banks = build_project(tmp_path, LOOP, s=np.tile(levels, (4800, 1)))
    recorded, _ = record_game(sink, "play_in_surround", banks)
    assert recorded.max(axis=0) == pytest.approx(levels)


def test_the_doctor_finds_the_device(sink):
    out = output_of("-m", "akpy", "doctor", environment=sink.environment)
    assert "PortAudio: ok, V19" in out
    assert "Devices: ok\n  * 0: default (ALSA, " in out


def test_an_unknown_device_is_refused_with_those_that_there_are(sink, loop):
    code = "import akpy, sys; akpy.Engine(sys.argv[1], device='tuba', on_error=print)"
    out = output_of("-c", code, loop, environment=sink.environment)
    assert "there is no output device 'tuba'" in out
    assert "0: 'default'" in out


def test_sounddevice_has_the_private_parts_that_akpy_uses(sink):
    code = """
import ctypes, threading, sounddevice
is_called, seen = threading.Event(), set()

@ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_void_p] * 2, ctypes.c_ulong, *[ctypes.c_void_p] * 3)
def callback(source, target, frames, times, flags, data):
    seen.add((frames, data))
    is_called.set()
    return sounddevice._lib.paAbort

stream = sounddevice._StreamBase(
    "output", blocksize=64, channels=2, dtype="float32", wrap_callback=None,
    callback=ctypes.cast(callback, ctypes.c_void_p).value, userdata=sounddevice._ffi.cast("void *", 1234),
)
with stream:
    is_called.wait(20)
print(seen, sounddevice._lib.paAbort, callable(sounddevice._exit_handler))
sounddevice._terminate()
print(sounddevice._initialized)
sounddevice._initialize()
"""
    assert output_of("-c", code, environment=sink.environment) == "{(64, 1234)} 2 True\n0\n"
