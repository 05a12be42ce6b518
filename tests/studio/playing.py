"""A game for the studio to attach to, and a way to hear what an engine puts out."""

import threading
import time

import numpy as np
import soundfile

from tests.rig import build_project, open_engine

_PATIENCE_SECONDS = 20


def until(condition):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


class Game:
    """A live, mono engine without a device, and a thread that updates it."""

    def __init__(self, folder, text, channels=1, **signals):
        self.banks = build_project(folder / "game", text, **signals)
        self.engine = open_engine(
            self.banks, offline=False, device="none", channels=channels, allow_studio=True
        )
        self._ending = threading.Event()
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._ending.set()
        self._thread.join()
        self.engine.close()

    def _run(self):
        while not self._ending.wait(0.01):
            self.engine.update()


class Ears:
    """Records an engine's output from now on."""

    def __init__(self, engine, path):
        self._recording = engine._core.director.monitor.record(path)

    def samples(self):
        with self._recording._lock:
            self._recording.write()
            return soundfile.read(self._recording.path)[0] if self._recording.frames else np.zeros(0)

    def has(self, level):
        """Say whether a steady level has been heard at any time."""
        return np.count_nonzero(np.abs(self.samples() - level) < 1e-4) > 100

    def wait_for(self, level):
        """Return once the output holds a steady level."""
        until(lambda: len(last := self.samples()[-512:]) and np.abs(last - level).max() < 1e-4)
