"""Each edit reads as a person would have written it."""

import textwrap

import pytest

from akpy.graph.registry import built_in_nodes
from akpy.model.errors import AkError
from akpy.studio.views.graph.summaries import SUMMARIES


def graph(body, name="g"):
    return f"graph {name} {{\n{textwrap.indent(textwrap.dedent(body).strip(), '    ')}\n}}\n"


def test_a_constant_keeps_its_unit_and_its_neighbours_their_spacing(desk):
    project = desk(graph('wave( "a.wav" ,timer( 20 ms ),  gain:0.5 )  # loud'))
    text = project.do(lambda e, find: e.set_constant(find('wave("a.wav")[start]'), "interval", "35"))
    assert text == graph('wave( "a.wav" ,timer( 35 ms ),  gain:0.5 )  # loud')


def test_a_pin_that_is_left_out_makes_the_later_ones_named(desk):
    project = desk(graph("output y = sine_lfo(2 Hz, 3, 4)"))
    text = project.do(lambda e, find: e.set_constant(find("`output`y[value]"), "amplitude", ""))
    assert text == graph("output y = sine_lfo(2 Hz, offset: 4)")


def test_a_new_function_is_written_where_it_is_used(desk):
    project = desk(graph('input level = -6 dB\nlet body = wave("a.wav")'))
    project.do(lambda e, find: e.wire(find("level"), "value", e.add("db_to_linear"), "db"))
    assert "let db_to_linear_1 = db_to_linear(level)" in project.document.text
    text = project.do(lambda e, find: e.wire(find("db_to_linear_1"), "value", find("body"), "gain"))
    assert text == graph('input level = -6 dB\nlet body = wave("a.wav", gain: db_to_linear(level))')


def test_a_nested_call_gets_a_name_when_a_second_pin_takes_it(desk):
    project = desk(graph('# Shots.\nlet a = wave("a.wav", start: timer(1 s))\nlet b = wave("a.wav")'))
    text = project.do(lambda e, find: e.wire(find("a[start]"), "is_running", find("b"), "enabled"))
    assert text == graph("""
        let timer_1 = timer(1 s)
        # Shots.
        let a = wave("a.wav", start: timer_1)
        let b = wave("a.wav", enabled: timer_1.is_running)
    """)


def test_a_wave_that_stood_alone_is_named_for_its_file(desk):
    project = desk(graph('wave("a.wav")  # once'))
    text = project.do(
        lambda e, find: e.wire(find('wave("a.wav")'), "all_voices_done", e.add("done when"), "value")
    )
    assert text == graph('let a = wave("a.wav")  # once\ndone when a.all_voices_done')


def test_operators_get_the_brackets_that_they_need(desk):
    project = desk(graph("let sum_1 = time + 1\noutput y = 2 * 3"))
    text = project.do(lambda e, find: e.wire(find("sum_1"), "value", find("`output`y[value]"), "b"))
    assert text == graph("output y = 2 * (time + 1)")


def test_a_line_that_would_get_too_long_keeps_its_let(desk):
    name = "a_long_name_" * 6
    project = desk(
        graph(f"input {name} = 0\nlet abs_1 = abs({name})\noutput y = clamp(0, low: -100000, high: 100000)")
    )
    text = project.do(lambda e, find: e.wire(find("abs_1"), "value", find("`output`y[value]"), "value"))
    assert "clamp(abs_1, low" in text


def test_deleting_keeps_comments_and_what_fed_the_node(desk):
    project = desk(
        graph('# Above.\nlet level = abs(sine_lfo())  # beside\nwave("a.wav", gain: level, loop: true)')
    )
    text = project.do(lambda e, find: e.delete([find("level")]))
    assert text == graph('# Above.\n# beside\nwave("a.wav", loop: true)\nlet sine_lfo_1 = sine_lfo()')


def test_a_probe_keeps_its_label_when_its_wire_is_renamed(desk):
    project = desk(graph("let level = sine_lfo()\nprobe(level)"))
    text = project.do(lambda e, find: e.rename(find("level"), "my swell"))
    assert text == graph("let `my swell` = sine_lfo()\nprobe(level, `my swell`)")


def test_the_points_of_a_curve_keep_their_lines(desk):
    before = "output y = curve(time) {\n    0 s: 0 log1  # start\n    2s:1\n}"
    points = [("0 s", "0", "log1"), ("1 s", "0.9", ""), ("2 s", "1", "")]
    text = desk(graph(before)).do(lambda e, find: e.set_points(find("`output`y[value]"), points))
    assert text == graph("output y = curve(time) {\n    0 s: 0 log1  # start\n    1 s: 0.9\n    2 s: 1\n}")


