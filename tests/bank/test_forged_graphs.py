"""No graph gets from a bank to the compiler unless it is whole."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from akpy import AkError
from akpy.bank import read_bank
from akpy.bank.contents import Contents, fingerprint
from akpy.graph.plan import plan_graph
from akpy.model.curves import Point
from akpy.model.events import Event, Play
from akpy.model.graphs import MAX_NODES, Connection, Constant, Graph, GraphInput, GraphNode, Type, Wire
from akpy.model.objects import RandomContainer, Sound
from tests.bank.example import INIT, MEDIA, bank_file
from tests.bank.test_forged_banks import SEEDED, VALUES, places_in


def wire(pin, node, output="value"):
    return Connection(pin, Wire(node, output))


GRAPH = Graph(
    key="g",
    nodes=(
        GraphNode("parameter", "speed", subject=("speed",)),
        GraphNode("state_is", "tense", subject=("mood", "tense")),
        GraphNode("input", "fire", subject=("fire",)),
        GraphNode("delay", "before", (wire("value", 4),)),
        GraphNode("curve", "level", (wire("x", 3),), points=(Point(0, 1), Point(1, 0))),
        GraphNode(
            "wave", "body", (wire("start", 2), wire("gain", 4), Connection("rate", Constant(2))), ("r",)
        ),
        GraphNode("post_event", "again", subject=("go",)),
    ),
    inputs=(GraphInput("fire", Constant(0, Type.TRIGGER)),),
    outputs=(wire("level", 4),),
    done=Wire(5, "all_voices_done"),
)
CONTENTS = Contents(
    "forest",
    fingerprint(INIT),
    (Event("go", (Play(target="g"),)), Event("set", ())),
    (GRAPH, RandomContainer(key="r", children=("s",), weights=(1,)), Sound(key="s", file="a.wav")),
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("forged") / "forest.bnk"


def forged(path, edits):
    path.write_bytes(bank_file(edits, CONTENTS, {"a.wav": MEDIA["a.wav"]}))
    return read_bank(path, INIT, {}).objects["g"]


def test_the_example_itself_loads(path):
    assert forged(path, {}) == GRAPH


@pytest.mark.parametrize(
    ("place", "value", "fault"),
    [
        ("0.nodes.0.subject", ["nope"], "unknown parameter 'nope'"),
        ("0.nodes.0.subject", [], "must name its parameter"),
        ("0.nodes.0.name", "body", "two nodes of one name"),
        ("0.nodes.1.subject", ["mood", "glum"], "unknown value 'glum'"),
        ("0.nodes.1.kind", "switch_is", "unknown switch group"),
        ("0.nodes.2.subject", ["water"], "input `water`"),
        ("0.nodes.3.connections.0.source.node", 7, "does not exist"),
        ("0.nodes.3.connections.0.source.node", -1, "does not exist"),
        ("0.nodes.4.connections.0.source.node", 4, "does not come before it"),
        ("0.nodes.4.connections", [], "needs its input `x`"),
        ("0.nodes.4.points", [], "needs at least one point"),
        ("0.nodes.4.points.1.x", 0, "do not rise"),
        ("0.nodes.5.connections.0.source.node", 0, "takes a trigger, not a number"),
        ("0.nodes.5.connections.0.pin", "begin", "has no input `begin`"),
        ("0.nodes.5.connections.2.source.value", 1e300, "number out of range"),
        ("0.nodes.5.subject", ["gone"], "'gone' is missing"),
        ("0.nodes.6.subject", ["gone"], "posts the missing event 'gone'"),
        ("0.nodes.6.kind", "Post_Event", "invalid kind"),
        ("0.nodes.6.kind", "os.system", "invalid kind"),
        ("0.inputs.0.default.value", 300, "no constant trigger"),
        ("0.done.pin", "duration", "takes a boolean"),
        ("1.continuous", {}, "is a continuous container"),
        ("1.children", ["s", "g"], "contains itself"),
    ],
)
def test_a_forged_graph_is_refused(path, place, value, fault):
    with pytest.raises(AkError, match="is corrupt") as refusal:
        forged(path, {f"objects.{place}": value})
    assert fault in str(refusal.value)


def test_too_many_nodes_are_refused(path):
    nodes = [{"kind": "wave", "name": str(n), "subject": ["r"]} for n in range(MAX_NODES + 1)]
    with pytest.raises(AkError, match="too many nodes"):
        forged(path, {"objects.0.nodes": nodes})


def test_every_unregistered_node_is_named(path):
    with pytest.raises(AkError, match=r"graph 'g'.* needs the nodes 'gust', 'rumble'.* import the module"):
        forged(path, {"objects.0.nodes.0.kind": "rumble", "objects.0.nodes.1.kind": "gust"})


@SEEDED
@given(places_in(CONTENTS), VALUES | st.integers(0, 6) | st.sampled_from(["add", "wall", "wave", "signal"]))
def test_a_mangled_graph_is_refused_or_can_be_planned(path, place, value):
    graph = None
    with suppress(AkError):
        graph = forged(path, {place: value})
    if graph:
        assert len(plan_graph(graph).calls) >= len(graph.nodes)
