"""What a game needs to be shipped. Freezing one takes minutes, so `benchmarks.shipping` does that."""

import ctypes.util
import re
import runpy
import sys
import threading
import time
from itertools import pairwise
from pathlib import Path

import pytest

import akpy
from akpy import preparing
from akpy.graph.compiler.reach import Fingerprints
from akpy.native.cache import Unit
from akpy.native.processors import Processor, best_level, levels
from akpy.native.progress import begin_stage
from tests.shared import ROOT
from tests.system.children import output_of, python, warm_cache

HOOKS = ROOT / "akpy" / "_pyinstaller" / "hooks"

NEHALEM = "+cx16,+popcnt,+sahf,+sse3,+sse4.1,+sse4.2,+ssse3"
HASWELL = NEHALEM + ",+avx,+avx2,+bmi,+bmi2,+f16c,+fma,+lzcnt,+movbe,+xsave"
SKYLAKE = HASWELL + ",+avx512bw,+avx512cd,+avx512dq,+avx512f,+avx512vl"
X86 = [Processor(f"x86-64-v{level}") for level in (4, 3, 2)]


@pytest.mark.parametrize(
    ("features", "level"),
    [
        (SKYLAKE, "x86-64-v4"),
        (SKYLAKE.replace("+avx512vl", "-avx512vl"), "x86-64-v3"),
        (HASWELL, "x86-64-v3"),
        (SKYLAKE.replace("+fma", "-fma"), "x86-64-v2"),
        (NEHALEM, "x86-64-v2"),
    ],
)
def test_the_level_goes_by_the_features_and_not_by_the_name(features, level):
    assert best_level(Processor("skylake-avx512", features), X86).name == level


def test_a_processor_below_every_level_is_told_what_it_lacks():
    with pytest.raises(akpy.AkError, match=r"\(core2\): it needs popcnt, sse4.1, sse4.2$"):
        best_level(Processor("core2", "+cx16,+sahf,+sse3,+ssse3,-sse4.1"), X86)


NODES = """
from akpy.graph import Signal, node

@node
def third(signal: Signal) -> Signal:
    "A packager may strip this."
    return signal / 3
"""

PROJECT = "graph thin { output(third(0.75)), done when on_stop }\nevent go { play thin }"

# Every level gets the code that is already compiled for this processor.
PACKAGE = """
import pathlib, akpy, nodes
from akpy.native.cache import Unit
from akpy.native.processors import host
from akpy.preparing import package

akpy.build("project", "banks")
code_for = Unit.code_for
Unit.code_for = lambda unit, level: code_for(unit, host())
package(pathlib.Path("packaged"))
"""

FROZEN = """
import pathlib, sys
sys.modules.update(numba=None, lark=None, scipy=None)
import akpy, nodes
from akpy.native import processors

processors.PACKAGED = pathlib.Path("packaged")
akpy.prepare(on_progress=print)
engine = akpy.Engine("banks", offline=True, channels=1)
engine.load_bank("main")
engine.post_event("go")
engine.update()
print(engine.render(2048)[-1, 0])
"""


@pytest.mark.known_fault
def test_packaged_code_plays_with_no_compiler_and_no_cache_and_a_changed_node_is_named(tmp_path):
    (tmp_path / "nodes.py").write_text(NODES)
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "project.ak").write_text(PROJECT)
    packager = {"AKPY_CACHE_DIR": warm_cache(tmp_path / "cache"), "PYTHONPATH": str(ROOT)}
    output_of("-c", PACKAGE, cwd=tmp_path, environment=packager)
    assert {path.name for path in (tmp_path / "packaged").iterdir()} == {level.name for level in levels()}

    player = packager | {"AKPY_CACHE_DIR": str(tmp_path / "empty")}
    assert output_of("-c", FROZEN, cwd=tmp_path, environment=player) == "1.0\n0.25\n"
    assert not (tmp_path / "empty").exists()

    (tmp_path / "nodes.py").write_text(NODES.replace("/ 3", "/ 30"))
    child = python("-c", FROZEN, cwd=tmp_path, environment=player)
    assert "AkError: this program has no code for the node `third` as it is now, and no numba" in child.stderr


