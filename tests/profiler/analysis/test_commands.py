"""`akpy capture`."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile

from tests.cli.command import akpy
from tests.profiler.analysis.scenes import PROJECT, build, shoot
from tests.rig import RATE


def as_json(capsys, *arguments):
    status, out, _ = akpy(capsys, "capture", *arguments, "--json")
    assert status == 0
    return json.loads(out)


def rows_of(text, title):
    [section] = [each for each in text.split("\n\n") if each.startswith(f"{title}\n")]
    return [line.split() for line in section.splitlines()[1:]]


def test_the_report_of_a_known_scene(scene, capsys):
    scene.boy.post_event("wide")
    scene.wait(1)
    for _ in range(3):
        scene.boy.post_event("shot")
        scene.wait(0.1)
    scene.wait(1)
    scene.boy.post_event("rain")
    for _ in range(10):
        scene.boy.post_event("drip")
    scene.wait(1.2)
    scene.end()

    report = as_json(capsys, "report", scene.path)
    assert (report["seconds"], report["damage"], report["posts"], report["voices"]) == (3.5, None, 15, 15)
    peaks = {peak["name"]: peak for peak in report["peaks"]}
    assert peaks["real voices"]["value"] == 11 and peaks["real voices"]["time"] == pytest.approx(
        2.45, abs=0.15
    )
    [master] = report["bus_peaks"]
    assert master["value"] == pytest.approx(20 * np.log10(5.5), abs=0.01)
    assert master["time"] == pytest.approx(2.33, abs=0.03)
    assert [(fault["kind"], fault["count"]) for fault in report["faults"]] == [("clipped", RATE // 10)]
    # The stereo one counts twice, which makes 1.2 s for the shots and 1 s for each of the other three.
    costs = {cost["sound"]: cost["share"] * 4.2 for cost in report["costliest"]}
    assert costs == pytest.approx({"shot": 1.2, "wide": 1, "rain": 1, "drip": 1}, abs=0.01)
    assert report["most_stolen"] == [{"sound": "shot", "count": 2, "by": "the limit of shot", "time": 1.1}]
    assert [(each["sound"], each["plays"]) for each in report["busy_streams"]] == [("drip", 10)]
    assert [each["sound"] for each in report["never_played"]] == ["hum", "polite", "left", "right"]

    text = akpy(capsys, "capture", "report", scene.path, "--top", 1).out
    assert rows_of(text, "Costliest sounds")[1:3] == [
        ["shot", "3", "1.20", "s", "28.6", "%"],
        ["and", "3", "more"],
    ]
    assert "Cost is an estimate" in text


def test_a_comparison(banks, tmp_path, capsys):
    a, b = tmp_path / "a.akcap", tmp_path / "b.akcap"
    shoot(banks, a, 2)
    shoot(banks, b, 6, "wide")
    changes = as_json(capsys, "compare", a, b)
    assert [(each["name"], each["a"], each["b"]) for each in changes["posts"]] == [
        ("shot", 2, 6),
        ("step", 1, None),
        ("wide", None, 1),
    ]
    counts = [each["name"] for each in changes["engine"] if not each["name"].startswith("peak")]
    assert counts == ["stolen voices", "posts", "voices"] and changes["setup"] == []
    text = akpy(capsys, "capture", "compare", a, b).out
    assert rows_of(text, "Stolen voices")[1] == ["shot", "1", "5", "+4"]
    assert rows_of(text, "Plays of sounds, only in A") == [["left", "1"]]
    assert "No differences" in akpy(capsys, "capture", "compare", a, a).out


def test_a_replay_is_exact_or_a_new_mix(scene, tmp_path, capsys):
    scene.boy.post_event("shot")
    heard = scene.wait(0.5)
    scene.end()
    out = tmp_path / "out.wav"
    assert as_json(capsys, "replay", scene.path, "-o", out)["is_exact"]
    np.testing.assert_array_equal(soundfile.read(out, dtype="float32")[0], heard)

    quieter = build(tmp_path / "new", PROJECT.replace("{ limit = 1 }", "{ volume = -20 dB }"))
    again = tmp_path / "again.akcap"
    options = "--banks", quieter, "--seconds", 0.25, "--capture", again
    status, text, warnings = akpy(capsys, "capture", "replay", scene.path, "-o", out, *options)
    assert status == 0 and "a new mix" in text and "not the captured ones" in warnings
    np.testing.assert_allclose(soundfile.read(out)[0], heard[: RATE // 4] / 10, atol=1e-6)
    [master] = as_json(capsys, "compare", scene.path, again)["bus_peaks"]
    assert master["b"] - master["a"] == pytest.approx(-20, abs=0.01)


def test_a_replay_that_fails_leaves_the_old_file(scene, tmp_path, capsys):
    scene.wait(0.1)
    scene.end()
    out = tmp_path / "out.wav"
    out.write_bytes(b"old")
    (tmp_path / "empty").mkdir()
    status, _, error = akpy(capsys, "capture", "replay", scene.path, "-o", out, "--banks", tmp_path / "empty")
    assert status == 1 and "Init" in error
    assert out.read_bytes() == b"old" and not list(tmp_path.glob(".akpy*"))


def test_a_cut_off_capture_says_where_it_ends(scene, capsys):
    scene.wait(1)
    scene.engine._core.director.syncs.recorder.writer.flush()
    size = scene.path.stat().st_size
    scene.wait(1)
    scene.end()
    scene.path.write_bytes(scene.path.read_bytes()[: size + 20])
    status, text, _ = akpy(capsys, "capture", "report", scene.path)
    assert status == 0 and "ends at 1.0 s" in " ".join(text.split())


@pytest.mark.parametrize("command", [["report"], ["compare", "other"], ["replay", "-o", "out.wav"]])
@pytest.mark.parametrize(
    ("contents", "words"), [(None, "cannot be read"), (b"", "not a capture"), (b"RIFF" * 9, "not a capture")]
)
def test_bad_files(tmp_path, capsys, command, contents, words):
    path = tmp_path / "bad.akcap"
    if contents is not None:
        path.write_bytes(contents)
    status, _, error = akpy(capsys, "capture", command[0], path, *command[1:])
    assert status == 1 and error.startswith(f"error: {path} ") and words in error


def test_the_examples_of_the_manual_run(tmp_path, monkeypatch, capsys):
    root = Path(__file__).parents[3]
    shutil.copytree(root / "authoring" / "forest", tmp_path / "authoring" / "forest")
    monkeypatch.chdir(tmp_path)
    [script] = re.findall(
        r"```sh\n(.*?)```", (root / "docs" / "profiler.md").read_text(encoding="utf-8"), re.DOTALL
    )
    outcomes = [akpy(capsys, *line.split()[1:]) for line in script.splitlines()]
    assert [each.status for each in outcomes] == [0] * 4
    assert rows_of(outcomes[-1].out, "Posts of events")[1] == ["step", "4", "6", "+2"]
