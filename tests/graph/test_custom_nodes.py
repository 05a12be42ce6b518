"""Nodes from a game's own module."""

import re

import numpy as np
import pytest

from akpy import AkError
from akpy.graph.compiler import library
from akpy.graph.pins import Unit
from akpy.graph.program import Program
from akpy.graph.registry import forget_module, known_nodes
from tests.graph.wiring import NEVER, Instance, Wiring, pin


def graph_of(kind, **pins):
    wiring = Wiring()
    return wiring.graph(out=wiring.add(kind, **pins))


@pytest.mark.parametrize("form", ["release", "debug", "plain"])
def test_a_node_has_state_defaults_and_several_outputs(define, form):
    define("""
        class Barrel:
            heat: float = 10.0
            shots: int = 0

        class Heat(NamedTuple):
            heat: float
            shots: int
            jams: Trigger

        @node
        def barrel(shot: Trigger, cooling: Hertz = 187.5, *, state: Barrel, step: TimeStep) -> Heat:
            state.heat -= cooling * step
            if not shot:
                return Heat(0, state.shots, False)
            state.heat += 5
            state.shots += 1
            return Heat(state.heat, state.shots, shot if state.heat > 15 else NEVER)
    """)
    assert known_nodes()["barrel"].input("cooling").unit is Unit.HERTZ
    wiring = Wiring()
    barrel, idle = wiring.add("barrel", shot=wiring.input("shot", NEVER)), wiring.add("barrel", shot=NEVER)
    graph = wiring.graph(
        heat=barrel, shots=pin(barrel, "shots"), jams=pin(barrel, "jams"), idle=pin(idle, "shots")
    )
    result = Instance(graph, form).run(3, shot={0: 1, 2: 30})
    assert np.allclose(list(result.values()), [[14, 0, 17], [1, 1, 2], [0, 0, 30], [0, 0, 0]])


@pytest.mark.parametrize("form", ["release", "plain"])
def test_a_node_with_a_signal_runs_for_every_frame(define, form):
    define("""
        class Last:
            sample: float = 0.0

        class Crossing(NamedTuple):
            slope: Signal
            falls: Trigger

        @node
        def crossing(signal: Signal, state: Last, step: TimeStep) -> Crossing:
            before, state.sample = state.sample, signal
            return Crossing((signal - before) / step, before > 0 >= signal)
    """)
    wiring = Wiring()
    node = wiring.add("crossing", signal=wiring.add("oscillator", frequency=700.0))
    result = Instance(wiring.graph(slope=node, falls=pin(node, "falls")), form).run(1)
    expected = np.diff(np.sin(2 * np.pi * 700 * np.arange(256) / 48000), prepend=0) * 48000
    assert result["slope"] == pytest.approx(expected, abs=0.01)
    assert result["falls"].tolist() == [36]


def test_a_node_may_use_loops_tables_closures_and_other_nodes(define):
    define("""
        import numba
        from akpy.graph.nodes.arithmetic import db_to_linear

        SCALE = (0.0, 2.0, 4.0, 7.0, 9.0)

        @numba.njit
        def twice(x):
            return 2 * x

        def adder(amount):
            def add(x, more=1.0):
                return x + amount + more
            return add

        add_ten = adder(9.0)

        @node
        def tune(note: int, a: Random, b: Random) -> float:
            total = 0.0
            for each in SCALE:
                total += each
            tone = SCALE[min(max(note, 0), len(SCALE) - 1)] + math.tanh(a * 1e9) + (a == b)
            return add_ten(twice(tone) + total + db_to_linear(20.0))
    """)
    assert Instance(graph_of("tune", note=3)).step() == {"out": pytest.approx(2 * 8 + 22 + 10 + 10)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def bad(x) -> float: ...", "gives `x` no type"),
        ("def bad(x: float): ...", "does not say what it returns"),
        ("def bad(x: str) -> float: ...", "gives `x` the type str"),
        ("def bad(x: float) -> tuple[float, float]: ...", "several outputs are a NamedTuple"),
        ("def bad(x: int = 0.5) -> float: ...", "the default 0.5, which is no integer"),
        ("def bad(x: float = None) -> float: ...", "the default None, which is no number"),
        ("def bad(*xs: float) -> float: ...", "takes any number of `xs`"),
        ("def bad(x: 'Missing') -> float: ...", "an annotation that cannot be read"),
        ("def bad(state: float) -> float: ...", "a class with annotated fields"),
        ("def bad(x: float, X: float) -> float: ...", "differ only in letter case"),
        ("def wave(x: float) -> float: ...", "cannot be replaced"),
        ("def add(x: float) -> float: ...", "cannot be replaced"),
    ],
)
def test_a_bad_signature_is_refused_where_it_stands(define, text, message):
    with pytest.raises(AkError, match=rf"game_nodes\.py:4: the node `\w+` .*{re.escape(message)}"):
        define(f"@node\n{text}")


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("if x < 0:\n        raise ValueError\n    return x", 7, "could raise"),
        ("assert x > 0\n    return x", 6, "could raise"),
        ("return (1.0, 2.0)[int(x)]", 4, "could raise.*clamp an index"),
        ("return TABLE[int(x)]", 4, "could raise"),
        ("y = x\n    return [y, x][0]", 7, "cannot be compiled.*allocate"),
        ("return np.zeros(3)[0]", 6, "cannot be compiled"),
        ("print(x)\n    return x", 6, "could allocate or take the GIL"),
        ("return random.random()", 6, "could allocate or take the GIL"),
        ("y = x\n    return y + missing", 7, "cannot be compiled.*missing"),
        ("return helper(x)", 10, "cannot be compiled.*open"),
        ("return x, x", 4, "not what its annotation says"),
        ("if x:\n        return x", 4, "let every path return that"),
        ("return bad(x - 1) if x > 0 else x", 4, "`bad` calls itself"),
    ],
)
def test_code_that_is_unsafe_on_the_audio_thread_is_refused(define, body, line, message):
    rest = "import random, numpy as np\nTABLE = np.ones(4)\ndef helper(x):\n    return open(x)"
    define(f"@node\ndef bad(x: float = 1.0) -> float:\n    {body}\n{rest}")
    with pytest.raises(AkError, match=rf"game_nodes\.py:{line}: the node `bad` .*{message}"):
        Program(graph_of("bad"))


