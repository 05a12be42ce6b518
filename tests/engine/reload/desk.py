"""A designer's desk: a project that is edited while an engine plays it."""

import contextlib
import time
from unittest import mock

import numpy as np

import akpy
from tests.rig import Wav, hear

_PATIENCE_SECONDS = 20


class Desk:
    def __init__(self, folder, text, *, banks=("main",), **keywords):
        self.folder, self.text, self.errors = folder, text, []
        folder.mkdir()
        signals = {name: x for name, x in keywords.items() if isinstance(x, Wav | np.ndarray)}
        options = {"offline": True, "seed": 1, "channels": 1, "on_error": self.errors.append}
        options |= {name: x for name, x in keywords.items() if name not in signals}
        self.write(text, **signals)
        self.engine = akpy.Engine(folder, watch=True, **options)
        for bank in banks:
            self.engine.load_bank(bank)

    def write(self, text=None, **signals):
        for name, signal in signals.items():
            (signal if isinstance(signal, Wav) else Wav(signal)).write(self.folder / f"{name}.wav")
        if text is not None:
            self.text = text
            (self.folder / "test.ak").write_text(text, encoding="utf-8")

    def save(self, text=None, **signals):
        """Write files, and update until they have taken effect. Offline, no sound passes meanwhile."""
        count = self.engine.reloads
        self.write(text, **signals)
        self.until(lambda: self.engine.reloads > count or self.errors)
        assert not self.errors

    def edit(self, old, new, **signals):
        assert old in self.text
        self.save(self.text.replace(old, new), **signals)

    @contextlib.contextmanager
    def late_batches(self):
        """Have the mixer run on without new commands, as it does on a device while they are made."""
        with mock.patch.object(self.engine._core.director.mixer, "commit"):
            yield

    def until(self, condition):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self.engine.update() or not condition():
            assert time.monotonic() < deadline
            time.sleep(0.002)

    def play(self, frames, event="go", **options):
        self.playing = self.engine.post_event(event, **options)
        return self.hear(frames)

    def hear(self, frames):
        return hear(self.engine, frames)
