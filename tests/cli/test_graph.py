"""`akpy graph`, and `--nodes` on the other commands."""

import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from akpy import AkError
from akpy.bank import read_bank, read_init
from akpy.graph.registry import forget_module
from tests.cli.command import akpy
from tests.dsl.projects import audio_named_in
from tests.shared import ROOT

PROJECT = """
tone hum { frequency = 1 kHz, duration = 100 ms }
graph plain {
    input level = 1
    let wobble = sine_lfo(3 Hz)
    done when wave(hum, gain: level + wobble * 0).all_voices_done
}
event go { play plain }
"""
CUSTOM = "graph own { done when wave(hum, gain: halved(1)).all_voices_done }\nevent mine { play own }"
MODULE = """from akpy.graph import node

@node
def halved(value: float) -> float:
    return value / 2
"""


def forget():
    forget_module("game_nodes")
    sys.modules.pop("game_nodes", None)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("sounds").mkdir()
    Path("sounds/main.ak").write_text(PROJECT)
    Path("game_nodes.py").write_text(MODULE)
    yield
    forget()


@pytest.fixture
def custom():
    Path("sounds/own.ak").write_text(CUSTOM)


def test_the_listing_is_the_same_from_a_project_and_from_banks(capsys):
    status, out, _ = akpy(capsys, "graph", "sounds", "PLAIN")
    assert status == 0
    assert "wobble = sine_lfo(frequency=3" in out
    akpy(capsys, "build", "sounds", "-o", "banks")
    assert akpy(capsys, "graph", "banks", "plain").out == out


def test_a_graph_is_found_though_another_bank_is_not_installed(capsys):
    Path("sounds/extra.ak").write_text("event more { play hum }\nbank extra { more }")
    akpy(capsys, "build", "sounds", "-o", "banks")
    Path("banks/extra.bnk").unlink()
    assert "sine_lfo(frequency=3" in akpy(capsys, "graph", "banks", "plain").out


def test_cost_adds_a_time_to_each_node(capsys):
    *lines, total = akpy(capsys, "graph", "sounds", "plain", "--cost").out.splitlines()
    times = [float(time.replace(",", "")) for time in re.findall(r"# ([\d,.]+) ns", "\n".join(lines))]
    assert len(times) == 5
    assert float(total.split()[1].replace(",", "")) == pytest.approx(sum(times), abs=0.31)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("plan", "did you mean 'plain'?"),
        ("hum", "is not a graph; name one of plain"),
        ("x", "name one of plain"),
    ],
)
def test_a_wrong_name(capsys, name, message):
    status, _, err = akpy(capsys, "graph", "sounds", name)
    assert status == 1
    assert message in err


@pytest.mark.parametrize("module", ["game_nodes", "game_nodes.py"])
@pytest.mark.parametrize("command", ["check sounds", "build sounds -o banks", "graph sounds own"])
def test_the_commands_import_nodes(capsys, custom, command, module):
    status, _, err = akpy(capsys, *command.split())
    assert status == 1
    assert "no node or graph named 'halved'" in err
    status, _, err = akpy(capsys, *command.split(), "--nodes", module, "--nodes", "game_nodes.py")
    assert (status, err) == (0, "")


@pytest.mark.parametrize(
    ("module", "text", "message"),
    [
        ("absent", "", "there is no such module"),
        ("absent.py", "", "there is no such file"),
        ("some/folder", "", "neither the name of a module nor the path"),
        ("game_nodes", "\nimport absent", "game_nodes.py:2: ModuleNotFoundError: No module named 'absent'"),
        ("game_nodes.py", "\n\ndef (", "game_nodes.py:3: invalid syntax"),
        ("game_nodes.py", "1 / 0", "game_nodes.py:1: ZeroDivisionError"),
        ("game_nodes", "raise SystemExit(3)", "game_nodes.py:1: SystemExit"),
        ("game_nodes", MODULE.replace(": float", ""), "the node `halved` gives `value` no type"),
        ("json.py", "", "another module named 'json'"),
    ],
)
def test_a_module_that_cannot_be_imported(capsys, module, text, message):
    Path("game_nodes.py").write_text(text)
    Path("json.py").touch()
    status, _, err = akpy(capsys, "graph", "sounds", "plain", "--nodes", module)
    assert status == 1
    assert err.startswith(f"error: --nodes {module}: ")
    assert message in err


