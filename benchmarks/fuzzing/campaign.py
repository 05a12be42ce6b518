"""Runs a target's inputs in worker processes, so that a crash or a hang costs one input and is seen.

A target is a module with two functions. `seeds(folder, step)` returns valid inputs, of which it takes
every `step`th. `attempt(rng, seeds, folder)` writes a mutated one into the folder, has akpy read it,
and says whether that was accepted. An input follows from its number and the seeds alone.
"""

import importlib
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from enum import Enum
from pathlib import Path

SEEDS = "seeds.pickle"
WORKER = "benchmarks.fuzzing.worker"

_INPUTS_OF_A_WORKER = 10_000

#: On a disk, writing an input takes a fifth of its time.
_IN_MEMORY = "/dev/shm" if Path("/dev/shm").is_dir() else None


class Outcome(Enum):
    ACCEPTED = "accepted"
    REFUSED = "refused"
    CRASH = "crashes"
    HANG = "hangs"
    STRAY = "stray exceptions"


def plant_seeds(target: str, folder: Path, step: int = 1) -> None:
    (folder / "seeds").mkdir(parents=True)
    seeds = importlib.import_module(target).seeds(folder / "seeds", step)
    (folder / SEEDS).write_bytes(pickle.dumps(seeds))


def fuzz(target: str, folder: Path, numbers: range, *, checks_bounds: bool = True) -> list[Outcome]:
    """Return the outcome of each input. One that finds a fault is kept in `folder`, under its number."""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}
    environment |= {"NUMBA_BOUNDSCHECK": "1"} if checks_bounds else {}

    def run(share: range) -> list[Outcome]:
        outcomes: list[Outcome] = []
        while rest := share[len(outcomes) :]:
            outcomes += _work(target, folder, rest, environment)
        return outcomes

    size = _INPUTS_OF_A_WORKER
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        shares = pool.map(run, [numbers[first : first + size] for first in range(0, len(numbers), size)])
        return [outcome for share in shares for outcome in share]


def keep(target: str, folder: Path, number: int, scratch: Path, fault: str) -> None:
    shutil.copytree(scratch, folder / str(number), dirs_exist_ok=True)
    again = f"NUMBA_BOUNDSCHECK=1 python -m {WORKER} {target} {folder} {number} {number + 1} SCRATCH_FOLDER"
    (folder / str(number) / "fault.txt").write_text(f"{again}\n\n{fault}", "utf-8", "backslashreplace")


def _work(target: str, folder: Path, numbers: range, environment: dict[str, str]) -> list[Outcome]:
    """Go as far as one worker lives."""
    with tempfile.TemporaryDirectory(dir=_IN_MEMORY) as scratch:
        command = [sys.executable, "-m", WORKER, target, folder, numbers.start, numbers.stop, scratch]
        worker = subprocess.run(
            list(map(str, command)), env=environment, capture_output=True, text=True, errors="replace"
        )
        if not worker.stdout:
            raise RuntimeError(f"the worker did not start:\n{worker.stderr}")
        outcomes = [Outcome[line] for line in worker.stdout.splitlines()[1:]]
        if worker.returncode:
            # A worker that dies after its last input, as it lets go of memory, counts against that one.
            del outcomes[len(numbers) - 1 :]
            keep(target, folder, numbers[len(outcomes)], Path(scratch), worker.stderr[-8000:])
            is_late = -worker.returncode in (signal.SIGPROF, signal.SIGALRM)
            outcomes.append(Outcome.HANG if is_late else Outcome.CRASH)
    return outcomes
