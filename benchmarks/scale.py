"""Checks, builds, loads and plays a large game's project and one a tenth of it, each in a process of its own.

Memory is read from /proc, so this runs on Linux.
"""

import gc
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import akpy
from benchmarks.figures import Figure
from benchmarks.large_project import area_name, events_of, generate, record

AREAS = 100
SMALLER = 10
_EDITS = 3

# The command says what it has used as it ends: the peak in `wait4` would count this process too.
_COMMAND = """
import atexit, pathlib, sys
from akpy.cli import main
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text()))
main(sys.argv[1:])
"""


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: str


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        small, large = Path(name, "small"), Path(name, "large")
        generate(small / "project", AREAS // SMALLER)
        generate(large / "project", AREAS)
        os.sync()
        yield from measure_in(small, large)


def measure_in(small: Path, large: Path) -> Iterator[Figure]:
    checks = [_akpy(home, "check", "project") for home in (small, large)]
    yield from _compared("check: time", [run.seconds for run in checks], "s", at_most=10)
    yield from _compared("check: peak memory", [run.peak_mb for run in checks], "MB")

    builds = [_build(home) for home in (small, large)]
    yield from _compared("full build: time", [run.seconds for run in builds], "s")
    yield from _compared("full build: peak memory", [run.peak_mb for run in builds], "MB", at_most=1000)
    cores = len(os.sched_getaffinity(0))
    busy = builds[1].cpu_seconds / builds[1].seconds
    yield Figure(
        "full build: CPU time over wall time, large", busy, f"of {cores} cores", at_least=0.75 * cores
    )

    for name, edit, written in (
        ("a sound's volume", _edit_a_sound, 1),
        ("a WAV", _record_anew, 1),
        ("a bus's volume", _edit_a_bus, 1),
        ("a new WAV, sound and event", _add_an_event, 3),
    ):
        times = [_rebuild(home, edit, written) for home in (small, large)]
        yield from _compared(f"build after {name}", times, "s", at_most=2)

    _child("warm", small)
    games = [_child("play", home) for home in (small, large)]
    for name, unit in (
        ("load all banks: time", "s"),
        ("load all banks: private memory", "MB"),
        ("play every event: time", "s"),
        ("load and play: peak memory", "MB"),
    ):
        yield from _compared(name, [game[name] for game in games], unit)

    text = 'random beds { "../project/*/audio/bed.wav" }\nevent go { play beds }'
    (large / "pcm").mkdir()
    (large / "pcm" / "beds.ak").write_text(text, encoding="utf-8")
    _akpy(large, "build", "pcm", "-o", "pcm_banks")
    size = (large / "pcm_banks" / "main.bnk").stat().st_size / 1e6
    added = _child("load", large / "pcm_banks")["private"]
    yield Figure(
        f"private memory added by a PCM bank of {size:.0f} MB", added, "MB", at_most=round(size / 50)
    )


def _compared(name: str, values: list[float], unit: str, at_most: float = np.inf) -> Iterator[Figure]:
    small, large = values
    yield Figure(f"{name}, small", small, unit)
    yield Figure(f"{name}, large", large, unit, at_most=at_most)
    yield Figure(f"{name}, growth", large / small, "times", at_most=SMALLER)


def _akpy(home: Path, *arguments: str) -> Run:
    """The commands work with threads, so the one process is the whole tree."""
    environment = os.environ | {"AKPY_CACHE_DIR": str(home / "cache")}
    before, start = os.times(), time.perf_counter()
    command = [sys.executable, "-c", _COMMAND, *arguments]
    output = subprocess.check_output(command, cwd=home, env=environment, text=True)
    seconds, after = time.perf_counter() - start, os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Run(seconds, cpu, _megabytes("VmHWM", output), output)


def _build(home: Path) -> Run:
    return _akpy(home, "build", "project", "-o", "banks")


def _rebuild(home: Path, edit: Callable[[Path, int], None], written: int) -> float:
    times = []
    for number in range(_EDITS):
        edit(home / "project" / area_name(1 + number), number)
        run = _build(home)
        if run.output.count("wrote ") != written:
            raise RuntimeError(f"the build should have written {written} files:\n{run.output}")
        times.append(run.seconds)
    return statistics.median(times)


def _replace(path: Path, old: str, new: str) -> None:
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")


def _edit_a_sound(area: Path, number: int) -> None:
    _replace(area / "props.ak", "volume = -4 dB", "volume = -5 dB")


def _record_anew(area: Path, number: int) -> None:
    record(area / "audio" / "line_0.wav", 1.0, 1, np.random.default_rng([AREAS, number]))


def _edit_a_bus(area: Path, number: int) -> None:
    _replace(area.with_name("mix.ak"), f"volume = -{15 + number} dB", f"volume = -{16 + number} dB")


def _add_an_event(area: Path, number: int) -> None:
    name = f"{area.name}_new"
    record(area / "audio" / "new.wav", 0.5, 1, np.random.default_rng([AREAS + 1, number]))
    new = f'sound {name} "audio/new.wav"\nevent {name} {{ play {name} }}\n'
    _replace(area / "events.ak", f"bank {area.name} {{", f"{new}bank {area.name} {{ {name}")


def _child(job: str, folder: Path) -> dict[str, float]:
    command = [sys.executable, "-m", __name__, job, str(folder)]
    figures: dict[str, float] = json.loads(subprocess.check_output(command))
    return figures


def _megabytes(field: str, status: str | None = None) -> float:
    (size,) = re.findall(rf"{field}:\s+(\d+) kB", status or Path("/proc/self/status").read_text())
    return int(size) * 1024 / 1e6


def _warm(home: Path) -> dict[str, float]:
    """Have the mixer and the graphs compiled, which is done once for a machine."""
    with akpy.Engine(home / "banks", offline=True) as engine:
        engine.load_bank(area_name(0))
    return {}


def _load(banks: Path) -> dict[str, float]:
    with akpy.Engine(banks, offline=True) as engine:
        before = _megabytes("RssAnon")
        engine.load_bank("main")
        return {"private": _megabytes("RssAnon") - before}


def _play(home: Path) -> dict[str, float]:
    areas = sorted(path.stem for path in (home / "banks").glob("area*.bnk"))
    with akpy.Engine(home / "banks", offline=True, seed=1) as engine:
        before, start = _megabytes("RssAnon"), time.perf_counter()
        for area in areas:
            engine.load_bank(area)
        # The full collection that loading has made due would otherwise count as playing.
        gc.collect()
        loaded, private = time.perf_counter(), _megabytes("RssAnon") - before
        for area in areas:
            peak = 0.0
            for event in events_of(area):
                engine.post_event(event)
                engine.update()
                peak = max(peak, engine.render(800).max())
            if peak < 0.001:
                raise RuntimeError(f"{area} made no sound")
            engine.stop_all()
        return {
            "load all banks: time": loaded - start,
            "load all banks: private memory": private,
            "play every event: time": time.perf_counter() - loaded,
            "load and play: peak memory": _megabytes("VmHWM"),
        }


if __name__ == "__main__":
    print(json.dumps({"warm": _warm, "load": _load, "play": _play}[sys.argv[1]](Path(sys.argv[2]))))
