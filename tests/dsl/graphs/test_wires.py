"""What the text of a graph means, in the model."""

import pytest

from akpy.dsl.disk import Disk
from akpy.dsl.graphs.reader import node_key
from akpy.dsl.loader import Reloader
from akpy.dsl.parser import parse
from akpy.model.curves import Point, Shape
from akpy.model.graphs import Constant, GraphInput, Type
from akpy.model.objects import RandomContainer
from akpy.model.storage import Codec
from tests.dsl.projects import clean, load

SYNCS = """
parameter intensity
switch_group surface { grass, metal }
state_group mood { calm, Tense }
"""

SIREN = """graph siren {                                   # played like any other audio object
    priority = 60                               # a property, as everywhere; `let` names a wire
    let wobble = sine_lfo(frequency: 3 Hz, amplitude: 2)
    let body = wave("a.wav", start: on_start, stop: on_stop,
                    gain: db_to_linear(intensity / 10 - 10), rate: semitones_to_ratio(wobble))
    done when body.all_voices_done
}"""


def spelled(graph, source):
    """Write out all that a wire depends on."""
    if isinstance(source, Constant):
        return f"{source.value:g}"
    node = graph.nodes[source.node]
    inputs = [] if node.kind == "delay" else [spelled(graph, each.source) for each in node.connections]
    call = f"{node.kind}({', '.join([*node.subject, *inputs])})"
    return (call if source.pin == "value" else f"{call}.{source.pin}").replace("input(", "(")


def nodes_of(graph):
    return {node.name: node for node in graph.nodes}


def output_of(folder, statements, others=""):
    graph = clean(folder, f"{SYNCS}{others}\ngraph g {{\n{statements}\n}}").objects["g"]
    return spelled(graph, graph.outputs[0].source)


def test_a_siren(tmp_path):
    project = clean(tmp_path, SYNCS + SIREN)
    siren = project.objects["siren"]
    assert siren.priority == 60
    assert spelled(siren, siren.done) == (
        "wave(siren`a.wav, on_start(), on_stop(), "
        "db_to_linear(subtract(divide(parameter(intensity), 10), 10)), "
        "semitones_to_ratio(sine_lfo(3, 2))).all_voices_done"
    )
    assert project.objects["siren`a.wav"].parent == "siren"


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("a-b", "subtract((a), (b))"),
        ("a -1", "subtract((a), 1)"),
        ("a - -1", "subtract((a), -1)"),
        ("a \u2212 1", "subtract((a), 1)"),
        ("a - b - 1", "subtract(subtract((a), (b)), 1)"),
        ("a / b * 2", "multiply(divide((a), (b)), 2)"),
        ("1 + a * 2", "add(1, multiply((a), 2))"),
        ("(1 + a) * 2", "multiply(add(1, (a)), 2)"),
        ("-a * +b", "multiply(negate((a)), (b))"),
        ("max(1,5)", "max(1, 5)"),
        ("max(b: 1, A: 5,)", "max(5, 1)"),
        ("a +\n  b", "add((a), (b))"),
        ("max(  # why\n\n a,\n b\n)", "max((a), (b))"),
        ("not a < 1 and true", "and(not(less((a), 1)), 1)"),
        (
            "a>=1 or a<=2 AND a!=b",
            "or(greater_or_equal((a), 1), and(less_or_equal((a), 2), not_equal((a), (b))))",
        ),
        ("timer(250 ms).is_running", "timer(0.25).is_running"),
        ("timer(1 / 600 bpm)", "timer(divide(1, 10)).tick"),
        ("mix(2kHz, 50 cents, 25 %, -6 dB)", "mix(2000, 0.5, 0.25, -6)"),
        ("MOOD is tense", "state_is(mood, Tense)"),
        ("switch surface is not metal", "not(switch_is(surface, metal))"),
        ("wall(Left).material is Metal", "equal(wall(left).material, material(metal))"),
        ("receive(Gunfire).value", "receive(gunfire)"),
        ("probe(a)", "probe(a, (a))"),
        ('probe("the sum", a + 1)', "probe(the sum, add((a), 1))"),
        ("Time", "time()"),
        ("curve(a)\n{\n0: 1\n}", "curve((a))"),
    ],
)
def test_expressions(tmp_path, text, meaning):
    assert output_of(tmp_path, f"input a, input b\noutput x = {text}\nsend(gunfire)") == meaning