def test_the_cure_for_a_whole_power_works_and_so_does_what_windows_names_otherwise(define):
    define("""
        import math
        @node
        def raised(x: float = 3.0, i: int = -2) -> float:
            return math.pow(x, float(i)) + math.hypot(x, 4.0)
    """)
    assert Instance(graph_of("raised")).step()["out"] == pytest.approx(1 / 9 + 5)


def test_an_edit_to_a_node_or_to_what_it_uses_compiles_it_again_and_nothing_else_does(define, monkeypatch):
    compiled, compile_nodes = [], library._compile
    monkeypatch.setattr(library, "_compile", lambda *job: compiled.append(job) or compile_nodes(*job))

    def version(own=1, helper=10, constant=100, imported=1000, comment=""):
        define(f"OFFSET = {imported}\ndef far():\n    return OFFSET", "game_tools")
        define(f"""
            import game_tools
            {comment}
            CONSTANT = {constant}
            def near():
                return {helper} + CONSTANT + game_tools.far()
            @node
            def total() -> int:
                return {own} + near()
        """)
        return Instance(graph_of("total"))

    first = version()
    edits = [{"own": 2}, {"helper": 20}, {"constant": 200}, {"imported": 2000}]
    assert [version(**edit).step()["out"] for edit in edits] == [1112, 1121, 1211, 2111]
    assert version(own=2, comment="# from the cache on disk").step() == {"out": 1112}
    assert (first.step(), len(compiled)) == ({"out": 1111}, 5)


def test_a_damaged_or_unwritable_cache_only_costs_time(define, tmp_path, monkeypatch, caplog):
    define("@node\ndef seven() -> int:\n    return 7")
    Program(graph_of("seven"))
    (file,) = (tmp_path / "cache").iterdir()
    file.write_bytes(file.read_bytes()[:-9])
    assert Instance(graph_of("seven")).step() == {"out": 7}
    monkeypatch.setenv("AKPY_CACHE_DIR", str(file))
    assert Instance(graph_of("seven")).step() == {"out": 7}
    assert "Set AKPY_CACHE_DIR to a writable folder" in caplog.text


def test_a_name_belongs_to_one_module_and_wins_over_a_built_in_node(define):
    text = "@node\ndef min(a: float, b: float) -> float:\n    return 42.0"
    define(text)
    assert Instance(graph_of("min", a=1, b=2)).step() == {"out": 42}
    with pytest.raises(AkError, match="is also defined in game_nodes"):
        define(text, "other_nodes")
    forget_module("game_nodes")
    assert Instance(graph_of("min", a=1, b=2)).step() == {"out": 1}


@pytest.mark.parametrize("form", ["release", "plain"])
def test_a_node_that_blows_up_gives_zero_and_starts_again(define, form):
    define("""
        class Total:
            value: float = 1.0

        @node
        def shrink(by: float, *, state: Total) -> float:
            state.value /= by
            return state.value
    """)
    wiring = Wiring()
    instance = Instance(wiring.graph(out=wiring.add("shrink", by=wiring.input("by", 1.0))), form)
    assert instance.run(4, by=[2, 2, 0, 2])["out"].tolist() == [0.5, 0.25, 0, 0.5]
    assert instance.header.fault == 2