def test_a_bank_names_the_nodes_that_it_needs_and_imports_nothing(capsys, custom):
    def load():
        return read_bank("banks/main.bnk", read_init("banks/Init.bnk"), {})

    akpy(capsys, "build", "sounds", "-o", "banks", "--nodes", "game_nodes")
    assert "own" in load().objects
    forget()
    with pytest.raises(
        AkError, match="graph 'own', and that needs the node 'halved', which is not registered"
    ):
        load()
    assert "halved, wave; the game must register halved" in akpy(capsys, "inspect", "banks/main.bnk").out
    own, plain = json.loads(akpy(capsys, "inspect", "banks/main.bnk", "--json").out)["graphs"]
    assert (own["nodes"], own["custom_nodes"]) == ({"halved": 1, "wave": 1}, ["halved"])
    assert (plain["inputs"], plain["custom_nodes"]) == ({"level": "number"}, [])
    assert "game_nodes" not in sys.modules
    assert b"game_nodes" not in Path("banks/main.bnk").read_bytes()

    Path("game_nodes.py").write_text(MODULE.replace("value", "renamed"))
    assert "has no input `value`" in akpy(capsys, "graph", "banks", "own", "--nodes", "game_nodes").err
    with pytest.raises(AkError, match=r"does not fit the game's nodes \(halved\).* build the banks again"):
        load()


def peak_of_play(capsys, *arguments):
    status, _, err = akpy(capsys, "play", "sounds", *arguments, "--out", "out.wav")
    assert (status, err) == (0, "")
    return np.abs(soundfile.read("out.wav")[0]).max()


def test_play_takes_inputs_and_nodes(capsys, custom):
    def peak(*arguments):
        return peak_of_play(capsys, *arguments, "--nodes", "game_nodes")

    full = peak("hum")
    assert peak("go", "--input", "Level=0.25") == pytest.approx(full / 4, rel=1e-3)
    assert peak("own") == pytest.approx(full / 2, rel=1e-3)


def test_play_builds_the_events_that_a_graph_posts(capsys):
    relay = "graph relay { input on = false, post_event(go, gate(on_start, on)), done when time > 50 ms }"
    Path("sounds/relay.ak").write_text(relay)
    assert peak_of_play(capsys, "relay", "--seconds", 0.2) == 0
    assert peak_of_play(capsys, "relay", "--seconds", 0.2, "--input", "on=true") > 0.5


@pytest.mark.parametrize(
    ("given", "status", "message"),
    [
        ("levl=1", 1, "did you mean 'level'?"),
        ("level=true", 1, "must be a number"),
        ("level=3dB", 2, "without a unit"),
    ],
)
def test_play_refuses_a_wrong_input(capsys, given, status, message):
    outcome = akpy(capsys, "play", "sounds", "go", "--input", given, "--out", "out.wav")
    assert outcome.status == status
    assert message in outcome.err
    assert not Path("out.wav").exists()


@pytest.mark.parametrize(
    "arguments",
    ["siren", "rifle", "birds", "gunshot", "beacon", "barrel --input fire=true", "wind"],
)
def test_the_graphs_of_the_manual_sound(capsys, arguments):
    page = (ROOT / "docs/graphs.md").read_text(encoding="utf-8")
    text = "".join(re.findall(r"```ak\n(.*?)```", page, re.S))
    Path("sounds/main.ak").write_text(text.replace("30 %", "100 %"))  # the birds must not be left to chance
    Path("sounds/audio").mkdir()
    for name in audio_named_in(text):
        soundfile.write(Path("sounds", name), 0.1 * np.sin(np.arange(4800) / 10), 48_000)
    assert peak_of_play(capsys, *arguments.split(), "--seconds", 0.2) > 0.002
