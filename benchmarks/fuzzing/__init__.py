"""Feeds mutated files to each parser. Nothing but `akpy.AkError` may come out.

AKPY_FUZZ chooses targets and the count of inputs for each, as in `AKPY_FUZZ="banks wav 5000"`.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.fuzzing.campaign import Outcome, fuzz, plant_seeds

TARGETS = "text", "wav", "banks", "captures", "wwise"
INPUTS = 100_000
FOLDER = Path(__file__).parents[2] / "build" / "fuzzing"


def measure() -> Iterator[Figure]:
    words = os.environ.get("AKPY_FUZZ", "").split()
    count = next((int(word) for word in words if word.isdigit()), INPUTS)
    for name in [word for word in words if not word.isdigit()] or TARGETS:
        target, folder = f"{__name__}.{name}", FOLDER / name
        shutil.rmtree(folder, ignore_errors=True)
        plant_seeds(target, folder)
        outcomes = fuzz(target, folder, range(count))
        yield Figure(f"{name}: inputs", len(outcomes), "", at_least=INPUTS)
        yield Figure(f"{name}: accepted", 100 * outcomes.count(Outcome.ACCEPTED) / len(outcomes), "%")
        for fault in Outcome.CRASH, Outcome.HANG, Outcome.STRAY:
            yield Figure(f"{name}: {fault.value}", outcomes.count(fault), "", at_most=0)
        for report in sorted(folder.glob("*/fault.txt")):
            print(f"see {report}", file=sys.stderr)
