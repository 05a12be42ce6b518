"""A quick share of `python -m benchmarks fuzzing`, and proof that it sees each kind of fault."""

import importlib
import signal
import sys
from contextlib import suppress
from random import Random

import numpy as np
import pytest

from akpy import AkError
from akpy.mixer.native import checks_bounds
from benchmarks.fuzzing import TARGETS
from benchmarks.fuzzing.campaign import fuzz, plant_seeds
from tests.system.children import python
from tests.wwise.importer import wwu

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and mprotect")

STORE = """
from __future__ import annotations
import ctypes
from numba.core.compiler_lock import global_compiler_lock
from akpy.mixer.kernels.dialect import DESCRIPTIONS, LIBRARY, kernel
from akpy.mixer.layout import Ptr, Record, array, record

@record
class Row(Record):
    items: Ptr[int] = array(4)
    neighbour: int

@kernel
def store(row: Row, index: int) -> None:
    items = row.items
    items[index] = 7

with global_compiler_lock:
    address = LIBRARY.get_pointer_to_function(DESCRIPTIONS[store].mangled_name)
call, row, status = ctypes.CFUNCTYPE(None, *[ctypes.c_size_t] * 4)(address), Row(), Row()
for index in range(5):
    call(*map(ctypes.addressof, (status, status, row)), index)
    print(index, flush=True)
"""


def wwise_seeds(target, folder):
    """The benchmark takes its own from a run of all the importer's tests."""
    volume = wwu.rtpc("Volume", "speed", (0, -6), (100, 0))
    items = (
        wwu.item("GameParameter", "speed", Max=100),
        wwu.item("RandomSequenceContainer", "steps", wwu.sound("a", Pitch=100), lists={"RTPC": [volume]}),
        wwu.event("go", "steps", wwu.action("a", 2, FadeTime=1)),
    )
    return target.seeds_of([wwu.write_project(folder, *items, a=np.zeros(48))])


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", TARGETS)
def test_mutated_inputs_are_accepted_or_refused(name, tmp_path, caplog):
    target = importlib.import_module(f"benchmarks.fuzzing.{name}")
    for folder in "seeds", "input":
        (tmp_path / folder).mkdir()
    seeds = (
        wwise_seeds(target, tmp_path / "seeds") if name == "wwise" else target.seeds(tmp_path / "seeds", 23)
    )
    accepted = 0
    for number in range(120):
        with suppress(AkError):
            accepted += target.attempt(Random(number), seeds, tmp_path / "input")
    assert 0 < accepted < 120
    assert [record for record in caplog.records if record.exc_info] == []


@posix_only
def test_planted_faults_are_found_and_their_inputs_kept(tmp_path):
    plant_seeds("tests.system.planted", tmp_path)
    outcomes = fuzz("tests.system.planted", tmp_path, range(6), checks_bounds=checks_bounds())
    assert " ".join(each.name for each in outcomes) == "ACCEPTED REFUSED STRAY STRAY CRASH HANG"
    for number, words in {2: "KeyError", 3: "ValueError", 4: "in render", 5: "planted.py"}.items():
        assert (tmp_path / f"{number}/input").read_text() == str(number)
        assert words in (tmp_path / f"{number}/fault.txt").read_text()


@posix_only
def test_with_bounds_checks_a_kernel_traps_at_the_first_index_past_an_array():
    child = python("-c", STORE, environment={"NUMBA_BOUNDSCHECK": "1"})
    assert child.stdout.split() == ["0", "1", "2", "3"], child.stderr
    assert -child.returncode in (signal.SIGILL, signal.SIGTRAP)
