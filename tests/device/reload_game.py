"""Plays a project while it is edited: `python -m tests.device.reload_game PROJECT`."""

import json
import sys
from pathlib import Path

import akpy
from tests.device.games import finish, run_for
from tests.device.listening import run_until
from tests.rig import Wav, dc

EDITS = [("gain: 1", "gain: 0.5"), ("-0 dB", "-6.0206 dB"), ("bus b", "bus b { distortion { mix = 0 % } }")]


def edit_while_playing(project):
    engine, text = akpy.Engine(project, watch=True), project / "test.ak"
    engine.load_bank("main")
    engine.post_event("go")
    for count, edit in enumerate([*EDITS, None]):
        run_for(engine, 0.2)
        if edit:
            text.write_text(text.read_text().replace(*edit))
        else:
            Wav(dc((1000, 2)) * [0, 0.5]).write(project / "level.wav")
        run_until(engine, lambda count=count: engine.reloads > count)
    return finish(engine)


if __name__ == "__main__":
    print(json.dumps(edit_while_playing(Path(sys.argv[1]))))
