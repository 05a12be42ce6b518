"""What the Project view is told, and how edits of a curve come out in the text."""

import numpy as np
import pytest

from tests.rig import RATE, Wav, dc
from tests.studio.link import call, reply

TEXT = """
parameter rpm
state_group mood { calm, tense }
bus sfx { bus steps }
attenuation near { volume by distance { 0 m: 0 dB, 9 m: -96 dB } }
group all_steps {
    bus = steps, volume = -3 dB, codec = flac
    sequence step { "b.wav" { volume = -4 dB .. -2 dB }, "a.wav" { stream = true } }
}
segment theme {
    tempo = 60 bpm, meter = 3/8, entry = 1 beat, cue hit = 1 s
    track { "a.wav" { at = 1 s, loop = 2 } }
}
graph hum { done when on_stop }
event walk { play step }
bank level { walk }
"""


@pytest.fixture
def varied(project):
    return project(TEXT, a=dc(RATE // 2), b=Wav(np.zeros((11_025, 2)), rate=44_100))


def test_the_tree_has_everything(server, varied):
    nodes = call(server, "project.outline")["nodes"]
    assert "|".join(" " * node["depth"] + node["label"] for node in nodes) == (
        "Events| walk|Objects| all_steps|  step|   b.wav|   a.wav|Music| theme|  track|   a.wav|Graphs| hum|"
        "Buses| master|  sfx|   steps|Game syncs| mood| rpm|Attenuations| near|Banks| level|Files| test.ak"
    )
    assert all(call(server, "project.describe", id=node["id"]) for node in nodes if node["depth"])


def test_a_sound_is_listed_with_what_it_inherits(server, varied):
    (row,) = (row for row in call(server, "project.outline")["sounds"] if row["file"] == "b.wav")
    del row["id"]
    assert row == {
        **{"file": "b.wav", "container": "step", "seconds": 0.25, "channels": 2, "rate": 44_100},
        **{"codec": "flac", "stream": "", "loop": "", "bus": "steps", "volume": -6, "banks": "level"},
        "bytes": varied.with_name("b.wav").stat().st_size,
    }


def test_a_segment_has_its_bars_cues_and_clips(server, varied):
    timeline = call(server, "project.describe", id="object:theme")["timeline"]
    assert [(each["name"], each["at"]) for each in timeline["markers"]] == [
        ("entry", 0.5),
        ("hit", 1),
        ("exit", 2),
    ]
    assert timeline["bars"] == {"tempo": 60, "meter": [3, 8], "origin": 0.5, "beat": 0.5}
    (lane,) = call(server, "project.peaks", key="theme", start=0, end=2.5, columns=5)
    assert lane["high"] == [None, None, 0.5, 0.5, None]


def test_a_waveform_has_its_trim_loop_markers_and_every_peak(server, project):
    samples = np.zeros((RATE, 2))
    samples[11_999, 0], samples[12_000, 0], samples[-1, 1] = 0.25, -0.5, 0.75
    wav = Wav(samples, subtype="PCM_16", markers=[(36_000, "gust")], loop=(12_000, 24_000))
    project('sound wind "a.wav" { trim_start = 100 ms, loop = forever }', a=wav)
    timeline = call(server, "project.describe", id="object:wind")["timeline"]
    assert (timeline["kept"], timeline["loop"]) == ([0.1, 1], [0.25, 0.5])
    assert timeline["markers"] == [{"at": 0.75, "name": "gust", "kind": "marker"}]
    assert call(server, "project.peaks", key="wind", start=0, end=1, columns=4) == [
        {"low": [0, -0.5, 0, 0], "high": [0.25, 0, 0, 0]},
        {"low": [0, 0, 0, 0], "high": [0, 0, 0, 0.75]},
    ]


@pytest.mark.parametrize("cut", range(20, len(TEXT), 45))
def test_a_broken_project_can_be_looked_at(server, project, cut):
    project(TEXT[:cut] + " = {" + TEXT[cut + 9 :], a=dc(RATE // 2))
    assert server.studio.workspace.snapshot.diagnostics
    for node in call(server, "project.outline")["nodes"]:
        if node.get("space") == "object":
            assert call(server, "project.describe", id=node["id"])["label"] == node["label"]


def test_each_curve_has_the_scale_on_which_the_engine_moves(server, project):
    project("""
        parameter p { range = -5..5 }
        lfo wobble
        random outer {
            volume by p { 0: 0 dB }, pan by wobble { 0: -50 % }
            eq { peak { gain by p { 0: 3 dB }, frequency by p { 0: 1.5 kHz } } }
            tone { pitch by p { 0: 1 st } }
        }""")
    curves = call(server, "project.describe", id="object:outer")["curves"]
    assert [(c["title"], c["x"]["limits"], c["y"]["scale"], c["points"][0]["y"]) for c in curves] == [
        ("volume by p", [-5, 5], "amplitude", 0),
        ("pan by wobble", [0, 1], "even", -50),
        ("gain by p", [-5, 5], "even", 3),
        ("frequency by p", [-5, 5], "octaves", 1500),
    ]


INLINE = "{ 0.0:  2kHz sine,50: 500 hz exp1, 100: 1e2 Hz }  # tuned"
LINES = "{\n\t0: 2 kHz sine,  # open\n\t50: 500 Hz,\n\t100: 100 Hz\n}"


def edit_curve(server, project, points, name, **args):
    head = "parameter p\ntone t {\nlowpass by p "
    file = project(f"{head}{points}\n}}".replace("\n", "\r\n"))
    details = call(server, "project.describe", id="object:t")
    answer = reply(server, f"project.{name}", curve={**details, "number": 0}, **args)
    assert server.studio.workspace.current().diagnostics == ()
    return answer.get("error"), file.read_bytes().decode().replace("\r\n", "\n")[len(head) : -2]


@pytest.mark.parametrize(
    ("points", "name", "args", "old", "new"),
    [
        (INLINE, "set_point", {"index": 0, "x": 0, "y": 1234, "shape": "sine"}, "2kHz", "1.234kHz"),
        (INLINE, "set_point", {"index": 2, "x": 75.5, "y": 100, "shape": "linear"}, "100:", "75.5:"),
        (INLINE, "set_point", {"index": 0, "x": 0, "y": 2000, "shape": "linear"}, " sine", ""),
        (INLINE, "set_point", {"index": 1, "x": 50, "y": 500, "shape": "log3"}, "exp1", "log3"),
        (LINES, "set_point", {"index": 1, "x": 50, "y": 90, "shape": "constant"}, "500 Hz", "90 Hz constant"),
        (INLINE, "add_point", {"x": 60, "y": 300}, "exp1", "exp1, 60: 300 hz exp1"),
        (LINES, "add_point", {"x": 20, "y": 900}, "open\n", "open\n\t20: 0.9 kHz sine,\n"),
        ("{ 5: 50 Hz }", "add_point", {"x": 0, "y": 20}, "5:", "0: 20 Hz, 5:"),
        ("{\n  5: 50 Hz\n}", "add_point", {"x": 0, "y": 20}, "  5:", "  0: 20 Hz\n  5:"),
        ("{\n  5: 50 Hz }", "add_point", {"x": 9, "y": 20}, " }", ", 9: 20 Hz }"),
        (INLINE, "remove_point", {"index": 0}, "0.0:  2kHz sine,", ""),
        (INLINE, "remove_point", {"index": 2}, " exp1, 100: 1e2 Hz", ""),
        (LINES, "remove_point", {"index": 0}, "0: 2 kHz sine,  ", ""),
        (LINES, "remove_point", {"index": 1}, "\t50: 500 Hz,\n", ""),
    ],
)
def test_an_edit_of_a_point_changes_nothing_else(server, project, points, name, args, old, new):
    assert edit_curve(server, project, points, name, **args) == (None, points.replace(old, new))


@pytest.mark.parametrize(
    ("points", "name", "args", "message"),
    [
        (INLINE, "set_point", {"index": 0, "x": 50, "y": 500, "shape": "sine"}, "must rise"),
        (INLINE, "set_point", {"index": 0, "x": 0, "y": 5, "shape": "sine"}, "from 10 to 24000 Hz"),
        (INLINE, "set_point", {"index": 0, "x": 0, "y": 50, "shape": "} bus x {"}, "no shape"),
        (INLINE, "add_point", {"x": 50, "y": 500}, "must rise"),
        ("{ 5: 50 Hz }", "remove_point", {"index": 0}, "needs a point"),
    ],
)
def test_an_edit_that_would_break_a_curve_is_refused(server, project, points, name, args, message):
    error, text = edit_curve(server, project, points, name, **args)
    assert message in error
    assert text == points
