"""Each demo, live on a device, replays to the same samples. Run as a module, this is the game."""

import importlib
import io
import itertools
import json
import sys
from contextlib import closing, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

import pytest

import akpy
from akpy.mixer.native import load_library
from demos.output import FRAME_RATE, Output
from demos.running import perform
from tests.capture.runs import assert_replays_as_recorded
from tests.shared import ROOT
from tests.system.children import python


@pytest.mark.device
@pytest.mark.parametrize("name", ["boy", "shockwave", "range"])
def test_a_live_demo_replays_exactly(sink, tmp_path, name):
    akpy.build(ROOT / "authoring" / name, tmp_path / "banks")
    load_library()
    # ALSA may complain of underruns, which change nothing in the mix.
    game = python("-m", "tests.device.test_replay", name, tmp_path, 2, environment=sink.environment)
    assert game.returncode == 0, game.stderr
    assert_replays_as_recorded(tmp_path / "run.akcap", SimpleNamespace(**json.loads(game.stdout)))


def play_live(name, folder, seconds):
    demo = importlib.import_module(f"demos.{name}").run.__self__
    with Output(
        folder / "banks", out=None, seed=None, fallback=folder / "no.wav", capture=folder / "run.akcap"
    ) as output:
        assert not output._offline
        recording = output.engine.record_output(folder / "heard.wav")
        with closing(demo.game(output.engine, demo.journal(output.engine))) as game:
            perform(game, itertools.islice(demo.script(game), seconds * FRAME_RATE), output)
    return {
        "path": str(recording.path),
        "first_frame": recording.first_frame,
        "lost_frames": recording.lost_frames,
    }


if __name__ == "__main__":
    with redirect_stdout(io.StringIO()):
        findings = play_live(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
    print(json.dumps(findings))
