"""What is wrong with a graph, as a bank may hold it."""

import math

import pytest
from attrs import evolve

from akpy import AkError
from akpy.graph.checking import analyse, check_graph
from akpy.model.curves import Point
from akpy.model.graphs import MAX_NODES, Constant, Type, Wire
from tests.graph.wiring import NEVER, Wiring

START, TONE = Wire(0, "value"), Wire(1, "sine")


def with_node(kind, *subject, **pins):
    wiring = Wiring()
    wiring.add("on_start")
    wiring.add("oscillator")
    wiring.add(kind, *subject, **{"name": "culprit"} | pins)
    return wiring


@pytest.mark.parametrize(
    ("wiring", "message"),
    [
        (
            with_node("sine_lof"),
            "no node `sine_lof` is registered (did you mean `sine_lfo`?); import the module",
        ),
        (with_node("sine_lfo", frequncy=1.0), "has no input `frequncy`; did you mean `frequency`?"),
        (with_node("sine_lfo", phase=1.0, PHASE=1.0), "`PHASE` is connected twice"),
        (with_node("sine_lfo", phase=Wire(1, "zzz")), "has no output `zzz`; it has `sine`, `saw`"),
        (with_node("sine_lfo", phase=START), "takes a number, not a trigger"),
        (with_node("sine_lfo", phase=TONE), "takes a number, not a signal; peak makes"),
        (with_node("sine_lfo", phase=Wire(2, "value")), "break a cycle with `delay`"),
        (with_node("sine_lfo", phase=Wire(-1, "value")), "a node that does not exist"),
        (with_node("sine_lfo", phase=math.nan), "is given nan"),
        (with_node("sine_lfo", "name"), "must name nothing"),
        (with_node("wave"), "must name its audio object"),
        (with_node("wave", "a", start=True), "takes a trigger, not a boolean; rising_edge"),
        (with_node("wave", "a", start=Constant(999, Type.TRIGGER)), "is no constant trigger"),
        (with_node("counter", trigger=NEVER, wrap=2.5), "cannot be 2.5"),
        (with_node("gain", signal=1e300), "cannot be 1e+300"),
        (with_node("timer"), "needs its input `interval`"),
        (
            with_node("add", a=1, b=True),
            "`add` takes integers or numbers or signals, not an integer and a boolean",
        ),
        (with_node("delay", value=TONE), "not a signal"),
        (with_node("wall", "up"), "`up` is no side"),
        (with_node("input", "speed"), "has no number, integer, boolean or trigger input `speed`"),
        (with_node("curve", x=1.0), "needs at least one point"),
        (with_node("curve", x=1.0, points=[Point(1, 0), Point(0, 0)]), "in rising order"),
        (with_node("curve", x=1.0, points=[Point(1, math.inf)]), "must be finite"),
    ],
)
def test_a_fault_names_the_graph_the_node_and_the_cure(wiring, message):
    with pytest.raises(AkError, match=r"^graph `test`, node `culprit`: ") as error:
        check_graph(wiring.graph())
    assert message in str(error.value)


def test_the_faults_of_the_graph_itself_are_found_too():
    wiring = with_node("time", name="on_start_0")
    wiring.input("x", math.inf)
    graph = wiring.graph(done=Wire(2, "value"), out=Wire(9, "value"))
    faults = [(fault.node, fault.pin) for fault in analyse(graph).faults]
    assert faults == [(None, "x"), (None, "out"), (None, "done"), (2, None)]
    with pytest.raises(AkError, match="may have 4,096"):
        check_graph(evolve(graph, nodes=graph.nodes[:1] * (MAX_NODES + 1)))


def test_a_tool_can_pass_over_unknown_nodes_and_still_check_the_rest():
    wiring = with_node("from_the_game", anything=START)
    wiring.add("sine_lfo", phase=wiring.add("add", a=Wire(2, "any"), b=Wire(2, "other")), offset=True)
    assert [(fault.node, fault.pin) for fault in analyse(wiring.graph(), allow_unknown=True).faults] == [
        (4, "offset")
    ]


@pytest.mark.parametrize(
    ("kind", "pins", "expected"),
    [
        ("add", {"a": 1, "b": 2}, Type.INTEGER),
        ("add", {"a": 1, "b": 2.0}, Type.NUMBER),
        ("add", {"a": 1, "b": TONE}, Type.SIGNAL),
        ("select", {"condition": START, "if_true": START, "if_false": NEVER}, Type.TRIGGER),
        ("select", {"condition": START, "if_true": START, "if_false": True}, Type.BOOLEAN),
        ("delay", {"value": START}, Type.TRIGGER),
        ("delay", {"value": Wire(2, "value")}, Type.NUMBER),
    ],
)
def test_a_generic_node_takes_the_narrowest_type_that_fits(kind, pins, expected):
    assert check_graph(with_node(kind, **pins).graph()).signatures[2].outputs[0].type is expected
