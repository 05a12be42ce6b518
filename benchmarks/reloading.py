"""From a save to the changed sound, in a project of 1,000 sounds that a game is playing."""

import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import soundfile

import akpy
from benchmarks.figures import Figure
from benchmarks.projects import RATE, noises

FILES, SOUNDS_IN_FILE, LOOPS, SAVES = 5, 200, 32, 10
GAME_FRAME = 1 / 60
PATIENCE_SECONDS = 30

# Each edited thing feeds a meter, which tells the game in which block the mix has changed.
PROBES = """
parameter level {{ range = -96..0 }}
bus metered {{ meter {{ parameter = level, release = 0 s }}, bus inner {{ volume = {bus} dB }} }}
sound probe "probe.wav" {{ loop = forever, bus = inner, volume = {sound} dB }}
graph wired {{
    bus = inner
    let body = wave("steady.wav", start: on_start, loop: true, gain: db_to_linear({graph} dB))
}}
event sound {{ play probe }}
event graph {{ play wired }}
"""

#: Writes the quiet version of something, or the loud one.
Edit = Callable[[Path, bool], None]


def measure() -> Iterator[Figure]:
    edits: dict[str, tuple[str, Edit]] = {
        "a sound's volume": ("sound", lambda project, quiet: _write_text(project, sound=-20 * quiet)),
        "a bus's volume": ("sound", lambda project, quiet: _write_text(project, bus=-20 * quiet)),
        "a graph": ("graph", lambda project, quiet: _write_text(project, graph=-20 * quiet)),
        "a WAV": ("sound", _write_probe),
    }
    with tempfile.TemporaryDirectory() as name:
        project, banks = Path(name, "project"), Path(name, "banks")
        _write_project(project)
        for what, (event, edit) in edits.items():
            yield from _figures(f"watch=True, {what}", _times(project, project, event, edit))
        with _building(project, banks):
            for what, (event, edit) in edits.items():
                yield from _figures(f"build --watch, {what}", _times(project, banks, event, edit))


def _figures(name: str, times: list[float]) -> Iterator[Figure]:
    yield Figure(f"{name}: median", statistics.median(times) * 1e3, "ms", at_most=250)
    yield Figure(f"{name}: worst of {len(times)}", max(times) * 1e3, "ms")


def _times(project: Path, watched: Path, event: str, edit: Edit) -> list[float]:
    with akpy.Engine(watched, watch=True, device="none") as engine:
        engine.load_bank("main")
        for index in range(LOOPS):
            engine.post_event(f"play_{index}")
        engine.post_event(event)
        _run_until(engine, is_quiet=False)
        times = []
        for save in range(SAVES):
            _run_until(engine, is_quiet=save % 2 == 1, at_least=0.3)
            start = time.perf_counter()
            edit(project, save % 2 == 0)
            _run_until(engine, is_quiet=save % 2 == 0)
            times.append(time.perf_counter() - start)
        return times


def _run_until(engine: akpy.Engine, is_quiet: bool, at_least: float = 0.0) -> None:
    start = next_update = time.perf_counter()
    while (now := time.perf_counter()) < start + at_least or (engine.get_rtpc("level") < -20) != is_quiet:
        if now > start + PATIENCE_SECONDS:
            raise RuntimeError("the saved change was never heard")
        if now >= next_update:
            engine.update()
            next_update += GAME_FRAME
        time.sleep(0.002)


@contextlib.contextmanager
def _building(project: Path, banks: Path) -> Iterator[None]:
    command = [sys.executable, "-m", "akpy", "build", str(project), "-o", str(banks), "--watch"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as builder:
        try:
            while not (banks / "ids.py").exists() and builder.poll() is None:
                time.sleep(0.1)
            yield
        finally:
            builder.terminate()


def _write_project(project: Path) -> None:
    (project / "audio").mkdir(parents=True)
    for index, samples in enumerate(noises(FILES * SOUNDS_IN_FILE, RATE // 2)):
        soundfile.write(project / "audio" / f"{index}.wav", samples, RATE)
    soundfile.write(project / "steady.wav", np.full(RATE, 0.5), RATE)
    _write_probe(project, False)
    for file in range(1, FILES):
        (project / f"{file}.ak").write_text(_sounds(file), encoding="utf-8")
    _write_text(project)


def _sounds(file: int) -> str:
    return "".join(
        f'sound s{index} "audio/{index}.wav" {{ loop = forever }}\nevent play_{index} {{ play s{index} }}\n'
        for index in range(file * SOUNDS_IN_FILE, (file + 1) * SOUNDS_IN_FILE)
    )


def _write_text(project: Path, sound: int = 0, bus: int = 0, graph: int = 0) -> None:
    text = PROBES.format(sound=sound, bus=bus, graph=graph) + _sounds(0)
    (project / "0.ak").write_text(text, encoding="utf-8")


def _write_probe(project: Path, is_quiet: bool) -> None:
    soundfile.write(project / "probe.wav", np.full(RATE, 0.05 if is_quiet else 0.5), RATE)
