import os
import signal

import pytest

from tests.rig import build_project, dc
from tests.system.children import output_of, python

EXIT_WHILE_PLAYING = """
import sys, time, akpy
engine = akpy.Engine(sys.argv[1], device="none")
engine.load_bank("main")
engine.post_event("loop", on_end=print)
while not engine.stats().real_voices:
    engine.update()
    time.sleep(0.001)
time.sleep(float(sys.argv[2]))
print(engine.stats().real_voices)
"""

# Each copy opens an engine of its own and shuts the interpreter down. Only the imports are shared.
FIFTY_TIMES = """
import os, sys, akpy.engine.engine, akpy.mixer.native
akpy.mixer.native.load_library()
for index in range(50):
    if not (child := os.fork()):
        sys.argv.append(index / 5000)
        break
    assert os.waitpid(child, 0)[1] == 0
else:
    sys.exit()
"""

CTRL_C = """
import os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
while True:
    engine.post_event("once")
    engine.update()
"""

NO_PORTAUDIO = """
import sys
class Missing:
    def find_spec(name, path, target=None):
        if name == "sounddevice":
            raise OSError("PortAudio library not found")
sys.meta_path.insert(0, Missing)
"""

NO_DEVICE = """
import sys
from tests.device.fake import FakeSoundDevice
sys.modules["sounddevice"] = FakeSoundDevice()
"""

MAKE_DO = """
import akpy
with akpy.Engine(sys.argv[1], offline=True, channels=1) as engine:
    engine.load_bank("main")
    engine.post_event("once")
    engine.update()
    print(engine.render(1)[0, 0])
try:
    akpy.Engine(sys.argv[1])
except akpy.AkError as error:
    print(error)
with akpy.Engine(sys.argv[1], on_error=print) as engine:
    engine.load_bank("main")
    print(engine.post_event("once").wait(60))
"""


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    text = 'sound a "s.wav"\nsound b "s.wav" { loop = forever }\nevent once { play a }\nevent loop { play b }'
    return build_project(tmp_path_factory.mktemp("process"), text, s=dc(480))


@pytest.mark.known_fault
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_fifty_games_exit_cleanly_with_a_loop_playing_and_no_close_call(banks):
    assert output_of("-W", "ignore:This process", "-c", FIFTY_TIMES + EXIT_WHILE_PLAYING, banks) == "1\n" * 50


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_a_game_that_does_not_catch_ctrl_c_ends_with_that_alone(banks):
    child = python("-c", EXIT_WHILE_PLAYING + CTRL_C, banks, 0)
    assert (child.returncode, child.stdout) == (-signal.SIGINT, "1\n")
    assert child.stderr.count("Traceback") == 1 and child.stderr.endswith("KeyboardInterrupt\n")


@pytest.mark.known_fault
@pytest.mark.parametrize(
    ("machine", "cause", "cure"),
    [
        (NO_PORTAUDIO, "PortAudio cannot be loaded", "install"),
        (NO_DEVICE, "there is no audio output device", "Connect one"),
    ],
    ids=["no PortAudio", "no device"],
)
def test_without_sound_offline_works_and_the_engine_gives_the_cure_or_runs_on(banks, machine, cause, cure):
    sample, raised, reported, is_done = output_of("-c", machine + MAKE_DO, banks).splitlines()
    assert (sample, is_done) == ("0.5", "True")
    assert raised == reported
    assert raised.startswith(cause)
    assert cure in raised
    assert 'device="none"' in raised


def test_a_game_that_loads_banks_imports_no_tool(banks):
    tools = {"click", "lark", "numba", "rich", "scipy", "soundfile", "akpy.builder", "akpy.cli", "akpy.dsl"}
    code = f"import playdead\n{EXIT_WHILE_PLAYING}\nprint(*sys.modules)"
    modules = set(output_of("-c", code, banks, 0).split())
    assert "akpy.engine.engine" in modules
    assert modules & tools == set()