@pytest.mark.parametrize(
    ("statements", "meaning"),
    [
        ("output x = late * 2, let late = early, let early = 3", "multiply(3, 2)"),
        ("let time = 4, output x = time", "4"),
        ("let intensity = parameter intensity / 2, output x = intensity", "divide(parameter(intensity), 2)"),
        ("let `a b` = 1, output x = `A B`", "1"),
        ("let let = 1, let not = 2, let and = 3, output output = let + not * and", "add(1, multiply(2, 3))"),
        ("let is = true, let or = false, output x = is or or", "or(1, 0)"),
        ("let true = 5, let s = 2, output x = true * s", "multiply(5, 2)"),
        ("let t = timer(1 s), let u = t, output x = u.is_running", "timer(1).is_running"),
        ("let sum = delay(sum) + 1, output x = sum", "add(delay(), 1)"),
    ],
)
def test_names(tmp_path, statements, meaning):
    assert output_of(tmp_path, statements) == meaning


def test_the_projects_names_win(tmp_path):
    others = "parameter time\ngraph clamp { input v, output o = clamp(v) * 7 }"
    assert output_of(tmp_path, "output x = clamp(time)", others) == "multiply(clamp(parameter(time)), 7)"


def test_inputs(tmp_path):
    text = "graph g { input a = 2, input b: integer = 3, input c = true, input d: trigger, input E = 5 ms }"
    assert clean(tmp_path, text).objects["g"].inputs == (
        GraphInput("a", Constant(2, Type.NUMBER)),
        GraphInput("b", Constant(3, Type.INTEGER)),
        GraphInput("c", Constant(1, Type.BOOLEAN)),
        GraphInput("d", Constant(0, Type.TRIGGER)),
        GraphInput("E", Constant(0.005, Type.NUMBER)),
    )


def test_curves_and_real_time(tmp_path):
    text = """graph g {
        let c = curve(time(real_time: true)) { -1 s: 0 dB exp3, 500 ms: -6 dB
            2 s: -96 dB
        }, volume = -3 dB
        output x = db_to_linear(c) + time
    }"""
    graph = clean(tmp_path, text).objects["g"]
    nodes = nodes_of(graph)
    assert nodes["c"].points == (Point(-1, 0, Shape.EXP3), Point(0.5, -6), Point(2, -96))
    assert (nodes["c[x]"].real_time, nodes["time"].real_time) == (True, False)
    assert graph.properties.settings[0].value.low == -3


SCALE = """
graph scale {
    input value, input by = 2
    output scaled = value * by, output same = value, done when value > 9
}
graph late { input value = 0, output value = delay(value) }
graph tint { input sound: signal, output sound = filter(sound, 500 Hz).lowpass }
"""


@pytest.mark.parametrize(
    ("statements", "meaning"),
    [
        ("output x = scale(time)", "multiply(time(), 2)"),
        ("output x = scale(scale(1, by: 3).same, 4)", "multiply(1, 4)"),
        ("output x = scale(5).done", "greater(5, 9)"),
        ("let sum = late(sum) + 1, output x = sum", "add(delay(), 1)"),
        ("output x = tint(noise().white)", "filter(noise().white, 500).lowpass"),
    ],
)
def test_a_graph_is_a_node(tmp_path, statements, meaning):
    assert output_of(tmp_path, statements, SCALE) == meaning


def test_each_use_is_a_copy_with_its_own_names(tmp_path):
    text = """
        graph user { let a = sway(), let b = sway(real_time: true), output x = a + b }
        graph sway { let lfo = sine_lfo(), output x = lfo }
    """
    nodes = nodes_of(clean(tmp_path, text).objects["user"])
    assert {name: node.real_time for name, node in nodes.items()} == {
        "a/lfo": False,
        "b/lfo": True,
        "output x": False,
    }


def test_what_a_wave_plays(tmp_path):
    text = """
        random shots { "a.wav", nothing, random { beep } }
        graph g {
            codec = flac, stream = true
            tone beep
            wave("*.wav"), wave("b.wav"), wave("b.wav", delay: 1 s), wave(shots), wave(Beep)
        }
    """
    objects = clean(tmp_path, text).objects
    assert objects["g"].children == ("g`*.wav", "g`b.wav", "g`b.wav", "shots", "beep")
    glob = objects["g`*.wav"]
    assert isinstance(glob, RandomContainer)
    assert [objects[key].file for key in glob.children] == ["a.wav", "b.wav", "c.wav"]
    for key in (*glob.children, "g`b.wav", "beep"):
        assert (objects[key].storage.codec, objects[key].storage.stream) == (Codec.FLAC, True)


def test_a_graph_stands_wherever_an_object_can(tmp_path):
    text = f"""{SYNCS}
        group all {{ graph inner
            {{ wave("a.wav") }} }}
        random r {{ graph {{ weight = 1, wave("a.wav") }}, inner }}
        switch s by surface {{ case grass: graph named {{ wave("b.wav") }}, else: graph {{ wave("c.wav") }} }}
    """
    objects = clean(tmp_path, text).objects
    assert objects["r"].children == ("r`graph", "inner")
    assert [objects[key].parent for key in ("inner", "named", "s`graph")] == ["all", "s", "s"]
    assert objects["s`graph"].children == ("s`graph`c.wav",)


