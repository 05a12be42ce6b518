"""Ctrl-C from a terminal, which reaches the whole group of a command's processes."""

import os
import signal
import subprocess
import sys

import pytest

from akpy.mixer.native import load_library
from tests.rig import build_project, noise
from tests.shared import ROOT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")

# A shell may start the tests with Ctrl-C ignored.
AKPY = """
import signal, akpy.cli
signal.signal(signal.SIGINT, signal.default_int_handler)
akpy.cli.main()
"""

SAY_WHEN_WORKERS_ENCODE = """
import time, akpy.builder.audio as audio
def pack(*arguments, pack=audio.pack):
    print("encoding\\n", end="", flush=True)
    time.sleep(0.1)
    return pack(*arguments)
audio.pack = pack
"""


def interrupt(*arguments, prelude=""):
    """Press Ctrl-C after the first line. Return the exit status, and the last line."""
    command = [sys.executable, "-uc", prelude + AKPY, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=ROOT, start_new_session=True, **pipes) as child:
        try:
            child.stdout.readline()
            os.killpg(child.pid, signal.SIGINT)
            output = child.communicate(timeout=60)[0]
        finally:
            child.kill()
    with pytest.raises(ProcessLookupError):
        os.killpg(child.pid, 0)
    assert "Traceback" not in output
    return child.returncode, output.replace("encoding", "").split()[-1]


def test_ctrl_c_stops_an_endless_sound(tmp_path):
    text = 'sound a "a.wav" { loop = forever, stream = true }\nevent go { play a }'
    banks = build_project(tmp_path, text, a=noise(200_000))
    load_library()
    akpy_play = "play", banks, "go", "--device", "none"
    assert interrupt(*akpy_play) == (0, "Stopped.")


def test_ctrl_c_ends_a_build_whose_workers_are_busy(tmp_path):
    tones = (f"tone t{n} {{ frequency = {100 + n} Hz, duration = 10 ms, codec = flac }}" for n in range(900))
    (tmp_path / "tones.ak").write_text("\n".join(tones))
    akpy_build = "build", tmp_path, "-o", tmp_path / "banks"
    assert interrupt(*akpy_build, prelude=SAY_WHEN_WORKERS_ENCODE) == (130, "Interrupted.")
    assert [path.name for path in tmp_path.iterdir()] == ["tones.ak"]
