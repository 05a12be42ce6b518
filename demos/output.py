"""Where a demo's sound and trace go: to the device as it happens, or into files."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any, Self

import numpy as np
import soundfile
from numpy.typing import NDArray

import akpy

Entry = dict[str, Any]

FRAME_RATE = 60

#: After a stall a game slows down, rather than leap.
_LONGEST_FRAME = 0.1


class Output:
    """An engine, and the pace of the game's frames.

    With `out` or `offline` the sound is rendered and kept, and otherwise played. With no device it goes into
    `fallback`. An `interactive` game always runs in real time, and with no device in silence.
    """

    def __init__(
        self,
        banks: Path,
        *,
        out: Path | None,
        seed: int | None,
        fallback: Path,
        offline: bool = False,
        interactive: bool = False,
        watch: bool = False,
        capture: Path | None = None,
    ) -> None:
        self._out, self._interactive = out, interactive
        self._offline = offline or out is not None
        self._blocks: list[NDArray[np.float32]] = []
        self._frame_began: float | None = None
        # An edit may take away an event or a probe that the game names, and that must not end it.
        on_error = partial(print, file=sys.stderr) if watch else None
        open_engine = partial(akpy.Engine, banks, seed=seed, watch=watch, on_error=on_error, capture=capture)
        try:
            self.engine = open_engine(offline=self._offline)
        except akpy.AkError as error:
            # If the fault is the banks', these raise it again.
            if interactive:
                self.engine = open_engine(device="none")
                instead = "Going on without sound."
            else:
                self.engine = open_engine(offline=True)
                self._out, self._offline = fallback, True
                instead = f"Writing {fallback} instead."
            print(f"Cannot play ({error})\n{instead}", file=sys.stderr)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, fault: type[BaseException] | None, *details: object) -> None:
        self.engine.close()
        if self._out and not fault:
            with replacing(self._out) as file:
                soundfile.write(file, self.samples(), self.engine.sample_rate, "PCM_24", format="WAV")

    def samples(self) -> NDArray[np.float32]:
        """Return all that has been rendered."""
        return np.concatenate(self._blocks)

    def end_frame(self) -> float:
        """Commit what the game has done in this frame, let it sound, and return the frame's length."""
        self.engine.update()
        dt = self._wait() if self._interactive or not self._offline else 1 / FRAME_RATE
        if self._offline:
            self._blocks.append(self.engine.render(round(dt * self.engine.sample_rate)))
        return dt

    def fade_out(self, seconds: float) -> None:
        """Stop all sound, and turn the master down with it, as reverbs would ring on."""
        fade, passed = 0.8 * seconds, 0.0
        self.engine.stop_all(fade=fade)
        while passed < seconds:
            self.engine.bus("master").set_volume(max(1 - passed / fade, 0.0))
            passed += self.end_frame()

    def _wait(self) -> float:
        began = self._frame_began or time.perf_counter()
        time.sleep(max(began + 1 / FRAME_RATE - time.perf_counter(), 0.0))
        self._frame_began = time.perf_counter()
        return min(self._frame_began - began, _LONGEST_FRAME)


class Trace:
    """What happened, on the audio clock."""

    def __init__(self, engine: akpy.Engine) -> None:
        self._engine = engine
        self._entries: list[Entry] = []

    def add(self, kind: str, at: int | None = None, **details: object) -> None:
        """Note what happens on the frame `at`, or else on the frame where the next commit takes effect."""
        frame = self._engine.frame if at is None else at
        self._entries.append({"time": frame / self._engine.sample_rate, "kind": kind, **details})

    def entries(self, kind: str | None = None) -> list[Entry]:
        wanted = (entry for entry in self._entries if kind in (None, entry["kind"]))
        return sorted(wanted, key=itemgetter("time"))

    def write(self, path: Path) -> None:
        with replacing(path) as file:
            file.write_text(json.dumps(self.entries(), indent=1) + "\n", encoding="utf-8")


def check_writable(path: Path | None) -> None:
    """Refuse a path now, so that the fault does not wait for the end of the demo."""
    if path and path.is_dir():
        raise akpy.AkError(f"{path} is a folder; name a file to write")
    if path and not path.parent.is_dir():
        raise akpy.AkError(f"cannot write {path}, as there is no folder {path.parent}; make it first")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a file to write, which takes the place of `path` once it is whole."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.touch()
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, soundfile.SoundFileError) as error:
        reason = getattr(error, "strerror", None) or error
        raise akpy.AkError(f"cannot write {path} ({reason}); choose another place") from None
