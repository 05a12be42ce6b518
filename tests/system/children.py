"""Runs Python in a process of its own, and gives it a cache folder of its own."""

import os
import subprocess
import sys

from akpy.graph.compiler.library import built_in_unit
from akpy.mixer.native import MIXER, load_library
from akpy.native.cache import write_code
from akpy.native.processors import processor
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
    for unit in (MIXER, built_in_unit()):
        write_code(folder / unit.cache_file(processor()).name, unit.code())
    return str(folder)
