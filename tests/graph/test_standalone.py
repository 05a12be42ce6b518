"""Graphs that run from Python, and the page that describes the nodes."""

import inspect
import math
import re
import shutil
import sys
import types

import numpy as np
import pytest

import akpy.graph
from akpy import AkError
from akpy.bank.editions import STAGING_PREFIX, SWAPPING
from akpy.graph.registry import built_in_nodes, forget_module
from akpy.standalone import GraphRunner, load_graph
from tests.rig import build_project
from tests.shared import ROOT

PAGE = (ROOT / "docs/graph-nodes.md").read_text(encoding="utf-8")

TEXT = """
parameter wind { default = 4 }
switch_group force by wind { 0: calm, 3: breeze, 50: gale }
state_group weather { dry, rain }

graph Door {
    input speed = 2
    input slam: trigger
    input hinges: integer = 2
    output halves = hinges / 2
    let alarm = receive(alarm)
    output angle = time * speed
    output real = time(real_time: true)
    output slams = counter(slam)
    output slammed = slam
    output creak = select(weather is dry, wind, 0) + distance_to_listener
    output alarms = counter(alarm) * alarm.value
    output reach = wall(front).distance * time_scale
    output share = 1 / speed
    output luck = random_range()
    output hum = oscillator(1 Hz).sine
    done when on_stop
}
graph unplayed { output one = 1 }
graph vane { output turns = force is breeze }
event open { play door, play vane }
"""


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    return build_project(tmp_path_factory.mktemp("standalone"), TEXT)


@pytest.fixture
def door(banks):
    return load_graph(banks, "door", record=8)


def test_walls_are_far_away_and_the_time_scale_is_that_of_the_step(door):
    assert [door.step(time_scale=scale)["reach"] for scale in (1, 0.5)] == [10_000, 5000]


@pytest.mark.parametrize("folder", ["banks", "project"])
def test_a_graph_steps_by_any_time(banks, folder):
    door = load_graph(banks.parent / folder, "DOOR")
    assert door.step(1.0)["hum"] == pytest.approx(np.sin(2 * np.pi * np.arange(256) / 256), abs=1e-6)
    door.step(0)
    door.step(0.5, time_scale=0.5)
    door.set("Speed", 10)
    outputs = door.step()
    assert (outputs["angle"], outputs["real"], door.done) == (12.5, 1.5, False)
    door.stop()
    door.step()
    assert door.done


def test_game_syncs_start_at_their_defaults_and_can_be_set(door):
    assert door.step()["creak"] == 4
    door.set("wind", 6)
    door.set("distance_to_listener", 0.5)
    assert door.step()["creak"] == 6.5
    door.set("weather", "Rain")
    assert door.step()["creak"] == 0.5


def test_a_parameter_keeps_to_its_range(door):
    door.set("wind", 250)
    assert door.step()["creak"] == 100


def test_a_switch_group_follows_its_parameter(banks):
    vane = load_graph(banks, "vane")
    assert vane.step()["turns"]
    for wind, turns in ((50, False), (3, True), (-1, False)):
        vane.set("wind", wind)
        assert vane.step()["turns"] == turns


def test_a_project_wins_over_the_old_banks_in_its_folder(banks, tmp_path):
    shutil.copytree(banks, tmp_path, dirs_exist_ok=True)
    (tmp_path / "new.ak").write_text("graph vane { output turns = 7 }")
    assert load_graph(tmp_path, "vane").step() == {"turns": 7}


def test_the_banks_of_a_build_that_was_cut_short_are_found(banks, tmp_path):
    shutil.copytree(banks, tmp_path / f"{STAGING_PREFIX}1" / SWAPPING)
    assert load_graph(tmp_path, "vane").step()["turns"]


