"""A real compile is slow, so one test makes it and checks all that it can."""

import shutil
import tempfile
from pathlib import Path

import pytest
import soundfile

from akpy.mixer.native import MIXER
from akpy.native.cache import read_code
from akpy.native.processors import processor
from tests.rig import build_project, dc
from tests.shared import ROOT
from tests.system.children import output_of, python, warm_cache

PROJECT = 'sound s "s.wav"\nevent go { play s }'
COMPILING = "akpy is compiling its mixer for this processor, once. Allow it half a minute.\n"
NOBODY = 65_534

RENDER = """
import sys, akpy
engine = akpy.Engine(sys.argv[1], offline=True, channels=1)
engine.load_bank("main")
engine.post_event("go")
engine.update()
print(engine.render(1)[0, 0])
"""

# The `akpy` command, which first compiles behind a loading screen, and looks into that code.
AUDITED = """
import gc, re
gc.disable()
import akpy, llvmlite.binding as llvm, numba, numpy as np
from akpy.cli import main

modules, fractions, emit = [], [], llvm.TargetMachine.emit_object
llvm.TargetMachine.emit_object = lambda machine, module: modules.append(module) or emit(machine, module)
akpy.prepare(on_progress=fractions.append)
# The longest stage is under a quarter of the work, so no load on the machine can make a larger step.
assert (fractions[0], fractions[-1]) == (0, 1)
assert 0 <= np.diff(fractions).min() and np.diff(fractions).max() < 0.25

# Not earlier, as this import compiles the kernels.
from akpy.mixer.compiler import C_LIBRARY, foreign_calls

@numba.cfunc("int64(int64)")
def careless(count):
    return len(np.zeros(count)) + 10 // count

found = foreign_calls(llvm.parse_assembly(careless.inspect_llvm())) - C_LIBRARY
assert all(any(name.startswith(prefix) for name in found) for prefix in ("numba_gil", "NRT_", "Py"))

(module,) = (each for each in modules if any(it.name == "akpy_callback" for it in each.functions))
assert not module.get_function("akpy_callback").is_declaration
assert foreign_calls(module) <= C_LIBRARY <= {"acos", "sqrt", "tan", "memcpy", "memmove", "memset"}
assert not re.search('@"?(numba_gil|NRT_|_?Py[A-Z_])', str(module))
print("no locks or allocations")
main()
"""

PRECOMPILED = """
import attrs, pathlib, sys
from akpy.mixer import native
from akpy.native.cache import read_code
native.MIXER = attrs.evolve(native.MIXER, compile=lambda target: read_code(pathlib.Path(sys.argv[2])))
"""

WHERE = """
from akpy.mixer.native import MIXER
from akpy.native.processors import processor
print(MIXER.cache_file(processor()))
"""


@pytest.mark.known_fault
def test_an_edited_kernel_is_compiled_over_a_damaged_file_is_heard_and_never_locks_or_allocates(tmp_path):
    banks = build_project(tmp_path, PROJECT, s=dc(480))
    shutil.copytree(ROOT / "akpy", tmp_path / "akpy", ignore=shutil.ignore_patterns("__pycache__"))
    in_copy = {"cwd": tmp_path, "environment": {"AKPY_CACHE_DIR": warm_cache(tmp_path / "cache")}}
    (old_file,) = (tmp_path / "cache").glob("mixer-*")
    assert output_of("-c", RENDER, banks, **in_copy) == "0.5\n"

    kernel = tmp_path / "akpy" / "mixer" / "kernels" / "buses.py"
    line = "target[frame * channels + output] = row[frame]"
    assert line in kernel.read_text()
    kernel.write_text(kernel.read_text().replace(line, f"{line} * 0.5"))
    new_file = Path(output_of("-c", WHERE, **in_copy).strip())
    assert new_file != old_file
    new_file.write_bytes(old_file.read_bytes()[:-100])

    child = python("-c", AUDITED, "play", banks, "go", "--out", "out.wav", **in_copy)
    assert (child.returncode, child.stderr) == (0, COMPILING), child.stderr
    assert "no locks or allocations" in child.stdout
    assert soundfile.read(tmp_path / "out.wav")[0] == pytest.approx(0.25 * 0.5**0.5)
    assert read_code(new_file)
    assert output_of("-c", RENDER, banks, **in_copy) == "0.25\n"


def can_run_as_nobody(banks):
    """Only root can become another user, who must be able to read Python and the checkout."""
    try:
        return python("-c", f"import akpy, os; os.listdir({str(banks)!r})", user=NOBODY).returncode == 0
    except (PermissionError, ValueError):
        return False


@pytest.mark.known_fault
def test_a_user_with_no_writable_cache_folder_gets_sound_and_the_cure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        banks, cache = build_project(folder, PROJECT, s=dc(480)), folder / "home" / "cache"
        user = NOBODY if can_run_as_nobody(banks) else None
        if user:
            cache.parent.mkdir(0o555)
        else:
            # Permissions do not stop root, but no one can make a folder inside a file.
            cache.parent.touch()
        code = Path(warm_cache(folder / "compiled"), MIXER.cache_file(processor()).name)
        environment = {"AKPY_CACHE_DIR": str(cache)}
        child = python("-c", PRECOMPILED + RENDER, banks, code, environment=environment, user=user)
    assert (child.returncode, child.stdout) == (0, "0.5\n"), child.stderr
    assert child.stderr.startswith(f"akpy cannot keep the code for the mixer in {cache}")
    assert child.stderr.endswith("Set AKPY_CACHE_DIR to a writable folder.\n")
