"""Each test here pays for one real compile, so each checks all that it can."""

import shutil
import tempfile
from pathlib import Path

import pytest
import soundfile

from akpy.mixer.native import read_cache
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


def test_an_edit_to_a_called_kernel_is_heard_and_a_damaged_cache_file_is_replaced(tmp_path):
    banks = build_project(tmp_path, PROJECT, s=dc(480))
    shutil.copytree(ROOT / "akpy", tmp_path / "akpy", ignore=shutil.ignore_patterns("__pycache__"))
    in_copy = {"cwd": tmp_path, "environment": {"AKPY_CACHE_DIR": warm_cache(tmp_path / "cache")}}
    (old_file,) = (tmp_path / "cache").glob("mixer-*")
    assert output_of("-c", RENDER, banks, **in_copy) == "0.5\n"

    kernel = tmp_path / "akpy" / "mixer" / "kernels" / "buses.py"
    line = "target[frame * channels + output] = row[frame]"
    assert line in kernel.read_text()
    kernel.write_text(kernel.read_text().replace(line, f"{line} * 0.5"))
    where = "from akpy.mixer.native import cache_file; print(cache_file())"
    new_file = Path(output_of("-c", where, **in_copy).strip())
    assert new_file != old_file
    new_file.write_bytes(old_file.read_bytes()[:-100])

    child = python("-m", "akpy", "play", banks, "go", "--out", "out.wav", **in_copy)
    assert (child.returncode, child.stderr) == (0, COMPILING)
    assert soundfile.read(tmp_path / "out.wav")[0] == pytest.approx(0.25 * 0.5**0.5)
    assert read_cache(new_file)
    assert output_of("-c", RENDER, banks, **in_copy) == "0.25\n"


def can_run_as_nobody(banks):
    """Only root can become another user, who must be able to read Python and the checkout."""
    try:
        return python("-c", f"import akpy, os; os.listdir({str(banks)!r})", user=NOBODY).returncode == 0
    except (PermissionError, ValueError):
        return False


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
        child = python("-c", RENDER, banks, environment={"AKPY_CACHE_DIR": str(cache)}, user=user)
    assert (child.returncode, child.stdout) == (0, "0.5\n"), child.stderr
    assert child.stderr.startswith(f"{COMPILING}akpy cannot keep its compiled mixer in {cache}")
    assert child.stderr.endswith("Set AKPY_CACHE_DIR to a writable folder.\n")
