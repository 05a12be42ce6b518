"""A compiled graph's two forms, its faults, its costs, its listing and its life."""

import ctypes
import threading
import weakref

import numpy as np
import pytest

from akpy import AkError
from akpy.graph.listing import listing
from akpy.graph.program import Program
from tests.graph.wiring import Instance, Wiring, pin
from tests.system.children import python


def counting(extra=0):
    wiring = Wiring()
    for _ in range(extra):
        wiring.add("sine_lfo")
    ticks = wiring.add("timer", name="ticks", interval=0.0)
    return wiring, wiring.add("counter", name="count", trigger=ticks)


@pytest.mark.parametrize("form", ["release", "debug", "plain"])
@pytest.mark.parametrize(
    ("kind", "pins"),
    [
        ("divide", {"a": 0.0, "b": 0.0}),
        ("divide", {"a": 1, "b": 0}),
        ("modulo", {"a": 1, "b": 0}),
        ("multiply", {"a": 1e200, "b": 1e200}),
        ("sqrt", {"value": -1.0}),
        ("log", {"value": 0.0}),
        ("db_to_linear", {"db": 1e6}),
    ],
)
def test_a_result_that_is_not_finite_becomes_zero_and_names_its_node(form, kind, pins):
    wiring, count = counting()
    bad = wiring.add(kind, name="culprit", **pins)
    wiring.add("wave", "a", gain=bad)
    instance = Instance(wiring.graph(out=wiring.add("add", a=bad, b=count)), form)
    assert instance.run(2)["out"].tolist() == [1, 2]
    assert instance.port("wave").gain == 0
    assert instance.program.fault_message(instance.header.fault).startswith("graph `test`, node `culprit`: ")


def test_a_signal_that_is_divided_by_zero_is_silence():
    wiring = Wiring()
    wiring.add("output", signal=wiring.add("divide", a=wiring.add("noise"), b=0.0))
    instance = Instance(wiring.graph())
    instance.step()
    assert (set(instance.port("output").samples), instance.header.fault) == ({0}, 2)


def test_an_instance_changes_form_while_it_runs_and_the_ring_keeps_the_latest_steps():
    wiring, count = counting()
    instance = Instance(wiring.graph(out=count))
    recording = instance.program.record(4)
    instance.header.recording = recording.address
    for instance.form, steps in [("debug", 7), ("release", 2), ("debug", 2)]:
        instance.run(steps)
    trace = recording.read()
    assert (trace.steps.tolist(), trace["count"].tolist()) == ([5, 6, 9, 10], [6, 7, 10, 11])
    assert list(trace) == ["ticks.tick", "ticks.is_running", "count.value"]
    assert "cont" not in trace
    with pytest.raises(AkError, match=r"did you mean `count\.value`"):
        trace["cont.value"]


def test_instances_share_a_ring_and_one_of_another_width_is_left_alone():
    program, other = (Program(counting(extra)[0].graph()) for extra in (0, 1))
    recording = program.record()
    for tag, instance in enumerate(Instance(each, "debug") for each in (program, program, other)):
        instance.header.recording, instance.header.tag = recording.address, tag
        instance.run(tag + 1)
    assert recording.read().tags.tolist() == [0, 1, 1]
    assert recording.read(tag=1)["count"].tolist() == [1, 2]


def test_a_reader_never_sees_a_torn_row():
    wiring, wire = counting()
    for _ in range(60):
        wire = wiring.add("add", a=wire, b=0)
    instance = Instance(wiring.graph(), "debug")
    recording, stop = instance.program.record(64), threading.Event()
    instance.header.recording = recording.address

    def write():
        while not stop.is_set():
            instance.step()

    instance.step()
    (writer := threading.Thread(target=write)).start()
    try:
        while instance.header.steps < 20000:
            trace = recording.read()
            assert (trace.rows[:, 4:] == trace.steps[:, None] + 1).all()
            assert (np.diff(trace.steps) == 1).all()
    finally:
        stop.set()
        writer.join()


def test_an_edited_graph_takes_over_the_state_of_the_nodes_that_stayed():
    old, new = (Instance(wiring.graph(out=count)) for wiring, count in (counting(), counting(extra=2)))
    old.run(5)
    for source, target, size in new.program.carried_over(old.program):
        ctypes.memmove(ctypes.addressof(new.memory) + target, ctypes.addressof(old.memory) + source, size)
    new.header.on_start = 0
    assert new.step() == {"out": 6}


def test_nodes_that_read_the_same_thing_share_a_port():
    wiring = Wiring()
    for name in ("speed", "speed", "load"):
        wiring.add("parameter", name)
        wiring.add("wave", name)
    ports = [(port.kind, *port.subject) for port in Program(wiring.graph()).ports]
    assert ports == [
        ("parameter", "speed"),
        ("wave", "speed"),
        ("wave", "speed"),
        ("parameter", "load"),
        ("wave", "load"),
    ]


def test_each_node_has_a_cost_and_measuring_leaves_the_instance_alone():
    wiring, count = counting()
    wiring.add("oscillator", name="tone")
    instance = Instance(wiring.graph(out=count))
    costs = instance.program.costs(bytes(instance.memory))
    assert list(costs) == ["ticks", "count", "tone"]
    assert 0 < costs["count"] < costs["tone"]
    assert instance.step() == {"out": 1}


def test_the_listing_has_a_line_for_each_call():
    wiring = Wiring()
    wobble = wiring.add("sine_lfo", name="wobble", frequency=wiring.input("speed", 3.0), real_time=True)
    body = wiring.add("wave", "siren", name="body", rate=wobble)
    wiring.add("output", name="hum", signal=wobble, gain=0.5)
    lines = listing(wiring.graph(done=body, length=pin(body, "duration")), {"body": 5e-9}).splitlines()
    assert [lines[0], *lines[2:]] == [
        "def test(speed: number = 3):",
        "    speed = input('speed')",
        "    wobble = sine_lfo(frequency=speed, state, real_time_step)",
        "    body = wave('siren', start=on_start, rate=wobble, state)  # 5.0 ns",
        "    wobble:value:signal = [to_signal(value=wobble, state) for each frame]",
        "    hum = [output(signal=wobble:value:signal, gain=0.5) for each frame]",
        "    outputs.length = body.duration",
        "    done = body.all_voices_done",
    ]


def test_the_machine_code_goes_with_its_program():
    program = Program(counting()[0].graph())
    assert program.debug != program.release
    linkers = [weakref.ref(code._linker) for code in (program._release, program._debug)]
    del program
    assert [linker() for linker in linkers] == [None, None]


def test_checking_needs_no_compiler_and_a_warm_cache_no_numba():
    Program(counting()[0].graph())
    script = """
import sys
from akpy.graph.listing import listing
from akpy.model.graphs import Graph, GraphNode
graph = Graph(key="g", nodes=(GraphNode("time", "t"),))
listing(graph)
print("llvmlite" in sys.modules)
from akpy.graph.program import Program
Program(graph).debug
print("numba" in sys.modules)
"""
    child = python("-c", script)
    assert (child.stdout.split(), child.stderr) == (["False", "False"], "")