@pytest.mark.parametrize("empty", ["graph g {}\n", "graph g {\n}\n", "graph g\n"])
def test_the_first_node_of_an_empty_graph(desk, empty):
    assert desk(empty).do(lambda e, find: e.add("wave", ["a.wav"])) == graph('wave("a.wav")')


def test_a_graph_within_a_container_is_edited_in_its_place(desk):
    text = 'random r {\n    graph g {\n        wave("a.wav")\n    }\n}\n'
    edited = desk(text).do(lambda e, find: e.add("input:", ["trigger"]))
    assert edited == text.replace("        wave", "        input amount: trigger\n        wave")


def test_a_collapse_works_out_inputs_and_outputs_and_takes_comments_along(desk):
    project = desk(
        graph("""
        stream = false
        input pace = 2 Hz
        # It breathes.
        let swell = sine_lfo(pace)  # slowly
        let level = abs(swell) * time
        wave("a.wav", gain: level, stop: on_stop)
        """)
    )
    text = project.do(lambda e, find: e.collapse(map(find, ["swell", "level", "level[a]"]), "breath"))
    assert text == graph("""
        stream = false
        input pace = 2 Hz
        let level = breath(pace)
        wave("a.wav", gain: level, stop: on_stop)
    """) + "\n" + graph(
        """
        input pace = 0 Hz
        # It breathes.
        let swell = sine_lfo(pace)  # slowly
        output level = abs(swell) * time
        """,
        "breath",
    )
    text = project.do(lambda e, find: e.collapse([find('wave("a.wav")')], "voice"))
    assert "    voice(level)\n" in text
    assert graph('stream = false\ninput level\nwave("a.wav", gain: level, stop: on_stop)', "voice") in text


USED = graph("input a = 0\ninput b = 0\noutput x = a\noutput y = b", "part") + graph(
    "output z = part(1, b: 2).y"
)


def test_the_users_of_a_graph_follow_the_names_of_its_pins(desk):
    project = desk(USED)
    project.do(lambda e, find: e.rename(find("b"), "depth"), "part")
    assert "part(1, depth: 2).deep" in project.do(lambda e, find: e.rename(find("`output`y"), "deep"), "part")


def test_an_input_that_a_user_gives_cannot_be_deleted(desk):
    with pytest.raises(AkError, match="'g' gives a value for 'a'"):
        desk(USED).do(lambda e, find: e.delete([find("a")]), "part")


WIRED = graph("""
    let a = abs(time)
    let b = a * 2
    let c = delay(0)
    let air = noise()
    let quiet = -6 dB
    let body = wave("a.wav", rate: b)
""")


@pytest.mark.parametrize(
    ("wire", "reason"),
    [
        ("b value a value", "cycle: a → b → a; put a delay"),
        ("b value body start", "takes a trigger, not a number"),
        ("a value body lowpass", "takes a frequency, not a time"),
        ("quiet value body gain", "put it through db_to_linear"),
        ("air pink b b", "'rate' of 'wave' takes a number, not a signal"),
    ],
)
def test_a_wire_that_does_not_fit_is_refused_with_the_reason(desk, wire, reason):
    source, output, target, pin = wire.split()
    with pytest.raises(AkError, match=reason):
        desk(WIRED).do(lambda e, find: e.wire(find(source), output, find(target), pin))


def test_a_loop_may_close_through_a_delay(desk):
    project = desk(WIRED)
    project.do(lambda e, find: e.wire(find("c"), "value", find("b"), "b"))
    assert "let c = delay(b)" in project.do(lambda e, find: e.wire(find("b"), "value", find("c"), "value"))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda e, find: e.set_constant(find("b"), "b", "1)\nsend(x"), "is no constant"),
        (lambda e, find: e.set_subject(find("body"), 'a.wav")'), "cannot hold a double quote"),
        (lambda e, find: e.rename(find("b"), "a`b"), "no backtick"),
        (lambda e, find: e.rename(find("b"), "Time"), "already means something"),
        (lambda e, find: e.collapse([find("b")], "timer"), "already a node"),
    ],
)
def test_text_that_would_mean_something_else_is_refused(desk, change, reason):
    with pytest.raises(AkError, match=reason):
        desk(WIRED).do(change)


def test_a_graph_that_cannot_be_read_is_not_edited(desk):
    with pytest.raises(AkError, match=r"test\.ak:2 cannot be read"):
        desk(graph("let a = (1 +")).editor()


def test_every_built_in_node_has_a_summary():
    assert built_in_nodes().keys() - SUMMARIES.keys() == {"input"}
