"""Freezes a small pygame game with PyInstaller on Linux, and launches it as a player would, with no cache."""

import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from importlib import metadata
from pathlib import Path

import numpy as np
from packaging.requirements import Requirement
from PyInstaller.archive.readers import pkg_archive_contents

import benchmarks.walk.nodes  # noqa: F401
from akpy.native.processors import levels
from benchmarks import sink
from benchmarks.figures import Figure
from benchmarks.projects import RATE, built, noises

ROOT = Path(__file__).parents[1]
GAME = ROOT / "benchmarks" / "walk"

#: Processors for qemu to emulate, with the level that each must get.
OTHER_PROCESSORS = {"Nehalem": "x86-64-v2", "Haswell": "x86-64-v3"}

#: A tool that builds the game's project before it plays it, and so needs the grammar and the extension.
BUILDING = """
import os, sys, akpy, benchmarks.walk.nodes
akpy.build(os.environ["PROJECT"], sys.prefix + "/benchmarks/walk/banks")
import benchmarks.walk.game
"""

Command = Sequence[str | Path]


def measure() -> Iterator[Figure]:
    yield from _installed_sizes()
    text, sounds = (GAME / "walk.ak").read_text(encoding="utf-8"), [*noises(1, 5 * RATE), *noises(1, 4800)]
    with built(text, sounds) as banks, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        game = _freeze(GAME / "game.py", folder, f"--add-data={banks}:banks")
        yield Figure("the frozen game", size := _megabytes(game.parent), "MB")
        yield Figure("  of which llvmlite", _megabytes(game.parent / "_internal" / "llvmlite"), "MB")
        yield Figure("  of which akpy's machine code", _megabytes(game.parent / "_internal" / "akpy"), "MB")
        unwanted = _packages_in(game) & {"lark", "numba", "scipy"}
        yield Figure("lark, numba and scipy in it", len(unwanted), "packages", at_most=0)

        if (game.parent / "_internal" / "libasound.so.2").exists():
            raise RuntimeError("the frozen game has a copy of ALSA's library")

        player = {"AKPY_CACHE_DIR": str(folder / "cache"), "PATH": "", "PYTHONPATH": ""}
        lowest = {"NUMBA_CPU_NAME": levels()[-1].name}
        if missing := sink.missing_tools():
            print(f"  The launches are not timed without {', '.join(missing)}.")
        else:
            with sink.running_sink() as device:
                for label, level in (
                    ("first launch, to the first sound", {}),
                    ("  at the lowest level", lowest),
                ):
                    times = [_time_to_sound(game, player | device.environment | level) for _ in range(5)]
                    yield Figure(label, statistics.median(times), "s", at_most=3)

        script = shutil.copy(GAME / "game.py", banks.parent)
        unfrozen = _record([sys.executable, script], folder, {"PYTHONPATH": str(ROOT)})

        def compared(label: str, command: Command, environment: Mapping[str, str], level: str = "") -> Figure:
            difference = float(np.abs(_record(command, folder, environment, level) - unfrozen).max())
            return Figure(label, difference, "of full scale", at_most=1e-5)

        yield compared("largest difference from the unfrozen game", [game], player)
        yield compared("  at the lowest level", [game], player | lowest, levels()[-1].name)
        if (qemu := shutil.which("qemu-x86_64")) and platform.machine() == "x86_64":
            emulated = player | _as_restarted(game)
            for model, name in OTHER_PROCESSORS.items():
                yield compared(f"  on an emulated {model}", [qemu, "-cpu", model, game], emulated, name)
        else:
            print("  Other processors are not tried without qemu-user.")
        if (folder / "cache").exists() or _megabytes(game.parent) != size:
            raise RuntimeError("the frozen game wrote to the cache or to its own folder")

        (folder / "tool.py").write_text(BUILDING, encoding="utf-8")
        tool = _freeze(folder / "tool.py", folder, "--hidden-import=akpy.builder", "--optimize=2")
        project = {"PROJECT": str(banks.parent / "project")}
        yield compared("  in a frozen tool that builds the banks too", [tool], player | project)


def _installed_sizes() -> Iterator[Figure]:
    """akpy's own folders, and the files of each distribution that it needs, all without byte code."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    own = (ROOT / each for each in project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"])
    sizes, needed = {"akpy-audio": sum(map(_megabytes, own))}, _needs("akpy-audio")
    for name in needed:
        if name not in sizes:
            files = (Path(file.locate()) for file in metadata.files(name) or () if file.suffix != ".pyc")
            sizes[name] = sum(file.stat().st_size for file in files) / 1e6
            needed += _needs(name)
    yield Figure("installed, without extras", sum(sizes.values()), "MB")
    for name, size in sorted(sizes.items(), key=lambda item: -item[1]):
        if size >= 2:
            yield Figure(f"  {name}", size, "MB")
    yield Figure("  all others", sum(size for size in sizes.values() if size < 2), "MB")


def _needs(distribution: str) -> list[str]:
    requirements = map(Requirement, metadata.requires(distribution) or ())
    wanted = (each for each in requirements if not each.marker or each.marker.evaluate({"extra": ""}))
    return [each.name.lower().replace("_", "-") for each in wanted]


def _megabytes(folder: Path) -> float:
    files = (path for path in folder.rglob("*") if path.suffix != ".pyc" and not path.is_dir())
    return sum(path.lstat().st_size for path in files) / 1e6


def _freeze(script: Path, folder: Path, *options: str) -> Path:
    command = [sys.executable, "-m", "PyInstaller", f"--paths={ROOT}", *options, str(script)]
    if (run := subprocess.run(command, cwd=folder, capture_output=True, text=True)).returncode:
        raise RuntimeError(f"PyInstaller failed: {run.stderr}")
    return folder / "dist" / script.stem / script.stem


def _packages_in(program: Path) -> set[str]:
    names = [
        *pkg_archive_contents(program),
        *(path.name for path in (program.parent / "_internal").iterdir()),
    ]
    if "akpy.engine.engine" not in names:
        raise RuntimeError("the frozen game's modules could not be listed")
    return {name.partition(".")[0] for name in names}


def _as_restarted(game: Path) -> dict[str, str]:
    """PyInstaller's launcher would set these and start itself again, and so leave the emulator."""
    libraries = str(game.parent / "_internal")
    return {"_PYI_PARENT_PROCESS_LEVEL": "-1", "_PYI_ARCHIVE_FILE": str(game), "LD_LIBRARY_PATH": libraries}


def _environment(changes: Mapping[str, str]) -> dict[str, str]:
    return {**os.environ, "SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1", **changes}


def _time_to_sound(game: Path, environment: Mapping[str, str]) -> float:
    start, pipe = time.perf_counter(), subprocess.PIPE
    with subprocess.Popen([game], env=_environment(environment), stdout=pipe, stderr=pipe, text=True) as run:
        assert run.stdout and run.stderr
        answer = run.stdout.readline()
        seconds = time.perf_counter() - start
        messages = run.stderr.read()
    if answer != "sounding\n" or "akpy" in messages or run.returncode:
        raise RuntimeError(f"the game did not play: {messages}")
    return seconds


def _record(command: Command, folder: Path, environment: Mapping[str, str], level: str = "") -> np.ndarray:
    path = folder / "recording"
    run = subprocess.run([*command, "--record", path], env=_environment(environment), capture_output=True)
    if run.returncode or not (samples := np.fromfile(path, np.float32)).any():
        raise RuntimeError(f"the game did not play: {run.stderr.decode()}")
    if not run.stdout.decode().rstrip().endswith(level):
        raise RuntimeError(f"the game did not take the code for {level}")
    path.unlink()
    return samples
