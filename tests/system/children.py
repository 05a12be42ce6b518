"""Runs Python in a process of its own, and gives it a cache folder of its own."""

import os
import shutil
import subprocess
import sys

from akpy.graph.compiler import library
from akpy.mixer.native import cache_file, load_library
from tests.shared import ROOT


def python(*arguments, environment=None, cwd=ROOT, **options):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | (environment or {}),
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=240,
        **options,
    )


def output_of(*arguments, **options):
    """Return what a child printed, having checked that it ended well and in silence."""
    load_library()
    child = python(*arguments, **options)
    assert (child.returncode, child.stderr) == (0, "")
    return child.stdout


def warm_cache(folder):
    """Make `folder` a cache that holds the compiled mixer and nodes, and return its path as a string."""
    load_library()
    nodes = library.built_in_variants()
    library.code_of(nodes[0])
    folder.mkdir(parents=True)
    for path in (cache_file(), library.cache_file(nodes)):
        shutil.copy(path, folder)
    return str(folder)