def test_the_words_of_graphs_are_still_names_elsewhere(tmp_path):
    text = 'sound graph "a.wav"\nsound done "b.wav"\n'
    text += "random r { graph { weight = 1 }, done }\nrandom q { graph\ndone }"
    objects = clean(tmp_path, text).objects
    assert objects["r"].children == objects["q"].children == ("graph", "done")


def test_a_bank_holds_the_events_that_its_graphs_post(tmp_path):
    text = """
        graph relay { post_event(second) }
        graph g { relay(), post_event(first, timer(1 s)) }
        graph h { post_event(third) }
        random r { g }
        event first { play r }
        event second { post between }
        event between { play h }
        event third { stop all }
        event other { stop all }
        bank b { first }
    """
    assert clean(tmp_path, text).init.banks[0].events == ("first", "second", "between", "third")


def test_nodes_keep_their_names_through_edits(tmp_path):
    def names(*lines):
        graph = clean(tmp_path, "graph g {\n" + "\n".join(lines) + "\n}").objects["g"]
        return {node.name: (node.kind, node.subject) for node in graph.nodes}

    before = names('let hum = wave("a.wav", gain: 1 + sine_lfo(2))', 'wave("b.wav", timer(1 s), loop: true)')
    after = names(
        'wave("b.wav", on_stop, gain: sine_lfo())',
        'wave("b.wav", timer(20 ms), loop: false)',
        'let hum = wave("a.wav", rate: 2 * time, gain: (0.5 + sine_lfo(-3, phase: 0.25)))',
    )
    assert sorted(before) == ["hum", "hum[gain]", "hum[gain][b]", "wave(b.wav)", "wave(b.wav)[start]"]
    assert before.items() <= after.items()


def test_a_long_chain_needs_no_deep_stack(tmp_path):
    lines = "\n".join(f"let w{n} = w{n + 1} + 1" for n in range(1500))
    graph = clean(tmp_path, f"graph g {{ output x = w0\n{lines}\nlet w1500 = time }}").objects["g"]
    assert [node.name for node in graph.nodes] == ["time", *(f"w{n}" for n in reversed(range(1500)))]


def test_each_node_has_its_place(tmp_path):
    loaded = load(tmp_path, SIREN + SYNCS)
    places = {
        name: loaded.places[node_key("siren", name)] for name in nodes_of(loaded.project.objects["siren"])
    }
    assert {name: (place.line, place.text[place.column - 1 :][:6]) for name, place in places.items()} == {
        "wobble": (3, "sine_l"),
        "body": (4, 'wave("'),
        "on_start": (4, "on_sta"),
        "on_stop": (4, "on_sto"),
        "body[gain]": (5, "db_to_"),
        "body[gain][db]": (5, "- 10),"),
        "body[gain][db][a]": (5, "/ 10 -"),
        "parameter intensity": (5, "intens"),
        "body[rate]": (5, "semito"),
    }


def test_places_follow_an_edit_above_the_graph(tmp_path):
    load(tmp_path, SYNCS + SIREN)
    reloader = Reloader(disk := Disk(tmp_path))
    reloader.load()
    fresh = load(tmp_path, f"\n\nparameter other{SYNCS}{SIREN}")
    disk.refresh([tmp_path / "main.ak"])
    assert reloader.load().places == fresh.places


def test_the_tree_knows_where_each_part_starts_and_ends():
    lines = [
        "graph g {",
        '  let `a b` = f("x.wav", gain: -(1 + `c d`.e),',
        "    rate: - 3 dB) { 0: 1 }  # end",
        "}",
    ]

    def text_of(part):
        (first, start), (last, end) = part.span
        return "\n".join([*lines[first - 1 : last - 1], lines[last - 1][: end - 1]])[start - 1 :]

    let = parse("spans.ak", "\n".join(lines).encode()).items[0].items[0].first.statement
    path, gain, rate = let.value.arguments
    bracketed = gain.value.operands[0]
    assert text_of(let) == f"{lines[1][2:]}\n    rate: - 3 dB) {{ 0: 1 }}"
    parts = path, gain, bracketed, bracketed.inner.operands[1], rate.value, let.value.points[0]
    assert list(map(text_of, parts)) == [
        '"x.wav"',
        "gain: -(1 + `c d`.e)",
        "(1 + `c d`.e)",
        "`c d`.e",
        "- 3 dB",
        "0: 1",
    ]