def test_a_trigger_or_a_message_fires_in_one_step(door):
    door.set("slam")
    door.set("alarm", 0.5)
    rows = [door.step() for _ in range(2)]
    assert [(row["slammed"], row["slams"], row["alarms"]) for row in rows] == [
        (True, 1, 0.5),
        (False, 1, 0.5),
    ]
    assert door.trace()["alarm.trigger"].tolist() == [1, 0]
    assert door.costs()["alarm"] > 0
    assert "alarm = receive('alarm')" in door.listing()


def test_the_seed_fixes_the_draws(banks):
    first, again, other = (load_graph(banks, "door", seed=seed).step()["luck"] for seed in (1, 1, 2))
    assert first == again != other


def test_a_division_by_zero_is_logged_once(door, caplog):
    door.set("speed", 0)
    assert [door.step()["share"] for _ in range(3)] == [0, 0, 0]
    (message,) = caplog.messages
    assert message.startswith("graph `Door`, node `output share`: the result is no finite number")


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda door, _: door.set("sped", 1), "reads no `sped`; did you mean `speed`?"),
        (lambda door, _: door.set("speed", math.nan), "takes a finite number"),
        (lambda door, _: door.set("speed", "fast"), "takes a finite number"),
        (lambda door, _: door.set("hinges", 2.5), "`hinges` takes no 2.5, as it is an integer"),
        (lambda door, _: door.set("weather", "snow"), "takes one of dry, rain"),
        (lambda door, _: door.step(-1), "must be 0 or more"),
        (lambda _, banks: load_graph(banks, "door").trace(), "nothing is recorded"),
        (lambda _, banks: load_graph(banks, "door", record=-1), "record 0 to"),
        (lambda _, banks: load_graph(banks, "dor"), "did you mean 'Door'?"),
        (lambda _, banks: load_graph(banks, "unplayed"), "only the graphs that an event plays"),
        (lambda _, banks: load_graph(banks / "absent", "door"), "absent"),
        (lambda _, banks: load_graph(banks, None), "a folder and a graph's name"),
    ],
)
def test_bad_input_is_an_error_that_says_why(door, banks, act, message):
    with pytest.raises(AkError, match=re.escape(message)):
        act(door, banks)


def test_a_project_with_errors_lists_them(tmp_path):
    (tmp_path / "bad.ak").write_text("graph g { output x = sine_lof() }")
    with pytest.raises(AkError, match=r"bad\.ak:1:.*sine_lfo"):
        load_graph(tmp_path, "g")


def test_the_examples_of_the_page_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "page", page := types.ModuleType("page"))
    (tmp_path / "weapons").mkdir()
    try:
        for kind, code in re.findall(r"^```(\w*)\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE):
            if kind == "ak":
                (tmp_path / "weapons/barrel.ak").write_text(code)
            else:
                exec(code, vars(page))
    finally:
        forget_module("page")
    assert capsys.readouterr().out == "jammed in frame 40\njammed in frame 50\nthe heat rose to 1.29\n"


def test_the_page_has_every_node_with_its_pins_and_every_public_name():
    for name, signature in built_in_nodes().items():
        inputs = r"\(([^`]*)\)" if signature.inputs else r"(?:\(([^`]*)\))?"
        row, call = re.search(rf"^(\|[^|]*?`{name}{inputs}`.*)", PAGE, re.MULTILINE).groups("")
        assert re.findall(r"(?:^|, )([a-z_]+)", call) == [pin.name for pin in signature.inputs], name
        assert len(signature.outputs) < 2 or ", ".join(f"`{pin.name}`" for pin in signature.outputs) in row
    members = {name: member for name, member in vars(GraphRunner).items() if name[0] != "_"}
    functions = [load_graph, *filter(inspect.isfunction, members.values())]
    parameters = {word for function in functions for word in inspect.signature(function).parameters}
    documented = set(re.findall(r"\w+", " ".join(re.findall("`(.*?)`", PAGE))))
    assert {*akpy.graph.__all__, *members, *parameters} - {"self"} - documented == set()
