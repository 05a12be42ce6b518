import importlib.util
import sys
import textwrap

import pytest

from akpy.graph.program import Program
from akpy.graph.registry import forget_module
from tests.graph.wiring import Wiring

HEAD = "import math\nfrom typing import NamedTuple\nfrom akpy.graph import *\n"


@pytest.fixture
def define(tmp_path, monkeypatch):
    """Give `define(text)`, which runs a module of nodes with an empty cache. `text` starts at line 4."""
    wiring = Wiring()
    wiring.add("time")
    Program(wiring.graph())  # the built-in nodes come from the usual cache
    monkeypatch.setenv("AKPY_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    names = set()

    def run(text, name="game_nodes"):
        path = tmp_path / f"{name}.py"
        path.write_text(HEAD + textwrap.dedent(text).lstrip("\n"))
        module = importlib.util.module_from_spec(spec := importlib.util.spec_from_file_location(name, path))
        monkeypatch.setitem(sys.modules, name, module)
        names.add(name)
        spec.loader.exec_module(module)
        return module

    yield run
    for name in names:
        forget_module(name)
