"""Games that post the event `go` on the default device. Each needs a process of its own, because
PortAudio finds its devices only once: `python -m tests.device.games NAME BANKS` prints its findings.
"""

import ctypes
import gc
import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import attrs
import numpy as np

from tests.rig import RATE, open_engine


def start(banks, **options):
    engine = open_engine(banks, **{"offline": False, "channels": 2, **options})
    engine.post_event("go")
    run_for(engine, 0.3)
    return engine


def run_for(engine, seconds):
    end = engine.frame + seconds * RATE
    while engine.frame < end:
        engine.update()
        time.sleep(0.01)


def finish(engine, **findings):
    with engine:
        run_for(engine, 0.3)
        return attrs.asdict(engine.stats()) | findings


def sleep_in_c(engine, library, seconds):
    """Return the most frames that were mixed while another Python thread could not run."""
    frames, is_over = [engine.frame], threading.Event()

    def watch():
        while not is_over.wait(0.005):
            frames.append(engine.frame)

    watcher = threading.Thread(target=watch)
    watcher.start()
    library(None).usleep(round(seconds * 1e6))
    is_over.set()
    watcher.join()
    return int(np.diff([*frames, engine.frame]).max())


def hold_the_gil(banks):
    engine = start(banks)
    return finish(engine, frames_without_python=sleep_in_c(engine, ctypes.PyDLL, 2))


def record_and_hold_the_gil(banks):
    engine = open_engine(banks, offline=False, channels=2)
    recording = engine.record_output(banks / "out.wav")
    engine.post_event("go")
    run_for(engine, 0.3)
    findings = finish(engine, frames_without_python=sleep_in_c(engine, ctypes.PyDLL, 2))
    return findings | {"lost_frames": recording.lost_frames}


def hold_the_gil_later(banks):
    engine = start(banks)
    run_for(engine, 3.2)
    return finish(engine, frames_without_python=sleep_in_c(engine, ctypes.PyDLL, 2))


def sleep_without_the_gil(banks):
    engine = start(banks)
    return finish(engine, frames_without_python=sleep_in_c(engine, ctypes.CDLL, 1))


def keep_python_busy(banks):
    heap = [[number] for number in range(1_000_000)]
    engine = start(banks)
    end = engine.frame + RATE
    while engine.frame < end:
        sum(range(1000))
    gc.collect()
    sleep_in_c(engine, ctypes.PyDLL, 0.05)
    return finish(engine, objects=len(heap))


def play_briefly(banks):
    return finish(start(banks))


def play_for_four_seconds(banks):
    engine = start(banks)
    run_for(engine, 3.4)
    return finish(engine)


def close_as_the_sound_ends(banks):
    with open_engine(banks, offline=False, channels=2) as engine:
        return {"done": engine.post_event("go").wait()}


def be_interrupted(banks):
    """Says when it plays, and goes on once it is given a line."""
    errors = []
    engine = start(banks, on_error=errors.append)
    print("playing", flush=True)
    input()
    playing = engine.post_event("once")
    return finish(engine, done=playing.wait(60), errors=[str(error) for error in errors])


def outlast_the_server(banks):
    """Says when it plays and when it has been told of a loss, and goes on until it is given a line."""
    import sounddevice

    def refuse_all_but_its_rate(stream, *arguments, samplerate, **options):
        if errors and samplerate != 44_100:
            raise sounddevice.PortAudioError("Invalid sample rate")
        open_stream(stream, *arguments, samplerate=samplerate, **options)

    # A sound server would convert the rate itself, where a card refuses it.
    open_stream, sounddevice._StreamBase.__init__ = sounddevice._StreamBase.__init__, refuse_all_but_its_rate
    errors = []
    engine = start(banks, on_error=errors.append)
    print("playing", flush=True)
    while not errors:
        run_for(engine, 0.05)
    print("lost", flush=True)
    input()
    return finish(engine, errors=len(errors))


def lose_focus(banks):
    """Finds how many streams the server has, and how many threads are pinned, before, between and after."""

    def look():
        streams = subprocess.check_output(["pactl", "list", "short", "sink-inputs"]).splitlines()
        threads = [int(task.name) for task in Path("/proc/self/task").iterdir()]
        return len(streams), sum(os.sched_getaffinity(thread) == {core} for thread in threads)

    core = max(os.sched_getaffinity(0))
    engine = start(banks, audio_core=core)
    looks = [look()]
    engine.suspend()
    time.sleep(1)
    looks.append(look())
    engine.wake()
    run_for(engine, 0.3)
    return finish(engine, looks=[*looks, look()])


def play_in_surround(banks):
    return finish(start(banks, channels=8))


def just_exit(banks):
    """Says when it plays, and once it is given a line, leaves with the sound playing."""
    engine = start(banks)
    print("playing", flush=True)
    input()
    return {"real_voices": engine.stats().real_voices}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](Path(sys.argv[2]))))