def test_a_node_is_the_same_without_its_docstring_but_not_with_other_keywords():
    def described(text, optimize=0):
        names = {"__name__": "game"}
        exec(compile(text, "game.py", "exec", optimize=optimize), names)
        return Fingerprints().of(names["f"])

    text = 'def f(x):\n    "Words."\n    return None if x else g(a=1, b=2)'
    assert described(text) == described(text, optimize=2)
    assert described(text) != described(text.replace("a=1, b=2", "b=1, a=2"))


@pytest.mark.known_fault
def test_a_frozen_builder_gets_the_grammar_and_the_extensions():
    pytest.importorskip("PyInstaller")
    hook = runpy.run_path(str(HOOKS / "hook-akpy.dsl.py"))
    assert (str(ROOT / "akpy" / "dsl" / "grammar.lark"), str(Path("akpy", "dsl"))) in hook["datas"]
    assert "playdead.language" in hook["hiddenimports"]


@pytest.mark.known_fault
def test_a_frozen_game_finds_its_own_portaudio_where_none_is_installed(tmp_path, monkeypatch):
    monkeypatch.setattr(ctypes.util, "find_library", {"m": "libm.so.6"}.get)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    (tmp_path / "libportaudio.so.2").touch()
    runpy.run_path(str(HOOKS / "rthooks" / "pyi_rth_akpy.py"))
    assert ctypes.util.find_library("portaudio") == str(tmp_path / "libportaudio.so.2")
    assert ctypes.util.find_library("m") == "libm.so.6"


@pytest.fixture
def compiling(tmp_path, monkeypatch):
    """Makes `prepare` run these functions in place of the compilers."""
    monkeypatch.setenv("AKPY_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(preparing.atexit, "register", lambda function: None)

    def use(*compilers):
        units = [Unit(f"unit{n}", "a unit", tuple, each, seconds=0.3) for n, each in enumerate(compilers)]
        monkeypatch.setattr(preparing, "_units", lambda: units)

    return use


def test_progress_rises_on_the_callers_thread_even_within_a_stage_and_then_comes_at_once(compiling):
    calls = []

    def compiler(target):
        for _ in range(2):
            begin_stage(0.5)
            until = len(calls) + 3
            while len(calls) < until:
                time.sleep(0.001)
        return b"code"

    compiling(compiler, compiler)
    akpy.prepare(on_progress=lambda fraction: calls.append((fraction, threading.current_thread())))
    fractions, threads = zip(*calls, strict=True)
    assert (fractions[0], fractions[-1], set(threads)) == (0, 1, {threading.current_thread()})
    assert all(a <= b for a, b in pairwise(fractions))
    assert len(set(fractions)) >= 10

    calls.clear()
    akpy.prepare(on_progress=calls.append)
    assert calls == [1]


def test_a_refusal_reaches_the_caller_of_prepare(compiling):
    def compiler(target):
        raise akpy.AkError("refused")

    compiling(compiler)
    with pytest.raises(akpy.AkError, match=r"^refused$"):
        akpy.prepare()
    with pytest.raises(akpy.AkError, match="on_progress must be a function"):
        akpy.prepare(on_progress=1)


def test_the_loading_screen_of_the_manual_fills_its_bar():
    pytest.importorskip("pygame")
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/shipping.md").read_text("utf-8"), re.DOTALL)
    environment = {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    look = "print([screen.get_at((x, 180)).r for x in (19, 20, 619, 620)])"
    assert output_of("-c", example + look, environment=environment) == "[0, 255, 255, 0]\n"


QUITTING = """
import sys, threading, akpy, llvmlite.binding as llvm
from akpy import preparing
from akpy.native.cache import Unit
from akpy.native.processors import target_machine

has_begun = threading.Event()

def for_ever(target):
    text = "".join(f"define i64 @f{n}(i64 %x) {{ %y = udiv i64 %x, {n + 3} ret i64 %y }}" for n in range(500))
    while True:
        machine, module = target_machine(target), llvm.parse_assembly(text)
        has_begun.set()
        machine.emit_object(module)

preparing._units = lambda: [Unit("endless", "a unit", tuple, for_ever, seconds=1)]
akpy.prepare(on_progress=lambda fraction: has_begun.is_set() and sys.exit())
"""


def test_a_player_can_quit_from_the_loading_screen():
    assert output_of("-c", QUITTING) == ""
