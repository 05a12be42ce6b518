"""Compiles ahead all that a game will need: behind its loading screen, or as it is packaged."""

import atexit
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from pathlib import Path

from llvmlite.binding import ffi

from akpy.graph.compiler.library import known_units
from akpy.mixer.native import MIXER
from akpy.model.errors import AkError
from akpy.native.cache import Unit, write_code
from akpy.native.processors import levels
from akpy.native.progress import Meter

_SECONDS_BETWEEN_CALLS = 1 / 30


def prepare(*, on_progress: Callable[[float], object] | None = None) -> None:
    """Compile the mixer, the built-in nodes and the game's imported nodes, unless they are compiled already.

    Meanwhile `on_progress` is called on this thread, up to 30 times a second, with a fraction that rises
    to 1. If it raises, so does this call, at once.
    """
    if on_progress is not None and not callable(on_progress):
        raise AkError(f"on_progress must be a function of one argument, not {on_progress!r}")
    report = on_progress or (lambda fraction: None)
    if missing := [unit for unit in _units() if not unit.kept()]:
        meter, outcome = Meter(sum(unit.seconds for unit in missing)), Future[None]()
        report(0.0)
        threading.Thread(
            target=_compile, args=(missing, meter, outcome), name="akpy compiler", daemon=True
        ).start()
        # If the player quits, the process must not be torn down while that thread is inside LLVM.
        atexit.register(ffi.lib._lock.__enter__)
        while not wait([outcome], _SECONDS_BETWEEN_CALLS).done:
            report(meter.fraction)
        outcome.result()
    report(1.0)


def package(folder: Path) -> None:
    """Fill `folder` with what `prepare` would compile, for each level of this processor's family."""
    for unit in _units():
        for level in levels():
            write_code(unit.packaged_file(folder, level), unit.code_for(level))


def _units() -> list[Unit]:
    return [MIXER, *known_units()]


def _compile(units: Sequence[Unit], meter: Meter, outcome: Future[None]) -> None:
    try:
        for unit in units:
            with meter.measuring(unit.seconds):
                unit.code()
    except BaseException as error:
        outcome.set_exception(error)
    else:
        outcome.set_result(None)
