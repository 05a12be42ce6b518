"""What the page gets from the server."""

import pytest

from akpy.model.errors import AkError
from akpy.standalone import load_graph
from akpy.studio.views.graph.calls import Calls
from akpy.studio.views.graph.editing import Editor
from tests.rig import tone

TEXT = """\
parameter speed
switch_group ground { grass, stone }
event go { play g }
graph part { input x = 0, let twice = x * 2, output more = twice + 1, output same = x }
graph g {
    input level = 5
    let inner = part(level + 1)
    let body = wave("a.wav", gain: inner, enabled: ground is not stone, rate: inner.same / (speed + 6))
}
"""


@pytest.fixture
def calls(server):
    return Calls(server.studio)


def nodes_of(picture):
    return {node["id"]: node for node in picture["nodes"]}


def test_every_wire_has_its_name_in_the_recording_also_within_a_used_graph(project, calls):
    runner = load_graph(project(TEXT, a=tone(480)).parent, "g", record=1)
    runner.step()
    trace = runner.trace()

    def values(*through):
        nodes = nodes_of(calls.draw("g", list(through)))
        return {id_: [trace[pin["trace"]][0] for pin in node["outputs"]] for id_, node in nodes.items()}

    outer = values()
    assert (outer["inner"], outer["body[rate]"], outer["body[rate][b][a]"]) == ([13, 6], [1], [0])
    assert (outer["body[enabled]"], outer["body[enabled][value]"]) == ([True], [False])
    assert (values("inner")["x"], values("inner")["twice"]) == ([6], [12])


def test_an_error_is_on_the_node_that_has_it(project, calls):
    project(
        'graph g {\n  let body = wave("a.wav", start: abs(time))\n  output y = mystery(1) + 2\n}', a=tone(480)
    )
    faulty = {
        id_: node["problems"] for id_, node in nodes_of(calls.draw("g", [])).items() if node["problems"]
    }
    assert faulty.keys() == {"body", "`output`y[value][a]"}
    assert "takes a trigger" in faulty["body"][0]["message"]


def test_an_edit_that_the_language_refuses_is_not_saved(project, calls):
    file = project(TEXT, a=tone(480))
    change = {"do": "constant", "node": "body", "pin": "delay", "text": "3 Hz"}
    with pytest.raises(AkError, match="takes a time"):
        calls.edit("g", calls.draw("g", [])["version"], change)
    assert file.read_text() == TEXT


def test_an_edit_of_an_older_version_is_not_saved(project, calls):
    project(TEXT, a=tone(480))
    version = calls.draw("g", [])["version"]
    file = project(f"# new\n{TEXT}", a=tone(480))
    with pytest.raises(AkError, match="has changed meanwhile"):
        calls.edit("g", version, {"do": "delete", "nodes": ["inner"]})
    assert file.read_text() == f"# new\n{TEXT}"


def test_all_that_the_palette_offers_can_be_added_without_an_error(desk, project, calls):
    project(TEXT, a=tone(480))
    choices, bench = calls.choices("g"), desk(TEXT)
    assert {"part", "speed", "ground is stone", "timer"} < {entry["title"] for entry in choices["entries"]}

    def add_all(editor: Editor, find):
        for entry in choices["entries"]:
            asks = entry.get("asks")
            editor.add(
                entry["kind"], [*choices["subjects"].get(asks, []), "name"][:1] if asks else entry["subject"]
            )

    bench.do(add_all)
    assert len(bench.library.sheet("g").roots) == 3 + len(choices["entries"])


def test_a_wave_is_offered_audio_of_every_format_but_none_that_is_hidden(project, calls):
    root = project("graph g { done when on_stop }").parent
    for name in ("a.mp3", "deep/b.WAV", "._a.wav", ".git/c.wav", "notes.txt"):
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).touch()
    assert calls.choices("g")["subjects"]["object"] == ["a.mp3", "deep/b.WAV"]


def test_a_new_graph_goes_to_the_end_of_its_file(project, calls):
    file = project("parameter speed")
    calls.create("hum", "test.ak")
    assert file.read_text() == "parameter speed\n\ngraph hum {\n    done when on_stop\n}\n"
    assert calls.graphs() == [{"key": "hum", "path": "test.ak"}]
