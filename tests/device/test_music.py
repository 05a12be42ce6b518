"""Music on a real device. Run as a module, this is the game that finds where the music says it is."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from tests.device.listening import bad_frames, best_of_three, record_game, render_game
from tests.rig import RATE, Wav, build_project, noise, open_engine
from tests.system.children import output_of

PLAYLIST = """
group band {{
    stream = {stream}
    playlist song {{ "a.wav" {{ exit = 0.9 s }}, "b.wav" {{ entry = 0.1 s, exit = 0.7 s }}, loop = forever }}
}}
event go {{ play song {{ delay = 200 ms }} }}
"""

#: Long enough that a position which left it out would be plainly wrong.
LATENCY = 0.3


@pytest.mark.device
@pytest.mark.parametrize("stream", ["false", "true"])
@best_of_three
def test_a_playlist_crosses_segments_while_the_game_holds_the_gil(sink, tmp_path, stream):
    a, b = (Wav(noise(4 * RATE, 2, seed) / 8, subtype="PCM_16") for seed in range(2))
    banks = build_project(tmp_path, PLAYLIST.format(stream=stream), a=a, b=b)
    recorded, findings = record_game(sink, "hold_the_gil", banks)
    assert findings["frames_without_python"] > 1.8 * RATE
    assert (findings["streams"] > 0, findings["starved"], findings["underruns"]) == (stream == "true", 0, 0)
    assert bad_frames(recorded, render_game(banks, 2.5)) == 0


@pytest.mark.device
@best_of_three
def test_the_position_is_that_of_what_is_heard(sink, tmp_path):
    # Each sample is a tenth of its own position.
    ruler = np.outer(np.arange(5 * RATE) / RATE / 10, [1, 1])
    banks = build_project(tmp_path, 'segment ruler "a.wav"\nevent go { play ruler }', a=ruler)
    with sink.recording() as recorded:
        recording = Path(sink.environment["ALSA_CONFIG_PATH"]).with_name("test.raw")
        findings = output_of("-m", "tests.device.test_music", banks, recording, environment=sink.environment)
    times, positions, frames = np.array(json.loads(findings)).T
    assert (np.diff(positions) >= 0).all()
    steady = positions > 1
    assert steady.sum() > 100
    errors = positions[steady] - 10 * recorded()[frames[steady].astype(int) - 1, 0]
    unevenness = np.diff(positions[steady]) - np.diff(times[steady])
    assert abs(np.median(errors)) < LATENCY / 6
    assert np.percentile(np.abs(unevenness), 95) < 0.002


def watch_the_position(banks, recording):
    """Yield the time, the position and the frames recorded so far."""
    with open_engine(banks, offline=False, channels=2, latency=LATENCY) as engine:
        playing = engine.post_event("go")
        while playing.position() < 2.5:
            engine.update()
            yield time.monotonic(), playing.position(), recording.stat().st_size // 8
            time.sleep(0.005)


if __name__ == "__main__":
    print(json.dumps(list(watch_the_position(*map(Path, sys.argv[1:])))))
